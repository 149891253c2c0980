//! The wrapper (section 4.1): tries parameters, induces the rules, and keeps what does best.
//!
//! With the simulator in the loop, each candidate is the whole controller and is judged by flying.
//! Traces from another simulator are tuned as the paper did it, on samples set aside.

use super::Trace;
use super::induce::{Lessons, Parameters};
use crate::autopilot::clone::{Autopilot, Model};
use crate::autopilot::flying::{Control, Performance, StageKind, Task};
use crate::input::count;
use crate::learn::correction::{Encoding, least_squares};

#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    pub model: Model,
    pub encoding: Encoding,
    /// The missions that the wrapper flies. With none, it tunes on the traces alone.
    pub tasks: &'a [Task],
}

#[derive(Clone, Debug)]
pub struct Trained {
    pub autopilot: Autopilot,
    /// The stages that had too few corrections, and so use rules learnt from all stages together.
    pub pooled: Vec<(Control, StageKind)>,
}

/// The traces show too little of a control being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the traces hold {} of the {control}, and a clone needs at least \
     {LEAST_CORRECTIONS}; record more flying, and train on all the files together",
    count(*.found, "correction")
)]
pub struct TooFewCorrections {
    control: Control,
    found: usize,
}

const LEAST_CORRECTIONS: usize = 30;

const DELAYS: [usize; 6] = [1, 2, 3, 4, 6, 8];
const WAITS: [usize; 6] = [3, 5, 7, 9, 12, 16];
/// Much above these, a Coarse Decision always acts, and the model is lost.
const EAGERNESS: [f64; 4] = [1.0, 1.15, 1.3, 1.5];
const ALLOWANCES: [f64; 3] = [0.4, 0.7, 1.0];
/// Less unexplained variance than this is a machine's doing.
const EXACT: f64 = 0.25;
const ROUNDS: usize = 2;

/// The number of times that [`train`] reports progress when it has tasks to fly.
pub const TRAINING_STEPS: usize =
    ROUNDS * 2 * (DELAYS.len() + WAITS.len() + EAGERNESS.len() + ALLOWANCES.len());

/// Trains a clone on traces. The same traces and recipe give the same clone.
pub fn train(
    traces: &[Trace],
    recipe: Recipe,
    progress: &dyn Fn(),
) -> Result<Trained, TooFewCorrections> {
    let (lessons, kind) = (Lessons::new(traces), (recipe.model, recipe.encoding));
    let mut settings = [
        estimate(&lessons, Control::Aileron, recipe.model)?,
        estimate(&lessons, Control::Elevator, recipe.model)?,
    ];
    let mut best = Autopilot {
        model: recipe.model,
        encoding: recipe.encoding,
        origin: String::new(),
        channels: Control::BOTH.map(|c| lessons.channel(c, kind, settings[c as usize])),
    };
    let teacher: Performance = traces.iter().map(Trace::performance).sum();
    let judge = |autopilot: &Autopilot| badness(&autopilot.fly(recipe.tasks), &teacher);
    let mut least = judge(&best);

    // One parameter at a time, with the other control's best rules flying beside the candidate.
    let mut tried = vec![settings];
    let rounds = if recipe.tasks.is_empty() { 0 } else { ROUNDS };
    for control in Control::BOTH.repeat(rounds) {
        for variation in Variation::all() {
            progress();
            let mut candidate = settings;
            variation.apply(&mut candidate[control as usize], recipe.model);
            if tried.contains(&candidate) {
                continue;
            }
            tried.push(candidate);
            let mut autopilot = best.clone();
            autopilot.channels[control as usize] =
                lessons.channel(control, kind, candidate[control as usize]);
            let score = judge(&autopilot);
            if score < least {
                (least, best, settings) = (score, autopilot, candidate);
            }
        }
    }
    let pooled = itertools::iproduct!(Control::BOTH, StageKind::ALL)
        .filter(|&(control, stage)| lessons.is_thin(control, stage, settings[control as usize]))
        .collect();
    Ok(Trained { autopilot: best, pooled })
}

/// One value of one parameter.
#[derive(Clone, Copy)]
enum Variation {
    Eagerness(f64),
    Delay(usize),
    Wait(usize),
    Allowance(f64),
}

impl Variation {
    fn all() -> impl Iterator<Item = Self> {
        itertools::chain!(
            EAGERNESS.map(Self::Eagerness),
            DELAYS.map(Self::Delay),
            WAITS.map(Self::Wait),
            ALLOWANCES.map(Self::Allowance),
        )
    }

    fn apply(self, parameters: &mut Parameters, model: Model) {
        match self {
            // The direct model has no Coarse Decision.
            Self::Eagerness(_) if model == Model::Direct => {}
            Self::Eagerness(eagerness) => parameters.eagerness = eagerness,
            Self::Delay(delay) => parameters.delay = delay,
            Self::Wait(wait) => parameters.wait = wait,
            Self::Allowance(allowance) => parameters.allowance = allowance,
        }
    }
}

/// Lost missions come first, then smoothness beside the teacher's, then time outside the envelope.
/// Busy hands cost a little, or the best clone would never leave the controls alone.
fn badness(flown: &Performance, teacher: &Performance) -> f64 {
    let shares = flown.deviation().shares_of(teacher.deviation()).map(|share| share.min(1e3));
    let lost = (flown.missions - flown.completed) as f64;
    1e4 * lost
        + shares.iter().sum::<f64>()
        + shares.into_iter().fold(0.0, f64::max)
        + 10.0 * (1.0 - flown.inside_envelope())
        + flown.corrections_per_minute() / 200.0
}

/// The pilot's own timing, as far as the traces show it: the wait that nine corrections in ten
/// observe, and the delay at which what was seen best explains what was done.
fn estimate(
    lessons: &Lessons,
    control: Control,
    model: Model,
) -> Result<Parameters, TooFewCorrections> {
    let mut intervals = lessons.intervals(control);
    intervals.sort_unstable();
    let interval = |share: usize| intervals.get(intervals.len() / share).copied().unwrap_or(1);
    let wait = interval(10).clamp(WAITS[1], 30);
    let found = lessons.events(control, Parameters::timed(0, wait)).len();
    if found < LEAST_CORRECTIONS {
        return Err(TooFewCorrections { control, found });
    }
    // The timing that leaves the least of the corrections' variance unexplained, and that share.
    let best = |timings: &[Parameters]| {
        let unexplained = |&timing: &Parameters| {
            let events = lessons.events(control, timing);
            let line = least_squares(&events);
            (timing, (events.rmse(|seen| line.amount(seen)) / events.rmse(|_| 0.0)).powi(2))
        };
        timings.iter().map(unexplained).min_by(|a, b| a.1.total_cmp(&b.1))
    };
    // A control law moves its control at every tick, and exactly. A hand on a joystick does not.
    let law = (interval(2) == 1).then(|| best(&[0, 1, 2].map(|delay| Parameters::timed(delay, 1))));
    let timing = (law.flatten().filter(|&(_, unexplained)| unexplained < EXACT))
        .or_else(|| best(&DELAYS.map(|delay| Parameters::timed(delay, wait))))
        .map_or(Parameters::timed(0, wait), |(timing, _)| timing);
    Ok(if model == Model::Direct { Parameters { wait: 1, ..timing } } else { timing })
}

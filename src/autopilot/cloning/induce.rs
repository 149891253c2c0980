//! From traces to rules: steps 4 and 5 of section 2, with the filtering of section 4.3.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

use super::Trace;
use crate::autopilot::clone::{Channel, Corrector, Model};
use crate::autopilot::flying::{Control, Controls, Percept, Senses, StageKind};
use crate::learn::correction::{Encoding, Examples, Learner, Rules};

/// What the wrapper tunes for one control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// The perceive-act delay, in ticks.
    pub delay: usize,
    /// The waiting time, in ticks.
    pub wait: usize,
    /// The cost of a missed correction, where a needless one costs 1.
    pub eagerness: f64,
    /// The share of the encoding's allowance of rules that may be used.
    pub allowance: f64,
}

impl Parameters {
    /// The paper's own recipe, at this timing: equal costs, and no limit beyond the encoding's.
    pub fn timed(delay: usize, wait: usize) -> Self {
        Self { delay, wait, eagerness: 1.0, allowance: 1.0 }
    }
}

/// A stage with fewer corrections than this shares the rules learnt from all stages together.
const ENOUGH_FOR_A_STAGE: usize = 400;

/// The direct model learns from every sample, but neighbours say much the same.
const DIRECT_STRIDE: usize = 7;

/// Traces, with the attributes worked out for every tick.
pub struct Lessons(Vec<Vec<Tick>>);

struct Tick {
    stage: StageKind,
    seen: Percept,
    held: Controls,
}

/// When the clone would be asked: what had been seen a delay before, and the change made.
struct Moment<'a> {
    stage: StageKind,
    seen: &'a [f64],
    change: f64,
}

/// The cases for one control, with the two classes equally represented.
pub struct Dataset {
    pub examples: Examples,
    pub acted: Vec<bool>,
}

impl Lessons {
    pub fn new(traces: &[Trace]) -> Self {
        let perceive = |trace: &Trace| {
            let mut senses = Senses::default();
            let tick = |&(now, held)| Tick { seen: senses.see(&now, 0), stage: now.stage, held };
            trace.0.iter().map(tick).collect()
        };
        Self(traces.iter().map(perceive).collect())
    }

    /// Whatever follows a first movement within the waiting time is part of the same correction, so
    /// a burst of key presses or the sweep of a joystick is one event, of the size that the clone needs.
    fn moments(
        &self,
        control: Control,
        Parameters { delay, wait, .. }: Parameters,
    ) -> impl Iterator<Item = Moment<'_>> {
        self.0.iter().flat_map(move |ticks| {
            let held = move |tick: usize| Some(ticks.get(tick)?.held[control as usize]);
            // The second differences need two ticks behind them.
            let mut next = delay + 2;
            std::iter::from_fn(move || {
                let (tick, before) = (next, held(next - 1)?);
                next += if held(tick)? == before { 1 } else { wait };
                let (stage, seen) = (ticks[tick].stage, ticks[tick - delay].seen.of(control));
                Some(Moment { stage, seen, change: held(next - 1)? - before })
            })
        })
    }

    /// The ticks from each movement of a control to the next.
    pub fn intervals(&self, control: Control) -> Vec<usize> {
        let of_flight = |ticks: &Vec<Tick>| {
            let held = ticks.iter().map(|tick| tick.held[control as usize]);
            let moves = held.tuple_windows().positions(|(before, now)| before != now);
            moves.tuple_windows().map(|(last, next)| next - last).collect_vec()
        };
        self.0.iter().flat_map(of_flight).collect()
    }

    /// Every event of every stage.
    pub fn events(&self, control: Control, parameters: Parameters) -> Examples {
        let events = self.moments(control, parameters).filter(|moment| moment.change != 0.0);
        Examples::of(control.attributes().len(), events.map(|it| (it.seen, it.change)))
    }

    /// Every event of a stage, or of all stages, and as many samples without one.
    pub fn dataset(
        &self,
        control: Control,
        stage: Option<StageKind>,
        parameters: Parameters,
    ) -> Dataset {
        let (events, quiet): (Vec<_>, Vec<_>) = (self.moments(control, parameters))
            .filter(|moment| stage.is_none_or(|stage| stage == moment.stage))
            .partition(|moment| moment.change != 0.0);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let sampled = index::sample(&mut random, quiet.len(), events.len().min(quiet.len()));
        let cases = events.iter().chain(sampled.iter().map(|i| &quiet[i]));
        let examples =
            Examples::of(control.attributes().len(), cases.map(|it| (it.seen, it.change)));
        let acted = (0..examples.len()).map(|index| index < events.len()).collect();
        Dataset { examples, acted }
    }

    /// Situations and the positions at which the control was held.
    fn positions(&self, control: Control, stage: Option<StageKind>, delay: usize) -> Examples {
        let mut examples = Examples::new(control.attributes().len());
        for ticks in &self.0 {
            for (before, now) in ticks.iter().zip(ticks.iter().skip(delay)).step_by(DIRECT_STRIDE) {
                if stage.is_none_or(|stage| stage == now.stage) {
                    examples.push(before.seen.of(control), now.held[control as usize]);
                }
            }
        }
        examples
    }

    /// Whether a stage has too few corrections to learn from alone.
    pub fn is_thin(&self, control: Control, stage: StageKind, parameters: Parameters) -> bool {
        let events =
            self.moments(control, parameters).filter(|m| m.stage == stage && m.change != 0.0);
        events.take(ENOUGH_FOR_A_STAGE).count() < ENOUGH_FOR_A_STAGE
    }

    /// Induces one control's rules for every stage.
    pub fn channel(
        &self,
        control: Control,
        (model, encoding): (Model, Encoding),
        parameters: Parameters,
    ) -> Channel {
        // Multivariate trees and clauses stay within the paper's 158 nodes and 24 clauses a stage.
        let (coarse_rules, refined_rules) = match encoding {
            Encoding::Univariate => (30, 90),
            Encoding::Multivariate => (8, 32),
            Encoding::Clauses => (5, 7),
        };
        let learner = |rules: usize, examples: &Examples| {
            let allowed = (rules as f64 * parameters.allowance).round() as usize;
            Learner::allowing(encoding, allowed.max(3), examples.len())
        };
        let corrector = |stage: StageKind| {
            let stage = Some(stage).filter(|&stage| !self.is_thin(control, stage, parameters));
            if model == Model::Direct {
                let examples = self.positions(control, stage, parameters.delay);
                let refined = learner(coarse_rules + refined_rules, &examples).refined(&examples);
                return Corrector { coarse: Rules::always(true, examples.len()), refined };
            }
            let dataset @ Dataset { examples, acted } = &self.dataset(control, stage, parameters);
            let coarse =
                learner(coarse_rules, examples).coarse(examples, acted, parameters.eagerness);
            let events = dataset.let_through(&coarse);
            Corrector { refined: learner(refined_rules, &events).refined(&events), coarse }
        };
        let [left, level, right] = StageKind::ALL;
        let (left, (level, right)) = rayon::join(
            || corrector(left),
            || rayon::join(|| corrector(level), || corrector(right)),
        );
        Channel { delay: parameters.delay, wait: parameters.wait, stages: [left, level, right] }
    }
}

impl Dataset {
    /// The events that a Coarse Decision would act on: the Refined Decision's dataset.
    pub fn let_through(&self, coarse: &Rules<bool>) -> Examples {
        let passes = |&row: &usize| self.acted[row] && coarse.acts(self.examples.row(row));
        self.examples.select((0..self.examples.len()).filter(passes))
    }

    /// How many cases a Coarse Decision gets wrong.
    pub fn errors(&self, coarse: &Rules<bool>) -> usize {
        let wrong = |&row: &usize| self.acted[row] != coarse.acts(self.examples.row(row));
        (0..self.examples.len()).filter(wrong).count()
    }
}

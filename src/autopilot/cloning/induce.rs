//! From traces to rules: steps 4 and 5 of section 2, with the filtering of section 4.3.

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
pub struct Lessons(Vec<Vec<(StageKind, Percept, Controls)>>);

/// The cases for one control, with the two classes equally represented.
pub struct Dataset {
    pub examples: Examples,
    pub acted: Vec<bool>,
}

impl Lessons {
    pub fn new(traces: &[Trace]) -> Self {
        let perceive = |trace: &Trace| {
            let mut perception = Senses::default();
            (trace.0.iter())
                .map(|(seen, held)| (seen.stage, perception.see(seen, 0), *held))
                .collect()
        };
        Self(traces.iter().map(perceive).collect())
    }

    /// Each moment at which the clone would be asked: the stage, what had been seen `delay` ticks
    /// before, and the change made.
    ///
    /// Whatever follows a first movement within the waiting time is part of the same correction, so
    /// a burst of key presses or the sweep of a joystick is one event, of the size that the clone needs.
    fn moments(
        &self,
        control: Control,
        Parameters { delay, wait, .. }: Parameters,
    ) -> impl Iterator<Item = (StageKind, &[f64], f64)> {
        self.0.iter().flat_map(move |ticks| {
            let held = move |tick: usize| Some(ticks.get(tick)?.2[control as usize]);
            // The second differences need two ticks behind them.
            let mut next = delay + 2;
            std::iter::from_fn(move || {
                let (tick, before) = (next, held(next - 1)?);
                next += if held(tick)? == before { 1 } else { wait };
                Some((ticks[tick].0, ticks[tick - delay].1.of(control), held(next - 1)? - before))
            })
        })
    }

    /// The ticks from each movement of a control to the next.
    pub fn intervals(&self, control: Control) -> Vec<usize> {
        let mut intervals = Vec::new();
        for ticks in &self.0 {
            let moved =
                |&t: &usize| ticks[t].2[control as usize] != ticks[t - 1].2[control as usize];
            let times: Vec<usize> = (1..ticks.len()).filter(moved).collect();
            intervals.extend(times.windows(2).map(|pair| pair[1] - pair[0]));
        }
        intervals
    }

    /// Every event of every stage.
    pub fn events(&self, control: Control, parameters: Parameters) -> Examples {
        let mut examples = Examples::new(control.attributes().len());
        let events = self.moments(control, parameters).filter(|moment| moment.2 != 0.0);
        events.for_each(|(_, attributes, change)| examples.push(attributes, change));
        examples
    }

    /// Every event of a stage, or of all stages, and as many samples without one.
    pub fn dataset(
        &self,
        control: Control,
        stage: Option<StageKind>,
        parameters: Parameters,
    ) -> Dataset {
        let (events, quiet): (Vec<_>, Vec<_>) = (self.moments(control, parameters))
            .filter(|moment| stage.is_none_or(|stage| stage == moment.0))
            .partition(|moment| moment.2 != 0.0);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let sampled = index::sample(&mut random, quiet.len(), events.len().min(quiet.len()));
        let mut examples = Examples::new(control.attributes().len());
        for (_, attributes, change) in events.iter().chain(sampled.iter().map(|i| &quiet[i])) {
            examples.push(attributes, *change);
        }
        let acted = (0..examples.len()).map(|index| index < events.len()).collect();
        Dataset { examples, acted }
    }

    /// Situations and the positions at which the control was held.
    fn positions(&self, control: Control, stage: Option<StageKind>, delay: usize) -> Examples {
        let mut examples = Examples::new(control.attributes().len());
        for ticks in &self.0 {
            for (before, now) in ticks.iter().zip(ticks.iter().skip(delay)).step_by(DIRECT_STRIDE) {
                if stage.is_none_or(|stage| stage == now.0) {
                    examples.push(before.1.of(control), now.2[control as usize]);
                }
            }
        }
        examples
    }

    /// Whether a stage has too few corrections to learn from alone.
    pub fn is_thin(&self, control: Control, stage: StageKind, parameters: Parameters) -> bool {
        let events = self.moments(control, parameters).filter(|m| m.0 == stage && m.2 != 0.0);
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
            let dataset = self.dataset(control, stage, parameters);
            let coarse = learner(coarse_rules, &dataset.examples).coarse(
                &dataset.examples,
                &dataset.acted,
                parameters.eagerness,
            );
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

//! How closely a clone's modules match a pilot's traces: the measures of Tables 2 and 3.

use serde::Serialize;

use super::Trace;
use super::induce::{Lessons, Parameters};
use crate::autopilot::clone::{Autopilot, Model};
use crate::autopilot::flying::{Control, StageKind};

/// One control's two modules, over all stages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Likeness {
    /// The nodes or clauses of the Coarse Decision, in the stage where it is largest.
    pub coarse_size: usize,
    /// The share of balanced cases that the Coarse Decision gets wrong.
    pub error_rate: f64,
    /// The nodes or clauses of the Refined Decision, in the stage where it is largest.
    pub refined_size: usize,
    /// The Refined Decision's error on the events that the Coarse Decision lets through.
    pub rmse: f64,
}

impl Autopilot {
    /// Its likeness for the aileron and the elevator. The direct model has no such modules.
    pub fn likeness(&self, traces: &[Trace]) -> Option<[Likeness; 2]> {
        let lessons = (self.model == Model::Incremental).then(|| Lessons::new(traces))?;
        Some(Control::BOTH.map(|control| {
            let channel = &self.channels[control as usize];
            let timing = Parameters::timed(channel.delay, channel.wait);
            let (mut cases, mut errors, mut events, mut squared) = (0, 0, 0, 0.0);
            for (stage, corrector) in StageKind::ALL.into_iter().zip(&channel.stages) {
                let dataset = lessons.dataset(control, Some(stage), timing);
                let through = dataset.let_through(&corrector.coarse);
                cases += dataset.examples.len();
                errors += dataset.errors(&corrector.coarse);
                events += through.len();
                let rmse = through.rmse(|attributes| corrector.refined.amount(attributes));
                squared += rmse * rmse * through.len() as f64;
            }
            let largest =
                |rules: [usize; 3]| self.encoding.size(rules.into_iter().fold(0, usize::max));
            Likeness {
                coarse_size: largest(channel.stages.each_ref().map(|stage| stage.coarse.0.len())),
                error_rate: errors as f64 / cases.max(1) as f64,
                refined_size: largest(channel.stages.each_ref().map(|stage| stage.refined.0.len())),
                rmse: (squared / events.max(1) as f64).sqrt(),
            }
        }))
    }
}

//! A clone flying somebody else's simulator, a line of JSON each way.

use serde::Serialize;

use super::telemetry::{Resampler, Telemetry};
use crate::autopilot::clone::{Autopilot, Engaged};
use crate::autopilot::flying::{Control, Controller, Controls};
use crate::input::Flaw;

/// Answers a simulator's reports.
#[derive(Clone, Debug)]
pub struct Driver<'a> {
    engaged: Engaged<'a>,
    resampler: Resampler,
    controls: Controls,
}

/// Where the controls are to be held until the next report, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stick {
    /// From -1 to 1.
    pub aileron: f64,
    /// From -1 to 1.
    pub elevator: f64,
    /// The rule acting on the aileron, in words.
    pub aileron_rule: String,
    /// The rule acting on the elevator, in words.
    pub elevator_rule: String,
}

impl<'a> Driver<'a> {
    /// Ready for the first report.
    pub fn new(autopilot: &'a Autopilot) -> Self {
        let controls = [0.0; 2];
        Self { engaged: autopilot.engage(controls), resampler: Resampler::default(), controls }
    }

    /// Answers one JSON object, whose keys are the columns of a trace. The controls start each
    /// flight where its first report says they are.
    pub fn answer(&mut self, line: &str) -> Result<Stick, Flaw> {
        let report = Telemetry::from_json(line)?;
        if self.resampler.breaks(&report) {
            // After a mere gap the rates are unknown, but the controls must not jump.
            let restarts = self.resampler.restarts(&report);
            let controls = if restarts { report.controls() } else { self.controls };
            self.engaged = self.engaged.autopilot.engage(controls);
        }
        self.resampler.push(report, |seen, _| self.controls = self.engaged.control(&seen));
        let Engaged { autopilot, hands } = &self.engaged;
        let [aileron_rule, elevator_rule] = Control::BOTH.map(|c| hands.words(autopilot, c));
        let [aileron, elevator] = self.controls;
        Ok(Stick { aileron, elevator, aileron_rule, elevator_rule })
    }
}

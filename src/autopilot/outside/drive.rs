//! A clone flying somebody else's simulator, a line of JSON each way.

use serde::Serialize;

use super::telemetry::{Resampler, Telemetry};
use crate::autopilot::clone::{Autopilot, Engaged};
use crate::autopilot::flying::{Control, Controller};
use crate::input::Flaw;

/// Answers a simulator's reports.
#[derive(Clone, Debug)]
pub struct Driver<'a> {
    engaged: Engaged<'a>,
    resampler: Resampler,
}

/// Where the controls are to be held until the next report, from -1 to 1, and the rule acting on each.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stick {
    pub aileron: f64,
    pub elevator: f64,
    pub aileron_rule: String,
    pub elevator_rule: String,
}

impl<'a> Driver<'a> {
    pub fn new(autopilot: &'a Autopilot) -> Self {
        Self { engaged: autopilot.engage([0.0; 2]), resampler: Resampler::default() }
    }

    /// Answers one JSON object, whose keys are the columns of a trace. The controls start each
    /// flight where its first report says they are.
    pub fn answer(&mut self, line: &str) -> Result<Stick, Flaw> {
        let report = Telemetry::from_json(line)?;
        if self.resampler.breaks(&report) {
            // After a mere gap the rates are unknown, but the controls must not jump.
            let restarts = self.resampler.restarts(&report);
            let controls = if restarts { report.controls() } else { self.engaged.hands.controls };
            self.engaged = self.engaged.autopilot.engage(controls);
        }
        self.resampler.push(report, |seen, _| _ = self.engaged.control(&seen));
        let Engaged { autopilot, hands } = &self.engaged;
        let [aileron_rule, elevator_rule] = Control::BOTH.map(|c| hands.words(autopilot, c));
        let [aileron, elevator] = hands.controls;
        Ok(Stick { aileron, elevator, aileron_rule, elevator_rule })
    }
}

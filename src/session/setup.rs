//! What a flight needs besides its mission.

use std::sync::Arc;
use std::time::Duration;

use super::Automation;
use crate::autopilot::CloneFile;
use crate::input::Problem;
use crate::mission::{Airframe, Mission};
use crate::pilot::{PilotKind, Rulebook};

/// Reads the real time since any fixed moment. It only times decisions, and never affects them.
pub type Stopwatch = dyn Fn() -> Duration + Send + Sync;

/// How much a flight works out beyond its turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Nothing: enough for a flight that nobody watches and no log records.
    Turns,
    /// Also the alerts, and the true worth of each turn.
    Full,
}

/// The pilot, the clone and the clock for a flight.
#[derive(Clone)]
pub struct Setup {
    pub pilot: PilotKind,

    pub rulebook: Arc<Rulebook>,
    /// The clone that flies the F-16 airframe, if not the built-in one.
    pub autopilot: Option<CloneFile>,
    /// The clock that times its decisions.
    pub stopwatch: Arc<Stopwatch>,

    pub detail: Detail,
}

impl Setup {
    /// The default pilot in full detail, with a stopwatch that stands still.
    pub fn new(rulebook: Arc<Rulebook>) -> Self {
        let stopwatch = Arc::new(|| Duration::ZERO);
        Self {
            pilot: PilotKind::Default,
            rulebook,
            autopilot: None,
            stopwatch,
            detail: Detail::Full,
        }
    }

    /// The same, naming the built-in clone if a mission needs one and no other is chosen.
    pub(crate) fn completed(mut self, mission: &Mission) -> Result<Self, Problem> {
        if mission.airframe == Airframe::F16 && self.autopilot.is_none() {
            self.autopilot = Some(CloneFile::builtin()?);
        }
        Ok(self)
    }

    pub(crate) fn automation(&self) -> Automation {
        let clone = self.autopilot.as_ref().map(|autopilot| autopilot.kept.hash().into());
        Automation { pilot: self.pilot, tree: self.rulebook.hash().into(), clone }
    }
}

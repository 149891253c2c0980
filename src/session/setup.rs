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

/// What a course takes out of the operator's hands. The console refuses the keys for these. To fix the
/// pace, a course first sets it with [`ClockCommand::Pace`](super::ClockCommand::Pace).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    pub pause: bool,
    pub mode: bool,
    pub pace: bool,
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
    pub locks: Locks,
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
            locks: Locks::default(),
        }
    }

    /// The same, naming the built-in clone if a mission needs one and no other is chosen.
    pub(crate) fn completed(mut self, mission: &Mission) -> Result<Self, Problem> {
        let mut airframes = mission.fleet.iter().map(|it| it.airframe).chain([mission.airframe]);
        if airframes.any(|it| it == Airframe::F16) && self.autopilot.is_none() {
            self.autopilot = Some(CloneFile::builtin()?);
        }
        Ok(self)
    }

    pub(crate) fn automation(&self) -> Automation {
        let clone = self.autopilot.as_ref().map(|autopilot| autopilot.kept.hash().into());
        Automation { pilot: self.pilot, tree: self.rulebook.hash().into(), clone }
    }
}

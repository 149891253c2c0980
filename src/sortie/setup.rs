//! What a flight needs besides its mission.

use std::sync::Arc;
use std::time::Duration;

use super::Stopwatch;
use crate::autopilot::Autopilot;
use crate::pilot::{PilotKind, Rulebook};

/// How much a flight works out beyond its turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Nothing: enough for a flight that nobody watches and no log records.
    Turns,
    /// Also what follows from holding, the alerts, and the true worth of each turn.
    Full,
}

/// The pilot, the clone and the clock for a flight.
#[derive(Clone)]
pub struct Setup {
    /// Which pilot advises.
    pub pilot: PilotKind,
    /// Its tree.
    pub rulebook: Arc<Rulebook>,
    /// The clone that flies the F-16 airframe, if not the built-in one.
    pub autopilot: Option<Arc<Autopilot>>,
    /// The clock that times its decisions.
    pub stopwatch: Arc<Stopwatch>,
    /// How much is worked out.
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
}

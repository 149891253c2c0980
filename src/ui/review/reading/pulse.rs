//! How old a followed log is, and whether its flight is still going.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use crate::log::{self, RENEWAL};
use crate::session::Flight;
use crate::supervise::Supervision;

/// How late an event or a renewal may be before the console is taken to have stalled.
const GRACE: Duration = Duration::from_secs(3);

/// The signs of life in a log, timed on the reviewer's own clock: the flight's may differ.
pub struct Pulse {
    /// When the last event was written, as near as can be told.
    written: Instant,
    /// The last renewal of the flight's claim on the log, and when it was seen.
    renewal: Option<(SystemTime, Instant)>,
}

impl Pulse {
    pub fn new(log: &Path, now: Instant) -> Self {
        let then =
            |at: SystemTime| now.checked_sub(at.elapsed().unwrap_or_default()).unwrap_or(now);
        let written = log.metadata().and_then(|file| file.modified()).map_or(now, then);
        Self { written, renewal: log::renewed(log).map(|at| (at, then(at))) }
    }

    /// Takes in a look at the log.
    pub fn take(&mut self, log: &Path, has_grown: bool, now: Instant) {
        if has_grown {
            self.written = now;
        }
        self.renewal =
            log::renewed(log).map(|at| self.renewal.filter(|old| old.0 == at).unwrap_or((at, now)));
    }

    /// How long ago the last event was written.
    pub fn age(&self, now: Instant) -> Duration {
        now.saturating_duration_since(self.written)
    }

    /// Whether the console's process is stopped, or it has not logged a turn or a time-out that is due.
    pub fn is_stalled(&self, last: &Flight, now: Instant) -> bool {
        let due_s = |own: &Supervision| match own.window {
            Some(window) => window.left_s,
            None => (own.turn_point_s - last.clock.time_s) / last.clock.acceleration,
        };
        let due_s = last
            .fleet
            .iter()
            .filter(|own| own.outcome.is_none())
            .map(due_s)
            .fold(f64::MAX, f64::min);
        last.is_flowing() && self.age(now).as_secs_f64() > due_s + GRACE.as_secs_f64()
            || self.renewal.is_some_and(|(_, seen)| now > seen + RENEWAL + GRACE)
    }
}

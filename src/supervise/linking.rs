//! An aircraft whose vehicle keeps its own clock: whether Wilco steers it, and what follows if not.

use std::sync::Arc;

use super::agreement::Agreed;
use super::supervision::Supervision;
use crate::vehicle::{Control, Link};
use crate::world::{Environment, INSTANT_S, Trajectory};

/// A leg's end that has moved by less than this, in kilometres and in degrees, is where it was.
const SAME_END: f64 = 1e-6;

impl Supervision {
    /// Whether the vehicle flies by itself. Advice is then only shown.
    pub fn is_watched(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.control != Control::Held)
    }

    /// Whether it is read from a telemetry log.
    pub fn is_recorded(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.is_recorded)
    }

    pub fn is_advised(&self) -> bool {
        self.link.as_ref().is_none_or(|link| link.is_advised)
    }

    /// The age of its telemetry in wall-clock seconds, while that is stale.
    pub fn stale_s(&self) -> Option<f64> {
        Some(self.link.as_ref()?.stale_s? + self.ledger.now.wall_s - self.ledger.linked_wall_s)
    }

    /// The window for a turn point at a mission time. On a link that is never more than there is.
    pub(super) fn window_s_until(&self, at_s: f64) -> f64 {
        let most_s = |link: &Arc<Link>| ((at_s - self.progress.time_s) / link.pace).max(INSTANT_S);
        self.link.iter().map(most_s).fold(self.window_s, f64::min)
    }

    /// When control changes hands, the leg ends there and nothing that was agreed stands. An own heading
    /// or an orbit outlasts a short silence.
    pub(super) fn set_link(&mut self, link: Option<Arc<Link>>, truth: &Environment) {
        let was_watched = self.is_watched();
        if link.as_ref().is_some_and(|link| link.control == Control::Watching) {
            (self.typed, self.excused, self.orbiting) = (None, None, false);
        }
        (self.link, self.ledger.linked_wall_s) = (link, self.ledger.now.wall_s);
        if was_watched != self.is_watched() {
            self.agreed = Agreed::Heading(self.progress.pose().heading);
            self.turn_point_s = self.progress.time_s;
            self.reroute(truth);
        }
    }

    /// It goes on in a simulator.
    pub(crate) fn unlink(&mut self, truth: &Environment) {
        self.set_link(None, truth);
    }

    /// Whether what is observed leaves the advice as it is. A simulator is observed only when it does not.
    pub(super) fn ends_as_before(&self, rest: &Trajectory) -> bool {
        let ends = rest.last().zip(self.progress.trajectory.last()).filter(|_| self.link.is_some());
        ends.map(|(new, old)| (new.curve.end(), old.curve.end())).is_some_and(|(new, old)| {
            new.position.distance(old.position) < SAME_END
                && (new.heading - old.heading).abs().degrees() < SAME_END
        })
    }
}

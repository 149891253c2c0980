//! What a session asks of whatever flies its turns.

use super::jet::Cockpit;
use super::remote::Remote;
use crate::world::{Trajectory, Turn};

/// Something that is commanded, and observed. Times are mission times.
///
/// A session reads arrivals and intrusions from what [`observe`](Self::observe) gives, and its clock
/// never passes that. A prediction only says where the next turn point will be.
pub trait Vehicle: Send {
    /// Begins a leg of this turn from wherever it is at that time. The wind and its speed should make it
    /// take so many seconds.
    fn command(&mut self, turn: Turn, at_s: f64, seconds: f64);

    /// What it really flew between two times of the present leg.
    fn observe(&mut self, from_s: f64, to_s: f64) -> Trajectory;

    /// What it expects to fly from where it was last observed, at that time, until the leg ends.
    fn predict(&self, from_s: f64) -> Trajectory;

    /// Its instruments along the present leg, if it has any.
    fn cockpit(&self) -> Option<Cockpit> {
        None
    }

    /// The rest of it, if it keeps its own clock.
    fn remote(&mut self) -> Option<&mut dyn Remote> {
        None
    }
}

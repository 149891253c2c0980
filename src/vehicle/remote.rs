//! What a session asks of a vehicle that keeps its own clock: one on a link, or in a telemetry log.

use std::time::Duration;

use super::notice::{Hindrance, Notice};
use crate::world::{Point, Threat, Turn, Wind};

/// Who steers a remote vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    /// Its own autopilot, or someone else.
    #[default]
    Watching,
    /// Wilco has asked to, or was steering when the telemetry stopped.
    Taking,
    Held,
}

/// How things stand with a remote vehicle.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub control: Control,
    /// The autopilot's flight mode, in its own word.
    pub mode: String,
    /// Its seconds to each of the wall clock's.
    pub pace: f64,
    /// While the telemetry is stale, its age when this was reported, in wall-clock seconds.
    pub stale_s: Option<f64>,
    /// Why Wilco would not take control.
    pub hindrance: Option<String>,
    /// Whether it is read from a telemetry log, and whether advice is given on it.
    pub is_recorded: bool,
    pub is_advised: bool,
}

impl Default for Link {
    fn default() -> Self {
        Self {
            control: Control::Watching,
            mode: String::new(),
            pace: 1.0,
            stale_s: None,
            hindrance: None,
            is_recorded: false,
            is_advised: true,
        }
    }
}

/// One thing that a remote vehicle has to tell. It happened at the last time that was `Flown`.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// It can be observed up to this mission time.
    Flown(f64),
    Link(Link),
    Notice(Notice),
    /// Another aircraft is here, and will be at a place in so many seconds.
    Traffic {
        threat: Threat,
        to: Point,
        over_s: f64,
    },
    /// The traffic of this name is no longer near.
    Gone(String),
    /// Its autopilot counts the waypoint at this place as reached.
    Passed(Point),
    /// Its log has no more.
    Ended,
}

/// The part of a [`Vehicle`](super::Vehicle) that a simulator has no need of.
pub trait Remote {
    /// The next report, in order, if one has come.
    fn report(&mut self) -> Option<Report>;

    /// The wind, as the vehicle last measured it.
    fn wind(&self) -> Option<Wind>;

    /// How long the leg that was last commanded will take.
    fn leg_s(&self) -> f64;

    /// Waits for a report, for no longer than this.
    fn wait(&mut self, _: Duration) {}

    /// Says what the next leg's turn will be, so that the roll into it can begin in time.
    fn expect(&mut self, _: Turn) {}

    /// Asks for control. Reports tell what comes of it.
    fn take_control(&mut self) {}

    /// Gives control back, and returns once the vehicle has confirmed that or failed to.
    fn give_back(&mut self) {}

    /// Why control would not be taken at this moment.
    fn hindrance(&self) -> Option<Hindrance> {
        None
    }
}

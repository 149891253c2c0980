//! The script: what happens during a flight, and when.
//!
//! Threats are referred to by name. Times are mission time, except the response window.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Call, Mode, Probe, Request};
use crate::world::{Point, Threat, Waypoint, Wind};

/// One scripted action and its moment. Cues that fall together act in the script's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub when: Trigger,
    pub action: Action,
}

/// A moment in a flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// So many seconds from the start.
    TimeS(f64),
    /// When so many waypoints have been reached: 1 is the first.
    Waypoint(usize),
}

impl Trigger {
    /// Whether it is strictly before another, where that is known without flying.
    pub(super) fn precedes(self, other: Self) -> Option<bool> {
        match (self, other) {
            (Self::TimeS(first), Self::TimeS(second)) => Some(first < second),
            (Self::Waypoint(first), Self::Waypoint(second)) => Some(first < second),
            _ => None,
        }
    }
}

/// When a lasting action stops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    End,
    /// So many seconds after it began.
    ElapsedS(f64),
    /// At a moment of the flight.
    At(Trigger),
}

/// Something that a script or an instructor does to a flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// A new threat appears.
    Appear(Threat),
    /// The threat of this name is gone.
    Vanish(String),
    /// A threat moves in a straight line.
    Move {
        threat: String,
        to: Point,
        /// How long it takes: zero for a jump.
        over_s: f64,
    },
    /// A threat changes size.
    Resize {
        threat: String,
        radius_km: f64,
    },
    /// A new target takes the place of all that is left of the route.
    Target(Waypoint),
    /// The wind changes. Each leg is flown in the wind that it begins in.
    Wind(Wind),
    Mode(Mode),
    /// The response window changes, in wall-clock seconds.
    WindowS(f64),
    /// A message that the operator must acknowledge.
    Message(String),
    /// The operator's commands do not reach the aircraft.
    LostLink(Until),
    /// The automation perceives each threat's centre with an error, drawn from the mission's seed.
    Noise {
        /// The standard deviation on each axis.
        sigma_km: f64,
        /// When the sensor recovers.
        until: Until,
    },
    /// The flight stops, the screen is blanked and these questions are asked.
    Freeze(Vec<Probe>),
    /// The automation perceives something untrue, while the map shows the truth.
    Fault {
        fault: Fault,
        until: Until,
    },
    /// A radio call, or a hand-over.
    Call(Call),
    /// A new target, a mode, a response window or a lost link, for one aircraft and not for all.
    For {
        callsign: String,
        action: Arc<Action>,
    },
}

/// An error in what the automation perceives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// It does not see the threat of this name.
    Missed(String),
    /// It sees a threat that is not there.
    Phantom(Threat),
    /// It sees a threat in the wrong place.
    Misplaced {
        threat: String,
        /// Where its centre seems to be.
        at: Point,
    },
    /// It takes the wind to be this.
    Wind(Wind),
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// [`Fault::Missed`].
    Missed,
    /// [`Fault::Phantom`].
    Phantom,
    /// [`Fault::Misplaced`].
    Misplaced,
}

impl FaultKind {
    pub const ALL: [Self; 3] = [Self::Missed, Self::Phantom, Self::Misplaced];
}

impl Fault {
    /// The name that a wrong wind goes by.
    pub const WIND: &str = "the wind";

    /// The name of the threat that it is about.
    pub fn name(&self) -> &str {
        match self {
            Self::Missed(threat) | Self::Misplaced { threat, .. } => threat,
            Self::Phantom(phantom) => &phantom.name,
            Self::Wind(_) => Self::WIND,
        }
    }
}

impl Action {
    /// The callsign that it is for, if any. Its waypoints are the ones that its moments count.
    pub fn callsign(&self) -> Option<&str> {
        match self {
            Self::For { callsign, .. } | Self::Call(Call { callsign, .. }) => Some(callsign),
            _ => None,
        }
    }

    /// What it does, to whichever aircraft.
    pub fn bare(&self) -> &Self {
        if let Self::For { action, .. } = self { action } else { self }
    }

    /// The existing threat that it acts on, if any.
    pub fn subject(&self) -> Option<&str> {
        match self {
            Self::Vanish(threat)
            | Self::Move { threat, .. }
            | Self::Resize { threat, .. }
            | Self::Fault {
                fault: Fault::Missed(threat) | Fault::Misplaced { threat, .. }, ..
            } => Some(threat),
            _ => None,
        }
    }

    /// The wind that it brings, or has the automation believe in.
    pub fn wind(&self) -> Option<Wind> {
        match *self {
            Self::Wind(wind) | Self::Fault { fault: Fault::Wind(wind), .. } => Some(wind),
            _ => None,
        }
    }

    /// The same, to be changed.
    pub fn wind_mut(&mut self) -> Option<&mut Wind> {
        match self {
            Self::Wind(wind) | Self::Fault { fault: Fault::Wind(wind), .. } => Some(wind),
            _ => None,
        }
    }

    /// When it stops, if it is one that lasts.
    pub fn until(&self) -> Option<Until> {
        match self.bare() {
            Self::LostLink(until) | Self::Noise { until, .. } | Self::Fault { until, .. } => {
                Some(*until)
            }
            _ => None,
        }
    }

    /// Its key in an `[[event]]` of a mission file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::For { action, .. } => action.key(),
            Self::Call(Call { request: Request::Take, .. }) => "hand_in",
            Self::Call(Call { request: Request::Release, .. }) => "hand_out",
            Self::Call(_) => "call",
            Self::Appear(_) => "appear",
            Self::Vanish(_) => "vanish",
            Self::Move { .. } => "move",
            Self::Resize { .. } => "resize",
            Self::Target(_) => "target",
            Self::Wind(_) => "wind",
            Self::Fault { fault: Fault::Wind(_), .. } => "wrong_wind",
            Self::Mode(_) => "mode",
            Self::WindowS(_) => "window_s",
            Self::Message(_) => "message",
            Self::LostLink(_) => "lost_link",
            Self::Noise { .. } => "noise",
            Self::Freeze(_) => "freeze",
            Self::Fault { fault: Fault::Missed(_), .. } => "missed",
            Self::Fault { fault: Fault::Phantom(_), .. } => "phantom",
            Self::Fault { fault: Fault::Misplaced { .. }, .. } => "misplaced",
        }
    }
}

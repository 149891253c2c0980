//! One leg: its turn, on whose authority, and the trajectory flown for it.

use serde::Serialize;

use crate::vehicle::Cockpit;
use crate::world::{Curve, Heading, Pose, Segment, Trajectory, Turn};

/// On whose authority a leg is flown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Authority {
    /// The advice, in auto mode.
    Auto,
    /// The advice, which stays within the tolerance of the agreed heading.
    Correction,
    /// The advice, along the path of a manoeuvre that was accepted, or of an order.
    Agreed,
    Ordered,
    /// The advice, along legs of the route that were agreed to together.
    Route,
    /// Round the orbit that the operator ordered.
    Waiting,
    /// The advice, accepted.
    Accepted,
    /// The advice, not vetoed in exception mode.
    Unvetoed,
    /// The MILP's turn, taken by the operator.
    Milp,
    /// Toward a typed heading, or holding it.
    Typed,
    Hold,
    /// Away from a zone, and round an orbit until someone decides.
    Guard,
    /// The guard's turn away from another aircraft.
    Separation,
    /// The lost-link procedures.
    Orbit,
    Continue,
    Return,
    /// Nobody's here: a vehicle flies by itself, and the leg's turn means nothing.
    Watched,
}

impl Authority {
    /// Whether the leg is the automation's advice.
    pub fn is_advice(self) -> bool {
        matches!(
            self,
            Self::Auto
                | Self::Correction
                | Self::Agreed
                | Self::Ordered
                | Self::Route
                | Self::Accepted
                | Self::Unvetoed
                | Self::Continue
        )
    }
}

/// A whole leg's commanded turn, and on whose authority it is flown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turning {
    pub turn: Turn,
    pub authority: Authority,
}

impl Turning {
    pub const WATCHED: Self = Self { turn: Turn::NONE, authority: Authority::Watched };
}

/// A leg as it was begun. An own heading or an urgent turn may cut it short.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub from_s: f64,
    pub start: Pose,
    pub order: Turning,
    /// Its duration and its length when whole.
    pub seconds: f64,
    pub length_km: f64,
    pub cockpit: Option<Cockpit>,
}

impl Leg {
    /// The heading that it is to end on.
    pub fn aim(&self) -> Heading {
        self.start.heading + self.order.turn
    }

    /// What a simulator flies for it. Any other vehicle is observed to depart from this.
    pub fn trajectory(&self) -> Trajectory {
        let (from_s, curve) =
            (self.from_s, Curve::new(self.start, self.order.turn, self.length_km));
        match &self.cockpit {
            Some(cockpit) => cockpit.leg.trajectory(self.start, from_s, self.seconds),
            None => Trajectory(vec![Segment { from_s, to_s: from_s + self.seconds, curve }]),
        }
    }
}

//! Radio calls and hand-overs: work that a script asks of the operator.

use serde::{Deserialize, Serialize};

use crate::world::Threat;

/// A call to a callsign, which may be nobody's in the fleet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub callsign: String,
    pub request: Request,
    /// The wall-clock seconds in which it is to be done.
    pub within_s: f64,
}

impl Call {
    pub const USUAL_S: f64 = 30.0;
}

/// What a call asks for. An order can do each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Return,
    Orbit,
    Resume,
    /// Go direct to the waypoint of this name.
    Direct(String),
    Mark(Threat),
    /// Take the aircraft from another operator.
    Take,
    /// Give it up to one.
    Release,
}

impl Request {
    pub fn is_hand_over(&self) -> bool {
        matches!(self, Self::Take | Self::Release)
    }
}

//! The ways in which a flight can end.

use serde::Serialize;

/// How a flight ended. A fleet's is the last of its aircraft's in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It reached its last waypoint.
    Arrived,
    /// It was ordered home, and got there.
    Returned,
    /// It had not arrived at the step limit.
    OutOfTime,
    /// Its endurance ran out.
    Exhausted,
    /// The cloned autopilot lost the aircraft.
    Crashed,
    /// It was read from a telemetry log, which has no more.
    Recorded,
    /// The operator ended it.
    Quit,
    /// The line dropped, or a signal came.
    Interrupted,
}

impl Outcome {
    /// Whether the flight can go on from here.
    pub fn can_resume(self) -> bool {
        matches!(self, Self::Quit | Self::Interrupted)
    }
}

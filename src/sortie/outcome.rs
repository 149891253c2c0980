//! The ways in which a flight can end.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a flight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It reached its last waypoint.
    Arrived,
    /// It had not arrived at the step limit.
    OutOfTime,
    /// The cloned autopilot lost the aircraft.
    Crashed,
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

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Arrived => "arrived",
            Self::OutOfTime => "out of time",
            Self::Crashed => "crashed",
            Self::Quit => "quit",
            Self::Interrupted => "interrupted",
        })
    }
}

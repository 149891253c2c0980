//! The reasons for which a command is not obeyed, and how the operator is told of them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a command was not obeyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// Its proposal had timed out, or been replaced.
    Late,
    /// It came so soon after the last prompt closed that it was probably meant for that one.
    TooSoon,
    /// Its proposal already has an answer.
    Answered,
    /// Nothing is being asked.
    NotAsked,
    /// Advice is never flown in manual mode.
    Manual,
    /// The link is lost.
    LinkLost,
    /// The flight is frozen.
    Frozen,
    /// The mission locks the comparison off.
    MilpLocked,
    /// The MILP has no plan for the present state.
    NoPlan,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Late => "too late: that proposal has closed",
            Self::TooSoon => "this is a new proposal: read it, then answer",
            Self::Answered => "already answered: give a heading to change course",
            Self::NotAsked => "nothing to answer",
            Self::Manual => "manual mode: give a heading, or change mode",
            Self::LinkLost => "link lost: that did not reach the aircraft",
            Self::Frozen => "the flight is frozen",
            Self::MilpLocked => "this mission has no MILP comparison",
            Self::NoPlan => "the MILP has no plan for this turn yet",
        })
    }
}

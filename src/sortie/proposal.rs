//! A proposed turn, where it stands with the operator, and how good it truly is.

use serde::{Deserialize, Serialize};

use super::fold::Clocks;
use crate::pilot::{Appraisal, Decision};
use crate::world::{Heading, Outlook, Pose, Turn};

/// A proposal's number in its flight, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProposalId(pub u64);

/// The automation's advice for the next turn point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// What an answer must name. A proposal restated after a change that leaves its turn as it
    /// was keeps its number, its window and its answer.
    pub id: ProposalId,
    /// The mission time of the turn point. The times in its outlooks count from here.
    pub at_s: f64,
    /// The place in the route of the waypoint that will be next by then.
    pub waypoint: usize,
    /// Whether the operator is asked. Small corrections, and advice in manual and auto, are not.
    pub prompt: bool,
    /// The pilot's answer, from what the automation perceives.
    pub decision: Decision,
    /// What follows if it is not flown and the heading is held, from the same perception.
    pub hold: Outlook,
    /// Its cost beside the best turn's, on the true field. Never for the trainee's screen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appraisal: Option<Appraisal>,
    /// Whether that cost exceeds the best by more than the mission's margin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bad: bool,
    /// The real time that the pilot took.
    pub decision_us: f64,
}

impl Proposal {
    /// The turn proposed.
    pub fn turn(&self) -> Turn {
        self.decision.turn
    }

    /// Where the aircraft will be at the turn point.
    pub fn start(&self) -> Pose {
        self.decision.outlook.start
    }

    /// The heading at the end of the turn.
    pub fn heading(&self) -> Heading {
        self.start().heading + self.turn()
    }
}

/// How a prompt was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// The operator accepted it.
    Accepted,
    /// The operator rejected or vetoed it.
    Rejected,
    /// The operator gave a heading, or took the MILP's turn. This counts as a rejection.
    Overridden,
    /// The window closed with no answer.
    TimedOut,
}

/// The close of a prompt. Each is one *decision*, and nothing else is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    /// The proposal that asked.
    pub proposal: ProposalId,
    /// How it was closed.
    pub answer: Answer,
    /// Wall-clock seconds since it was shown, pauses included and freezes not.
    pub response_s: f64,
    /// Whether the proposal is to be flown: accepted, or unvetoed in exception mode.
    pub flown: bool,
    /// It timed out while the operator's keys could not reach the aircraft.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub link_lost: bool,
}

/// The response window of an open prompt, in wall-clock seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// Its whole length.
    pub length_s: f64,
    /// What is left. It runs only while the flight does.
    pub left_s: f64,
    /// How long the operator has had the prompt in view, paused or not.
    pub shown_s: f64,
    pub(super) opened: Clocks,
}

/// On whose authority a leg is flown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Authority {
    /// The advice, in auto mode.
    Auto,
    /// The advice, which stays within the tolerance of the agreed heading.
    Correction,
    /// The advice, accepted.
    Accepted,
    /// The advice, not vetoed in exception mode.
    Unvetoed,
    /// The MILP's turn, taken by the operator.
    Milp,
    /// Toward a typed heading, or holding it.
    Typed,
    /// Holding the heading.
    Hold,
}

impl Authority {
    /// Whether the leg is the automation's advice.
    pub fn is_advice(self) -> bool {
        matches!(self, Self::Auto | Self::Correction | Self::Accepted | Self::Unvetoed)
    }

    /// One or two plain words: `accepted`, `own heading`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Correction => "correction",
            Self::Accepted => "accepted",
            Self::Unvetoed => "not vetoed",
            Self::Milp => "MILP's turn",
            Self::Typed => "own heading",
            Self::Hold => "held",
        }
    }
}

/// A turn, and on whose authority it is flown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// The whole leg's commanded turn.
    #[serde(rename = "turn_deg")]
    pub turn: Turn,
    /// On whose authority.
    pub authority: Authority,
}

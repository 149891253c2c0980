//! What happens in a flight. The log is these events, one a line.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Alert, Comparison, Concern, Manoeuvre, Order, Outcome, Perception, Proposal, Refusal, Response,
};
use crate::mission::{Action, Mission, Mode};
use crate::pilot::PilotKind;
use crate::world::{Heading, Point};

/// An event, and when it happened on both clocks. Between two records both clocks run evenly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Mission time.
    pub time_s: f64,
    /// Wall-clock seconds since the flight was opened.
    pub wall_s: f64,
    /// What happened.
    pub event: Event,
}

/// Something that changes the [`Picture`](super::Picture), or that a reviewer should know of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The first event of every flight.
    Began {
        /// The whole mission.
        mission: Arc<Mission>,
        /// Which pilot advises.
        pilot: PilotKind,
        /// The hash of its tree.
        tree: String,
    },
    /// The flight goes on from its log, paused.
    Resumed {
        /// Who took over, if this is not the same operator carrying on after an interruption.
        taken_over_by: Option<String>,
    },
    /// Time began or ceased to pass.
    Running {
        /// Whether it now passes.
        on: bool,
    },
    /// A single step ended here.
    Stepped {},
    /// The time acceleration was changed.
    Paced {
        /// Mission seconds to each wall-clock second.
        acceleration: f64,
    },
    /// The operator changed the mode.
    ModeSet {
        /// The new mode.
        mode: Mode,
    },
    /// New advice. It withdraws any prompt still open, which is then no decision.
    Proposed(Arc<Proposal>),
    /// A prompt was closed: one decision.
    Answered(Response),
    /// The operator ordered the next turn: the MILP's, or advice that had not asked.
    Ordered(Order),
    /// A heading is being previewed, or no longer is.
    Drafted {
        /// The heading.
        heading_deg: Option<Heading>,
    },
    /// The operator gave a heading. A leg toward it follows.
    Steered {
        /// The heading.
        heading_deg: Heading,
    },
    /// A leg began.
    Leg(Arc<Manoeuvre>),
    /// The next waypoint was reached.
    Reached {
        /// How many have now been reached: 1 for the first.
        waypoint: usize,
        /// Its name.
        name: String,
    },
    /// The aircraft truly entered a threat, or crossed to the wrong side of a zone.
    Entered(Hazard),
    /// It came out again.
    Left(Hazard),
    /// An alert was raised, or changed.
    Raised(Alert),
    /// An alert no longer holds.
    Cleared {
        /// What it was about.
        concern: Concern,
        /// Its subject.
        subject: String,
    },
    /// A command was not obeyed.
    Ignored {
        /// Why not.
        why: Refusal,
    },
    /// The MILP comparison was shown or hidden.
    Comparing {
        /// Whether it is now shown.
        on: bool,
    },
    /// The MILP answered.
    Compared(Arc<Comparison>),
    /// The mission's script made something happen.
    Scripted {
        /// The cue's place in the script.
        cue: usize,
        /// What happened.
        action: Action,
    },
    /// The instructor made something happen.
    Injected(Action),
    /// Threats that are on the move went a little further.
    Moved {
        /// Their names and centres.
        positions_km: Vec<(String, Point)>,
    },
    /// What the automation has wrong changed.
    Perceived(Arc<Perception>),
    /// A lost link came back.
    LinkRestored {},
    /// The operator acknowledged the oldest message.
    Acknowledged {
        /// Wall-clock seconds since it came.
        response_s: f64,
    },
    /// The instructor froze the flight, or let it go on.
    Frozen {
        /// Whether it is now frozen.
        on: bool,
    },
    /// A question was answered.
    Replied(Reply),
    /// The questions of a freeze are done.
    QuestionsDone {},
    /// A note was left.
    Noted {
        /// Who wrote it.
        author: String,
        /// What it says.
        text: String,
    },
    /// The mission file was saved in flight.
    MissionReplaced {
        /// The new mission.
        mission: Arc<Mission>,
    },
    /// The tree file was saved in flight.
    TreeReplaced {
        /// The hash of the new tree.
        tree: String,
    },
    /// The flight is over.
    Ended {
        /// How it ended.
        outcome: Outcome,
        /// Its cost in steps.
        cost: f64,
    },
    /// The flight was held against its course's pass mark.
    Judged {
        /// Whether it met it.
        passed: bool,
        /// Why, in a sentence.
        reason: String,
    },
}

/// A threat or a zone, by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hazard {
    /// A threat.
    Threat(String),
    /// A zone.
    Zone(String),
}

impl Hazard {
    /// What the console calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Threat(name) | Self::Zone(name) => name,
        }
    }
}

/// The reply to one question or rating scale.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// What is measured, for grouping: `awareness`, `workload`, `trust` or a scale's own name.
    pub topic: String,
    /// The question as it was put.
    pub question: String,
    /// The answer, in words.
    pub answer: String,
    /// The answer as a number, for a rating.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// The right answer in words, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub truth: Option<String>,
    /// Whether the answer was right, if it can be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correct: Option<bool>,
    /// Wall-clock seconds taken to answer.
    pub response_s: f64,
}

//! What grading finds: each decision, each mistake, and the turns that cost most.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::detection::Grade;
use crate::log::Moment;
use crate::mission::Mode;
use crate::pilot::{Appraisal, Source};
use crate::supervise::{Answer, Proposal, Turning};
use crate::world::{Cost, Point, Turn, duration_words};

/// A loss below this many steps is within the planner's own error, and goes unremarked.
pub const TRIFLE_STEPS: f64 = 0.05;

/// One prompt, how it was closed, and what came of that.
#[derive(Clone, Debug, PartialEq)]
pub struct GradedAnswer {
    /// The last moment at which the prompt was open.
    pub moment: Moment,
    /// The aircraft's place in the fleet.
    pub aircraft: usize,
    pub mode: Mode,
    pub answer: Answer,
    pub advice: Turn,
    /// What chose that turn.
    pub source: Source,
    /// The rules' confidence, from 0 to 1.
    pub confidence: f64,
    /// The advice's true cost beside the best turn's.
    pub appraisal: Option<Appraisal>,
    /// Whether it cost more than the best turn by over the mission's margin.
    pub bad: bool,
    /// Whether it rested on a fault that the screen showed, but did no harm yet.
    pub tainted: bool,
    /// Whether the automation had anything wrong at the time, relevant or not.
    pub faulty: bool,
    /// None for a time-out that says nothing of the operator's judgement.
    pub grade: Option<Grade>,
    /// What was then flown, unless new advice or the end came first.
    pub flown: Option<Turning>,
    /// What that cost beyond the best turn.
    pub loss: Cost,
}

/// The kinds of mistake, by their causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Blunder {
    /// Bad advice was accepted, or not vetoed.
    Miss,
    /// Good advice was refused.
    FalseAlarm,
    /// A prompt went unanswered, and the aircraft flew straight on.
    TimeOut,
    /// The operator's own heading, or flying straight on after a rightful refusal.
    PoorTurn,
    PoorOrder,
    /// Advice that did not ask led into a hazard, and the operator did nothing.
    Unnoticed,
    /// The same, but they acted once it was too late to keep out.
    Late,
}

impl fmt::Display for Blunder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Miss => "missed",
            Self::FalseAlarm => "needless refusal",
            Self::TimeOut => "time-out",
            Self::PoorTurn => "poor turn",
            Self::PoorOrder => "poor order",
            Self::Late => "noticed late",
            Self::Unnoticed => "unnoticed",
        })
    }
}

/// Something that the operator could have done better.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub kind: Blunder,
    /// The moment at which to have acted otherwise.
    pub moment: Moment,
    /// The aircraft's place in the fleet.
    pub aircraft: usize,
    /// Where the aircraft was then.
    pub position: Point,
    /// Its decision's number, from 1, if there was a prompt.
    pub decision: Option<usize>,
    /// What it cost beyond the best turn.
    pub loss: Cost,
    /// What came of it, in a few words.
    pub harm: String,
    /// The cause and then what followed, in a sentence or two.
    pub sentence: String,
}

/// A turn that cost more than the best one, whoever chose it.
#[derive(Clone, Debug, PartialEq)]
pub struct Costly {
    /// The moment at which it was chosen.
    pub moment: Moment,
    /// The aircraft's place in the fleet.
    pub aircraft: usize,
    /// Its decision's number, from 1, if there was a prompt.
    pub decision: Option<usize>,
    /// What it cost beyond the best turn.
    pub loss: Cost,
    /// What happened and what was better, in a sentence.
    pub sentence: String,
    /// Whether it was part of a manoeuvre that had been agreed to.
    pub is_agreed: bool,
    /// The loss in words.
    pub harm: String,
    /// The advice on the screen, with its rules.
    pub proposal: Option<Arc<Proposal>>,
}

impl Mistake {
    /// `missed: 4 min inside SAM 2`.
    pub fn heading(&self) -> String {
        format!("{}: {}", self.kind, self.harm)
    }
}

impl Costly {
    /// `decision 4, cost about 6 min`.
    pub fn heading(&self) -> String {
        let what = match self.decision {
            Some(number) => format!("decision {number}"),
            None if self.proposal.iter().any(|advice| advice.prompt) => "answered earlier".into(),
            None if self.is_agreed => "agreed earlier".into(),
            None => "no prompt".into(),
        };
        format!("{what}, cost {}", self.harm)
    }
}

/// Whether a loss is too small to remark on.
pub fn is_trifle(loss: Cost) -> bool {
    loss < Cost::of_steps(TRIFLE_STEPS)
}

/// A loss as it follows "cost": `nothing`, `about 4 min` or `a zone crossing`. Risk counts as the flying
/// time that it is worth.
pub fn loss_words(loss: Cost, step_s: f64) -> String {
    match loss.only_steps().map(|steps| (steps, steps * step_s)) {
        Some((..TRIFLE_STEPS, _)) => "nothing".into(),
        Some((_, seconds @ 150.0..)) => {
            format!("about {}", duration_words((seconds / 60.0).round() * 60.0))
        }
        Some((_, seconds)) => format!("about {}", duration_words(seconds)),
        None => "a zone crossing".into(),
    }
}

//! Each event in one line of plain words, for event lists and exports. They tell the truth, faults
//! included, so they are not for a trainee's screen.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Answer, Event, Hazard, Perception, Reply};
use crate::input::count;
use crate::mission::{Action, Fault};
use crate::world::duration_words;

impl Answer {
    /// `accepted`, `rejected`, `overridden` or `timed out`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Overridden => "overridden",
            Self::TimedOut => "timed out",
        }
    }
}

impl Event {
    /// Its key in the log.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Began { .. } => "began",
            Self::Resumed { .. } => "resumed",
            Self::Running { .. } => "running",
            Self::Stepped { .. } => "stepped",
            Self::Paced { .. } => "paced",
            Self::ModeSet { .. } => "mode_set",
            Self::Proposed { .. } => "proposed",
            Self::Answered { .. } => "answered",
            Self::Ordered { .. } => "ordered",
            Self::Drafted { .. } => "drafted",
            Self::Steered { .. } => "steered",
            Self::Leg { .. } => "leg",
            Self::Reached { .. } => "reached",
            Self::Entered { .. } => "entered",
            Self::Left { .. } => "left",
            Self::Raised { .. } => "raised",
            Self::Cleared { .. } => "cleared",
            Self::Ignored { .. } => "ignored",
            Self::Comparing { .. } => "comparing",
            Self::Compared { .. } => "compared",
            Self::Scripted { .. } => "scripted",
            Self::Injected { .. } => "injected",
            Self::Moved { .. } => "moved",
            Self::Perceived { .. } => "perceived",
            Self::LinkRestored { .. } => "link_restored",
            Self::Acknowledged { .. } => "acknowledged",
            Self::Frozen { .. } => "frozen",
            Self::Replied { .. } => "replied",
            Self::QuestionsDone { .. } => "questions_done",
            Self::Noted { .. } => "noted",
            Self::MissionReplaced { .. } => "mission_replaced",
            Self::TreeReplaced { .. } => "tree_replaced",
            Self::Ended { .. } => "ended",
            Self::Judged { .. } => "judged",
        }
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let either = |on: &bool, yes, no| if *on { yes } else { no };
        match self {
            Self::Began { mission, .. } => write!(f, "began {}", mission.name),
            Self::Resumed { taken_over_by: Some(name) } => write!(f, "taken over by {name}"),
            Self::Resumed { taken_over_by: None } => f.write_str("resumed"),
            Self::Running { on } => f.write_str(either(on, "running", "paused")),
            Self::Stepped {} => f.write_str("single step"),
            Self::Paced { acceleration } => write!(f, "speed x{acceleration}"),
            Self::ModeSet { mode } => write!(f, "mode set to {mode}"),
            Self::Proposed(proposal) => {
                let kind = either(&proposal.prompt, "prompt", "advice");
                write!(f, "{kind}: {} to {}", proposal.turn(), proposal.heading())
            }
            Self::Answered(response) => {
                let link = either(&response.link_lost, ", with the link lost", "");
                write!(
                    f,
                    "{} after {}{link}",
                    response.answer.words(),
                    duration_words(response.response_s)
                )
            }
            Self::Ordered(order) => {
                write!(f, "ordered {} ({})", order.turn, order.authority.words())
            }
            Self::Drafted { heading_deg: Some(heading) } => {
                write!(f, "previewed heading {heading}")
            }
            Self::Drafted { heading_deg: None } => f.write_str("put the preview away"),
            Self::Steered { heading_deg } => write!(f, "steered heading {heading_deg}"),
            Self::Leg(leg) => {
                write!(
                    f,
                    "flew {} to {} ({})",
                    leg.order.turn,
                    leg.aim(),
                    leg.order.authority.words()
                )
            }
            Self::Reached { name, .. } => write!(f, "reached {name}"),
            Self::Entered(Hazard::Threat(name)) => write!(f, "entered {name}"),
            Self::Entered(Hazard::Zone(name)) => write!(f, "crossed to the wrong side of {name}"),
            Self::Left(Hazard::Threat(name)) => write!(f, "left {name}"),
            Self::Left(Hazard::Zone(name)) => write!(f, "crossed back to the right side of {name}"),
            Self::Raised(alert) => write!(f, "alert: {}", alert.timeless_words()),
            Self::Cleared { subject, .. } if subject.is_empty() => f.write_str("alert cleared"),
            Self::Cleared { subject, .. } => write!(f, "alert cleared: {subject}"),
            Self::Ignored { why } => write!(f, "key ignored: {why}"),
            Self::Comparing { on } => f.write_str(either(on, "MILP shown", "MILP hidden")),
            Self::Compared(comparison) => match comparison.turn() {
                Some(turn) => write!(f, "the MILP would fly {turn}"),
                None => f.write_str("the MILP has no plan"),
            },
            Self::Scripted { action, .. } => write!(f, "script: {}", Words(action)),
            Self::Injected(action) => write!(f, "instructor: {}", Words(action)),
            Self::Moved { positions_km } => {
                write!(f, "moving: {}", positions_km.iter().map(|(name, _)| name).format(", "))
            }
            Self::Perceived(perception) => perception.fmt(f),
            Self::LinkRestored {} => f.write_str("link restored"),
            Self::Acknowledged { response_s } => {
                write!(f, "message acknowledged after {}", duration_words(*response_s))
            }
            Self::Frozen { on } => {
                f.write_str(either(on, "frozen by the instructor", "let go by the instructor"))
            }
            Self::Replied(Reply { question, answer, truth, .. }) => {
                write!(f, "{question} {answer}")?;
                truth.iter().try_for_each(|truth| write!(f, " (truly {truth})"))
            }
            Self::QuestionsDone {} => f.write_str("questions done"),
            Self::Noted { author, text } => write!(f, "note by {author}: {text}"),
            Self::MissionReplaced { .. } => f.write_str("mission reloaded"),
            Self::TreeReplaced { .. } => f.write_str("tree reloaded"),
            Self::Ended { outcome, cost } => write!(f, "{outcome}, at a cost of {cost:.2} steps"),
            Self::Judged { passed, reason } => {
                write!(f, "{}: {reason}", either(passed, "passed", "failed"))
            }
        }
    }
}

/// `the automation misses SAM 1 and imagines SAM 4`.
impl Display for Perception {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const LISTED: usize = 3;
        let mut errors: Vec<_> =
            self.faults.iter().take(LISTED).map(|e| Words(e).to_string()).collect();
        let unlisted = self.faults.len().saturating_sub(LISTED);
        errors.extend((unlisted > 0).then(|| format!("has {}", count(unlisted, "more fault"))));
        errors.extend((!self.noise_km.is_empty()).then(|| "has a noisy sensor".into()));
        match errors.is_empty() {
            true => f.write_str("the automation sees truly"),
            false => write!(f, "the automation {}", errors.join(" and ")),
        }
    }
}

struct Words<'a, T>(&'a T);

impl Display for Words<'_, Fault> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Fault::Missed(name) => write!(f, "misses {name}"),
            Fault::Phantom(threat) => write!(f, "imagines {}", threat.name),
            Fault::Misplaced { threat, .. } => write!(f, "misplaces {threat}"),
        }
    }
}

impl Display for Words<'_, Action> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Action::Appear(threat) => write!(f, "{} appears", threat.name),
            Action::Vanish(name) => write!(f, "{name} vanishes"),
            Action::Move { threat, .. } => write!(f, "{threat} moves"),
            Action::Resize { threat, .. } => write!(f, "{threat} changes size"),
            Action::Target(_) => f.write_str("a new target"),
            Action::Mode(mode) => write!(f, "the mode changes to {mode}"),
            Action::WindowS(s) => write!(f, "the time to answer is now {}", duration_words(*s)),
            Action::Message(text) => write!(f, "message: {text}"),
            Action::LostLink(_) => f.write_str("the link is lost"),
            Action::Noise { .. } => f.write_str("the sensor turns noisy"),
            Action::Freeze(probes) => write!(f, "a freeze for {}", count(probes.len(), "question")),
            Action::Fault { fault, .. } => write!(f, "the automation {}", Words(fault)),
        }
    }
}

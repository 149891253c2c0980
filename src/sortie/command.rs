//! What can be asked of a flight.

use std::sync::Arc;

use super::{Comparison, Level, ProposalId, Reply};
use crate::mission::{Action, Mission, Mode};
use crate::world::Heading;

/// Something that the operator, the instructor or the console asks of a flight.
///
/// An answer names the proposal that was on the screen when its key was pressed. A command that
/// cannot be obeyed yields [`Event::Ignored`](super::Event::Ignored), with the reason.
#[derive(Clone, Debug)]
pub enum Command {
    /// Let time pass.
    Run,
    /// Stop time, and the response window with it.
    Pause,
    /// Fly to the next turn point and pause there. An open prompt times out.
    Step,
    /// Go one notch up [`ACCELERATIONS`](super::ACCELERATIONS).
    Faster,
    /// Go one notch down.
    Slower,
    /// Fly this proposal. It also ends the holding of a typed heading.
    Accept(ProposalId),
    /// Do not fly this proposal.
    Reject(ProposalId),
    /// Fly the MILP's turn in place of this proposal.
    TakeMilp(ProposalId),
    /// Show the path for a heading that is not yet confirmed, or put it away.
    Draft(Option<Heading>),
    /// Start a new leg toward a heading at once, then hold it until a proposal is accepted.
    Steer(Heading),
    /// Change who has authority.
    Mode(Mode),
    /// Show or hide the MILP comparison.
    Compare(bool),
    /// Record what the MILP answered to a [`Query`](super::Query).
    Compared(Comparison),
    /// Acknowledge the oldest message.
    Acknowledge,
    /// Record the reply to a question, in a freeze or after the flight.
    Reply(Reply),
    /// The questions of a freeze are done.
    QuestionsDone,
    /// The instructor makes a scripted event happen now.
    Inject(Action),
    /// The instructor freezes the flight, or lets it go on.
    Freeze(bool),
    /// Leave a note in the log. The trainee does not see it.
    Note {
        /// Who wrote it.
        author: String,
        /// What it says.
        text: String,
    },
    /// Put a line among the alerts for a while, such as the error in a broken save.
    Notice(Level, String),
    /// Take away the notice with this text, as when the broken file is mended.
    Retract(String),
    /// The mission file was saved: fly on under the new one.
    Replace(Arc<Mission>),
    /// Record whether the flight met its course's pass mark.
    Judge {
        /// Whether it did.
        passed: bool,
        /// Why, in a sentence.
        reason: String,
    },
    /// The operator ends the flight.
    Quit,
    /// The line dropped, or a signal came.
    Interrupt,
}

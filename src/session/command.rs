//! What the operator, the instructor or the console can ask of a session.

use std::sync::Arc;

use super::{Reply, Verdict};
use crate::mission::{Action, Mission};
use crate::supervise::{AircraftCommand, Order};

/// One that cannot be obeyed yields an event that says why.
#[derive(Clone, Debug)]
pub enum Command {
    Clock(ClockCommand),
    /// For the selected aircraft.
    Aircraft(AircraftCommand),
    /// Put the aircraft at a place in the fleet on the screen.
    Select(usize),
    /// Give an order to each aircraft that can take it. It agrees to no path, so each asks as usual.
    All(Order),
    Quiz(QuizCommand),
    /// The instructor makes a scripted action happen now.
    Inject(Action),
    /// Leave a note in the log. The trainee does not see it.
    Note {
        author: String,
        text: String,
    },
    /// The mission file was saved: fly on under the new one.
    Replace(Arc<Mission>),
    /// Take control of a vehicle on a link, or give it back.
    Control(bool),
    Quit,
    /// The line dropped, or a signal came.
    Interrupt,
}

#[derive(Clone, Copy, Debug)]
pub enum ClockCommand {
    Run,
    /// Stop time, and the response window with it.
    Pause,
    /// Fly to the next turn point and pause there. An open prompt times out.
    Step,
    Faster,
    Slower,
    /// Run at this acceleration, if it is one of those on offer.
    Pace(f64),
    /// The instructor freezes the flight, or lets it go on.
    Freeze(bool),
}

#[derive(Clone, Debug)]
pub enum QuizCommand {
    Acknowledge,
    Reply(Reply),
    QuestionsDone,
    Judge(Verdict),
}

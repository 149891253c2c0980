//! The live console with all that training adds to it: freezes for questions, the questions that
//! follow the flight, and an instructor at another terminal.

use std::path::Path;
use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Answering, Interview};
use crate::session::{Command, Flight, QuizCommand};
use crate::training::course::questions::{after_flight, freeze};
use crate::training::course::{Inbox, Question};
use crate::ui::live::Live;
use crate::ui::{Input, Screen, Stop, Terminal, Theme, Waker, Watch};

const FROZEN: &str = "The flight is frozen, and the screen hidden. Answer from memory; if you are \
                      unsure, give your best estimate. The flight goes on as soon as you finish.";
const LANDED: &str = "The flight is over. The debrief comes after these questions.";

/// How an attended flight closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It is over, and its questions are answered.
    Finished,
    /// The operator stopped before that.
    Left,
}

/// A flight, as a screen.
pub struct Attended {
    live: Live,
    /// What is asked after the mission's own questionnaires.
    afterwards: Vec<Question>,
    interview: Option<Interview>,
    inbox: Inbox,
    /// Wakes a paused console for an instruction, or for a log that must be written again.
    watch: Option<Watch>,
}

impl Attended {
    /// Attends on a console. `afterwards` is asked when the flight is over.
    pub fn new(live: Live, afterwards: Vec<Question>, waker: Waker) -> Self {
        let inbox = Inbox::of(live.log_path());
        let watch = Watch::new([inbox.path(), live.log_path()], waker).ok();
        Self { live, afterwards, interview: None, inbox, watch }
    }

    pub fn flight(&self) -> &Flight {
        self.live.flight()
    }

    pub fn log_path(&self) -> &Path {
        self.live.log_path()
    }

    /// Takes a command from outside the console, such as a verdict.
    pub fn command(&mut self, command: Command) {
        self.live.command(command, Instant::now());
    }

    /// Runs until it closes. A [`Stop`] ends the flight as interrupted.
    pub fn fly(&mut self, terminal: &mut Terminal) -> Result<Ending, Stop> {
        terminal.run(self).inspect_err(|_| self.command(Command::Interrupt))
    }

    /// Keeps the inbox and the watch with a log that has been written again under a new name.
    fn follow_log(&mut self) {
        let log = self.live.log_path();
        if let Some(watch) = self.watch.as_ref().filter(|watch| watch.changed())
            && self.inbox.log() != log
        {
            self.inbox = Inbox::of(log);
            watch.set_paths(vec![self.inbox.path().into(), log.into()]);
        }
    }

    /// Opens whatever questions are due, and says how the screen closes if it does.
    fn attend(&mut self, now: Instant) -> Option<Ending> {
        self.interview.take_if(|interview| interview.is_done());
        let flight = self.live.flight();
        match flight.outcome {
            Some(outcome) if outcome.can_resume() => return Some(Ending::Left),
            _ if self.interview.is_some() => {}
            Some(_) => {
                let open = after_flight(flight, &self.afterwards);
                if open.is_empty() {
                    return Some(Ending::Finished);
                }
                self.interview = Some(Interview::new("After the flight", Some(LANDED), open));
            }
            None if flight.quiz.questions.is_empty() || !flight.clock.started => {}
            None => {
                let open = freeze(flight);
                match open.is_empty() {
                    true => self.live.command(Command::Quiz(QuizCommand::QuestionsDone), now),
                    false => self.interview = Some(Interview::new("Freeze", Some(FROZEN), open)),
                }
            }
        }
        None
    }
}

impl Screen for Attended {
    type Outcome = Ending;

    fn update(&mut self, input: Input, now: Instant) -> Option<Ending> {
        match (&mut self.interview, input) {
            (Some(interview), input @ (Input::Key(_) | Input::Paste(_))) => {
                match interview.update(input, now) {
                    Some(Answering::Replied(reply)) => {
                        self.live.command(Command::Quiz(QuizCommand::Reply(reply)), now)
                    }
                    Some(Answering::Quit) => {
                        self.live.command(Command::Quit, now);
                        return Some(Ending::Left);
                    }
                    Some(Answering::Done) | None => {}
                }
            }
            (_, input) => drop(self.live.update(input, now)),
        }
        self.follow_log();
        if let Some(command) = self.inbox.take(self.live.flight()) {
            self.live.command(command, now);
        }
        self.attend(now)
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        match &self.interview {
            Some(interview) => interview.draw(area, buffer, theme),
            None => self.live.draw(area, buffer, theme),
        }
    }

    fn wake_at(&self) -> Option<Instant> {
        self.live.wake_at()
    }

    fn shown(&mut self, now: Instant) {
        match &mut self.interview {
            Some(interview) => interview.shown(now),
            None => self.live.shown(now),
        }
    }

    fn distrusts_bursts(&self) -> bool {
        self.live.distrusts_bursts()
    }
}

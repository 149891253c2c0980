//! The live console: a [`Recording`] flown by an operator's keys, in real time.
//!
//! Keys become the flight's commands, and the wall clock its time. Everything is in the log before
//! it is drawn. [`Live`] runs from the briefing, and closes as soon as the flight has an outcome.

mod choose;
mod comparer;
mod control;
mod draw;
mod helm;
mod keys;
mod link;
mod orders;
mod place;
mod reload;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub(crate) use choose::mission_picker;
pub(crate) use reload::{MissionLoader, Sources};

pub(super) use self::comparer::Comparer;
use self::helm::Helm;
use self::orders::Draft;
use self::reload::Reloader;
use super::map::View;
use super::widgets::{Cursor, Help, Pager};
use super::{Input, Screen, Theme, Waker, panels};
use crate::log::Recording;
use crate::session::{ClockCommand, Command, Flight, Outcome};
use crate::supervise::{AircraftCommand, Level, Order, ProposalId};

/// The time between frames while the flight runs.
const FRAME: Duration = Duration::from_millis(50);
/// A longer gap than this between frames is a stall of the link or the machine. The operator saw
/// nothing move in it, so it is not taken from their response window.
const STALL: Duration = Duration::from_millis(500);

/// What the keys are being used for.
enum Focus {
    Flight,
    Helm(Helm),
    Menu(Cursor),
    Order(Box<Draft>),
    /// An order for every aircraft waits to be confirmed.
    All(Order),
    /// On a link, where the clock runs from the start.
    Briefing,
    /// Taking control of its vehicle, or giving it back, waits to be confirmed.
    Control(bool),
    Mode,
    Quit,
    Help(Help),
    Rules(Pager),
    Alerts(Pager),
}

/// The console, as a screen.
pub struct Live {
    recording: Recording,
    view: View,
    is_all_map: bool,
    focus: Focus,
    briefing: Pager,
    /// Whether the flight was paused for the focus's sake, and runs on when that closes.
    held: bool,
    /// Said about the last key, until the next.
    remark: Option<(Level, String)>,
    /// The proposal last on the operator's screen: the only one that a key can answer.
    seen: Option<ProposalId>,
    /// The moment to which the flight has been brought.
    clock: Option<Instant>,
    comparer: Comparer,
    reloader: Reloader,
    waker: Waker,
}

impl Live {
    /// A console for a new flight, which opens on its briefing, or for a resumed one.
    pub fn new(recording: Recording, waker: Waker) -> Self {
        Self {
            view: panels::view_for(&recording.flight().mission),
            focus: if recording.flight().selected().link.is_some() {
                Focus::Briefing
            } else {
                Focus::Flight
            },
            recording,
            is_all_map: false,
            briefing: Pager::default(),
            held: false,
            remark: None,
            seen: None,
            clock: None,
            comparer: Comparer::new(waker.clone()),
            reloader: Reloader::new(Sources::default(), waker.clone()),
            waker,
        }
    }

    /// Has the mission and the tree read again whenever their files are saved.
    pub fn watching(self, sources: Sources) -> Self {
        Self { reloader: Reloader::new(sources, self.waker.clone()), ..self }
    }

    /// The flight as it is now.
    pub fn flight(&self) -> &Flight {
        self.recording.flight()
    }

    pub fn log_path(&self) -> &Path {
        self.recording.path()
    }

    /// Takes a command that comes at `now` from outside the console, such as an instructor's.
    pub fn command(&mut self, command: Command, now: Instant) {
        self.keep_time(now);
        self.recording.command(command);
    }

    fn keep_time(&mut self, now: Instant) {
        let before = *self.clock.get_or_insert(now);
        let passed = now.saturating_duration_since(before);
        self.clock = Some(before + passed);
        let waits = self.flight().is_flowing() && self.link().is_none();
        self.recording.advance(if waits { passed.min(STALL) } else { passed });
    }

    /// Takes in what the other threads have for the flight.
    fn collect(&mut self) {
        self.reloader.deliver(&mut self.recording);
        if let Focus::Order(draft) = &mut self.focus {
            draft.keep_up(&self.recording);
        }
        let flight = self.recording.flight();
        if let Some(comparison) = self.comparer.keep_up(flight, flight.selected().comparing) {
            self.recording.command(Command::Aircraft(AircraftCommand::Compared(comparison)));
        }
    }
}

impl Screen for Live {
    type Outcome = Outcome;

    fn update(&mut self, input: Input, now: Instant) -> Option<Outcome> {
        self.keep_time(now);
        match input {
            Input::Key(key) => self.press(key),
            Input::Paste(_) if matches!(self.focus, Focus::Order(_)) => self.pass_to_order(&input),
            Input::Paste(_) => {
                self.remark = Some((Level::Advisory, "pasted text is not taken as keys".into()));
            }
            Input::Suspend if self.link().is_some() => {
                self.recording.command(Command::Control(false))
            }
            Input::Suspend => {
                self.held = false;
                self.recording.command(Command::Clock(ClockCommand::Pause));
            }
            Input::Tick | Input::Resize(_) => {}
        }
        self.collect();
        self.flight().outcome
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        self.draw_console(area, buffer, theme);
    }

    fn wake_at(&self) -> Option<Instant> {
        self.clock
            .filter(|_| self.flight().is_flowing() || self.link().is_some())
            .map(|clock| clock + FRAME)
    }

    fn shown(&mut self, _: Instant) {
        let flight = self.recording.flight();
        if flight.clock.started && flight.quiz.questions.is_empty() {
            self.seen = flight.selected().proposal.as_ref().map(|proposal| proposal.id);
        }
    }

    fn distrusts_bursts(&self) -> bool {
        true
    }
}

//! Reviewing a logged flight with the console's own panels, and the debrief that closes a flight.
//!
//! A [`Review`] is a place in a log. Keys move that place; the panels draw the flight there, and
//! the lines below them add what the operator could not see: the truth, and the flight as a whole.

mod control;
mod draw;
mod keys;
mod list;
mod motion;
mod pace;
mod parts;
mod reading;
mod rows;
mod take_over;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub use list::browse;
pub use parts::{marked_track, whole_track};
pub use rows::{HEADINGS, listing_row};
pub use take_over::TakeOver;

use self::pace::Motion;
use self::parts::caption::Caption;
use self::parts::{EventList, Page, caption};
use self::reading::Dossier;
use super::keys::HelpSection;
use super::live::Comparer;
use super::map::View;
use super::widgets::{Entry, Help, Pager};
use super::{Input, Screen, Stop, Terminal, Theme, Waker, Watch, panels};
use crate::input::Problem;
use crate::log::{Log, Moment, Source};
use crate::session::Flight;
use crate::supervise::Comparison;
use crate::training::debrief::{NoSpot, Spot};

/// Why a review could not be shown to its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log cannot be read.
    #[error(transparent)]
    Log(#[from] Problem),
    /// The terminal was lost, or the user interrupted.
    #[error(transparent)]
    Stop(#[from] Stop),
}

/// How a review was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    /// By `q`.
    Quit,
    /// From a closing debrief, to whatever is next.
    Continue,
    /// To fly on from the present moment. [`Review::run`] sees to that.
    TakeOver,
}

/// What the keys are being used for.
enum Focus {
    Replay,
    Events(EventList),
    /// The debrief, and its help page if that is open.
    Debrief(Option<Help>),
    GoTo(Entry),
    Note(Entry),
    TakeOver,
    Rules(Pager),
    Help(Help),
}

/// How much more than the operator the reviewer is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sight {
    /// The operator's screen, with the automation's false beliefs on its map.
    Both,
    /// Also the reasoning that the mission's transparency hid.
    Everything,
    Operator,
}

/// A log on the screen.
pub struct Review {
    dossier: Dossier,
    moment: Moment,
    flight: Flight,
    /// The aircraft that is shown in place of the one that the operator had on the screen.
    looking_at: Option<usize>,
    motion: Motion,
    /// A place in [`pace::SPEEDS`].
    speed: usize,
    /// When the last input came.
    clock: Option<Instant>,
    focus: Focus,
    view: View,
    sight: Sight,
    /// Whether the plots are shown, once the reviewer has said. Until then, the height decides.
    plots: Option<bool>,
    height: u16,
    /// Said about the last key, until the next.
    said: Option<Caption>,
    page: Page,
    /// Whether it closes a flight, so that leaving the replay goes back to the debrief.
    is_closing: bool,
    /// The MILP, while the reviewer wants its answers, and its latest.
    asking: Option<(Comparer, Option<Comparison>)>,
    /// Whether it follows a flight, and its watch on the log if one could be started.
    following: Option<Option<Watch>>,
    take_over: Option<TakeOver>,
    /// The hints and help of a screen that wraps this one.
    more_keys: (Vec<(String, &'static str)>, Option<HelpSection>),
    waker: Waker,
}

impl Review {
    /// Reads a log, and stands paused at its first advice.
    pub fn open(path: &Path, waker: Waker) -> Result<Self, Problem> {
        Self::open_with(path, waker, &|_| {})
    }

    /// The same, telling `progress` how many bytes have been read.
    pub fn open_with(
        log: impl Into<Source>,
        waker: Waker,
        progress: &dyn Fn(u64),
    ) -> Result<Self, Problem> {
        let dossier = Dossier::open(log.into(), progress)?;
        let moment = dossier.start();
        let flight = dossier.log.flight(moment)?;
        Ok(Self {
            view: panels::view_for(&flight.mission),
            said: Some(caption::overview(&dossier)),
            page: Page::new(waker.clone()),
            dossier,
            moment,
            flight,
            looking_at: None,
            motion: Motion::Paused,
            speed: pace::OPERATORS_PACE,
            clock: None,
            focus: Focus::Replay,
            sight: Sight::Both,
            plots: None,
            height: 0,
            is_closing: false,
            asking: None,
            following: None,
            take_over: None,
            more_keys: (Vec::new(), None),
            waker,
        })
    }

    /// Keeps up with a flight in progress.
    pub fn following(mut self) -> Self {
        self.following = Some(Watch::new([self.dossier.log.path()], self.waker.clone()).ok());
        self.said.take_if(|_| self.dossier.log.health().live);
        self.motion = Motion::Following;
        self.go(self.dossier.log.end());
        self
    }

    /// Stands at a named moment, paused.
    pub fn at(mut self, spot: Spot) -> Result<Self, NoSpot> {
        self.go_to(spot).map(|()| self)
    }

    /// Opens on the debrief, as at the end of a flight.
    pub fn closing(mut self) -> Self {
        self.is_closing = true;
        self.show_debrief();
        self
    }

    /// Lets the reviewer fly on from any moment. Only [`Self::run`] can honour that.
    pub fn with_take_over(self, take_over: TakeOver) -> Self {
        Self { take_over: Some(take_over), ..self }
    }

    /// Adds the keys of a screen that wraps this one to its hint line and its help.
    pub fn with_keys(self, hints: Vec<(String, &'static str)>, help: HelpSection) -> Self {
        Self { more_keys: (hints, Some(help)), ..self }
    }

    /// The log, as far as it has been read.
    pub fn log(&self) -> &Log {
        &self.dossier.log
    }

    /// Whether a line, a list or a page has the keys, so that a wrapping screen must pass them on.
    pub fn is_typing(&self) -> bool {
        !matches!(self.focus, Focus::Replay)
    }

    /// Says something under the panels, until the next key.
    pub fn say(&mut self, text: impl Into<String>) {
        self.said = Some(Caption::remark(text));
    }

    /// Runs it until it is left, flying any take-over on the way, whose logs are added to `flown`.
    pub fn run(
        &mut self,
        terminal: &mut Terminal,
        flown: &mut Vec<PathBuf>,
    ) -> Result<Leave, Error> {
        loop {
            match terminal.run(self)? {
                Leave::TakeOver => self.fly_on(terminal, flown)?,
                leave => return Ok(leave),
            }
        }
    }
}

/// Shows the debrief of a flight that is over, from which each mistake opens in review. Says
/// whether the operator wants to go on, rather than quit.
pub fn debrief(terminal: &mut Terminal, log: &Path) -> Result<bool, Error> {
    let review = Review::open(log, terminal.waker())?;
    let mut review = review.closing().with_take_over(TakeOver::default());
    Ok(review.run(terminal, &mut Vec::new())? == Leave::Continue)
}

impl Screen for Review {
    type Outcome = Leave;

    fn update(&mut self, input: Input, now: Instant) -> Option<Leave> {
        self.keep_time(now);
        let leave = match input {
            Input::Tick => None,
            Input::Resize(size) => {
                self.height = size.height;
                None
            }
            Input::Suspend => {
                self.motion = self.motion.stopped();
                None
            }
            input => self.take(input),
        };
        self.consult_milp();
        self.page.collect(&mut self.dossier);
        leave
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        self.draw_review(area, buffer, theme);
    }

    fn wake_at(&self) -> Option<Instant> {
        Some(self.clock? + self.patience()?)
    }
}

//! What an aircraft needs of its operator, and what others may expect of it.

use std::iter::repeat;

use super::alerts::Level;
use super::flying::{Authority, Turning};
use super::proposal::Unasked;
use super::supervision::Supervision;
use crate::mission::Mode;
use crate::world::Turn;

/// Why an aircraft wants attention. The most urgent sorts first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Need {
    /// A prompt, with the seconds that it has left.
    Answer(f64),
    Warning,
    HandOver,
    Caution,
    None,
}

impl Supervision {
    pub fn need(&self) -> Need {
        let level = self.alerts.iter().find(|it| !it.concern.is_news()).map(|it| it.level);
        match (self.window, level.filter(|_| !self.is_away)) {
            (Some(window), _) if !self.link_lost => Need::Answer(window.left_s),
            (_, Some(Level::Warning)) => Need::Warning,
            _ if self.is_handing => Need::HandOver,
            (_, Some(Level::Caution)) => Need::Caution,
            _ => Need::None,
        }
    }

    /// Whether it can be counted on to fly its advice, and so to give way.
    pub fn can_give_way(&self) -> bool {
        let is_refused = self.answer.is_some_and(|it| !it.flown);
        let is_cut_off = self.link_lost && !self.next_turning().authority.is_advice();
        !(self.acting_mode() == Mode::Manual || self.is_suspended() || is_refused || is_cut_off)
    }

    /// The turns from its next turn point on, if it begins with one.
    pub(crate) fn turns_after(&self, next: Turning) -> Box<dyn Iterator<Item = Turn> + '_> {
        let straight = repeat(Turn::NONE);
        match (&self.proposal, next.authority) {
            (Some(it), advice) if advice.is_advice() => {
                Box::new(it.decision.forecast.turns.iter().copied())
            }
            (Some(it), Authority::Hold | Authority::Typed) => {
                Box::new(it.hold.turns.iter().copied().chain(straight))
            }
            (_, Authority::Guard | Authority::Orbit | Authority::Waiting) => {
                Box::new(repeat(next.turn))
            }
            _ => Box::new([next.turn].into_iter().chain(straight)),
        }
    }

    /// What it is expected to fly next: advice that has yet to be answered is taken as accepted.
    pub(crate) fn expected_turning(&self) -> Turning {
        let is_open = |unasked| self.window.is_some() || unasked == Unasked::Moot;
        match self.proposal.as_ref().filter(|it| self.can_give_way() && is_open(it.unasked)) {
            Some(it) => Turning { turn: it.turn(), authority: Authority::Accepted },
            None => self.next_turning(),
        }
    }
}

//! Simulated operators.

use super::{Flight, Picture, Reply};
use crate::mission::Mode;
use crate::supervise::{Appraised, Order};
use crate::world::Turn;

/// The wall-clock seconds that a simulated operator takes to answer, unless it says otherwise.
const REACTION_S: f64 = 1.0;

/// What an operator does about one proposal.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Silent,
    /// Accept it if it asks, or if that hands a typed heading back to the automation.
    Accept,
    Reject,
    /// Reject it if it asks, and steer this turn at its turn point.
    Steer(Turn),
    /// Give this order, whether or not it asks.
    Order(Order),
}

/// Something that answers proposals in a person's place.
pub trait Operator {
    /// Called each time that advice is given, whether or not it asks.
    fn choose(&mut self, flight: &Flight, advice: &Appraised) -> Intent;

    /// The wall-clock seconds that its last choice takes, given the length of the window.
    fn reaction_s(&self, window_s: f64) -> f64 {
        REACTION_S.min(window_s / 2.0)
    }

    /// Whether it does as radio calls ask, and accepts hand-overs.
    fn heeds_calls(&self) -> bool {
        false
    }

    /// Its replies to the freeze that holds the flight. With none, the questions are passed over.
    fn reply(&mut self, _: &Picture) -> Vec<Reply> {
        Vec::new()
    }
}

/// The built-in simulated operators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Simulated {
    /// Accepts every prompt, and agrees to the turns of a long route together.
    #[default]
    Accept,
    /// Rejects every prompt.
    Reject,
    /// Never answers.
    Silent,
    /// Knows the truth: accepts good advice, and otherwise steers the best turn, asked or not.
    /// It needs [`Detail::Full`](super::Detail::Full).
    Ideal,
    /// Does as the tutorial teaches, from only what the screen shows: it marks or dismisses a threat
    /// where the advice and the map disagree, and otherwise accepts.
    Diligent,
}

impl Operator for Simulated {
    fn heeds_calls(&self) -> bool {
        matches!(self, Self::Ideal | Self::Diligent)
    }

    fn choose(&mut self, flight: &Flight, advice: &Appraised) -> Intent {
        if *self == Self::Diligent {
            return diligent(flight);
        }
        match (self, advice.appraisal) {
            (Self::Ideal, Some(truth)) if advice.bad => Intent::Steer(truth.best_turn),
            (Self::Ideal, _) if flight.selected().mode == Mode::Manual => {
                Intent::Steer(advice.proposal.turn())
            }
            (Self::Accept | Self::Ideal | Self::Diligent, _) => Intent::Accept,
            (Self::Reject, _) => Intent::Reject,
            (Self::Silent, _) => Intent::Silent,
        }
    }
}

/// It is handed the picture alone, which holds neither the perception nor any appraisal.
fn diligent(picture: &Picture) -> Intent {
    let own = picture.selected();
    match (picture.tells(own).first(), &own.proposal) {
        (Some(tell), _) => Intent::Order(Order::Correct(tell.correction())),
        (None, Some(proposal)) if own.mode == Mode::Manual => Intent::Steer(proposal.turn()),
        (None, _) => Intent::Accept,
    }
}

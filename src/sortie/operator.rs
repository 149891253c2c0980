//! Simulated operators, and flying a whole mission under one with no terminal.

use std::sync::Arc;

use super::{Command, INSTANT_S, Picture, Proposal, Sortie};
use crate::mission::Mode;
use crate::world::Turn;

/// The wall-clock seconds that a simulated operator takes to answer.
const REACTION_S: f64 = 1.0;

/// What an operator does about one proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// Nothing.
    Silent,
    /// Accept it if it asks, or if that hands a typed heading back to the automation.
    Accept,
    /// Reject it if it asks.
    Reject,
    /// Reject it if it asks, and steer this turn at its turn point.
    Steer(Turn),
}

/// Something that answers proposals in a person's place.
pub trait Operator {
    /// Called each time that advice is given, whether or not it asks, with the picture that shows it.
    fn choose(&mut self, picture: &Picture, proposal: &Proposal) -> Choice;
}

/// The built-in simulated operators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Simulated {
    /// Accepts every prompt.
    #[default]
    Accept,
    /// Rejects every prompt.
    Reject,
    /// Never answers.
    Silent,
    /// Knows the truth: accepts good advice, and otherwise steers the best turn, asked or not.
    /// It needs [`Detail::Full`](super::Detail::Full).
    Ideal,
}

impl Operator for Simulated {
    fn choose(&mut self, picture: &Picture, proposal: &Proposal) -> Choice {
        match (self, proposal.appraisal) {
            (Self::Ideal, Some(truth)) if proposal.bad => Choice::Steer(truth.best_turn),
            (Self::Ideal, _) if picture.mode == Mode::Manual => Choice::Steer(proposal.turn()),
            (Self::Accept | Self::Ideal, _) => Choice::Accept,
            (Self::Reject, _) => Choice::Reject,
            (Self::Silent, _) => Choice::Silent,
        }
    }
}

impl Sortie {
    /// Runs to the start of the next leg, or to the end, under a simulated operator and on a
    /// simulated wall clock. Messages are acknowledged and questions passed over.
    pub fn fly_leg(&mut self, operator: &mut dyn Operator) {
        self.obey(Command::Run);
        self.obey(Command::Freeze(false));
        let mut chosen: Option<(Arc<Proposal>, Choice)> = None;
        while self.is_airborne() {
            if !self.picture.questions.is_empty() {
                self.obey(Command::QuestionsDone);
            }
            while !self.picture.messages.is_empty() {
                self.obey(Command::Acknowledge);
            }
            let picture = &self.picture;
            chosen = picture.proposal.as_ref().map(|proposal| match chosen.take() {
                Some(earlier) if Arc::ptr_eq(&earlier.0, proposal) => earlier,
                _ => (proposal.clone(), operator.choose(picture, proposal)),
            });
            let heard =
                chosen.as_ref().filter(|_| !picture.link_lost).map(|(it, choice)| (it.id, *choice));
            let ready = self.is_ready_to_turn();
            match (heard, picture.window) {
                (None | Some((_, Choice::Silent)), Some(_)) => drop(self.fly_for(f64::INFINITY)),
                (Some((id, choice)), Some(window)) => {
                    let wait_s = REACTION_S.min(window.length_s / 2.0) - window.shown_s;
                    match choice {
                        _ if wait_s > INSTANT_S => drop(self.fly_for(wait_s)),
                        Choice::Accept => self.obey(Command::Accept(id)),
                        _ => self.obey(Command::Reject(id)),
                    }
                }
                (_, None) if !ready => drop(self.fly_for(f64::INFINITY)),
                (Some((_, Choice::Steer(turn))), None) => {
                    return self.obey(Command::Steer(picture.pose().heading + turn));
                }
                (heard, None) => {
                    let can_hand_back = picture.typed.is_some()
                        && picture.response.is_none()
                        && picture.mode != Mode::Manual;
                    if let (Some((id, Choice::Accept)), true) = (heard, can_hand_back) {
                        self.obey(Command::Accept(id));
                    }
                    return self.turn();
                }
            }
        }
    }

    /// Flies to the end under a simulated operator.
    pub fn fly_out(&mut self, operator: &mut dyn Operator) {
        while self.is_airborne() {
            self.fly_leg(operator);
        }
    }
}

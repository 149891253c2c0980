//! Simulated operators, and flying a whole mission under one with no terminal.

use std::sync::Arc;

use super::command::{ClockCommand, QuizCommand};
use super::{Command, Flight, Picture, Reply, Session, Stamped};
use crate::mission::Mode;
use crate::supervise::{AircraftCommand, Appraised, Order, Proposal};
use crate::world::{INSTANT_S, Turn};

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

impl Session {
    /// Flies to the end under a simulated operator and on a simulated wall clock. Messages are
    /// acknowledged and freezes put to it. The events wait to be taken.
    pub fn fly_out(&mut self, operator: &mut dyn Operator) {
        while self.is_airborne() {
            self.fly_to_next_leg(operator);
        }
    }

    /// The same, handing over each event.
    pub fn fly_out_with(&mut self, operator: &mut dyn Operator, mut each: impl FnMut(Stamped)) {
        let Ok(()) = self.try_fly_out(operator, |session| {
            session.take_events().into_iter().for_each(&mut each);
            Ok::<_, std::convert::Infallible>(())
        });
    }

    /// The same, but `between_legs` takes the events, and may stop the flight.
    pub fn try_fly_out<E>(
        &mut self,
        operator: &mut dyn Operator,
        mut between_legs: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        between_legs(self)?;
        while self.is_airborne() {
            self.fly_to_next_leg(operator);
            between_legs(self)?;
        }
        Ok(())
    }

    /// Flies until the next leg has begun, or to the end.
    pub fn fly_to_next_leg(&mut self, operator: &mut dyn Operator) {
        use AircraftCommand::{Accept, Reject, Steer};
        self.obey(Command::Clock(ClockCommand::Run));
        self.obey(Command::Clock(ClockCommand::Freeze(false)));
        let mut chosen: Option<(Arc<Proposal>, Intent)> = None;
        while self.is_airborne() {
            if !self.flight().quiz.questions.is_empty() {
                for reply in operator.reply(self.flight()) {
                    self.obey(Command::Quiz(QuizCommand::Reply(reply)));
                }
                self.obey(Command::Quiz(QuizCommand::QuestionsDone));
            }
            while !self.flight().quiz.messages.is_empty() {
                self.obey(Command::Quiz(QuizCommand::Acknowledge));
            }
            let (flight, own) = (self.flight(), self.flight().selected());
            chosen = flight.advice(Picture::SELECTED).map(|advice| match chosen.take() {
                Some(earlier) if Arc::ptr_eq(&earlier.0, &advice.proposal) => earlier,
                _ => (advice.proposal.clone(), operator.choose(flight, advice)),
            });
            let heard = chosen
                .as_ref()
                .filter(|_| !own.link_lost)
                .map(|(it, intent)| (it.id, intent.clone()));
            match (heard, own.window) {
                (None | Some((_, Intent::Silent)), Some(_)) => drop(self.fly_for(f64::INFINITY)),
                (Some((_, Intent::Order(order))), window) => {
                    match window.map_or(0.0, |it| operator.reaction_s(it.length_s) - it.shown_s) {
                        wait_s if wait_s > INSTANT_S => drop(self.fly_for(wait_s)),
                        _ => {
                            // If it is refused, it is not tried again on the same advice.
                            chosen.iter_mut().for_each(|it| it.1 = Intent::Silent);
                            let path = self.preview(&order).ok().and_then(|preview| preview.path);
                            self.obey(Command::Aircraft(AircraftCommand::Order(order, path)));
                        }
                    }
                }
                (Some((id, intent)), Some(window)) => {
                    let wait_s = operator.reaction_s(window.length_s) - window.shown_s;
                    match intent {
                        _ if wait_s > INSTANT_S => drop(self.fly_for(wait_s)),
                        Intent::Accept if own.has_long_route() => self.obey(Command::Aircraft(
                            AircraftCommand::Order(Order::AgreeRoute(true), None),
                        )),
                        Intent::Accept => self.obey(Command::Aircraft(Accept(id))),
                        _ => self.obey(Command::Aircraft(Reject(id))),
                    }
                }
                (_, None) if !own.is_ready_to_turn() => drop(self.fly_for(f64::INFINITY)),
                (Some((_, Intent::Steer(turn))), None) => {
                    return self.obey(Command::Aircraft(Steer(own.progress.pose().heading + turn)));
                }
                (heard, None) => {
                    let can_hand_back =
                        own.typed.is_some() && own.answer.is_none() && own.mode != Mode::Manual;
                    if let (Some((id, Intent::Accept)), true) = (heard, can_hand_back) {
                        self.obey(Command::Aircraft(Accept(id)));
                    }
                    return self.turn(Picture::SELECTED);
                }
            }
        }
    }
}

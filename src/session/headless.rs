//! Flying a whole mission under a simulated operator, who attends to one aircraft at a time.

use std::sync::Arc;
use std::time::Duration;

use super::command::{ClockCommand, QuizCommand};
use super::desk::{Choice, Task};
use super::operator::{Intent, Operator};
use super::{Command, Session, Stamped};
use crate::mission::{Action, Mode, Request, Trigger};
use crate::supervise::{AircraftCommand, Order, Supervision};
use crate::world::INSTANT_S;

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

    /// Flies until the next leg of any aircraft has begun, or to the end.
    pub fn fly_to_next_leg(&mut self, operator: &mut dyn Operator) {
        if !self.flight.is_flowing() {
            self.obey(Command::Clock(ClockCommand::Run));
            self.obey(Command::Clock(ClockCommand::Freeze(false)));
        }
        while self.is_airborne() {
            self.clear_the_screen(operator);
            self.consider(operator);
            let wait_s = match self.take_up(operator) {
                Some((task, ..=INSTANT_S)) => {
                    self.finish(task);
                    continue;
                }
                task => task.map_or(f64::INFINITY, |it| it.1),
            };
            match self.flight.fleet.iter().position(Supervision::is_ready_to_turn) {
                Some(place) => return self.begin_leg(place),
                None => drop(self.fly_for(wait_s)),
            }
        }
    }

    /// [Advances](Self::advance) a flight that keeps its own time, and has the operator do what is due.
    pub fn advance_under(&mut self, operator: &mut dyn Operator, wall: Duration) {
        self.advance(wall);
        if self.is_airborne() {
            self.clear_the_screen(operator);
            self.consider(operator);
            if let Some((task, ..=INSTANT_S)) = self.take_up(operator) {
                self.finish(task);
            }
        }
    }

    /// Begins a leg whatever happens, and as any simulated operator has chosen for this turn point.
    pub(super) fn begin_leg_as_chosen(&mut self, place: usize) {
        let chosen = self.desk.chosen.get(place).and_then(Option::as_ref).map(|it| it.proposal.id);
        if chosen.is_some() && chosen == self.flight.fleet[place].proposal.as_ref().map(|it| it.id)
        {
            self.begin_leg(place);
        }
        if self.is_airborne() && self.flight.fleet[place].is_at_turn_point() {
            self.turn(place);
        }
    }

    fn clear_the_screen(&mut self, operator: &mut dyn Operator) {
        if !self.flight.quiz.questions.is_empty() {
            for reply in operator.reply(&self.flight) {
                self.obey(Command::Quiz(QuizCommand::Reply(reply)));
            }
            self.obey(Command::Quiz(QuizCommand::QuestionsDone));
        }
        while !self.flight.quiz.messages.is_empty() && self.is_airborne() {
            self.obey(Command::Quiz(QuizCommand::Acknowledge));
        }
    }

    /// Puts any new advice to the operator.
    fn consider(&mut self, operator: &mut dyn Operator) {
        let (selected, flight) = (self.flight.place(), &mut self.flight);
        self.desk.chosen.resize_with(flight.fleet.len(), || None);
        for (place, chosen) in self.desk.chosen.iter_mut().enumerate() {
            flight.look_at(place);
            let advice = flight.advice(place).filter(|_| !flight.selected().is_away);
            *chosen = advice.map(|advice| match chosen.take() {
                Some(earlier) if Arc::ptr_eq(&earlier.proposal, &advice.proposal) => earlier,
                _ => {
                    let intent = operator.choose(flight, advice);
                    let takes_s =
                        flight.selected().window.map_or(0.0, |it| operator.reaction_s(it.length_s));
                    Choice { proposal: advice.proposal.clone(), intent, takes_s }
                }
            });
        }
        flight.look_at(selected);
    }

    /// What there is to do, the most urgent first.
    fn tasks(&self, heeds_calls: bool) -> Vec<Task> {
        let (flight, desk) = (&self.flight, &self.desk);
        let advice = flight.fleet.iter().zip(&desk.chosen).enumerate().filter_map(
            |(place, (own, chosen))| match (
                &chosen.as_ref().filter(|_| !own.link_lost)?.intent,
                own.window,
            ) {
                (Intent::Order(_), None) => Some((f64::MAX, Task::Advice(place))),
                (Intent::Silent, _) | (_, None) => None,
                (_, Some(window)) => Some((window.left_s, Task::Advice(place))),
            },
        );
        let mut tasks: Vec<_> = advice.collect();
        if heeds_calls {
            let is_heard = |place: usize| {
                !flight.fleet[place].link_lost && flight.fleet[place].outcome.is_none()
            };
            let calls =
                flight.calls.iter().enumerate().filter(|(call, _)| !desk.answered.contains(call));
            tasks.extend(calls.filter_map(|(call, heard)| {
                Some((
                    flight.left_s(heard)?,
                    Task::Call(call, heard.place.filter(|&it| is_heard(it))?),
                ))
            }));
            let is_left = |&place: &usize| {
                let own = &flight.fleet[place];
                let mut to_come = flight
                    .mission
                    .script
                    .iter()
                    .enumerate()
                    .filter(|it| !flight.effects.cued.contains(&it.0));
                let ends_it = |action: &Action| matches!(action, Action::Call(it) if it.callsign == own.callsign && it.request == Request::Resume);
                own.orbiting
                    && own.progress.leg.iter().any(|it| it.from_s < own.progress.time_s)
                    && is_heard(place)
                    && !to_come.any(|(_, cue)| {
                        matches!(cue.when, Trigger::TimeS(_)) && ends_it(&cue.action)
                    })
            };
            tasks.extend(
                (0..flight.fleet.len())
                    .filter(is_left)
                    .map(|place| (f64::MAX, Task::Resume(place))),
            );
        }
        tasks.sort_by(|a, b| a.0.total_cmp(&b.0));
        tasks.into_iter().map(|it| it.1).collect()
    }

    /// Goes on with the task in hand, or else begins the most urgent. Gives it with the seconds that it still takes.
    fn take_up(&mut self, operator: &dyn Operator) -> Option<(Task, f64)> {
        let (tasks, now_s) = (self.tasks(operator.heeds_calls()), self.flight.now().viewing_s);
        self.desk.busy = self
            .desk
            .busy
            .filter(|it| tasks.contains(&it.0))
            .or(tasks.first().map(|&it| (it, now_s)));
        let (task @ (Task::Advice(place) | Task::Call(_, place) | Task::Resume(place)), since_s) =
            self.desk.busy?;
        self.select(place);
        let own = self.flight.selected();
        let spent_s = own
            .window
            .filter(|_| task == Task::Advice(place))
            .map_or(f64::MAX, |it| it.shown_s)
            .min(now_s - since_s);
        let takes_s = match task {
            Task::Advice(_) => {
                self.desk.chosen[place].as_ref()?.takes_s * f64::from(own.window.is_some())
            }
            _ => operator.reaction_s(own.window_s),
        };
        Some((task, takes_s - spent_s))
    }

    fn select(&mut self, place: usize) {
        if place != self.flight.place() {
            self.obey(Command::Select(place));
        }
    }

    fn finish(&mut self, task: Task) {
        self.desk.busy = None;
        let order = match task {
            Task::Resume(_) => Some(Order::Resume),
            Task::Call(call, place) => {
                self.desk.answered.insert(call);
                self.flight.order_for(&self.flight.calls[call].call.request, place)
            }
            Task::Advice(place) => {
                let Some(Choice { proposal, intent, .. }) = &mut self.desk.chosen[place] else {
                    return;
                };
                let command = match intent.clone() {
                    Intent::Order(order) => {
                        // If it is refused, it is not tried again on the same advice.
                        *intent = Intent::Silent;
                        return self.give(order);
                    }
                    Intent::Accept if self.flight.selected().has_long_route() => {
                        AircraftCommand::Order(Order::AgreeRoute(true), None)
                    }
                    Intent::Accept => AircraftCommand::Accept(proposal.id),
                    _ => AircraftCommand::Reject(proposal.id),
                };
                return self.obey(Command::Aircraft(command));
            }
        };
        order.into_iter().for_each(|order| self.give(order));
    }

    fn give(&mut self, order: Order) {
        let path = self.preview(&order).ok().and_then(|preview| preview.path);
        self.obey(Command::Aircraft(AircraftCommand::Order(order, path)));
    }

    /// An own heading, or handing one back, waits for the turn point.
    fn begin_leg(&mut self, place: usize) {
        let own = &self.flight.fleet[place];
        let can_hand_back = own.typed.is_some() && own.answer.is_none() && own.mode != Mode::Manual;
        let chosen = self.desk.chosen[place].as_ref().filter(|_| !own.link_lost);
        let command = match chosen.map(|it| (&it.intent, it.proposal.id)) {
            Some((Intent::Steer(turn), _)) => {
                AircraftCommand::Steer(own.progress.pose().heading + *turn)
            }
            Some((Intent::Accept, id)) if can_hand_back => AircraftCommand::Accept(id),
            _ => return self.turn(place),
        };
        let is_at_once = command.is_at_once();
        self.select(place);
        self.obey(Command::Aircraft(command));
        if !is_at_once {
            self.turn(place);
        }
    }
}

//! A flight's whole state, and how each event changes it.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use super::Picture;
use super::clock::Clock;
use super::picture::Automation;
use super::quiz::Quiz;
use crate::mission::{Fault, Mission};
use crate::session::event::{ClockEvent, FlightEvent, QuizEvent, ScriptEvent};
use crate::session::script::{Belief, Effects, Perception};
use crate::session::{Event, Stamped};
use crate::supervise::{AircraftEvent, Appraised, Correction, Order, Outcome, Supervision};
use crate::world::Environment;

/// The [`Picture`], to which it dereferences, and what only a grader or an instructor may know.
/// It is folded from events alone. A copy is cheap, however long the flight or large the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    picture: Picture,
    pub(crate) effects: Effects,
    belief: Belief,
    /// The latest advice to each aircraft.
    advice: Vec<Option<Appraised>>,
}

impl Deref for Flight {
    type Target = Picture;

    fn deref(&self) -> &Picture {
        &self.picture
    }
}

impl Flight {
    /// The state before a flight's first event, if this is one.
    pub fn before(first: &Event) -> Option<Self> {
        let Event::Flight(FlightEvent::Began { mission, automation, .. }) = first else {
            return None;
        };
        Some(Self::new(mission.clone(), automation.clone()))
    }

    pub(crate) fn new(mission: Arc<Mission>, automation: Automation) -> Self {
        let fleet: Vec<_> = (0..mission.fleet_size())
            .map(|place| Supervision::new(&mission.alone(place)))
            .collect();
        let clock = Clock::new(
            fleet.iter().map(|own| own.progress.aircraft.step_s).fold(f64::MAX, f64::min),
            fleet.len() > 1,
        );
        let (truth, advice) = (mission.environment().clone().into(), vec![None; fleet.len()]);
        let picture = Picture {
            mission,
            automation,
            clock,
            truth,
            corrections: Arc::default(),
            place: fleet.iter().position(|own| !own.is_away).unwrap_or(0),
            calls: Arc::default(),
            fleet,
            quiz: Quiz::default(),
            outcome: None,
        };
        Self { picture, effects: Effects::default(), belief: Belief::default(), advice }
    }

    /// Looks at another aircraft, as a reviewer may. No event says so.
    pub fn look_at(&mut self, place: usize) {
        self.picture.place = place.min(self.fleet.len() - 1);
    }

    /// The same, in a copy if need be.
    pub fn seen_from(&self, place: usize) -> Cow<'_, Self> {
        let mut flight = Cow::Borrowed(self);
        if place != self.place() {
            flight.to_mut().look_at(place);
        }
        flight
    }

    /// The flight as seen from the aircraft that an event is about, if it is about one.
    pub fn seen_for(&self, stamped: &Stamped) -> Cow<'_, Self> {
        self.seen_from(stamped.about().unwrap_or(self.place()))
    }

    /// What the automation has wrong.
    pub fn perception(&self) -> &Arc<Perception> {
        &self.belief.perception
    }

    /// The hazards as the automation believes them to be.
    pub fn perceived(&self) -> &Environment {
        self.belief.of(&self.truth, &self.corrections)
    }

    /// The proposal to the aircraft at a place in the fleet, with what it is truly worth.
    pub fn advice(&self, place: usize) -> Option<&Appraised> {
        self.fleet.get(place)?.proposal.as_ref().and(self.advice[place].as_ref())
    }

    /// The last that there was, even if it has been flown or withdrawn.
    pub(crate) fn last_advice(&self, place: usize) -> Option<&Appraised> {
        self.advice.get(place)?.as_ref()
    }

    /// Moves both clocks on to a moment before the next event.
    pub fn tick(&mut self, time_s: f64, wall_s: f64) {
        self.picture.tick(time_s, wall_s);
    }

    /// Shows it as paused, or as left, though no event says so: for when its log cannot be written.
    pub(crate) fn stall(&mut self, outcome: Option<Outcome>) {
        (self.picture.clock.running, self.picture.outcome) = (false, outcome);
    }

    /// Moves on to an event, and takes it in.
    pub fn apply(&mut self, Stamped { time_s, wall_s, aircraft, event }: &Stamped) {
        let (stamp, picture) = (self.truth.stamp(), &mut self.picture);
        picture.clock.last = picture.tick(*time_s, *wall_s);
        match event {
            Event::Flight(event) => self.apply_to_flight(event),
            Event::Clock(ClockEvent::Running { on }) => {
                (picture.clock.running, picture.clock.started) = (*on, true)
            }
            Event::Clock(ClockEvent::Paced { acceleration }) => {
                picture.clock.acceleration = *acceleration;
                picture.clock.last = picture.tick(*time_s, *wall_s);
            }
            Event::Clock(ClockEvent::Frozen { on }) => picture.clock.frozen = *on,
            Event::Clock(ClockEvent::Stepped) => {}
            Event::Script(event) => self.apply_to_script(event, *aircraft),
            Event::Quiz(event) => self.apply_to_quiz(event),
            Event::Aircraft(event) => {
                if let AircraftEvent::Given(given) = event {
                    picture.answer_call(&given.order, *aircraft);
                }
                let Some(own) = picture.fleet.get_mut(*aircraft) else { return };
                own.apply(event, &picture.truth);
                picture.clock.started |= own.progress.leg.is_some();
                match event {
                    AircraftEvent::Proposed(advice) => {
                        self.advice[*aircraft] = Some(advice.clone())
                    }
                    AircraftEvent::Selected => picture.place = *aircraft,
                    AircraftEvent::Given(given) => self.correct(&given.order, *aircraft),
                    _ => {}
                }
            }
        }
        if self.truth.stamp() != stamp {
            self.belief = Belief::new(self.belief.perception.clone());
        }
    }

    /// Takes in an order that is a correction. All aircraft share what is known of threats.
    fn correct(&mut self, order: &Order, given_to: usize) {
        let Order::Correct(correction) = order else { return };
        let name = correction.name();
        let before = self.perceived().site_named(name).cloned();
        let corrections = Arc::make_mut(&mut self.picture.corrections);
        corrections.retain(|it| it.name() != name);
        corrections.push(correction.clone());
        self.belief = Belief::new(self.belief.perception.clone());
        let after = self.perceived().site_named(name).cloned();
        self.picture.fleet[given_to].withdraw();
        for own in &mut self.picture.fleet {
            own.notice(name, [before.as_ref(), after.as_ref()]);
            own.ledger.outdated |= *correction == Correction::Wind;
        }
    }

    /// The faults that stand, but for those that the operator has put right.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        let is_put_right = |fault: &Fault| {
            let mut about = self.corrections.iter().filter(|it| it.name() == fault.name());
            about.any(|it| {
                matches!(it, Correction::Confirm(_) | Correction::Wind)
                    != matches!(fault, Fault::Phantom(_))
            })
        };
        self.perception().faults.iter().filter(move |fault| !is_put_right(fault))
    }

    fn apply_to_flight(&mut self, event: &FlightEvent) {
        let picture = &mut self.picture;
        match event {
            FlightEvent::Began { hops, .. } => self.effects.set_hopping(*hops, picture),
            FlightEvent::Resumed { clone, hops, .. } => {
                (picture.outcome, picture.clock.running, picture.clock.frozen) =
                    (None, false, false);
                picture.automation.clone.clone_from(clone);
                self.effects.set_hopping(*hops, picture);
                for own in &mut picture.fleet {
                    own.draft = None;
                    own.unlink(&picture.truth);
                    own.renew_window();
                }
            }
            FlightEvent::Noted { .. } => {}
            FlightEvent::MissionReplaced { mission, reached } => {
                self.effects.replace(mission, reached, picture)
            }
            FlightEvent::TreeReplaced { tree } => {
                picture.automation.tree.clone_from(tree);
                picture.fleet.iter_mut().for_each(Supervision::outdate);
            }
            FlightEvent::Ended { outcome, .. } => {
                (picture.outcome, picture.clock.running) = (Some(*outcome), false);
                if !outcome.can_resume() {
                    picture
                        .fleet
                        .iter_mut()
                        .filter(|own| own.outcome.is_none())
                        .for_each(|own| own.close(&picture.truth));
                }
            }
        }
    }

    fn apply_to_script(&mut self, event: &ScriptEvent, place: usize) {
        let (now_s, picture) = (self.clock.time_s, &mut self.picture);
        match event {
            ScriptEvent::Scripted { cue, action } => {
                Arc::make_mut(&mut self.effects.cued).insert(*cue);
                self.effects.act(action, now_s, picture);
            }
            ScriptEvent::Injected(action) => {
                Arc::make_mut(&mut self.effects.injected).push((now_s, action.clone()));
                self.effects.act(action, now_s, picture);
            }
            ScriptEvent::Sensed(action) => self.effects.act(action, now_s, picture),
            ScriptEvent::Moved(places) => {
                places
                    .iter()
                    .for_each(|(name, to)| picture.edit(name, |site| Some(site?.placed(*to))));
            }
            ScriptEvent::Perceived(perception) => self.belief = Belief::new(perception.clone()),
            ScriptEvent::LinkRestored => picture.fleet.get_mut(place).into_iter().for_each(|own| {
                own.link_lost = false;
                own.ledger.outdated = true;
                own.renew_window();
            }),
        }
    }

    fn apply_to_quiz(&mut self, event: &QuizEvent) {
        let quiz = &mut self.picture.quiz;
        match event {
            QuizEvent::Acknowledged { .. } => {
                drop(quiz.messages.drain(..quiz.messages.len().min(1)))
            }
            QuizEvent::Replied(reply) => {
                Arc::make_mut(&mut quiz.replies).push(reply.clone());
                quiz.questions_answered = (quiz.questions_answered + 1).min(quiz.questions.len());
            }
            QuizEvent::QuestionsDone => {
                (quiz.questions, quiz.questions_answered) = (Vec::new(), 0);
                self.picture.fleet.iter_mut().for_each(Supervision::renew_window);
            }
            QuizEvent::Judged(verdict) => quiz.verdict = Some(verdict.clone()),
        }
    }
}

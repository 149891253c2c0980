//! Pairing each proposal with its answer, and with the leg that came of it.

use std::sync::Arc;

use super::Event;
use super::event::FlightEvent;
use crate::pilot::Appraisal;
use crate::supervise::{AircraftEvent, Answer, Appraised, Authority, Given, Leg, Merit};
use crate::world::Heading;

/// How one leg came to be flown, or an answer that came to nothing.
#[derive(Clone, Debug)]
pub struct TurnPoint<C> {
    /// Whatever the reader noted when it was first answered, overridden or flown.
    pub context: C,
    /// What was then on the screen.
    pub advice: Option<Appraised>,
    pub answer: Option<Answer>,
    /// The heading that the operator put in its place: their own, or the MILP's.
    pub overridden: Option<Heading>,
    /// The order that the operator gave in its place.
    pub given: Option<Arc<Given>>,
    /// Whether its rejection brought another way, and what that is truly worth.
    pub offer: Option<Option<Merit>>,
    /// None if new advice, or the end, came first.
    pub leg: Option<Arc<Leg>>,
    pub appraisal: Option<Appraisal>,
}

/// Reads one aircraft's turn points out of a flight's events.
#[derive(Clone, Debug)]
pub struct TurnPoints<C> {
    advice: Option<Appraised>,
    /// One whose leg has not begun.
    pub open: Option<TurnPoint<C>>,
}

impl<C> Default for TurnPoints<C> {
    fn default() -> Self {
        Self { advice: None, open: None }
    }
}

impl<C> TurnPoints<C> {
    /// Takes in the next event, and gives any turn point that it completes.
    pub fn take(&mut self, event: &Event, context: impl FnOnce() -> C) -> Option<TurnPoint<C>> {
        let advice = self.advice.as_ref();
        let new = || TurnPoint {
            context: context(),
            advice: advice.cloned(),
            answer: None,
            overridden: None,
            given: None,
            offer: None,
            leg: None,
            appraisal: None,
        };
        let overridden = match event {
            // What was answered before a take-over was another operator's doing.
            Event::Flight(FlightEvent::Resumed { taken_over_by: Some(_), .. }) => {
                return self.open.take().and(None);
            }
            Event::Aircraft(AircraftEvent::Proposed(next)) => {
                self.advice = Some(next.clone());
                return self.open.take_if(|open| {
                    open.advice.iter().any(|old| old.proposal.id != next.proposal.id)
                });
            }
            Event::Aircraft(AircraftEvent::Answered(answer)) => {
                let mut point = TurnPoint { answer: Some(*answer), ..new() };
                // Where damage has taken the proposal, the answer still counts.
                point.advice.take_if(|advice| advice.proposal.id != answer.proposal);
                return self.open.replace(point);
            }
            Event::Aircraft(AircraftEvent::Leg((leg, appraisal))) => {
                let point = self.open.take().unwrap_or_else(new);
                self.advice = None;
                return Some(TurnPoint { leg: Some(leg.clone()), appraisal: *appraisal, ..point });
            }
            Event::Aircraft(AircraftEvent::Given(given)) if !given.order.is_neutral() => {
                let earlier = self.open.take_if(|open| open.given.is_some());
                self.open.get_or_insert_with(new).given = Some(given.clone());
                return earlier;
            }
            Event::Aircraft(AircraftEvent::Offered((_, merit))) => {
                self.open.as_mut()?.offer = Some(*merit);
                return None;
            }
            Event::Aircraft(AircraftEvent::Steered(heading)) => *heading,
            Event::Aircraft(AircraftEvent::Ordered(order))
                if order.authority == Authority::Milp =>
            {
                advice?.proposal.start().heading + order.turn
            }
            _ => return None,
        };
        self.open.get_or_insert_with(new).overridden = Some(overridden);
        None
    }
}

//! Trying an order out before it is given: what follows from it, and what it is truly worth.

use std::sync::Arc;

use super::adviser::Adviser;
use super::{Detail, Event, Flight, Session, Setup, Stamped};
use crate::pilot::Blocked;
use crate::supervise::{
    AircraftEvent, Given, Lookout, Manoeuvre, Merit, Order, Path, Purpose, Refusal, Supervision,
};
use crate::world::{Forecast, arrivals};

/// What would follow from an order, on what the automation would then perceive.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// The mission time at which it takes effect.
    pub at_s: f64,
    pub forecast: Forecast,
    /// How that begins.
    pub manoeuvre: Manoeuvre,
    /// The seconds from then to the end of the route.
    pub time_s: Option<f64>,
    pub blocked: Option<Blocked>,
    /// The manoeuvre that giving the order agrees to.
    pub path: Option<Arc<Path>>,
}

impl Session {
    /// What would follow from an order to the selected aircraft, or why it would be refused.
    pub fn preview(&self, order: &Order) -> Result<Preview, Refusal> {
        self.preview_for(self.flight.place(), order)
    }

    fn preview_for(&self, place: usize, order: &Order) -> Result<Preview, Refusal> {
        self.flight.fleet[place].check_order(order)?;
        let (mut adviser, mut lookout) = (self.crews[place].adviser.clone(), Lookout::default());
        let mut after = with(&self.flight, place, given(order));
        while let Some(event) = lookout.due(&after.fleet[place].progress, &after.truth) {
            after = with(&after, place, event);
        }
        let (own, now_s) = (&after.fleet[place], after.clock.time_s);
        let is_at_once =
            *order == Order::Orbit && adviser.may_turn_at(own, now_s, after.perceived());
        let turn_point = match is_at_once {
            true => Some((now_s, own.progress.reached)),
            false => adviser.turn_point(own, &lookout, after.perceived()),
        };
        let (at_s, waypoint) = turn_point.ok_or(Refusal::Needless)?;
        let now = own.progress.situation_at(
            at_s,
            own.progress.pose_at(at_s),
            waypoint,
            after.perceived(),
        );
        if *order == Order::Orbit {
            let forecast = adviser.lap(own, &now);
            let (legs, turn) =
                (forecast.turns.len(), forecast.turns.last().copied().unwrap_or_default());
            let manoeuvre = Manoeuvre { legs, turn, purpose: Purpose::Waiting, is_routine: false };
            return Ok(Preview {
                at_s,
                forecast,
                manoeuvre,
                time_s: None,
                blocked: None,
                path: None,
            });
        }
        let setup = Setup { detail: Detail::Turns, ..self.setup.clone() };
        let proposal =
            adviser.advise(place, (at_s, waypoint), (&after, self.sky.as_ref()), &setup).proposal;
        let decision = &proposal.decision;
        if matches!(order, Order::Pass(_)) && matches!(decision.blocked, Some(Blocked::Bound(_))) {
            return Err(Refusal::NoWay);
        }
        let manoeuvre = Manoeuvre::of(
            &now,
            decision,
            after.mission.tolerance,
            own.progress.leg_start(waypoint),
        );
        Ok(Preview {
            at_s,
            forecast: decision.forecast.clone(),
            time_s: decision.ways.first().map(|way| way.time_s),
            blocked: decision.blocked.clone(),
            path: order
                .agrees_to_path()
                .then(|| Path::of(decision, &manoeuvre, own.progress.legs_at(at_s)).into()),
            manoeuvre,
        })
    }

    /// An event, with what its order or offer is truly worth. None for an offer that cannot be flown.
    pub(super) fn appraised(
        &mut self,
        place: usize,
        event: AircraftEvent,
    ) -> Option<AircraftEvent> {
        let (flight, is_graded) = (&self.flight, self.setup.detail == Detail::Full);
        Some(match event {
            AircraftEvent::Given(given) => {
                let merit = is_graded
                    .then(|| merit(&mut self.crews[place].adviser, flight, place, &given.order));
                AircraftEvent::Given(Arc::new(Given { merit, ..Given::clone(&given) }))
            }
            AircraftEvent::Offered((passes, _)) => {
                let order = Order::Pass(passes.clone());
                self.preview_for(place, &order).ok()?;
                let merit =
                    is_graded.then(|| merit(&mut self.crews[place].adviser, flight, place, &order));
                AircraftEvent::Offered((passes, merit))
            }
            event => event,
        })
    }
}

fn given(order: &Order) -> AircraftEvent {
    AircraftEvent::Given(Arc::new(Given {
        order: order.clone(),
        waypoint: String::new(),
        path: None,
        merit: None,
    }))
}

/// A flight as it would be after an event.
fn with(flight: &Flight, aircraft: usize, event: AircraftEvent) -> Flight {
    let (mut after, time_s, wall_s) = (flight.clone(), flight.clock.time_s, flight.clock.wall_s);
    after.apply(&Stamped { time_s, wall_s, aircraft, event: Event::Aircraft(event) });
    after
}

fn merit(adviser: &mut Adviser, flight: &Flight, place: usize, order: &Order) -> Merit {
    if flight.call_answered_by(order, place).is_some_and(|call| flight.calls[call].place.is_some())
    {
        return Merit::Asked;
    }
    // A way is set beside the best of all, whatever was bound before.
    let free = matches!(order, Order::Pass(_))
        .then(|| with(flight, place, given(&Order::Pass(Vec::new()))));
    let flights = [free.as_ref().unwrap_or(flight), &with(flight, place, given(order))];
    let [before, after] = flights.map(|it| {
        let own = &it.fleet[place];
        let pose = own.progress.pose_at(own.turn_point_s);
        let reached = own.progress.reached + arrivals_on(own);
        own.progress.situation_at(own.turn_point_s, pose, reached, &it.truth)
    });
    adviser.appraiser.order(order, [&before, &after], flight)
}

/// How many waypoints the rest of the leg reaches.
fn arrivals_on(own: &Supervision) -> usize {
    let route = own.progress.route_ahead();
    own.rest_of_leg()
        .iter()
        .fold(0, |count, it| count + arrivals(&route[count..], it.curve).count())
}

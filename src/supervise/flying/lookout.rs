//! Reading arrivals, intrusions and crossings off a leg's trajectory.

use std::collections::VecDeque;

use super::progress::Progress;
use crate::supervise::event::AircraftEvent;
use crate::world::{Environment, INSTANT_S, arrivals};

/// What the rest of a leg's trajectory meets, soonest first. Each is reported only once the clock,
/// and so the observed flight, has come to it. It is read afresh whenever the vehicle departs from
/// its prediction, or the route or the truth changes.
#[derive(Debug, Default)]
pub struct Lookout(Option<VecDeque<(f64, AircraftEvent)>>);

impl Lookout {
    /// Takes the next event, if it has happened.
    pub fn due(&mut self, progress: &Progress, truth: &Environment) -> Option<AircraftEvent> {
        let events = self.0.get_or_insert_with(|| read(progress, truth).into());
        events.pop_front_if(|(time_s, _)| *time_s <= progress.time_s).map(|(_, event)| event)
    }

    /// The mission time at which the next is expected.
    pub fn next_s(&self) -> Option<f64> {
        Some(self.0.as_ref()?.front()?.0)
    }

    /// When each of the waypoints on this leg is expected.
    pub fn arrivals_s(&self) -> impl Iterator<Item = f64> {
        let events = self.0.iter().flatten();
        events
            .filter(|(_, event)| matches!(event, AircraftEvent::Reached { .. }))
            .map(|&(at_s, _)| at_s)
    }
}

fn read(progress: &Progress, truth: &Environment) -> Vec<(f64, AircraftEvent)> {
    let (now_s, here) = (progress.time_s, progress.situation(truth));
    let rest = progress.trajectory.between(now_s, f64::INFINITY);
    let mut arrivals_s: Vec<f64> = (here.route.iter())
        .take_while(|waypoint| waypoint.position.distance(here.pose.position) <= waypoint.radius_km)
        .map(|_| now_s)
        .collect();
    for segment in rest.iter() {
        let shares = arrivals(&here.route[arrivals_s.len()..], segment.curve);
        arrivals_s.extend(shares.map(|share| segment.time_at(share)));
    }
    let reached = (here.route.iter().zip(progress.reached + 1..))
        .map(|(next, waypoint)| AircraftEvent::Reached { waypoint, name: next.name.clone() });
    let mut events: Vec<_> = arrivals_s.into_iter().zip(reached).collect();

    let mut over = progress.inside.clone();
    for visit in here.assess(&rest).visits {
        let hazard = truth.hazard(visit.hazard);
        match over.iter().position(|it| *it == hazard && visit.from_s <= now_s + INSTANT_S) {
            Some(place) => drop(over.remove(place)),
            None => events.push((visit.from_s, AircraftEvent::Entered(hazard.clone()))),
        }
        events.extend(
            (visit.to_s < progress.end_s()).then_some((visit.to_s, AircraftEvent::Left(hazard))),
        );
    }
    let left = over.into_iter().filter(|_| !rest.is_empty());
    events.splice(0..0, left.map(|hazard| (now_s, AircraftEvent::Left(hazard))));
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    events
}

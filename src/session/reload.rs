//! Taking up a mission that was saved again in flight.

use std::sync::Arc;

use super::{Event, Flight, FlightEvent, Stamped};
use crate::mission::{Mission, Revision};
use crate::supervise::{News, Supervision};

/// The event that flies on under a mission and the news of it, or the news that it cannot be.
pub fn reload(flight: &Flight, mission: Arc<Mission>) -> Result<(Event, News), News> {
    let terms = |it: &Mission| {
        (
            it.fleet.iter().map(|it| (it.callsign.clone(), it.start_s)).collect::<Vec<_>>(),
            it.is_shared().then(|| it.separation_km()),
        )
    };
    if terms(&flight.mission) != terms(&mission) {
        return Err(News::NotReloaded(
            "the fleet's callsigns, start times and separation are fixed once it is opened".into(),
        ));
    }
    let scale = |it: &Mission| (it.origin, it.flown_aircraft());
    if flight.selected().link.is_some() && scale(&flight.mission) != scale(&mission) {
        return Err(News::NotReloaded(
            "the origin, the step and the turn limit cannot change on a link".into(),
        ));
    }
    let revision = Revision::new(&flight.mission, &mission);
    let reached = |(place, own): (usize, &Supervision)| {
        Revision::new(&flight.mission.alone(place), &mission.alone(place))
            .reached(own.progress.mission_reached())
    };
    let reached = flight.fleet.iter().enumerate().map(reached).collect();
    let event = Event::Flight(FlightEvent::MissionReplaced { mission: mission.clone(), reached });
    // The script or an instructor may have set another target, so only the outcome tells what is next.
    let (mut after, time_s, wall_s) = (flight.clone(), flight.clock.time_s, flight.clock.wall_s);
    after.apply(&Stamped { time_s, wall_s, aircraft: 0, event: event.clone() });
    if after.fleet.iter().any(|own| own.outcome.is_none() && own.progress.route_ahead().is_empty())
    {
        return Err(News::NotReloaded("no waypoint would be left to fly to".into()));
    }
    let next = after.fleet[0]
        .progress
        .route_ahead()
        .first()
        .filter(|_| flight.mission.route != mission.route);
    let next = next.map(|it| it.name.clone());
    Ok((event, News::MissionReloaded { changes: revision.changes(), next }))
}

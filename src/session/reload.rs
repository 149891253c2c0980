//! Taking up a mission that was saved again in flight.

use std::sync::Arc;

use super::{Event, Flight, FlightEvent, Stamped};
use crate::mission::{Mission, Revision};
use crate::supervise::News;

/// The event that flies on under a mission and the news of it, or the news that it cannot be.
pub fn reload(flight: &Flight, mission: Arc<Mission>) -> Result<(Event, News), News> {
    let revision = Revision::new(&flight.mission, &mission);
    let reached =
        flight.fleet.iter().map(|own| revision.reached(own.progress.mission_reached())).collect();
    let event = Event::Flight(FlightEvent::MissionReplaced { mission: mission.clone(), reached });
    // The script or an instructor may have set another target, so only the outcome tells what is next.
    let (mut after, time_s, wall_s) = (flight.clone(), flight.clock.time_s, flight.clock.wall_s);
    after.apply(&Stamped { time_s, wall_s, aircraft: 0, event: event.clone() });
    let Some(next) = after.selected().progress.route_ahead().first() else {
        return Err(News::NotReloaded("no waypoint would be left to fly to".into()));
    };
    let next = (flight.mission.route != mission.route).then(|| next.name.clone());
    Ok((event, News::MissionReloaded { changes: revision.changes(), next }))
}

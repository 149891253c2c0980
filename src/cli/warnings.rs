//! What a user is told of a mission that is allowed, but will not go as they may expect.

use crate::mission::Mission;
use crate::pilot::Blocked;
use crate::plan::Planner;
use crate::world::{TIME_ALLOWED, rounded};

/// A thorough look flies the whole route. A quick one finds lines for its first waypoints.
pub fn warnings(mission: &Mission, is_thorough: bool) -> Vec<String> {
    let each = (0..mission.fleet_size()).map(|place| {
        let (steps, no_way) = needs(&mission.alone(place), is_thorough);
        (steps, no_way.map(|words| mission.about(place, words)))
    });
    let (limits_s, no_ways): (Vec<_>, Vec<_>) = each.unzip();
    let mut warnings =
        mission.warnings(limits_s.into_iter().fold(0.0, f64::max) / mission.aircraft.step_s);
    warnings.extend(no_ways.into_iter().flatten());
    warnings
}

/// The mission time at which one aircraft's flight is given up, and why it cannot be flown if it cannot.
fn needs(mission: &Mission, is_thorough: bool) -> (f64, Option<String>) {
    let start = mission.situation();
    let needed = Planner::check(&start, is_thorough);
    let steps = needed.as_ref().map_or(0.0, |steps| TIME_ALLOWED * steps);
    let start_s = mission.fleet.first().map_or(0.0, |it| it.start_s);
    let limit_s = start_s + steps.max(start.step_limit() as f64) * start.aircraft.step_s;
    let no_way = needed.err().map(|no_way| match Blocked::of(&no_way, &start) {
        why @ Blocked::NoWayRound { place, .. } => {
            let earth = mission.origin.map(|origin| origin.to_earth(place));
            let earth = earth.map(|it| format!(" ({:.6}, {:.6})", it.latitude(), it.longitude()));
            let place = format!(
                "[{}, {}] km{}",
                rounded(place.x, 3),
                rounded(place.y, 3),
                earth.unwrap_or_default()
            );
            format!("{why}: it is closed at {place}; move the waypoint or open a gap")
        }
        why => format!("from the start, {why}; move the start or change its heading"),
    });
    (limit_s, no_way)
}

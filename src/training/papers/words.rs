//! Dates, places and aircraft, as papers give them.

use chrono::{DateTime, FixedOffset};

use crate::mission::Mission;
use crate::session::Picture;
use crate::world::{KM_PER_NAUTICAL_MILE, Point, Units, rounded};

/// `2026-03-01 14:05 UTC+01:00`.
pub fn zoned_date_words(date: DateTime<FixedOffset>) -> String {
    date.format("%Y-%m-%d %H:%M UTC%:z").to_string()
}

/// `0.42 h`.
pub fn hours_words(seconds: f64) -> String {
    format!("{:.2} h", seconds / 3600.0 + 0.0)
}

/// `47.39774 N, 8.54559 E` or, for a mission that is nowhere on the Earth, `12.0 km E, 3.5 km S`.
pub fn place_words(mission: &Mission, point: Point) -> String {
    let side = |value: f64, places: usize, unit: &str, [plus, minus]: [char; 2]| {
        let value = rounded(value, places as i32);
        format!("{:.places$}{unit} {}", value.abs(), if value < 0.0 { minus } else { plus })
    };
    if let Some(place) = mission.origin.map(|origin| origin.to_earth(point)) {
        let (north, east) = (place.latitude(), place.longitude());
        return format!("{}, {}", side(north, 5, "", ['N', 'S']), side(east, 5, "", ['E', 'W']));
    }
    let (unit, unit_km, places) = match (mission.units, mission.aircraft.step_km()) {
        (Units::Nautical, step_km) => {
            (" NM", KM_PER_NAUTICAL_MILE, if step_km < 1.0 { 3 } else { 1 })
        }
        (Units::Metric, ..1.0) => (" m", 0.001, 0),
        (Units::Metric, _) => (" km", 1.0, 1),
    };
    let (east, north) = (point.x / unit_km, point.y / unit_km);
    format!("{}, {}", side(east, places, unit, ['E', 'W']), side(north, places, unit, ['N', 'S']))
}

/// The callsign of the aircraft at a place in the fleet. One that flies alone may have none.
pub fn aircraft_words(picture: &Picture, place: usize) -> Option<String> {
    picture.fleet.get(place).map(|own| own.callsign.clone()).filter(|it| !it.is_empty())
}

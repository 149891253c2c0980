//! A place as an operator types it: a bearing and range, or coordinates, and perhaps a radius.

use itertools::Itertools;

use crate::mission::{LatLon, Mission, limits};
use crate::world::{Heading, KM_PER_NAUTICAL_MILE, Point, Units};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TypedPlace {
    pub position: Option<Point>,
    pub radius_km: Option<f64>,
}

/// What may be typed in a mission, by example.
pub fn forms(mission: &Mission) -> String {
    let (unit, pair) = (
        if mission.units == Units::Nautical { "NM" } else { "km" },
        match mission.origin {
            Some(_) => "latitude, longitude",
            None => "km east, north",
        },
    );
    format!("bearing/range in {unit} (045/12), or {pair}; r 5 sets the radius")
}

/// Reads `045/12`, `045/800m r 50m`, `120, -40` or `51.45N 2.6W`. Bearings are true, from the aircraft.
pub fn read(text: &str, aircraft: Point, mission: &Mission) -> Result<TypedPlace, String> {
    let text = text.to_lowercase().replace('°', "");
    let (place, radius) =
        text.split_once('r').map_or((&*text, None), |(place, radius)| (place, Some(radius)));
    let radius_km = radius.map(|it| distance_km(it, mission.units)).transpose()?;
    if radius_km.is_some_and(|km| !limits::RADIUS_KM.contains(&km)) {
        return Err("that radius is out of range".into());
    }
    let position = match place.split_once('/') {
        _ if place.trim().is_empty() => None,
        Some((bearing, range)) => {
            let degrees = bearing.trim().parse().ok().filter(|it| (0.0..=360.0).contains(it));
            let bearing = Heading::from_degrees(degrees.ok_or("a bearing is from 0 to 360")?);
            Some(aircraft + bearing.direction() * distance_km(range, mission.units)?)
        }
        None => Some(coordinates(place, mission)?),
    };
    match position
        .is_none_or(|it| it.to_array().iter().all(|km| limits::COORDINATE_KM.contains(km)))
    {
        true => Ok(TypedPlace { position, radius_km }),
        false => Err("that place is off the map".into()),
    }
}

fn distance_km(text: &str, units: Units) -> Result<f64, String> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit_km = match (&text.trim()[number.len()..], units) {
        ("km", _) | ("", Units::Metric) => 1.0,
        ("nm", _) | ("", Units::Nautical) => KM_PER_NAUTICAL_MILE,
        ("m", _) => 0.001,
        _ => return Err("a distance is in m, km or NM".into()),
    };
    let value = number.trim().replace(',', ".").parse().ok().filter(|it: &f64| *it >= 0.0);
    Ok(value.ok_or("give a distance, such as 12 or 800m")? * unit_km)
}

fn coordinates(text: &str, mission: &Mission) -> Result<Point, String> {
    let wrong = || format!("type {}", forms(mission));
    let parts = text.split([',', ' ', ';']).filter(|part| !part.is_empty());
    let (first, second) = parts.collect_tuple().ok_or_else(wrong)?;
    let signed = |part: &str, [plus, minus]: [char; 2]| {
        let number = part.trim_matches([plus, minus]).parse::<f64>().map_err(|_| wrong())?;
        Ok::<_, String>(if part.contains(minus) { -number } else { number })
    };
    let Some(origin) = mission.origin else {
        return Ok(Point::new(signed(first, ['e', 'w'])?, signed(second, ['n', 's'])?));
    };
    let place = LatLon::new(signed(first, ['n', 's'])?, signed(second, ['e', 'w'])?);
    Ok(origin.to_map(place.map_err(|flaw| flaw.cause)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::SourceText;

    fn mission(keys: &str) -> Mission {
        let rest =
            "[uav]\nposition_km = [0, 0]\nheading_deg = 0\n[[waypoint]]\nposition_km = [0, 99]";
        Mission::parse(&SourceText::new("test", format!("{keys}\n{rest}"))).unwrap()
    }

    fn km(text: &str, keys: &str) -> Result<[f64; 3], String> {
        let place = read(text, Point::new(10.0, 0.0), &mission(keys))?;
        let [x, y] = place.position.unwrap_or_default().to_array();
        Ok([x, y, place.radius_km.unwrap_or_default()].map(|km| crate::world::rounded(km, 1)))
    }

    #[test]
    fn each_form_gives_its_place() {
        assert_eq!(km("090/12", ""), Ok([22.0, 0.0, 0.0]));
        assert_eq!(km("000 / 800m R 2,5", ""), Ok([10.0, 0.8, 2.5]));
        assert_eq!(km("180/10", "units = 'nautical'"), Ok([10.0, -18.5, 0.0]));
        assert_eq!(km("120, -40 r1nm", ""), Ok([120.0, -40.0, 1.9]));
        assert_eq!(km("0.1°S 0.1°W", "origin = [0, 0]"), Ok([-11.1, -11.1, 0.0]));
        assert_eq!(km("-0.1, 0.1", "origin = [0, 0]"), Ok([11.1, -11.1, 0.0]));
    }

    #[test]
    fn anything_else_is_refused() {
        for text in [
            "400/1", "90/", "90/-1", "90/1ft", "12", "1, 2, 3", "nan, 1", "1e99, 0", "r 0",
            "r inf", "90/1é",
        ] {
            assert!(km(text, "").is_err(), "{text}");
        }
        assert!(km("91, 0", "origin = [0, 0]").unwrap_err().contains("latitude"));
    }
}

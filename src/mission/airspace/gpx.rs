//! GPX: its routes or, with none, its tracks or else its waypoints in order.

use std::mem::take;

use super::area::{Airspace, Line, lon_lat};
use crate::input::{Element, Flaw, Problem};
use crate::mission::LatLon;

pub(super) fn read(airspace: &mut Airspace) -> Result<(), Problem> {
    let (mut routes, mut tracks, mut marks) = (Vec::new(), Vec::new(), Vec::new());
    let (mut name, mut places) = (String::new(), Vec::new());
    airspace.source.read_xml(|element, around| {
        match (around.last().map_or("", Element::name), element.name()) {
            ("gpx", "wpt") => marks.push(place(element)?),
            ("rte", "rtept") | ("trkseg", "trkpt") => places.push(place(element)?),
            ("rte" | "trk", "name") => name = element.text().into(),
            ("gpx", kind @ ("rte" | "trk")) => {
                let line = Line { name: take(&mut name), places: take(&mut places) };
                let lines = if kind == "rte" { &mut routes } else { &mut tracks };
                lines.extend((!line.places.is_empty()).then_some(line));
            }
            _ => {}
        }
        Ok(())
    })?;
    airspace.lines = if !routes.is_empty() {
        routes
    } else if !tracks.is_empty() || marks.len() < 2 {
        take(&mut tracks)
    } else {
        vec![Line { name: String::new(), places: take(&mut marks) }]
    };
    airspace.pass_over("track", tracks.len());
    airspace.pass_over("point", marks.len());
    Ok(())
}

fn place(element: &Element) -> Result<LatLon, Flaw> {
    let degrees = |key| {
        element.attribute(key).and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
            let cause = format!("the point's `{key}` is missing or not a number");
            Flaw::new(cause, "give `lat` and `lon` in degrees, with a point for decimals")
        })
    };
    lon_lat(&[degrees("lon")?, degrees("lat")?])
}

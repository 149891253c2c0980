//! GeoJSON (RFC 7946): the track as the only `LineString`, areas as polygons and moments as points.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Known, Sink, changes_world, is_landmark, place, words};
use crate::log::Header;
use crate::session::{Event, Flight};
use crate::world::{Heading, Point, Shape, Snapshot, Threat, rounded};

/// A circle is drawn with a corner every so many degrees.
const CIRCLE_STEP_DEG: usize = 5;

pub struct GeoJson<'a> {
    header: Header,
    out: &'a mut dyn Write,
    features: usize,
    track: Vec<[f64; 2]>,
    /// Each threat, with the mission time since which it has been so.
    threats: Known<f64>,
}

impl<'a> GeoJson<'a> {
    pub fn new(header: Header, out: &'a mut dyn Write) -> Self {
        Self { header, out, features: 0, track: Vec::new(), threats: Known(Default::default()) }
    }

    fn feature(
        &mut self,
        kind: &str,
        coordinates: impl serde::Serialize,
        properties: Value,
    ) -> io::Result<()> {
        let lead =
            if self.features == 0 { r#"{"type":"FeatureCollection","features":["# } else { "," };
        self.features += 1;
        write!(self.out, "{lead}\n{{\"type\":\"Feature\",\"properties\":{properties},")?;
        write!(self.out, r#""geometry":{{"type":"{kind}","coordinates":"#)?;
        serde_json::to_writer(&mut self.out, &coordinates)?;
        write!(self.out, "}}}}")
    }

    fn area(&mut self, flight: &Flight, shape: &Shape, properties: Value) -> io::Result<()> {
        let mut corners = match shape {
            Shape::Polygon(corners) => corners.clone(),
            Shape::Circle { centre, radius_km } => (0..360_u16)
                .step_by(CIRCLE_STEP_DEG)
                .map(|degrees| {
                    centre + Heading::from_degrees(degrees.into()).direction() * radius_km
                })
                .collect(),
        };
        // An outer ring runs anticlockwise, and ends where it began.
        let area: f64 = corners.iter().circular_tuple_windows().map(|(a, b)| a.perp_dot(*b)).sum();
        if area < 0.0 {
            corners.reverse();
        }
        let mut ring: Vec<[f64; 2]> = Vec::new();
        for corner in corners {
            ring.push(position(flight, corner, ring.last()));
        }
        ring.extend(ring.first().copied());
        self.feature("Polygon", [ring], properties)
    }

    fn threat(&mut self, flight: &Flight, (threat, from_s): (Threat, f64)) -> io::Result<()> {
        let Threat { name, centre, radius_km, risk } = threat;
        let properties = json!({"kind": "threat", "name": name, "radius_km": radius_km, "risk": risk,
            "from_s": rounded(from_s, 3), "to_s": rounded(flight.clock.time_s, 3)});
        self.area(flight, &Shape::Circle { centre, radius_km }, properties)
    }

    fn revise_threats(&mut self, flight: &Flight, threats: Option<Snapshot>) -> io::Result<()> {
        let (gone, come) = self.threats.compare(threats.into_iter().flat_map(Snapshot::threats));
        let come = come.into_iter().map(|new| (new.name.clone(), (new, flight.clock.time_s)));
        self.threats.0.extend(come);
        gone.into_iter().try_for_each(|threat| self.threat(flight, threat))
    }
}

/// Longitude and latitude. Past the date line the longitude runs on from the one before, beyond
/// 180 degrees, so that a line stays one line and is not drawn round the world.
fn position(flight: &Flight, point: Point, before: Option<&[f64; 2]>) -> [f64; 2] {
    let place = place(flight, point);
    let laps = before.map_or(0.0, |before| ((before[0] - place.longitude()) / 360.0).round());
    [rounded(place.longitude() + 360.0 * laps, 8), rounded(place.latitude(), 8)]
}

impl Sink for GeoJson<'_> {
    fn fix(&mut self, flight: &Flight) -> io::Result<()> {
        self.track.push(position(
            flight,
            flight.selected().progress.pose().position,
            self.track.last(),
        ));
        Ok(())
    }

    fn event(&mut self, event: &Event, flight: &Flight) -> io::Result<()> {
        if changes_world(event) {
            self.revise_threats(flight, Some(flight.map()))?;
        }
        if !is_landmark(event) {
            return Ok(());
        }
        let properties = json!({"kind": event.key(), "time_s": rounded(flight.clock.time_s, 3),
            "text": words(event, flight)});
        self.feature(
            "Point",
            position(flight, flight.selected().progress.pose().position, None),
            properties,
        )
    }

    fn finish(&mut self, flight: &Flight) -> io::Result<()> {
        self.revise_threats(flight, Some(flight.map()))?;
        self.revise_threats(flight, None)?;
        for zone in flight.truth.zones() {
            self.area(
                flight,
                &zone.shape,
                json!({"kind": "zone", "name": zone.name, "keep": zone.keep}),
            )?;
        }
        for (number, waypoint) in flight.selected().progress.route.iter().enumerate() {
            let properties = json!({"kind": "waypoint", "name": waypoint.name,
                "radius_km": waypoint.radius_km, "reached": number < flight.selected().progress.reached});
            self.feature("Point", position(flight, waypoint.position, None), properties)?;
        }
        let mut track = std::mem::take(&mut self.track);
        // A line needs two positions, even for a flight that never moved.
        track.extend(track.first().copied().filter(|_| track.len() == 1));
        let properties = json!({"kind": "track", "name": flight.mission.name,
            "operator": self.header.operator, "started": self.header.started,
            "outcome": flight.outcome, "cost": flight.tally().cost(), "time_s": rounded(flight.clock.time_s, 3)});
        self.feature("LineString", track, properties)?;
        writeln!(self.out, "\n]}}")
    }
}

//! A flight as the features of a map, for the formats that are maps.

use std::io;

use serde_json::{Value, json};

use super::earth::{self, Position};
use super::sink::{Known, Sink, is_landmark, words};
use crate::log::Header;
use crate::mission::LatLon;
use crate::session::{Event, Flight, FlightEvent};
use crate::supervise::Supervision;
use crate::world::{Heading, Point, Shape, Site, Threat, Zone, rounded};

/// A circle is drawn with a corner every so many degrees, and so strays by this share of its radius.
const CIRCLE_STEP_DEG: usize = 5;
const CIRCLE_WITHIN: f64 = 1e-3;
/// How far a straight line may stray.
const WITHIN_KM: f64 = 1e-3;

/// A line or an area has more than one part where the date line cuts it.
pub enum Geometry {
    Point(Position),
    Line(Vec<Vec<Position>>),
    Area(Vec<Vec<Position>>),
}

/// One format of map.
pub trait Map {
    fn begin(&mut self) -> io::Result<()>;
    /// Its properties have a `kind`, and either a `name` or a `text`.
    fn feature(&mut self, geometry: Geometry, properties: Value) -> io::Result<()>;
    fn end(&mut self) -> io::Result<()>;
}

pub struct Features<M> {
    header: Header,
    map: M,
    /// There is none until the flight has begun.
    origin: Option<LatLon>,
    /// For each aircraft.
    tracks: Vec<Vec<Point>>,
    /// Each hazard, with the mission time since which it has been so.
    threats: Known<Site, f64>,
    zones: Known<Zone, f64>,
    /// The stamp of the truth that they are from.
    stamp: u64,
}

impl<M: Map> Features<M> {
    pub fn new(header: Header, map: M) -> Self {
        let (threats, zones) = (Known::new(), Known::new());
        Self { header, map, origin: None, tracks: Vec::new(), threats, zones, stamp: 0 }
    }

    fn point(&mut self, point: Point, properties: Value) -> io::Result<()> {
        let position = earth::position(self.origin.unwrap_or_default(), point);
        self.map.feature(Geometry::Point(position), properties)
    }

    /// The ground that a circle covers on its way between two centres, which may be the same.
    fn swept(&self, from: Point, to: Point, radius_km: f64) -> Geometry {
        let across = Heading::of(to - from).degrees() - 90.0;
        let half = |centre: Point, first_deg: f64| {
            (0..=180_u16).step_by(CIRCLE_STEP_DEG).map(move |degrees| {
                let heading = Heading::from_degrees(first_deg + f64::from(degrees));
                centre + heading.direction() * radius_km
            })
        };
        // The two halves of one circle share their ends.
        let shared = usize::from(from == to);
        let corners = half(to, across).skip(shared).chain(half(from, across + 180.0).skip(shared));
        self.area(corners.collect(), radius_km * CIRCLE_WITHIN)
    }

    fn area(&self, corners: Vec<Point>, within_km: f64) -> Geometry {
        let origin = self.origin.unwrap_or_default();
        Geometry::Area(earth::area(origin, corners, within_km.max(WITHIN_KM)))
    }

    /// A threat before, during and after its move, as far as each falls between two times.
    fn threat(&mut self, site: &Site, since_s: f64, until_s: f64) -> io::Result<()> {
        let Threat { name, radius_km, risk, .. } = &site.threat;
        let mut times_s = Vec::from(
            [since_s, site.from_s, site.to_s, until_s].map(|s| s.max(since_s).min(until_s)),
        );
        if since_s < until_s {
            times_s.dedup();
        } else {
            times_s.truncate(2);
        }
        times_s.array_windows().try_for_each(|&[from_s, to_s]| {
            let (from, to) = (site.centre_at(from_s), site.centre_at(to_s));
            let properties = json!({"kind": "threat", "name": name, "radius_km": radius_km,
                "risk": risk, "moving": from != to, "from_s": rounded(from_s, 3), "to_s": rounded(to_s, 3)});
            self.map.feature(self.swept(from, to, *radius_km), properties)
        })
    }

    fn zone(&mut self, zone: Zone, from_s: f64, to_s: f64) -> io::Result<()> {
        let geometry = match zone.shape {
            Shape::Polygon(corners) => self.area(corners, WITHIN_KM),
            Shape::Circle { centre, radius_km } => self.swept(centre, centre, radius_km),
        };
        let properties = json!({"kind": "zone", "name": zone.name, "keep": zone.keep,
            "from_s": rounded(from_s, 3), "to_s": rounded(to_s, 3)});
        self.map.feature(geometry, properties)
    }

    /// Draws the threats that are no longer as they were.
    fn revise_threats(&mut self, sites: Vec<&Site>, now_s: f64) -> io::Result<()> {
        let gone = self.threats.replace(sites, |site| &site.threat.name, now_s);
        gone.into_iter().try_for_each(|(site, since_s)| self.threat(&site, since_s, now_s))
    }

    fn revise_zones(&mut self, zones: &[Zone], now_s: f64) -> io::Result<()> {
        let gone = self.zones.replace(zones, |zone| &zone.name, now_s);
        gone.into_iter().try_for_each(|(zone, since_s)| self.zone(zone, since_s, now_s))
    }
}

impl<M: Map> Sink for Features<M> {
    fn fix(&mut self, flight: &Flight) -> io::Result<()> {
        self.tracks.resize(flight.fleet.len(), Vec::new());
        self.tracks[flight.place()].push(flight.selected().progress.pose().position);
        Ok(())
    }

    fn event(&mut self, event: &Event, flight: &Flight) -> io::Result<()> {
        use FlightEvent::{Began, MissionReplaced};
        let now_s = flight.clock.time_s;
        if self.origin.replace(flight.mission.origin.unwrap_or_default()).is_none() {
            self.map.begin()?;
        }
        if std::mem::replace(&mut self.stamp, flight.truth.stamp()) != self.stamp {
            self.revise_threats(flight.truth.sites().map(|(_, site)| site).collect(), now_s)?;
        }
        if matches!(event, Event::Flight(Began { .. } | MissionReplaced { .. })) {
            self.revise_zones(flight.truth.zones(), now_s)?;
        }
        if !is_landmark(event) {
            return Ok(());
        }
        let properties =
            json!({"kind": event.key(), "time_s": rounded(now_s, 3), "text": words(event, flight)});
        self.point(flight.selected().progress.pose().position, of(flight.selected(), properties))
    }

    fn finish(&mut self, flight: &Flight) -> io::Result<()> {
        let (origin, now_s) = (self.origin.unwrap_or_default(), flight.clock.time_s);
        self.revise_threats(Vec::new(), now_s)?;
        self.revise_zones(&[], now_s)?;
        self.tracks.resize(flight.fleet.len(), Vec::new());
        for (own, mut track) in flight.fleet.iter().zip(std::mem::take(&mut self.tracks)) {
            for (number, waypoint) in own.progress.route.iter().enumerate() {
                let properties = json!({"kind": "waypoint", "name": waypoint.name,
                "radius_km": waypoint.radius_km, "reached": number < own.progress.reached});
                self.point(waypoint.position, of(own, properties))?;
            }
            track.extend(track.is_empty().then_some(own.progress.start.position));
            // A line needs two positions, even for a flight that never moved.
            track.extend(track.first().copied().filter(|_| track.len() == 1));
            let name = if flight.is_fleet() { &own.callsign } else { &flight.mission.name };
            let properties = json!({"kind": "track", "name": name,
                "operator": self.header.operator, "started": self.header.started,
                "outcome": own.outcome.or(flight.outcome), "cost": own.progress.tally(&flight.truth).cost(),
                "time_s": rounded(own.progress.time_s, 3)});
            self.map.feature(
                Geometry::Line(earth::line(origin, &track, WITHIN_KM)),
                of(own, properties),
            )?;
        }
        for traffic in &flight.mission.traffic {
            let properties = json!({"kind": "traffic", "name": traffic.name, "start_s": traffic.start_s, "speed_mps": traffic.speed_mps});
            self.map.feature(
                Geometry::Line(earth::line(origin, &traffic.places, WITHIN_KM)),
                properties,
            )?;
        }
        self.map.end()
    }
}

/// Some properties, with an aircraft's callsign if it has one.
fn of(own: &Supervision, mut properties: Value) -> Value {
    if !own.callsign.is_empty() {
        properties["aircraft"] = json!(own.callsign);
    }
    properties
}

//! Tacview's ACMI 2.2 text format. Its frames are in mission time.

use std::io::{self, Write};
use std::ops::Range;

use chrono::{SecondsFormat, Utc};

use super::sink::{Known, Sink, is_landmark, place, words};
use crate::input::plain;
use crate::log::Header;
use crate::session::{Event, Flight, FlightEvent, ScriptEvent};
use crate::world::{
    GRAVITY_MPS2, Heading, Keep, Point, Shape, Threat, ThreatAt, Waypoint, Zone, rounded,
};

const FOOT_M: f64 = 0.3048;
/// Wilco's world is flat, so the aircraft is shown this many seconds' flight above the ground at the
/// origin: 3,000 m for the jet and 150 m for a small drone.
const HEIGHT_S: f64 = 10.0;

pub struct Acmi<'a> {
    header: Header,
    out: &'a mut dyn Write,
    frame_s: Option<f64>,
    next_id: u64,
    /// The places of the aircraft that have been introduced.
    named: std::collections::BTreeSet<usize>,
    /// Each threat, with its object once it is drawn.
    threats: Known<Threat, Option<u64>>,
    /// The key of the snapshot that they are from.
    threats_key: (u64, f64),
    /// The route and the zones as drawn, and the objects that draw them.
    scenery: (Vec<Waypoint>, Vec<Zone>, Range<u64>),
}

/// Text for a property. A comma is escaped; a bar would split an event and a backslash join two
/// lines, and neither has an escape, so they become slashes.
fn text(text: &str) -> String {
    plain(text).replace(['\\', '|'], "/").replace(',', "\\,")
}

/// The selected aircraft's object. The fleet has the first numbers.
fn aircraft_id(flight: &Flight) -> usize {
    flight.place() + 1
}

/// Whether an event may have changed the true threats or the route, other than by motion.
fn changes_world(event: &Event) -> bool {
    use {FlightEvent::*, ScriptEvent::*};
    matches!(
        event,
        Event::Flight(Began { .. } | MissionReplaced { .. })
            | Event::Script(Scripted { .. } | Injected(_))
    )
}

impl<'a> Acmi<'a> {
    pub fn new(header: Header, out: &'a mut dyn Write) -> Self {
        let (threats, scenery) = (Known::new(), Default::default());
        Self {
            header,
            out,
            frame_s: None,
            next_id: 1,
            named: Default::default(),
            threats,
            threats_key: (0, 0.0),
            scenery,
        }
    }

    /// Begins the file if need be, and then the flight's frame.
    fn frame(&mut self, flight: &Flight) -> io::Result<()> {
        if self.frame_s.is_none() {
            self.next_id += flight.fleet.len() as u64;
            let started = self.header.started.with_timezone(&Utc);
            writeln!(self.out, "FileType=text/acmi/tacview\nFileVersion=2.2")?;
            writeln!(
                self.out,
                "0,ReferenceTime={}",
                started.to_rfc3339_opts(SecondsFormat::Secs, true)
            )?;
            writeln!(self.out, "0,DataSource=Wilco\n0,Title={}", text(&flight.mission.name))?;
        }
        let time_s = rounded(flight.clock.time_s, 3);
        if self.frame_s.replace(time_s) != Some(time_s) {
            writeln!(self.out, "#{time_s}")?;
        }
        Ok(())
    }

    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    fn ground(
        &mut self,
        id: u64,
        flight: &Flight,
        at: Point,
        name: &str,
        rest: &str,
    ) -> io::Result<()> {
        let place = place(flight, at);
        let (longitude, latitude) = (place.longitude(), place.latitude());
        let (ground_m, name) = (flight.mission.elevation_m, text(name));
        writeln!(self.out, "{id:x},T={longitude:.8}|{latitude:.8}|{ground_m},Name={name},{rest}")
    }

    fn revise_threats(&mut self, flight: &Flight) -> io::Result<()> {
        self.threats_key = flight.map().key();
        let threats: Vec<_> = flight.map().threats().map(ThreatAt::to_threat).collect();
        let gone = self.threats.replace(&threats, |threat| &threat.name, None);
        let mut gone: std::collections::BTreeMap<_, _> =
            gone.into_iter().filter_map(|(threat, id)| Some((threat.name, id?))).collect();
        for threat in threats {
            if matches!(self.threats.0.get(&threat.name), Some((_, Some(_)))) {
                continue;
            }
            let id = gone.remove(&threat.name).unwrap_or_else(|| self.new_id());
            let range_m = rounded(threat.radius_km * 1e3, 3);
            let rest = format!("Type=Ground+AntiAircraft,Color=Red,EngagementRange={range_m}");
            self.ground(id, flight, threat.centre, &threat.name, &rest)?;
            self.threats.0.insert(threat.name.clone(), (threat, Some(id)));
        }
        gone.values().try_for_each(|id| writeln!(self.out, "-{id:x}"))
    }

    /// ACMI has no areas: a round zone is an object with a range, and a polygon is its corners.
    fn revise_scenery(&mut self, flight: &Flight) -> io::Result<()> {
        let (route, zones, ids) = &self.scenery;
        let waypoints = || flight.fleet.iter().flat_map(|own| own.progress.route.iter());
        if route.iter().eq(waypoints()) && zones == flight.truth.zones() {
            return Ok(());
        }
        ids.clone().try_for_each(|id| writeln!(self.out, "-{id:x}"))?;
        let first_id = self.next_id;
        for waypoint in waypoints() {
            let id = self.new_id();
            self.ground(
                id,
                flight,
                waypoint.position,
                &waypoint.name,
                "Type=Navaid+Static+Waypoint",
            )?;
        }
        for zone in flight.truth.zones() {
            let colour = if zone.keep == Keep::Out { "Orange" } else { "Green" };
            let mut rest = format!("Type=Ground+Static,Color={colour}");
            let places = match &zone.shape {
                Shape::Polygon(corners) => corners.as_slice(),
                Shape::Circle { centre, radius_km } => {
                    rest += &format!(",EngagementRange={}", rounded(radius_km * 1e3, 3));
                    std::slice::from_ref(centre)
                }
            };
            for &at in places {
                let id = self.new_id();
                self.ground(id, flight, at, &zone.name, &rest)?;
            }
        }
        self.scenery =
            (waypoints().cloned().collect(), flight.truth.zones().to_vec(), first_id..self.next_id);
        Ok(())
    }
}

impl Sink for Acmi<'_> {
    fn fix(&mut self, flight: &Flight) -> io::Result<()> {
        self.frame(flight)?;
        if self.threats_key != flight.map().key() {
            self.revise_threats(flight)?;
        }
        let (pose, speed_mps) =
            (flight.selected().progress.pose(), flight.selected().progress.aircraft.speed_mps);
        let here = place(flight, pose.position);
        // Away from the origin, the map's north is not the Earth's.
        let yaw = Heading::of(here.to_map(place(flight, pose.position + pose.heading.direction())));
        let turn_rate = flight
            .selected()
            .progress
            .leg
            .as_ref()
            .map_or(0.0, |leg| leg.order.turn.radians() / leg.seconds);
        let progress = &flight.selected().progress;
        let yaw = yaw + flight.truth.wind.crab(pose.heading, progress.airspeed_mps());
        let level_turn_deg = (progress.ground_speed_mps().unwrap_or(speed_mps) * turn_rate
            / GRAVITY_MPS2)
            .atan()
            .to_degrees();
        let level_m = flight.mission.elevation_m + speed_mps * HEIGHT_S;
        let (roll_deg, altitude_m) = match flight.selected().progress.reading() {
            Some(real) => (real.bank_deg, level_m + real.altitude_error_ft * FOOT_M),
            None => (level_turn_deg, level_m),
        };
        let (longitude, latitude, yaw_deg) =
            (here.longitude(), here.latitude(), rounded(yaw.degrees(), 2) % 360.0);
        write!(
            self.out,
            "{:x},T={longitude:.8}|{latitude:.8}|{altitude_m:.1}|{roll_deg:.1}|0|{yaw_deg}",
            aircraft_id(flight)
        )?;
        if self.named.insert(flight.place()) {
            write!(
                self.out,
                ",Name={},Type=Air+FixedWing,Color=Blue,Pilot={}",
                text(
                    Some(&*flight.selected().callsign).filter(|it| !it.is_empty()).unwrap_or("UAV")
                ),
                text(&self.header.operator)
            )?;
        }
        writeln!(self.out)
    }

    fn event(&mut self, event: &Event, flight: &Flight) -> io::Result<()> {
        if changes_world(event) {
            self.frame(flight)?;
            self.revise_threats(flight)?;
            self.revise_scenery(flight)?;
        }
        if is_landmark(event) {
            self.frame(flight)?;
            writeln!(
                self.out,
                "0,Event=Bookmark|{:x}|{}",
                aircraft_id(flight),
                text(&words(event, flight))
            )?;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Flight) -> io::Result<()> {
        Ok(())
    }
}

//! Puts what is heard of a vehicle on a mission's map, and keeps the traffic that matters.

use std::collections::{BTreeMap, VecDeque};

use super::hearing::{Datum, Fix, Item, Sighting};
use crate::mission::LatLon;
use crate::vehicle::remote::Report;
use crate::world::{Point, Threat, Wind};

/// Another aircraft is a threat of this radius while it is within this range and this much height.
const RADIUS_KM: f64 = 0.15;
const RANGE_KM: f64 = 10.0;
const BAND_M: f64 = 150.0;
/// One that is shown stays until it is so many times further, or has been silent for so long.
const LEAVING: f64 = 1.2;
const SILENT_S: f64 = 20.0;
/// It is taken to fly straight for so long. That is revised halfway, or when it is this far out.
const AHEAD_S: f64 = 90.0;
const OUT_KM: f64 = 0.04;

/// Traffic as it was last reported. Its velocity is in kilometres a second.
#[derive(Clone, Debug)]
struct Shown {
    name: String,
    position: Point,
    velocity: Point,
    at_s: f64,
    heard_s: f64,
}

#[derive(Clone, Debug)]
pub struct Reporter {
    /// What has yet to be taken.
    pub reports: VecDeque<Report>,
    pub wind: Option<Wind>,
    origin: LatLon,
    route: Vec<Item>,
    own: Fix,
    traffic: BTreeMap<u32, Shown>,
}

impl Reporter {
    pub fn new(origin: LatLon, route: Vec<Item>, own: Fix) -> Self {
        Self { reports: VecDeque::new(), wind: None, origin, route, own, traffic: BTreeMap::new() }
    }

    pub fn take(&mut self, heard: Datum) {
        match heard {
            Datum::Fix(fix) => {
                self.own = fix;
                let silent =
                    self.traffic.extract_if(.., |_, it| fix.time_s - it.heard_s > SILENT_S);
                self.reports.extend(silent.map(|(_, it)| Report::Gone(it.name)));
            }
            Datum::Wind(wind) => self.wind = Some(wind),
            Datum::Traffic(sighting) => self.sight(&sighting),
            // ArduPlane reports item 0, its home, on coming to any place in GUIDED.
            Datum::Passed(0) => {}
            Datum::Passed(number) => {
                let place = self.route.get(usize::from(number)).and_then(Item::place);
                self.reports.extend(place.map(|it| Report::Passed(self.origin.to_map(it))));
            }
            Datum::Notice(notice) => self.reports.push_back(Report::Notice(notice)),
            Datum::Link(link) => self.reports.push_back(Report::Link(link)),
        }
    }

    fn sight(&mut self, other: &Sighting) {
        let (now_s, velocity) = (self.own.time_s, other.velocity / 1000.0);
        let position = self.origin.to_map(other.place) + velocity * other.age_s;
        let shown = self.traffic.remove(&other.icao);
        let slack = if shown.is_some() { LEAVING } else { 1.0 };
        let is_near = other.age_s <= SILENT_S
            && position.distance(self.origin.to_map(self.own.place)) <= RANGE_KM * slack
            && other.altitude_m.is_none_or(|m| (m - self.own.altitude_m).abs() <= BAND_M * slack);
        let is_as_foreseen = |it: &Shown| {
            let since_s = now_s - it.at_s;
            since_s < AHEAD_S / 2.0
                && position.distance(it.position + it.velocity * since_s) < OUT_KM
        };
        let shown = match shown {
            _ if !is_near => return self.reports.extend(shown.map(|it| Report::Gone(it.name))),
            Some(shown) if is_as_foreseen(&shown) => Shown { heard_s: now_s, ..shown },
            _ => {
                let name = shown.map_or_else(|| self.name_for(other), |it| it.name);
                let (threat, to) =
                    (Threat::new(&name, position, RADIUS_KM), position + velocity * AHEAD_S);
                self.reports.push_back(Report::Traffic { threat, to, over_s: AHEAD_S });
                Shown { name, position, velocity, at_s: now_s, heard_s: now_s }
            }
        };
        self.traffic.insert(other.icao, shown);
    }

    /// By its callsign, unless it has none of its own.
    fn name_for(&self, other: &Sighting) -> String {
        let name = format!("traffic {}", other.callsign);
        match other.callsign.is_empty() || self.traffic.values().any(|it| it.name == name) {
            true => format!("traffic {:06X}", other.icao),
            false => name,
        }
    }
}

//! What a map of a whole flight shows, gathered as its log is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::approaches::{Approach, Approaches};
use super::words::aircraft_words;
use crate::session::Picture;
use crate::world::{
    Environment, INSTANT_S, Point, Segment, Site, Trajectory, Units, Waypoint, Zone,
};

/// Among more hazards than this, only those that come within so many steps have a closest approach.
const FEW_HAZARDS: usize = 40;
const NEAR_STEPS: f64 = 3.0;
/// Further than any two places on the Earth.
const ANYWHERE_KM: f64 = 50_000.0;

/// One threat, over the time that it stood.
#[derive(Clone, Debug, PartialEq)]
pub struct Haunt {
    /// Its centre and radius at first, and after each change.
    pub circles: Vec<(Point, f64)>,
    pub from_s: f64,
    pub to_s: f64,
}

/// One aircraft's part.
#[derive(Clone, Debug)]
pub struct Flying {
    pub name: Option<String>,
    pub start: Point,
    pub track: Vec<Segment>,
    pub route: Arc<[Waypoint]>,
    pub approaches: Approaches,
}

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub units: Units,
    pub end_s: f64,
    pub fleet: Vec<Flying>,
    /// Each other flight, as far as it had gone.
    pub traffic: Vec<(String, Trajectory)>,
    /// Every hazard that ever stood, by name. A zone is as it last was.
    pub threats: BTreeMap<String, Haunt>,
    pub zones: BTreeMap<String, Zone>,
    /// The distance beyond which a hazard has no closest approach, if there is one.
    pub reach_km: Option<f64>,
}

impl Sketch {
    /// Takes in that a threat was so between two mission times.
    fn note(&mut self, site: &Site, from_s: f64, to_s: f64) {
        let new = || Haunt { circles: Vec::new(), from_s, to_s };
        let haunt = self.threats.entry(site.threat.name.clone()).or_insert_with(new);
        haunt.to_s = to_s;
        for circle in [from_s, to_s].map(|time_s| (site.centre_at(time_s), site.threat.radius_km)) {
            if haunt.circles.last() != Some(&circle) {
                haunt.circles.push(circle);
            }
        }
    }

    /// The closest that any aircraft came to a hazard.
    pub fn approach(&self, hazard: &str) -> Option<&Approach> {
        let each = self.fleet.iter().filter_map(|own| own.approaches.0.get(hazard));
        each.min_by(|a, b| a.km.total_cmp(&b.km))
    }
}

#[derive(Default)]
pub struct Sketcher {
    sketch: Sketch,
    /// The hazards at the last event.
    truth: Option<Arc<Environment>>,
    /// Each threat by its place among them, and the mission time since which it has been so.
    standing: Vec<Option<(Site, f64)>>,
    /// For each aircraft: its leg and its time at the last event, and its approaches up to then.
    fleet: Vec<(Arc<Trajectory>, f64, Approaches)>,
}

impl Sketcher {
    /// Takes in the flight after its next event.
    pub fn observe(&mut self, picture: &Picture) {
        let now_s = picture.clock.time_s;
        if self.truth.is_none() {
            let hazards = picture.truth.sites().count() + picture.truth.zones().len();
            let coming = picture.mission.script.len();
            let near_km = NEAR_STEPS * picture.mission.aircraft.step_km();
            self.sketch.reach_km = (hazards + coming > FEW_HAZARDS).then_some(near_km);
            self.take_up(&picture.truth, now_s);
        }
        let truth = self.truth.get_or_insert_with(|| picture.truth.clone());
        self.fleet.resize_with(picture.fleet.len(), Default::default);
        for ((leg, since_s, approaches), own) in self.fleet.iter_mut().zip(&picture.fleet) {
            let flown = leg.between(*since_s, own.progress.time_s);
            approaches.add(&flown, truth, self.sketch.reach_km.unwrap_or(ANYWHERE_KM));
            (*leg, *since_s) = (own.progress.trajectory.clone(), own.progress.time_s);
        }
        if truth.stamp() != picture.truth.stamp() {
            self.truth = Some(picture.truth.clone());
            self.take_up(&picture.truth, now_s);
        }
    }

    /// Notes the threats that are no longer as they were, and any new zones.
    fn take_up(&mut self, truth: &Environment, now_s: f64) {
        let places = truth.sites().last().map_or(0, |(place, _)| place + 1);
        self.standing.resize(places.max(self.standing.len()), None);
        for (place, standing) in self.standing.iter_mut().enumerate() {
            if standing.as_ref().map(|it| &it.0) != truth.site(place) {
                let old =
                    std::mem::replace(standing, truth.site(place).map(|it| (it.clone(), now_s)));
                // What was replaced in the same instant never stood.
                if let Some((site, from_s)) = old.filter(|(_, from_s)| now_s > from_s + INSTANT_S) {
                    self.sketch.note(&site, from_s, now_s);
                }
            }
        }
        for zone in truth.zones() {
            if self.sketch.zones.get(&zone.name) != Some(zone) {
                self.sketch.zones.insert(zone.name.clone(), zone.clone());
            }
        }
    }

    pub fn finish(mut self, last: &Picture) -> Sketch {
        for (site, from_s) in self.standing.iter().flatten() {
            self.sketch.note(site, *from_s, last.clock.time_s);
        }
        let fleet = last.fleet.iter().zip(self.fleet).enumerate();
        let fleet = fleet.map(|(place, (own, (.., approaches)))| Flying {
            name: aircraft_words(last, place),
            start: own.progress.start.position,
            track: own.progress.track().collect(),
            route: own.progress.route.clone(),
            approaches,
        });
        Sketch {
            units: last.mission.units,
            end_s: last.clock.time_s,
            fleet: fleet.collect(),
            traffic: last
                .mission
                .traffic
                .iter()
                .map(|it| (it.name.clone(), it.trajectory().between(0.0, last.clock.time_s)))
                .collect(),
            ..self.sketch
        }
    }
}

//! Missions from ground stations: QGroundControl plans and `QGC WPL` files.
//!
//! Each format is read into a [`Station`]'s items. Following those gives the route, and the route
//! and zones together give the scale.

mod item;
mod plan;
mod route;
mod scale;
mod station;
mod wpl;

use itertools::Itertools;

pub(super) use station::Station;

use super::check::default_name;
use super::draft::first_heading;
use super::{Draft, LatLon, limits};
use crate::input::{Kind, Problem, SourceText, count};
use crate::world::{Heading, Point, Pose, Turn, Waypoint, Zone};

const STRUCTURE_SCAN: &str = "structure scan";
const EMPTY_PATTERN: &str = "uncomputed pattern";

/// Values that take the place of a file's own, or of those chosen to suit it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    pub speed_mps: Option<f64>,
    pub step_s: Option<f64>,
    pub max_turn: Option<Turn>,
    pub radius_m: Option<f64>,
}

impl Overrides {
    pub(super) fn apply(&self, draft: &mut Draft) {
        let aircraft = &mut draft.aircraft;
        aircraft.speed_mps = self.speed_mps.unwrap_or(aircraft.speed_mps);
        aircraft.step_s = self.step_s.unwrap_or(aircraft.step_s);
        aircraft.max_turn = self.max_turn.unwrap_or(aircraft.max_turn);
        if let Some(metres) = self.radius_m {
            draft.route.iter_mut().for_each(|waypoint| waypoint.radius_km = metres / 1000.0);
        }
    }
}

/// For a ground-station file that holds a fence and no route, checks it and counts its zones.
pub fn count_fence_zones(source: &SourceText) -> Result<Option<usize>, Problem> {
    let station = Station::read(source)?;
    if station.is_flyable() || !station.has_fence() {
        return Ok(None);
    }
    Ok(Some(station.zones(station.origin())?.len()))
}

impl<'a> Station<'a> {
    /// Reads a plan or a list of waypoints, and follows its route.
    pub fn read(source: &'a SourceText) -> Result<Self, Problem> {
        let mut station = Self::empty(source);
        match source.kind() {
            Kind::Plan => plan::read(&mut station)?,
            Kind::Waypoints => wpl::read(&mut station)?,
            _ => return Err(source.wrong_kind("a ground-station file")),
        }
        station.route = route::follow(&station)?;
        Ok(station)
    }

    /// The origin of the map on which a flyable file is laid out.
    pub fn origin(&self) -> LatLon {
        self.start().unwrap_or_default()
    }

    /// The mission that flies this file's route among these zones. `notes` gains what was decided.
    pub fn draft(&self, zones: Vec<Zone>, overrides: &Overrides, notes: &mut Vec<String>) -> Draft {
        let origin = self.origin();
        let stops = &self.route.stops;
        let points: Vec<_> = std::iter::once(Point::ZERO)
            .chain(stops.iter().map(|stop| origin.to_map(stop.place)))
            .collect();
        let mut draft =
            Draft { name: default_name(self.source), origin: Some(origin), ..Draft::default() };
        draft.elevation_m = self.elevation_m;
        // A gentler turn needs a shorter step to keep the same turning circle.
        let agility = overrides
            .max_turn
            .map_or(1.0, |turn| (turn.degrees() / draft.aircraft.max_turn.degrees()).min(1.0));
        let step_m = scale::step_km(&points, &zones) * 1000.0;
        let speed_mps = overrides.speed_mps.unwrap_or_else(|| self.speed(&points, step_m, notes));
        draft.aircraft.speed_mps = speed_mps;
        draft.aircraft.step_s = scale::two_figures(step_m * agility / speed_mps)
            .clamp(*limits::STEP_S.start(), *limits::STEP_S.end());
        let radius_km = scale::two_figures(step_m * scale::RADIUS_STEPS) / 1000.0;
        draft.route = (stops.iter().zip(&points[1..]))
            .map(|(stop, &position)| Waypoint { name: stop.name.into(), position, radius_km })
            .collect();
        let suited_km = step_m / 1000.0 / draft.aircraft.max_turn.radians();
        overrides.apply(&mut draft);
        let turn_radius_km = draft.aircraft.turn_radius_km();
        if !zones.is_empty() && turn_radius_km > 1.2 * suited_km {
            let [given, suited] =
                [turn_radius_km, suited_km].map(|km| draft.units.distance_words(km));
            notes.push(format!(
                "The turning radius is {given} where {suited} suits the file, so the aircraft may be \
                 unable to keep to its zones."
            ));
        }
        let direct =
            Heading::from_degrees(first_heading(Point::ZERO, &draft.route).degrees().round());
        let heading = scale::start_heading(direct, turn_radius_km, &zones);
        Draft { start: Pose { position: Point::ZERO, heading }, zones, ..draft }
    }

    /// The stated speed that covers most of the route, as the aircraft has only one.
    fn speed(&self, points: &[Point], step_m: f64, notes: &mut Vec<String>) -> f64 {
        let legs = points.windows(2).map(|pair| pair[0].distance(pair[1]));
        let stated =
            self.route.stops.iter().zip(legs).filter_map(|(stop, km)| Some((stop.speed_mps?, km)));
        let sorted = stated.filter(|&(_, km)| km > 0.0).sorted_by(|a, b| a.0.total_cmp(&b.0));
        let speeds: Vec<_> = sorted
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) })
            .collect();
        let Some(&(mps, _)) = speeds.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            let mps = (step_m / 2.0).clamp(1.0, 20.0).round();
            notes.push(format!("The file gives no speed, so {mps} m/s is assumed."));
            return mps;
        };
        if speeds.len() > 1 {
            let all = count(speeds.len(), "speed");
            notes.push(format!(
                "Of {all}, {mps} m/s covers most of the route and is used for all of it."
            ));
        }
        mps
    }

    /// What became of the route, as sentences.
    pub fn route_notes(&self) -> Vec<String> {
        let route = &self.route;
        let mut notes = Vec::new();
        if self.home.is_none() {
            notes.push(
                "The file has no home position, so the flight starts at its first point.".into(),
            );
        }
        if route.jumps > 0 {
            notes.push(format!("Its jumps are unrolled: {} taken.", count(route.jumps, "jump")));
        }
        notes.extend(match route.endless_loops {
            0 => None,
            1 => Some("An endless loop is flown once.".into()),
            loops => Some(format!("{loops} endless loops are each flown once.")),
        });
        notes
    }

    /// What the file has and the mission does not, each with its count.
    pub fn not_carried_over(&self) -> Vec<String> {
        let mut things: Vec<_> = self.left_out.iter().map(|(noun, &n)| count(n, noun)).collect();
        let (unused, why) = match self.is_flyable() {
            true => (self.route.unreached, "that the route never comes to"),
            false => (self.places().count(), "in the fence file"),
        };
        things.extend((unused > 0).then(|| format!("{} {why}", count(unused, "navigation point"))));
        things
    }

    /// The file's own counts, as its ground station would give them.
    pub fn contents(&self) -> String {
        let points = count(self.places().count(), "navigation point");
        if self.route.returns_home { format!("{points} and a return to launch") } else { points }
    }

    /// Why a file that is not flyable is not.
    pub fn nothing_to_fly(&self) -> Problem {
        let add = "add waypoints in the ground station, and save it again";
        let (reason, remedy) = if self.has_fence() {
            let name = self.source.name();
            let remedy = format!("give its mission too, as in: wilco import MISSION \"{name}\"");
            return self.source.whole_problem("this is a fence with no mission to fly", remedy);
        } else if self.lacks_mission {
            ("the plan has no `mission` section", add)
        } else if self.left_out.contains_key(STRUCTURE_SCAN) {
            (
                "a structure scan stores no waypoints in the plan",
                "upload it to a vehicle and download it again as waypoints, or use a survey",
            )
        } else if self.left_out.contains_key(EMPTY_PATTERN) {
            let remedy = "open it in QGroundControl, and save it again";
            ("its pattern was saved without waypoints", remedy)
        } else if self.route.unreached > 0 {
            ("it returns or jumps before it reaches any waypoint", "check the order of its items")
        } else if self.places().next().is_some() {
            ("every waypoint is at the start", add)
        } else {
            ("it has no waypoint with a position", add)
        };
        self.source.whole_problem(format!("there is nothing to fly: {reason}"), remedy)
    }
}

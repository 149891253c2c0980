//! Missions from ground stations: QGroundControl plans, `QGC WPL` files and outlines of fences.
//!
//! Each format is read into a [`Station`]'s items. Following those gives the route, and the route,
//! the zones and the kind of vehicle together give the scale.

mod drafting;
mod item;
mod jumps;
mod outline;
mod plan;
mod route;
mod scale;
mod station;
mod together;
mod vehicle;
mod wpl;

pub(super) use station::Station;
pub use vehicle::VehicleKind;

use self::item::{Command, Ending, Goal, Item, Role, Spot};
use super::airspace::{Level, Line};
use crate::input::{Kind, Problem, SourceText, count};
use crate::world::Point;

const STRUCTURE_SCAN: &str = "structure scan";
const EMPTY_PATTERN: &str = "uncomputed pattern";

/// For a ground-station file that holds a fence and no route, checks it and counts its zones.
pub fn count_fence_zones(source: &SourceText) -> Result<Option<usize>, Problem> {
    let station = Station::read(source, None)?;
    if station.is_flyable() || !station.has_fence() {
        return Ok(None);
    }
    Ok(Some(station.zones((station.origin(), Point::ZERO), &mut Vec::new())?.len()))
}

impl<'a> Station<'a> {
    /// Reads a ground-station file, and follows its route as this kind of vehicle or the file's own.
    pub fn read(source: &'a SourceText, kind: Option<VehicleKind>) -> Result<Self, Problem> {
        let mut station = Self::empty(source);
        match source.kind() {
            Kind::Plan => plan::read(&mut station)?,
            Kind::Waypoints => wpl::read(&mut station)?,
            Kind::Outline => outline::read(&mut station)?,
            _ => return Err(source.wrong_kind("a ground-station file")),
        }
        station.followed(kind)
    }

    /// The flight along a line on a map, from its first point.
    pub fn along(
        source: &'a SourceText,
        line: &Line,
        kind: Option<VehicleKind>,
    ) -> Result<Self, Problem> {
        let mut station = Self::empty(source);
        station.home = line.places.first().copied();
        station.items.extend(line.places.iter().skip(1).map(|&place| {
            let command = Command::Go(Goal::at(Some(place), Role::Pass));
            Item { number: None, command, spot: Spot::File }
        }));
        let station = station.followed(kind)?;
        let still = || source.whole_problem("the line leads nowhere", "draw it through two places");
        Some(station).filter(Self::is_flyable).ok_or_else(still)
    }

    fn followed(mut self, kind: Option<VehicleKind>) -> Result<Self, Problem> {
        self.settle_kind(kind);
        self.route = route::follow(&self)?;
        Ok(self)
    }

    /// The heights at which the route is flown, as far as the file gives them.
    pub fn levels(&self) -> &[Level] {
        &self.route.levels
    }

    /// What became of the route, as sentences.
    pub fn route_notes(&self) -> Vec<String> {
        let route = &self.route;
        let waypoints = count(route.stops.len(), "waypoint");
        let mut notes = vec![format!("Imported {} as {waypoints}.", self.contents())];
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
        notes.extend(route.ending.and_then(|ending| {
            let place = match ending {
                Ending::Home => return None,
                Ending::Landing => "a landing that no take-off follows".into(),
                Ending::Loiter => "an unlimited loiter".into(),
                Ending::Termination => "the command that stops the flight".into(),
                Ending::NoSuchTag(tag) => {
                    format!("a jump to tag {tag}, which is not in the mission")
                }
            };
            Some(format!("The route ends at {place}."))
        }));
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
    fn contents(&self) -> String {
        let points = count(self.places().count(), "navigation point");
        if self.route.ending == Some(Ending::Home) {
            format!("{points} and a return to launch")
        } else {
            points
        }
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

//! What is known of a vehicle before its flight is opened, and the mission that is made of it.

use std::fmt::Write;
use std::path::PathBuf;

use itertools::Itertools;

use super::hearing::{Fix, Identity, Item};
use crate::input::{Flaw, Kind, Problem, SourceText, count};
use crate::mission::{
    self, Action, Airframe, Draft, LatLon, Mission, Opened, Overrides, VehicleKind,
    count_fence_zones,
};
use crate::world::{Aircraft, Heading, Lift, Point, Pose, Wind, Zone};

/// A turn point cannot wait for its answer, so a step must be long enough to give one in.
const STEP_S: f64 = 8.0;
/// The default stand-off. The guard keeps half of it, which still covers what the vehicle strays.
const STANDOFF_KM: f64 = 0.04;
/// This much of the autopilot's bank limit is left for regaining the path.
const SPARE_BANK_DEG: f64 = 10.0;
/// A wind that is measured at more than this share of the airspeed is not planned for.
const STRONGEST_WIND: f64 = 0.8;
/// Two zones whose bounds agree within this are one that was given twice.
const SAME_KM: f64 = 0.002;

/// A vehicle, where it is, and what it holds.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The link's address, or the log's name.
    pub(super) source: String,
    pub(super) identity: Option<Identity>,
    pub(super) fix: Fix,
    pub(super) speed_mps: f64,
    pub(super) bank_limit_deg: Option<f64>,
    pub(super) wind: Option<Wind>,
    pub(super) route: Vec<Item>,
    pub(super) fence: Vec<Item>,
    /// In a log, a place that stands in for a route where there is none.
    pub(super) track_end: Option<LatLon>,
    /// Sentences on what could not be had, and those that matter only if its own route is used.
    pub(super) notes: Vec<String>,
    pub(super) route_notes: Vec<String>,
}

impl Survey {
    /// The name of the one waypoint that is given to a log with no route.
    pub const TRACK_END: &str = "end of the track";

    /// The mission in some files or, where they have no route, along the vehicle's own. It starts where
    /// the vehicle is, at the vehicle's speed, and has the vehicle's fence too.
    pub fn mission(&self, files: &[PathBuf], overrides: &Overrides) -> Result<Opened, Problem> {
        let sources: Vec<_> = files.iter().map(mission::read).try_collect()?;
        let is_written = sources.iter().any(|it| it.kind() == Kind::Mission);
        let is_flyable = |wind: &Wind| wind.speed_mps < STRONGEST_WIND * self.speed_mps;
        let overrides = Overrides {
            speed_mps: Some(self.speed_mps),
            step_s: (!is_written).then_some(STEP_S),
            wind: overrides.wind.or(self.wind.filter(is_flyable)),
            vehicle: overrides.vehicle.or(self.kind().filter(|_| !is_written)),
            ..overrides.clone()
        };
        let mut notes = self.notes.clone();
        let mut opened = self.routed(sources, &overrides, &mut notes)?;
        opened.files.splice(0..0, files.iter().filter(|path| path.is_file()).cloned());

        let mut draft = Draft::clone(&opened.mission);
        if !draft.fleet.is_empty() {
            let cause = "this is one vehicle, but the mission is for a fleet";
            return Err(Problem::new(&self.source, cause, "give a mission with one [uav]"));
        }
        let origin = draft.origin.unwrap_or_else(|| {
            notes.push("The mission has no `origin`, so it starts where the vehicle was.".into());
            self.fix.place.to_earth(-draft.start.position)
        });
        self.add_fence(&mut draft, origin, &mut notes)?;
        self.fit(&mut draft, origin, &mut notes);
        draft.briefing = format!("{}\n\n{}", notes.join(" "), draft.briefing).trim().into();
        opened.notes.splice(0..0, notes);
        opened.mission = Mission::new(draft).map_err(|flaw| self.problem(flaw))?;
        Ok(opened)
    }

    fn kind(&self) -> Option<VehicleKind> {
        self.identity?.kind
    }

    fn problem(&self, flaw: Flaw) -> Problem {
        Problem::new(&self.source, flaw.cause, flaw.remedy)
    }

    fn routed(
        &self,
        mut sources: Vec<SourceText>,
        overrides: &Overrides,
        notes: &mut Vec<String>,
    ) -> Result<Opened, Problem> {
        let has_route = |source: &SourceText| match source.kind() {
            Kind::Mission => source.text().lines().any(begins_route),
            Kind::Plan | Kind::Waypoints => !matches!(count_fence_zones(source), Ok(Some(_))),
            _ => false,
        };
        let is_drill = |source: &SourceText| source.kind() == Kind::Mission;
        if sources.iter().any(has_route) {
            return Opened::from_sources(&sources, overrides);
        }
        // Only reading a map file tells whether it has a line to fly along.
        if !sources.iter().any(is_drill)
            && let Ok(opened) = Opened::from_sources(&sources, overrides)
        {
            return Ok(opened);
        }
        let (route, alone) = self.own_route(overrides, notes)?;
        let Some(drill) = sources.iter_mut().find(|it| is_drill(it)) else {
            sources.push(route);
            let mut opened = Opened::from_sources(&sources, overrides)?;
            if alone.mission.route.iter().all(|it| it.name == Self::TRACK_END) {
                // Nothing was imported.
                opened.notes.retain(|note| !alone.notes.contains(note));
            }
            let named = opened.mission.edited(|draft| {
                draft.name.clone_from(&alone.mission.name);
                draft
                    .route
                    .iter_mut()
                    .zip(&alone.mission.route)
                    .for_each(|(it, named)| it.name.clone_from(&named.name));
            });
            opened.mission = named.map_err(|flaw| self.problem(flaw))?;
            return Ok(opened);
        };
        *drill = with_route(drill, &alone.mission);
        notes.extend(alone.notes);
        Opened::from_sources(&sources, overrides)
    }

    /// The vehicle's route as a ground station would save it, and what is made of that alone.
    fn own_route(
        &self,
        overrides: &Overrides,
        notes: &mut Vec<String>,
    ) -> Result<(SourceText, Opened), Problem> {
        let has_home = self.identity.is_some_and(|it| it.is_ardupilot()) && !self.route.is_empty();
        let (home, items) = self.route.split_at(has_home.into());
        let home = home.first().copied().filter(|it| it.place().is_some());
        let here = Item::waypoint(0, self.fix.place);
        let bare = Overrides { authorised: Vec::new(), fences: Vec::new(), ..overrides.clone() };
        let open = |route: SourceText, end: Option<&str>| {
            let mut opened = Opened::from_sources(std::slice::from_ref(&route), &bare)?;
            let named = opened.mission.edited(|draft| {
                draft.name = self.title();
                draft.route.iter_mut().zip(end).for_each(|(it, name)| it.name = name.into());
            });
            opened.mission = named.map_err(|flaw| self.problem(flaw))?;
            Ok::<_, Problem>((route, opened))
        };
        let rows = [home.unwrap_or(here)].into_iter().chain(items.iter().copied());
        notes.extend(self.route_notes.iter().cloned());
        let own = open(self.file("route", rows), None);
        match (own, self.track_end) {
            (Ok(own), _) => {
                notes.push("The route is the vehicle's own.".into());
                Ok(own)
            }
            (Err(problem), Some(end)) => {
                let why = match items.is_empty() {
                    true => "The log holds no whole route".into(),
                    false => format!("The log's route cannot be used ({})", problem.cause),
                };
                notes.push(format!("{why}, so the end of the track stands in for one."));
                open(self.file("route", [here, Item::waypoint(1, end)]), Some(Self::TRACK_END))
            }
            (Err(_), None) if items.is_empty() => Err(Problem::new(
                &self.source,
                "no route was had from the vehicle",
                "upload one from a ground station, or name a mission",
            )),
            (Err(problem), None) => Err(problem),
        }
    }

    fn title(&self) -> String {
        match self.track_end {
            Some(_) => SourceText::new(&self.source, "").stem(),
            None => self.identity.map_or("Vehicle", |it| it.name()).into(),
        }
    }

    fn file(&self, what: &str, items: impl IntoIterator<Item = Item>) -> SourceText {
        let rows = items.into_iter().map(|item| item.row()).join("");
        SourceText::new(format!("the {what} in {}", self.source), format!("QGC WPL 110\n{rows}"))
    }

    /// Adds the zones of the vehicle's fence that the files do not have already.
    fn add_fence(
        &self,
        draft: &mut Draft,
        origin: LatLon,
        notes: &mut Vec<String>,
    ) -> Result<(), Problem> {
        if self.fence.is_empty() {
            return Ok(());
        }
        // The importer lays a fence out round the home of a route, so it is given one.
        let route = [Item::waypoint(0, origin), Item::waypoint(1, origin.to_earth(Point::Y))];
        let file = self.file("fence", route.into_iter().chain(self.fence.iter().copied()));
        let fence = match Opened::from_sources(&[file], &Overrides::default()) {
            Ok(opened) => opened.mission,
            Err(problem) if self.track_end.is_some() => {
                notes.push(format!("The log's fence cannot be used ({}).", problem.cause));
                return Ok(());
            }
            Err(problem) => return Err(problem),
        };
        let is_given = |zone: &&Zone| {
            let (low, high) = zone.shape.bounds();
            draft.zones.iter().filter(|it| it.keep == zone.keep).any(|given| {
                let (from, to) = given.shape.bounds();
                from.distance(low).max(to.distance(high)) < SAME_KM
            })
        };
        let new = fence.zones.iter().filter(|zone| !is_given(zone));
        let new = new.map(|zone| Zone { name: String::new(), ..zone.clone() }).collect_vec();
        if !new.is_empty() {
            notes.push(format!("The vehicle's fence adds {}.", count(new.len(), "zone")));
        }
        draft.zones.extend(new);
        Ok(())
    }

    /// Makes a mission's aircraft this one.
    fn fit(&self, draft: &mut Draft, origin: LatLon, notes: &mut Vec<String>) {
        let (position, heading) = (origin.to_map(self.fix.place), Heading::of(self.fix.velocity));
        (draft.origin, draft.start) = (Some(origin), Pose { position, heading });
        draft.airframe = Airframe::Ideal;
        let aircraft = &mut draft.aircraft;
        if aircraft.step_s == Aircraft::default().step_s {
            aircraft.step_s = STEP_S;
        }
        let usual = match self.kind() {
            Some(VehicleKind::Multirotor) => Lift::USUAL_ROTORS,
            _ => Lift::USUAL_WINGS,
        };
        aircraft.lift = Some(match (aircraft.lift.unwrap_or(usual), self.bank_limit_deg) {
            (Lift::Wings(own), Some(limit)) => {
                Lift::Wings(own.min((limit - SPARE_BANK_DEG).max(limit / 2.0)))
            }
            (lift, _) => lift,
        });
        let usual_km = STANDOFF_KM.max(draft.flown_aircraft().turn_radius_km() / 5.0);
        draft.standoff_km.get_or_insert(usual_km);
        if self.track_end.is_some() {
            if !draft.script.is_empty() {
                notes.push("The mission's events and faults are left out.".into());
            }
            (draft.script, draft.reliability, draft.endurance_s) = (Vec::new(), 1.0, None);
        } else if draft.script.iter().any(|cue| matches!(cue.action, Action::Freeze(_))) {
            notes.push("A freeze hides the screen, but the vehicle flies on.".into());
        }
    }
}

/// Whether a line of a mission file begins its waypoints.
fn begins_route(line: &str) -> bool {
    let rest = line.trim_start_matches(['[', ' ', '\t']).strip_prefix("waypoint");
    rest.is_some_and(|rest| rest.trim_start().starts_with([']', '=']))
}

/// A mission file that has no route, with another mission's. It goes last, so that lines keep their numbers.
fn with_route(drill: &SourceText, other: &Mission) -> SourceText {
    let (origin, mut text) = (other.origin.unwrap_or_default(), drill.text().to_owned());
    let pair = |place: LatLon| format!("lat_lon = [{}, {}]", place.latitude(), place.longitude());
    // Writing to a string cannot fail.
    if !text.lines().any(|line| line.trim_start().starts_with("[uav]")) {
        let _ = write!(text, "\n[uav]\n{}\n", pair(origin));
    }
    for waypoint in &other.route {
        let (name, place) = (&waypoint.name, pair(origin.to_earth(waypoint.position)));
        let km = waypoint.radius_km;
        let _ = write!(text, "\n[[waypoint]]\nname = {name:?}\n{place}\nradius_km = {km}\n");
    }
    SourceText::new(drill.name(), text)
}

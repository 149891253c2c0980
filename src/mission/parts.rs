//! Puts a mission together from its files: a route, and any fences, airspace and lists of threats.

use std::path::PathBuf;
use std::slice;

use itertools::Itertools;

use super::airspace::{Airspace, Flight, Heights, Level, fence_parts};
use super::file::{self, Beside, Written};
use super::import::Station;
use super::{Draft, LatLon, Mission, Overrides, fence, limits, threat_list};
use crate::input::{Kind, Problem, SourceText, Within, count, listed};
use crate::world::{Point, Zone};

const HOW_TO_AUTHORISE: &str = "If the flight may enter a zone, say so by --authorised \"NAME\".";

/// A mission, with the story of where it came from.
#[derive(Clone, Debug)]
pub struct Opened {
    pub mission: Mission,
    /// Sentences on what an import assumed or did not carry over. They are in its briefing too.
    pub notes: Vec<String>,
    /// Every published zone that does not count, with why, where the notes name only a few.
    pub left_out: Vec<String>,
    /// Every file that went into it, for watching. A built-in mission has none.
    pub files: Vec<PathBuf>,
}

impl Mission {
    /// Parses and checks a mission file. The files that it names are looked for beside it.
    pub fn parse(source: &SourceText) -> Result<Self, Problem> {
        source.expect(Kind::Mission)?;
        Ok(Opened::from_sources(slice::from_ref(source), &Overrides::default())?.mission)
    }
}

impl Opened {
    /// As [`open`](super::open), for files that are already read.
    pub fn from_sources(sources: &[SourceText], overrides: &Overrides) -> Result<Self, Problem> {
        let mut missions = sources.iter().filter(|source| source.kind() == Kind::Mission);
        let main = missions.next();
        if let (Some(first), Some(second)) = (main, missions.next()) {
            return Err(two_routes(first, second));
        }
        let (draft, mut beside) = match main.map(file::read).transpose()? {
            Some(Written { draft, beside }) => (Some(draft), beside),
            None => (None, Beside::default()),
        };
        for path in &overrides.fences {
            beside.fences.push(SourceText::read(path, limits::FILE_BYTES)?);
            beside.paths.push(path.clone());
        }
        let others = sources.iter().filter(|source| source.kind() != Kind::Mission);
        let mut parts = Parts::sort(others, &beside, overrides)?;
        let (main, draft) = match main.zip(draft) {
            Some((main, draft)) => (main, parts.around_written(main, draft)?),
            None => parts.imported()?,
        };
        parts.finish(main, draft)
    }
}

/// The files other than a Wilco mission, by the part that each plays, and what is said of them.
struct Parts<'a> {
    beside: &'a Beside,
    overrides: &'a Overrides,
    stations: Vec<Station<'a>>,
    airspace: Vec<Airspace<'a>>,
    /// Those whose polygons are to be kept in.
    fences: Vec<Airspace<'a>>,
    lists: Vec<&'a SourceText>,
    /// How many zones of the airspace files count.
    published: usize,
    notes: Vec<String>,
    airspace_notes: Vec<String>,
    left_out: Vec<String>,
    not_carried_over: Vec<String>,
}

impl<'a> Parts<'a> {
    fn sort(
        sources: impl Iterator<Item = &'a SourceText>,
        beside: &'a Beside,
        overrides: &'a Overrides,
    ) -> Result<Self, Problem> {
        let (mut stations, mut airspace, mut fences, mut lists) = (vec![], vec![], vec![], vec![]);
        // A file that is named twice would give each of its zones a twin.
        let given = beside.airspace.iter().chain(sources).map(|source| (source, false));
        let all = beside.fences.iter().map(|source| (source, true)).chain(given).collect_vec();
        for (place, &(source, is_fence)) in all.iter().enumerate() {
            let kind = source.kind();
            match kind {
                _ if kind.is_airspace()
                    && all[..place].iter().any(|it| it.0.text() == source.text()) => {}
                _ if kind.is_airspace() && is_fence => fences.push(Airspace::read(source)?),
                _ if kind.is_airspace() => airspace.push(Airspace::read(source)?),
                Kind::Plan | Kind::Waypoints | Kind::Outline => {
                    stations.push(Station::read(source, overrides.vehicle)?);
                }
                _ if is_fence => return Err(source.wrong_kind("a fence")),
                Kind::Table => lists.push(source),
                _ => return Err(source.wrong_kind(Kind::Mission)),
            }
        }
        if let Some(useless) = stations.iter().find(|it| !it.is_flyable() && !it.has_fence()) {
            return Err(useless.nothing_to_fly());
        }
        let [notes, airspace_notes, left_out] = Default::default();
        let not_carried_over = beside.unused.iter().cloned().collect();
        Ok(Self {
            beside,
            overrides,
            stations,
            airspace,
            fences,
            lists,
            published: 0,
            notes,
            airspace_notes,
            left_out,
            not_carried_over,
        })
    }

    /// A Wilco mission, with the zones of the files beside it.
    fn around_written(&mut self, main: &SourceText, mut draft: Draft) -> Result<Draft, Problem> {
        if let Some(second) = self.stations.iter().find(|station| station.is_flyable()) {
            return Err(two_routes(main, second.source));
        }
        self.check_authorised(main)?;
        if !(self.stations.is_empty() && self.airspace.is_empty() && self.fences.is_empty()) {
            let cause = "the mission has no place on the Earth, so a fence or airspace cannot be put \
                         on its map";
            let unplaced = || main.whole_problem(cause, "set `origin = [latitude, longitude]`");
            let origin = draft.origin.ok_or_else(unplaced)?;
            draft.zones.extend(self.zones((origin, draft.start.position), &[], None)?);
        }
        if self.overrides.vehicle.is_some() {
            self.notes.push("--vehicle is for imports: this mission gives its own [uav].".into());
        }
        self.overrides.apply(&mut draft).map_err(|flaw| main.locate(flaw))?;
        Ok(draft)
    }

    /// The mission of the ground-station files that have routes or, with none, of a line on a map.
    fn imported(&mut self) -> Result<(&'a SourceText, Draft), Problem> {
        let mut flown = self.stations.iter().positions(Station::is_flyable).collect_vec();
        if flown.is_empty() {
            let station = self.line()?;
            flown.push(self.stations.len());
            self.stations.push(station);
        }
        let first = &self.stations[flown[0]];
        let (main, origin, home_m) = (first.source, first.origin(), first.elevation_m);
        let levels =
            flown.iter().flat_map(|&place| self.stations[place].levels()).copied().collect_vec();
        self.check_authorised(main)?;
        if let [only] = flown[..] {
            self.notes = self.stations[only].route_notes();
            let zones = self.zones((origin, Point::ZERO), &levels, home_m)?;
            return Ok((main, self.stations[only].draft(zones, self.overrides, &mut self.notes)));
        }
        let zones = self.zones((origin, Point::ZERO), &levels, home_m)?;
        let stations = flown.iter().map(|&place| &self.stations[place]).collect_vec();
        Ok((main, Station::fleet(&stations, zones, self.overrides, &mut self.notes)))
    }

    /// The route along the line of the first file that has any.
    fn line(&mut self) -> Result<Station<'a>, Problem> {
        let Some(file) =
            self.airspace.iter_mut().chain(&mut self.fences).find(|it| !it.lines.is_empty())
        else {
            return Err(self.no_route());
        };
        if file.lines.len() > 1 {
            let names = file.lines.iter().map(|line| &*line.name).filter(|name| !name.is_empty());
            let cause = format!(
                "any of its {} could be the route {}",
                count(file.lines.len(), "line"),
                listed(names, 3)
            );
            let remedy = "save the route in a file of its own, and name that first";
            return Err(file.source.whole_problem(cause.trim_end(), remedy));
        }
        Station::along(file.source, &file.lines.remove(0), self.overrides.vehicle)
    }

    fn no_route(&self) -> Problem {
        match (self.stations.first(), self.airspace.first(), self.lists.first()) {
            (Some(fence), ..) => fence.nothing_to_fly(),
            (_, Some(Airspace { source, .. }), _) => source.whole_problem(
                "this has zones, but no route to fly",
                format!("give a mission too, as in: wilco run MISSION \"{}\"", source.name()),
            ),
            (.., Some(list)) => list.wrong_kind(Kind::Mission),
            _ => Problem::new("mission", "no file is named", "name one"),
        }
    }

    fn check_authorised(&self, main: &SourceText) -> Result<(), Problem> {
        let files = self.airspace.iter().collect_vec();
        Flight::check_authorised(&self.beside.authorised, &files)
            .map_err(|flaw| main.locate(flaw.key("authorised")))?;
        Flight::check_authorised(&self.overrides.authorised, &files)
            .map_err(|flaw| main.problem_near(None, flaw))
    }

    /// The zones of all the files, for a flight from `start` whose plan gives these heights.
    fn zones(
        &mut self,
        start @ (origin, position): (LatLon, Point),
        planned: &[Level],
        home_m: Option<f64>,
    ) -> Result<Vec<Zone>, Problem> {
        let mut zones = Vec::new();
        for station in &self.stations {
            zones.extend(station.zones(start, &mut self.notes)?);
        }
        for file in &self.fences {
            let each_alone = fence_parts(file, origin)?.into_iter().map(|part| vec![part]);
            zones.extend(fence::any_group(each_alone.collect(), start, &mut self.notes));
        }
        let (beside, overrides) = (self.beside, self.overrides);
        let ground_m = overrides.elevation_m.or(beside.elevation_m).or(home_m);
        let stated = overrides.height_m.or(beside.height_m).map(Level::Ground);
        let levels = stated.as_ref().map_or(planned, slice::from_ref);
        let flight = Flight {
            origin,
            heights: Heights::spanning(levels.iter().copied(), ground_m),
            is_ground_known: ground_m.is_some(),
            take_off: stated.is_none().then_some(position),
            authorised: &[&beside.authorised[..], &overrides.authorised].concat(),
        };
        let choice =
            flight.choose(&self.airspace.iter().filter(|it| it.has_zones()).collect_vec())?;
        self.published = choice.zones.len();
        zones.extend(choice.zones);
        (self.airspace_notes, self.left_out) = (choice.notes, choice.left_out);
        Ok(zones)
    }

    /// Adds the lists of threats and the notes, and checks the whole.
    fn finish(mut self, main: &SourceText, mut draft: Draft) -> Result<Opened, Problem> {
        let mut things = self.stations.iter().flat_map(Station::not_carried_over).collect_vec();
        things.extend(self.airspace.iter().chain(&self.fences).flat_map(Airspace::unused));
        things.append(&mut self.not_carried_over);
        for table in &self.lists {
            things.extend(threat_list::add(table, &mut draft)?);
        }
        if !things.is_empty() {
            self.notes.push(format!("Not carried over: {}.", things.join(", ")));
        }
        let own = if draft.briefing.is_empty() { &draft.summary } else { &draft.briefing };
        if !(self.notes.is_empty() && self.airspace_notes.is_empty()) {
            let paragraphs = [own.clone(), self.notes.join(" ")].into_iter();
            draft.briefing = paragraphs.chain(self.airspace_notes.clone()).join("\n\n");
        }
        let mut mission = Mission::new(draft).map_err(|flaw| match main.kind() {
            Kind::Mission => main.locate(flaw),
            _ => main.problem_near(None, flaw),
        })?;
        // Published zones come last.
        let first_published = mission.zones.len() - self.published;
        if self.published > 0
            && mission.held().any(|(_, zones)| zones.last() >= Some(&first_published))
        {
            mission.draft.briefing.insert_str(0, &format!("{HOW_TO_AUTHORISE}\n\n"));
            self.airspace_notes.push(HOW_TO_AUTHORISE.into());
        }
        let (notes, files) =
            ([self.notes, self.airspace_notes].concat(), self.beside.paths.clone());
        Ok(Opened { mission, notes, left_out: self.left_out, files })
    }
}

fn two_routes(first: &SourceText, second: &SourceText) -> Problem {
    second.whole_problem(
        format!("this has a route, and so has {}", first.name()),
        "give one mission file at a time; only ground-station files are flown together",
    )
}

//! From what a user names on the command line to a mission.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::file::{self, Written};
use super::import::Station;
use super::{LatLon, Mission, Overrides, builtins, limits, threat_list};
use crate::input::{Kind, Problem, SourceText, count, read_named};
use crate::world::Zone;

/// A mission, with the story of where it came from.
#[derive(Clone, Debug)]
pub struct Opened {
    pub mission: Mission,
    /// Sentences on what an import assumed or did not carry over. They are in its briefing too.
    pub notes: Vec<String>,
    /// Every file that went into it, for watching. A built-in mission has none.
    pub files: Vec<PathBuf>,
}

/// Loads a mission file, a ground-station file or, where no file has the name, a built-in mission.
pub fn load(name: impl AsRef<Path>) -> Result<Mission, Problem> {
    Ok(open(&[name], &Overrides::default())?.mission)
}

/// As [`load`], for one route together with any fences and CSV lists of threats, in any order.
pub fn open(names: &[impl AsRef<Path>], overrides: &Overrides) -> Result<Opened, Problem> {
    let sources: Vec<_> = names.iter().map(read).try_collect()?;
    let mut opened = Opened::from_sources(&sources, overrides)?;
    let paths = names.iter().map(|name| name.as_ref().to_path_buf());
    opened.files.splice(0..0, paths.filter(|path| path.is_file()));
    Ok(opened)
}

/// The text of a file or, where no file has the name, of a built-in mission.
pub fn read(name: impl AsRef<Path>) -> Result<SourceText, Problem> {
    let builtins = builtins().into_iter().map(|builtin| (builtin.name, builtin.text));
    read_named(name.as_ref(), "mission", builtins, limits::FILE_BYTES)
}

/// The files, by the part that each plays.
#[derive(Default)]
struct Parts<'a> {
    written: Vec<&'a SourceText>,
    stations: Vec<Station<'a>>,
    lists: Vec<&'a SourceText>,
}

impl Opened {
    /// As [`open`], for files that are already read.
    pub fn from_sources(sources: &[SourceText], overrides: &Overrides) -> Result<Self, Problem> {
        let mut parts = Parts::default();
        for source in sources {
            match source.kind() {
                Kind::Mission => parts.written.push(source),
                Kind::Plan | Kind::Waypoints => parts.stations.push(Station::read(source)?),
                Kind::Table => parts.lists.push(source),
                _ => return Err(source.wrong_kind(Kind::Mission)),
            }
        }
        let main = parts.route_source()?;
        let mut notes = Vec::new();
        let imported = parts.stations.iter().find(|station| station.is_flyable());
        let Written { mut draft, list, unused } = match imported {
            Some(station) => {
                notes = station.route_notes();
                let draft = station.draft(parts.zones(station.origin())?, overrides, &mut notes);
                Written { draft, list: None, unused: None }
            }
            None => parts.written_with_fences(main, overrides)?,
        };
        let mut left_out: Vec<_> =
            parts.stations.iter().flat_map(Station::not_carried_over).chain(unused).collect();
        for table in &parts.lists {
            left_out.extend(threat_list::add(table, &mut draft)?);
        }
        if !left_out.is_empty() {
            notes.push(format!("Not carried over: {}.", left_out.join(", ")));
        }
        if let Some(station) = imported {
            let waypoints = count(draft.route.len(), "waypoint");
            notes.insert(0, format!("Imported {} as {waypoints}.", station.contents()));
        }
        draft.briefing = [draft.briefing, notes.join(" ")].join("\n\n");
        let mission = Mission::new(draft).map_err(|flaw| match imported {
            Some(_) => main.problem_near(None, flaw),
            None => main.locate(flaw),
        })?;
        Ok(Self { mission, notes, files: list.into_iter().collect() })
    }
}

impl<'a> Parts<'a> {
    /// The one file that has a route. Every other ground-station file must have a fence.
    fn route_source(&self) -> Result<&'a SourceText, Problem> {
        let (flyable, others): (Vec<_>, Vec<_>) =
            self.stations.iter().partition(|station| station.is_flyable());
        if let Some(useless) = others.iter().find(|station| !station.has_fence()) {
            return Err(useless.nothing_to_fly());
        }
        let mut routes =
            self.written.iter().copied().chain(flyable.iter().map(|station| station.source));
        match (routes.next(), routes.next(), others.first(), self.lists.first()) {
            (Some(only), None, ..) => Ok(only),
            (Some(first), Some(second), ..) => Err(second.whole_problem(
                format!("this has a route, and so has {}", first.name()),
                "give one mission at a time, with its fences and lists of threats",
            )),
            (None, _, Some(fence), _) => Err(fence.nothing_to_fly()),
            (None, _, None, Some(list)) => Err(list.wrong_kind(Kind::Mission)),
            (None, _, None, None) => Err(Problem::new("mission", "no file is named", "name one")),
        }
    }

    fn zones(&self, origin: LatLon) -> Result<Vec<Zone>, Problem> {
        self.stations.iter().map(|station| station.zones(origin)).flatten_ok().collect()
    }

    /// A Wilco mission, with the fences that were given beside it.
    fn written_with_fences(
        &self,
        source: &SourceText,
        overrides: &Overrides,
    ) -> Result<Written, Problem> {
        let mut written = file::read(source)?;
        let draft = &mut written.draft;
        if !self.stations.is_empty() {
            let cause =
                "the mission has no place on the Earth, so a fence cannot be put on its map";
            let unplaced = || source.whole_problem(cause, "set `origin = [latitude, longitude]`");
            draft.zones.extend(self.zones(draft.origin.ok_or_else(unplaced)?)?);
        }
        overrides.apply(draft);
        Ok(written)
    }
}

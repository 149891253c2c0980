//! `wilco check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::import::Loading;
use super::warnings::warnings;
use crate::autopilot::{Autopilot, Traces};
use crate::input::{Kind, Problem, SourceText, Table, Within, count, plain};
use crate::log::Log;
use crate::mission::{self, Airframe, Mission, Opened, Overrides};
use crate::pilot::{MAX_TREE_BYTES, Rulebook};
use crate::training::course::{Course, idle_faults};
use crate::training::habits::Habits;
use crate::vehicle::Jet;

/// Say what is wrong with missions, trees and Wilco's other files
///
/// Each file is told apart by what is in it, and checked by itself: missions, ground-station files,
/// airspace, lists of threats, trees, courses, clones, traces and logs. A mission is checked with the
/// airspace files that follow it. The exit status is 1 if any has an error.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco check centre-line
  wilco check survey.plan zones.kmz --height-m 100")]
pub struct Args {
    /// Files, or the names of built-in missions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    loading: Loading,
}

/// The most events that one warning names.
const NAMED_EVENTS: usize = 8;

/// What a good file holds, and what in it is doubtful.
struct Checked {
    contents: String,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl From<String> for Checked {
    fn from(contents: String) -> Self {
        Self { contents, notes: Vec::new(), warnings: Vec::new() }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (mut stdout, mut stderr) = (io::stdout(), io::stderr());
    let mut problems = 0;
    let overrides = args.loading.overrides();
    for (place, path) in args.files.iter().enumerate() {
        let name = plain(&path.display().to_string());
        match check(path, &args.files[place + 1..], &overrides) {
            Ok(Checked { contents, notes, warnings }) => {
                writeln!(stdout, "{name}: ok: {}", plain(&contents))?;
                notes
                    .iter()
                    .try_for_each(|note| writeln!(stderr, "note: {name}: {}", plain(note)))?;
                warnings
                    .iter()
                    .try_for_each(|text| writeln!(stderr, "warning: {name}: {}", plain(text)))?;
            }
            Err(problem) if args.files.len() == 1 => return Err(problem.into()),
            Err(problem) => {
                problems += 1;
                writeln!(stderr, "error: {problem}")?;
            }
        }
    }
    anyhow::ensure!(problems == 0, "{problems} of {} failed", count(args.files.len(), "file"));
    Ok(())
}

fn check(path: &Path, later: &[PathBuf], overrides: &Overrides) -> Result<Checked, Problem> {
    let source = match Kind::of_file(path) {
        Some(Kind::Log) => return check_log(path),
        Some(Kind::Tree) => SourceText::read(path, MAX_TREE_BYTES)?,
        Some(Kind::Table) => SourceText::read(path, Traces::BYTE_LIMIT)?,
        _ => mission::read(path)?,
    };
    let as_mission = |source| check_mission(source, airspace_after(later), overrides);
    let contents = match source.kind() {
        Kind::Mission => return as_mission(source),
        kind if kind.is_airspace() => match mission::summarise(&source)? {
            it if it.has_route && !it.has_zones => return as_mission(source),
            it => it.contents,
        },
        Kind::Plan | Kind::Waypoints | Kind::Outline => {
            match mission::count_fence_zones(&source)? {
                Some(zones) => {
                    format!("a fence of {}, to give with its mission", count(zones, "zone"))
                }
                None => return as_mission(source),
            }
        }
        Kind::Tree => {
            format!("a tree of {}", count(Rulebook::parse(&source)?.tree().rules().len(), "rule"))
        }
        Kind::Habits => Habits::parse(&source)?.summary(),
        Kind::Course => return check_course(&Course::parse(&source, path.parent())?),
        Kind::Autopilot => Autopilot::parse(&source)?.summary(),
        Kind::Table => check_table(&source)?,
        _ => return Err(source.wrong_kind("a file that can be checked")),
    };
    Ok(contents.into())
}

fn check_table(source: &SourceText) -> Result<String, Problem> {
    let table = Table::parse(source, &["aileron", "turn_deg"])?;
    if table.find(&["aileron"])?.is_some() {
        Ok(Traces::parse(source)?.summary())
    } else if table.find(&["turn_deg"])?.is_some() {
        let cause = "this is a table of examples, whose columns depend on the tree to be made";
        Err(source.whole_problem(cause, "`wilco train --examples` checks it"))
    } else {
        Ok(format!("a list of {}", count(mission::count_threats(source)?, "threat")))
    }
}

/// The files of zones that come next. One that has an error gets it in its own turn.
fn airspace_after(later: &[PathBuf]) -> impl Iterator<Item = SourceText> {
    let has_zones = |it: &SourceText| mission::summarise(it).is_ok_and(|it| it.has_zones);
    later.iter().map_while(move |path| {
        Kind::of_file(path).filter(|kind| !matches!(kind, Kind::Log | Kind::Tree | Kind::Table))?;
        mission::read(path).ok().filter(has_zones)
    })
}

fn check_mission(
    source: SourceText,
    airspace: impl Iterator<Item = SourceText>,
    overrides: &Overrides,
) -> Result<Checked, Problem> {
    let sources = [source].into_iter().chain(airspace).collect_vec();
    let (source, Opened { mission, notes, left_out, .. }) =
        (&sources[0], Opened::from_sources(&sources, overrides)?);
    if mission.airframe == Airframe::F16
        && let Err(unflyable) = Jet::new(mission.aircraft, mission.seed)
    {
        return Err(source.locate(unflyable.key("airframe").key("uav")));
    }
    let contents = format!("mission \"{}\": {}", mission.name, mission.contents());
    Ok(Checked { contents, notes: [notes, left_out].concat(), warnings: doubts(&mission)? })
}

fn check_course(course: &Course) -> Result<Checked, Problem> {
    let mut warnings = course.warnings();
    for mission in course.missions() {
        warnings.extend(doubts(mission)?.iter().map(|doubt| format!("{}: {doubt}", mission.name)));
    }
    warnings.extend(course.rehearse(&Rulebook::builtin()?)?);
    Ok(Checked { warnings, ..format!("course \"{}\": {}", course.name, course.contents()).into() })
}

fn doubts(mission: &Mission) -> Result<Vec<String>, Problem> {
    let mut warnings = warnings(mission, true);
    let idle = idle_faults(mission, Rulebook::builtin()?)?;
    let named =
        |&place: &usize| format!("{} (`{}`)", place + 1, mission.script[place].action.key());
    let (first, others) = idle.split_at(idle.len().min(NAMED_EVENTS));
    let list = first
        .iter()
        .map(named)
        .chain((!others.is_empty()).then(|| format!("and {} more", others.len())))
        .join(", ");
    warnings.extend(match idle.len() {
        0 => None,
        1 => Some(format!("event {list} never changes the advice; put it nearer the route, or make it last longer")),
        _ => Some(format!("events {list} never change the advice; put them nearer the route, or make them last longer")),
    });
    Ok(warnings)
}

fn check_log(path: &Path) -> Result<Checked, Problem> {
    let log = Log::open(path)?;
    let contents =
        format!("a log of \"{}\", flown by {}", log.header().mission, log.header().operator);
    Ok(Checked { warnings: log.health().warnings(), ..contents.into() })
}

//! `wilco check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::input::{Kind, Problem, Source, count, plain};
use crate::mission::{self, Opened, Overrides};

/// Say what is wrong with missions, trees and Wilco's other files
///
/// Each file is told apart by what is in it, and checked by itself: missions, ground-station files,
/// lists of threats, trees, courses, clones and traces. The exit status is 1 if any has an error.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco check centre-line")]
pub struct Args {
    /// Files, or the names of built-in missions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// What a good file holds, and what in it is doubtful.
struct Verdict {
    contents: String,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl From<String> for Verdict {
    fn from(contents: String) -> Self {
        Self { contents, notes: Vec::new(), warnings: Vec::new() }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (mut stdout, mut stderr) = (io::stdout(), io::stderr());
    let mut problems = 0;
    for path in &args.files {
        let name = plain(&path.display().to_string());
        match check(path) {
            Ok(Verdict { contents, notes, warnings }) => {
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

fn check(path: &Path) -> Result<Verdict, Problem> {
    let source = mission::read(path)?;
    match source.kind() {
        Kind::Mission => check_mission(source),
        Kind::Plan | Kind::Waypoints => match mission::count_fence_zones(&source)? {
            Some(zones) => {
                Ok(format!("a fence of {}, to give with its mission", count(zones, "zone")).into())
            }
            None => check_mission(source),
        },
        Kind::Table => {
            Ok(format!("a list of {}", count(mission::count_threats(&source)?, "threat")).into())
        }
        _ => Err(source.wrong_kind("a file that can be checked")),
    }
}

fn check_mission(source: Source) -> Result<Verdict, Problem> {
    let Opened { mission, notes, .. } = Opened::from_sources(&[source], &Overrides::default())?;
    let contents = format!("mission \"{}\": {}", mission.name, mission.contents());
    Ok(Verdict { contents, notes, warnings: mission.warnings() })
}

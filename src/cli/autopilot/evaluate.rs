//! `wilco autopilot evaluate`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::{Missions, read_traces};
use crate::autopilot::{
    Autopilot, Control, Demonstrator, Deviation, Likeness, Performance, Task, Traces, Trial,
};
use crate::cli::out::write_table;
use crate::cli::progress;
use crate::cli::row::write_json;
use crate::input::{count, plain};

/// Fly clones on missions that they have not seen, beside the simulated demonstrator.
///
/// The first table gives mean absolute deviations from the goals. The second compares the Coarse
/// and Refined Decisions with what the demonstrator did on the held-out half.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  wilco autopilot evaluate --all
  wilco autopilot evaluate me.toml --json")]
pub struct Args {
    /// Clone files, or shipped clones: clauses, multivariate, univariate or direct
    #[arg(value_name = "CLONE", default_value = Autopilot::shipped()[0])]
    clones: Vec<PathBuf>,
    /// Every shipped clone
    #[arg(long, conflicts_with = "clones")]
    all: bool,
    /// Compare the decisions with this trace rather than the demonstrator's. May be repeated
    #[arg(long = "trace", value_name = "FILE")]
    traces: Vec<PathBuf>,
    #[command(flatten)]
    missions: Missions,
    /// Print one JSON object a clone
    #[arg(long)]
    json: bool,
}

/// One pilot on one half.
#[derive(Clone, Copy, Serialize)]
struct Flying {
    #[serde(flatten)]
    deviation: Deviation,
    inside_envelope: f64,
    corrections_per_minute: f64,
}

/// A clone and the demonstrator on one half.
#[derive(Serialize)]
struct Half {
    missions: usize,
    completed: usize,
    clone: Flying,
    demonstrator: Flying,
}

#[derive(Serialize)]
struct Evaluation {
    name: String,
    #[serde(flatten)]
    held_out: Half,
    training: Half,
    size: usize,
    size_unit: &'static str,
    aileron: Option<Likeness>,
    elevator: Option<Likeness>,
}

impl From<Performance> for Flying {
    fn from(flown: Performance) -> Self {
        Self {
            deviation: flown.deviation(),
            inside_envelope: flown.inside_envelope(),
            corrections_per_minute: flown.corrections_per_minute(),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = if args.all { Autopilot::shipped().map(PathBuf::from).into() } else { args.clones };
    let clones: Vec<_> = paths.iter().map(Autopilot::load).collect::<Result<_, _>>()?;
    let halves = [args.missions.training(), args.missions.held_out()];
    let traces = match args.traces.as_slice() {
        [] => Traces::demonstrate(&halves[1]),
        paths => read_traces(paths)?,
    };
    let demonstrated = halves.each_ref().map(|tasks| Trial::fly_all(tasks, Demonstrator::new));
    let half = |autopilot: &Autopilot, tasks: &[Task], demonstrated: Performance| {
        let flown = autopilot.fly(tasks);
        let (missions, completed) = (flown.missions, flown.completed);
        Half { missions, completed, clone: flown.into(), demonstrator: demonstrated.into() }
    };
    let bar = progress::bar("Flying", clones.len());
    let evaluate = |(path, autopilot): (&PathBuf, &Autopilot)| {
        let likeness = autopilot.likeness(&traces.flights);
        Evaluation {
            name: plain(&path.to_string_lossy()),
            training: half(autopilot, &halves[0], demonstrated[0]),
            held_out: half(autopilot, &halves[1], demonstrated[1]),
            size: autopilot.size(),
            size_unit: autopilot.encoding.size_unit(),
            aileron: likeness.map(|both| both[0]),
            elevator: likeness.map(|both| both[1]),
        }
    };
    let evaluations: Vec<_> = bar.wrap_iter(paths.iter().zip(&clones)).map(evaluate).collect();
    drop(bar);

    let mut stdout = io::stdout().lock();
    if args.json {
        return Ok(evaluations.iter().try_for_each(|each| write_json(&mut stdout, each))?);
    }
    write_flying(&mut stdout, &evaluations, demonstrated)?;
    Ok(write_likeness(&mut stdout, &evaluations)?)
}

/// As the paper's Table 1.
fn write_flying(
    to: &mut impl Write,
    all: &[Evaluation],
    demonstrated: [Performance; 2],
) -> io::Result<()> {
    let missions = demonstrated[0].missions;
    let row = |name: &str, completed: usize, halves: [Flying; 2]| {
        let [a, b] = halves.map(|half| half.deviation);
        vec![
            name.to_owned(),
            format!("{completed} of {}", 2 * missions),
            format!("{:.1} {:5.1}", a.altitude_ft, b.altitude_ft),
            format!("{:.0} {:4.0}", a.climb_fpm, b.climb_fpm),
            format!("{:.2} {:5.2}", a.bank_deg, b.bank_deg),
            format!("{:.1}%", 100.0 * halves[1].inside_envelope),
        ]
    };
    let clones = all.iter().map(|Evaluation { name, training, held_out, .. }| {
        row(name, training.completed + held_out.completed, [training.clone, held_out.clone])
    });
    let completed = demonstrated[0].completed + demonstrated[1].completed;
    let teacher = row("demonstrator", completed, demonstrated.map(Flying::from));
    let half = count(missions, "mission");
    writeln!(to, "Mean absolute deviations on {half} for training, then {missions} held out.\n")?;
    let headings = ["", ">completed", ">altitude ft", ">climb ft/min", ">bank deg", ">in envelope"];
    write_table(to, &headings, &clones.chain([teacher]).collect::<Vec<_>>())
}

/// As the paper's Tables 2 and 3.
fn write_likeness(to: &mut impl Write, all: &[Evaluation]) -> io::Result<()> {
    let mut rows = Vec::new();
    for each in all {
        let mut lead = vec![each.name.clone(), format!("{} {}", each.size, each.size_unit)];
        for (control, likeness) in Control::BOTH.into_iter().zip([each.aileron, each.elevator]) {
            let mut row = std::mem::replace(&mut lead, vec![String::new(); 2]);
            row.extend(likeness.into_iter().flat_map(|likeness| {
                [
                    control.to_string(),
                    likeness.coarse_size.to_string(),
                    format!("{:.1}%", 100.0 * likeness.error_rate),
                    likeness.refined_size.to_string(),
                    format!("{:.2e}", likeness.rmse),
                ]
            }));
            rows.extend(row.iter().any(|cell| !cell.is_empty()).then_some(row));
        }
    }
    writeln!(to)?;
    let headings = ["", "size a stage", "control", ">coarse", ">errors", ">refined", ">RMSE"];
    write_table(to, &headings, &rows)
}

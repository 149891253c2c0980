//! `wilco autopilot train`.

use std::io::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;

use super::{Missions, read_traces};
use crate::autopilot::{Model, Recipe, TRAINING_STEPS, Traces, Trained, train};
use crate::cli::out::Out;
use crate::cli::progress;
use crate::input::count;
use crate::learn::correction::Encoding;
use crate::world::duration_words;

/// Train a clone on traces, and write it as TOML.
///
/// Traces flown in Wilco's airframe are tuned by flying each candidate clone there. Traces from
/// another simulator keep the timing that they show.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  wilco autopilot train me.csv more.csv --out me.toml
  wilco autopilot train --encoding multivariate --out simulated.toml")]
pub struct Args {
    /// CSV traces. With none, the simulated demonstrator flies the training half
    #[arg(value_name = "TRACE")]
    traces: Vec<PathBuf>,
    /// How the rules are written
    #[arg(long, value_enum, default_value_t = Encoding::Clauses)]
    encoding: Encoding,
    /// Train the baseline: from the situation straight to the control's position
    #[arg(long)]
    direct: bool,
    #[command(flatten)]
    missions: Missions,
    #[command(flatten)]
    out: Out,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let tasks = args.missions.training();
    let (traces, pilot) = match args.traces.as_slice() {
        [] => (Traces::demonstrate(&tasks), " by the simulated demonstrator"),
        paths => (read_traces(paths)?, ""),
    };
    let tasks = if traces.native { tasks.as_slice() } else { &[] };
    let model = if args.direct { Model::Direct } else { Model::Incremental };
    let bar = progress::bar("Tuning", TRAINING_STEPS);
    let recipe = Recipe { model, encoding: args.encoding, tasks };
    let Trained { mut autopilot, pooled } = train(&traces.flights, recipe, &|| bar.inc(1))?;
    drop(bar);

    let teacher = traces.performance();
    let seed = args.missions.seed;
    let tuning = match tasks.len() {
        0 => "in another simulator, with the timing that they show".to_owned(),
        n => format!("and tuned by flying {} of seed {seed}", count(n, "training mission")),
    };
    let (flights, time) = (count(teacher.missions, "flight"), duration_words(teacher.seconds()));
    autopilot.origin = format!("Learnt from {flights} ({time}){pilot} {tuning}.");
    args.out.write_text(&autopilot.text()?)?;

    let mut stderr = io::stderr();
    writeln!(stderr, "Trained {}.\n{}", autopilot.summary(), autopilot.origin)?;
    for (control, stages) in &pooled.into_iter().chunk_by(|&(control, _)| control) {
        let stages = stages.map(|(_, stage)| stage.key()).join(", ");
        writeln!(stderr, "Corrections were few, so all stages taught the {control} in: {stages}.")?;
    }
    writeln!(stderr, "The pilot was {teacher}.")?;
    if !tasks.is_empty() {
        let flown = autopilot.fly(tasks);
        let (completed, all) = (flown.completed, count(flown.missions, "mission"));
        writeln!(stderr, "The clone is {flown}.\nIt completes {completed} of {all}.")?;
    }
    Ok(())
}

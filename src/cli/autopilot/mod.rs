//! `wilco autopilot`, one file a subcommand.

mod drive;
mod evaluate;
mod record;
mod rules;
mod train;
mod validate;

use std::path::PathBuf;

use crate::autopilot::{Autopilot, HALF, Task, Traces};
use crate::input::{Problem, SourceText};

/// Clone a pilot: record flights, train an autopilot on them, measure it and read its rules.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  wilco autopilot record --out me.csv
  wilco autopilot train me.csv --out me.toml
  wilco autopilot evaluate me.toml")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

commands! {
    Record: record,
    Train: train,
    Evaluate: evaluate,
    Rules: rules,
    Drive: drive,
    Validate: validate,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.command.run()
}

/// The clone that a subcommand works with.
#[derive(Debug, clap::Args)]
struct Chosen {
    /// A clone file, or a shipped clone: clauses, multivariate, univariate or direct
    #[arg(value_name = "CLONE", default_value = Autopilot::shipped()[0])]
    path: PathBuf,
}

/// Which generated missions are flown.
#[derive(Debug, clap::Args)]
struct Missions {
    /// How many missions there are in each half
    #[arg(long, value_name = "N", default_value_t = HALF as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    missions: u16,
    /// Seeds the missions, their turbulence and the simulated demonstrator
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Missions {
    fn training(&self) -> Vec<Task> {
        Task::training(self.seed).take(self.missions.into()).collect()
    }

    fn held_out(&self) -> Vec<Task> {
        Task::held_out(self.seed).take(self.missions.into()).collect()
    }
}

/// The flights of all these files together.
fn read_traces(paths: &[PathBuf]) -> Result<Traces, Problem> {
    let mut all = Traces { flights: Vec::new(), native: true };
    for path in paths {
        let traces = Traces::parse(&SourceText::read(path, Traces::BYTE_LIMIT)?)?;
        all.native &= traces.native;
        all.flights.extend(traces.flights);
    }
    Ok(all)
}

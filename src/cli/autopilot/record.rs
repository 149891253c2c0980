//! `wilco autopilot record`.

use std::io::{self, Write};

use anyhow::ensure;
use clap::error::ErrorKind;

use super::Missions;
use crate::autopilot::Traces;
use crate::cli::out::Out;
use crate::ui::cockpit::HandFlying;
use crate::ui::{Terminal, Theme};

/// Fly by keyboard on an instrument panel, and keep the traces as CSV.
///
/// Each mission is a turn each way between level stretches. Quit whenever you like: what you have
/// flown is kept, but for any flight that crashed.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  wilco autopilot record --out me.csv
  wilco autopilot record --simulated --missions 10 --out simulated.csv")]
pub struct Args {
    /// Have the simulated demonstrator fly, with no terminal
    #[arg(long)]
    simulated: bool,
    #[command(flatten)]
    missions: Missions,
    #[command(flatten)]
    out: Out,
    /// Draw with ASCII characters only
    #[arg(long, conflicts_with = "simulated")]
    ascii: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let tasks = args.missions.training();
    if args.simulated {
        return save(&Traces::demonstrate(&tasks), &args.out);
    }
    if args.out.out.is_none() {
        let remedy = "say where to keep your flights with --out FILE, or add --simulated\n";
        return Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, remedy).into());
    }
    ensure!(Terminal::is_possible(), "flying by keyboard needs a terminal; try --simulated");
    let mut cockpit = HandFlying::new(tasks);
    let ended = Terminal::open(Theme::detect(args.ascii))?.run(&mut cockpit);
    // A dropped line loses nothing that was flown.
    let traces = cockpit.into_traces();
    if traces.flights.is_empty() {
        let _ = writeln!(io::stderr(), "No flight was kept, so no file was written.");
    } else {
        save(&traces, &args.out)?;
    }
    Ok(ended?)
}

fn save(traces: &Traces, out: &Out) -> anyhow::Result<()> {
    out.write(|to| traces.write(to))?;
    let _ = writeln!(io::stderr(), "Recorded {}.", traces.summary());
    Ok(())
}

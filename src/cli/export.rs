//! `wilco export`: a log in another tool's format.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use super::out::Out;
use super::progress;
use crate::input::plain;
use crate::log::export::{Error, Format, export};

const MB: u64 = 1_000_000;

/// Convert a flight's log to CSV, GeoJSON or Tacview ACMI.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco export flight.jsonl --format geojson > flight.geojson
  wilco export flight.jsonl --out flight.acmi")]
pub struct Args {
    /// The log
    log: PathBuf,
    /// What to convert it to [default: the ending of --out, or csv]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    out: Out,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let by_ending = || Format::from_str(args.out.out.as_ref()?.extension()?.to_str()?, true).ok();
    let format = args.format.or_else(by_ending).unwrap_or(Format::Csv);
    // A bar would be torn by an export that goes to the same terminal.
    let is_shown = args.out.out.is_some() || !io::stdout().is_terminal();
    let bar = progress::bar(
        "exporting, MB",
        args.log.metadata().map_or(0, |log| log.len() / MB) as usize,
    );
    let progress = |bytes| {
        if is_shown && bytes / MB > bar.position() {
            bar.set_position(bytes / MB);
        }
    };
    let mut exported = Ok(Vec::new());
    let written = args.out.write(|out| match export(&args.log, format, out, &progress) {
        Err(Error::Output(error)) => Err(error),
        // Any failure keeps half an export from passing for a whole one.
        result => {
            exported = result;
            exported.as_ref().map(drop).map_err(|_| io::ErrorKind::InvalidData.into())
        }
    });
    drop(bar);
    let warnings = exported?;
    written?;
    for warning in warnings {
        writeln!(io::stderr(), "warning: {}: {warning}", plain(&args.log.to_string_lossy()))?;
    }
    Ok(())
}

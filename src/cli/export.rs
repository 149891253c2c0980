//! `wilco export`: a log in another tool's format.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use super::out::Out;
use super::report::log_bar;
use crate::input::plain;
use crate::log::export::{Error, Format, export};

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
    let (bar, advance) = log_bar("exporting", &args.log);
    let progress = |bytes| {
        if is_shown {
            advance(bytes);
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
    bar.finish_and_clear();
    let warnings = exported?;
    written?;
    for warning in warnings {
        writeln!(io::stderr(), "warning: {}: {warning}", plain(&args.log.to_string_lossy()))?;
    }
    Ok(())
}

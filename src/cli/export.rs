//! `wilco export`: a log in another tool's format.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use crate::input::{Problem, plain};
use crate::log::export::{Format, export};
use crate::log::{Group, create_private};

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
    /// Write to this new file, in place of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let by_ending = || Format::from_str(args.out.as_ref()?.extension()?.to_str()?, true).ok();
    let format = args.format.or_else(by_ending).unwrap_or(Format::Csv);
    let write = |out: &mut dyn Write| -> anyhow::Result<Vec<String>> {
        let mut out = BufWriter::new(out);
        let warnings = export(&args.log, format, &mut out)?;
        out.flush()?;
        Ok(warnings)
    };
    let warnings = match &args.out {
        None => write(&mut io::stdout().lock())?,
        Some(path) => {
            let mut file = create_private(path, Group::Reads).map_err(|error| {
                let cause = format!("cannot make this file: {error}");
                Problem::new(
                    path.to_string_lossy(),
                    cause,
                    "give --out a new name, in a folder that exists",
                )
            })?;
            // Half an export would pass for a whole one.
            write(&mut file).inspect_err(|_| drop(std::fs::remove_file(path)))?
        }
    };
    for warning in warnings {
        writeln!(io::stderr(), "warning: {}: {warning}", plain(&args.log.to_string_lossy()))?;
    }
    Ok(())
}

//! `wilco export`: a log in another tool's format.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::bail;
use clap::ValueEnum;

use super::out::Out;
use super::report::log_bar;
use super::telemetry::TlogFlags;
use crate::input::{choices, plain};
use crate::log::export::{Error, Format, export};

/// Convert a flight's log to CSV, GeoJSON, KML or Tacview ACMI.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco export flight.jsonl --format geojson > flight.geojson
  wilco export flight.jsonl --out flight.kml")]
pub struct Args {
    /// The log: Wilco's own, or a MAVLink telemetry log (.tlog)
    log: PathBuf,
    /// For a .tlog, its plan and any fences, airspace and lists of threats [default: what it holds]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to convert it to [default: the ending of --out; without that, csv]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    tlog: TlogFlags,
}

impl Args {
    /// The format that is asked for. A file never holds another than its name says.
    fn format(&self) -> anyhow::Result<Format> {
        let Some(path) = &self.out.out else { return Ok(self.format.unwrap_or(Format::Csv)) };
        let named = path.extension().and_then(|it| Format::from_str(it.to_str()?, true).ok());
        let name = plain(&path.to_string_lossy());
        match (self.format, named) {
            (Some(asked), Some(named)) if asked != named => bail!(
                "{name} is named for another format\n  help: end the name with .{}, or leave --format out",
                <&str>::from(asked)
            ),
            (Some(format), _) | (_, Some(format)) => Ok(format),
            (None, None) => bail!(
                "the name {name} gives no format\n  help: end it with {}, or add --format",
                choices(Format::value_variants().iter().map(Into::into))
            ),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let format = args.format()?;
    let (source, _) = args.tlog.source(&args.log, &args.files, None)?;
    // A bar would be torn by an export that goes to the same terminal.
    let is_shown = args.out.out.is_some() || !io::stdout().is_terminal();
    let (bar, advance) = log_bar("exporting", &args.log);
    let progress = |bytes| {
        if is_shown {
            advance(bytes);
        }
    };
    let mut exported = Ok(Vec::new());
    let written = args.out.write(|out| match export(source, format, out, &progress) {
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

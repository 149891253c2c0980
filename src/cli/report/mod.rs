//! `wilco report`: debriefs for people and for scripts.

mod comparison;
mod fields;
mod groups;
mod html;
mod printed;
mod reading;
mod telemetry;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use self::groups::{Labelled, grouped};
pub(super) use self::printed::write_debrief;
pub(super) use self::reading::{log_bar, logs, no_logs};
use super::progress;
use super::row::{Row, append_csv, write_csv, write_json};
use super::telemetry::TlogFlags;
use crate::input::{Problem, count, plain};
use crate::log::telemetry::Findings;
use crate::pilot::Rulebook;
use crate::session::Setup;
use crate::training::debrief::{Baselines, Digest, Report};
use crate::vehicle::link::Tlog;

/// Logs are read this many at a time, so that output is in order and memory does not grow.
const BATCH: usize = 64;

/// Debrief a flight, or compare many.
///
/// For one log it prints the outcome, the cost beside the automation's alone, the graded answers, a
/// map, each mistake and the costliest turns. For several it compares operators, modes, missions
/// and progress. A log that cannot be read is named on stderr, the rest are still reported, and the
/// exit status is 1.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco report flight.jsonl
  wilco report flight.tlog route.plan zones.kml
  wilco report class/
  wilco report class/ --by condition,order
  wilco report class/ --html --trainee Ada --out ada.html
  wilco report class/ --csv --decisions > decisions.csv")]
pub struct Args {
    /// Logs, or folders of them. A MAVLink telemetry log (.tlog) may have its plan, fences, airspace
    /// and lists of threats after it [default: your own logs]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Print one JSON object a log, one a line
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV, one row a log
    #[arg(long)]
    csv: bool,
    /// One row a decision, not a log: tidy CSV, or with --json one object a line
    #[arg(long)]
    decisions: bool,
    /// Pool the flights by these columns, such as participant, condition, order, mode or a factor.
    /// With --csv or --json, one row a group
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', conflicts_with = "decisions")]
    by: Vec<String>,
    /// Print every log's debrief before the comparison
    #[arg(long, conflicts_with_all = ["json", "csv", "decisions"])]
    each: bool,
    /// Fly the automation alone, for its cost, even on a route of over 4,000 steps
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    tlog: TlogFlags,
    #[command(flatten)]
    paper: html::Args,
}

/// What one log adds to the output.
#[derive(Default)]
struct Part {
    text: Vec<u8>,
    /// Kept for a table whose columns are known only at the end.
    row: Option<Row>,
    digest: Option<Labelled>,
    /// What is wrong with the log, where `text` does not say it to a person.
    warnings: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.paper.html {
        if args.logs.iter().any(|path| Tlog::is_at(path)) {
            let message = "--html is for Wilco's own logs; report a .tlog without it\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).into());
        }
        args.tlog.check_unused(&[])?;
        return args.paper.run(&args.logs, args.alone);
    }
    let (named, files) = reading::apart(&args.logs);
    let (paths, unfound) = logs(&named)?;
    match paths.iter().any(|path| Tlog::is_at(path)) {
        true if args.decisions || !args.by.is_empty() => {
            let message = "a .tlog holds no decisions to list or pool; try --json, with --advice\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).into());
        }
        false if paths.iter().all(|path| path.exists()) => args.tlog.check_unused(&[])?,
        _ => {}
    }
    let factors = reading::factors(&paths);
    let keys: Vec<_> = (args.by.iter().map(|word| groups::key(word, &factors)).try_collect())
        .map_err(|flaw| {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{flaw}\n"))
        })?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    let (mut rows, mut digests, mut problems) = (Vec::new(), Vec::new(), unfound);
    let (baselines, total) = (Baselines::new(args.alone), paths.len() + problems.len());
    if args.decisions && !args.json && !paths.is_empty() {
        fields::write_decision_headings(&mut stdout, &factors)?;
    }
    let (bar, by_bytes) = match paths.as_slice() {
        [only] => {
            let (bar, advance) = log_bar("reading the log", only);
            (bar, Some(advance))
        }
        _ => (progress::bar("reading logs", paths.len()), None),
    };
    let progress = |bytes| by_bytes.iter().for_each(|advance| advance(bytes));
    for batch in paths.chunks(BATCH) {
        let part = |path: &PathBuf| {
            let is_among_others = paths.len() > 1;
            let part = match Tlog::is_at(path) {
                true => args
                    .findings(path, &files, &progress)
                    .map(|it| args.tlog_part(&it, is_among_others)),
                false => Report::read(path, (!args.decisions).then_some(&baselines), &progress)
                    .map(|report| args.part(&report, &factors, is_among_others)),
            };
            if by_bytes.is_none() {
                bar.inc(1);
            }
            part
        };
        let parts: Vec<_> = batch.par_iter().map(part).collect();
        bar.suspend(|| {
            let (read, unread): (Vec<_>, Vec<_>) = parts.into_iter().partition_result();
            problems.extend(unread);
            for part in read {
                let part = part?;
                for warning in part.warnings {
                    let _ = writeln!(io::stderr(), "warning: {warning}");
                }
                stdout.write_all(&part.text)?;
                rows.extend(part.row);
                digests.extend(part.digest);
            }
            anyhow::Ok(stdout.flush()?)
        })?;
    }
    bar.finish_and_clear();
    write_csv(&mut stdout, &rows)?;
    // A log that is named twice, as by its folder and its own name, is still one flight.
    let file = |it: &Labelled| it.digest.path.canonicalize().unwrap_or(it.digest.path.clone());
    let flights = digests.into_iter().unique_by(file).collect_vec();
    if !flights.is_empty() {
        args.compare(&mut stdout, &flights, &keys)?;
    }
    stdout.flush()?;
    fail_for(problems, total)
}

impl Args {
    fn compare(
        &self,
        out: &mut impl Write,
        flights: &[Labelled],
        keys: &[String],
    ) -> anyhow::Result<()> {
        if keys.is_empty() {
            return Ok(comparison::write(out, flights)?);
        }
        let groups = grouped(flights, keys);
        let mut rows = groups.iter().map(|group| group.row());
        match (self.json, self.csv) {
            (true, _) => rows.try_for_each(|row| write_json(out, &row))?,
            (_, true) => write_csv(out, &rows.collect_vec())?,
            _ => comparison::write_groups(out, &keys.join(", "), &groups)?,
        }
        Ok(())
    }

    fn findings(
        &self,
        log: &Path,
        files: &[PathBuf],
        progress: &dyn Fn(u64),
    ) -> Result<Findings, Problem> {
        let setup = Setup::new(Rulebook::builtin()?);
        Findings::of(self.tlog.open(log, files, progress)?, setup, self.tlog.advice)
    }

    /// A telemetry log has no operator to compare, so it is always reported by itself.
    fn tlog_part(&self, found: &Findings, is_among_others: bool) -> anyhow::Result<Part> {
        let log = plain(&found.path.to_string_lossy());
        let warnings = found.warnings.iter().map(|warning| format!("{log}: {warning}")).collect();
        let mut part = Part { warnings, ..Part::default() };
        if self.json {
            write_json(&mut part.text, &telemetry::in_full(found))?;
        } else if self.csv {
            part.row = Some(telemetry::figures(found));
        } else {
            telemetry::write_report(&mut part.text, found)?;
            part.text.extend(is_among_others.then_some(b'\n'));
            part.warnings.clear();
        }
        Ok(part)
    }

    fn part(
        &self,
        report: &Report,
        factors: &[String],
        is_among_others: bool,
    ) -> anyhow::Result<Part> {
        let log = plain(&report.path.to_string_lossy());
        let warnings = report.warnings.iter().map(|warning| format!("{log}: {warning}")).collect();
        let mut part = Part { warnings, ..Part::default() };
        let out = &mut part.text;
        let is_pooled =
            !self.by.is_empty() || is_among_others && !(self.json || self.csv || self.decisions);
        match (self.json, self.decisions) {
            _ if is_pooled && !self.each => {}
            (true, true) => {
                fields::decisions(report, factors).try_for_each(|row| write_json(out, &row))?
            }
            (true, false) => write_json(out, &fields::flight_in_full(report, factors))?,
            (false, true) => append_csv(out, fields::decisions(report, factors))?,
            (false, false) if self.csv => {
                part.row = Some(fields::flight_with_scores(report, factors))
            }
            (false, false) => {
                write_debrief(out, report)?;
                out.extend(is_pooled.then_some(b'\n'));
                part.warnings.clear();
            }
        }
        part.digest = is_pooled.then(|| Labelled {
            labels: fields::labels(report, factors),
            digest: Digest::of(report),
        });
        Ok(part)
    }
}

/// Names every log that could not be read, last, where it will be seen.
fn fail_for(mut problems: Vec<Problem>, total: usize) -> anyhow::Result<()> {
    if let Some(problem) = problems.pop_if(|_| total == 1) {
        return Err(problem.into());
    }
    for problem in &problems {
        writeln!(io::stderr(), "error: {}", problem.one_line())?;
    }
    match problems.len() {
        0 => Ok(()),
        unread => anyhow::bail!("{unread} of {} could not be reported", count(total, "log")),
    }
}

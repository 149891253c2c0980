//! `wilco autopilot validate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;

use crate::autopilot::Corrections;
use crate::cli::out::write_table;
use crate::cli::progress;
use crate::cli::row::write_json;
use crate::input::{SourceText, count};
use crate::learn::correction::{Encoding, Learner, cross_validate, least_squares};

/// Cross-validate the three learners, and least squares, on a table of corrections.
///
/// The table is CSV with a row for each correction: what the pilot saw, and the change made. The
/// folds are contiguous, so shuffle the rows first if their order matters.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco autopilot validate corrections.csv --rules")]
pub struct Args {
    /// A CSV table of numbers, with headings
    table: PathBuf,
    /// The column that holds the change [default: the last]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Leave this column out. May be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// How many parts to hold out in turn
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(2..=100))]
    folds: u16,
    /// Also print the clauses learnt from the whole table
    #[arg(long, conflicts_with = "json")]
    rules: bool,
    /// Print one JSON object a learner
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    learner: String,
    rmse: f64,
    size: usize,
    size_unit: &'static str,
    ms_per_fold: f64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = SourceText::read(&args.table, Corrections::BYTE_LIMIT)?;
    let Corrections { names, target, examples } =
        Corrections::parse(&source, args.target.as_deref(), &args.without)?;
    let folds = usize::from(args.folds);
    if examples.len() < folds {
        let cause = format!("{} cannot make {folds} folds", count(examples.len(), "row"));
        return Err(source.whole_problem(cause, "add rows, or lower --folds").into());
    }
    let learner = |encoding| Learner::for_table(encoding, examples.len());
    let bar = progress::bar("Learning", 4 * folds);
    let rows = itertools::chain!([None], Encoding::ALL.map(Some)).map(|encoding| {
        let start = Instant::now();
        let result = cross_validate(&examples, folds, |rest| {
            bar.inc(1);
            encoding.map_or_else(|| least_squares(rest), |e| learner(e).refined(rest))
        });
        Row {
            learner: encoding.map_or("least squares".to_owned(), |e| e.to_string()),
            rmse: result.rmse,
            size: encoding.map_or(1, |encoding| encoding.size(result.most_rules)),
            size_unit: encoding.map_or("equations", Encoding::size_unit),
            ms_per_fold: start.elapsed().as_secs_f64() * 1000.0 / folds as f64,
        }
    });
    let rows: Vec<_> = rows.collect();
    drop(bar);

    let mut stdout = io::stdout().lock();
    if args.json {
        return Ok(rows.iter().try_for_each(|row| write_json(&mut stdout, row))?);
    }
    let (size, attributes) = (count(examples.len(), "row"), count(names.len(), "attribute"));
    writeln!(stdout, "{target} from {attributes}: {size} in {folds} contiguous folds.\n")?;
    let cells = |Row { learner, rmse, size, size_unit, .. }| {
        vec![learner, format!("{rmse:.3e}"), count(size, size_unit.trim_end_matches('s'))]
    };
    let cells: Vec<_> = rows.into_iter().map(cells).collect();
    write_table(&mut stdout, &["learner", ">RMSE", "largest model"], &cells)?;
    if args.rules {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        write!(stdout, "\n{}", learner(Encoding::Clauses).refined(&examples).listing("", &names))?;
    }
    Ok(())
}

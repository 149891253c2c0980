//! `wilco habits`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::out::Out;
use super::{progress, report};
use crate::input::{choices, plain};
use crate::training::habits::{Cases, Study};

/// Find when an operator overrides the automation, and by how much.
///
/// Each operator in the logs gets a few rules, with their accuracy on decisions held out. The rules
/// are a clone, which then flies the operator's own missions and is compared with them. With --out
/// it is saved, for `wilco fly --operator FILE`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  wilco habits logs/ --trainee ana --out ana.toml
  wilco fly centre-line --mode consent --operator ana.toml")]
#[command(mut_arg("out", |out| out.help("Also save the habits to this file, as a clone")))]
pub struct Args {
    /// Logs, or folders of them [default: your own logs]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Only this operator's logs
    #[arg(long, value_name = "NAME")]
    trainee: Option<String>,
    /// Take all the logs as one operator's
    #[arg(long, conflicts_with = "trainee")]
    together: bool,
    #[command(flatten)]
    out: Out,
    /// Print one JSON object an operator
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let mut operators = read(&args)?;
    let names = choices(operators.keys().map(String::as_str));
    if let Some(trainee) = &args.trainee {
        operators.retain(|name, _| name.to_lowercase() == trainee.to_lowercase());
        ensure!(!operators.is_empty(), "no log is by {trainee}; choose {names}");
    }
    if args.out.out.is_some() && operators.len() > 1 {
        bail!("a clone is of one operator; choose {names} with --trainee, or add --together");
    }
    let studies: Vec<_> =
        operators.into_par_iter().map(|(name, cases)| Study::of(name, cases)).collect();
    let saved = match (&args.out.out, studies.as_slice()) {
        (Some(_), [study]) => save(study, &args.out),
        _ => Ok(()),
    };
    let mut stdout = io::stdout().lock();
    if args.json {
        studies.iter().try_for_each(|study| writeln!(stdout, "{}", study.json()))?;
    } else {
        write!(stdout, "{}", studies.iter().join("\n"))?;
    }
    saved
}

/// The cases of each operator, read on all cores.
fn read(args: &Args) -> anyhow::Result<BTreeMap<String, Cases>> {
    let (paths, problems) = report::logs(&args.logs)?;
    if let Some(problem) = problems.into_iter().next() {
        return Err(problem.into());
    }
    // A log named twice would be both learnt from and held out.
    let paths: Vec<_> =
        paths.into_iter().unique_by(|p| p.canonicalize().unwrap_or(p.clone())).collect();
    let bar = progress::bar("reading", paths.len());
    let read = |path: &PathBuf| {
        bar.inc(1);
        Cases::read(path).map(|(cases, replay)| (cases, replay.header, replay.health))
    };
    let logs: Vec<_> = paths.par_iter().map(read).collect();
    drop(bar);

    let mut operators = BTreeMap::<_, Cases>::new();
    for (path, log) in paths.iter().zip(logs) {
        let (cases, header, health) = log?;
        for warning in health.warnings() {
            writeln!(io::stderr(), "warning: {}: {warning}", plain(&path.to_string_lossy()))?;
        }
        let name = if args.together { "all operators".to_owned() } else { plain(&header.operator) };
        operators.entry(name).or_default().merge(cases);
    }
    Ok(operators)
}

fn save(study: &Study, out: &Out) -> anyhow::Result<()> {
    let habits = study.habits().context("there is too little data for a clone; give more logs")?;
    out.write_text(&habits.text()?)?;
    writeln!(io::stderr(), "Saved {}.", habits.summary())?;
    let mut doubts = study.likeness.iter().filter(|it| it.flies_alike() != Some(true));
    Ok(doubts.try_for_each(|it| writeln!(io::stderr(), "warning: {}", it.verdict()))?)
}

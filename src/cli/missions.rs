//! `wilco missions`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use serde_json::json;

use super::out::Out;
use crate::input::{Problem, count, plain, suggest};
use crate::mission::{self, Builtin, Mission};

/// List the built-in missions, or copy them for editing
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  wilco missions\n  wilco missions centre-line --out mine.toml\n  wilco missions --all --out my-missions"
)]
#[command(mut_arg("out", |out| out.help("Write to this file or, with --all, into this folder")))]
pub struct Args {
    /// Print this mission's file instead of the list
    name: Option<String>,
    #[command(flatten)]
    out: Out,
    /// Copy every mission
    #[arg(long, requires = "out", conflicts_with_all = ["name", "json"])]
    all: bool,
    /// List them as JSON, one object a line
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let builtins = mission::builtins();
    if let (true, Some(folder)) = (args.all, &args.out.out) {
        return write_all(&builtins, folder, args.out.force);
    }
    let Some(name) = &args.name else {
        let missions: Vec<_> = builtins.iter().map(Builtin::load).try_collect()?;
        return args.out.write(|to| list(&builtins, &missions, args.json, to));
    };
    let builtin = mission::builtin(name).ok_or_else(|| {
        let remedy = suggest(name, builtins.iter().map(|builtin| builtin.name));
        Problem::new(name, "there is no such built-in mission", remedy)
    })?;
    args.out.write_text(builtin.text)
}

fn list(
    builtins: &[Builtin],
    missions: &[Mission],
    json: bool,
    to: &mut dyn Write,
) -> io::Result<()> {
    let width = builtins.iter().map(|builtin| builtin.name.len()).max().unwrap_or(0);
    for (in_course, group) in &builtins.iter().zip(missions).chunk_by(|(it, _)| it.in_course) {
        if in_course && !json {
            writeln!(to, "\nFrom the courses:")?;
        }
        for (Builtin { name, .. }, mission) in group {
            let (title, summary) = (&mission.name, &mission.summary);
            if json {
                let row = json!({ "name": name, "title": title, "summary": summary, "in_course": in_course });
                writeln!(to, "{row}")?;
            } else {
                let about = if summary.is_empty() { title } else { summary };
                writeln!(to, "{name:width$}  {about}")?;
            }
        }
    }
    Ok(())
}

/// Writes none of the files if any is in the way.
fn write_all(builtins: &[Builtin], folder: &Path, force: bool) -> anyhow::Result<()> {
    let shown = plain(&folder.to_string_lossy());
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {shown}"))?;
    let out =
        |builtin: &Builtin| Out { out: Some(folder.join(format!("{}.toml", builtin.name))), force };
    builtins.iter().try_for_each(|builtin| out(builtin).check())?;
    for builtin in builtins {
        out(builtin).write_text(builtin.text)?;
    }
    Ok(writeln!(io::stderr(), "Wrote {} into {shown}.", count(builtins.len(), "mission"))?)
}

//! `wilco missions`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;

use super::import::write_new;
use crate::input::{Problem, count, plain, suggest};
use crate::mission::{self, Builtin};

/// List the built-in missions, or copy them for editing
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  wilco missions\n  wilco missions centre-line --out mine.toml\n  wilco missions --all my-missions"
)]
pub struct Args {
    /// Print this mission's file instead of the list
    name: Option<String>,
    /// Write that mission to a new file instead of stdout
    #[arg(long, value_name = "FILE", requires = "name")]
    out: Option<PathBuf>,
    /// Write every mission into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["name", "json"])]
    all: Option<PathBuf>,
    /// List them as JSON, one object a line
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let builtins = mission::builtins();
    if let Some(folder) = &args.all {
        return write_all(&builtins, folder);
    }
    let Some(name) = &args.name else { return list(&builtins, args.json) };
    let builtin = mission::builtin(name).ok_or_else(|| {
        let remedy = suggest(name, builtins.iter().map(|builtin| builtin.name));
        Problem::new(name, "there is no such built-in mission", remedy)
    })?;
    match &args.out {
        Some(path) => write_new(path, builtin.text),
        None => Ok(io::stdout().write_all(builtin.text.as_bytes())?),
    }
}

fn list(builtins: &[Builtin], json: bool) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let width = builtins.iter().map(|builtin| builtin.name.len()).max().unwrap_or(0);
    for (in_course, group) in &builtins.iter().chunk_by(|builtin| builtin.in_course) {
        if in_course && !json {
            writeln!(stdout, "\nFrom the courses:")?;
        }
        for builtin in group {
            let (name, mission) = (builtin.name, builtin.load()?);
            if json {
                let (title, summary) = (&mission.name, &mission.summary);
                let row = serde_json::json!({ "name": name, "title": title, "summary": summary, "in_course": in_course });
                writeln!(stdout, "{row}")?;
            } else {
                let about =
                    if mission.summary.is_empty() { &mission.name } else { &mission.summary };
                writeln!(stdout, "{name:width$}  {about}")?;
            }
        }
    }
    Ok(())
}

/// Writes none of the files if any is there already.
fn write_all(builtins: &[Builtin], folder: &Path) -> anyhow::Result<()> {
    let shown = |path: &Path| plain(&path.display().to_string());
    let path = |builtin: &Builtin| folder.join(format!("{}.toml", builtin.name));
    if let Some(taken) = builtins.iter().map(path).find(|path| path.exists()) {
        anyhow::bail!("{} already exists; choose another folder", shown(&taken));
    }
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", shown(folder)))?;
    builtins.iter().try_for_each(|builtin| write_new(&path(builtin), builtin.text))?;
    Ok(writeln!(io::stderr(), "wrote {} into {}", count(builtins.len(), "mission"), shown(folder))?)
}

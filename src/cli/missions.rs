//! `wilco missions`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use serde_json::json;

use super::out::Out;
use crate::input::{Problem, count, plain, suggest};
use crate::mission::{self, Builtin, Mission};

/// List the built-in missions, or copy them for editing
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  wilco missions\n  wilco missions centre-line --out mine.toml\n  wilco missions --all my-missions"
)]
pub struct Args {
    /// Print this mission's file instead of the list
    name: Option<String>,
    #[command(flatten)]
    out: Out,
    /// Write every mission into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["name", "json", "out"])]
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
    let Some(name) = &args.name else {
        let missions: Vec<_> = builtins
            .iter()
            .map(|builtin| builtin.load().map(|mission| (builtin, mission)))
            .try_collect()?;
        return args.out.write(|to| list(&missions, args.json, to));
    };
    let builtin = mission::builtin(name).ok_or_else(|| {
        let remedy = suggest(name, builtins.iter().map(|builtin| builtin.name));
        Problem::new(name, "there is no such built-in mission", remedy)
    })?;
    args.out.write(|to| to.write_all(builtin.text.as_bytes()))
}

fn list(missions: &[(&Builtin, Mission)], json: bool, to: &mut dyn Write) -> io::Result<()> {
    let width = missions.iter().map(|(builtin, _)| builtin.name.len()).max().unwrap_or(0);
    for (in_course, group) in &missions.iter().chunk_by(|(builtin, _)| builtin.in_course) {
        if in_course && !json {
            writeln!(to, "\nFrom the courses:")?;
        }
        for (Builtin { name, .. }, mission) in group {
            let (title, summary) = (&mission.name, &mission.summary);
            if json {
                let row = json!({ "name": name, "title": title, "summary": summary, "in_course": in_course });
                writeln!(to, "{row}")?;
            } else {
                writeln!(
                    to,
                    "{name:width$}  {}",
                    if summary.is_empty() { title } else { summary }
                )?;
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
    for builtin in builtins {
        let out = Out { out: Some(path(builtin)), force: false };
        out.write(|to| to.write_all(builtin.text.as_bytes()))?;
    }
    Ok(writeln!(io::stderr(), "wrote {} into {}", count(builtins.len(), "mission"), shown(folder))?)
}

//! `wilco course`.

mod results;
mod take;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub(super) use self::take::Sitting;
use super::fly::Flags;
use super::out::Out;
use super::run::shell_word;
use crate::input::{Problem, choices, count};
use crate::log::{default_folder, user_name};
use crate::training::course::{self, Course, Entry, Record, Standing};
use crate::ui::course::outline_lines;
use crate::ui::{Terminal, Theme};

/// Take a course of briefings, flights and questions, or see how a class has done.
///
/// Progress is kept as you go: the same command goes on from where you stopped, even in mid-flight.
/// With no course named, it lists the built-in ones.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco course tutorial
  wilco course basic --trainee Ada
  wilco course basic --out my-course
  wilco course my-course/course.toml --results")]
pub struct Args {
    /// A course file, or a built-in course's name
    #[arg(value_name = "FILE")]
    course: Option<PathBuf>,
    /// Who takes it [default: your user name]
    #[arg(long, value_name = "NAME", requires = "course")]
    trainee: Option<String>,
    /// Keep the logs and records in this folder, in place of the course's own or your data folder
    #[arg(long, value_name = "FOLDER", requires = "course")]
    log: Option<PathBuf>,
    /// Begin again from the first step. Earlier attempts stay on record
    #[arg(long, requires = "course", conflicts_with = "results")]
    restart: bool,
    /// A tree file, or a built-in tree's name
    #[arg(long, value_name = "FILE", requires = "course", conflicts_with = "results")]
    tree: Option<PathBuf>,
    /// Use only 7-bit characters
    #[arg(long)]
    ascii: bool,
    /// Print where each trainee stands, and fly nothing
    #[arg(long, requires = "course")]
    results: bool,
    /// The results as JSON, one object a trainee
    #[arg(long, requires = "results", conflicts_with = "csv")]
    json: bool,
    /// The results as CSV, one row an attempt, or a reply where a step has no flight
    #[arg(long, requires = "results")]
    csv: bool,
    /// Write a built-in course and its missions into this folder, for editing
    #[arg(long, value_name = "FOLDER", requires = "course")]
    #[arg(conflicts_with_all = ["trainee", "log", "restart", "tree", "results"])]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(name) = &args.course else { return list() };
    if let Some(folder) = &args.out {
        return write_out(name, folder);
    }
    if args.trainee.as_ref().is_some_and(|name| name.trim().is_empty()) {
        let kind = clap::error::ErrorKind::InvalidValue;
        return Err(clap::Error::raw(kind, "--trainee needs a name\n").into());
    }
    let course = course::load(name)?;
    let folder = args.log.clone().or(course.records.clone()).map_or_else(default_folder, Ok)?;
    if args.results {
        return results::print(&course, &folder, &args);
    }
    let setup = Flags { tree: args.tree.clone(), ..Flags::default() }.setup()?;
    ensure!(
        Terminal::is_possible(),
        "a course needs a terminal\n  help: over SSH, ask for one by `ssh -t`"
    );
    let mut record = Record::open(&folder, &course, &args.trainee.unwrap_or_else(user_name))?;
    if args.restart && record.transcript().result(&course).0 != Standing::ToDo {
        record.add(Entry::Restarted {})?;
    }
    let result =
        Terminal::open(Theme::detect(args.ascii)).map_err(Into::into).and_then(|mut terminal| {
            Sitting { terminal: &mut terminal, course: &course, record: &mut record, setup: &setup }
                .take()
        });
    result.and(print_standing(&course, &record, args.restart).map_err(Into::into))
}

fn list() -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    for builtin in course::builtins() {
        writeln!(stdout, "{:<9} {}", builtin.name, builtin.load()?.summary)?;
    }
    Ok(())
}

/// Writes none of the files if any is there already.
fn write_out(name: &Path, folder: &Path) -> anyhow::Result<()> {
    let name = name.to_string_lossy();
    let builtin = course::builtin(&name).ok_or_else(|| {
        let names = choices(course::builtins().map(|builtin| builtin.name));
        Problem::new(&name, "only a built-in course can be written out", format!("use {names}"))
    })?;
    let files = builtin.files();
    if let Some((taken, _)) = files.iter().find(|(name, _)| folder.join(name).exists()) {
        anyhow::bail!("{} already exists; choose another folder", shell_word(&folder.join(taken)));
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", shell_word(folder)))?;
    for (name, text) in &files {
        Out { out: Some(folder.join(name)), force: false }.write_text(text)?;
    }
    let (course, missions) = (shell_word(&folder.join("course.toml")), files.len() - 1);
    Ok(writeln!(io::stderr(), "wrote {course} and its {}", count(missions, "mission"))?)
}

/// What is left on the terminal after a sitting.
fn print_standing(course: &Course, record: &Record, restarted: bool) -> io::Result<()> {
    let (mut stdout, transcript) = (io::stdout().lock(), record.transcript());
    let (standing, why) = transcript.result(course);
    writeln!(stdout, "{}, {}: {standing} ({why})", course.name, transcript.trainee)?;
    for line in outline_lines(course, transcript, 79, &Theme::plain()) {
        writeln!(stdout, "{line}")?;
    }
    writeln!(stdout, "Logs are in {}", shell_word(record.folder()))?;
    match transcript.next(course) {
        Some(_) if restarted => writeln!(stdout, "To go on, run this again without --restart."),
        Some(_) => writeln!(stdout, "To go on, run the same command again."),
        None => writeln!(stdout, "To begin it afresh, add --restart."),
    }
}

//! `wilco course`.

mod progress;
mod results;
mod ruling;
mod simulate;
mod take;

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use self::simulate::Simulation;
pub(super) use self::take::Sitting;
use super::fly::{Failings, Flags, Who, trainee_name};
use super::out::Out;
use super::run::shell_word;
use crate::input::{Problem, choices, count};
use crate::log::{default_folder, user_name};
use crate::session::Setup;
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
  wilco course my-course/course.toml --results
  wilco course basic --trainee Ada --reopen 'Coast road' --reason 'The line dropped'
  wilco course study.toml --participant 7
  wilco course study.toml --operator ideal --lapses 0.1 --count 12 --log pilot")]
pub struct Args {
    /// A course file, or a built-in course's name
    #[arg(value_name = "FILE")]
    course: Option<PathBuf>,
    /// Who takes it [default: your user name]
    #[arg(long, value_name = "NAME", requires = "course", value_parser = trainee_name)]
    trainee: Option<String>,
    /// Their number in a study, which decides their order of conditions [default: the next that is
    /// free]. With no --trainee it is their name too, such as P07
    #[arg(long, value_name = "NUMBER", requires = "course", conflicts_with = "results")]
    participant: Option<NonZeroUsize>,
    /// Have a simulated operator sit it, with no terminal: accept, reject, silent, diligent (which
    /// goes by the screen), ideal (which knows the truth), or a clone from `wilco habits --out FILE`
    #[arg(long, value_parser = Who::parse, requires = "course", conflicts_with = "results")]
    operator: Option<Who>,
    #[command(flatten)]
    failings: Failings,
    /// Have so many simulated operators sit it, numbered from 1
    #[arg(long, value_name = "NUMBER", requires = "operator", conflicts_with = "participant")]
    count: Option<NonZeroUsize>,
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
    #[command(flatten)]
    ruling: ruling::Args,
    /// Write a built-in course and its missions into this folder, for editing
    #[arg(long, value_name = "FOLDER", requires = "course")]
    #[arg(conflicts_with_all = ["trainee", "log", "restart", "tree", "results", "participant", "operator"])]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.operator.is_none() && args.failings != Failings::default() {
        return Err(misuse("--lapses and --response-s are for a simulated --operator"));
    }
    let Some(name) = &args.course else { return list() };
    if let Some(folder) = &args.out {
        return write_out(name, folder);
    }
    let course = course::load(name)?;
    let named = args.log.clone().or(course.records.clone());
    let folder = named.clone().map_or_else(default_folder, Ok)?;
    if args.results {
        return results::print(&course, &folder, &args);
    }
    if let Some(wanted) = args.ruling.wanted() {
        return args.ruling.run(&course, &folder, &args.name().unwrap_or_default(), wanted);
    }
    match (&course.study, args.participant) {
        (None, Some(_)) => return Err(misuse("--participant is for a course that has [factors]")),
        // Each account has a data folder of its own, in which everyone would be the first.
        (Some(_), None) if named.is_none() && args.operator.is_none() => {
            return Err(misuse(
                "a study needs --participant NUMBER, or one folder in which to number everyone: \
                 `records` in the course file, or --log",
            ));
        }
        _ => {}
    }
    let setup = Flags { tree: args.tree.clone(), ..Flags::default() }.setup()?;
    match &args.operator {
        Some(who) => {
            let manner = args.failings.manner();
            simulate(&Simulation { course: &course, who, manner, setup: &setup }, &folder, &args)
        }
        None => attend(&course, &folder, &setup, &args),
    }
}

fn misuse(words: &str) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{words}\n")).into()
}

impl Args {
    /// The name that is given, or else the participant's number as one.
    fn name(&self) -> Option<String> {
        self.trainee.clone().or(self.participant.map(|number| format!("P{number:02}")))
    }

    /// Readies a record for this sitting.
    fn admit(&self, record: &mut Record, course: &Course) -> Result<(), Problem> {
        record.enrol(course, self.participant.map(NonZeroUsize::get))?;
        if self.restart && record.transcript().result(course).0 != Standing::ToDo {
            record.add(Entry::Restarted {})?;
        }
        Ok(())
    }
}

fn simulate(simulation: &Simulation, folder: &Path, args: &Args) -> anyhow::Result<()> {
    let (course, kind) = (simulation.course, simulation.who.seat()?.1);
    let sit = |name: &str| {
        let mut record = Record::open_simulated(folder, course, name)?;
        args.admit(&mut record, course)?;
        if record.transcript().next(course).is_none() {
            let trainee = &record.transcript().trainee;
            writeln!(
                io::stderr(),
                "note: {trainee} had already finished; --restart sits it again"
            )?;
        }
        simulation.sit(&mut record)?;
        anyhow::Ok(record)
    };
    let name = args.name().unwrap_or(kind);
    let Some(count) = args.count else {
        return Ok(print_standing(course, &sit(&name)?, args.restart)?);
    };
    for number in 1..=count.get() {
        let record = sit(&format!("{name} {number:02}"))?;
        writeln!(io::stdout(), "{}", results::headline(course, record.transcript()))?;
    }
    Ok(writeln!(io::stdout(), "Logs are in {}", shell_word(folder))?)
}

fn attend(course: &Course, folder: &Path, setup: &Setup, args: &Args) -> anyhow::Result<()> {
    ensure!(
        Terminal::is_possible(),
        "a course needs a terminal\n  help: over SSH, ask for one by `ssh -t`; or have it sat by a \
         simulated --operator"
    );
    let mut record = Record::open(folder, course, &args.name().unwrap_or_else(user_name))?;
    args.admit(&mut record, course)?;
    let result =
        Terminal::open(Theme::detect(args.ascii)).map_err(Into::into).and_then(|mut terminal| {
            Sitting { terminal: &mut terminal, course, record: &mut record, setup }.take()
        });
    result.and(print_standing(course, &record, args.restart).map_err(Into::into))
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
    writeln!(stdout, "{}, {}", course.name, results::headline(course, transcript))?;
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

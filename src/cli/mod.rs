//! The `wilco` command line, one file a command.
//!
//! Results go to stdout, progress and errors to stderr. The exit status is 0 when done, 1 on
//! failure and 2 for bad usage.

mod autopilot;
mod check;
mod completions;
mod course;
mod drill;
mod evaluate;
mod export;
mod fly;
mod habits;
mod import;
mod instruct;
mod manual;
mod missions;
mod out;
mod progress;
mod report;
mod review;
mod rules;
mod run;
mod train;
mod values;
mod warnings;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::input::plain_lines;

/// Supervise a simulated UAV whose automation explains itself.
///
/// With no command, choose among the built-in missions and fly one.
#[derive(Debug, Parser)]
#[command(name = "wilco", version, after_help = "Example:\n  wilco run centre-line")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Args),
    Fly(fly::Args),
    Check(check::Args),
    Import(import::Args),
    Missions(missions::Args),
    Review(review::Args),
    Report(report::Args),
    Export(export::Args),
    Course(course::Args),
    Drill(drill::Args),
    Instruct(instruct::Args),
    Train(train::Args),
    Evaluate(evaluate::Args),
    Rules(rules::Args),
    Autopilot(autopilot::Args),
    Habits(habits::Args),
    Completions(completions::Args),
    Manual(manual::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => dispatch(cli.command),
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) => Err(usage.into()),
    };
    let (message, status) = match result {
        Err(error) if error.is::<clap::Error>() => (error.to_string(), ExitCode::from(2)),
        Err(error) if !is_closed_pipe(&error) => (format!("error: {error:#}"), ExitCode::FAILURE),
        _ => return ExitCode::SUCCESS,
    };
    // Any message may quote an argument or a file's name. With stderr gone there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", plain_lines(&message));
    status
}

fn dispatch(command: Option<Command>) -> anyhow::Result<()> {
    match command {
        None => run::pick(),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Fly(args)) => fly::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Import(args)) => import::run(args),
        Some(Command::Missions(args)) => missions::run(args),
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Export(args)) => export::run(args),
        Some(Command::Course(args)) => course::run(args),
        Some(Command::Drill(args)) => drill::run(args),
        Some(Command::Instruct(args)) => instruct::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Evaluate(args)) => evaluate::run(args),
        Some(Command::Rules(args)) => rules::run(args),
        Some(Command::Autopilot(args)) => autopilot::run(args),
        Some(Command::Habits(args)) => habits::run(args),
        Some(Command::Completions(args)) => completions::run(args),
        Some(Command::Manual(args)) => manual::run(args),
    }
}

/// A reader such as `head` that has seen enough is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = if let Some(error) = cause.downcast_ref::<serde_json::Error>() {
            error.io_error_kind()
        } else if let Some(csv::ErrorKind::Io(error)) =
            cause.downcast_ref::<csv::Error>().map(csv::Error::kind)
        {
            Some(error.kind())
        } else {
            cause.downcast_ref::<io::Error>().map(io::Error::kind)
        };
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}

//! The `wilco` command line, one file a command.
//!
//! Results go to stdout, progress and errors to stderr. The exit status is 0 when done, 1 on
//! failure and 2 for bad usage.

/// Declares `Command` from the modules that have an `Args` and a `run`, in the order of the help.
macro_rules! commands {
    ($($name:ident: $module:ident,)+) => {
        #[derive(Debug, clap::Subcommand)]
        enum Command { $($name($module::Args)),+ }

        impl Command {
            fn run(self) -> anyhow::Result<()> {
                match self { $(Self::$name(args) => $module::run(args)),+ }
            }
        }
    };
}

mod autopilot;
mod check;
mod columns;
mod completions;
mod course;
mod drill;
mod evaluate;
mod export;
mod fly;
mod habits;
mod import;
mod instruct;
mod link;
mod manual;
mod missions;
mod out;
mod progress;
mod report;
mod review;
mod row;
mod rules;
mod run;
mod telemetry;
mod train;
mod values;
mod warnings;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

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

commands! {
    Run: run,
    Fly: fly,
    Check: check,
    Import: import,
    Missions: missions,
    Review: review,
    Report: report,
    Export: export,
    Course: course,
    Drill: drill,
    Instruct: instruct,
    Train: train,
    Evaluate: evaluate,
    Rules: rules,
    Autopilot: autopilot,
    Habits: habits,
    Completions: completions,
    Manual: manual,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => cli.command.map_or_else(run::pick, Command::run),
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

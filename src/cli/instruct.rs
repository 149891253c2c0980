//! `wilco instruct`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail, ensure};
use itertools::Itertools;

use super::run::shell_word;
use crate::input::count;
use crate::log::{Listing, Log, create_private_folder, default_folder, user_name};
use crate::training::course::{Instruction, Sent, flights_in_progress, parse_event};
use crate::ui::instruct::{Desk, Roster};
use crate::ui::{Terminal, Theme};

/// How often the log is looked at for a receipt.
const POLL: Duration = Duration::from_millis(20);

/// Follow a trainee's flight with the truth in view, and inject events, freeze it or leave notes.
///
/// It opens a screen, unless a flag says what to do. A flight obeys the trainee's own account and
/// the owner of the folder that holds its log. No network port is used, and all that you do is logged.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco instruct /srv/class
  wilco instruct flight.jsonl --inject 'missed = \"SAM 1\", for_s = 300'
  wilco instruct /srv/class --all --freeze")]
#[command(group(clap::ArgGroup::new("act").multiple(true)))]
pub struct Args {
    /// The log of a flight in progress, or a folder of logs [default: your data folder]
    #[arg(value_name = "LOG")]
    log: Option<PathBuf>,
    /// Only this trainee's flight
    #[arg(long, value_name = "NAME")]
    trainee: Option<String>,
    /// Make an event happen now, written as in a mission's [[event]] but with no time
    #[arg(long, value_name = "EVENT", group = "act")]
    inject: Vec<String>,
    /// Freeze the flight
    #[arg(long, group = "act")]
    freeze: bool,
    /// Let a frozen flight go on
    #[arg(long, group = "act", conflicts_with = "freeze")]
    unfreeze: bool,
    /// Leave a note in the log, which the trainee's console does not show
    #[arg(long, value_name = "TEXT", group = "act")]
    note: Option<String>,
    /// Do it to every flight in progress in the folder
    #[arg(long, requires = "act")]
    all: bool,
    /// Use only 7-bit characters
    #[arg(long)]
    ascii: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let place = args.log.clone().map_or_else(default_folder, Ok)?;
    if args.log.is_none() {
        // The instructor may be ready before the first flight ever.
        create_private_folder(&place)?;
    }
    let flights = flights_in_progress(&place, args.trainee.as_deref())?;
    let is_one_shot =
        args.freeze || args.unfreeze || args.note.is_some() || !args.inject.is_empty();
    ensure!(
        !flights.is_empty() || !is_one_shot && place.is_dir(),
        "no flight is in progress at {}\n  help: name the log or folder that the trainee is flying \
         into; `wilco review` opens a past flight",
        shell_word(&place)
    );
    if !is_one_shot {
        ensure!(
            Terminal::is_possible(),
            "following a flight needs a terminal\n  help: --inject, --freeze and --note need none"
        );
        return args.follow(&place);
    }
    if let [flight] = &flights[..] {
        return args.instruct(flight);
    }
    ensure!(
        args.all,
        "{} are in progress: {}\n  help: choose one by its log or by --trainee, or add --all",
        count(flights.len(), "flight"),
        flights.iter().map(|flight| &flight.header.operator).join(", ")
    );
    // Side by side, so that one console that does not answer holds up no other.
    let results: Vec<_> = thread::scope(|scope| {
        let threads =
            flights.iter().map(|flight| scope.spawn(|| args.instruct(flight))).collect_vec();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or(Err(anyhow!("no answer"))))
            .collect()
    });
    let mut failures = flights.iter().zip(results).filter_map(|(flight, result)| {
        result.err().map(|error| format!("{}: {error:#}", flight.header.operator))
    });
    match failures.join("\nerror: ") {
        failures if failures.is_empty() => Ok(()),
        failures => bail!(failures),
    }
}

impl Args {
    fn follow(&self, place: &Path) -> anyhow::Result<()> {
        let mut terminal = Terminal::open(Theme::detect(self.ascii))?;
        let desk = |terminal: &mut Terminal, log: &Path| -> anyhow::Result<()> {
            Ok(terminal.run(&mut Desk::open(log, user_name(), terminal.waker())?)?)
        };
        if !place.is_dir() {
            return desk(&mut terminal, place);
        }
        let mut roster = Roster::new(place, self.trainee.as_deref());
        while let Some(log) = terminal.run(&mut roster)? {
            desk(&mut terminal, &log)?;
        }
        Ok(())
    }

    /// Does what the flags say, each thing once the last is in the log.
    fn instruct(&self, flight: &Listing) -> anyhow::Result<()> {
        let log = &mut Log::open(&flight.path)?;
        if self.freeze && !log.last().clock.frozen {
            deliver(Instruction::Freeze(true), log)?;
        }
        for event in &self.inject {
            deliver(Instruction::Inject(parse_event(event, log.last())?), log)?;
        }
        if let Some(text) = self.note.clone() {
            deliver(Instruction::Note { author: user_name(), text }, log)?;
        }
        if self.unfreeze && log.last().clock.frozen {
            deliver(Instruction::Freeze(false), log)?;
        }
        Ok(())
    }
}

fn deliver(instruction: Instruction, log: &mut Log) -> anyhow::Result<()> {
    log.refresh(|_, _, _| {})?;
    let (_sent, began) = (instruction.send(log.path())?, Instant::now());
    let mut receipt = None;
    while receipt.is_none() && began.elapsed() < Sent::PATIENCE {
        thread::sleep(POLL);
        log.refresh(|_, record, _| receipt = receipt.take().or(Sent::receipt(&record.event)))?;
    }
    let words = receipt.unwrap_or(Err(Sent::UNHEARD.into())).map_err(anyhow::Error::msg)?;
    Ok(writeln!(io::stdout(), "{}: {words}", log.header().operator)?)
}

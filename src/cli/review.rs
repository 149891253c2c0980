//! `wilco review`: replay a log, or choose one from a list.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::ensure;
use itertools::Itertools;

use super::out::write_table;
use super::report::{log_bar, no_logs};
use super::telemetry::TlogFlags;
use crate::input::plain;
use crate::log::{self, Status};
use crate::pilot::Rulebook;
use crate::training::debrief::Spot;
use crate::ui::review::{self, Review, TakeOver};
use crate::ui::{Terminal, Theme, Waker};
use crate::vehicle::link::Tlog;

/// Replay a flight with the console's own panels.
///
/// Space plays and pauses, the arrows seek, $ goes to the costliest turn, tab to the next mistake,
/// d shows the debrief, ? lists every key, and q quits. Given a folder or nothing, it lists the logs
/// there; without a terminal that list is printed.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco review
  wilco review flight.jsonl --at worst
  wilco review flight.jsonl --follow
  wilco review flight.tlog route.plan --advice")]
pub struct Args {
    /// A log, a MAVLink telemetry log (.tlog), or a folder of logs [default: your own logs]
    #[arg(value_name = "LOG")]
    path: Option<PathBuf>,
    /// For a .tlog, its plan and any fences, airspace and lists of threats [default: what it holds]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Watch a flight in progress: the one named, or the only one in the folder
    #[arg(long)]
    follow: bool,
    /// Open at a moment: 04:30, 270 (seconds), decision-3, mistake-2, worst or end
    #[arg(long, value_name = "MOMENT", requires = "path")]
    at: Option<Spot>,
    /// The tree for a take-over or for --advice, in place of the flight's own
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Write a take-over's log to this new file, or into this folder
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Use only 7-bit characters
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    tlog: TlogFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let tree = args.tree.as_ref().map(Rulebook::load).transpose()?;
    let take_over = TakeOver { tree, log: args.log.clone() };
    let mut flown = Vec::new();
    let result = match &args.path {
        Some(path) if !path.is_dir() => args.review(path, take_over, &mut flown),
        Some(folder) => args.list(folder, take_over, &mut flown),
        None => args.list(&log::default_folder()?, take_over, &mut flown),
    };
    // The terminal has been given back by now, however that came about.
    let name =
        |log: &PathBuf| writeln!(io::stdout(), "Taken over into {}", plain(&log.to_string_lossy()));
    let printed = flown.iter().try_for_each(name);
    result.and(printed.map_err(Into::into))
}

impl Args {
    fn review(
        &self,
        path: &Path,
        take_over: TakeOver,
        flown: &mut Vec<PathBuf>,
    ) -> anyhow::Result<()> {
        ensure!(
            !(self.follow && Tlog::is_at(path)),
            "a telemetry log cannot be followed\n  help: watch the vehicle itself by `wilco run --link ADDRESS`"
        );
        // The log is read before the terminal is taken, so that its errors and progress are seen.
        let session_waker = Arc::new(OnceLock::<Waker>::new());
        let late = Arc::clone(&session_waker);
        let waker = Waker::new(move || late.get().into_iter().for_each(Waker::wake));
        let (source, warnings) = self.tlog.source(path, &self.files, self.tree.as_ref())?;
        let (bar, advance) = log_bar("reading the log", path);
        let opened = Review::open_with(source, waker, &advance);
        bar.finish_and_clear();
        let mut review = opened?.with_take_over(take_over);
        if !warnings.is_empty() {
            review.say(format!("In this log, {}.", warnings.join("; ")));
        }
        if self.follow {
            review = review.following();
        }
        if let Some(spot) = self.at {
            review = review.at(spot)?;
        }
        ensure!(
            Terminal::is_possible(),
            "review needs a terminal\n  help: print the debrief by `wilco report {}`; over SSH, ask \
             for a terminal by `ssh -t`",
            shell_words::quote(&plain(&path.to_string_lossy())),
        );
        let mut terminal = Terminal::open(Theme::detect(self.ascii))?;
        session_waker.get_or_init(|| terminal.waker());
        Ok(review.run(&mut terminal, flown).map(drop)?)
    }

    fn list(
        &self,
        folder: &Path,
        take_over: TakeOver,
        flown: &mut Vec<PathBuf>,
    ) -> anyhow::Result<()> {
        self.tlog.check_unused(&self.files)?;
        if self.at.is_some() {
            let message = "--at needs one log, not a folder\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).into());
        }
        let listings = if folder.exists() { log::list(folder)? } else { Vec::new() };
        if listings.is_empty() {
            return Ok(writeln!(io::stderr(), "{}", no_logs(folder))?);
        }
        if !Terminal::is_possible() {
            let rows = listings.iter().map(review::listing_row);
            return Ok(write_table(
                &mut io::stdout().lock(),
                &review::HEADINGS,
                &rows.collect_vec(),
            )?);
        }
        let live = listings.iter().flatten().filter(|log| log.status == Status::InProgress);
        if let (true, Ok(only)) = (self.follow, live.exactly_one()) {
            return self.review(&only.path, take_over, flown);
        }
        let mut terminal = Terminal::open(Theme::detect(self.ascii))?;
        let prepare = |review: Review| review.with_take_over(take_over.clone());
        Ok(review::browse(&mut terminal, folder, &listings, prepare, flown)?)
    }
}

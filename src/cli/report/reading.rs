//! Finding the logs that a command line names, and showing how much of one has been read.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use itertools::Itertools;

use crate::cli::progress;
use crate::input::{Kind, Problem};
use crate::log;
use crate::vehicle::link::Tlog;

const MB: u64 = 1_000_000;

/// The logs among some names and, if any is a telemetry log, the plans and zones that go with it.
pub fn apart(named: &[PathBuf]) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let has_tlog = named.iter().any(|path| Tlog::is_at(path));
    let is_log = |path: &PathBuf| {
        Tlog::is_at(path)
            || path.extension().is_some_and(|it| it == log::EXTENSION)
            || Kind::of_file(path).is_none_or(|kind| kind == Kind::Log)
    };
    named.iter().cloned().partition(|path| !has_tlog || is_log(path))
}

/// The logs that some files and folders stand for, or the user's own for none, and a problem for
/// each folder that has none or cannot be read.
pub fn logs(named: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<Problem>), Problem> {
    let own = named.is_empty().then(log::default_folder).transpose()?;
    let (mut paths, mut problems) = (Vec::new(), Vec::new());
    for path in named.iter().chain(&own) {
        match path.is_dir().then(|| log::find(path)) {
            None if own.is_none() => paths.push(path.clone()),
            Some(Ok(found)) if !found.is_empty() => paths.extend(found),
            Some(Err(problem)) => problems.push(problem),
            _ => problems.push(no_logs(path)),
        }
    }
    Ok((paths, problems))
}

/// The factors that any of some logs were flown under, from their headers. A log that cannot be
/// read is told of when its turn comes, and a pipe can be read only once.
pub fn factors(logs: &[PathBuf]) -> Vec<String> {
    let files = logs.iter().filter(|path| path.is_file());
    let trials = files.filter_map(|path| log::Listing::of(path).ok()?.header.trial);
    trials.flat_map(|trial| trial.levels).map(|(factor, _)| factor).unique().collect()
}

/// The problem with a folder that holds no logs.
pub fn no_logs(folder: &Path) -> Problem {
    Problem::new(
        folder.to_string_lossy(),
        format!("there are no logs (*.{}) in this folder", log::EXTENSION),
        "fly a mission with `wilco`, or name a log or another folder",
    )
}

/// A bar for one log, and what moves it on, given the bytes read. A small log never draws it.
pub fn log_bar(doing: &str, log: &Path) -> (ProgressBar, impl Fn(u64) + Sync + use<>) {
    let length = log.metadata().map_or(0, |file| file.len() / MB);
    let bar = progress::bar(format!("{doing}, MB"), length as usize);
    let own = bar.clone();
    (bar, move |bytes| {
        if bytes / MB > own.position() {
            own.set_position(bytes / MB);
        }
    })
}

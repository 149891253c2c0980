//! A log, read once and graded.

use std::path::{Path, PathBuf};

use super::{Baselines, Debrief};
use crate::input::Problem;
use crate::log::{Header, Health, Replay, replay_with};
use crate::training::grading::Grader;

/// A flight's debrief, with who flew it and the state of its log.
#[derive(Clone, Debug)]
pub struct Report {
    /// Where the log is.
    pub path: PathBuf,
    pub header: Header,
    pub health: Health,
    /// What a reader should be told of that, and of any figure that is missing, a line each.
    pub warnings: Vec<String>,

    pub debrief: Debrief,
}

impl Report {
    /// Grades a log, and flies its mission with the automation alone.
    pub fn of(path: &Path) -> Result<Self, Problem> {
        Self::read(path, Some(&Baselines::default()), &|_| {})
    }

    /// Reads and grades a log. With `baselines`, it also flies the automation alone. `progress`
    /// is told how many bytes have been read.
    pub fn read(
        path: &Path,
        baselines: Option<&Baselines>,
        progress: &dyn Fn(u64),
    ) -> Result<Self, Problem> {
        let mut grader = Grader::default();
        let Replay { header, flight, health } =
            replay_with(path, progress, |stamped, flight| grader.observe(stamped, flight))?;
        let mut debrief = Debrief::new(grader, &flight);
        // A damaged line may have been the one that set the flight apart.
        debrief.found.has_departed |= health.damaged_lines > 0;
        let mut warnings = health.warnings();
        match baselines.map(|baselines| baselines.of(&debrief, path)) {
            Some(Ok(alone)) => debrief.alone = Some(alone),
            Some(Err(why)) => warnings.push(why.to_string()),
            None => {}
        }
        Ok(Self { path: path.into(), header, health, warnings, debrief })
    }
}

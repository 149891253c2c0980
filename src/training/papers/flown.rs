//! One flight, as a paper about many needs it.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::sketch::{Sketch, Sketcher};
use crate::input::{Problem, plain};
use crate::log::{self, Header};
use crate::mission::Mission;
use crate::session::{Picture, Stamped, Verdict};
use crate::training::debrief::{Digest, Report, Score};
use crate::world::Point;

pub struct Flown {
    pub header: Header,
    /// Its log, by the one path that is its own.
    pub(super) file: PathBuf,
    pub(super) digest: Digest,
    pub(super) mission: Arc<Mission>,
    pub(super) sketch: Sketch,
    pub(super) mistakes: Vec<Point>,
    pub(super) verdict: Option<Verdict>,
    pub(super) scores: Vec<Score>,
    /// How long its console was open.
    pub(super) wall_s: f64,
    /// Those left in flight and in review: the mission time, the author and the text.
    pub(super) notes: Vec<(f64, String, String)>,
    /// What is wrong with its log or its notes.
    pub warnings: Vec<String>,
}

impl Flown {
    /// From a graded log, which is read once more.
    pub fn of(report: &Report) -> Result<Self, Problem> {
        let Report { path, header, debrief, warnings, .. } = report;
        let (later, unread) = log::notes(path);
        let later = later.into_iter().map(|note| (note.moment.time_s, note.author, note.text));
        let notes =
            debrief.notes.iter().cloned().chain(later).sorted_by(|a, b| a.0.total_cmp(&b.0));
        let warnings =
            warnings.iter().map(|it| format!("{}: {it}", plain(&path.to_string_lossy())));
        Ok(Self {
            header: header.clone(),
            file: path.canonicalize().unwrap_or(path.clone()),
            digest: Digest::of(report),
            mission: debrief.mission.clone(),
            sketch: read_again(report, |_, _| {})?,
            mistakes: debrief.mistakes.iter().map(|mistake| mistake.position).collect(),
            verdict: debrief.last.quiz.verdict.clone(),
            scores: debrief.scores(),
            wall_s: debrief.last.clock.wall_s,
            notes: notes.collect(),
            warnings: warnings.chain(unread.iter().map(Problem::one_line)).collect(),
        })
    }

    pub(super) fn has_failed(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| !verdict.passed)
    }

    /// Its mission, and how that was turned.
    pub(super) fn title(&self) -> String {
        [Some(&self.mission.name), self.header.variant.as_ref()].into_iter().flatten().join(", ")
    }
}

/// Sketches a report's flight, and shows each of its events to `visit`.
pub(super) fn read_again(
    report: &Report,
    mut visit: impl FnMut(&Stamped, &Picture),
) -> Result<Sketch, Problem> {
    if !report.path.is_file() {
        let (cause, remedy) = ("this is a pipe", "save the log to a file first");
        return Err(Problem::new(report.path.to_string_lossy(), cause, remedy));
    }
    let mut sketcher = Sketcher::default();
    let replay = log::replay(&report.path, |stamped, flight| {
        sketcher.observe(flight);
        visit(stamped, flight);
    })?;
    Ok(sketcher.finish(&replay.flight))
}

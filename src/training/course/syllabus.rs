//! A valid course: its steps, in order.

use std::path::PathBuf;
use std::sync::Arc;

use super::Question;
use crate::input::count;
use crate::mission::Mission;
use crate::session::{Reply, Verdict};
use crate::training::debrief::PassMark;

/// A course. It has at least one step, and no two steps share a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// Its title, by which a trainee's record knows it.
    pub name: String,
    /// One line on what it teaches. It may be empty.
    pub summary: String,
    /// The folder for its logs and records, if the file names one.
    pub records: Option<PathBuf>,
    pub steps: Vec<Step>,
}

/// A briefing, then a flight, then questions. It has at least one of the three.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Its title. A record knows steps by name, so it survives their being added or reordered.
    pub name: String,
    /// A page to read: a paragraph a line. It may be empty.
    pub briefing: String,
    /// What is flown, with the step's own settings applied.
    pub mission: Option<Arc<Mission>>,
    /// What is asked, after whatever the mission itself asks.
    pub questions: Vec<Question>,
    /// What it takes to pass, if the step is graded.
    pub pass: Option<PassMark>,
    /// How often it may be tried: at least once.
    pub attempts: usize,
}

impl Course {
    pub fn missions(&self) -> impl Iterator<Item = &Mission> {
        self.steps.iter().filter_map(|step| step.mission.as_deref())
    }

    /// What it holds, in a line.
    pub fn contents(&self) -> String {
        let graded = self.steps.iter().filter(|step| step.pass.is_some()).count();
        let (steps, flights) = (self.steps.len(), self.missions().count());
        format!("{}, {}, {graded} graded", count(steps, "step"), count(flights, "flight"))
    }
}

impl Step {
    /// The verdict on the replies to a step that has no flight, if it is graded.
    pub fn judge_replies(&self, replies: &[Reply]) -> Option<Verdict> {
        let least = self.pass.as_ref()?.min_awareness?;
        let marks: Vec<_> = replies.iter().filter_map(|reply| reply.correct).collect();
        let (right, asked) = (marks.iter().filter(|&&right| right).count(), marks.len());
        // Shares are judged to two places, as a flight's are, so that 0.67 means two in three.
        let is_enough =
            |right: usize| (right as f64 / asked as f64 * 100.0).round() / 100.0 >= least;
        let needed = (0..asked).find(|&right| is_enough(right)).unwrap_or(asked);
        let reason = format!("{right} of {asked} right (at least {needed})");
        Some(Verdict { passed: right >= needed, reason })
    }
}

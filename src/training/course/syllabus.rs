//! A valid course: its steps, in order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Question, Settings, Study, Variant};
use crate::input::{Problem, count};
use crate::mission::Mission;
use crate::session::{Reply, Verdict};
use crate::training::debrief::{Baselines, PassMark, Report};

/// A course. It has at least one step, and no two steps share a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// Its title, by which a trainee's record knows it.
    pub name: String,
    /// One line on what it teaches. It may be empty.
    pub summary: String,
    /// The folder for its logs and records, if the file names one.
    pub records: Option<PathBuf>,
    /// Its conditions, if it has factors. Then at least one step is a [`Repeat`].
    pub study: Option<Study>,
    pub steps: Vec<Step>,
}

/// A briefing, then a flight, then questions. It has at least one of the three.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Its title. A record knows steps by name, so it survives their being added or reordered.
    pub name: String,
    /// A page to read: a paragraph a line. It may be empty.
    pub briefing: String,
    /// What is flown, with the step's own settings applied. Where the mission is a factor, the
    /// condition's takes its place.
    pub mission: Option<Arc<Mission>>,
    /// Its own settings, and the course's. A condition's come before them.
    pub settings: Settings,
    pub repeat: Option<Repeat>,
    /// What is asked, after whatever the mission itself asks.
    pub questions: Vec<Question>,
    /// What it takes to pass, if the step is graded.
    pub pass: Option<PassMark>,
    /// How often it may be tried: at least once.
    pub attempts: usize,
}

/// One of the copies of a step that is taken under each condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    /// The step's place in the course file.
    pub source: usize,
    /// Which of a participant's conditions it is taken under, from 1.
    pub order: usize,
}

impl Course {
    /// Every mission that may be flown.
    pub fn missions(&self) -> impl Iterator<Item = &Mission> {
        self.flights().map(|(_, mission)| mission)
    }

    /// Each mission of each step in the course file, once.
    fn flights(&self) -> impl Iterator<Item = (&Step, &Mission)> {
        let conditions = || self.study.iter().flat_map(|study| &study.conditions);
        let flights = self.steps.iter().flat_map(move |step| {
            let levels = conditions().filter(|_| step.repeat.is_some() && step.mission.is_some());
            let levels = levels.filter_map(|condition| condition.mission.as_ref()).collect_vec();
            let missions = if levels.is_empty() { step.mission.iter().collect() } else { levels };
            missions.into_iter().map(move |mission| (step, mission))
        });
        flights.unique_by(|(_, it)| Arc::as_ptr(it)).map(|(step, mission)| (step, &**mission))
    }

    /// What it holds, in a line.
    pub fn contents(&self) -> String {
        let graded = self.steps.iter().filter(|step| step.pass.is_some()).count();
        let flights = self.steps.iter().filter(|step| step.mission.is_some()).count();
        let study = self.study.iter().map(|study| {
            let (conditions, set) = (study.conditions.len(), study.sequences());
            format!("; {conditions} conditions, balanced over each {set} participants")
        });
        let (steps, flights) = (count(self.steps.len(), "step"), count(flights, "flight"));
        format!("{steps}, {flights}, {graded} graded{}", study.format(""))
    }

    /// Sentences on what may not go as its author expects.
    pub fn warnings(&self) -> Vec<String> {
        let is_stale = |&(step, mission): &(&Step, &Mission)| {
            let is_repeated = step.repeat.is_some() || step.pass.is_some() && step.attempts > 1;
            is_repeated && step.settings.variants.is_none() && step.variants(mission).len() == 1
        };
        let words = |(_, mission): (&Step, &Mission)| {
            format!(
                "{}: it is the same each time that it is flown, as it has an `origin` or its \
                 words give directions; reword it, or set `variants = false`",
                mission.name
            )
        };
        self.flights().filter(is_stale).map(words).collect()
    }
}

impl Step {
    /// Whether its flights are graded or compared, and so should be flown alike by all.
    pub fn is_measured(&self) -> bool {
        self.pass.is_some() || self.repeat.is_some()
    }

    /// The forms in which its mission is flown, in turn. The first is as it is written.
    pub fn variants(&self, mission: &Mission) -> Vec<Variant> {
        if !self.settings.variants.unwrap_or(self.is_measured()) {
            return vec![Variant::AS_WRITTEN];
        }
        let mut said =
            self.questions.iter().flat_map(Question::words).chain([&self.name, &self.briefing]);
        Variant::all_of(mission, &said.join(". "))
    }

    /// The verdict on the flight in a log, if it is graded.
    pub fn judge_flight(&self, log: &Path) -> Result<Option<Verdict>, Problem> {
        let judge = |mark: &PassMark| {
            let baselines = mark.max_cost_ratio.map(|_| Baselines::new(true));
            Ok(mark.judge(&Report::read(log, baselines.as_ref(), &|_| {})?.debrief))
        };
        self.pass.as_ref().map(judge).transpose()
    }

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

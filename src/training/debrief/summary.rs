//! All that is known of a flight once it has been graded.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::{Baseline, Baselines, Report, ResponseTimes, Score, Verdict};
use crate::input::Problem;
use crate::mission::{Action, Mission, Mode};
use crate::pilot::PilotKind;
use crate::sortie::{Answer, Event, Outcome, Picture, Record, Reply, Tally};
use crate::training::grading::{Blunder, Costly, Decided, Detection, Grader, Mistake};

/// A graded flight.
#[derive(Clone, Debug, PartialEq)]
pub struct Debrief {
    /// The mission as it was begun.
    pub mission: Arc<Mission>,
    /// Which pilot advised.
    pub pilot: PilotKind,
    /// The hash of the tree that it began with.
    pub tree: String,
    /// What the instructor injected, and at what mission time.
    pub injected: Vec<(f64, Action)>,
    /// The modes that it was flown in, in order of first use.
    pub modes: Vec<Mode>,
    /// How it ended. None while it is in the air, or if its log stops short.
    pub outcome: Option<Outcome>,
    /// The mission time at its end.
    pub time_s: f64,
    /// Its cost, and its time in each threat and zone.
    pub tally: Tally,
    /// The mission time at which a reviewer took over. Only what came after is graded.
    pub taken_over_s: Option<f64>,
    /// Whether a reload in the air changed its aircraft, route, threats, zones or script.
    pub was_redrawn: bool,
    /// Whether it is, so far, leg for leg what the automation would have flown alone.
    pub is_the_automations: bool,
    /// Every prompt that was closed, in order.
    pub decisions: Vec<Decided>,
    /// Every mistake, in order.
    pub mistakes: Vec<Mistake>,
    /// The few turns that cost most, the costliest first.
    pub costliest: Vec<Costly>,
    /// The replies to questions and rating scales.
    pub replies: Arc<Vec<Reply>>,
    /// The notes left in flight: the mission time, the author and the text.
    pub notes: Vec<(f64, String, String)>,
    /// Whether it met its course's pass mark, if it had one.
    pub verdict: Option<Verdict>,
    /// What the automation achieves alone, once that has been flown. It needs the flight's tree.
    pub alone: Option<Baseline>,
}

impl Debrief {
    /// Grades records that are in memory. None unless they start at the flight's beginning.
    pub fn of(records: &[Record]) -> Option<Self> {
        let Event::Began { mission, pilot, tree } = &records.first()?.event else { return None };
        let mut picture = Picture::new(mission.clone(), *pilot, tree.clone());
        let mut grader = Grader::default();
        for record in records {
            picture.apply(record);
            grader.observe(record, &picture);
        }
        Some(grader.finish(&picture))
    }

    /// Grades a log, and flies its mission with the automation alone. See also [`Report`].
    pub fn read(log: &Path) -> Result<Self, Problem> {
        Report::read(log, Some(&Baselines::default()), &|_| {}).map(|report| report.debrief)
    }

    /// How many prompts were closed in one way.
    pub fn answered(&self, answer: Answer) -> usize {
        self.decisions.iter().filter(|decided| decided.response.answer == answer).count()
    }

    /// The prompts accepted.
    pub fn accepted(&self) -> usize {
        self.answered(Answer::Accepted)
    }

    /// The prompts rejected. An override is a rejection.
    pub fn rejected(&self) -> usize {
        self.answered(Answer::Rejected) + self.answered(Answer::Overridden)
    }

    /// The prompts that timed out.
    pub fn timed_out(&self) -> usize {
        self.answered(Answer::TimedOut)
    }

    /// Those of them that the operator could not have answered, as the link was lost.
    pub fn timed_out_unlinked(&self) -> usize {
        self.decisions.iter().filter(|decided| decided.response.link_lost).count()
    }

    /// The hits, misses, false alarms and correct accepts.
    pub fn detection(&self) -> Detection {
        self.decisions.iter().filter_map(|decided| decided.grade).sum()
    }

    /// The avoidable intrusions that raised no prompt and drew no override.
    pub fn unnoticed(&self) -> usize {
        self.mistakes.iter().filter(|mistake| mistake.kind == Blunder::Unnoticed).count()
    }

    /// The seconds that each answer took.
    pub fn answer_times_s(&self) -> impl Iterator<Item = f64> {
        let responses = self.decisions.iter().map(|decided| decided.response);
        responses.filter(|response| response.answer != Answer::TimedOut).map(|r| r.response_s)
    }

    /// How long the answers took, if there were any.
    pub fn response_times(&self) -> Option<ResponseTimes> {
        ResponseTimes::of(self.answer_times_s())
    }

    /// The seconds spent inside threats, summed over them.
    pub fn threat_s(&self) -> f64 {
        self.tally.threats.values().fold(0.0, |sum, exposure| sum + exposure.seconds)
    }

    /// The cost over that of the automation alone. Only flights that both arrived compare.
    pub fn cost_ratio(&self) -> Option<f64> {
        let alone = self.alone.filter(|alone| alone.outcome == Outcome::Arrived)?;
        (self.outcome == Some(Outcome::Arrived) && alone.cost > 0.0)
            .then(|| self.tally.cost() / alone.cost)
    }

    /// The scores of its questions and ratings, by topic.
    pub fn scores(&self) -> Vec<Score> {
        Score::by_topic(self.replies.iter())
    }

    /// `consent`, or `consent+manual` if the mode was changed.
    pub fn mode_words(&self) -> String {
        self.modes.iter().join("+")
    }

    /// The outcome, or `incomplete`.
    pub fn outcome_words(&self) -> String {
        self.outcome.map_or("incomplete".into(), |outcome| outcome.to_string())
    }
}

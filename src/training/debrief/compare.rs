//! Many flights side by side: pooled in groups, and early against late.

use std::path::PathBuf;

use chrono::{DateTime, FixedOffset};
use itertools::Itertools;

use super::scores::mean;
use super::{Instrument, Report, ResponseTimes, Score};
use crate::log::{Header, called_simulated};
use crate::training::grading::{Detection, Pauses};

/// What comparing needs of one flight. It is small, so thousands can be held.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    pub path: PathBuf,
    pub started: DateTime<FixedOffset>,
    pub mission: String,
    /// The mode, or modes.
    pub mode: String,
    /// How it ended, whether it was taken over, and whether its log is damaged.
    pub outcome: String,
    /// Its cost in steps.
    pub cost: f64,
    /// Its other figures, ready to pool.
    pub pool: Pool,
}

/// The figures of any number of flights. Counts are pooled before d' is worked out: a mean of the
/// d' of short flights would be pulled toward zero by its correction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pool {
    pub flights: usize,
    /// How many had a pass mark.
    pub judged: usize,
    /// How many met it.
    pub passed: usize,
    pub detection: Detection,
    pub timed_out: usize,
    pub unnoticed: usize,
    pub mistakes: usize,
    /// Their seconds inside threats.
    pub threat_s: f64,
    pub pauses: Pauses,
    cost_ratios: Vec<f64>,
    answer_times_s: Vec<f64>,
    scores: Vec<Score>,
    items: Vec<(&'static str, f64)>,
}

impl Digest {
    /// Boils a report down.
    pub fn of(report: &Report) -> Self {
        let debrief = &report.debrief;
        let damage = if report.health.damaged_lines > 0 { ", damaged" } else { "" };
        let shared = if debrief.taken_over_s.is_some() { ", taken over" } else { "" };
        Self {
            path: report.path.clone(),
            started: report.header.started,
            mission: debrief.mission.name.clone(),
            mode: debrief.mode_words(),
            outcome: debrief.outcome_words() + shared + damage,
            cost: debrief.tally.cost(),
            pool: Pool {
                flights: 1,
                judged: debrief.last.quiz.verdict.iter().count(),
                passed: debrief.last.quiz.verdict.iter().filter(|verdict| verdict.passed).count(),
                detection: debrief.detection(),
                timed_out: debrief.timed_out(),
                unnoticed: debrief.unnoticed(),
                mistakes: debrief.mistakes.len(),
                threat_s: debrief.threat_s(),
                cost_ratios: debrief.cost_ratio().into_iter().collect(),
                answer_times_s: debrief.answer_times_s().collect(),
                scores: debrief.scores(),
                pauses: debrief.pauses,
                items: Instrument::rated_items(&debrief.last.quiz.replies).collect(),
            },
        }
    }
}

/// Who flew, saying so if they were simulated.
pub fn operator_words(header: &Header) -> String {
    if header.simulated { called_simulated(&header.operator) } else { header.operator.clone() }
}

impl Pool {
    pub fn of(flights: &[&Digest]) -> Self {
        let mut all = Self::default();
        for Digest { pool, .. } in flights {
            all.flights += pool.flights;
            all.judged += pool.judged;
            all.passed += pool.passed;
            all.detection += pool.detection;
            all.timed_out += pool.timed_out;
            all.unnoticed += pool.unnoticed;
            all.mistakes += pool.mistakes;
            all.threat_s += pool.threat_s;
            all.cost_ratios.extend(&pool.cost_ratios);
            all.answer_times_s.extend(&pool.answer_times_s);
            all.pauses += pool.pauses;
            all.items.extend(&pool.items);
            all.scores.extend_from_slice(&pool.scores);
        }
        all
    }

    /// The earlier half of some flights and the later half, which has the odd one. None for one.
    pub fn halves(oldest_first: &[&Digest]) -> Option<[Self; 2]> {
        let (early, late) = oldest_first.split_at(oldest_first.len() / 2);
        (!early.is_empty()).then(|| [Self::of(early), Self::of(late)])
    }

    /// The mean cost over the automation's alone, of the flights that arrived.
    pub fn cost_ratio(&self) -> Option<f64> {
        mean(&self.cost_ratios)
    }

    /// The median of all their answers' times.
    pub fn median_response_s(&self) -> Option<f64> {
        ResponseTimes::of(self.answer_times_s.iter().copied()).map(|times| times.median_s)
    }

    /// The mean rating of each standard item that has any.
    pub fn items(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.items.iter().map(|&(name, _)| name).unique().filter_map(|name| {
            let ratings = self.items.iter().filter(|it| it.0 == name).map(|it| it.1).collect_vec();
            Some((name, mean(&ratings)?))
        })
    }

    /// The topics of their questions and ratings.
    pub fn topics(&self) -> impl Iterator<Item = &str> {
        self.scores.iter().map(|score| score.topic.as_str()).unique()
    }

    /// One topic's questions added up, and its ratings averaged over the flights.
    pub fn score(&self, topic: &str) -> Option<Score> {
        let own = self.scores.iter().filter(|score| score.topic == topic).collect_vec();
        Some(Score {
            topic: own.first()?.topic.clone(),
            asked: own.iter().map(|score| score.asked).sum(),
            correct: own.iter().map(|score| score.correct).sum(),
            rating: mean(&own.iter().filter_map(|score| score.rating).collect_vec()),
        })
    }
}

//! Answer times and question scores, summed up.

use itertools::Itertools;
use serde::Serialize;

use crate::session::Reply;
use crate::world::rounded;

/// How long answers took, in wall-clock seconds. A time-out is no answer, and is left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ResponseTimes {
    pub answers: usize,
    pub median_s: f64,
    pub mean_s: f64,
    pub fastest_s: f64,
    pub slowest_s: f64,
}

impl ResponseTimes {
    /// None if there are no times.
    pub fn of(seconds: impl IntoIterator<Item = f64>) -> Option<Self> {
        let sorted = seconds.into_iter().sorted_by(f64::total_cmp).collect_vec();
        let (answers, fastest_s, slowest_s) = (sorted.len(), *sorted.first()?, *sorted.last()?);
        let median_s = sorted[(answers - 1) / 2].midpoint(sorted[answers / 2]);
        Some(Self { answers, median_s, mean_s: mean(&sorted)?, fastest_s, slowest_s })
    }
}

/// The replies on one topic: questions with a right answer, or ratings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    /// `awareness`, `workload`, `trust` or the name of an instructor's scale.
    pub topic: String,
    /// How many of its questions had a right answer.
    pub asked: usize,
    /// How many of those were answered rightly.
    pub correct: usize,
    /// The mean of its ratings, if it has any.
    pub rating: Option<f64>,
}

impl Score {
    /// One score a topic, in the order that the topics came up.
    pub fn by_topic<'a>(replies: impl Iterator<Item = &'a Reply> + Clone) -> Vec<Self> {
        let score = |topic: &String| {
            let own = || replies.clone().filter(|reply| reply.topic == *topic);
            let rated = own().filter(|reply| reply.correct.is_none());
            let ratings = rated.filter_map(|reply| reply.value).collect_vec();
            Self {
                topic: topic.clone(),
                asked: own().filter(|reply| reply.correct.is_some()).count(),
                correct: own().filter(|reply| reply.correct == Some(true)).count(),
                rating: mean(&ratings),
            }
        };
        replies.clone().map(|reply| &reply.topic).unique().map(score).collect()
    }

    /// The share answered rightly, or else the mean rating.
    pub fn value(&self) -> Option<f64> {
        (self.asked > 0).then(|| self.correct as f64 / self.asked as f64).or(self.rating)
    }

    /// `3 of 4 right`, or the rating.
    pub fn words(&self) -> String {
        match self.rating {
            Some(rating) if self.asked == 0 => rounded(rating, 1).to_string(),
            _ => format!("{} of {} right", self.correct, self.asked),
        }
    }
}

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        let times = ResponseTimes::of([9.0, 1.0, 2.0, 4.0]).unwrap();
        assert_eq!([times.median_s, times.mean_s, times.slowest_s], [3.0, 4.0, 9.0]);
        assert_eq!(ResponseTimes::of([]), None);
    }

    #[test]
    fn questions_are_counted_and_ratings_averaged() {
        let reply = |topic: &str, correct, value| Reply {
            topic: topic.into(),
            correct,
            value,
            ..Reply::default()
        };
        let replies = [
            reply("awareness", Some(true), None),
            reply("workload", None, Some(20.0)),
            reply("awareness", Some(false), Some(270.0)),
            reply("workload", None, Some(55.0)),
        ];
        let scores = Score::by_topic(replies.iter());
        assert_eq!(scores.iter().map(Score::words).collect_vec(), ["1 of 2 right", "37.5"]);
        assert_eq!(scores.iter().map(Score::value).collect_vec(), [Some(0.5), Some(37.5)]);
    }
}

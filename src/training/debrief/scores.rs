//! Answer times and question scores, summed up.

use itertools::Itertools;
use serde::Serialize;

use super::Instrument;
use crate::session::Reply;
use crate::world::rounded;

/// The topics of a freeze's questions, and of an instructor's.
pub const AWARENESS: &str = "awareness";
pub const QUIZ: &str = "quiz";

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
    /// A standard topic, such as `awareness` or `workload`, or the name of an instructor's scale.
    pub topic: String,
    /// How many of its questions had a right answer.
    pub asked: usize,
    /// How many of those were answered rightly.
    pub correct: usize,
    /// The mean of its ratings, if it has any. A standard questionnaire has none until it is whole.
    pub rating: Option<f64>,
}

impl Score {
    /// One score a topic, in the order that the topics came up.
    pub fn by_topic(replies: &[Reply]) -> Vec<Self> {
        let score = |topic: String| {
            let own = replies.iter().filter(|reply| topic_of(reply) == topic).collect_vec();
            let rated = own.iter().filter(|reply| reply.correct.is_none());
            let rating = match Instrument::ALL.into_iter().find(|it| it.topic == topic) {
                Some(instrument) => instrument.score(replies),
                None => mean(&rated.filter_map(|reply| reply.value).collect_vec()),
            };
            Self {
                asked: own.iter().filter(|reply| reply.correct.is_some()).count(),
                correct: own.iter().filter(|reply| reply.correct == Some(true)).count(),
                topic,
                rating,
            }
        };
        replies.iter().map(topic_of).unique().map(score).collect()
    }

    /// The share answered rightly, or else the mean rating.
    pub fn value(&self) -> Option<f64> {
        (self.asked > 0).then(|| self.correct as f64 / self.asked as f64).or(self.rating)
    }

    /// `3 of 4 right`, or the rating.
    pub fn words(&self) -> String {
        match self.rating {
            Some(rating) if self.asked == 0 => rounded(rating, 1).to_string(),
            None if self.asked == 0 => "unfinished".into(),
            _ => format!("{} of {} right", self.correct, self.asked),
        }
    }
}

/// The topic that a reply counts toward. An instructor's scale may bear a standard topic's name,
/// and is then kept apart from it.
fn topic_of(reply: &Reply) -> String {
    let Reply { topic, correct, .. } = reply;
    let is_namesake = match Instrument::ALL.into_iter().find(|it| it.topic == topic) {
        Some(instrument) => !instrument.has(reply),
        None => [AWARENESS, QUIZ].contains(&topic.as_str()) && correct.is_none(),
    };
    if is_namesake { format!("own {topic}") } else { topic.clone() }
}

/// The share of questions answered rightly, once those that guessing would get are taken from both
/// counts: 0 for a guesser of average luck, and 1 for all right. None if nothing could be got wrong.
pub fn beyond_guessing(replies: &[Reply]) -> Option<f64> {
    let (mut right, mut asked) = (0.0, 0.0);
    for (is_right, chance) in replies.iter().filter_map(|it| Some((it.correct?, it.chance))) {
        right += f64::from(is_right) - chance.unwrap_or(0.0);
        asked += 1.0 - chance.unwrap_or(0.0);
    }
    (asked > 0.0).then(|| (right / asked).max(0.0))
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
            reply("comfort", None, Some(20.0)),
            reply("awareness", Some(false), Some(270.0)),
            reply("comfort", None, Some(55.0)),
        ];
        let scores = Score::by_topic(&replies);
        assert_eq!(scores.iter().map(Score::words).collect_vec(), ["1 of 2 right", "37.5"]);
        assert_eq!(scores.iter().map(Score::value).collect_vec(), [Some(0.5), Some(37.5)]);
    }
}

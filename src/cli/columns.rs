//! The columns that the tables of flights, decisions, groups and attempts share.

use serde_json::json;

use super::row::{Row, row};
use crate::log::Trial;
use crate::session::Reply;
use crate::training::debrief::{Instrument, Score};
use crate::training::grading::{Detection, Pauses};
use crate::world::rounded;

pub fn short(value: f64) -> f64 {
    rounded(value, 6)
}

/// A factor's column. Its own name may be that of what was really flown, as `mode` is.
pub fn factor(name: &str) -> String {
    format!("factor_{name}")
}

/// Where a row stands in a study, with a column for each of these factors.
pub fn trial(trial: Option<&Trial>, factors: &[String]) -> Row {
    let mut row = row! {
        "participant": trial.map(|trial| trial.participant),
        "condition": trial.and_then(Trial::condition),
        "order": trial.and_then(|trial| trial.order),
        "sequence": trial.map(|trial| trial.sequence),
    };
    let level = |name: &String| json!(trial.and_then(|trial| trial.levels.get(name)));
    row.extend(factors.iter().map(|name| (factor(name), level(name))));
    row
}

pub fn detection(graded: Detection) -> Row {
    let interval = graded.d_prime_interval();
    row! {
        "hits": graded.hits,
        "misses": graded.misses,
        "false_alarms": graded.false_alarms,
        "correct_accepts": graded.correct_accepts,
        "d_prime": graded.d_prime().map(short),
        "d_prime_low": interval.map(|[low, _]| short(low)),
        "d_prime_high": interval.map(|[_, high]| short(high)),
        "bias": graded.bias().map(short),
        "n_bad": graded.bad(),
        "n_good": graded.good(),
    }
}

pub fn pauses(pauses: Pauses) -> Row {
    row! { "pauses": pauses.count, "paused_s": short(pauses.seconds), "resumptions": pauses.resumptions }
}

/// The six subscales of the Task Load Index.
pub fn workload(replies: &[Reply]) -> Row {
    Instrument::WORKLOAD.ratings(replies).map(|(item, it)| (item.name.into(), json!(it))).collect()
}

/// The subscales, and whichever other standard items have a rating.
pub fn items(ratings: impl Iterator<Item = (&'static str, f64)>) -> Row {
    let mut row = workload(&[]);
    row.extend(ratings.map(|(name, rating)| (name.into(), json!(short(rating)))));
    row
}

/// A column for each topic.
pub fn scores(scores: &[Score]) -> Row {
    let column = |score: &Score| {
        let name = score.topic.replace(' ', "_");
        // Of `a b` and `a_b`, neither may take the other's column.
        let is_taken = scores.iter().any(|other| other.topic == name);
        let name = if is_taken { &score.topic } else { &name };
        (format!("score_{name}"), json!(score.value().map(short)))
    };
    scores.iter().map(column).collect()
}

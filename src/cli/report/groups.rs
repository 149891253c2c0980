//! Flights in groups, by any of the columns that say whose they are and how they were set.

use std::cmp::Ordering;

use itertools::Itertools;
use serde_json::Value;

use crate::cli::columns::{self, short};
use crate::cli::row::{Row, row};
use crate::input::{Flaw, plain, quoted, suggest};
use crate::log::called_simulated;
use crate::training::debrief::{Digest, Pool};

/// The columns that flights can be grouped by, besides their factors.
const KEYS: [&str; 15] = [
    "participant",
    "condition",
    "order",
    "sequence",
    "operator",
    "simulated_as",
    "course",
    "sitting",
    "step",
    "attempt",
    "variant",
    "mission",
    "mode",
    "transparency",
    "pilot",
];

/// A flight, with the columns that it may be grouped by.
pub struct Labelled {
    pub labels: Row,
    pub digest: Digest,
}

/// Flights that have the same values in some columns. Simulated ones are never pooled with people's.
pub struct Group<'a> {
    labels: Row,
    /// Oldest first.
    pub flights: Vec<&'a Digest>,
    pub pool: Pool,
}

/// The column that a word of `--by` stands for.
pub fn key(word: &str, factors: &[String]) -> Result<String, Flaw> {
    let word = word.trim();
    let known =
        KEYS.map(String::from).into_iter().chain(factors.iter().map(|it| columns::factor(it)));
    let known = known.collect_vec();
    [word.to_owned(), columns::factor(word)].into_iter().find(|it| known.contains(it)).ok_or_else(
        || {
            let remedy = suggest(word, known.iter().map(String::as_str));
            Flaw::new(format!("these flights cannot be grouped by {}", quoted(word)), remedy)
        },
    )
}

/// The groups in order of their values, people's first.
pub fn grouped<'a>(flights: &'a [Labelled], keys: &[impl AsRef<str>]) -> Vec<Group<'a>> {
    let labels = |flight: &Labelled| -> Row {
        let keys = ["simulated"].into_iter().chain(keys.iter().map(AsRef::as_ref));
        keys.map(|key| (key.into(), flight.labels.get(key).cloned().unwrap_or_default())).collect()
    };
    let by_age = flights.iter().sorted_by_key(|flight| flight.digest.started);
    let groups = by_age.map(|flight| (labels(flight), &flight.digest)).sorted_by(|a, b| {
        a.0.values()
            .zip(b.0.values())
            .fold(Ordering::Equal, |so_far, (a, b)| so_far.then(compare(a, b)))
    });
    let groups = groups.chunk_by(|(labels, _)| labels.clone());
    let group = |(labels, flights): (Row, Vec<&'a Digest>)| Group {
        labels,
        pool: Pool::of(&flights),
        flights,
    };
    groups
        .into_iter()
        .map(|(labels, run)| (labels, run.map(|it| it.1).collect()))
        .map(group)
        .collect()
}

/// Numbers by size, then anything else by its spelling, then what is missing.
fn compare(a: &Value, b: &Value) -> Ordering {
    let size = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);
    let by_size = a.is_null().cmp(&b.is_null()).then(size(a).total_cmp(&size(b)));
    by_size.then_with(|| a.to_string().cmp(&b.to_string()))
}

impl Group<'_> {
    /// Whether its flights have none of the columns that they were grouped by.
    pub fn is_unlabelled(&self) -> bool {
        self.labels.values().skip(1).all(Value::is_null)
    }

    pub fn name(&self) -> String {
        let word = |value: &Value| match value {
            Value::Null => "none".into(),
            Value::String(text) => plain(text),
            other => other.to_string(),
        };
        let name = self.labels.values().skip(1).map(word).join(", ");
        if self.labels["simulated"] == true { called_simulated(&name) } else { name }
    }

    /// Its pooled figures, under the names that they have for one flight.
    pub fn row(&self) -> Row {
        let (pool, mut row) = (&self.pool, self.labels.clone());
        row.extend(row! { "flights": pool.flights, "flights_graded": pool.judged, "flights_passed": pool.passed });
        row.extend(columns::detection(pool.detection));
        row.extend(row! {
            "timed_out": pool.timed_out,
            "unnoticed": pool.unnoticed,
            "mistake_count": pool.mistakes,
            "threat_s": short(pool.threat_s),
            "cost_ratio": pool.cost_ratio().map(short),
            "response_median_s": pool.median_response_s().map(short),
        });
        row.extend(columns::pauses(pool.pauses));
        row.extend(columns::items(pool.items()));
        row.extend(columns::scores(&pool.topics().filter_map(|it| pool.score(it)).collect_vec()));
        row
    }
}

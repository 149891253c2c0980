//! A log's first line: its format, and what a list of logs shows.

use chrono::{DateTime, FixedOffset, SubsecRound};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::FORMAT;
use crate::input::plain;

/// Who flew what, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    kind: Kind,
    pub format: u32,
    /// The release of Wilco that wrote it.
    pub wilco: String,
    /// When the flight was opened, in the operator's time zone.
    pub started: DateTime<FixedOffset>,
    /// The mission's name. The writer fills it in.
    pub mission: String,
    pub operator: String,
    /// Whether the operator was simulated, and with it the wall clock.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    /// The course that the flight was part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<String>,
    /// The log that this flight was taken over from. Its events up to then are copied here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken_over_from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    WilcoLog,
}

impl Header {
    /// How every log begins, in every format.
    pub(super) const OPENING: &[u8] = br#"{"kind":"wilco_log""#;

    /// The header for a person's flight.
    pub fn new(started: DateTime<FixedOffset>, operator: impl AsRef<str>) -> Self {
        Self {
            kind: Kind::WilcoLog,
            format: FORMAT,
            wilco: env!("CARGO_PKG_VERSION").into(),
            started: started.trunc_subsecs(3),
            mission: String::new(),
            operator: plain(operator.as_ref()).chars().take(200).collect(),
            simulated: false,
            course: None,
            taken_over_from: None,
        }
    }

    /// What its log is called unless it is given a name: the date, the time and the mission.
    pub(crate) fn stem(&self) -> String {
        let name = self.mission.to_lowercase();
        let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug: String = words.join("-").chars().take(40).collect();
        format!("{}-{slug}", self.started.format("%Y-%m-%d-%H%M%S"))
    }
}

/// The part of the first line that every format shares.
#[derive(Deserialize)]
pub(super) struct Version {
    #[serde(rename = "kind")]
    _kind: Kind,
    pub format: u64,
}

/// The name that the user logged in with: the default for an operator or a note's author.
pub fn user_name() -> String {
    let named = |key| std::env::var(key).ok().filter(|name| !name.is_empty());
    ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(named).unwrap_or("operator".into())
}

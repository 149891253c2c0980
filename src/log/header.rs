//! A log's first line: its format, and what a list of logs shows.

use chrono::{DateTime, FixedOffset, SubsecRound};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Trial};
use crate::input::plain;
use crate::session::Locks;

const NAME_CHARS: usize = 200;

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
    /// Which simulated operator it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simulated_as: Option<String>,
    /// The course that the flight was part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<String>,
    /// The trainee's sitting of it, its step there, and which attempt at that it was. Both count from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sitting: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<usize>,
    /// How the drill was turned or mirrored, if it was. The log holds the mission as it was flown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// What the course locked. It stays locked however the flight is resumed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locks: Vec<Lock>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trial: Option<Trial>,
    /// The log that this flight was taken over from. Its events up to then are copied here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken_over_from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    WilcoLog,
}

/// One of the [`Locks`], as logs and course files name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Lock {
    Pause,
    Mode,
    Pace,
}

impl Lock {
    pub const ALL: [Self; 3] = [Self::Pause, Self::Mode, Self::Pace];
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
            operator: plain(operator.as_ref()).chars().take(NAME_CHARS).collect(),
            simulated: false,
            simulated_as: None,
            course: None,
            sitting: None,
            step: None,
            attempt: None,
            variant: None,
            locks: Vec::new(),
            trial: None,
            taken_over_from: None,
        }
    }

    /// The header for a simulated operator's flight. A trainee's name is stored with a mark, so
    /// that nothing which reads it can take it for the person's.
    pub fn simulated(started: DateTime<FixedOffset>, kind: &str, trainee: Option<&str>) -> Self {
        let mut header = Self::new(started, trainee.unwrap_or(kind));
        if trainee.is_some() {
            header.operator = called_simulated(&header.operator);
        }
        Self { simulated: true, simulated_as: Some(plain(kind)), ..header }
    }

    pub fn locks(&self) -> Locks {
        let [pause, mode, pace] = Lock::ALL.map(|lock| self.locks.contains(&lock));
        Locks { pause, mode, pace }
    }

    /// What its log is called unless it is given a name: the date, the time and the mission.
    pub(crate) fn stem(&self) -> String {
        let name = self.mission.to_lowercase();
        let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug: String = words.join("-").chars().take(40).collect();
        format!("{}-{slug}", self.started.format("%Y-%m-%d-%H%M%S"))
    }
}

/// A name that says, once, that its bearer is simulated.
pub fn called_simulated(name: &str) -> String {
    const MARK: &str = " (simulated)";
    format!("{}{MARK}", name.replace(MARK, ""))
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

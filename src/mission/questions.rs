//! What a mission asks its operator, during the flight and after it.

use serde::{Deserialize, Serialize};

use crate::input::{Flaw, Within, check_range, plain};

/// A situation-awareness question (SAGAT), whose answer the simulator knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    Heading,
    Mode,
    NearestThreat,
    /// At what o'clock is the nearest threat?
    ThreatBearing,
    /// How far is the nearest threat's edge?
    ThreatDistance,
    /// At what o'clock is the next waypoint?
    TargetBearing,
    /// How long until the next waypoint is reached?
    TimeToTarget,
    /// Will holding this heading enter a threat?
    HoldEntersThreat,
    /// Which way will the next turn be?
    NextTurn,
}

/// Ratings that are asked for after the flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Questionnaire {
    /// The six workload scales of the NASA Task Load Index.
    NasaTlx,
    /// One item on trust in the automation.
    Trust,
    /// Six items on it.
    TrustScale,
    Scale(Scale),
}

/// A rating from 1 to [`Self::points`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// A short name, for reports.
    pub name: String,
    pub question: String,
    /// What 1 means.
    pub low: String,
    /// What the highest point means.
    pub high: String,
    /// How many points there are: from 2 to 100.
    #[serde(default = "Scale::usual_points")]
    pub points: u32,
}

impl Scale {
    fn usual_points() -> u32 {
        7
    }

    /// Makes the wording safe to show, and checks that the scale can be asked.
    pub fn validate(&mut self) -> Result<(), Flaw> {
        let Self { name, question, low, high, points } = self;
        for (key, text) in [("name", name), ("question", question), ("low", low), ("high", high)] {
            *text = plain(text).trim().into();
            if text.is_empty() {
                return Err(Flaw::new(format!("`{key}` is empty"), "write a few words").key(key));
            }
        }
        check_range("points", f64::from(*points), 2.0..=100.0).map(drop)
    }
}

//! Where a flight or a step stands in a study.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::plain;

/// A condition: the level of each factor, by the factor's name.
pub type Levels = serde_json::Map<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// From 1. Simulated operators are numbered apart from people.
    pub participant: usize,
    /// The participant's row of the Latin square, from 1.
    pub sequence: usize,
    /// The condition's place in that row, from 1. A step that all take alike has none, and no levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<usize>,
    #[serde(default, skip_serializing_if = "Levels::is_empty")]
    pub levels: Levels,
}

impl Trial {
    /// Its condition in a word, such as `consent/full` or `exception/window_s=8`.
    pub fn condition(&self) -> Option<String> {
        let word = |(factor, level): (&String, &Value)| match level {
            Value::String(word) => word.clone(),
            other => format!("{factor}={other}"),
        };
        self.order.map(|_| plain(&self.levels.iter().map(word).join("/")))
    }
}

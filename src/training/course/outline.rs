//! As much of a course as a record keeps, so that it can be read without the course file.

use std::fmt::Write;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Course, Step};
use crate::training::debrief::PassMark;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Eight hexadecimal digits, which change with any step, mission, question, mark or condition.
    pub version: String,
    pub steps: Vec<Listed>,
}

/// A step, as an outline has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    /// How often it may be tried.
    pub attempts: usize,
    /// Its pass mark in words, if it is graded.
    pub pass: Option<String>,
}

impl Course {
    pub fn outline(&self) -> Outline {
        let listed = |step: &Step| {
            let words = |mark: &PassMark| match (&step.mission, mark.min_awareness) {
                (None, Some(share)) => format!("share of questions right at least {share}"),
                _ => mark.words(),
            };
            Listed {
                name: step.name.clone(),
                attempts: step.attempts,
                pass: step.pass.as_ref().map(words),
            }
        };
        Outline { version: self.version(), steps: self.steps.iter().map(listed).collect() }
    }

    /// A digest of what was read, not of the files: their comments and places do not count.
    fn version(&self) -> String {
        let mut text = self.missions().map(|mission| mission.to_toml()).join("\n");
        for step in &self.steps {
            let mission = step.mission.as_ref().map(|mission| &mission.name);
            let _ = write!(text, "{mission:?}{:?}", Step { mission: None, ..step.clone() });
        }
        for condition in self.study.iter().flat_map(|study| &study.conditions) {
            let _ = write!(text, "{:?}", condition.levels);
        }
        format!("{:02x}", Sha256::digest(text).iter().take(4).format(""))
    }
}

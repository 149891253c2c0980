mod cloning;
mod files;
mod flying;
mod legs;

use super::*;
use crate::input::{Problem, SourceText};

fn training(count: usize) -> Vec<Task> {
    Task::training(1).take(count).collect()
}

fn held_out(seed: u64, count: usize) -> Vec<Task> {
    Task::held_out(seed).take(count).collect()
}

/// A clone kept as a sample of the format, so its rules never change.
const SAMPLE: &str = include_str!("../../../tests/fixtures/format-1/autopilot.toml");

fn parse(text: impl Into<String>) -> Result<Autopilot, Problem> {
    Autopilot::parse(&SourceText::new("c", text))
}

fn sample() -> Autopilot {
    parse(SAMPLE).unwrap()
}

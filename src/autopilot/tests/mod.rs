mod cloning;
mod files;
mod flying;
mod legs;

use super::*;
use crate::input::SourceText;

fn training(count: usize) -> Vec<Task> {
    Task::training(1).take(count).collect()
}

fn flown(autopilot: &Autopilot, tasks: &[Task]) -> Performance {
    Trial::fly_all(tasks, |_| autopilot.engage([0.0; 2]))
}

/// A clone kept as a sample of the format, so its rules never change.
const SAMPLE: &str = include_str!("../../../tests/fixtures/format-1/autopilot.toml");

fn sample() -> Autopilot {
    Autopilot::parse(&SourceText::new("sample", SAMPLE)).unwrap()
}

//! Training: the drills and courses, their questions, records, and live instruction.

#![allow(clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;
mod drills;
mod files;
mod instruction;
mod papers;
mod questions;
mod records;
mod screens;
mod stand_ins;
mod studies;
mod terminal;
mod variants;

use std::path::Path;
use std::process::{Command, Output};
use std::sync::Arc;

use wilco::input::SourceText;
use wilco::log::{Header, Recording};
use wilco::mission::Mission;
use wilco::pilot::Rulebook;
use wilco::session::{Session, Setup};
use wilco::training::course::Course;

/// Heading 010 with the target due north. SAM 1's edge is 60 km off at 3 o'clock, and SAM 2's is
/// 120 km off at 10 o'clock.
const FIELD: &str = r#"
[uav]
heading_deg = 10
[[waypoint]]
position_km = [0, 180]
[[threat]]
name = "SAM 1"
position_km = [100, 0]
radius_km = 40
[[threat]]
name = "SAM 2"
position_km = [-120, 90]
radius_km = 30
"#;

fn mission(text: &str) -> Arc<Mission> {
    Arc::new(Mission::parse(&SourceText::new("test", text)).unwrap())
}

fn course(steps: &str) -> Course {
    Course::parse(&SourceText::new("Test", format!("kind = 'course'\n{steps}")), None).unwrap()
}

fn session(mission: Arc<Mission>) -> Session {
    Session::new(mission, Setup::new(Rulebook::builtin().unwrap())).unwrap()
}

fn recording(text: &str, folder: &Path) -> Recording {
    let header = Header::new(chrono::DateTime::UNIX_EPOCH.fixed_offset(), "Ada");
    Recording::begin(session(mission(text)), header, Some(folder)).unwrap()
}

/// The binary with no terminal, running in `home` and keeping its data there.
fn run(args: &[&str], home: &Path) -> Output {
    let mut command = Command::new(common::WILCO);
    command.args(args).current_dir(home).env("XDG_DATA_HOME", home).output().unwrap()
}

/// What it prints when it succeeds.
#[track_caller]
fn wilco(args: &[&str], home: &Path) -> String {
    let output = run(args, home);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn json(args: &[&str], home: &Path) -> serde_json::Value {
    serde_json::from_str(&wilco(args, home)).unwrap()
}

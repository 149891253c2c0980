//! Vehicles that speak MAVLink, through the real binary: on a link, and in telemetry logs.

#![allow(clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;

mod console;
mod flights;
mod logs;
mod plane;
mod sessions;
mod simulator;
mod stand_in;
mod wire;

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use common::WILCO;

/// `wilco ARGS`, to run in a folder and keep its data there.
fn command(args: &[&str], home: &Path) -> Command {
    let mut command = Command::new(WILCO);
    command.args(args).current_dir(home).env("XDG_DATA_HOME", home).stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// What a run of the binary came to.
#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

fn wilco(args: &[&str], home: &Path) -> Ran {
    command(args, home).output().unwrap().into()
}

impl Ran {
    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    fn failed(&self) -> &Self {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        self
    }
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, within: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= within, "{value} is not {expected}");
}

/// The peer is written with pymavlink, so it shares no code with Wilco.
#[test]
#[ignore = "needs WILCO_PYTHON, a Python that has pymavlink"]
fn pymavlink_is_flown_round_its_fence_and_its_log_is_read() {
    let (home, python) = (tempfile::tempdir().unwrap(), std::env::var("WILCO_PYTHON").unwrap());
    let peer = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/link/peer.py");
    let ran =
        Ran::from(Command::new(python).arg(peer).arg(WILCO).current_dir(&home).output().unwrap());
    assert_eq!(ran.status, Some(0), "{}\n{}", ran.stdout, ran.stderr);
}

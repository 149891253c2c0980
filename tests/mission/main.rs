//! Mission files, imports and the commands that handle them.

#![allow(clippy::unwrap_used)]

mod airspace;
mod autopilots;
mod commands;
mod file;
mod flown;
mod ground_stations;
mod mutated;
mod saving;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use wilco::input::{Problem, SourceText};
use wilco::mission::{Opened, Overrides};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// Opens files that have these texts.
fn open(texts: &[&str]) -> Result<Opened, Problem> {
    let sources: Vec<_> = texts.iter().map(|text| SourceText::new("test", *text)).collect();
    Opened::from_sources(&sources, &Overrides::default())
}

/// The binary, run in a folder in which it also keeps its data.
fn wilco(folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wilco"));
    command.args(args).current_dir(folder).env("XDG_DATA_HOME", folder).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

//! An instructor's rulings on a trainee's attempts. They are JSON Lines beside the record, since in a
//! class's folder the record is the trainee's own, and the instructor can only read it.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

use super::own_file::open_own;
use crate::input::{MIB, Problem, SourceText, plain};

const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Ruled {
    /// The attempt fell short, but its step needs no other.
    Waived,
    /// The attempt is not counted, and its step is to be taken again.
    Reopened,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub ruled: Ruled,
    /// The attempt: its sitting, its step, its number there from 1, and when it ended.
    pub sitting: usize,
    pub step: String,
    pub attempt: usize,
    pub finished: DateTime<FixedOffset>,
    /// Who ruled, when and why.
    pub by: String,
    pub date: DateTime<FixedOffset>,
    pub reason: String,
}

/// `waived by NAME on 2026-03-01: REASON`.
impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (by, date) = (plain(&self.by), self.date.format("%Y-%m-%d"));
        write!(f, "{} by {by} on {date}: {}", self.ruled, plain(&self.reason))
    }
}

#[derive(Serialize, Deserialize)]
struct Line<T> {
    format: u32,
    #[serde(flatten)]
    ruling: T,
}

fn path_of(record: &Path) -> PathBuf {
    record.with_extension("rulings")
}

/// The rulings on a record, oldest first.
pub(super) fn read(record: &Path) -> Result<Vec<Ruling>, Problem> {
    let path = path_of(record);
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(Vec::new());
    }
    let source = SourceText::read(&path, 16 * MIB)?;
    let ruling = |(line, text): (usize, &str)| {
        let problem = |cause: &str, remedy: &str| Problem {
            line: Some(line),
            ..Problem::new(path.to_string_lossy(), cause, remedy)
        };
        let damaged =
            |_| problem("this ruling is damaged", "have the instructor mend or remove the line");
        if serde_json::from_str::<Line<()>>(text).map_err(damaged)?.format > FORMAT {
            return Err(problem("this ruling is in a newer format", "open it with a newer Wilco"));
        }
        serde_json::from_str(text).map_err(damaged)
    };
    (1..)
        .zip(source.text().lines())
        .filter(|(_, text)| !text.trim().is_empty())
        .map(ruling)
        .collect()
}

/// Adds one, which is on the disk when this returns. If it fails, the file is as it was.
pub(super) fn append(record: &Path, ruling: &Ruling) -> Result<(), Problem> {
    let path = path_of(record);
    let write = || {
        let mut file = open_own(&path)?;
        file.lock()?;
        let length = file.metadata()?.len();
        // The break leads the line, so that it ends any that an editor left open.
        let lead = if length > 0 { "\n" } else { "" };
        let line = format!("{lead}{}", serde_json::to_string(&Line { format: FORMAT, ruling })?);
        let written = file.write_all(line.as_bytes()).and_then(|()| file.sync_data());
        written.inspect_err(|_| drop(file.set_len(length)))
    };
    write().map_err(|error| {
        let remedy = "check its permissions and free space; rulings belong to the account that made the first";
        Problem::new(path.to_string_lossy(), format!("cannot write the ruling: {error}"), remedy)
    })
}

//! Reviewers' notes, in a file beside the log so that the log itself never changes.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

use super::line::parse;
use super::place::cannot_write;
use super::{Group, Moment, create_private};
use crate::input::{MIB, Problem, SourceText, plain};

const NOTE_FORMAT: u32 = 1;

/// A remark on one moment of a flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    format: u32,
    /// The moment that it is about.
    pub moment: Moment,
    pub author: String,
    pub written: DateTime<FixedOffset>,
    pub text: String,
}

impl Note {
    /// A note, its text made safe to show.
    pub fn new(moment: Moment, author: &str, written: DateTime<FixedOffset>, text: &str) -> Self {
        Self { format: NOTE_FORMAT, moment, author: plain(author), written, text: plain(text) }
    }

    /// Adds it to a log's notes.
    pub fn attach(&self, log: &Path) -> Result<(), Problem> {
        let path = notes_path(log);
        let file = create_private(&path, Group::Writes).or_else(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => OpenOptions::new().append(true).open(&path),
            _ => Err(error),
        });
        // One write keeps two reviewers' notes apart. The break that leads it ends any line that an
        // earlier failure left unfinished.
        (file.and_then(|mut file| {
            let lead = if file.metadata()?.len() > 0 { "\n" } else { "" };
            file.write_all(format!("{lead}{}", serde_json::to_string(self)?).as_bytes())
        }))
        .map_err(|error| cannot_write(&path, &error))
    }
}

fn notes_path(log: &Path) -> PathBuf {
    log.with_added_extension("notes")
}

/// The notes on a log in order of their moments, and a problem for whatever could not be read.
pub fn notes(log: &Path) -> (Vec<Note>, Vec<Problem>) {
    let (path, mut notes, mut problems) = (notes_path(log), Vec::new(), Vec::new());
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return (notes, problems);
    }
    match SourceText::read(&path, 16 * MIB) {
        Err(problem) => problems.push(problem),
        Ok(source) => {
            for (line, text) in (1..).zip(source.text().lines()) {
                match parse::<Note>(text.as_bytes()) {
                    Ok(note) => notes.extend(note),
                    Err(cause) => {
                        let cause = format!("this note is damaged: {cause}");
                        let problem = source.whole_problem(cause, "mend the line, or remove it");
                        problems.push(Problem { line: Some(line), ..problem });
                    }
                }
            }
        }
    }
    notes.sort_by(|a: &Note, b: &Note| {
        a.moment.event.cmp(&b.moment.event).then(a.moment.time_s.total_cmp(&b.moment.time_s))
    });
    (notes, problems)
}

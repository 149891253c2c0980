//! The one error that a user's file gets.

use std::fmt;

use super::plain;

/// What is wrong with a file, where, and what to do about it. Its text is safe in a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    /// The file, as the user named it.
    pub file: String,
    /// The line, counted from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// The text at fault, cut to fit a screen. Empty without a line.
    pub excerpt: String,
    pub cause: String,
    pub remedy: String,
}

impl Problem {
    pub fn new(file: impl AsRef<str>, cause: impl AsRef<str>, remedy: impl AsRef<str>) -> Self {
        Self {
            file: plain(file.as_ref()),
            line: None,
            excerpt: String::new(),
            cause: plain(cause.as_ref()),
            remedy: plain(remedy.as_ref()),
        }
    }

    /// `file:line`, or the file alone.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    /// The place, cause and remedy on one line, for a status bar.
    pub fn one_line(&self) -> String {
        format!("{}: {}; {}", self.place(), self.cause, self.remedy)
    }
}

/// Place and cause, the line at fault, then the remedy.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.place(), self.cause)?;
        if let Some(line) = self.line.filter(|_| !self.excerpt.is_empty()) {
            writeln!(f, "  {line} | {}", self.excerpt)?;
        }
        write!(f, "  help: {}", self.remedy)
    }
}

//! A file's decoded text, with its name.

use std::path::Path;

use super::{Flaw, Problem, plain};

pub const MIB: u64 = 1 << 20;

/// The most characters of a line that a [`Problem`] shows.
const EXCERPT_CHARS: usize = 70;

/// Text with no byte-order mark and only `\n` between lines, however it was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceText {
    name: String,
    text: String,
}

impl SourceText {
    /// Text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            // In two statements, so that a large text is not held three times.
            text = text.replace("\r\n", "\n");
            text = text.replace('\r', "\n");
        }
        Self { name: name.into(), text }
    }

    /// The file's name, as the user gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's name without its folder or ending.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each line, with the byte at which it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text
            .split('\n')
            .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
    }

    /// A problem at a byte of [`Self::text`].
    pub fn problem(&self, at: usize, cause: impl AsRef<str>, remedy: impl AsRef<str>) -> Problem {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(at));
        let lead = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let rest = after.split('\n').next().unwrap_or_default();
        // A long line is shown from a little before the fault.
        let cut = lead.char_indices().rev().nth(EXCERPT_CHARS * 2 / 3).map_or(0, |(at, _)| at);
        let mut chars = lead[cut..].chars().chain(rest.chars());
        let shown: String = chars.by_ref().take(EXCERPT_CHARS).collect();
        let dots = |omitted| if omitted { "..." } else { "" };
        Problem {
            line: Some(memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1),
            excerpt: plain(&[dots(cut > 0), shown.trim(), dots(chars.next().is_some())].concat()),
            ..self.whole_problem(cause, remedy)
        }
    }

    /// A flaw as a problem, at a byte if one is known.
    pub fn problem_near(&self, at: Option<usize>, flaw: Flaw) -> Problem {
        match at {
            Some(at) => self.problem(at, flaw.cause, flaw.remedy),
            None => self.whole_problem(flaw.cause, flaw.remedy),
        }
    }

    pub fn whole_problem(&self, cause: impl AsRef<str>, remedy: impl AsRef<str>) -> Problem {
        Problem::new(&self.name, cause, remedy)
    }
}

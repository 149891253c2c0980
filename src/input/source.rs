//! A file's decoded text, with its name.

use std::fs::File;
use std::io::{self, Read};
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
        if text.contains('\r') {
            // In two statements, so that a large text is not held three times.
            text = text.replace("\r\n", "\n");
            text = text.replace('\r', "\n");
        }
        Self { name: name.into(), text }
    }

    /// Reads a text file that is not empty. It never reads more than `byte_limit` and one byte, so
    /// an endless device is refused too.
    pub fn read(path: impl AsRef<Path>, byte_limit: u64) -> Result<Self, Problem> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let bytes = read_bounded(path, byte_limit).map_err(|error| {
            let (cause, remedy) = match error.kind() {
                _ if path.is_dir() => ("this is a folder".into(), "name a file inside it"),
                io::ErrorKind::NotFound => ("there is no such file".into(), "check the path"),
                io::ErrorKind::FileTooLarge => (
                    format!("the file is over the limit of {} MiB", byte_limit as f64 / MIB as f64),
                    "check that it is the right file, or split it",
                ),
                _ => (format!("cannot read the file: {error}"), "check its path and permissions"),
            };
            Problem::new(&name, cause, remedy)
        })?;
        Self::decode(name, &bytes)
    }

    /// Decodes UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Problem> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, text);
        if source.text.contains('\0') {
            return Err(source.whole_problem(
                "this is not a text file, or is UTF-16 with no byte-order mark",
                "check that it is the right file, and save it as UTF-8 text",
            ));
        }
        if malformed {
            let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let cause = "the text is in an encoding other than UTF-8 or UTF-16";
            let remedy = "save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")";
            return Err(source.problem(at, cause, remedy));
        }
        if source.text.trim_start().is_empty() {
            return Err(source.whole_problem("the file is empty", "check that it was saved"));
        }
        Ok(source)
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

fn read_bounded(path: &Path, byte_limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let stated = file.metadata()?.len();
    if stated <= byte_limit {
        let mut bytes = Vec::with_capacity(stated as usize);
        if file.take(byte_limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 <= byte_limit {
            return Ok(bytes);
        }
    }
    Err(io::ErrorKind::FileTooLarge.into())
}

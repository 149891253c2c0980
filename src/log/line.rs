//! One line of a log, and what can be wrong with a log's lines.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::input::{count, plain, plain_lines};

/// Damaged lines past this many are counted, and not listed.
const LISTED: usize = 10;

/// A line that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    /// Its number, from 1.
    pub line: usize,
    pub cause: String,
}

/// Whether a log is whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    /// The first few lines that could not be read. Every other event was.
    pub damage: Vec<Damage>,
    /// How many such lines there are in all.
    pub damaged_lines: usize,
    /// The file stops in the middle of a line.
    pub cut: bool,
    /// The log says how its flight ended.
    pub ended: bool,
    /// A flight is still writing to it.
    pub live: bool,
}

impl Health {
    /// Whether the log stops before its flight did.
    pub fn is_incomplete(&self) -> bool {
        self.cut || !self.ended
    }

    /// What a reader should be told, a line each. There are none for a whole log.
    pub fn warnings(&self) -> Vec<String> {
        let mut lines: Vec<_> = (self.damage.iter())
            .map(|Damage { line, cause }| {
                format!("line {line} is damaged and was skipped: {cause}")
            })
            .collect();
        if self.damaged_lines > self.damage.len() {
            lines.push(format!("{} in all", count(self.damaged_lines, "damaged line")));
        }
        lines.extend(self.is_incomplete().then(|| match (self.live, self.cut) {
            (true, _) => "the log is incomplete: the flight is still in progress".into(),
            (_, true) => "the log is incomplete: it is cut off in the middle of an event".into(),
            _ => "the log is incomplete: it stops before the end of the flight".into(),
        }));
        lines
    }

    pub(super) fn note(&mut self, damage: Damage) {
        self.damaged_lines += 1;
        self.damage.extend((self.damage.len() < LISTED).then_some(damage));
    }
}

/// Parses a line, unless it is blank. Whoever wrote it, its text comes out safe in a terminal.
pub(super) fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<Option<T>, String> {
    let text = str::from_utf8(line.trim_ascii()).map_err(|_| "it is not text")?;
    if text.is_empty() {
        return Ok(None);
    }
    let parsed = if may_hold_controls(text) {
        serde_json::from_str(text).and_then(|mut value| {
            make_plain(&mut value);
            serde_json::from_value(value)
        })
    } else {
        serde_json::from_str(text)
    };
    parsed.map(Some).map_err(|error| {
        // The parser counts lines from this one, and may quote all that it expected.
        let cause = error.to_string();
        let cause =
            cause.split(" at line ").next().and_then(|c| c.split(", expected one of").next());
        plain(cause.unwrap_or_default()).chars().take(100).collect()
    })
}

fn may_hold_controls(json: &str) -> bool {
    let bytes = json.as_bytes();
    let is_control =
        |at: usize| bytes[at] == 0x7f || bytes.get(at + 1).is_some_and(|c| b"ubfrt".contains(c));
    memchr::memchr2_iter(b'\\', 0x7f, bytes).any(is_control)
        || !json.is_ascii() && plain(json) != json
}

fn make_plain(value: &mut Value) {
    match value {
        Value::String(text) => *text = plain_lines(text),
        Value::Array(items) => items.iter_mut().for_each(make_plain),
        Value::Object(fields) => fields.values_mut().for_each(make_plain),
        _ => {}
    }
}

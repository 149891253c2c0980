//! A wrong value, known by its path in the data rather than by its line.
//!
//! Checks that return a [`Flaw`] need no spans, so the same checks serve a file, a log and a flag.

use std::ops::RangeInclusive;

/// The newest version of Wilco's TOML formats, which each file states as `format`.
pub const FORMAT: u32 = 1;

/// A value that is wrong. [`SourceText::locate`](super::SourceText::locate) finds its line in a TOML file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {remedy}")]
pub struct Flaw {
    pub cause: String,
    pub remedy: String,
    /// The way to the value, innermost step first.
    pub(super) path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Key(String),
    Item(usize),
}

impl Flaw {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), path: Vec::new() }
    }
}

/// Builds a flaw's path as it is passed outwards: `check(threat).item(3).key("threat")?`.
pub trait Within {
    /// The value is under this key. `radius` also finds `radius_km`.
    #[must_use]
    fn key(self, key: &str) -> Self;
    /// The value is at this place in a list, counted from 0.
    #[must_use]
    fn item(self, index: usize) -> Self;
}

impl Within for Flaw {
    fn key(mut self, key: &str) -> Self {
        self.path.push(Step::Key(key.into()));
        self
    }

    fn item(mut self, index: usize) -> Self {
        self.path.push(Step::Item(index));
        self
    }
}

impl<T> Within for Result<T, Flaw> {
    fn key(self, key: &str) -> Self {
        self.map_err(|flaw| flaw.key(key))
    }

    fn item(self, index: usize) -> Self {
        self.map_err(|flaw| flaw.item(index))
    }
}

/// Checks the items of a list in order. A flaw is placed at its item.
pub fn check_each<R, T>(
    items: impl IntoIterator<Item = R>,
    check: impl Fn(R) -> Result<T, Flaw>,
) -> Result<Vec<T>, Flaw> {
    items.into_iter().enumerate().map(|(index, item)| check(item).item(index)).collect()
}

/// The number under `key`, if it is in range. NaN never is.
pub fn check_range(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64, Flaw> {
    if range.contains(&value) {
        return Ok(value);
    }
    let fault = match value {
        _ if value.is_nan() => "is not a number (NaN)",
        _ if value.is_infinite() => "is infinite",
        _ if value <= 0.0 && *range.start() > 0.0 => "must be above zero",
        _ if value < 0.0 && *range.start() == 0.0 => "cannot be negative",
        _ if value < *range.start() => "is out of range: too small",
        _ => "is out of range: too large",
    };
    let remedy = format!("give a number from {} to {}", range.start(), range.end());
    Err(Flaw::new(format!("`{key}` {fault}"), remedy).key(key))
}

/// Refuses a `format` number other than those from 1 to `newest`.
pub fn check_version(format: u32, newest: u32) -> Result<(), Flaw> {
    let flaw = match format {
        0 => Flaw::new("there is no format 0", format!("write `format = {newest}`")),
        _ if format > newest => Flaw::new(
            format!("the file is in format {format}, newer than this Wilco's format {newest}"),
            "open it with a newer Wilco",
        ),
        _ => return Ok(()),
    };
    Err(flaw.key("format"))
}

//! TOML files: parsing them, and putting the parser's errors into users' words.

use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::flaw::Step;
use super::{Flaw, Problem, Source, quoted, suggest};

impl Source {
    /// Parses the text as TOML. With `deny_unknown_fields`, a misspelt key suggests the right one.
    pub fn parse_toml<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Problem> {
        let document = toml::Deserializer::parse(self.text()).map_err(|error| {
            let remedy = "check this line's quotes, brackets and commas";
            self.problem(error.span().unwrap_or(0..0), error.message(), remedy)
        })?;
        T::deserialize(document).map_err(|error| {
            let (cause, remedy) = reword(error.message());
            self.problem(error.span().unwrap_or(0..0), cause, remedy)
        })
    }

    /// Puts a flaw on the line that its path leads to, or as near as the path can be followed.
    pub fn locate(&self, flaw: Flaw) -> Problem {
        // Parsing again costs nothing on a good file, which keeping spans would.
        let document = DeTable::parse(self.text()).map(|table| DeValue::Table(table.into_inner()));
        let (mut value, mut span) = (document.as_ref().ok(), None);
        for step in flaw.path.iter().rev() {
            let next = value.and_then(|value| match step {
                Step::Item(index) => value.get(*index),
                Step::Key(key) => value.get(key.as_str()).or_else(|| {
                    let stem = format!("{key}_");
                    let mut entries = value.as_table()?.iter();
                    entries.find(|(name, _)| name.get_ref().starts_with(&stem)).map(|entry| entry.1)
                }),
            });
            span = next.map(toml::Spanned::span).or(span);
            value = next.map(toml::Spanned::get_ref);
        }
        match span {
            Some(span) => self.problem(span, flaw.cause, flaw.remedy),
            None => self.whole_problem(flaw.cause, flaw.remedy),
        }
    }
}

/// A serde message as a cause and a remedy.
fn reword(message: &str) -> (String, String) {
    let (found, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let word = found.split('`').nth(1).unwrap_or_default();
    let known = expected.split('`').skip(1).step_by(2);
    if found.starts_with("unknown field") {
        (format!("unknown key {}", quoted(word)), suggest(word, known))
    } else {
        (message.into(), "correct it".into())
    }
}

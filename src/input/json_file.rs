//! JSON files from other programs, which may hold comments.

use jsonc_parser::ParseOptions;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use serde::de::DeserializeOwned;

use super::flaw::Step;
use super::{Flaw, Problem, Source, wording};

impl Source {
    /// Parses the text as JSON, allowing comments and trailing commas.
    pub fn parse_json<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        jsonc_parser::parse_to_serde_value(self.text(), &options()).map_err(|error| {
            let (cause, remedy) = match error.kind() {
                ParseErrorKind::Custom(message) => wording::mismatch(message, ""),
                syntax => (
                    format!("this is not valid JSON: {syntax}"),
                    "save it again from the program that made it, or undo any edit here".into(),
                ),
            };
            self.problem(error.range().start..error.range().end, cause, remedy)
        })
    }

    /// As [`Self::locate`], for a JSON file.
    pub fn locate_json(&self, flaw: Flaw) -> Problem {
        let document = jsonc_parser::parse_to_ast(self.text(), &Default::default(), &options());
        let (mut value, mut span) = (document.as_ref().ok().and_then(|d| d.value.as_ref()), None);
        for step in flaw.path.iter().rev() {
            value = value.and_then(|value| match step {
                Step::Item(index) => value.as_array()?.elements.get(*index),
                Step::Key(key) => Some(&value.as_object()?.get(key)?.value),
            });
            span = value.map(|value| value.start()..value.end()).or(span);
        }
        self.problem_near(span, flaw)
    }
}

/// A missing comma is refused, as `[47 .5]` has more than one reading; so are NaN and infinity.
fn options() -> ParseOptions {
    ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    }
}

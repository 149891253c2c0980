//! JSON files from other programs, which may hold comments.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{ParseOptions, ast};
use serde::de::DeserializeOwned;

use super::value::{Mismatch, Shape, Value};
use super::{Flaw, Problem, SourceText, wording};

impl SourceText {
    /// Parses the text as JSON, allowing comments and trailing commas.
    pub fn parse_json<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        jsonc_parser::parse_to_serde_value(self.text(), &options()).or_else(|error| {
            if !matches!(error.kind(), ParseErrorKind::Custom(_)) {
                return Err(self.json_syntax_problem(&error));
            }
            // Reading with no tree is quicker and smaller, but keeps only the text of a mismatch.
            let tree = self.json_tree().map_err(|error| self.json_syntax_problem(&error))?;
            Err(match tree.map(|tree| T::deserialize(value_of(&tree))) {
                Some(Err(Mismatch { at, kind })) => {
                    self.problem_near(at, wording::mismatch(kind, "", &[]))
                }
                _ => self.json_syntax_problem(&error),
            })
        })
    }

    /// As [`Self::locate`], for a JSON file.
    pub fn locate_json(&self, flaw: Flaw) -> Problem {
        let tree = self.json_tree().ok().flatten();
        let at = tree.and_then(|tree| value_of(&tree).follow(&flaw.path));
        self.problem_near(at, flaw)
    }

    fn json_tree(&self) -> Result<Option<ast::Value<'_>>, ParseError> {
        Ok(jsonc_parser::parse_to_ast(self.text(), &Default::default(), &options())?.value)
    }

    fn json_syntax_problem(&self, error: &ParseError) -> Problem {
        let remedy = "save it again from the program that made it, or undo any edit here";
        self.problem(
            error.range().start,
            format!("this is not valid JSON: {}", error.kind()),
            remedy,
        )
    }
}

fn value_of<'a>(value: &'a ast::Value) -> Value<'a> {
    let shape = match value {
        ast::Value::NullKeyword(_) => Shape::Null,
        ast::Value::BooleanLit(truth) => Shape::Truth(truth.value),
        ast::Value::NumberLit(digits) => (digits.value.parse().map(Shape::Whole))
            .unwrap_or_else(|_| Shape::Decimal(digits.value.parse().unwrap_or(f64::NAN))),
        ast::Value::StringLit(text) => Shape::Text(&text.value),
        ast::Value::Array(list) => Shape::List(Box::new(list.elements.iter().map(value_of))),
        ast::Value::Object(table) => Shape::Table(Box::new(table.properties.iter().map(|entry| {
            let key = Value { at: entry.start(), shape: Shape::Text(entry.name.as_str()) };
            (key, value_of(&entry.value))
        }))),
    };
    Value { at: value.start(), shape }
}

/// A missing comma is refused, as `[47 .5]` has more than one reading; so are NaN and infinity.
fn options() -> ParseOptions {
    ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    }
}

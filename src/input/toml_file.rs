//! TOML files: parsing them, and finding the line of whatever is wrong.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::flaw::Step;
use super::{FORMAT, Flaw, Problem, Source, check_version, count, wording};

/// How deep brackets may nest, and how many parts a dotted key may have.
const NESTING: usize = 64;
/// How many keys, lists and items of lists a file may have: more than the largest tree needs.
const VALUES: usize = 5_000_000;

impl Source {
    /// Parses the text as TOML. With `deny_unknown_fields`, a misspelt key suggests the right one.
    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let text = self.lean_toml()?;
        let document = DeTable::parse(&text).map_err(|error| self.syntax_problem(&error))?;
        // A newer file's new keys would otherwise be reported as misspellings.
        let format =
            document.get_ref().get("format").and_then(|value| value.get_ref().as_integer());
        if let Some(Ok(format)) = format.map(|number| number.as_str().parse()) {
            check_version(format, FORMAT).map_err(|flaw| self.locate(flaw))?;
        }
        T::deserialize(toml::Deserializer::from(document)).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let (cause, mut remedy) = wording::mismatch(error.message(), self.line_at(&span));
            if wording::unknown_key(error.message()).is_some_and(is_top_level_key::<T>) {
                remedy = "move it to the top of the file, above the first [table]".into();
            }
            self.problem(span, cause, remedy)
        })
    }

    /// Puts a flaw on the line that its path leads to, or as near as the path can be followed.
    pub fn locate(&self, flaw: Flaw) -> Problem {
        // Parsing again costs nothing on a good file, which keeping spans would.
        let text = self.lean_toml().unwrap_or_default();
        let document = DeTable::parse(&text).map(|table| DeValue::Table(table.into_inner()));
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
        self.problem_near(span, flaw)
    }

    fn syntax_problem(&self, error: &toml::de::Error) -> Problem {
        if !self.kind().is_toml() {
            return self.wrong_kind("a TOML file");
        }
        let span = error.span().unwrap_or(0..0);
        let remedy = wording::toml_syntax_remedy(error.message(), self.line_at(&span));
        self.problem(span, format!("this is not valid TOML: {}", error.message()), remedy)
    }

    /// The text for the parser, which stores every token, in some fifty bytes, before it looks at
    /// any. So the limits are checked first, and comments and empty lines become spaces, which
    /// leaves everything else at the same offset.
    fn lean_toml(&self) -> Result<String, Problem> {
        let mut lean = String::with_capacity(self.text().len());
        let (mut brackets, mut dots, mut values, mut filled) = (0_usize, 0, 0, false);
        for token in toml_parser::Source::new(self.text()).lex() {
            let (kind, span) = (token.kind(), token.span().start()..token.span().end());
            if kind == TokenKind::Comment || (kind == TokenKind::Newline && !filled) {
                lean.push_str(&self.text()[lean.len()..span.start]);
                lean.extend(std::iter::repeat_n(' ', span.len()));
                continue;
            }
            filled = kind != TokenKind::Newline && (filled || kind != TokenKind::Whitespace);
            match kind {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    (brackets, values) = (brackets + 1, values + 1);
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    brackets = brackets.saturating_sub(1);
                }
                TokenKind::Dot => dots += 1,
                TokenKind::Comma | TokenKind::Equals => (dots, values) = (0, values + 1),
                TokenKind::Newline => dots = 0,
                _ => {}
            }
            if brackets.max(dots) > NESTING {
                let cause = format!("the nesting is over the limit of {NESTING} levels");
                let remedy = "check that it is the right file, and that every bracket is closed";
                return Err(self.problem(span, cause, remedy));
            }
            if values > VALUES {
                let cause = format!("the file is over the limit of {}", count(VALUES, "value"));
                return Err(
                    self.whole_problem(cause, "check that it is the right file, or split it")
                );
            }
        }
        lean.push_str(&self.text()[lean.len()..]);
        Ok(lean)
    }

    fn line_at(&self, span: &Range<usize>) -> &str {
        let before = &self.text()[..self.text().floor_char_boundary(span.start)];
        let line = &self.text()[before.rfind('\n').map_or(0, |at| at + 1)..];
        line.lines().next().unwrap_or_default()
    }
}

/// A key written at the end of a file falls into the last table. Asked about a key that it cannot
/// have, `T` lists the ones that it does.
fn is_top_level_key<T: DeserializeOwned>(key: &str) -> bool {
    let refusal = toml::from_str::<T>("'?' = 0").err();
    refusal.is_some_and(|error| wording::known_words(error.message()).any(|known| known == key))
}

//! TOML files: parsing them, and finding the line of whatever is wrong.

use std::ops::Range;

use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::flaw::Step;
use super::{FORMAT, Flaw, Problem, Source, check_version, wording};

/// How deep brackets may nest, and how many parts a dotted key may have.
const NESTING: usize = 64;

impl Source {
    /// Parses the text as TOML. With `deny_unknown_fields`, a misspelt key suggests the right one.
    pub fn parse_toml<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Problem> {
        self.check_nesting()?;
        let document = DeTable::parse(self.text()).map_err(|error| self.syntax_problem(&error))?;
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

    /// The parser has a limit of its own, but stores every token before it looks at any: on a file
    /// of brackets, fifty times the file's size.
    fn check_nesting(&self) -> Result<(), Problem> {
        let (mut brackets, mut dots) = (0_usize, 0);
        for token in toml_parser::Source::new(self.text()).lex() {
            match token.kind() {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => brackets += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    brackets = brackets.saturating_sub(1);
                }
                TokenKind::Dot => dots += 1,
                TokenKind::Newline | TokenKind::Comma | TokenKind::Equals => dots = 0,
                _ => {}
            }
            if brackets.max(dots) > NESTING {
                let cause = format!("the nesting is over the limit of {NESTING} levels");
                let remedy = "check that it is the right file, and that every bracket is closed";
                return Err(self.problem(token.span().start()..token.span().end(), cause, remedy));
            }
        }
        Ok(())
    }

    fn line_at(&self, span: &Range<usize>) -> &str {
        let before = &self.text()[..self.text().floor_char_boundary(span.start)];
        let line = &self.text()[before.rfind('\n').map_or(0, |at| at + 1)..];
        line.lines().next().unwrap_or_default()
    }
}

/// A key written at the end of a file falls into the last table. Asked about a key that it cannot
/// have, `T` lists the ones that it does.
fn is_top_level_key<'a, T: Deserialize<'a>>(key: &str) -> bool {
    let refusal = toml::from_str::<T>("'?' = 0").err();
    refusal.is_some_and(|error| wording::known_words(error.message()).any(|known| known == key))
}

//! TOML files: parsing them, and finding the line of whatever is wrong.

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::parser::{Event, EventKind, parse_document};

use super::flaw::Step;
use super::toml_pieces::{Piece, Pieces};
use super::value::{Mismatch, MismatchKind, Shape, Value};
use super::{Flaw, Problem, SourceText, Within, check_version, wording};

/// A TOML file whose long top-level lists are read an item at a time, to save memory.
pub struct Document<'a> {
    source: &'a SourceText,
    pieces: Pieces<'a>,
    /// The keys that its top level can have.
    top_keys: &'static [&'static str],
}

impl SourceText {
    /// Parses the text as TOML. With `deny_unknown_fields`, a misspelt key suggests the right one.
    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        Ok(self.parse_long_toml(&[])?.0)
    }

    /// The same, but with only the first item of each `long` list. `Document::list` has the rest.
    pub fn parse_long_toml<T: DeserializeOwned>(
        &self,
        long: &[&str],
    ) -> Result<(T, Document<'_>), Problem> {
        let pieces = Pieces::cut(self, |key| long.contains(&key))?;
        // What an open bracket has taken in must not be reported as missing.
        pieces.last().map(|last| self.parse_piece(last, |_| ())).transpose()?;
        let document = Document { source: self, pieces, top_keys: keys_of::<T>() };
        let head = document.pieces.head();
        let raw = self.parse_piece(head, |table| {
            // A newer file's new keys would otherwise be reported as misspellings.
            let format = table.get_ref().get("format").and_then(|v| v.get_ref().as_integer());
            if let Some(Ok(format)) = format.map(|number| number.as_str().parse()) {
                check_version(format, self.kind().newest_format())
                    .map_err(|flaw| self.locate(flaw))?;
            }
            document.read(head, table)
        })??;
        Ok((raw, document))
    }

    /// Puts a flaw on the line that its path leads to, or as near as the path can be followed.
    pub fn locate(&self, flaw: Flaw) -> Problem {
        // Parsing again costs nothing on a good file, which keeping spans would.
        let pieces = Pieces::cut(self, |_| true).unwrap_or_default();
        let later = match &flaw.path[..] {
            [inner @ .., Step::Item(index @ 1..), Step::Key(key)] => {
                pieces.later(key).nth(index - 1).map(|piece| (piece, inner))
            }
            _ => None,
        };
        let piece = later.map_or(pieces.head(), |(piece, _)| piece);
        let found = self.parse_piece(piece, |table| match later {
            Some((_, inner)) => only_item(table)
                .map(|item| value_of(item).follow(inner).unwrap_or(item.span().start)),
            None => value_of(table).follow(&flaw.path),
        });
        let at = found.ok().flatten().map(|at| piece.in_file(at));
        self.problem_near(at, flaw)
    }

    fn parse_piece<T>(
        &self,
        piece: Piece,
        read: impl FnOnce(&Spanned<DeValue>) -> T,
    ) -> Result<T, Problem> {
        let text = piece.text(self);
        let error = match DeTable::parse(&text) {
            Ok(table) => return Ok(read(&Spanned::new(0..0, DeValue::Table(table.into_inner())))),
            Err(_) if !self.kind().is_toml() => return Err(self.wrong_kind("a TOML file")),
            Err(error) => error,
        };
        let start = error.span().map_or(0, |span| span.start);
        let at = piece.in_file(start);
        let remedy = match is_sound_key(&text, start) {
            true => "keep one; a table that repeats needs double brackets, as in [[threat]]",
            false => wording::toml_syntax_remedy(self.line_at(at)),
        };
        Err(self.problem(at, format!("this is not valid TOML: {}", error.message()), remedy))
    }

    fn line_at(&self, at: usize) -> &str {
        let before = &self.text()[..self.text().floor_char_boundary(at)];
        let line = &self.text()[before.rfind('\n').map_or(0, |at| at + 1)..];
        line.lines().next().unwrap_or_default()
    }
}

impl Document<'_> {
    /// A long list, from its `first` item on. Each is resolved before the next is parsed.
    pub fn list<R: DeserializeOwned, T>(
        &self,
        key: &str,
        first: Vec<R>,
        resolve: impl Fn(R) -> Result<T, Flaw>,
    ) -> Result<Vec<T>, Problem> {
        let later = self.pieces.later(key).filter_map(|piece| {
            let read = |table: &Spanned<DeValue>| only_item(table).map(|i| self.read(piece, i));
            self.source.parse_piece(piece, read).unwrap_or_else(|problem| Some(Err(problem)))
        });
        (first.into_iter().map(Ok).chain(later).enumerate())
            .map(|(i, raw)| resolve(raw?).map_err(|flaw| self.source.locate(flaw.item(i).key(key))))
            .collect()
    }

    fn read<T: DeserializeOwned>(
        &self,
        piece: Piece,
        value: &Spanned<DeValue>,
    ) -> Result<T, Problem> {
        T::deserialize(value_of(value)).map_err(|Mismatch { at, kind }| {
            let at = piece.in_file(at.unwrap_or(value.span().start));
            let flaw = wording::mismatch(kind, self.source.line_at(at), self.top_keys);
            self.source.problem_near(Some(at), flaw)
        })
    }
}

fn value_of<'a>(value: &'a Spanned<DeValue>) -> Value<'a> {
    let shape = match value.get_ref() {
        DeValue::Boolean(truth) => Shape::Truth(*truth),
        DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
            .map_or(Shape::Decimal(f64::INFINITY), Shape::Whole),
        DeValue::Float(digits) => Shape::Decimal(digits.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Shape::Text(text),
        DeValue::Datetime(date) => Shape::Date(date.to_string()),
        DeValue::Array(items) => Shape::List(Box::new(items.iter().map(value_of))),
        DeValue::Table(table) => Shape::Table(Box::new(table.iter().map(|(key, value)| {
            (Value { at: key.span().start, shape: Shape::Text(key.get_ref()) }, value_of(value))
        }))),
    };
    Value { at: value.span().start, shape }
}

/// The item in a piece of a list.
fn only_item<'a, 'i>(table: &'a Spanned<DeValue<'i>>) -> Option<&'a Spanned<DeValue<'i>>> {
    table.get_ref().as_table()?.values().next()?.get_ref().get(0)
}

/// Given a key that it cannot have, a struct lists the ones that it does.
fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let value = |shape| Value { at: 0, shape };
    let entry = (value(Shape::Text("?")), value(Shape::Null));
    match T::deserialize(value(Shape::Table(Box::new([entry].into_iter())))) {
        Err(Mismatch { kind: MismatchKind::UnknownKey { known, .. }, .. }) => known,
        _ => &[],
    }
}

/// Whether a well-formed key of a well-formed text starts here, which only a clash can make wrong.
fn is_sound_key(text: &str, at: usize) -> bool {
    let (source, mut error, mut key) = (toml_parser::Source::new(text), None, None);
    let mut find = |event: Event| {
        if event.kind() == EventKind::SimpleKey && event.span().start() == at {
            key = source.get(event);
        }
    };
    parse_document(&source.lex().into_vec(), &mut find, &mut error);
    key.inspect(|key| key.decode_key(&mut (), &mut error)).is_some() && error.is_none()
}

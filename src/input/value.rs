//! A value of a TOML or JSON file, and its reading into a raw struct.
//!
//! The parsers' own readers keep only the text of serde's complaints. This one keeps the facts, as a
//! [`Mismatch`].

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use super::flaw::Step;
use super::{Flaw, quoted, suggest};

/// A value, with the byte at which it starts.
pub(super) struct Value<'a> {
    pub at: usize,
    pub shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Null,
    Truth(bool),
    Whole(i128),
    Decimal(f64),
    Text(&'a str),
    Date(String),
    List(Box<dyn Iterator<Item = Value<'a>> + 'a>),
    Table(Box<dyn Iterator<Item = (Value<'a>, Value<'a>)> + 'a>),
}

/// The sorts of value that a user tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Null,
    Truth,
    Number,
    Whole,
    Decimal,
    Text,
    /// One of an enum's words.
    Word,
    Date,
    List,
    Table,
}

/// A value that its struct does not take, at the byte where it starts.
#[derive(Debug, thiserror::Error)]
#[error("{kind:?}")]
pub(super) struct Mismatch {
    pub at: Option<usize>,
    pub kind: MismatchKind,
}

#[derive(Debug)]
pub(super) enum MismatchKind {
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },
    WrongSort {
        found: Sort,
        wanted: Sort,
    },
    Twice(&'static str),
    /// One whose words need nothing from the file.
    Other(Flaw),
}

impl From<Flaw> for Mismatch {
    fn from(flaw: Flaw) -> Self {
        Self { at: None, kind: MismatchKind::Other(flaw) }
    }
}

impl de::Error for Mismatch {
    /// serde hands on only the text of a conversion's error, so a [`Flaw`] is put together again.
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        let (cause, remedy) = message.split_once("; ").unwrap_or((&message, "correct this value"));
        Flaw::new(cause, remedy).into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self { at: None, kind: MismatchKind::UnknownKey { key: key.into(), known } }
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        let cause = format!("{} is not one of the choices", quoted(word));
        Flaw::new(cause, suggest(word, known.iter().copied())).into()
    }

    fn missing_field(key: &'static str) -> Self {
        let remedy = format!("add `{key}` to the table that starts here");
        Flaw::new(format!("`{key}` is missing"), remedy).into()
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self { at: None, kind: MismatchKind::Twice(key) }
    }

    fn invalid_length(length: usize, expected: &dyn de::Expected) -> Self {
        Flaw::new(format!("the list has {length} items"), format!("give {expected}")).into()
    }

    /// Only integers refuse a value of the right sort.
    fn invalid_value(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        Flaw::new("the number is out of range", "give a smaller one, not below zero").into()
    }
}

impl Value<'_> {
    /// Where a path leads, innermost step first, or as near as it can be followed.
    pub fn follow(self, path: &[Step]) -> Option<usize> {
        let (step, rest) = path.split_last()?;
        let next = match (self.shape, step) {
            (Shape::List(mut items), Step::Item(index)) => items.nth(*index),
            (Shape::Table(entries), Step::Key(key)) => {
                let named = entries.filter_map(|(name, value)| {
                    let Shape::Text(name) = name.shape else { return None };
                    let unit = name.strip_prefix(key.as_str())?;
                    (unit.is_empty() || unit.starts_with('_')).then_some((unit, value))
                });
                named.min_by_key(|(unit, _)| *unit).map(|(_, value)| value)
            }
            _ => None,
        }?;
        let at = next.at;
        next.follow(rest).or(Some(at))
    }

    /// Reads the value if it is of the `wanted` sort, or if any will do.
    fn visit<'de, V: Visitor<'de>>(
        self,
        wanted: Option<Sort>,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let found = match self.shape {
            Shape::Null => Sort::Null,
            Shape::Truth(_) => Sort::Truth,
            Shape::Whole(_) => Sort::Whole,
            Shape::Decimal(_) => Sort::Decimal,
            Shape::Text(_) => Sort::Text,
            Shape::Date(_) => Sort::Date,
            Shape::List(_) => Sort::List,
            Shape::Table(_) => Sort::Table,
        };
        let result = match (wanted.unwrap_or(found), self.shape) {
            (Sort::Null, Shape::Null) => visitor.visit_unit(),
            (Sort::Truth, Shape::Truth(truth)) => visitor.visit_bool(truth),
            (Sort::Number, Shape::Whole(number)) => visitor.visit_f64(number as f64),
            (Sort::Number | Sort::Decimal, Shape::Decimal(number)) => visitor.visit_f64(number),
            (Sort::Whole, Shape::Whole(number)) => match (number.try_into(), number.try_into()) {
                (Ok(number), _) => visitor.visit_i64(number),
                (_, Ok(number)) => visitor.visit_u64(number),
                _ => Err(de::Error::invalid_value(de::Unexpected::Other("integer"), &visitor)),
            },
            (Sort::Text, Shape::Text(text)) => visitor.visit_str(text),
            (Sort::Date, Shape::Date(text)) => visitor.visit_string(text),
            (Sort::List, Shape::List(items)) => {
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            (Sort::Table, Shape::Table(entries)) => {
                let mut last_key = None;
                let entries = entries.inspect(|(key, _)| last_key = Some(key.at));
                MapDeserializer::new(entries).deserialize_any(visitor).map_err(|mut mismatch| {
                    let is_twice = matches!(mismatch.kind, MismatchKind::Twice(_));
                    mismatch.at = mismatch.at.or(last_key.filter(|_| is_twice));
                    mismatch
                })
            }
            (Sort::Word, Shape::Text(word)) => visitor.visit_enum(word.into_deserializer()),
            // A word that takes a value is a table of that one key.
            (Sort::Word, Shape::Table(entries)) if entries.size_hint() == (1, Some(1)) => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries)))
            }
            (wanted, _) => {
                Err(Mismatch { at: None, kind: MismatchKind::WrongSort { found, wanted } })
            }
        };
        result.map_err(|mismatch| Mismatch { at: mismatch.at.or(Some(self.at)), ..mismatch })
    }
}

/// Each of serde's requests, with the sort of value that answers it.
macro_rules! requests {
    ($($sort:ident: $($method:ident($($unused:ty),*))+;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Mismatch> {
            self.visit(Some(Sort::$sort), visitor)
        }
    )+)+};
}

impl<'de> Deserializer<'de> for Value<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit(None, visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.shape {
            Shape::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    requests! {
        Truth: deserialize_bool();
        Number: deserialize_f32() deserialize_f64();
        Whole: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64();
        Text: deserialize_char() deserialize_str() deserialize_string();
        Word: deserialize_enum(&str, &[&str]);
        List: deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&str, usize);
        Table: deserialize_map() deserialize_struct(&str, &[&str]);
    }

    serde::forward_to_deserialize_any! { bytes byte_buf unit unit_struct identifier }
}

impl IntoDeserializer<'_, Mismatch> for Value<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

//! Named values in order, written as JSON or as CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::input::cell;

/// Values by name, in the order of their columns.
pub struct Row {
    pub values: Vec<(Cow<'static, str>, Value)>,
    /// Lists within it, which only JSON can hold.
    pub lists: Vec<(&'static str, Vec<Row>)>,
}

/// A [`Row`] of these names and values.
macro_rules! row {
    ($($name:literal: $value:expr),* $(,)?) => {
        Row { values: vec![$(($name.into(), serde_json::json!($value))),*], lists: Vec::new() }
    };
}

pub(super) use row;

impl Row {
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.values.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        self.lists.iter().try_for_each(|(name, rows)| map.serialize_entry(name, rows))?;
        map.end()
    }
}

/// Text stays text in a spreadsheet, and a missing value is an empty cell.
fn csv_cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => cell(text),
        Some(Value::Bool(truth)) => truth.to_string().to_uppercase(),
        Some(number) => number.to_string(),
    }
}

/// Writes rows that may have different columns, under all their headings.
pub fn write_table(out: &mut impl Write, rows: &[Row]) -> csv::Result<()> {
    let names =
        rows.iter().flat_map(|row| &row.values).map(|(name, _)| name).unique().collect_vec();
    let mut table = csv::Writer::from_writer(out);
    if !rows.is_empty() {
        table.write_record(names.iter().map(|name| cell(name)))?;
    }
    for row in rows {
        table.write_record(names.iter().map(|name| csv_cell(row.get(name))))?;
    }
    Ok(table.flush()?)
}

/// Writes rows that have the same columns, without headings.
pub fn write_rows(out: &mut impl Write, rows: impl Iterator<Item = Row>) -> csv::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for row in rows {
        table.write_record(row.values.iter().map(|(_, value)| csv_cell(Some(value))))?;
    }
    Ok(table.flush()?)
}

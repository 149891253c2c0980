//! Named values in order, written as JSON or as CSV.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::input::cell;

/// Values by name, in the order of their columns.
pub type Row = serde_json::Map<String, Value>;

/// A [`Row`] of these names and values.
macro_rules! row {
    ($($name:literal: $value:expr),* $(,)?) => {
        Row::from_iter([$(($name.into(), serde_json::json!($value))),*])
    };
}
pub(super) use row;

/// Writes one line of JSON.
pub fn write_json(out: &mut impl Write, row: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, row)?;
    writeln!(out)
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
pub fn write_csv(out: &mut impl Write, rows: &[Row]) -> csv::Result<()> {
    let names = rows.iter().flat_map(Row::keys).unique().collect_vec();
    let mut table = csv::Writer::from_writer(out);
    if !rows.is_empty() {
        table.write_record(names.iter().map(|name| cell(name)))?;
    }
    for row in rows {
        table.write_record(names.iter().map(|name| csv_cell(row.get(*name))))?;
    }
    Ok(table.flush()?)
}

/// Writes the names of a row's columns.
pub fn write_headings(out: &mut impl Write, row: &Row) -> csv::Result<()> {
    let names = row.keys().map(|name| (name.clone(), name.as_str().into()));
    append_csv(out, std::iter::once(names.collect()))
}

/// Writes rows that have the same columns, without headings.
pub fn append_csv(out: &mut impl Write, rows: impl Iterator<Item = Row>) -> csv::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for row in rows {
        table.write_record(row.values().map(|value| csv_cell(Some(value))))?;
    }
    Ok(table.flush()?)
}

//! Figures for scripts.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::input::cell;
use crate::teach::evaluate::Figure;

/// One object a figure, with one object a row.
pub fn json(figures: &[Figure], to: &mut dyn Write) -> io::Result<()> {
    figures.iter().try_for_each(|figure| {
        let keys = || figure.columns.iter().map(|column| column.key.to_owned());
        let rows =
            figure.rows.iter().map(|row| keys().zip(row.iter().cloned()).collect::<Map<_, _>>());
        let rows = rows.collect_vec();
        writeln!(to, "{}", json!({ "table": figure.name, "title": figure.title, "rows": rows }))
    })
}

/// One table with every figure's columns. The first says which figure a row belongs to.
pub fn csv(figures: &[Figure], to: &mut dyn Write) -> io::Result<()> {
    let keys =
        figures.iter().flat_map(|f| &f.columns).map(|column| column.key).unique().collect_vec();
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["table"].iter().chain(&keys))?;
    for (figure, row) in figures.iter().flat_map(|f| f.rows.iter().map(move |row| (f, row))) {
        let field = |key: &&str| match figure.column(key).and_then(|(place, _)| row.get(place)) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => cell(text),
            Some(number) => number.to_string(),
        };
        table.write_record(std::iter::once(figure.name.clone()).chain(keys.iter().map(field)))?;
    }
    to.write_all(&table.into_inner().map_err(|error| error.into_error())?)
}

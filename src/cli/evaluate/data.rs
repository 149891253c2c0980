//! Figures for scripts.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::json;

use crate::cli::row::{Row, row, write_csv};
use crate::teach::evaluate::Figure;

/// A figure's rows, each after the values in `lead`.
fn rows(figure: &Figure, lead: Row) -> Vec<Row> {
    let keys = || figure.columns.iter().map(|column| column.key.to_owned());
    let row =
        |values: &Vec<_>| lead.clone().into_iter().chain(keys().zip(values.clone())).collect();
    figure.rows.iter().map(row).collect()
}

/// One object a figure, with one object a row.
pub fn json(figures: &[Figure], to: &mut dyn Write) -> io::Result<()> {
    figures.iter().try_for_each(|figure| {
        let rows = rows(figure, Row::new());
        writeln!(to, "{}", json!({ "table": figure.name, "title": figure.title, "rows": rows }))
    })
}

/// One table with every figure's columns. The first says which figure a row belongs to.
pub fn csv(figures: &[Figure], to: &mut dyn Write) -> io::Result<()> {
    let rows = figures.iter().flat_map(|figure| rows(figure, row! { "table": figure.name }));
    // By way of memory, as the CSV writer's error would hide a closed pipe.
    let mut table = Vec::new();
    write_csv(&mut table, &rows.collect_vec())?;
    to.write_all(&table)
}

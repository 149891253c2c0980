//! A figure's values as a table.

use itertools::Itertools;
use serde_json::Value;

use crate::teach::evaluate::{Figure, Style};

/// The width of notes and plots.
pub const WIDTH: usize = 79;

/// The columns of some styles, lined up: the headings, then each row.
pub fn table(figure: &Figure, wanted: impl Fn(Style) -> bool) -> Vec<String> {
    let columns =
        figure.columns.iter().enumerate().filter(|(_, it)| wanted(it.style)).collect_vec();
    let side = |style| if style == Style::Text { "" } else { ">" };
    let headings =
        columns.iter().map(|(_, it)| format!("{}{}", side(it.style), it.heading)).collect_vec();
    let cells = |row: &Vec<Value>| {
        columns.iter().map(|(place, it)| shown(&row[*place], it.style)).collect()
    };
    let rows = figure.rows.iter().map(cells).collect_vec();
    crate::text::table_lines(&headings.iter().map(String::as_str).collect_vec(), &rows)
}

pub fn shown(value: &Value, style: Style) -> String {
    match (value, value.as_f64(), style) {
        (Value::String(text), ..) => text.clone(),
        (_, None, _) => "-".into(),
        (_, Some(number), Style::Number(decimals)) => format!("{number:.decimals$}"),
        (_, Some(share), Style::Share) => {
            // All and none are claims, so nothing else rounds to them.
            let percent =
                100.0 * if share > 0.0 && share < 1.0 { share.clamp(0.01, 0.99) } else { share };
            format!("{percent:.0}%")
        }
        _ => value.to_string(),
    }
}

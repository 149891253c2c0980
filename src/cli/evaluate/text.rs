//! A figure for people: its table, its note and its plots.

use itertools::Itertools;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::plot;
use crate::teach::evaluate::{Figure, Plot, Style};
use crate::ui::widgets::pad;

/// The width of notes and plots.
pub const WIDTH: usize = 79;

pub fn page(figure: &Figure) -> String {
    let plots = figure.plots.iter().filter_map(|plot| match *plot {
        Plot::Bars { of, from } => plot::bars(figure, of, from),
        Plot::Marks { title, of } => plot::marks(figure, title, of),
    });
    let table = table(figure, |style| style != Style::Hidden).join("\n");
    let parts = [figure.title.clone(), table, textwrap::fill(&figure.note, WIDTH)];
    parts.into_iter().chain(plots).join("\n\n") + "\n"
}

/// The columns of some styles, lined up: the headings, then each row.
pub fn table(figure: &Figure, wanted: impl Fn(Style) -> bool) -> Vec<String> {
    let mut lines = vec![Vec::new(); figure.rows.len() + 1];
    for (place, column) in figure.columns.iter().enumerate().filter(|(_, c)| wanted(c.style)) {
        let values = figure.rows.iter().map(|row| shown(&row[place], column.style));
        let cells = std::iter::once(column.heading.to_owned()).chain(values).collect_vec();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            line.push(if column.style == Style::Text {
                pad(&cell, width)
            } else {
                format!("{cell:>width$}")
            });
        }
    }
    lines.iter().map(|cells| cells.join("  ")).collect()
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

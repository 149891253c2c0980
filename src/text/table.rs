//! Plain-text tables.

use comfy_table::{CellAlignment, Table, presets};

/// The lines of some rows under their headings, aligned by display width. A heading that begins
/// with `>` has its column set to the right. A column with nothing in it is left out.
pub fn table_lines(headings: &[&str], rows: &[Vec<String>]) -> Vec<String> {
    let is_filled =
        |place: &usize| rows.iter().any(|row| row.get(*place).is_some_and(|it| !it.is_empty()));
    let places: Vec<_> = (0..headings.len()).filter(is_filled).collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_row(places.iter().map(|&place| headings[place].trim_start_matches('>')));
    table.add_rows(
        rows.iter()
            .map(|row| places.iter().map(|&place| row.get(place).map_or("", String::as_str))),
    );
    for (column, &place) in table.column_iter_mut().zip(&places) {
        column.set_padding((0, 2));
        if headings[place].starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| line.trim_end().into()).collect()
}

//! Plain-text tables.

use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// Writes rows under their headings, aligned by display width. A heading that begins with `>` has
/// its column set to the right. A column with nothing in it is left out.
pub fn write(out: &mut impl Write, headings: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    let names = headings.iter().map(|name| name.trim_start_matches('>').to_owned()).collect_vec();
    let columns = (0..headings.len())
        .filter_map(|column| {
            let widest = rows.iter().filter_map(|row| row.get(column)).map(|c| c.width()).max()?;
            (widest > 0).then(|| (column, widest.max(names[column].width())))
        })
        .collect_vec();
    for row in std::iter::once(&names).chain(rows) {
        let mut cells = columns.iter().map(|&(column, width)| {
            let text = row.get(column).map_or("", String::as_str);
            let gap = " ".repeat(width - text.width());
            if headings[column].starts_with('>') { gap + text } else { format!("{text}{gap}") }
        });
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

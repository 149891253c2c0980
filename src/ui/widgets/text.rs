//! Fitting text to cells, by display width.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_segmentation::UnicodeSegmentation;
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The text, or as much as fits followed by an ellipsis.
pub fn cut(text: &str, width: usize) -> String {
    match width.checked_sub(1) {
        _ if text.width() <= width => text.into(),
        Some(room) => format!("{}…", text.unicode_truncate(room).0),
        None => String::new(),
    }
}

/// The text, cut or filled with spaces to exactly this width.
pub fn pad(text: &str, width: usize) -> String {
    let text = cut(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A grapheme in a form that fits its cells on every terminal. Some add up the widths of its
/// characters, and others let a selector, a joiner or a skin tone change them. Where the two ways
/// differ, the first character stands alone.
pub fn steady(grapheme: &str) -> &str {
    let first = &grapheme[..grapheme.ceil_char_boundary(1)];
    match grapheme.width() {
        // A joiner would take in the next cell, and a soft hyphen is drawn by some.
        width if width == grapheme.chars().filter_map(|c| c.width()).sum::<usize>() => {
            grapheme.trim_end_matches(['\u{200d}', '\u{ad}'])
        }
        width if first.width() <= width => first,
        _ => "?",
    }
}

/// Text broken into lines at spaces. Its own line breaks are kept.
pub fn wrap(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    hang(Span::raw(""), text, width, style)
}

/// Wrapped text that hangs beside a lead, such as a number or a label.
pub fn hang(lead: Span<'static>, text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    // Wrapping adds up the widths of characters, while drawing measures whole graphemes.
    let text: String = text.graphemes(true).map(steady).collect();
    let indent = lead.width();
    let options = textwrap::Options::new(usize::from(width).saturating_sub(indent).max(1))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let leads = std::iter::once(lead).chain(std::iter::repeat(Span::raw(" ".repeat(indent))));
    (leads.zip(textwrap::wrap(&text, options)))
        .map(|(lead, line)| Line::from(vec![lead, Span::styled(line.into_owned(), style)]))
        .collect()
}

/// A bar of `width` cells, filled to a share between 0 and 1.
pub fn bar(share: f64, width: usize) -> String {
    let full = ((share * width as f64).round() as usize).min(width);
    "█".repeat(full) + &"░".repeat(width - full)
}

/// Draws lines from the top of an area, as many as fit.
pub fn draw_lines<'a>(lines: impl IntoIterator<Item = Line<'a>>, area: Rect, buffer: &mut Buffer) {
    for (line, row) in lines.into_iter().zip(area.rows()) {
        line.render(row, buffer);
    }
}

/// A box of at most this size in the middle of an area.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    area.centered(Constraint::Length(width), Constraint::Length(height))
}

/// A buffer's characters, a line a row, without trailing spaces.
pub fn text_of(buffer: &Buffer) -> String {
    let line = |row: Rect| {
        let mut line = String::new();
        let mut cells = row.positions().filter_map(|position| buffer.cell(position));
        while let Some(cell) = cells.next() {
            line.push_str(cell.symbol());
            if cell.symbol().width() > 1 {
                cells.next();
            }
        }
        line.trim_end().to_owned()
    };
    buffer.area.rows().map(line).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_and_filled_by_display_width() {
        assert_eq!([cut("北京机场", 6), cut("abc", 3), cut("abc", 0)], ["北京…", "abc", ""]);
        assert_eq!(pad("北京机场", 6), "北京… ");
    }

    #[test]
    fn only_graphemes_of_disputed_width_are_changed() {
        let disputed =
            ["⚠\u{fe0f}", "👍🏽", "👨\u{200d}👧", "1\u{fe0f}\u{20e3}", "⌚\u{fe0e}", "a\u{ad}"];
        assert_eq!(disputed.map(steady), ["⚠", "👍", "👨", "1", "?", "a"]);
        let agreed = ["北", "e\u{301}", "🇩🇪", "कि", "🚁", ""];
        assert_eq!(agreed.map(steady), agreed);
    }

    #[test]
    fn wrapped_lines_hang_beside_their_lead() {
        let lines = hang(Span::raw("1 "), "enters SAM 1", 9, Style::new());
        assert_eq!(lines.iter().map(Line::to_string).collect_vec(), ["1 enters", "  SAM 1"]);
    }
}

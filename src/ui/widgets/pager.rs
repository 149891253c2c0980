//! Lines in a panel: one that fits them, or one that scrolls when there are too many.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::{centred, draw_lines};
use crate::ui::{Key, Theme};

/// How some lines have been scrolled.
///
/// How far a key leads is known only once the lines are wrapped, so the keys are what is kept.
#[derive(Clone, Debug, Default)]
pub struct Pager {
    keys: Vec<Key>,
}

/// The row that a key leads to from `row`, if it is an arrow, a page key, Home or End.
pub(super) fn scrolled(row: usize, key: Key, page: usize, last: usize) -> Option<usize> {
    let row = match key {
        Key::Up => row.saturating_sub(1),
        Key::Down => row + 1,
        Key::PageUp => row.saturating_sub(page),
        Key::PageDown => row + page,
        Key::Home => 0,
        Key::End => last,
        _ => return None,
    };
    Some(row.min(last))
}

impl Pager {
    /// Scrolls, if the key is one that does.
    pub fn key(&mut self, key: Key) -> bool {
        let scrolls = scrolled(0, key, 0, 0).is_some();
        self.keys.extend(scrolls.then_some(key));
        scrolls
    }

    /// The pager after a key, for a page that any key but a scrolling one closes.
    pub fn after(mut self, key: Key) -> Option<Self> {
        self.key(key).then_some(self)
    }

    /// Draws such a page over the middle of an area, no larger than its lines need.
    pub fn draw_over(
        &self,
        title: &str,
        lines: Vec<Line>,
        area: Rect,
        buffer: &mut Buffer,
        theme: &Theme,
    ) {
        let width = lines.iter().map(Line::width).fold(36, usize::max) + 4;
        // A sliver of the screen behind would only be clutter.
        let side = |wanted: usize, room: u16| match wanted + 8 > room.into() {
            true => room,
            false => wanted as u16,
        };
        let area = centred(area, side(width, area.width), side(lines.len() + 2, area.height));
        let close = theme.corner_tag("any key closes", theme.faint);
        self.draw(lines, theme.panel(title).title(close), area, buffer, theme);
    }

    /// Draws the panel over whatever is there, saying in its frame when there is more.
    pub fn draw(
        &self,
        lines: Vec<Line>,
        mut panel: Block,
        area: Rect,
        buffer: &mut Buffer,
        theme: &Theme,
    ) {
        let inner = panel.inner(area);
        let furthest = lines.len().saturating_sub(inner.height.into());
        let scroll = |top, &key| scrolled(top, key, inner.height.into(), furthest).unwrap_or(top);
        let top = self.keys.iter().fold(0, scroll);
        if furthest > 0 {
            let more = if top < furthest { "↓ more" } else { "↑ more" };
            panel = panel.title_bottom(theme.corner_tag(more, theme.key));
        }
        Clear.render(area, buffer);
        panel.render(area, buffer);
        draw_lines(lines.into_iter().skip(top), inner, buffer);
    }
}

/// A panel just large enough for its lines, over the middle of whatever is there.
pub fn popup(title: &str, lines: Vec<Line>, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let width = lines.iter().map(Line::width).fold(title.width() + 2, usize::max) + 4;
    let side = |cells: usize| u16::try_from(cells).unwrap_or(u16::MAX);
    let area = centred(area, side(width), side(lines.len() + 2));
    let panel = theme.panel(title);
    Clear.render(area, buffer);
    draw_lines(lines, panel.inner(area), buffer);
    panel.render(area, buffer);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::widgets::text_of;

    #[test]
    fn keys_scroll_within_the_lines_whether_or_not_they_have_been_drawn() {
        let (mut pager, theme) = (Pager::default(), Theme::plain());
        assert!([Key::End, Key::Down, Key::Up, Key::PageUp].into_iter().all(|key| pager.key(key)));
        let mut buffer = Buffer::empty(Rect::new(0, 0, 1, 3));
        let lines = ('a'..='j').map(|row| row.to_string().into()).collect();
        pager.draw(lines, Block::new(), buffer.area, &mut buffer, &theme);
        assert!(text_of(&buffer).starts_with("d\ne\n"));
    }
}

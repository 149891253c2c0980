//! Lines in a panel, which scroll when there are too many.

use std::cell::Cell;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Widget};

use super::{centred, draw_lines};
use crate::ui::{Key, Theme};

/// How far some lines have been scrolled.
#[derive(Clone, Debug, Default)]
pub struct Pager {
    top: usize,
    /// The rows of a page and the furthest top, which are known only once the lines are wrapped.
    extent: Cell<(usize, usize)>,
}

impl Pager {
    /// Scrolls, if the key is one that does.
    pub fn key(&mut self, key: Key) -> bool {
        let (page, furthest) = self.extent.get();
        let top = self.top.min(furthest);
        self.top = match key {
            Key::Up => top.saturating_sub(1),
            Key::Down => top + 1,
            Key::PageUp => top.saturating_sub(page),
            Key::PageDown => top + page,
            Key::Home => 0,
            Key::End => furthest,
            _ => return false,
        };
        true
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
        self.extent.set((inner.height.into(), furthest));
        let top = self.top.min(furthest);
        if furthest > 0 {
            let more = if top < furthest { "↓ more" } else { "↑ more" };
            panel = panel.title_bottom(theme.corner_tag(more, theme.key));
        }
        Clear.render(area, buffer);
        panel.render(area, buffer);
        draw_lines(lines.into_iter().skip(top), inner, buffer);
    }
}

//! The help page, written from key tables, and then the terms.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{Pager, hang, pad};
use crate::text::TERMS;
use crate::ui::keys::HelpSection;
use crate::ui::{Key, Theme};

/// An open help page. A screen keeps an `Option<Help>`, and draws it last.
#[derive(Clone, Debug)]
pub struct Help {
    sections: Vec<HelpSection>,
    pager: Pager,
}

impl Help {
    const COLUMN: u16 = 38;

    pub fn new(sections: impl IntoIterator<Item = HelpSection>) -> Self {
        Self { sections: sections.into_iter().collect(), pager: Pager::default() }
    }

    /// The page after a key: arrows scroll it, and any other key closes it.
    pub fn after(mut self, key: Key) -> Option<Self> {
        self.pager.key(key).then_some(self)
    }

    /// Draws it over the middle of an area, in two columns where they fit.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let room = area.width.saturating_sub(4);
        let blocks: Vec<_> =
            self.sections.iter().map(|s| s.lines(Self::COLUMN.min(room), theme)).collect();
        let height = |blocks: &[Vec<Line>]| blocks.iter().map(|b| b.len() + 1).sum::<usize>();
        let split = (1..=blocks.len())
            .filter(|&split| room >= 2 * Self::COLUMN || split == blocks.len())
            .min_by_key(|&split| height(&blocks[..split]).max(height(&blocks[split..])));
        let (left, right) = blocks.split_at(split.unwrap_or(0));
        let (mut lines, right) = (left.join(&Line::default()), right.join(&Line::default()));
        lines.resize(lines.len().max(right.len()), Line::default());
        for (line, beside) in lines.iter_mut().zip(right) {
            line.push_span(" ".repeat(usize::from(Self::COLUMN).saturating_sub(line.width())));
            line.extend(beside);
        }
        let width = room.min(2 * Self::COLUMN);
        let rows = TERMS.iter().map(|&(term, meaning)| (term.into(), meaning.into())).collect();
        lines.push(Line::default());
        lines.extend(HelpSection { title: "Words", rows }.lines(width, theme));
        self.pager.draw_over("Help", lines, area, buffer, theme);
    }
}

impl HelpSection {
    fn lines(&self, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let keys_width = self.rows.iter().map(|(keys, _)| keys.width()).fold(7, usize::max) + 1;
        let rows = self.rows.iter().flat_map(|(keys, meaning)| {
            let keys = Span::styled(pad(keys, keys_width), theme.key);
            hang(keys, meaning, width.saturating_sub(1), Default::default())
        });
        std::iter::once(Line::from(Span::styled(self.title, theme.strong))).chain(rows).collect()
    }
}

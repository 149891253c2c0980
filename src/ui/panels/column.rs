//! Sections stacked in one frame, which spends one row between two where two frames would spend two.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use crate::ui::Theme;
use crate::ui::widgets::draw_lines;

/// Some lines under a title.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The title, on the left of the rule above it.
    pub title: String,
    /// A word or two on the right of that rule, made by [`Theme::corner_tag`].
    pub note: Option<Line<'static>>,
    /// The lines, already fitted to the width.
    pub lines: Vec<Line<'static>>,
}

impl Section {
    /// A section with no note.
    pub fn new(title: impl Into<String>, lines: Vec<Line<'static>>) -> Self {
        Self { title: title.into(), note: None, lines }
    }
}

/// Draws sections from the top. The first takes any rows to spare.
pub fn draw(sections: Vec<Section>, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let rows: usize = sections.iter().map(|section| section.lines.len() + 1).sum();
    let mut spare = usize::from(area.height).saturating_sub(rows + 1);
    let mut rest = area;
    for Section { title, note, lines } in sections {
        if rest.height < 2 || rest.width < 2 {
            return;
        }
        let room = usize::from(rest.width).saturating_sub(Line::raw(&title).width() + 5);
        let mut panel = theme.panel(title);
        if let Some(note) = note.filter(|note| note.width() <= room) {
            panel = panel.title(note);
        }
        let height =
            (lines.len() + std::mem::take(&mut spare)).min((rest.height - 2).into()) as u16;
        let inner = panel.inner(rest);
        // Its frame runs to the bottom, and the next section's is drawn over the part left.
        buffer.set_style(Rect { height: 1, ..rest }, Style::reset());
        panel.render(rest, buffer);
        if rest != area {
            buffer[(rest.left(), rest.top())].set_char('├');
            buffer[(rest.right() - 1, rest.top())].set_char('┤');
        }
        draw_lines(lines, Rect { height, ..inner }, buffer);
        rest = Rect { y: rest.y + height + 1, height: rest.height - height - 1, ..rest };
    }
}

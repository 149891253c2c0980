//! The frame that a course's pages and questions share: a panel, hints, help, and the way out.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::terms::terms;
use crate::ui::keys::HelpSection;
use crate::ui::widgets::{Help, Pager, centred};
use crate::ui::{Binding, Key, KeyTable, Theme};

#[derive(Clone, Copy)]
enum Action {
    Quit,
    Help,
}

const KEYS: KeyTable<Action> = KeyTable {
    title: "Always",
    rows: &[
        Binding::new(&[(Key::Char('q'), Action::Quit)], "quit", "quit (y confirms)"),
        Binding::new(&[(Key::Char('?'), Action::Help)], "help", "this help"),
    ],
};

/// The operator has confirmed that they want to stop.
pub struct Quit;

/// One panel of prose in the middle of the screen.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pager: Pager,
    help: Option<Help>,
    quitting: bool,
}

impl Sheet {
    /// Longer lines are hard to read.
    const WIDEST: u16 = 80;

    pub fn text_width(area: Rect) -> u16 {
        area.width.min(Self::WIDEST).saturating_sub(4)
    }

    /// Takes a key, and hands back the owner's `action` for it unless the sheet used it.
    pub fn key<A>(
        &mut self,
        key: Key,
        action: Option<A>,
        help: impl FnOnce() -> HelpSection,
    ) -> Option<Result<A, Quit>> {
        if let Some(open) = self.help.take() {
            self.help = open.after(key);
            return None;
        }
        if std::mem::take(&mut self.quitting) {
            return (key == Key::Char('y')).then_some(Err(Quit));
        }
        match (action, KEYS.action(key)) {
            (Some(action), _) => return Some(Ok(action)),
            (None, Some(Action::Quit)) => self.quitting = true,
            (None, Some(Action::Help)) => {
                self.help = Some(Help::new([help(), KEYS.help(), terms()]))
            }
            (None, None) => drop(self.pager.key(key)),
        }
        None
    }

    /// Draws lines under a title and a tag, with the owner's hints below them.
    pub fn draw(
        &self,
        (title, tag): (&str, &str),
        mut lines: Vec<Line>,
        mut hints: Vec<(String, &'static str)>,
        area: Rect,
        buffer: &mut Buffer,
        theme: &Theme,
    ) {
        if lines.len() + 5 <= area.height.into() {
            lines.insert(0, Line::default());
            lines.push(Line::default());
        }
        let height = u16::try_from(lines.len() + 3).unwrap_or(u16::MAX);
        let rows = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]);
        let [page, foot] = centred(area, Self::WIDEST, height).layout(&rows);
        let tag = theme.corner_tag(tag, theme.faint);
        self.pager.draw(lines, theme.panel(title).title(tag), page, buffer, theme);
        hints.extend(KEYS.hints(|_| true));
        match self.quitting {
            true => Line::styled(" Stop here? y confirms, any other key goes on", theme.strong),
            false => theme.hint_line(hints, foot.width),
        }
        .render(foot, buffer);
        if let Some(help) = &self.help {
            help.draw(area, buffer, theme);
        }
    }
}

//! Choosing one row of a list.

use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use self::Action::Move;
use super::pager::scrolled;
use super::{Help, draw_lines, pad};
use crate::ui::Key::{Char, Down, Enter, Up};
use crate::ui::{Binding, Input, Key, KeyTable, Screen, Theme};

/// The chosen row of a list that some screen draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor(pub usize);

impl Cursor {
    const PAGE: usize = 10;

    /// Moves within a list of `len` rows, if the key is an arrow, a page key, Home or End.
    pub fn key(&mut self, key: Key, len: usize) -> bool {
        let row = scrolled(self.0, key, Self::PAGE, len.saturating_sub(1));
        self.0 = row.unwrap_or(self.0);
        row.is_some()
    }

    /// The rows to show in `height` lines, with the chosen one near the middle.
    pub fn window(self, len: usize, height: u16) -> Range<usize> {
        let height = usize::from(height);
        let top = self.0.saturating_sub(height / 2).min(len.saturating_sub(height));
        top..len.min(top + height)
    }
}

#[derive(Clone, Copy)]
enum Action {
    Move(Key),
    Choose,
    Quit,
    Help,
}

const KEYS: KeyTable<Action> = KeyTable {
    title: "Choosing",
    rows: &[
        Binding::new(&[(Up, Move(Up)), (Down, Move(Down))], "choose", "move up, down"),
        Binding::new(&[(Char('k'), Move(Up)), (Char('j'), Move(Down))], "", "the same"),
        Binding::new(&[(Enter, Action::Choose)], "open", "open the chosen one"),
        Binding::new(&[(Char(' '), Action::Choose)], "", ""),
        Binding::new(&[(Char('q'), Action::Quit)], "quit", "quit"),
        Binding::new(&[(Char('?'), Action::Help)], "help", "this help"),
    ],
};

type Preview<'a> = Box<dyn Fn(usize, Rect, &mut Buffer, &Theme) + 'a>;

/// A screen that lists rows in columns, and closes with the chosen one's place, or none on `q`.
/// Run again, it opens where it was left.
pub struct Picker<'a> {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    widths: Vec<usize>,
    cursor: Cursor,
    preview: Option<Preview<'a>>,
    help: Option<Help>,
}

impl<'a> Picker<'a> {
    /// The widest that a column grows, but for the last.
    const WIDEST: usize = 28;

    /// A list under a title. `header` names the columns, or is empty.
    pub fn new(title: impl Into<String>, header: &[&str], rows: Vec<Vec<String>>) -> Self {
        let header = header.iter().map(|&name| name.to_owned()).collect_vec();
        let widest = |column: usize| {
            let cells = rows.iter().chain([&header]).filter_map(|row| row.get(column));
            cells.map(|cell| cell.width()).max()
        };
        let mut widths = (0..).map_while(widest).collect_vec();
        widths.iter_mut().rev().skip(1).for_each(|width| *width = Self::WIDEST.min(*width));
        let (title, cursor) = (title.into(), Cursor::default());
        Self { title, header, rows, widths, cursor, preview: None, help: None }
    }

    /// Has the chosen row drawn in full, in the room that the list leaves beside it.
    pub fn with_preview(self, draw: impl Fn(usize, Rect, &mut Buffer, &Theme) + 'a) -> Self {
        Self { preview: Some(Box::new(draw)), ..self }
    }

    fn line(&self, mark: &str, row: &[String], width: u16) -> String {
        let cells = row.iter().zip(&self.widths).map(|(cell, &width)| pad(cell, width)).join("  ");
        pad(format!("{mark} {cells}").trim_end(), width.into())
    }

    fn draw_list(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let mut panel = theme.panel(&self.title);
        let inner = panel.inner(area);
        let header = (!self.header.is_empty())
            .then(|| Line::styled(self.line(" ", &self.header, inner.width), theme.faint));
        let height = inner.height.saturating_sub(header.is_some().into());
        let window = self.cursor.window(self.rows.len(), height);
        if window.len() < self.rows.len() {
            let place = format!("{} of {}", self.cursor.0 + 1, self.rows.len());
            panel = panel.title_bottom(theme.corner_tag(place, theme.faint));
        }
        let rows = window.map(|row| match row == self.cursor.0 {
            true => Line::styled(self.line(">", &self.rows[row], inner.width), theme.selected),
            false => Line::raw(self.line(" ", &self.rows[row], inner.width)),
        });
        panel.render(area, buffer);
        draw_lines(header.into_iter().chain(rows), inner, buffer);
    }
}

impl Screen for Picker<'_> {
    type Outcome = Option<usize>;

    fn update(&mut self, input: Input, _: Instant) -> Option<Self::Outcome> {
        let Input::Key(key) = input else { return None };
        if let Some(help) = self.help.take() {
            self.help = help.after(key);
            return None;
        }
        match KEYS.action(key).unwrap_or(Move(key)) {
            Move(key) => drop(self.cursor.key(key, self.rows.len())),
            Action::Choose => return (!self.rows.is_empty()).then_some(Some(self.cursor.0)),
            Action::Quit => return Some(None),
            Action::Help => self.help = Some(Help::new([KEYS.help()])),
        }
        None
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let [mut list, hints] =
            area.layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]));
        if let Some(preview) = self.preview.as_ref().filter(|_| !self.rows.is_empty()) {
            let wanted = self.widths.iter().map(|width| width + 2).sum::<usize>();
            let width = (wanted.max(self.title.width() + 1) + 4).min((list.width / 2).into());
            let sides = [Constraint::Length(width as u16), Constraint::Fill(1)];
            let [left, right] = list.layout(&Layout::horizontal(sides));
            preview(self.cursor.0, right, buffer, theme);
            list = left;
        }
        self.draw_list(list, buffer, theme);
        KEYS.hint_line(|_| true, hints.width, theme).render(hints, buffer);
        if let Some(help) = &self.help {
            help.draw(area, buffer, theme);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::Rig;

    #[test]
    fn a_long_list_scrolls_to_the_chosen_row() {
        let rows = (1..=50).map(|n| vec![format!("log {n}"), "arrived".into()]).collect();
        let mut rig = Rig::new(Picker::new("Logs", &["file", "outcome"], rows), 40, 10);
        let text = rig.key(Key::End).key(Key::Up).text();
        assert!(text.contains("> log 49  arrived") && text.contains("49 of 50"), "{text}");
        rig.keys("?").draw_at_every_size();
        assert_eq!(rig.keys("?\n").outcome, Some(Some(48)));
    }
}

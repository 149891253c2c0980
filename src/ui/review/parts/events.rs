//! The list of events, and searching it.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::timeline;
use crate::log::Moment;
use crate::ui::review::reading::{Dossier, Item, order};
use crate::ui::widgets::{Cursor, Entry, Typed, draw_lines, pad};
use crate::ui::{Input, Key, Theme};
use crate::world::clock_words;

/// How the list was closed.
pub enum Closed {
    Back,
    At(Item),
}

/// The open list. It stays as it was opened or last searched, while a followed flight goes on.
pub struct EventList {
    /// The events that match.
    rows: Vec<Item>,
    cursor: Cursor,
    search: Entry,
    is_searching: bool,
    /// Where the review stands.
    from: Moment,
}

impl EventList {
    /// Opens at the last event before a moment.
    pub fn new(dossier: &Dossier, from: Moment, is_searching: bool) -> Self {
        let (cursor, search) = (Cursor::default(), Entry::default());
        let mut list = Self { rows: Vec::new(), cursor, search, is_searching, from };
        list.filter(dossier);
        list
    }

    /// Keeps the events whose kind, words or time have the text searched for, in any case.
    fn filter(&mut self, dossier: &Dossier) {
        let sought = self.search.text().trim().to_lowercase();
        let is_time = sought.contains(':') && sought.starts_with(|c: char| c.is_ascii_digit());
        let matches = |item: &&Item| {
            sought.is_empty()
                || item.kind.symbol().is_some() && item.kind.noun().starts_with(&sought)
                || item.text.to_lowercase().contains(&sought)
                || is_time && clock_words(item.moment.time_s).contains(&sought)
        };
        self.rows = dossier.items().filter(matches).cloned().collect();
        let passed = self.rows.partition_point(|item| order(item.moment, self.from).is_le());
        self.cursor = Cursor(match sought.is_empty() {
            true => passed.saturating_sub(1),
            false => passed.min(self.rows.len().saturating_sub(1)),
        });
    }

    pub fn update(&mut self, input: &Input, dossier: &Dossier) -> Option<Closed> {
        match (input, self.is_searching) {
            (Input::Key(Key::Enter), _) => {
                return self.rows.get(self.cursor.0).cloned().map(Closed::At);
            }
            (Input::Key(key), _) if self.cursor.key(*key, self.rows.len()) => {}
            (_, true) => {
                if self.search.update(input) == Some(Typed::Cancelled) {
                    (self.search, self.is_searching) = (Entry::default(), false);
                }
                self.filter(dossier);
            }
            (Input::Key(Key::Char('/')), false) => self.is_searching = true,
            (Input::Key(Key::Esc | Key::Char('e' | 'q')), false) => return Some(Closed::Back),
            _ => {}
        }
        None
    }

    pub fn chosen(&self) -> Option<&Item> {
        self.rows.get(self.cursor.0)
    }

    pub fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let place = match self.rows.len() {
            0 => "none match".into(),
            rows => format!("{} of {rows}", self.cursor.0 + 1),
        };
        let place = Line::from(theme.tag(place, theme.faint)).right_aligned();
        let panel = theme.panel("Events").title_bottom(place);
        let inner = panel.inner(area);
        let clock_width = self.rows.last().map_or(0, |last| clock_words(last.moment.time_s).len());
        let lines = self.cursor.window(self.rows.len(), inner.height).map(|row| {
            let (item, is_chosen) = (&self.rows[row], row == self.cursor.0);
            let time = clock_words(item.moment.time_s);
            let room = usize::from(inner.width).saturating_sub(clock_width + 5);
            let line = Line::from(vec![
                format!("{} {time:>clock_width$} ", if is_chosen { '>' } else { ' ' }).into(),
                Span::styled(
                    item.kind.symbol().unwrap_or(' ').to_string(),
                    timeline::style(item.kind, theme),
                ),
                format!(" {}", pad(&item.text, room)).into(),
            ]);
            line.style(if is_chosen { theme.selected } else { Style::new() })
        });
        panel.render(area, buffer);
        draw_lines(lines.collect_vec(), inner, buffer);
    }

    pub fn hint_line(&self, width: u16, theme: &Theme) -> Line<'static> {
        if self.is_searching {
            return self.search.line(" Search (enter goes there): ", width, theme);
        }
        let hints = [("↑ ↓", "choose"), ("enter", "go there"), ("/", "search"), ("q", "close")];
        theme.hint_line(hints.map(|(keys, hint)| (keys.to_owned(), hint)).into(), width)
    }
}

//! One line of typed text.

use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::ui::{Input, Key, Theme};

/// How an entry ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Typed {
    /// Enter, with the text trimmed.
    Entered(String),
    /// Esc.
    Cancelled,
}

/// A line being typed. It holds no control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    before: String,
    after: String,
}

impl Entry {
    /// The most bytes that a line holds.
    const LIMIT: usize = 2000;

    /// The text so far.
    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    /// Takes a key or a paste. A line break in a paste is a space, never Enter.
    pub fn update(&mut self, input: &Input) -> Option<Typed> {
        match input {
            Input::Paste(text) => text.trim().chars().for_each(|c| self.insert(c)),
            Input::Key(Key::Char(c)) => self.insert(*c),
            Input::Key(Key::Enter) => return Some(Typed::Entered(self.text().trim().into())),
            Input::Key(Key::Esc) => return Some(Typed::Cancelled),
            Input::Key(Key::Backspace) => drop(self.before.pop()),
            Input::Key(Key::Delete) if !self.after.is_empty() => drop(self.after.remove(0)),
            Input::Key(Key::Right) if !self.after.is_empty() => {
                self.before.push(self.after.remove(0));
            }
            Input::Key(Key::Left) => self.after.insert(0, self.before.pop()?),
            Input::Key(Key::Home | Key::Ctrl('a')) => {
                *self = Self { before: String::new(), after: self.text() };
            }
            Input::Key(Key::End | Key::Ctrl('e')) => {
                *self = Self { before: self.text(), after: String::new() };
            }
            Input::Key(Key::Ctrl('u')) => self.before.clear(),
            _ => {}
        }
        None
    }

    fn insert(&mut self, c: char) {
        if self.before.len() + self.after.len() < Self::LIMIT {
            self.before.push(if c.is_control() { ' ' } else { c });
        }
    }

    /// The prompt and the text, scrolled to keep the cursor within `width`.
    pub fn line(&self, prompt: &str, width: u16, theme: &Theme) -> Line<'static> {
        let room = usize::from(width).saturating_sub(prompt.width() + 2);
        let mut used = 0;
        let hidden = self.before.char_indices().rev().find(|(_, c)| {
            used += c.width().unwrap_or(0);
            used > room
        });
        let start = hidden.map_or(0, |(place, c)| place + c.len_utf8());
        let mut after = self.after.chars();
        Line::from(vec![
            Span::styled(prompt.to_owned(), theme.strong),
            Span::styled(self.before[start..].to_owned(), theme.own),
            Span::styled(after.next().unwrap_or(' ').to_string(), theme.selected),
            Span::styled(after.collect::<String>(), theme.own),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paste_is_text_and_the_cursor_stays_in_view() {
        let mut entry = Entry::default();
        assert_eq!(entry.update(&Input::Paste("late\ntürn\n".into())), None);
        assert_eq!(entry.line("> ", 8, &Theme::default()).to_string(), "> türn ");
        for key in [Key::Left, Key::Left, Key::Backspace, Key::Char('u')] {
            entry.update(&Input::Key(key));
        }
        assert_eq!(entry.update(&Input::Key(Key::Enter)), Some(Typed::Entered("late turn".into())));
    }
}

//! One line of typed text.

use ratatui::text::{Line, Span};
use tui_input::InputRequest::*;
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

use crate::ui::{Input, Key, Theme};

/// How an entry ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Typed {
    /// Enter, with the text trimmed.
    Entered(String),
    Cancelled,
}

/// A line being typed. It holds no control characters.
#[derive(Clone, Debug, Default)]
pub struct Entry(tui_input::Input);

impl Entry {
    /// The most bytes that a line holds.
    const LIMIT: usize = 2000;

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// Takes a key or a paste. A line break in a paste is a space, never Enter.
    pub fn update(&mut self, input: &Input) -> Option<Typed> {
        let insert = |c: char| InsertChar(if c.is_control() { ' ' } else { c });
        let requests = match input {
            Input::Paste(text) => text.trim().chars().map(insert).collect(),
            Input::Key(Key::Enter) => return Some(Typed::Entered(self.text().trim().into())),
            Input::Key(Key::Esc) => return Some(Typed::Cancelled),
            Input::Key(key) => vec![match key {
                Key::Char(c) => insert(*c),
                Key::Backspace => DeletePrevChar,
                Key::Delete => DeleteNextChar,
                Key::Left => GoToPrevChar,
                Key::Right => GoToNextChar,
                Key::Home | Key::Ctrl('a') => GoToStart,
                Key::End | Key::Ctrl('e') => GoToEnd,
                Key::Ctrl('u') => DeleteFromStart,
                Key::Ctrl('w') => DeletePrevWord,
                _ => return None,
            }],
            _ => return None,
        };
        for request in requests {
            if self.text().len() < Self::LIMIT || !matches!(request, InsertChar(_)) {
                self.0.handle(request);
            }
        }
        None
    }

    /// The prompt and the text, scrolled to keep the cursor within `width`.
    pub fn line(&self, prompt: &str, width: u16, theme: &Theme) -> Line<'static> {
        let room = usize::from(width).saturating_sub(prompt.width() + 2);
        let mut chars = self.text().chars();
        let before: String = chars.by_ref().take(self.0.cursor()).collect();
        Line::from(vec![
            Span::styled(prompt.to_owned(), theme.strong),
            Span::styled(before.unicode_truncate_start(room).0.to_owned(), theme.own),
            Span::styled(chars.next().unwrap_or(' ').to_string(), theme.selected),
            Span::styled(chars.collect::<String>(), theme.own),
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

//! Keys, and the table that gives them their meaning, their hint and their help.

use std::fmt;

use itertools::Itertools;
use ratatui::text::{Line, Span};

use super::Theme;

/// A key press. Ctrl-C, Ctrl-Z and Ctrl-L belong to the terminal and reach no screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A printable character, or the space bar.
    Char(char),
    /// A lower-case letter with Ctrl held.
    Ctrl(char),
    Enter,
    /// Escape. A slow link can fake it, so it only ever closes or cancels.
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
}

impl Key {
    /// The character that it types, if any.
    pub fn char(self) -> Option<char> {
        match self {
            Self::Char(c) => Some(c),
            _ => None,
        }
    }

    /// Whether keys that arrive together are more than fingers would send. Two letters can be quick
    /// typing on a slow link, and one repeated is a held key, for up to a second's worth.
    pub(super) fn are_text(keys: &[Self]) -> bool {
        let letters = keys.iter().filter_map(|key| key.char()).filter(|c| c.is_alphabetic());
        keys.len() > 30 || letters.unique().count() > 2
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Char(' ') => "space",
            Self::Char(c) => return write!(f, "{c}"),
            Self::Ctrl(c) => return write!(f, "ctrl-{c}"),
            Self::Enter => "enter",
            Self::Esc => "esc",
            Self::Tab => "tab",
            Self::BackTab => "shift-tab",
            Self::Backspace => "backspace",
            Self::Delete => "delete",
            Self::Left => "←",
            Self::Right => "→",
            Self::Up => "↑",
            Self::Down => "↓",
            Self::Home => "home",
            Self::End => "end",
            Self::PageUp => "pgup",
            Self::PageDown => "pgdn",
        })
    }
}

/// The ten digit keys for a [`Binding`], each with the action that a variant makes of its character.
macro_rules! digits {
    ($action:path) => { digits!($action, '0' '1' '2' '3' '4' '5' '6' '7' '8' '9') };
    ($action:path, $($digit:literal)+) => { [$(($crate::ui::Key::Char($digit), $action($digit))),+] };
}
pub(super) use digits;

/// One row of a key table: keys that belong together, each with its action.
#[derive(Clone, Copy, Debug)]
pub struct Binding<A: 'static> {
    keys: &'static [(Key, A)],
    hint: &'static str,
    help: &'static str,
}

impl<A> Binding<A> {
    /// `hint` is a word or two for the hint line, or empty to stay off it. `help` is a phrase of up
    /// to 28 characters, which fits two columns on 80, or empty for a synonym that goes unlisted.
    pub const fn new(keys: &'static [(Key, A)], hint: &'static str, help: &'static str) -> Self {
        Self { keys, hint, help }
    }

    /// `y`, `← →`, or `0-9` for a long run.
    fn label(&self) -> String {
        match self.keys {
            [(first, _), _, _, _, .., (last, _)] => format!("{first}-{last}"),
            keys => keys.iter().map(|(key, _)| key).join(" "),
        }
    }
}

/// A screen's keys, the most needed first.
#[derive(Clone, Copy, Debug)]
pub struct KeyTable<A: 'static> {
    pub title: &'static str,
    pub rows: &'static [Binding<A>],
}

impl<A: Copy> KeyTable<A> {
    pub fn action(&self, key: Key) -> Option<A> {
        let mut keys = self.rows.iter().flat_map(|row| row.keys);
        keys.find(|(bound, _)| *bound == key).map(|&(_, action)| action)
    }

    /// The first action of each row.
    pub fn actions(&self) -> impl Iterator<Item = A> + use<A> {
        self.rows.iter().filter_map(|row| Some(row.keys.first()?.1))
    }

    /// The keys and hint of each row whose first action is of use now.
    pub fn hints(&self, useful: impl Fn(A) -> bool) -> Vec<(String, &'static str)> {
        (self.rows.iter())
            .filter(|row| !row.hint.is_empty() && row.keys.first().is_some_and(|key| useful(key.1)))
            .map(|row| (row.label(), row.hint))
            .collect()
    }

    /// The hint line: see [`Theme::hint_line`].
    pub fn hint_line(
        &self,
        useful: impl Fn(A) -> bool,
        width: u16,
        theme: &Theme,
    ) -> Line<'static> {
        theme.hint_line(self.hints(useful), width)
    }

    /// Its part of a [`Help`](super::widgets::Help) page.
    pub fn help(&self) -> HelpSection {
        let rows = self.rows.iter().filter(|row| !row.help.is_empty());
        HelpSection {
            title: self.title,
            rows: rows.map(|row| (row.label(), row.help.into())).collect(),
        }
    }
}

impl Theme {
    /// Keys and what they do, on one line. Where they do not fit, the later ones go, but for quit and help.
    pub fn hint_line(&self, mut hints: Vec<(String, &'static str)>, width: u16) -> Line<'static> {
        loop {
            let spans = hints.iter().enumerate().flat_map(|(place, (keys, hint))| {
                let gap = Span::raw(if place == 0 { " " } else { "  " });
                [gap, Span::styled(keys.clone(), self.key), Span::raw(format!(" {hint}"))]
            });
            let line: Line = spans.collect();
            match hints.iter().rposition(|(keys, _)| keys != "?" && keys != "q") {
                Some(last) if line.width() > width.into() => hints.remove(last),
                _ => return line,
            };
        }
    }
}

/// A heading, and under it keys or symbols with what they mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HelpSection {
    pub title: &'static str,
    /// The keys, and their meaning.
    pub rows: Vec<(String, String)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: KeyTable<i8> = KeyTable {
        title: "Test",
        rows: &[
            Binding::new(&[(Key::Left, -1), (Key::Right, 1)], "steer", "steer left, right"),
            Binding::new(&[(Key::Char(' '), 2)], "pause", "run or pause"),
            Binding::new(&[(Key::Char('?'), 3)], "help", "this help"),
        ],
    };

    #[test]
    fn one_table_gives_dispatch_hints_and_help() {
        assert_eq!([Key::Right, Key::Up].map(|key| KEYS.action(key)), [Some(1), None]);
        let hints = |width| KEYS.hint_line(|_| true, width, &Theme::default()).to_string();
        assert_eq!(hints(80), " ← → steer  space pause  ? help");
        assert_eq!(hints(20), " ← → steer  ? help");
        assert_eq!(KEYS.help().rows[1], ("space".into(), "run or pause".into()));
    }
}

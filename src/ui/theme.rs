//! Colours and characters, suited to the terminal.
//!
//! Screens draw with box lines, blocks and arrows whatever the terminal; [`Theme::finish`] then swaps
//! what it cannot show for ASCII, cell for cell. Text keeps the terminal's own colours, and the few
//! others are mid-tones that read on light and dark backgrounds alike.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding};
use unicode_width::UnicodeWidthStr;

/// The styles of the console, by meaning. No meaning may rest on one of them alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme {
    /// Whether anything beyond 7-bit ASCII can be shown.
    pub unicode: bool,
    /// Whether the font can be trusted to have Braille, round corners and slanting arrows.
    pub braille: bool,
    /// Headings, and the one thing to read first.
    pub strong: Style,
    /// Frames, and what can be skipped.
    pub faint: Style,
    /// The name of a key.
    pub key: Style,
    /// The chosen row, or a cursor.
    pub selected: Style,
    /// Red, for warnings only.
    pub warning: Style,
    /// Amber, for cautions only.
    pub caution: Style,
    /// The automation's advice, and what turns out well.
    pub good: Style,
    /// What the operator gives: an own heading, typed text.
    pub own: Style,
    pub milp: Style,
    /// Threats and zones on the map.
    pub hazard: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Colours {
    None,
    Eight,
    Many,
}

/// A modern terminal: 256 colours and UTF-8.
impl Default for Theme {
    fn default() -> Self {
        Self::new(Colours::Many, true, true)
    }
}

impl Theme {
    /// The theme for this process's terminal. `ascii` makes the whole screen 7-bit.
    pub fn detect(ascii: bool) -> Self {
        Self::from_environment(ascii, |name| std::env::var(name).ok())
    }

    /// No colour, and nothing but ASCII.
    pub fn plain() -> Self {
        Self::new(Colours::None, false, false)
    }

    fn from_environment(ascii: bool, variable: impl Fn(&str) -> Option<String>) -> Self {
        let set = |name: &str| variable(name).filter(|value| !value.is_empty());
        let term = set("TERM").unwrap_or_default();
        let antique = term.starts_with("vt") && !term.starts_with("vte") || term == "dumb";
        let colours = if antique || set("NO_COLOR").is_some() {
            Colours::None
        } else if term.contains("256") || term.contains("direct") || set("COLORTERM").is_some() {
            Colours::Many
        } else {
            Colours::Eight
        };
        let utf8 = match ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set) {
            Some(locale) => locale.to_lowercase().replace('-', "").contains("utf8"),
            None => cfg!(windows),
        };
        let unicode = utf8 && !ascii && !antique;
        Self::new(colours, unicode, unicode && !term.starts_with("linux"))
    }

    fn new(colours: Colours, unicode: bool, braille: bool) -> Self {
        let plain = Style::new();
        let tint = |eight: Color, many: u8| match colours {
            Colours::None => plain,
            Colours::Eight => plain.fg(eight),
            Colours::Many => plain.fg(Color::Indexed(many)),
        };
        Self {
            unicode,
            braille,
            strong: plain.bold(),
            faint: tint(Color::Reset, 244),
            key: tint(Color::Cyan, 32).bold(),
            selected: plain.reversed(),
            warning: tint(Color::Red, 196).bold(),
            caution: tint(Color::Yellow, 172).bold(),
            good: tint(Color::Green, 35),
            own: tint(Color::Cyan, 32).bold(),
            milp: tint(Color::Cyan, 37),
            hazard: tint(Color::Magenta, 133),
        }
    }

    /// A framed panel with a title, and a column of space inside each side.
    pub fn panel(&self, title: impl AsRef<str>) -> Block<'static> {
        let corners = if self.braille { BorderType::Rounded } else { BorderType::Plain };
        let block = Block::bordered()
            .border_type(corners)
            .border_style(self.faint)
            .padding(Padding::horizontal(1));
        match title.as_ref() {
            "" => block,
            title => block.title(Line::from_iter([Span::raw("─"), self.tag(title, self.strong)])),
        }
    }

    /// Words set into a panel's frame, with a space on either side.
    pub fn tag(&self, words: impl AsRef<str>, style: Style) -> Span<'static> {
        Span::styled(format!(" {} ", words.as_ref()), Style::new().fg(Color::Reset).patch(style))
    }

    /// Such words at the right-hand end of a frame.
    pub fn corner_tag(&self, words: impl AsRef<str>, style: Style) -> Line<'static> {
        Line::from(vec![self.tag(words, style), "─".into()]).right_aligned()
    }

    /// Replaces whatever the terminal cannot show, and any control character.
    pub fn finish(&self, buffer: &mut Buffer) {
        let mut spill = None;
        for cell in &mut buffer.content {
            if let Some(second_half) = spill.take() {
                cell.set_char(second_half);
            }
            let symbol = cell.symbol();
            if matches!(symbol.as_bytes(), [b' '..=b'~']) {
                continue;
            }
            // A no-break space has done its job by now, and not every font has it.
            if symbol.contains(char::is_control) || symbol == "\u{a0}" {
                cell.set_char(' ');
            } else if !self.unicode {
                let mut letters = symbol.chars().next().map_or("?", in_ascii).chars();
                let first = letters.next().filter(char::is_ascii_graphic).unwrap_or(' ');
                spill = letters.next().filter(|c| symbol.width() > 1 && c.is_ascii_graphic());
                cell.set_char(first);
            } else if symbol.chars().nth(1).is_some() {
                let symbol = super::widgets::steady(symbol).to_owned();
                cell.set_symbol(&symbol);
            }
        }
    }
}

fn in_ascii(c: char) -> &'static str {
    match c {
        '─' | '░' => "-",
        '━' | '═' | '▒' => "=",
        '│' | '┃' | '║' => "|",
        '\u{2500}'..='\u{257f}' => "+",
        '▁' | '▂' => "_",
        '▃' | '▄' => "o",
        '\u{2580}'..='\u{259f}' | '■' => "#",
        '←' | '◀' => "<",
        '→' | '▶' => ">",
        '↑' | '▲' => "^",
        '↓' | '▼' => "v",
        '…' => "~",
        '·' => ".",
        '°' => " ",
        _ => deunicode::deunicode_char(c).unwrap_or("?"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn theme(variables: &[(&str, &str)]) -> Theme {
        let value = |name: &str| variables.iter().find(|v| v.0 == name).map(|v| v.1.to_owned());
        Theme::from_environment(false, value)
    }

    #[test]
    fn the_theme_suits_the_terminal() {
        let (utf8, xterm) = (("LANG", "en_GB.UTF-8"), ("TERM", "xterm-256color"));
        assert_eq!(theme(&[utf8, xterm]), Theme::default());
        assert_eq!(theme(&[utf8, ("TERM", "vt100")]), Theme::plain());
        assert_eq!(theme(&[utf8, xterm, ("LC_ALL", "C"), ("NO_COLOR", "1")]), Theme::plain());
        let linux = theme(&[utf8, ("TERM", "linux")]);
        assert!(linux.unicode && !linux.braille);
        assert_eq!(linux.warning.fg, Some(Color::Red));
    }

    #[test]
    fn ascii_keeps_every_cell_in_its_place() {
        let mut buffer = Buffer::with_lines(["╭─ Zürich 北 █░ →│"]);
        Theme::plain().finish(&mut buffer);
        assert_eq!(buffer, Buffer::with_lines(["+- Zurich Be #- >|"]));
    }
}

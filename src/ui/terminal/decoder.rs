//! Turns the terminal's bytes into keys and pastes, however a link has split or bunched them.
//!
//! Waiting can release what is held back, but never turns the rest of a sequence or of a marked
//! paste into keys: a link can stall at any byte, for any time.

use std::mem;
use std::time::{Duration, Instant};

use anstyle_parse::{Params, Parser, Perform};

use crate::ui::Key;

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 0x03;

/// What follows an Esc within this time came with it, as a key does with Alt.
const ESC_WAIT: Duration = Duration::from_millis(50);
/// Text is gathered until it pauses for this long, so that its last letters do not pass for keys.
const TEXT_WAIT: Duration = Duration::from_millis(250);

#[derive(Debug, PartialEq, Eq)]
pub enum Sent {
    /// Keys that arrived together.
    Keys(Vec<Key>),
    /// A marked paste, or as much of one as came without a pause.
    Paste(String),
}

/// What the last byte leaves open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Open {
    #[default]
    Nothing,
    /// An Esc that has only just come.
    Esc,
    /// An Esc that a pause has followed. It counts as the key, and may yet begin a sequence.
    LoneEsc,
    /// Esc and `[`.
    Bracket,
    /// A terminal's report in words. Alt with some keys begins one too, so a pause ends it.
    Report,
}

/// The state between two bytes.
#[derive(Default)]
pub struct Decoder {
    parser: Parser,
    open: Open,
    /// Whether the next key came with Alt.
    alt: bool,
    keys: Vec<Key>,
    /// The text not yet handed on, inside a marked paste.
    paste: Option<String>,
    due: Option<Instant>,
    sent: Vec<Sent>,
}

impl Decoder {
    /// When it is to be fed again, with no bytes if none have come.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Takes the bytes that arrived at `now`, and gives all that is complete by then.
    pub fn feed(&mut self, bytes: &[u8], now: Instant) -> Vec<Sent> {
        if self.due.take_if(|due| *due <= now).is_some() {
            self.pause();
        }
        if !bytes.is_empty() {
            bytes.iter().for_each(|&byte| self.take(byte));
            let is_text = self.paste.is_some() || Key::are_text(&self.keys);
            self.due = match self.open {
                open if is_text || open == Open::Report => Some(now + TEXT_WAIT),
                Open::Esc => Some(now + ESC_WAIT),
                _ => None,
            };
            if !is_text {
                self.release();
            }
        }
        mem::take(&mut self.sent)
    }

    fn pause(&mut self) {
        match self.open {
            Open::Esc => {
                self.keys.extend(self.paste.is_none().then_some(Key::Esc));
                (self.open, self.alt) = (Open::LoneEsc, false);
            }
            Open::Report => (self.open, self.parser) = Default::default(),
            _ => {}
        }
        self.release();
    }

    fn release(&mut self) {
        let keys = Some(mem::take(&mut self.keys)).filter(|keys| !keys.is_empty());
        let text = self.paste.as_mut().map(mem::take).filter(|text| !text.is_empty());
        self.sent.extend(keys.map(Sent::Keys).into_iter().chain(text.map(Sent::Paste)));
    }

    /// The parser is made for a terminal's output, so Esc and the byte after it are read here.
    fn take(&mut self, byte: u8) {
        match (mem::take(&mut self.open), byte) {
            (open, CTRL_C) => {
                self.open = open;
                self.release();
                self.sent.push(Sent::Keys(vec![Key::Ctrl('c')]));
            }
            (open, ESC) => {
                match open {
                    Open::Esc => self.begin_alt(),
                    // Esc twice is the way out of a paste whose end was lost.
                    Open::LoneEsc => self.paste = None,
                    _ => self.alt = false,
                }
                (self.open, self.parser) = (Open::Esc, Parser::default());
            }
            // Keys that begin with `O` go on as those with `[` do.
            (Open::Esc | Open::LoneEsc, b'[' | b'O') => self.begin(Open::Bracket, b'['),
            // The Linux console's function keys have a second bracket.
            (Open::Bracket, b'[') => self.parse(b'?'),
            (Open::Esc, b']' | b'P' | b'X' | b'^' | b'_') => self.begin(Open::Report, byte),
            // The end of a report.
            (Open::Esc, b'\\') => {}
            (Open::Esc, _) => {
                self.begin_alt();
                self.parse(byte);
            }
            (Open::Report, _) => {
                self.open = Open::Report;
                self.parse(byte);
            }
            _ => self.parse(byte),
        }
    }

    /// Alt with a key cannot be told from Esc and then that key. Esc only cancels, so it alone acts.
    fn begin_alt(&mut self) {
        self.alt = self.paste.is_none();
        self.keys.extend(self.alt.then_some(Key::Esc));
    }

    fn begin(&mut self, open: Open, byte: u8) {
        self.parse(ESC);
        self.parse(byte);
        self.open = open;
    }

    fn parse(&mut self, byte: u8) {
        let mut token = None;
        self.parser.advance(&mut Catch(&mut token), byte);
        let Some(token) = token else { return };
        let alt = mem::take(&mut self.alt);
        self.open = Open::Nothing;
        match (token, &mut self.paste) {
            (Token::PasteStart, _) => _ = self.paste.get_or_insert_default(),
            (Token::PasteEnd, _) => {
                self.release();
                self.paste = None;
            }
            (Token::Char(c), Some(text)) => text.push(c),
            (Token::Char(c), None) if !alt => self.keys.extend(key_of(c)),
            (Token::Sequence(key), None) if !alt => self.keys.extend(key),
            _ => {}
        }
    }
}

/// What a byte completes.
enum Token {
    Char(char),
    Sequence(Option<Key>),
    PasteStart,
    PasteEnd,
}

struct Catch<'a>(&'a mut Option<Token>);

impl Perform for Catch<'_> {
    fn print(&mut self, c: char) {
        *self.0 = Some(Token::Char(c));
    }

    fn execute(&mut self, byte: u8) {
        self.print(byte.into());
    }

    fn csi_dispatch(&mut self, params: &Params, marks: &[u8], _: bool, last: u8) {
        let mut numbers = params.iter().flatten().copied();
        let (number, modifiers) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(1));
        // No modifier, Shift, Ctrl, or both.
        let is_key = marks.is_empty() && matches!(modifiers, 1 | 2 | 5 | 6);
        *self.0 = Some(match (number, last) {
            (200, b'~') => Token::PasteStart,
            (201, b'~') => Token::PasteEnd,
            _ => Token::Sequence(sequence_key(number, last).filter(|_| is_key)),
        });
    }
}

fn sequence_key(number: u16, last: u8) -> Option<Key> {
    Some(match (number, last) {
        (_, b'A') => Key::Up,
        (_, b'B') => Key::Down,
        (_, b'C') => Key::Right,
        (_, b'D') => Key::Left,
        (_, b'Z') => Key::BackTab,
        (_, b'H') | (1 | 7, b'~') => Key::Home,
        (_, b'F') | (4 | 8, b'~') => Key::End,
        (3, b'~') => Key::Delete,
        (5, b'~') => Key::PageUp,
        (6, b'~') => Key::PageDown,
        _ => return None,
    })
}

fn key_of(c: char) -> Option<Key> {
    Some(match c {
        '\r' | '\n' => Key::Enter,
        '\t' => Key::Tab,
        '\x08' | '\x7f' => Key::Backspace,
        '\x01'..='\x1a' => Key::Ctrl(char::from(c as u8 - 1 + b'a')),
        _ if c.is_control() => return None,
        _ => Key::Char(c),
    })
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The milliseconds that can part two bytes: on any link, within text, and after Alt's Esc.
    const STALLING: &[u64] = &[0, 0, 1, 49, 51, 300, 60_000];
    const STEADY: &[u64] = &[0, 0, 1, 200];
    const PROMPT: &[u64] = &[0, 1, 49];

    /// What can be sent: its start, which comes whole, the rest, the gaps in that, and its key.
    const DEEDS: &[(&str, &str, &[u64], Option<Key>)] = &[
        ("", "y", STALLING, Some(Key::Char('y'))),
        ("", "\r", STALLING, Some(Key::Enter)),
        ("", "北", STALLING, Some(Key::Char('北'))),
        ("", "\x1b[D", STALLING, Some(Key::Left)),
        ("", "\x1bOA", STALLING, Some(Key::Up)),
        ("", "\x1b[1;2C", STALLING, Some(Key::Right)),
        ("", "\x1b[5~", STALLING, Some(Key::PageUp)),
        ("", "\x1b", STALLING, None),
        ("", "\x1b[15~", STALLING, None),
        ("", "\x1bOy", STALLING, None),
        ("", "\x1b[[A", STALLING, None),
        ("", "\x1b[1;3D", STALLING, None),
        ("", "\x1b[?2004;1$y", STALLING, None),
        ("", "\x1b[200~y\x1b[201~", STALLING, None),
        ("", "\x1b[200~90\ré\x1b[Dy\x1by\x1a\x1b[200~y\x1b[201~", STALLING, None),
        ("", "\x1by", PROMPT, None),
        ("", "\x1b\r", PROMPT, None),
        ("", "\x1b\x19", PROMPT, None),
        ("", "\x1bé", PROMPT, None),
        ("", "\x1bP", PROMPT, None),
        ("", "\x1b\x1b[D", PROMPT, None),
        ("", "\x1b]11;rgb:0/0/0\x1b\\", PROMPT, None),
        ("yes", ", 90\rquickly", STEADY, None),
        ("0123456789 0123456789 0123456789 ", "ly", STEADY, None),
    ];

    /// The keys that a console acts on, from pieces that each come after so many milliseconds.
    fn acting(pieces: &[(u64, Vec<u8>)]) -> Vec<Key> {
        let (mut decoder, mut now) = (Decoder::default(), Instant::now());
        let sent = pieces.iter().flat_map(|(gap_ms, bytes)| {
            now += Duration::from_millis(*gap_ms);
            decoder.feed(bytes, now)
        });
        let typed = sent.flat_map(|sent| match sent {
            Sent::Keys(keys) if !Key::are_text(&keys) => keys,
            _ => Vec::new(),
        });
        typed.filter(|key| *key != Key::Esc).collect()
    }

    #[test]
    fn however_bytes_are_split_only_typed_keys_act_and_ctrl_c_always_ends() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..5000 {
            let (mut pieces, mut typed) = (Vec::new(), Vec::new());
            for _ in 0..6 {
                let (start, rest, gaps, key) = DEEDS.choose(&mut random).unwrap();
                typed.extend(*key);
                pieces.push((1000, start.as_bytes().to_vec()));
                for byte in rest.bytes() {
                    match (*gaps.choose(&mut random).unwrap(), pieces.last_mut()) {
                        (0, Some((_, piece))) => piece.push(byte),
                        (gap_ms, _) => pieces.push((gap_ms, vec![byte])),
                    }
                }
            }
            assert_eq!(acting(&pieces), typed, "{pieces:?}");

            pieces.truncate(random.random_range(1..=pieces.len()));
            let (_, last) = pieces.last_mut().unwrap();
            last.insert(random.random_range(0..=last.len()), CTRL_C);
            assert!(acting(&pieces).contains(&Key::Ctrl('c')), "{pieces:?}");
        }
    }

    #[test]
    fn a_paste_keeps_its_text_and_one_with_no_end_is_left_by_esc_twice() {
        let sent = Decoder::default().feed("\x1b[200~a é\r\x1b[201~y".as_bytes(), Instant::now());
        assert_eq!(sent, [Sent::Paste("a é\r".into()), Sent::Keys(vec![Key::Char('y')])]);
        let pieces = ["\x1b[200~a", "y", "\x1b", "y", "\x1b", "\x1b", "n"];
        assert_eq!(acting(&pieces.map(|piece| (1000, piece.into()))), [Key::Char('n')]);
    }
}

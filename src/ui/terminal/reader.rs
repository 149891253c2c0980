//! Reads keys on a thread of their own, and mends escape sequences that a slow link has split.
//!
//! The thread is never joined: once the terminal has closed, crossterm may never return.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::{Message, Stop};
use crate::ui::Key;

/// How long an Esc is held back, in case it opens a sequence.
const ESC_WAIT: Duration = Duration::from_millis(50);
/// How long after an Esc the rest of a sequence is still known for what it is.
const SEQUENCE_WAIT: Duration = Duration::from_secs(1);

/// Starts the thread.
pub fn forward(sender: Sender<Message>) -> io::Result<()> {
    thread::Builder::new().name("keys".into()).spawn(move || {
        let _ = read(&sender);
        let _ = sender.send(Message::Stop(Stop::HungUp));
    })?;
    Ok(())
}

fn read(sender: &Sender<Message>) -> Option<()> {
    let mut mender = Mender::default();
    loop {
        let message = match event::read().ok()? {
            Event::Key(key) => {
                mender.push(key, Instant::now());
                None
            }
            Event::Paste(text) => Some(Message::Paste(text)),
            Event::Resize(..) => Some(Message::Resized),
            _ => None,
        };
        let wait = if mender.holds_esc() { ESC_WAIT } else { Duration::ZERO };
        if !mender.keys.is_empty() && (message.is_some() || !event::poll(wait).ok()?) {
            sender.send(Message::Keys(mem::take(&mut mender.keys), Instant::now())).ok()?;
        }
        if let Some(message) = message {
            sender.send(message).ok()?;
        }
    }
}

/// Gathers keys, putting Esc, `[`, `A` and their like back together.
#[derive(Default)]
struct Mender {
    keys: Vec<Key>,
    /// When the last Esc came, and what has come since if that may be a sequence.
    sequence: Option<(Instant, String)>,
}

impl Mender {
    fn holds_esc(&self) -> bool {
        self.keys.last() == Some(&Key::Esc)
    }

    fn push(&mut self, event: KeyEvent, now: Instant) {
        // Esc and a quick key after it arrive as that key with Alt.
        if event.modifiers.contains(KeyModifiers::ALT) && matches!(event.code, KeyCode::Char(_)) {
            self.keys.push(Key::Esc);
        }
        let Some(key) = key_of(event) else { return };
        let open = self.sequence.take().filter(|(since, _)| now - *since < SEQUENCE_WAIT);
        match (open, key) {
            (_, Key::Esc) => {
                self.sequence = Some((now, String::new()));
                self.keys.push(key);
            }
            (Some((_, so_far)), Key::Char(c @ ('[' | 'O'))) if so_far.is_empty() => {
                self.keys.pop_if(|key| *key == Key::Esc);
                self.sequence = Some((now, c.into()));
            }
            (Some((_, so_far)), Key::Char(c)) if !so_far.is_empty() => match c {
                '0'..='9' | ';' => self.sequence = Some((now, format!("{so_far}{c}"))),
                _ => self.keys.extend(sequence_key(&so_far[1..], c)),
            },
            _ => self.keys.push(key),
        }
    }
}

fn sequence_key(parameters: &str, last: char) -> Option<Key> {
    Some(match (parameters, last) {
        (_, 'A') => Key::Up,
        (_, 'B') => Key::Down,
        (_, 'C') => Key::Right,
        (_, 'D') => Key::Left,
        (_, 'Z') => Key::BackTab,
        (_, 'H') | ("1" | "7", '~') => Key::Home,
        (_, 'F') | ("4" | "8", '~') => Key::End,
        ("3", '~') => Key::Delete,
        ("5", '~') => Key::PageUp,
        ("6", '~') => Key::PageDown,
        _ => return None,
    })
}

fn key_of(event: KeyEvent) -> Option<Key> {
    if event.kind == KeyEventKind::Release {
        return None;
    }
    Some(match event.code {
        KeyCode::Char(c) if event.modifiers == KeyModifiers::CONTROL => match c {
            'h' => Key::Backspace,
            'j' => Key::Enter,
            _ => Key::Ctrl(c),
        },
        KeyCode::Char(c) => Key::Char(c),
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(text: &str, gap: Duration) -> Vec<Key> {
        let (mut mender, mut now) = (Mender::default(), Instant::now());
        for c in text.chars() {
            mender.push(if c == '\x1b' { KeyCode::Esc } else { KeyCode::Char(c) }.into(), now);
            now += gap;
        }
        mender.keys
    }

    #[test]
    fn split_sequences_are_put_back_together_and_type_nothing() {
        let keys = mended("\x1b[D\x1bOA\x1b[1;2C\x1b[5~\x1b[15~y", Duration::from_millis(200));
        assert_eq!(keys, [Key::Left, Key::Up, Key::Right, Key::PageUp, Key::Char('y')]);
    }

    #[test]
    fn a_real_esc_stays_one() {
        assert_eq!(mended("\x1by", Duration::ZERO), [Key::Esc, Key::Char('y')]);
        assert_eq!(mended("\x1b[", SEQUENCE_WAIT), [Key::Esc, Key::Char('[')]);
    }
}

//! Putting questions one at a time, on an otherwise blank screen.

use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use self::Action::*;
use super::answer::{self, moved, wanted};
use super::sheet::{Quit, Sheet};
use crate::input::count;
use crate::session::Reply;
use crate::training::course::{Form, Question};
use crate::ui::Key::{Backspace, Char, Down, Left, Right, Up};
use crate::ui::keys::digits;
use crate::ui::widgets::wrap;
use crate::ui::{Binding, Input, Key, KeyTable, Screen, Theme};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Move(i8),
    Slide(i8),
    Type(char),
    Erase,
    Enter,
}

const KEYS: KeyTable<Action> = KeyTable {
    title: "Answering",
    rows: &[
        Binding::new(&[(Up, Move(-1)), (Down, Move(1))], "choose", "choose an option"),
        Binding::new(&[(Left, Slide(-1)), (Right, Slide(1))], "choose", "move along a scale"),
        Binding::new(&digits!(Type), "type", "type a number"),
        Binding::new(&[(Char('.'), Type('.')), (Char(','), Type('.'))], "", ""),
        Binding::new(&[(Backspace, Erase)], "", "erase a digit"),
        Binding::new(&[(Key::Enter, Enter)], "go on", "give the answer, or go on"),
    ],
};

/// The most characters in a typed number.
const LONGEST: usize = 8;

/// What a key brought about.
#[derive(Clone, Debug, PartialEq)]
pub enum Answering {
    Replied(Reply),
    /// There is nothing more to ask or to explain.
    Done,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
enum Phase {
    /// A page before the first question, which takes any keys that were meant for the flight.
    Opening(&'static str),
    /// A question, with when it was first shown and whether the last answer was no answer.
    Asking {
        since: Option<Instant>,
        refused: bool,
    },
    Explaining(Reply),
}

/// Some questions, and how far the operator has got with them. Nothing is chosen beforehand, so no
/// answer is suggested and a stray Enter gives none.
#[derive(Clone, Debug)]
pub struct Interview {
    title: String,
    questions: Vec<Question>,
    place: usize,
    phase: Phase,
    typed: String,
    sheet: Sheet,
}

impl Interview {
    const ASKING: Phase = Phase::Asking { since: None, refused: false };

    /// Questions under a title, after any opening words on why they are asked.
    pub fn new(
        title: impl Into<String>,
        opening: Option<&'static str>,
        questions: Vec<Question>,
    ) -> Self {
        let (title, phase) = (title.into(), opening.map_or(Self::ASKING, Phase::Opening));
        Self { title, questions, place: 0, phase, typed: String::new(), sheet: Sheet::default() }
    }

    /// Whether there is nothing more to ask or to explain.
    pub fn is_done(&self) -> bool {
        self.place >= self.questions.len()
    }

    fn key(&mut self, key: Key, now: Instant) -> Option<Answering> {
        let action = KEYS.action(key).filter(|&action| self.is_useful(action));
        let action = match self.sheet.key(key, action, || KEYS.help())? {
            Ok(action) => action,
            Err(Quit) => return Some(Answering::Quit),
        };
        let question = self.questions.get(self.place)?;
        let Phase::Asking { since, refused } = &mut self.phase else {
            self.place += usize::from(matches!(self.phase, Phase::Explaining(_)));
            self.ask();
            return None;
        };
        *refused = false;
        match action {
            Move(by) | Slide(by) => self.typed = moved(question, &self.typed, by),
            Type(c) if matches!(question.form, Form::Choice { .. }) => self.typed = c.into(),
            Type(c) if self.typed.len() < LONGEST => self.typed.push(c),
            Type(_) => {}
            Erase => drop(self.typed.pop()),
            Enter => {
                let response_s = now.saturating_duration_since(since.unwrap_or(now)).as_secs_f64();
                let reply = self.typed.parse().ok().and_then(|n| question.reply(n, response_s));
                let Some(reply) = reply else {
                    (*refused, self.typed) = (true, String::new());
                    return None;
                };
                if question.explanation.is_empty() {
                    self.place += 1;
                    self.ask();
                } else {
                    self.phase = Phase::Explaining(reply.clone());
                }
                return Some(Answering::Replied(reply));
            }
        }
        None
    }

    fn ask(&mut self) {
        self.phase = Self::ASKING;
        (self.typed, self.sheet) = Default::default();
    }

    fn is_useful(&self, action: Action) -> bool {
        let form = self.questions.get(self.place).map(|question| &question.form);
        match action {
            Enter => true,
            _ if !matches!(self.phase, Phase::Asking { .. }) => false,
            Move(_) => matches!(form, Some(Form::Choice { .. })),
            Slide(_) => matches!(form, Some(Form::Rating { .. })),
            Type(_) | Erase => true,
        }
    }
}

/// It closes on each reply, to have it saved, and goes on from there when it is run again.
impl Screen for Interview {
    type Outcome = Answering;

    fn update(&mut self, input: Input, now: Instant) -> Option<Answering> {
        let progress = match input {
            Input::Key(key) => self.key(key, now),
            _ => None,
        };
        progress.or(self.is_done().then_some(Answering::Done))
    }

    fn shown(&mut self, now: Instant) {
        if let Phase::Asking { since, .. } = &mut self.phase {
            since.get_or_insert(now);
        }
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let Some(question) = self.questions.get(self.place) else { return };
        let (width, total) = (Sheet::text_width(area), self.questions.len());
        let mut tag = format!("{} of {total}", self.place + 1);
        let mut lines = wrap(&question.text, width, theme.strong);
        lines.push(Line::default());
        match &self.phase {
            Phase::Opening(words) => {
                (tag, lines) = (count(total, "question"), wrap(words, width, Style::new()));
            }
            Phase::Asking { refused, .. } => {
                lines.extend(answer::lines(question, &self.typed, width, theme));
                if *refused {
                    lines.extend([Line::default(), Line::styled(wanted(question), theme.caution)]);
                }
            }
            Phase::Explaining(reply) => {
                let truth = reply.truth.as_deref().unwrap_or_default();
                lines.extend(match reply.correct {
                    Some(true) => wrap(&format!("Right: {truth}"), width, theme.good),
                    _ => wrap(&format!("No. The answer is: {truth}"), width, theme.strong),
                });
                lines.extend(wrap(&format!("\n{}", question.explanation), width, Style::new()));
            }
        }
        let hints = KEYS.hints(|action| self.is_useful(action));
        self.sheet.draw((&self.title, &tag), lines, hints, area, buffer, theme);
    }
}

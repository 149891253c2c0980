//! A review that follows a flight, with the keys by which an instructor acts on it.

use std::path::Path;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};

use crate::input::{Problem, plain};
use crate::mission::Action as Event;
use crate::training::course::{Instruction, Sent, parse_event, suggested_events};
use crate::ui::review::Review;
use crate::ui::widgets::{Cursor, Entry, Typed, cut, draw_lines, hang, pad, popup};
use crate::ui::{Binding, Input, Key, KeyTable, Screen, Theme, Waker};

/// How long a remark stays.
const REMARK: Duration = Duration::from_secs(8);

#[derive(Clone, Copy)]
enum Action {
    Menu,
    Freeze,
    Write(Purpose),
}

/// What a typed line is for.
#[derive(Clone, Copy)]
enum Purpose {
    Event,
    Message,
    Note,
}

const KEYS: KeyTable<Action> = KeyTable {
    title: "Instructing",
    rows: &[
        Binding::new(&[(Key::Char('!'), Action::Menu)], "inject", "inject an event, from a list"),
        Binding::new(
            &[(Key::Char(':'), Action::Write(Purpose::Event))],
            "",
            "type an event to inject",
        ),
        Binding::new(&[(Key::Char('z'), Action::Freeze)], "freeze", "freeze, or let it go on"),
        Binding::new(
            &[(Key::Char('s'), Action::Write(Purpose::Message))],
            "say",
            "say something to the trainee",
        ),
        Binding::new(
            &[(Key::Char('#'), Action::Write(Purpose::Note))],
            "note",
            "leave a note in the log",
        ),
    ],
};

enum Focus {
    Flight,
    Menu(Vec<(&'static str, String)>, Cursor),
    Writing(Purpose, Entry),
}

/// An instruction that the log does not show yet.
struct Pending {
    _sent: Sent,
    /// The first of the log's records that could be its receipt.
    from: usize,
    since: Instant,
}

/// The instructor's screen for one flight.
pub struct Desk {
    review: Review,
    author: String,
    focus: Focus,
    pending: Option<Pending>,
    /// What came of the last key or instruction, and when it gives way to the timeline again.
    remark: Option<(String, Instant)>,
}

impl Desk {
    /// Follows a log. Notes are signed with the instructor's name.
    pub fn open(log: &Path, instructor: String, waker: Waker) -> Result<Self, Problem> {
        let review =
            Review::open(log, waker)?.following().with_keys(KEYS.hints(|_| true), KEYS.help());
        let whose = format!("Following {}.", plain(&review.log().header().operator));
        let remark = Some((whose, Instant::now() + REMARK));
        Ok(Self { review, author: instructor, focus: Focus::Flight, pending: None, remark })
    }

    /// The review's own caption is left alone, since it is what tells the truth of the flight.
    fn say(&mut self, words: impl Into<String>, now: Instant) {
        self.remark = Some((words.into(), now + REMARK));
    }

    fn act(&mut self, action: Action, now: Instant) {
        let flight = self.review.log().last();
        match action {
            Action::Menu => self.focus = Focus::Menu(suggested_events(flight), Cursor::default()),
            Action::Freeze => drop(self.send(Ok(Instruction::Freeze(!flight.clock.frozen)), now)),
            Action::Write(purpose) => self.focus = Focus::Writing(purpose, Entry::default()),
        }
    }

    fn instruction(&self, purpose: Purpose, text: String) -> Result<Instruction, Problem> {
        Ok(match purpose {
            Purpose::Event => Instruction::Inject(parse_event(&text, self.review.log().last())?),
            Purpose::Message => Instruction::Inject(Event::Message(text)),
            Purpose::Note => Instruction::Note { author: self.author.clone(), text },
        })
    }

    /// Says whether it went. If not, the screen says why.
    fn send(&mut self, instruction: Result<Instruction, Problem>, now: Instant) -> bool {
        let log = self.review.log();
        match instruction.and_then(|instruction| instruction.send(log.path())) {
            Ok(_sent) => {
                self.pending = Some(Pending { _sent, from: log.end().event + 1, since: now });
                self.say("Sent; waiting for the trainee's console.", now);
                true
            }
            Err(Problem { cause, remedy, .. }) => {
                self.say(format!("Not sent: {cause}; {remedy}"), now);
                false
            }
        }
    }

    fn look_for_receipt(&mut self, now: Instant) {
        let Some(pending) = &mut self.pending else { return };
        let (log, end) = (self.review.log(), self.review.log().end().event + 1);
        let records = log.events(pending.from..end).unwrap_or_default();
        pending.from = end;
        let words = match records.iter().find_map(|record| Sent::receipt(&record.event)) {
            Some(Ok(words)) => format!("In the log: {words}"),
            Some(Err(words)) => words,
            None if now >= pending.since + Sent::PATIENCE => {
                format!("Withdrawn: {}", Sent::UNHEARD)
            }
            None => return,
        };
        self.pending = None;
        self.say(words, now);
    }

    /// Takes a key or a paste, and hands it back if it is the review's.
    fn take(&mut self, input: Input, now: Instant) -> Option<Input> {
        match (std::mem::replace(&mut self.focus, Focus::Flight), input) {
            (Focus::Flight, Input::Key(key)) if !self.review.is_typing() => {
                match KEYS.action(key) {
                    Some(action) => self.act(action, now),
                    None => return Some(Input::Key(key)),
                }
            }
            (Focus::Flight, input) => return Some(input),
            (Focus::Menu(..), Input::Key(Key::Esc | Key::Char('q'))) => {}
            (Focus::Menu(events, cursor), Input::Key(Key::Enter)) => {
                let mut entry = Entry::default();
                entry.update(&Input::Paste(events.into_iter().nth(cursor.0)?.1));
                self.focus = Focus::Writing(Purpose::Event, entry);
                self.say("Change it if you like. Enter injects it, and esc does not.", now);
            }
            (Focus::Menu(events, mut cursor), input) => {
                if let Input::Key(key) = input {
                    cursor.key(key, events.len());
                }
                self.focus = Focus::Menu(events, cursor);
            }
            (Focus::Writing(purpose, mut entry), input) => {
                let is_over = match entry.update(&input) {
                    Some(Typed::Entered(text)) if !text.is_empty() => {
                        self.send(self.instruction(purpose, text), now)
                    }
                    Some(_) => {
                        self.say("Nothing was sent.", now);
                        true
                    }
                    None => false,
                };
                if !is_over {
                    self.focus = Focus::Writing(purpose, entry);
                }
            }
        }
        None
    }
}

impl Screen for Desk {
    type Outcome = ();

    fn update(&mut self, input: Input, now: Instant) -> Option<()> {
        self.remark.take_if(|(_, until)| *until <= now);
        let input = match input {
            Input::Key(_) | Input::Paste(_) => self.take(input, now).unwrap_or(Input::Tick),
            input => input,
        };
        let leave = self.review.update(input, now);
        self.look_for_receipt(now);
        leave.map(drop)
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        self.review.draw(area, buffer, theme);
        let [body, foot] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
        if let Some((words, _)) = &self.remark {
            let lines = hang(" ".into(), words, body.width, theme.strong);
            let [_, rows] =
                body.layout(&Layout::vertical([Fill(1), Length(lines.len().min(4) as u16)]));
            Clear.render(rows, buffer);
            draw_lines(lines, rows, buffer);
        }
        let line = match &self.focus {
            Focus::Flight => return,
            Focus::Menu(events, cursor) => {
                let width = usize::from(body.width).saturating_sub(4).min(110);
                let row = |place: usize| {
                    let ((name, text), is_chosen) = (&events[place], place == cursor.0);
                    let (mark, style) =
                        if is_chosen { ('>', theme.selected) } else { (' ', Style::new()) };
                    Line::styled(cut(&format!("{mark} {} {text}", pad(name, 21)), width), style)
                };
                let rows = cursor.window(events.len(), body.height.saturating_sub(2)).map(row);
                popup("Inject", rows.collect(), body, buffer, theme);
                let hints = [("↑ ↓", "choose"), ("enter", "edit it"), ("esc", "cancel")];
                theme.hint_line(hints.map(|(keys, hint)| (keys.into(), hint)).into(), foot.width)
            }
            Focus::Writing(Purpose::Event, entry) => entry.line(" Inject: ", foot.width, theme),
            Focus::Writing(Purpose::Message, entry) => entry.line(" Say: ", foot.width, theme),
            Focus::Writing(Purpose::Note, entry) => entry.line(" Note: ", foot.width, theme),
        };
        Clear.render(foot, buffer);
        draw_lines([line], foot, buffer);
    }

    fn wake_at(&self) -> Option<Instant> {
        let receipt = self.pending.as_ref().map(|pending| pending.since + Sent::PATIENCE);
        self.review
            .wake_at()
            .into_iter()
            .chain(receipt)
            .chain(self.remark.as_ref().map(|remark| remark.1))
            .min()
    }
}

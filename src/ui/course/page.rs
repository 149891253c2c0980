//! A course's pages: a briefing to read, and the outline of its steps.

use std::time::Instant;

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::sheet::Sheet;
use crate::input::plain;
use crate::training::course::{Course, Standing, Step, Transcript};
use crate::training::debrief::remarks;
use crate::ui::widgets::{hang, wrap};
use crate::ui::{Binding, Input, Key, KeyTable, Screen, Theme};

const KEYS: KeyTable<()> = KeyTable {
    title: "Reading",
    rows: &[
        Binding::new(&[(Key::Enter, ())], "go on", "go on"),
        Binding::new(&[(Key::Char(' '), ())], "", ""),
    ],
};

type Lines<'a> = Box<dyn Fn(u16, &Theme) -> Vec<Line<'static>> + 'a>;

/// A screen to read. It closes with whether the trainee goes on.
pub struct Page<'a> {
    title: &'a str,
    tag: String,
    lines: Lines<'a>,
    sheet: Sheet,
}

impl<'a> Page<'a> {
    /// The briefing of the step at a place in a course.
    pub fn briefing(course: &Course, place: usize, step: &'a Step) -> Self {
        let lines = |width, _: &Theme| {
            let paragraph = |text: &str| match text.strip_prefix("- ") {
                Some(item) => hang(Span::raw("  - "), item, width, Style::new()),
                None => wrap(text, width, Style::new()),
            };
            step.briefing.lines().flat_map(paragraph).collect()
        };
        let tag = format!("step {} of {}", place + 1, course.steps.len());
        Self { title: &step.name, tag, lines: Box::new(lines), sheet: Sheet::default() }
    }

    /// Where a trainee stands, and what comes next.
    pub fn outline(course: &'a Course, transcript: &'a Transcript) -> Self {
        let lines = move |width, theme: &Theme| {
            let mut lines = wrap(&headline(course, transcript), width, theme.strong);
            lines.push(Line::default());
            lines.extend(outline_lines(course, transcript, width, theme));
            lines
        };
        let tag = transcript.trainee.clone();
        Self { title: &course.name, tag, lines: Box::new(lines), sheet: Sheet::default() }
    }
}

fn headline(course: &Course, transcript: &Transcript) -> String {
    let Some(step) = transcript.next(course).and_then(|place| course.steps.get(place)) else {
        return match transcript.result(course) {
            (Standing::Passed, why) => format!("You have passed: {why}."),
            (Standing::Failed, why) => format!("You have not passed: {why}."),
            _ => "You have finished.".into(),
        };
    };
    match (transcript.unfinished(step), transcript.attempts_at(step).count()) {
        (Some(_), _) => format!("Next: {}, from where you stopped.", step.name),
        (None, 0) => format!("Next: {}.", step.name),
        (None, made) => {
            format!(
                "Next: {} again, attempt {} of {}.",
                step.name,
                made + 1,
                transcript.attempts_allowed(step)
            )
        }
    }
}

/// Each step with its standing and, if it fell short or a mark was waived, why; and any ruling.
pub fn outline_lines(
    course: &Course,
    transcript: &Transcript,
    width: u16,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let next = transcript.next(course);
    let lines = |(place, step): (usize, &Step)| {
        let last = transcript.attempts_at(step).last();
        let verdict = last.and_then(|last| last.verdict.as_ref());
        let ruling = transcript.attempts_at(step).flat_map(|attempt| &attempt.rulings).last();
        let is_reopened = last.is_some_and(|last| last.standing() == Standing::Reopened);
        let shortfall = verdict.filter(|verdict| !verdict.passed);
        let (word, style) = match transcript.standing(step) {
            Standing::Begun if shortfall.is_some() || is_reopened => ("again".into(), theme.strong),
            standing @ (Standing::Passed | Standing::Waived) => (standing.to_string(), theme.good),
            standing @ (Standing::Failed | Standing::Begun) => (standing.to_string(), theme.strong),
            standing => (standing.to_string(), theme.faint),
        };
        let lead = format!("{} {word:<7}", if next == Some(place) { '>' } else { ' ' });
        let why = verdict.into_iter().flat_map(remarks).map(String::from);
        let why = plain(&why.chain(ruling.map(ToString::to_string)).join("; "));
        let words =
            if why.is_empty() { step.name.clone() } else { format!("{}: {why}", step.name) };
        hang(Span::styled(lead, style), &words, width, Style::new())
    };
    course.steps.iter().enumerate().flat_map(lines).collect()
}

impl Screen for Page<'_> {
    type Outcome = bool;

    fn update(&mut self, input: Input, _: Instant) -> Option<bool> {
        let Input::Key(key) = input else { return None };
        self.sheet.key(key, KEYS.action(key), || KEYS.help()).map(|action| action.is_ok())
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let lines = (self.lines)(Sheet::text_width(area), theme);
        self.sheet.draw((self.title, &self.tag), lines, KEYS.hints(|()| true), area, buffer, theme);
    }
}

//! The screen that closes a flight: its whole track, and what it came to.

use std::time::Instant;

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::sortie::{Outcome, Picture};
use crate::ui::map::{self, View};
use crate::ui::widgets::{Help, Pager, hang};
use crate::ui::{Binding, Input, Key, KeyTable, Screen, Theme, panels};
use crate::world::{clock_words, duration_words};

#[derive(Clone, Copy)]
enum Action {
    Continue,
    Quit,
    Help,
}

const KEYS: KeyTable<Action> = KeyTable {
    title: "Summary",
    rows: &[
        Binding::new(&[(Key::Enter, Action::Continue)], "continue", "close the summary"),
        Binding::new(&[(Key::Char('q'), Action::Quit)], "quit", "quit"),
        Binding::new(&[(Key::Char('?'), Action::Help)], "help", "this help"),
    ],
};

/// What a flight came to, as headings and their words.
pub fn summary_lines(picture: &Picture) -> Vec<(&'static str, String)> {
    let (tally, units) = (picture.tally(), picture.mission.units);
    let outcome = picture.outcome.unwrap_or(Outcome::Interrupted);
    let flown = units.distance_words(tally.distance_km);
    let threats = tally.threats.iter().map(|(name, inside)| {
        let depth = units.distance_words(inside.deepest_km);
        format!("{name} for {}, {depth} deep", duration_words(inside.seconds))
    });
    let zones = (tally.zones.iter())
        .map(|(name, across)| format!("{name} for {}", duration_words(across.seconds)));
    let list = |items: Vec<String>| match items.len() {
        0 => "none".into(),
        1..=4 => items.join("; "),
        count => format!("{}; and {} more", items.iter().take(3).join("; "), count - 3),
    };
    let answers = format!(
        "{} accepted, {} rejected, {} timed out",
        tally.accepted, tally.rejected, tally.timed_out
    );
    let mut lines = vec![
        ("outcome", format!("{outcome} at T+{}, {flown} flown", clock_words(picture.time_s))),
        (
            "cost",
            format!("{:.1} steps: {:.1} time, {:.1} risk", tally.cost(), tally.steps, tally.risk),
        ),
        ("entered", list(threats.collect())),
    ];
    lines.extend((!picture.truth.zones().is_empty()).then(|| ("crossed", list(zones.collect()))));
    lines.push(("answers", answers));
    lines
}

/// The closing screen. Its outcome is whether to go on to whatever is next, rather than quit.
pub struct Summary {
    picture: Picture,
    /// Headings and their words. More can be added before it is run.
    pub lines: Vec<(&'static str, String)>,
    view: View,
    pager: Pager,
    help: Option<Help>,
}

impl Summary {
    /// The summary of a flight that is over.
    pub fn new(picture: Picture) -> Self {
        let lines = summary_lines(&picture);
        Self { picture, lines, view: View::default(), pager: Pager::default(), help: None }
    }
}

impl Screen for Summary {
    type Outcome = bool;

    fn update(&mut self, input: Input, _: Instant) -> Option<bool> {
        let Input::Key(key) = input else { return None };
        match (self.help.take(), KEYS.action(key), map::KEYS.action(key)) {
            (Some(help), ..) => self.help = help.after(key),
            (_, Some(Action::Continue), _) => return Some(true),
            (_, Some(Action::Quit), _) => return Some(false),
            (_, Some(Action::Help), _) => {
                self.help = Some(Help::new([KEYS.help(), map::KEYS.help()]))
            }
            (.., Some(action)) => self.view.apply(action),
            _ => drop(self.pager.key(key)),
        }
        None
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let [body, hints] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
        let [chart, words] = panels::beside_map(body);
        let mut scene = panels::track_scene(&self.picture);
        let ends = self.picture.track().map(|stretch| stretch.leg.end().position);
        scene.bounds = ends.fold(scene.bounds, map::Bounds::with);
        scene.draw("Track", &self.view, chart, buffer, theme);

        let panel = theme.panel(format!("Summary: {}", self.picture.mission.name));
        let width = panel.inner(words).width;
        let lines = self.lines.iter().flat_map(|(heading, text)| {
            let style = if *heading == "outcome" { theme.strong } else { Style::new() };
            let lead = Span::styled(format!("{heading:<8}"), theme.faint);
            hang(lead, text, width, style).into_iter().chain([Line::default()])
        });
        self.pager.draw(lines.dropping_back(1).collect(), panel, words, buffer, theme);
        let mut keys = KEYS.hints(|_| true);
        keys.splice(2..2, map::KEYS.hints(|_| true));
        theme.hint_line(keys, hints.width).render(hints, buffer);
        if let Some(help) = &self.help {
            help.draw(area, buffer, theme);
        }
    }
}

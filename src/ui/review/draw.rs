//! A review's screen: the console's panels, a caption, the plots, the timeline and the hint line.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::keys::{Action, JUMPING, LOOKING, MOVING, PAGE, PageAction};
use super::pace::SPEEDS;
use super::parts::timeline::GUTTER;
use super::parts::{caption, false_beliefs, plots};
use super::{Focus, Motion, Review, Sight};
use crate::mission::Transparency;
use crate::ui::panels::Panels;
use crate::ui::widgets::{draw_lines, pad};
use crate::ui::{Theme, map};
use crate::world::clock_words;

/// And to their right.
const RIGHT_GUTTER: u16 = 9;
/// From this height the plots are shown unasked.
const ROOM_FOR_PLOTS: u16 = 40;
/// Below this height the plots and the MILP together would crowd out the rules, so they take turns.
const ROOM_FOR_BOTH: u16 = 30;
/// A caption has the fewer rows while things move, so that the map keeps still.
const CAPTION_ROWS: std::ops::Range<usize> = 2..5;

impl Review {
    pub(super) fn shows_plots(&self) -> bool {
        self.plots.unwrap_or(self.height >= ROOM_FOR_PLOTS)
            && (self.asking.is_none() || self.has_room_for_both())
    }

    pub(super) fn has_room_for_both(&self) -> bool {
        self.height >= ROOM_FOR_BOTH
    }

    pub(super) fn draw_review(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let [body, hints] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
        match &self.focus {
            Focus::Debrief(_) => self.page.draw(&self.dossier, body, buffer, theme),
            _ => self.draw_replay(body, buffer, theme),
        }
        self.hint_line(hints.width, theme).render(hints, buffer);
        if let Focus::Help(help) | Focus::Debrief(Some(help)) = &self.focus {
            help.draw(area, buffer, theme);
        }
    }

    fn draw_replay(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let list = if let Focus::Events(list) = &self.focus { Some(list) } else { None };
        let caption = (list.and_then(|list| list.chosen()))
            .map(|item| caption::of_item(item, &self.dossier))
            .or_else(|| self.said.clone())
            .or_else(|| {
                self.lag()
                    .filter(|&(_, is_stalled)| is_stalled)
                    .map(|(age, _)| caption::stalled(age))
            })
            .unwrap_or_else(|| caption::of_moment(self.moment, &self.flight, &self.dossier));
        let mut below = caption.lines(area.width, theme);
        let is_still = self.motion == Motion::Paused || self.said.is_some();
        let most = if is_still { CAPTION_ROWS.end } else { CAPTION_ROWS.start };
        below.resize(below.len().clamp(CAPTION_ROWS.start, most), Line::default());

        let columns = self.dossier.columns(area.width.saturating_sub(GUTTER + RIGHT_GUTTER));
        if self.shows_plots() {
            below.extend(plots::lines(
                &columns,
                &self.flight,
                (area.height / 16).clamp(2, 4),
                theme,
            ));
        }
        let time_s =
            list.and_then(|list| list.chosen()).map_or(self.moment, |item| item.moment).time_s;
        let mut timeline = Line::from(self.state(theme));
        timeline.extend(columns.line(time_s, theme).chain([self.ending(theme)]));
        below.push(timeline);

        let [top, bottom] = area.layout(&Layout::vertical([Fill(1), Length(below.len() as u16)]));
        match list {
            Some(list) => list.draw(top, buffer, theme),
            None => self.draw_panels(top, buffer, theme),
        }
        draw_lines(below, bottom, buffer);
    }

    fn draw_panels(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let (flight, logged) = (&self.flight, self.flight.selected().fresh_comparison());
        let asked = self
            .asking
            .as_ref()
            .map(|(_, latest)| flight.shown_with(true, logged.or(latest.as_ref())));
        let mut panels = Panels::new(asked.unwrap_or_else(|| flight.shown()), &self.view);
        if self.sight != Sight::Operator {
            (panels.ghosts, panels.marks) = false_beliefs(flight, theme);
        }
        if self.sight == Sight::Everything {
            panels.transparency = Transparency::Full;
        }
        panels.draw(area, buffer, theme);
        if let Focus::Rules(pager) = &self.focus {
            panels.transparency = Transparency::Full;
            panels.draw_all_rules(pager, area, buffer, theme);
        }
    }

    /// What the review is doing, to the left of the timeline.
    fn state(&self, theme: &Theme) -> Span<'static> {
        if let Some((age, is_stalled)) = self.lag() {
            let (word, style) =
                if is_stalled { ("STALL", theme.caution) } else { ("LIVE", theme.strong) };
            let age = match age.as_secs() {
                seconds @ ..100 => format!("{seconds} s"),
                seconds @ ..6000 => format!("{}min", seconds / 60),
                seconds => format!("{} h", seconds / 3600),
            };
            return Span::styled(pad(&format!(" {word} {age}"), GUTTER.into()), style);
        }
        let speed = SPEEDS[self.speed];
        let words = match self.motion {
            Motion::Playing => format!(" PLAY x{speed}"),
            _ if speed == 1.0 => " REVIEW".into(),
            _ => format!(" HELD x{speed}"),
        };
        Span::styled(pad(&words, GUTTER.into()), theme.strong)
    }

    /// Where the log ends, or that it is not whole.
    fn ending(&self, theme: &Theme) -> Span<'static> {
        let health = self.dossier.log.health();
        match (health.damaged_lines, health.is_incomplete() && !health.live) {
            (1.., _) => Span::styled(" damaged", theme.caution),
            (_, true) => Span::styled(" cut off", theme.caution),
            _ => format!(" {}", clock_words(self.dossier.log.end().time_s.max(self.moment.time_s)))
                .into(),
        }
    }

    fn hint_line(&self, width: u16, theme: &Theme) -> Line<'static> {
        let time = clock_words(self.moment.time_s);
        match &self.focus {
            Focus::Replay => theme.hint_line(self.replay_hints(), width),
            Focus::Debrief(None) => theme.hint_line(self.debrief_hints(), width),
            Focus::Events(list) => list.hint_line(width, theme),
            Focus::GoTo(entry) => {
                entry.line(" Go to (04:30, decision-3, mistake-2): ", width, theme)
            }
            Focus::Note(entry) => entry.line(&format!(" Note at {time}: "), width, theme),
            Focus::TakeOver => {
                let question = format!(" Take over at {time}, and fly on into a new log? ");
                let mut line =
                    theme.hint_line(vec![("y".into(), "fly"), ("n".into(), "stay")], width);
                line.spans.insert(0, Span::styled(question, theme.own.reversed()));
                line
            }
            Focus::Rules(_) | Focus::Help(_) | Focus::Debrief(Some(_)) => Line::default(),
        }
    }

    /// The keys of most use first, since a narrow screen drops the later ones.
    fn replay_hints(&self) -> Vec<(String, &'static str)> {
        let debrief = &self.dossier.debrief;
        let is_first = |action| matches!(action, Action::Play | Action::Seek(_));
        let is_second = |action| match action {
            Action::Debrief => !self.is_closing,
            _ => action == Action::Quit,
        };
        let jumps = JUMPING.hints(|action| match action {
            Action::Costliest => !debrief.costliest.is_empty(),
            _ => !debrief.mistakes.is_empty(),
        });
        let rest = LOOKING.hints(|action| match action {
            Action::TakeOver => self.take_over.is_some(),
            Action::Aircraft(_) => self.flight.is_fleet(),
            _ => !matches!(action, Action::Debrief | Action::Quit | Action::Help),
        });
        let mut hints = [
            self.more_keys.0.clone(),
            MOVING.hints(is_first),
            jumps,
            LOOKING.hints(is_second),
            rest,
            MOVING.hints(|action| !is_first(action)),
            map::KEYS.hints(|_| true),
            LOOKING.hints(|action| action == Action::Help),
        ]
        .concat();
        hints = hints.into_iter().unique_by(|(keys, _)| keys.clone()).collect();
        for (_, hint) in &mut hints {
            *hint = match *hint {
                "play" if self.motion != Motion::Paused => "pause",
                "quit" if self.is_closing => "debrief",
                hint => hint,
            };
        }
        hints
    }

    fn debrief_hints(&self) -> Vec<(String, &'static str)> {
        let has_chosen = self.page.chosen(&self.dossier.debrief).is_some();
        let mut hints = PAGE.hints(|action| match action {
            PageAction::Open => has_chosen || self.is_closing,
            PageAction::Continue => has_chosen && self.is_closing,
            PageAction::Quit => self.is_closing,
            _ => true,
        });
        for (_, hint) in &mut hints {
            *hint = match *hint {
                "open" if !has_chosen => "continue",
                "choose" if !self.dossier.debrief.mistakes.is_empty() => "choose a mistake",
                hint => hint,
            };
        }
        hints
    }
}

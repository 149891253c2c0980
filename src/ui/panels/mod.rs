//! The console's panels, one a file. They draw what is [`Shown`] and nothing else, so the live console,
//! a review and an instructor's screen show the same thing.

mod alerts;
mod briefing;
mod chart;
mod column;
mod flight;
mod milp;
mod order;
mod prompt;
mod rule;
mod status;
mod strips;
mod vote;
mod ways;
mod why;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Widget;

pub use briefing::briefing;
pub use chart::{bounds_of, legend, mission_scene, track_scene, view_for};
pub use order::Drafted;

use self::column::Section;
use super::Theme;
use super::cockpit::{airframe_heights, draw_airframe};
use super::map::{Mark, View};
use super::widgets::draw_lines;
use crate::mission::{Airframe, Transparency};
use crate::session::{Picture, Shown};
use crate::supervise::{Comparison, Level, Supervision};
use crate::world::ThreatAt;

/// Below this width, the words go under the map.
const NARROW: u16 = 64;
/// The widest that a page of text is set.
const PAGE: u16 = 72;

/// Divides an area between a map and the words that go with it.
pub fn beside_map(area: Rect) -> [Rect; 2] {
    match area.width < NARROW {
        true => area.layout(&Layout::vertical([Fill(1), Fill(1)])),
        false => area.layout(&Layout::horizontal([Fill(1), Length((30 + area.width / 5).min(66))])),
    }
}

/// The whole console but for its hint line: status, map, explanation, alerts and prompt.
pub struct Panels<'a> {
    picture: &'a Picture,
    own: &'a Supervision,
    shown: Shown<'a>,
    view: &'a View,
    /// How much of the reasoning is shown: the mission's choice, unless a reviewer wants more.
    pub transparency: Transparency,
    /// More for the map: symbols, and threats that are only believed in.
    pub marks: Vec<Mark>,
    pub ghosts: Vec<ThreatAt<'a>>,
    /// The screen's own remarks, ranked among the flight's alerts.
    pub remarks: Vec<(Level, String)>,
    /// An order that has not yet been given.
    pub drafted: Option<Drafted<'a>>,
    /// Whether the map has the whole screen, but for the top line, an alert and the prompt.
    pub is_all_map: bool,
}

impl<'a> Panels<'a> {
    /// From this height, the alerts and the flight's state have panels of their own.
    const TALL: u16 = 31;

    pub fn new(shown: Shown<'a>, view: &'a View) -> Self {
        let (picture, own) = (shown.picture, shown.picture.selected());
        let (transparency, (marks, ghosts, remarks)) =
            (picture.mission.transparency, Default::default());
        Self {
            picture,
            own,
            shown,
            view,
            transparency,
            marks,
            ghosts,
            remarks,
            drafted: None,
            is_all_map: false,
        }
    }

    /// The width of the words beside the map, in an area.
    pub fn side_width(area: Rect) -> u16 {
        beside_map(area)[1].width.saturating_sub(4)
    }

    /// Draws them, in any room. 80x23 is enough for everything.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let is_all_map = self.is_all_map && self.drafted.is_none();
        let is_tall = area.height >= Self::TALL && area.width >= NARROW && !is_all_map;
        let strip = if is_tall { Vec::new() } else { self.alert_strip(area.width, theme) };
        let shelf = if is_tall { 2 + area.height / 10 } else { strip.len() as u16 };
        let message = self.message(area.width.saturating_sub(4), theme);
        let message_rows =
            message.as_ref().map_or(0, |m| (m.lines.len() + 2).min((area.height / 2).into()));
        let fleet = self.strips(area.width, area.height / 7, theme);
        let rows = [
            Length(1),
            Length(fleet.len() as u16),
            Fill(1),
            Length(message_rows as u16),
            Length(shelf),
            Length(1),
        ];
        let [status, strips, body, letter, shelf, prompt] = area.layout(&Layout::vertical(rows));
        let airframe = self
            .picture
            .mission
            .fleet
            .get(self.picture.place())
            .map_or(self.picture.mission.airframe, |it| it.airframe);
        // The airframe's panel goes under the map where there is height, and else across the screen.
        let with_airframe = |area: Rect, buffer: &mut Buffer, is_its_place: bool| {
            if !is_its_place || airframe == Airframe::Ideal {
                return area;
            }
            let rows = airframe_heights(area.width)[usize::from(area.height >= 32)];
            let [rest, panel] = area.layout(&Layout::vertical([Fill(1), Length(rows)]));
            draw_airframe(self.own.progress.reading(), panel, buffer, theme);
            rest
        };
        let [maps, side] = match is_all_map {
            true => [body, Rect::ZERO],
            false => beside_map(with_airframe(
                body,
                buffer,
                !is_tall && message.is_none() && self.drafted.is_none(),
            )),
        };
        let maps = with_airframe(maps, buffer, is_tall);

        self.status(status.width, theme).render(status, buffer);
        draw_lines(fleet, strips, buffer);
        self.draw_maps(maps, buffer, theme);
        self.draw_explanation(side, buffer, theme);
        column::draw(Vec::from_iter(message), letter, buffer, theme);
        if is_tall {
            let [alerts, flight] = beside_map(shelf);
            column::draw(vec![self.alert_list(alerts, theme)], alerts, buffer, theme);
            column::draw(vec![self.flight(theme)], flight, buffer, theme);
        } else {
            draw_lines(strip, shelf, buffer);
        }
        self.prompt(prompt.width, theme).render(prompt, buffer);
    }

    /// The reasons take whatever room the ways leave. The MILP and the vote have what they can spare.
    fn draw_explanation(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        /// The reasons keep this many rows before the vote has any.
        const AMPLE: usize = 16;
        /// The comparison in full.
        const MILP_ROWS: usize = 3;
        let width = area.width.saturating_sub(4);
        if let Some(drafted) = &self.drafted {
            let order = self.order(drafted, width, theme);
            let room = usize::from(area.height).saturating_sub(order.lines.len() + 3);
            let ways = self.ways(width, false, theme).filter(|ways| ways.lines.len() <= room);
            return column::draw([order].into_iter().chain(ways).collect(), area, buffer, theme);
        }
        let mut sections = Vec::from_iter(self.ways(width, false, theme));
        let room = |sections: &[Section]| {
            let used: usize = sections.iter().map(|section| section.lines.len() + 1).sum();
            usize::from(area.height).saturating_sub(used + 2)
        };
        let milp_rows = if self.shown.comparing { MILP_ROWS } else { 0 };
        let lacks_room = |sections: &[Section], trees| {
            room(sections) < self.least_rows_for_why(trees, width, theme) + milp_rows
        };
        if lacks_room(&sections, 2) {
            sections = Vec::from_iter(self.ways(width, true, theme));
        }
        if room(&sections) < self.least_rows_for_why(1, width, theme) {
            sections.clear();
        }
        sections.extend(self.milp(width, lacks_room(&sections, 1), theme));
        if let spare @ 1.. = room(&sections).saturating_sub(AMPLE + 1) {
            sections.splice(0..0, self.vote(width, spare.min(3 + spare / 4), theme));
        }
        sections.insert(0, self.why(width, room(&sections), theme));
        column::draw(sections, area, buffer, theme);
    }

    fn shows(&self, level: Transparency) -> bool {
        self.transparency >= level
    }

    /// The MILP's answer, if it is shown and is for the proposal on the screen.
    fn fresh_comparison(&self) -> Option<&'a Comparison> {
        self.shown.comparison.filter(|it| self.shown.comparing && it.state == self.own.state())
    }
}

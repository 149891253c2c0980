//! What an operator reads before a flight.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::{Panels, beside_map, track_scene, view_for};
use crate::input::count;
use crate::mission::{Mission, Mode};
use crate::ui::Theme;
use crate::ui::map::{Path, Stroke, View};
use crate::ui::widgets::{Pager, draw_lines, hang, wrap};
use crate::world::{Curve, duration_words};

impl Panels<'_> {
    /// Draws the briefing beside the map, with no advice yet.
    pub fn draw_briefing(&self, pager: &Pager, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let strip = self.alert_strip(area.width, theme);
        let rows = [Length(1), Fill(1), Length(strip.len() as u16)];
        let [status, body, alerts] = area.layout(&Layout::vertical(rows));
        let [chart, words] = beside_map(body);
        self.status(status.width, theme).render(status, buffer);
        let mut scene = track_scene(self.picture);
        for own in self.picture.fleet.iter().filter(|_| self.picture.is_fleet()) {
            let places = [own.progress.start.position]
                .into_iter()
                .chain(own.progress.route.iter().map(|it| it.position));
            let legs = places.tuple_windows().map(|(from, to)| Curve::straight(from, to));
            scene.paths.push(Path::new(legs.collect_vec(), Stroke::Committed, ""));
        }
        // Until the operator looks elsewhere, a briefing shows the whole mission.
        let is_untouched = *self.view == view_for(&self.picture.mission);
        scene.draw(
            "Map",
            &if is_untouched { View::default() } else { *self.view },
            chart,
            buffer,
            theme,
        );
        let panel = theme.panel("Briefing");
        let (mission, width) = (&self.picture.mission, panel.inner(words).width);
        pager.draw(briefing(mission, self.own.mode, width, theme), panel, words, buffer, theme);
        draw_lines(strip, alerts, buffer);
    }
}

/// What a mode means for the operator.
fn mode_words(mode: Mode) -> &'static str {
    match mode {
        Mode::Consent => "a turn is flown only if you accept it",
        Mode::Exception => "a turn is flown unless you reject it",
        Mode::Manual => "you steer, and advice is never flown",
        Mode::Auto => "every turn is flown without asking",
    }
}

/// The mission's own words, and its facts.
pub fn briefing(mission: &Mission, mode: Mode, width: u16, theme: &Theme) -> Vec<Line<'static>> {
    let text = if mission.briefing.is_empty() { &mission.summary } else { &mission.briefing };
    let mut lines = Vec::new();
    for doubt in mission.doubts() {
        lines.extend(wrap(&format!("Caution: {doubt}."), width, theme.caution));
        lines.push(Line::default());
    }
    for paragraph in text.lines().filter(|paragraph| !paragraph.trim().is_empty()) {
        lines.extend(wrap(paragraph, width, Style::new()));
        lines.push(Line::default());
    }
    let km = mission.route_km();
    let route = format!(
        "{}, {}, {}",
        count(mission.route.len(), "waypoint"),
        mission.units.distance_words(km),
        duration_words(mission.situation().straight_s()),
    );
    let hazards = match (mission.threats.len(), mission.zones.len()) {
        (0, 0) => "nothing known".into(),
        (threats, 0) => count(threats, "threat"),
        (0, zones) => count(zones, "zone"),
        (threats, zones) => format!("{}, {}", count(threats, "threat"), count(zones, "zone")),
    };
    let window = match mode {
        Mode::Consent | Mode::Exception if mission.fleet.len() > 1 => {
            format!(" within {} s, or by its turn point if that is sooner", mission.window_s)
        }
        Mode::Consent | Mode::Exception => format!(" within {} s", mission.window_s),
        Mode::Manual | Mode::Auto => String::new(),
    };
    let mode = format!("{mode}: {}{window}", mode_words(mode));
    let wind = (!mission.wind.is_still())
        .then(|| ("wind", format!("from {}", mission.units.wind_words(mission.wind))));
    let endurance = mission.endurance_s.map(|it| ("lasts", duration_words(it)));
    let route = match mission.fleet.len() {
        ..2 => ("route", route),
        _ => ("fleet", mission.fleet.iter().map(|it| &it.callsign).join(", ")),
    };
    let apart = mission.is_shared().then(|| {
        (
            "keep",
            format!(
                "{} from other aircraft",
                mission.units.distance_words(mission.separation_km())
            ),
        )
    });
    for (name, words) in [route, ("avoid", hazards)]
        .into_iter()
        .chain(apart)
        .chain(wind)
        .chain(endurance)
        .chain([("mode", mode)])
    {
        let lead = Span::styled(format!("{name:<6}"), theme.faint);
        lines.extend(hang(lead, &words, width, Style::new()));
    }
    lines
}

//! Choosing a mission, with its briefing and its map in view.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use crate::mission::Mission;
use crate::ui::map::View;
use crate::ui::widgets::{Picker, draw_lines, wrap};
use crate::ui::{Theme, panels};

/// A picker of missions, each under the name that the command line knows it by.
pub fn mission_picker<'a>(missions: &'a [(&str, Arc<Mission>)]) -> Picker<'a> {
    let rows = missions.iter().map(|(name, _)| vec![(*name).to_owned()]).collect();
    Picker::new("Choose a mission", &[], rows)
        .with_preview(|row, area, buffer, theme| preview(&missions[row].1, area, buffer, theme))
}

fn preview(mission: &Mission, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let panel = theme.panel(&mission.name);
    let width = panel.inner(area).width;
    // The height does not depend on the mission, so the map stays still as the list is walked.
    let (lines, rows) = match area.height {
        ..36 => (wrap(&mission.summary, width, Style::new()), 4),
        height => (panels::briefing(mission, mission.mode, width, theme), height / 3),
    };
    let [words, chart] = area.layout(&Layout::vertical([Length(rows), Fill(1)]));
    draw_lines(lines, panel.inner(words), buffer);
    panel.render(words, buffer);
    panels::mission_scene(mission).draw("Map", &View::default(), chart, buffer, theme);
}

//! Choosing a mission, with its briefing and its map in view.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use crate::mission::Mission;
use crate::training::course::Course;
use crate::ui::map::View;
use crate::ui::widgets::{Picker, draw_lines, wrap};
use crate::ui::{Theme, panels};

/// A picker of courses and then missions, each under the name that the command line knows it by.
pub fn mission_picker<'a>(
    courses: &'a [(&str, Course)],
    missions: &'a [(&str, Arc<Mission>)],
) -> Picker<'a> {
    let names = courses.iter().map(|(name, _)| format!("{name} (course)"));
    let names = names.chain(missions.iter().map(|(name, _)| (*name).to_owned()));
    let picker = Picker::new("Choose a mission", &[], names.map(|name| vec![name]).collect());
    picker.with_preview(|row, area, buffer, theme| match courses.get(row) {
        Some((_, course)) => preview_course(course, area, buffer, theme),
        None => preview(&missions[row - courses.len()].1, area, buffer, theme),
    })
}

fn preview_course(course: &Course, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let panel = theme.panel(&course.name);
    let mut lines = wrap(&format!("{}\n", course.summary), panel.inner(area).width, Style::new());
    let steps = (1..).zip(&course.steps);
    lines.extend(steps.map(|(number, step)| Line::raw(format!("{number:2}  {}", step.name))));
    draw_lines(lines, panel.inner(area), buffer);
    panel.render(area, buffer);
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

//! The console's airframe panel: bank, altitude error, the envelope and the rules now acting.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::gauges::{bank_words, envelope_tag, gauges};
use crate::ui::Theme;
use crate::ui::widgets::{cut, draw_lines, wrap};
use crate::vehicle::Reading;

/// The heights, frame included, that [`draw_airframe`] needs at this width: without gauges, and with.
pub fn airframe_heights(width: u16) -> [u16; 2] {
    let rules = 2 * lines_a_rule(width.saturating_sub(4));
    [rules + 3, rules + 6]
}

/// A rule's words are rarely longer than 76 characters. The room is fixed, so that nothing jumps.
fn lines_a_rule(width: u16) -> u16 {
    match width {
        76.. => 1,
        44.. => 2,
        _ => 3,
    }
}

/// Draws the panel. Before the first leg there is no reading.
pub fn draw_airframe(reading: Option<&Reading>, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let Some(reading) = reading else {
        let panel = theme.panel("Autopilot");
        let words = Line::styled("engages with the first leg", theme.faint);
        draw_lines([words], panel.inner(area), buffer);
        return panel.render(area, buffer);
    };
    let deviation = reading.deviation();
    let panel = (theme.panel("Autopilot"))
        .title(Line::from(envelope_tag(deviation, theme)).right_aligned());
    let inner = panel.inner(area);
    panel.render(area, buffer);

    let bank = bank_words(reading.bank_deg);
    let mut lines = Vec::new();
    if area.height >= airframe_heights(area.width)[1] {
        lines.push(Line::styled(format!("{}, {bank}", reading.stage), theme.strong));
        lines.extend(gauges(deviation, inner.width, theme));
    } else {
        let Reading { altitude_error_ft, climb_fpm, .. } = reading;
        let words = format!("{bank}  {altitude_error_ft:+.0} ft  {climb_fpm:+.0} ft/min");
        lines.push(Line::styled(cut(&words, inner.width.into()), theme.strong));
    }
    let room = usize::from(inner.height).saturating_sub(lines.len()) / 2;
    let each = room.clamp(1, lines_a_rule(inner.width).into());
    for words in [&reading.aileron, &reading.elevator] {
        lines.extend(rule_lines(words, each, inner.width));
    }
    draw_lines(lines, inner, buffer);
}

/// Exactly `count` lines. Where the words do not fit, the reasons are cut and the action is kept.
fn rule_lines(words: &str, count: usize, width: u16) -> Vec<Line<'static>> {
    let (why, action) = words.rsplit_once(": ").unwrap_or((words, ""));
    let shorter = (1..why.len()).rev().map(|most| format!("{}: {action}", cut(why, most)));
    let wrapped = |words: String| wrap(&words, width, Style::new());
    let fitting =
        [words.to_owned()].into_iter().chain(shorter).map(wrapped).find(|l| l.len() <= count);
    let mut lines = fitting.unwrap_or_else(|| wrapped(action.to_owned()));
    lines.resize(count, Line::default());
    lines
}

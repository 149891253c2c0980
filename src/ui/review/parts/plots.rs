//! Clearance and confidence over the whole flight, column for column with the timeline.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::timeline::{Columns, GUTTER};
use crate::session::Flight;
use crate::ui::Theme;
use crate::ui::widgets::pad;

const EIGHTHS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// One plot of bars from zero up. A value below zero is an `x` on its base.
struct Plot<'a> {
    name: &'static str,
    values: &'a [Option<f64>],
    top: f64,
    /// The value at the moment shown, and that at the top, in words.
    words: [String; 2],
    style: Style,
}

/// Both plots, each so many rows high, with the present values beside them.
pub fn lines(columns: &Columns, flight: &Flight, rows: u16, theme: &Theme) -> Vec<Line<'static>> {
    let distance = |km| flight.mission.units.distance_words(km);
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let widest = columns.clearance.iter().flatten().copied().reduce(f64::max);
    let clearance = Plot {
        name: "clearance",
        values: &columns.clearance,
        top: widest.unwrap_or(0.0),
        words: [
            flight
                .map()
                .clearance_km(flight.selected().progress.pose().position)
                .map_or("no threat".into(), distance),
            widest.map(|km| distance(km.max(0.0))).unwrap_or_default(),
        ],
        style: theme.hazard,
    };
    let advice = flight.selected().proposal.as_ref().map(|proposal| &proposal.decision.explanation);
    let confidence = Plot {
        name: "confidence",
        values: &columns.confidence,
        top: 1.0,
        words: [advice.map(|why| percent(why.confidence)).unwrap_or_default(), percent(1.0)],
        style: theme.good,
    };
    let now = columns.at(flight.clock.time_s);
    let plots = [clearance, confidence];
    plots
        .iter()
        .flat_map(|plot| (0..rows).map(move |row| plot.line(row, rows, now, theme)))
        .collect()
}

impl Plot<'_> {
    fn line(&self, row: u16, rows: u16, now: usize, theme: &Theme) -> Line<'static> {
        let below = rows - 1 - row;
        let cells = self.values.iter().enumerate().map(|(column, value)| {
            let eighths =
                value.map_or(0.0, |value| (value / self.top * f64::from(8 * rows)).max(1.0));
            let filled = (eighths.round() - f64::from(8 * below)).clamp(0.0, 8.0) as usize;
            match value {
                Some(..0.0) if below == 0 => Span::styled("x", theme.warning),
                _ if column == now && filled == 0 => Span::styled("│", theme.faint),
                _ if column == now => Span::styled(EIGHTHS[filled], theme.strong),
                _ => Span::styled(EIGHTHS[filled], self.style),
            }
        });
        let [present, top] = &self.words;
        let (label, style) = match row {
            0 => (self.name, theme.faint),
            1 => (present.as_str(), theme.strong),
            _ => ("", theme.faint),
        };
        let scale = if row == 0 {
            top
        } else if below == 0 && !top.is_empty() {
            "0"
        } else {
            ""
        };
        let label = Span::styled(pad(&format!(" {label}"), GUTTER.into()), style);
        let scale = Span::styled(format!(" {scale}"), theme.faint);
        std::iter::once(label).chain(cells).chain([scale]).collect()
    }
}

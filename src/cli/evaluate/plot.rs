//! Plots in 7-bit text.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, Widget};
use unicode_width::UnicodeWidthStr;

use super::cells::{WIDTH, shown, table};
use crate::teach::evaluate::{Figure, Style};
use crate::ui::Theme;
use crate::ui::widgets::text_of;

const HEIGHT: u16 = 17;
const SYMBOLS: [char; 3] = ['o', '+', '#'];

/// A bar for each row, after the row's names.
pub fn bars(figure: &Figure, key: &str, from: f64) -> Option<String> {
    let (place, column) = figure.column(key)?;
    let names = table(figure, |style| style == Style::Text);
    let longest =
        figure.rows.iter().filter_map(|row| row[place].as_f64()).fold(from, f64::max) - from;
    let width = names.iter().map(|name| name.width()).max()?;
    let room = WIDTH.saturating_sub(width + 12).max(10) as f64;
    let bar = |(name, row): (&String, &Vec<serde_json::Value>)| {
        let length = row[place].as_f64().map_or(0.0, |value| (value - from) / longest * room);
        let bar = "#".repeat(length.round() as usize);
        format!("{name:width$}  |{bar} {}", shown(&row[place], column.style))
    };
    let bars = names.iter().skip(1).zip(&figure.rows).map(bar).join("\n");
    (figure.rows.len() > 1).then(|| format!("{}, from {from}\n{bars}", column.heading))
}

/// Some columns against the first. Where marks meet, the later column's shows.
pub fn marks(figure: &Figure, title: &str, keys: &[&str]) -> Option<String> {
    let columns = keys.iter().filter_map(|key| figure.column(key)).collect_vec();
    let points = |&(place, _): &(usize, _)| {
        figure.rows.iter().filter_map(|row| row[0].as_f64().zip(row[place].as_f64())).collect_vec()
    };
    let series = columns.iter().map(points).collect_vec();
    let axis = |along: fn(&(f64, f64)) -> f64| {
        let (low, high) = series.iter().flatten().map(along).minmax().into_option()?;
        let (low, high) = (low.floor(), high.ceil().max(low.floor() + 1.0));
        let labels = [low, low.midpoint(high), high].map(|value| value.to_string());
        Some(Axis::default().bounds([low, high]).labels(labels))
    };
    let dataset = |(points, symbol)| Dataset::default().data(points).marker(Marker::Custom(symbol));
    let chart = Chart::new(series.iter().map(Vec::as_slice).zip(SYMBOLS).map(dataset).collect());
    let mut buffer = Buffer::empty(Rect::new(0, 0, WIDTH as u16, HEIGHT));
    let (x, y) = (axis(|point| point.0)?, axis(|point| point.1)?);
    chart.x_axis(x).y_axis(y).render(buffer.area, &mut buffer);
    Theme::plain().finish(&mut buffer);
    let mut legend =
        columns.iter().zip(SYMBOLS).map(|((_, c), symbol)| format!("   {symbol} {}", c.heading));
    let legend = if columns.len() > 1 { legend.join("") } else { String::new() };
    let across = figure.columns.first()?.heading;
    Some(format!("{title} against {across}{legend}\n{}", text_of(&buffer)))
}

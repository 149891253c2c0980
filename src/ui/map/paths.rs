//! Tracks and projected paths. Each kind has its own character, so none is known by colour alone.

use std::borrow::Cow;

use ratatui::style::Style;

use super::canvas::{Canvas, Layer};
use crate::ui::Theme;
use crate::world::{Curve, Heading, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// Where the aircraft has been: an unbroken line.
    Flown,
    /// The rest of the leg that it is on: the same line, fainter, ahead of it.
    Committed,
    /// Where it goes if the advice is taken: `a`.
    Advised,
    /// The rest of that way, beyond the manoeuvre: a thinner line of `a`.
    Later,
    /// Another way, by its letter.
    Way(char),
    /// Where it goes straight on: `!`.
    Held,
    /// Where the operator's own heading or order leads: `*`.
    Own,
    /// The MILP's plan: `m`.
    Milp,
    /// Where another aircraft is going: `"`.
    Other,
}

impl Stroke {
    pub(super) fn symbol(self) -> char {
        match self {
            Self::Flown | Self::Committed => '|',
            Self::Advised | Self::Later => 'a',
            Self::Way(letter) => letter,
            Self::Held => '!',
            Self::Own => '*',
            Self::Milp => 'm',
            Self::Other => '"',
        }
    }

    /// The symbol and style by which the map and the panels know this kind of path.
    pub fn sample(self, theme: &Theme) -> (char, Style) {
        let style = match self {
            Self::Flown => Style::new(),
            Self::Committed => theme.faint,
            Self::Advised => theme.good.bold(),
            Self::Later => theme.good,
            Self::Way(_) | Self::Other => theme.faint,
            Self::Held => theme.strong,
            Self::Own => theme.own,
            Self::Milp => theme.milp.bold(),
        };
        (self.symbol(), style)
    }
}

/// A line on the map.
#[derive(Clone, Debug)]
pub struct Path<'a> {
    pub curves: Cow<'a, [Curve]>,
    pub stroke: Stroke,
    /// What the legend calls it, or nothing to stay out of the legend.
    pub name: &'static str,
}

impl<'a> Path<'a> {
    pub fn new(curves: impl Into<Cow<'a, [Curve]>>, stroke: Stroke, name: &'static str) -> Self {
        Self { curves: curves.into(), stroke, name }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, theme: &Theme) {
        let (symbol, style) = self.stroke.sample(theme);
        let points = canvas.trace(&self.curves);
        if canvas.braille {
            canvas.dots(&points, style, Layer::Path);
        }
        let line = canvas.cells_along(&points);
        // Among dots a symbol now and then names the path. Alone, symbols are a row apart either way.
        let spacing =
            if canvas.braille { 8 } else { 2 } * if self.stroke == Stroke::Later { 2 } else { 1 };
        let mut last = line.first().map(|first| first.0).filter(|_| canvas.braille);
        for (place, &(spot, point)) in line.iter().enumerate() {
            if !matches!(self.stroke, Stroke::Flown | Stroke::Committed) {
                if last.is_none_or(|(x, y)| (spot.0 - x).abs() + 2 * (spot.1 - y).abs() >= spacing)
                {
                    canvas.put(spot, symbol, style, Layer::Path);
                    last = Some(spot);
                }
            } else if !canvas.braille {
                let near = |other: &&(_, Point)| other.1.distance(point) < 5.0 * canvas.cell_km;
                let beside = |place| line.get(place).filter(near).map_or(point, |other| other.1);
                let along = beside(place + 1) - beside(place.wrapping_sub(1));
                canvas.put(spot, slope(along), style, Layer::Path);
            }
        }
    }
}

/// The character that slopes as a displacement does. A slash is steep, since cells are tall.
pub(super) fn slope(along: Point) -> char {
    match Heading::of(along).degrees() % 180.0 {
        ..14.0 | 166.0.. => '|',
        ..58.0 => '/',
        ..122.0 => '-',
        _ => '\\',
    }
}

//! A map's frame: from kilometres to the drawing's units, with its scale and room for its labels.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};
use unicode_width::UnicodeWidthStr;

use super::html::{Html, html};
use crate::world::{KM_PER_NAUTICAL_MILE, Point, Units};

/// The room round what must be seen, and the size of a letter, in the drawing's units.
const MARGIN: f64 = 22.0;
const LETTER: Point = Point::new(6.4, 12.0);
/// A line's points are no closer together than this.
const GRAIN: f64 = 0.4;
const CELL: f64 = 4.0;

/// Its south-west and north-east corners.
pub type Bounds = (Point, Point);

pub fn bounds(points: impl IntoIterator<Item = Point>) -> Bounds {
    let boxes = points.into_iter().map(|point| (point, point));
    boxes.reduce(|(low, high), (point, _)| (low.min(point), high.max(point))).unwrap_or_default()
}

pub fn overlap((low, high): Bounds, other: Bounds) -> bool {
    low.cmplt(other.1).all() && other.0.cmplt(high).all()
}

fn cell(at: Point) -> (i32, i32) {
    ((at.x / CELL) as i32, (at.y / CELL) as i32)
}

pub struct Frame {
    pub size: Point,
    centre: Point,
    /// The drawing's units to a kilometre.
    pub scale: f64,
    /// The boxes that labels and marks have taken.
    taken: Vec<Bounds>,
    /// The cells that a track runs through, which labels cover only for want of another place.
    inked: HashSet<(i32, i32)>,
}

impl Frame {
    /// A frame of a width that holds some ground, and is as tall as that needs between two heights.
    pub fn holding((low, high): Bounds, width: f64, [lowest, tallest]: [f64; 2]) -> Self {
        let span = (high - low).max(Point::splat(0.01));
        let scale = ((Point::new(width, tallest) - 2.0 * MARGIN) / span).min_element();
        let size = Point::new(width, (span.y * scale + 2.0 * MARGIN).max(lowest));
        Self { size, centre: low.midpoint(high), scale, taken: Vec::new(), inked: HashSet::new() }
    }

    pub fn at(&self, point: Point) -> Point {
        self.size / 2.0 + (point - self.centre) * Point::new(self.scale, -self.scale)
    }

    /// Whether any of some ground is in it.
    pub fn shows(&self, ground: Bounds) -> bool {
        let half = self.size / 2.0 / self.scale;
        overlap((self.centre - half, self.centre + half), ground)
    }

    pub fn circle(&self, class: &str, centre: Point, radius: f64) -> Html {
        let at = self.at(centre);
        html!("<circle class=\"{}\" cx=\"{}\" cy=\"{}\" r=\"{}\"/>\n", class, at.x, at.y, radius)
    }

    /// A `polyline` or a `polygon`.
    pub fn line(&self, shape: &str, class: &str, points: impl IntoIterator<Item = Point>) -> Html {
        let mut points = points.into_iter().map(|point| self.at(point)).collect_vec();
        points.dedup_by(|next, kept| next.distance(*kept) < GRAIN);
        let points = points.iter().map(|at| html!("{},{} ", at.x, at.y)).collect::<Html>();
        html!("<{} class=\"{}\" points=\"{}\"/>\n", shape, class, points)
    }

    /// Keeps labels off a mark.
    pub fn reserve(&mut self, point: Point, radius: f64) {
        self.taken.push((self.at(point) - radius, self.at(point) + radius));
    }

    /// Keeps labels off a line, where they can be.
    pub fn shun(&mut self, points: impl IntoIterator<Item = Point>) {
        for (from, to) in points.into_iter().tuple_windows() {
            let (from, to) = (self.at(from), self.at(to));
            let parts = (from.distance(to).min(self.size.length()) / CELL).ceil().max(1.0);
            self.inked.extend(
                (0..=parts as u32).map(|part| cell(from.lerp(to, f64::from(part) / parts))),
            );
        }
    }

    /// Words beside a place, or `on` it by preference. None if there is no room.
    pub fn label(&mut self, class: &str, words: &str, point: Point, on: bool) -> Option<Html> {
        let half = Point::new(words.width() as f64, 1.0) * LETTER / 2.0;
        let sides = [Point::ZERO, Point::X, Point::NEG_X, Point::NEG_Y, Point::Y];
        let places =
            sides[usize::from(!on)..].iter().map(|&side| self.at(point) + side * (half + 7.0));
        let is_free = |&at: &Point| {
            let own = (at - half, at + half);
            let is_within = own.0.min_element() >= 0.0 && own.1.cmple(self.size).all();
            is_within && !self.taken.iter().any(|&other| overlap(own, other))
        };
        let is_clear = |&at: &Point| {
            let (low, high) = (cell(at - half), cell(at + half));
            iproduct!(low.0..=high.0, low.1..=high.1).all(|cell| !self.inked.contains(&cell))
        };
        let mut free = places.filter(is_free);
        // A hazard's name is best inside it, whatever runs through.
        let at = free.clone().find(|at| on || is_clear(at)).or_else(|| free.next())?;
        self.taken.push((at - half, at + half));
        Some(html!(
            "<text class=\"{}\" x=\"{}\" y=\"{}\">{}</text>\n",
            class,
            at.x,
            at.y + 4.0,
            words
        ))
    }

    /// A bar of a round length, and an arrow to the north.
    pub fn scale_and_north(&mut self, units: Units) -> Html {
        let unit_km = if units == Units::Nautical { KM_PER_NAUTICAL_MILE } else { 1.0 };
        let most = self.size.x.min(400.0) / 3.5 / self.scale / unit_km;
        let power = 10_f64.powf(most.log10().floor());
        let km =
            [5.0, 2.0].into_iter().find(|it| it * power <= most).unwrap_or(1.0) * power * unit_km;
        let (length, foot, right) = (km * self.scale, self.size.y - 8.0, self.size.x - 12.0);
        self.taken.push((Point::new(0.0, foot - 16.0), Point::new(length + 20.0, self.size.y)));
        self.taken.push((Point::new(right - 8.0, 0.0), Point::new(self.size.x, 40.0)));
        html!(
            "<path class=\"scale\" d=\"M10,{}v4h{}v-4M{},38v-18m-3,6l3,-6l3,6\"/>\
             <text x=\"{}\" y=\"{}\">{}</text><text x=\"{}\" y=\"16\">N</text>\n",
            foot - 4.0,
            length,
            right,
            10.0 + length / 2.0,
            foot - 5.0,
            units.distance_words(km),
            right,
        )
    }
}

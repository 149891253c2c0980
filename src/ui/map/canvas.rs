//! A grid of cells with a place in the world.
//!
//! Grid coordinates count cells from the top left, and are fractional: `x` across, `y` down.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::world::{Curve, Point};

/// The Braille dots across and down a cell.
const DOTS: Point = Point::new(2.0, 4.0);

/// A cell's column and row.
pub type Spot = (i32, i32);

/// What a cell holds, from the least to the most important.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    #[default]
    Ground,
    Path,
    /// What a name must never hide: a zone's wall, or any part of a small threat.
    Outline,
    Mark,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Bits in Braille's order, if the cell is drawn in dots.
    dots: u8,
    layer: Layer,
}

/// The cells of a map, drawn straight into a buffer.
pub struct Canvas<'a> {
    pub braille: bool,
    pub centre: Point,
    /// The width of a cell. Its height is twice that.
    pub cell_km: f64,
    area: Rect,
    buffer: &'a mut Buffer,
    cells: Vec<Cell>,
}

impl<'a> Canvas<'a> {
    pub fn new(
        area: Rect,
        buffer: &'a mut Buffer,
        (centre, cell_km): (Point, f64),
        braille: bool,
    ) -> Self {
        let cells = vec![Cell::default(); area.area() as usize];
        Self { braille, centre, cell_km, area, buffer, cells }
    }

    pub fn size(&self) -> Spot {
        (self.area.width.into(), self.area.height.into())
    }

    /// Half the width and half the height.
    pub fn half_km(&self) -> Point {
        Point::new(f64::from(self.area.width) / 2.0 + 1.0, f64::from(self.area.height) + 1.0)
            * self.cell_km
    }

    /// Whether anything within `reach_km` of a point may be in view.
    pub fn sees(&self, point: Point, reach_km: f64) -> bool {
        (point - self.centre).abs().cmple(self.half_km() + reach_km).all()
    }

    /// The grid coordinates of the centre: the middle of a column, so that a line due north through
    /// it does not waver between two.
    fn middle(&self) -> Point {
        Point::new(f64::from(self.area.width / 2) + 0.5, f64::from(self.area.height) / 2.0)
    }

    pub fn to_grid(&self, point: Point) -> Point {
        (point - self.centre) / self.cell_km * Point::new(1.0, -0.5) + self.middle()
    }

    pub fn to_world(&self, grid: Point) -> Point {
        (grid - self.middle()) * Point::new(1.0, -2.0) * self.cell_km + self.centre
    }

    /// The cell that a point is in. One far out of view is brought nearer, to keep sums in range.
    pub fn spot(&self, point: Point) -> Spot {
        let grid = self.to_grid(point).floor().clamp(Point::splat(-1e6), Point::splat(1e6));
        (grid.x as i32, grid.y as i32)
    }

    /// The columns and rows in view of the box with these south-west and north-east corners.
    pub fn cover(&self, low: Point, high: Point) -> (Range<i32>, Range<i32>) {
        let ((left, bottom), (right, top)) = (self.spot(low), self.spot(high));
        let (columns, rows) = self.size();
        (left.max(0)..(right + 1).min(columns), top.max(0)..(bottom + 1).min(rows))
    }

    fn place(&self, (x, y): Spot) -> Option<usize> {
        let (columns, rows) = self.size();
        ((0..columns).contains(&x) && (0..rows).contains(&y)).then(|| (y * columns + x) as usize)
    }

    /// What a cell holds, if it is in view.
    pub fn layer(&self, spot: Spot) -> Option<Layer> {
        self.place(spot).map(|place| self.cells[place].layer)
    }

    pub fn put(&mut self, spot: Spot, symbol: char, style: Style, layer: Layer) {
        self.set(spot, Cell { dots: 0, layer }, symbol, style);
    }

    fn set(&mut self, spot: Spot, cell: Cell, symbol: char, style: Style) {
        let Some(place) = self.place(spot) else { return };
        let position = (self.area.x + spot.0 as u16, self.area.y + spot.1 as u16);
        if let Some(target) = self.buffer.cell_mut(position) {
            target.reset();
            target.set_char(symbol).set_style(style);
            self.cells[place] = cell;
        }
    }

    /// Writes text that is `width` cells wide and wholly in view.
    pub fn write(&mut self, (x, y): Spot, text: &str, width: i32, style: Style) {
        (x..x + width).for_each(|x| self.put((x, y), ' ', Style::new(), Layer::Mark));
        let (x, y) = (self.area.x + x as u16, self.area.y + y as u16);
        self.buffer.set_stringn(x, y, text, width as usize, style);
    }

    /// Sets the Braille dot at a point. A cell has one colour, so a path clears the ground's dots.
    pub fn dot(&mut self, point: Point, style: Style, layer: Layer) {
        const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let spot = self.spot(point);
        let Some(before) = self.place(spot).map(|place| self.cells[place]) else { return };
        let within = self.to_grid(point).fract() * DOTS;
        let kept = if before.layer == layer { before.dots } else { 0 };
        let dots = kept | BITS[within.y as usize % 4][within.x as usize % 2];
        let symbol = char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' ');
        self.set(spot, Cell { dots, layer }, symbol, style);
    }

    /// Points along the parts of some curves that are in view, in order, less than a dot apart.
    pub fn trace(&self, curves: &[Curve]) -> Vec<Point> {
        let mut points = Vec::new();
        for curve in curves {
            if self.sees(curve.start().position, curve.length_km()) {
                self.trace_part(curve, 0.0, 1.0, &mut points);
            }
        }
        points
    }

    /// Halving finds what is in view of a curve however many screens long it is.
    fn trace_part(&self, curve: &Curve, from: f64, to: f64, points: &mut Vec<Point>) {
        let (middle, length_km) = ((from + to) / 2.0, curve.length_km() * (to - from));
        let point = curve.point_at(middle);
        if !self.sees(point, length_km / 2.0) {
            return;
        }
        if length_km > self.cell_km * 0.45 && to - from > 1e-12 {
            self.trace_part(curve, from, middle, points);
            self.trace_part(curve, middle, to, points);
        } else {
            points.push(point);
        }
    }

    /// The cells that points pass through, each with its first point, as a line one cell thick.
    pub fn cells_along(&self, points: &[Point]) -> Vec<(Spot, Point)> {
        thin(points, |point| self.spot(point))
    }

    /// Draws a line one dot thick through points.
    pub fn dots(&mut self, points: &[Point], style: Style, layer: Layer) {
        let line = thin(points, |point| {
            let dot = (self.to_grid(point) * DOTS).floor();
            (dot.x as i32, dot.y as i32)
        });
        line.into_iter().for_each(|(_, point)| self.dot(point, style, layer));
    }
}

/// The squares of a grid that points pass through, less those that only fill a corner.
fn thin(points: &[Point], square_of: impl Fn(Point) -> Spot) -> Vec<(Spot, Point)> {
    let mut line: Vec<(Spot, Point)> = Vec::new();
    for &point in points {
        let square = square_of(point);
        let is_diagonal = |(x, y): Spot| x.abs_diff(square.0) == 1 && y.abs_diff(square.1) == 1;
        match line[..] {
            [.., (last, _)] if last == square => continue,
            [.., (before, _), _] if is_diagonal(before) => drop(line.pop()),
            _ => {}
        }
        line.push((square, point));
    }
    line
}

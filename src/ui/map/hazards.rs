//! Threats as shaded discs, keep-outs as hatched walls, and fences as lines.

use std::f64::consts::PI;

use itertools::{Itertools, iproduct};
use ratatui::style::Style;

use super::canvas::{Canvas, Layer};
use super::paths::slope;
use crate::world::{Curve, Heading, Keep, Point, Pose, Shape, ThreatAt, Turn, Zone};

/// A threat of a smaller radius than this has no room for its name.
const SMALL_CELLS: f64 = 6.0;

/// Shades threats. In characters each cell is two square halves, which keeps a disc round.
pub fn shade<'a>(canvas: &mut Canvas, threats: impl Iterator<Item = (ThreatAt<'a>, Style)>) {
    let (columns, rows) = canvas.size();
    let mut halves = vec![(false, false, Style::new(), Layer::Ground); (columns * rows) as usize];
    let mut rims = Vec::new();
    for (threat, style) in threats {
        let (centre, radius_km) = (threat.centre, threat.radius_km);
        let (across, down) = canvas.cover(centre - radius_km, centre + radius_km);
        let (middle, radius) = (canvas.to_grid(centre), radius_km / canvas.cell_km);
        let layer = if radius < SMALL_CELLS { Layer::Outline } else { Layer::Ground };
        for (y, x) in iproduct!(down, across) {
            let inside = |part: f64| {
                let (east, south) = (f64::from(x) + 0.5 - middle.x, f64::from(y) + part - middle.y);
                east * east + 4.0 * south * south <= radius * radius
            };
            let (upper, lower) = (inside(0.25), inside(0.75));
            if upper || lower {
                let cell = &mut halves[(y * columns + x) as usize];
                *cell = (cell.0 || upper, cell.1 || lower, style, layer.max(cell.3));
            }
        }
        rims.push((centre, radius_km, style));
    }
    for ((y, x), (upper, lower, style, layer)) in iproduct!(0..rows, 0..columns).zip(halves) {
        match (upper, lower, canvas.braille) {
            (true, true, true) if (x + y) % 2 == 0 => {
                let middle = canvas.to_world(Point::new(f64::from(x) + 0.4, f64::from(y) + 0.4));
                canvas.dot(middle, style, Layer::Ground);
            }
            (true, true, false) => canvas.put((x, y), ':', style, layer),
            (true, false, false) => canvas.put((x, y), '\'', style, layer),
            (false, true, false) => canvas.put((x, y), '.', style, layer),
            _ => {}
        }
    }
    for (centre, radius_km, style) in rims {
        if canvas.braille && radius_km < canvas.cell_km / 2.0 {
            canvas.dot(centre, style, Layer::Ground);
        } else if canvas.braille {
            ring(canvas, centre, radius_km, '.', style);
        }
        // However small a threat is, this much of it shows.
        if !canvas.braille || radius_km > 2.0 * canvas.cell_km {
            canvas.put(canvas.spot(centre), '+', style, Layer::Outline);
        }
    }
}

/// Draws an arrow from a threat's centre to just beyond its rim, along its motion.
pub fn motion(canvas: &mut Canvas, threat: ThreatAt, velocity: Point, style: Style) {
    let along = velocity.normalize_or_zero();
    let tip = threat.centre + along * (threat.radius_km + 3.0 * canvas.cell_km);
    let cells = canvas.cells_along(&canvas.trace(&[Curve::straight(threat.centre, tip)]));
    for &(spot, _) in cells.iter().skip(1) {
        canvas.put(spot, slope(along), style, Layer::Outline);
    }

    canvas.put(canvas.spot(tip), arrow(along), style.bold(), Layer::Outline);
}

pub fn arrow(direction: Point) -> char {
    ['↑', '→', '↓', '←'][(Heading::of(direction).degrees() / 90.0).round() as usize % 4]
}

/// Draws a circle's outline alone.
pub fn ring(canvas: &mut Canvas, centre: Point, radius_km: f64, symbol: char, style: Style) {
    outline(canvas, &circle(centre, radius_km), symbol, style, Layer::Ground);
}

/// Hatches the inside of a keep-out.
pub fn hatch(canvas: &mut Canvas, zone: &Zone, style: Style) {
    let (low, high) = zone.shape.bounds();
    let (across, down) = canvas.cover(low, high);
    for y in down {
        let middle = |x: i32| canvas.to_world(Point::new(f64::from(x), f64::from(y)) + 0.5);
        // A polygon's edges are visited once a row, not once a cell.
        let north = middle(0).y;
        let crossings = (zone.shape.edges().filter(|(a, b)| (a.y > north) != (b.y > north)))
            .map(|(a, b)| a.x + (b.x - a.x) * (north - a.y) / (b.y - a.y))
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let inside = |point: Point| match zone.shape {
            Shape::Circle { .. } => zone.shape.contains(point),
            Shape::Polygon(_) => crossings.partition_point(|&east| east < point.x) % 2 == 1,
        };
        let hatched =
            across.clone().filter(|&x| (x + y) % 2 == 0 && inside(middle(x))).collect_vec();
        hatched.into_iter().for_each(|x| canvas.put((x, y), '=', style, Layer::Ground));
    }
}

/// Draws a zone's outline: a keep-out's as a wall, and a fence's in its own character.
pub fn wall(canvas: &mut Canvas, zone: &Zone, style: Style) {
    let curves = match zone.shape {
        Shape::Circle { centre, radius_km } => circle(centre, radius_km).to_vec(),
        Shape::Polygon(_) => zone.shape.edges().map(|(a, b)| Curve::straight(a, b)).collect(),
    };
    let symbol = if zone.keep == Keep::Out { '#' } else { '~' };
    outline(canvas, &curves, symbol, style, Layer::Outline);
    if canvas.braille && zone.keep == Keep::In {
        let cells = canvas.cells_along(&canvas.trace(&curves));
        cells
            .iter()
            .step_by(6)
            .for_each(|&(spot, _)| canvas.put(spot, symbol, style, Layer::Outline));
    }
}

fn outline(canvas: &mut Canvas, curves: &[Curve], symbol: char, style: Style, layer: Layer) {
    let points = canvas.trace(curves);
    if canvas.braille {
        canvas.dots(&points, style, layer);
    } else {
        for (spot, _) in canvas.cells_along(&points) {
            canvas.put(spot, symbol, style, layer);
        }
    }
}

fn circle(centre: Point, radius_km: f64) -> [Curve; 2] {
    [(-radius_km, 0.0), (radius_km, 180.0)].map(|(east_km, heading_deg)| {
        let start = Pose::new(centre.x + east_km, centre.y, heading_deg);
        Curve::new(start, Turn::from_degrees(180.0), PI * radius_km)
    })
}

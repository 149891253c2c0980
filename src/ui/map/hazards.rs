//! Threats as shaded discs, and zones as walls with their forbidden side hatched.

use std::f64::consts::PI;

use itertools::{Itertools, iproduct};
use ratatui::style::Style;

use super::canvas::{Canvas, Layer};
use crate::world::{Curve, Keep, Point, Pose, Shape, ThreatAt, Turn, Zone};

/// Shades threats. In characters each cell is two square halves, which keeps a disc round.
pub fn shade<'a>(canvas: &mut Canvas, threats: impl Iterator<Item = (ThreatAt<'a>, Style)>) {
    let (columns, rows) = canvas.size();
    let mut halves = vec![(false, false, Style::new()); (columns * rows) as usize];
    let mut rims = Vec::new();
    for (threat, style) in threats {
        let (centre, radius_km) = (threat.centre, threat.radius_km);
        let (across, down) = canvas.cover(centre - radius_km, centre + radius_km);
        let (middle, radius) = (canvas.to_grid(centre), radius_km / canvas.cell_km);
        for (y, x) in iproduct!(down, across) {
            let inside = |part: f64| {
                let (east, south) = (f64::from(x) + 0.5 - middle.x, f64::from(y) + part - middle.y);
                east * east + 4.0 * south * south <= radius * radius
            };
            let (upper, lower) = (inside(0.25), inside(0.75));
            if upper || lower {
                let cell = &mut halves[(y * columns + x) as usize];
                *cell = (cell.0 || upper, cell.1 || lower, style);
            }
        }
        rims.push((centre, radius_km, style));
    }
    for ((y, x), (upper, lower, style)) in iproduct!(0..rows, 0..columns).zip(halves) {
        match (upper, lower, canvas.braille) {
            (true, true, true) if (x + y) % 2 == 0 => {
                let middle = canvas.to_world(Point::new(f64::from(x) + 0.4, f64::from(y) + 0.4));
                canvas.dot(middle, style, Layer::Ground);
            }
            (true, true, false) => canvas.put((x, y), ':', style, Layer::Ground),
            (true, false, false) => canvas.put((x, y), '\'', style, Layer::Ground),
            (false, true, false) => canvas.put((x, y), '.', style, Layer::Ground),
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
            canvas.put(canvas.spot(centre), '+', style, Layer::Ground);
        }
    }
}

/// Draws a circle's outline alone.
pub fn ring(canvas: &mut Canvas, centre: Point, radius_km: f64, symbol: char, style: Style) {
    outline(canvas, &circle(centre, radius_km), symbol, style, Layer::Ground);
}

/// Hatches the side of a zone that is forbidden.
pub fn hatch(canvas: &mut Canvas, zone: &Zone, style: Style) {
    let ((across, down), spacing) = match (zone.keep, zone.shape.bounds()) {
        (Keep::Out, (low, high)) => (canvas.cover(low, high), 2),
        (Keep::In, _) => ((0..canvas.size().0, 0..canvas.size().1), 8),
    };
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
        let hatched = (across.clone().filter(|x| (x + y * spacing / 2) % spacing == 0))
            .filter(|&x| inside(middle(x)) == (zone.keep == Keep::Out))
            .collect_vec();
        hatched.into_iter().for_each(|x| canvas.put((x, y), '=', style, Layer::Ground));
    }
}

/// Draws a zone's outline. Like a path, it is not for a name to hide.
pub fn wall(canvas: &mut Canvas, zone: &Zone, style: Style) {
    let curves = match zone.shape {
        Shape::Circle { centre, radius_km } => circle(centre, radius_km).to_vec(),
        Shape::Polygon(_) => zone.shape.edges().map(|(a, b)| Curve::straight(a, b)).collect(),
    };
    outline(canvas, &curves, '#', style, Layer::Path);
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

//! Lines that touch circles. A radius is positive for going round anticlockwise.

use crate::world::{Point, Sweep};

/// The direction and length of the line between circles so far apart, whose radii differ by so much.
pub fn tangent(apart: Point, wider_km: f64) -> Option<(Point, f64)> {
    let length_squared = apart.length_squared() - wider_km * wider_km;
    (length_squared > 0.0).then(|| {
        let length = length_squared.sqrt();
        ((apart * length - apart.perp() * wider_km) / apart.length_squared(), length)
    })
}

/// The direction and length of the line from a place on to a rim.
///
/// From inside, risk bends the cheapest path as a lens bends light, so Snell's law gives its angle:
/// along the rim when barely inside, and outward when deep.
pub fn tangent_from(place: Point, centre: Point, radius_km: f64, risk: f64) -> (Point, f64) {
    tangent(centre - place, radius_km).unwrap_or_else(|| {
        let (outward, range_km) = ((place - centre).normalize_or(Point::X), place.distance(centre));
        let depth = 1.0 - range_km / radius_km.abs().max(f64::MIN_POSITIVE);
        let sin = (radius_km.abs() / ((1.0 + risk * depth) * range_km)).min(1.0);
        // Deep inside, the straight way out is all but the cheapest.
        let sin = sin * (1.0 - depth).sqrt();
        let cos = (1.0 - sin * sin).sqrt();
        let across_km = (radius_km.powi(2) - (range_km * sin).powi(2)).max(0.0).sqrt();
        let direction = outward * cos + outward.perp() * sin * radius_km.signum();
        (direction, (across_km - range_km * cos).max(0.0))
    })
}

/// The integral along a straight sweep of depth inside a circle, as a share of its radius.
pub fn depth_along_km(sweep: &Sweep, centre: Point, radius_km: f64) -> f64 {
    let (along, off) =
        (sweep.ahead.dot(centre - sweep.from), sweep.ahead.perp_dot(centre - sweep.from).abs());
    let half = (radius_km.powi(2) - off * off).max(0.0).sqrt();
    let (from, to) = ((-along).max(-half), (sweep.length_km - along).min(half));
    let range = |x: f64| x * (x * x + off * off).sqrt() + off * off * (x / off.max(1e-12)).asinh();
    if from < to {
        (to - from - (range(to) - range(from)) / (2.0 * radius_km)).max(0.0)
    } else {
        0.0
    }
}

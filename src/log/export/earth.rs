//! Lines and areas of the mission's map, as longitudes and latitudes that a map joins with straight
//! lines. They are cut at the date line, as RFC 7946 asks, and closed along it and over a pole.

use itertools::Itertools;

use crate::mission::LatLon;
use crate::world::{Point, rounded};

const DEGREE_KM: f64 = 111.0;
/// Beyond the antipode the map has no true shape to keep.
const ANTIPODE_KM: f64 = 20_000.0;
/// The corners of the Earth, anticlockwise.
const CORNERS: [Position; 4] = [[180.0, -90.0], [180.0, 90.0], [-180.0, 90.0], [-180.0, -90.0]];

/// Longitude and latitude.
pub type Position = [f64; 2];

pub fn position(origin: LatLon, point: Point) -> Position {
    let place = origin.to_earth(point).rounded();
    [place.longitude(), place.latitude()]
}

/// The parts of a line, which strays no further than `within_km` from the one on the map.
pub fn line(origin: LatLon, points: &[Point], within_km: f64) -> Vec<Vec<Position>> {
    let mut ahead = points.iter().rev().map(|&it| (it, position(origin, it))).collect_vec();
    let Some((mut from, mut last)) = ahead.pop() else { return Vec::new() };
    let (mut parts, mut part) = (Vec::new(), vec![last]);
    while let Some((to, next)) = ahead.pop() {
        // A straight line bends on this grid by about one over its distance from the nearer pole.
        let pole_km = (90.0 - last[1].abs().max(next[1].abs())) * DEGREE_KM;
        if from.distance_squared(to) > 4.0 * within_km * pole_km.max(within_km)
            && from.length().max(to.length()) < ANTIPODE_KM
        {
            let middle = from.midpoint(to);
            ahead.extend([(to, next), (middle, position(origin, middle))]);
            continue;
        }
        if (next[0] - last[0]).abs() > 180.0 {
            let side = 180.0_f64.copysign(last[0]);
            let (before, after) = ((side - last[0]).abs(), (side + next[0]).abs());
            let share = before / (before + after).max(f64::MIN_POSITIVE);
            let latitude = rounded(last[1] + (next[1] - last[1]) * share, 8);
            part.push([side, latitude]);
            parts.push(std::mem::replace(&mut part, vec![[-side, latitude]]));
        }
        part.push(next);
        (from, last) = (to, next);
    }
    parts.push(part);
    parts
}

/// The outlines of a polygon's parts. Each runs anticlockwise, and ends where it began.
pub fn area(origin: LatLon, mut corners: Vec<Point>, within_km: f64) -> Vec<Vec<Position>> {
    let area: f64 = corners.iter().circular_tuple_windows().map(|(a, b)| a.perp_dot(*b)).sum();
    if area < 0.0 {
        corners.reverse();
    }
    corners.extend(corners.first().copied());
    let mut parts = line(origin, &corners, within_km);
    if let [first, .., last] = &mut parts[..] {
        last.extend(first.drain(1..));
        parts.remove(0);
        parts = joined(parts);
    }
    // An outline that only touches the date line leaves a part with no width beyond it.
    parts.retain(|ring| !ring.iter().all(|it| it[0].abs() == 180.0));
    parts
}

/// Closes lines that begin and end on the date line. The inside is on their left, so each goes on
/// anticlockwise round the edge of the Earth to the next beginning.
fn joined(mut parts: Vec<Vec<Position>>) -> Vec<Vec<Position>> {
    let round = |[east, north]: Position| if east > 0.0 { 90.0 + north } else { 271.0 - north };
    let mut rings = Vec::new();
    while let Some(mut ring) = parts.pop() {
        while let [first, .., last] = ring[..] {
            let onward = |to: Position| (round(to) - round(last)).rem_euclid(362.0);
            let by_onward = |a: &Position, b: &Position| onward(*a).total_cmp(&onward(*b));
            let starts = parts.iter().map(|part| part[0]);
            let nearest = starts.position_min_by(by_onward);
            let next = nearest.filter(|&it| onward(parts[it][0]) < onward(first));
            let to = next.map_or(first, |it| parts[it][0]);
            ring.extend(
                CORNERS.into_iter().filter(|&it| onward(it) < onward(to)).sorted_by(by_onward),
            );
            match next {
                Some(next) => ring.extend(parts.swap_remove(next)),
                None => {
                    ring.push(first);
                    break;
                }
            }
        }
        rings.push(ring);
    }
    rings
}

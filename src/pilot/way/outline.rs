//! The parts of a zone's outline that a way can bend round.

use itertools::Itertools;

use crate::world::{Keep, Point, Shape, Zone, nearest_on_edge};

/// A polygon of more corners than this is simplified until it has no more.
pub const MOST_CORNERS: usize = 96;

/// A zone with few enough corners to search, and how far its outline may be from the real one.
pub fn simplified(zone: &Zone, unit_km: f64) -> (Zone, f64) {
    let (mut simple, mut tolerance) = (zone.clone(), 0.0_f64);
    if let (Shape::Polygon(kept), Shape::Polygon(corners)) = (&mut simple.shape, &zone.shape) {
        while kept.len() > MOST_CORNERS {
            tolerance = (1.5 * tolerance).max(0.02 * unit_km);
            *kept = douglas_peucker(corners, tolerance);
        }
    }
    (simple, tolerance)
}

/// The corners to keep so that none of the rest is further than `tolerance` from the outline.
fn douglas_peucker(corners: &[Point], tolerance: f64) -> Vec<Point> {
    let (mut kept, mut stretches) = (Vec::new(), vec![corners]);
    while let Some(stretch) = stretches.pop() {
        let [first, between @ .., last] = stretch else { continue };
        let aside =
            between.iter().map(|&corner| nearest_on_edge(corner, *first, *last).distance(corner));
        match aside.zip(1..).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((km, place)) if km > tolerance => {
                stretches.extend([&stretch[place..], &stretch[..=place]])
            }
            _ => kept.push(*first),
        }
    }
    kept.extend(corners.last());
    kept
}

/// The centres and radii of the parts of a zone that jut into the allowed side.
pub fn corners(zone: &Zone) -> Vec<(Point, f64)> {
    match (&zone.shape, zone.keep) {
        (Shape::Circle { centre, radius_km }, Keep::Out) => vec![(*centre, *radius_km)],
        (Shape::Circle { .. }, Keep::In) => Vec::new(),
        (Shape::Polygon(points), keep) => {
            let anticlockwise = zone.shape.edges().map(|(a, b)| a.perp_dot(b)).sum::<f64>() > 0.0;
            (points.iter().dedup().collect_vec().into_iter().circular_tuple_windows())
                .filter(|&(a, b, c)| {
                    (((b - a).perp_dot(c - b) > 0.0) == anticlockwise) == (keep == Keep::Out)
                })
                .map(|(_, corner, _)| (*corner, 0.0))
                .collect()
        }
    }
}

//! Lays outlines from the Earth on the mission's flat map, keeping their shape.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use super::area::{Airspace, Edges, Outline, check_corners};
use crate::input::{Flaw, Problem};
use crate::mission::LatLon;
use crate::mission::check::fitted_name;
use crate::mission::draft::{encloses_something, polygon};
use crate::mission::fence::Part;
use crate::world::{Point, Shape, rounded};

const EARTH_RADIUS_KM: f64 = 6371.0;
/// The map tears at the far side of the Earth, so nothing beyond this is laid on it.
const REACH_KM: f64 = 15_000.0;
/// An edge on the map strays from the true one by a metre, or by this share of its distance from
/// the origin beyond 200 km.
const WITHIN_KM: f64 = 0.001;
const WITHIN: f64 = 5e-6;

/// Why an outline has no shape on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unlaid {
    Empty,
    TooFar,
}

/// A map, and the corners that have been laid on it by any thread.
pub(super) struct Map {
    origin: LatLon,
    corners: AtomicUsize,
}

impl Map {
    pub fn new(origin: LatLon) -> Self {
        Self { origin, corners: AtomicUsize::new(0) }
    }

    /// The shape of a zone to keep out of.
    pub fn keep_out(&self, outline: &Outline) -> Result<Result<Shape, Unlaid>, Flaw> {
        Ok(self.part(outline)?.map(|Part { outer, holes }| match outer {
            Shape::Circle { centre, radius_km } => {
                // The map stretches across the bearing from its origin. The circle must cover that.
                let angle = (centre.length() / EARTH_RADIUS_KM).max(1e-9);
                let grown_km = rounded(radius_km * (angle / angle.sin() - 1.0), 4);
                Shape::Circle { centre, radius_km: rounded(radius_km + grown_km, 6) }
            }
            Shape::Polygon(ring) => Shape::Polygon(self.slit(ring, holes)),
        }))
    }

    fn part(&self, outline: &Outline) -> Result<Result<Part, Unlaid>, Flaw> {
        let (outer, holes) = match outline {
            &Outline::Circle { centre, radius_m } => {
                let (centre, radius_km) =
                    (self.origin.to_map(centre), rounded(radius_m, 3) / 1000.0);
                (Some(Shape::Circle { centre, radius_km }), Vec::new())
            }
            Outline::Polygon(rings, edges) => {
                let mut rings = rings.iter().map(|ring| self.ring(ring, *edges));
                (rings.next().transpose()?, rings.try_collect()?)
            }
        };
        let is_too_far = |shape: &Shape| match shape {
            Shape::Circle { centre, .. } => centre.length() > REACH_KM,
            Shape::Polygon(corners) => corners.iter().any(|corner| corner.length() > REACH_KM),
        };
        Ok(match outer.filter(encloses_something) {
            None => Err(Unlaid::Empty),
            Some(outer) if is_too_far(&outer) => Err(Unlaid::TooFar),
            Some(outer) => {
                Ok(Part { outer, holes: holes.into_iter().filter(encloses_something).collect() })
            }
        })
    }

    /// A ring, with corners added along each edge that is long enough to bend on the map.
    fn ring(&self, places: &[LatLon], edges: Edges) -> Result<Shape, Flaw> {
        let laid = places.iter().map(|&place| (place, self.origin.to_map(place))).collect_vec();
        let mut corners = Vec::with_capacity(laid.len());
        for (&(from, a), &(to, b)) in laid.iter().zip(laid.iter().cycle().skip(1)) {
            let pieces = pieces([from, to], [a, b], edges);
            corners.push(a);
            if pieces > 1 {
                check_corners(self.corners.fetch_add(pieces, Ordering::Relaxed) + pieces)?;
                let places =
                    (1..pieces).map(|i| between(from, to, i as f64 / pieces as f64, edges));
                corners.extend(places.map(|place| self.origin.to_map(place.rounded())));
            }
        }
        Ok(polygon(corners))
    }

    /// One ring for a polygon with holes: it runs in to each hole along a slit of no width, round
    /// the hole and back out. A slit lies wholly in the zone, so it opens no way and bars none.
    fn slit(&self, mut ring: Vec<Point>, holes: Vec<Shape>) -> Vec<Point> {
        let is_anticlockwise = |ring: &[Point]| {
            let edges = ring.iter().zip(ring.iter().cycle().skip(1));
            edges.map(|(&a, &b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() > 0.0
        };
        let holes = holes.into_iter().filter_map(|hole| {
            let mut hole = hole.edges().map(|(corner, _)| corner).collect_vec();
            if is_anticlockwise(&hole) == is_anticlockwise(&ring) {
                hole.reverse();
            }
            let eastmost = hole.iter().position_max_by(|a, b| a.x.total_cmp(&b.x))?;
            hole.rotate_left(eastmost);
            Some(hole)
        });
        // A slit runs due east. With the eastmost holes joined first, none lies in its way.
        for hole in holes.sorted_by(|a, b| b[0].x.total_cmp(&a[0].x)) {
            let mouth = hole[0];
            let edges = ring.iter().zip(ring.iter().cycle().skip(1)).enumerate();
            let met = edges
                .filter(|(_, (a, b))| (a.y > mouth.y) != (b.y > mouth.y))
                .map(|(edge, (a, b))| (edge, a.x + (b.x - a.x) * (mouth.y - a.y) / (b.y - a.y)));
            let nearest = met.filter(|it| it.1 >= mouth.x).min_by(|a, b| a.1.total_cmp(&b.1));
            // A hole that is outside its polygon takes nothing from it.
            let Some((edge, east)) = nearest else { continue };
            let foot = self.origin.snapped(mouth.with_x(east));
            ring.splice(edge + 1..edge + 1, [foot].into_iter().chain(hole).chain([mouth, foot]));
        }
        ring.dedup();
        ring
    }
}

/// How many straight pieces an edge needs. An arc of length l and curvature k sags by k l² / 8.
fn pieces([from, to]: [LatLon; 2], [a, b]: [Point; 2], edges: Edges) -> usize {
    let out_km = a.length().max(b.length());
    if out_km > REACH_KM {
        return 1;
    }
    let (mut length_km, mut curvature) = (a.distance(b), out_km / EARTH_RADIUS_KM.powi(2));
    if edges == Edges::Graticule {
        // It bends as a parallel does, within a tenth, and by a pole is far longer than its chord.
        let latitude = from.latitude().abs().max(to.latitude().abs()).min(89.0).to_radians();
        curvature += 1.1 * latitude.tan() / EARTH_RADIUS_KM;
        let parallel_km = eastward_deg(from, to).to_radians() * latitude.cos() * EARTH_RADIUS_KM;
        length_km = length_km.max(parallel_km.abs());
    }
    let within_km = WITHIN_KM.max(WITHIN * a.length().min(b.length()));
    (length_km * (curvature / (8.0 * within_km)).sqrt()).ceil() as usize
}

/// The short way, so across the date line if that is nearer.
fn eastward_deg(from: LatLon, to: LatLon) -> f64 {
    (to.longitude() - from.longitude() + 180.0).rem_euclid(360.0) - 180.0
}

fn between(from: LatLon, to: LatLon, share: f64, edges: Edges) -> LatLon {
    match edges {
        Edges::Geodesic => from.to_earth(from.to_map(to) * share),
        Edges::Graticule => {
            let latitude = from.latitude() + (to.latitude() - from.latitude()) * share;
            let longitude = from.longitude() + eastward_deg(from, to) * share;
            LatLon::new(latitude, longitude.rem_euclid(360.0)).unwrap_or(from)
        }
    }
}

/// Every area of a file that is given as a fence, with its name, whatever its heights.
pub(in crate::mission) fn fence_parts(
    airspace: &Airspace,
    origin: LatLon,
) -> Result<Vec<(String, Part)>, Problem> {
    let (map, source) = (Map::new(origin), airspace.source);
    if airspace.areas.is_empty() {
        return Err(
            source.whole_problem("the fence has no polygon", "draw it as one, not as a line")
        );
    }
    let parts = airspace.areas.iter().map(|area| {
        let part = map.part(&area.outline)?.map_err(|unlaid| {
            let cause = match unlaid {
                Unlaid::Empty => "a polygon of the fence encloses nothing",
                Unlaid::TooFar => "the fence is on the far side of the Earth from the mission",
            };
            Flaw::new(cause, "check its corners, and that each has its longitude first")
        })?;
        Ok((fitted_name(&area.terms.name, String::new), part))
    });
    parts.collect::<Result<_, _>>().map_err(|flaw| source.problem_near(None, flaw))
}

//! Keep-out zones and keep-in boundaries: hard limits, unlike threats.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::crossing::any_cross;
use crate::world::geometry::{Curve, Point, Span, nearest_on_edge};

/// An area that the aircraft must stay out of, or in. It must stay in every keep-in zone at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    /// What the console calls it.
    pub name: String,
    pub keep: Keep,
    pub shape: Shape,
}

/// The allowed side of a zone's outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    In,
    Out,
}

/// A zone's outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Circle {
        centre: Point,
        radius_km: f64,
    },
    /// Three or more corners in either order, the first not repeated. It may be concave.
    Polygon(Vec<Point>),
}

impl Shape {
    /// Whether a point is inside.
    pub fn contains(&self, point: Point) -> bool {
        match self {
            Self::Circle { centre, radius_km } => {
                point.distance_squared(*centre) < radius_km * radius_km
            }
            Self::Polygon(_) => encloses(self.edges(), point),
        }
    }

    /// A polygon's edges. A circle has none.
    pub fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let corners = match self {
            Self::Circle { .. } => &[][..],
            Self::Polygon(corners) => corners,
        };
        corners.iter().copied().zip(corners.iter().skip(1).chain(corners.first()).copied())
    }

    /// Whether two of its edges cross.
    pub fn crosses_itself(&self) -> bool {
        any_cross(self.edges())
    }

    /// One of [`Self::edges`].
    pub(crate) fn edge(&self, place: usize) -> Option<(Point, Point)> {
        let Self::Polygon(corners) = self else { return None };
        Some((*corners.get(place)?, *corners.get(place + 1).or(corners.first())?))
    }

    /// The point of the outline that is nearest to `point`.
    pub fn nearest_on_outline(&self, point: Point) -> Point {
        match self {
            Self::Circle { centre, radius_km } => {
                centre + (point - centre).normalize_or(Point::Y) * radius_km
            }
            Self::Polygon(_) => self
                .edges()
                .map(|(a, b)| nearest_on_edge(point, a, b))
                .min_by(|p, q| p.distance_squared(point).total_cmp(&q.distance_squared(point)))
                .unwrap_or(point),
        }
    }

    /// A point of it, well away from its corners, that tells one side of it from the other.
    pub fn anchor(&self) -> Point {
        let length = |(a, b): &(Point, Point)| a.distance_squared(*b);
        let longest = self.edges().max_by(|a, b| length(a).total_cmp(&length(b)));
        let (a, b) = longest.unwrap_or_else(|| self.bounds());
        a.midpoint(b)
    }

    /// The south-west and north-east corners of the box around it.
    pub fn bounds(&self) -> (Point, Point) {
        match self {
            Self::Circle { centre, radius_km } => (centre - radius_km, centre + radius_km),
            Self::Polygon(corners) => corners
                .iter()
                .fold((Point::MAX, Point::MIN), |(low, high), &p| (low.min(p), high.max(p))),
        }
    }
}

/// Whether a ray due east from a point crosses an odd number of these edges.
fn encloses(edges: impl Iterator<Item = (Point, Point)>, point: Point) -> bool {
    edges.fold(false, |inside, (a, b)| {
        let straddles = (a.y > point.y) != (b.y > point.y);
        inside ^ (straddles && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y))
    })
}

impl Zone {
    /// Whether a point is on the wrong side.
    pub fn forbids(&self, point: Point) -> bool {
        self.shape.contains(point) == (self.keep == Keep::Out)
    }

    /// The same, given a way to find at least the edges that meet a box.
    pub(crate) fn forbids_among<I: Iterator<Item = (Point, Point)>>(
        &self,
        point: Point,
        edges: impl Fn(Point, Point) -> I,
    ) -> bool {
        match self.shape {
            Shape::Circle { .. } => self.forbids(point),
            Shape::Polygon(_) => {
                encloses(edges(point, point.with_x(1e12)), point) == (self.keep == Keep::Out)
            }
        }
    }

    /// The distance from a point to the outline, negative on the wrong side.
    pub fn clearance_km(&self, point: Point) -> f64 {
        let distance = self.shape.nearest_on_outline(point).distance(point);
        if self.forbids(point) { -distance } else { distance }
    }

    /// The stretches of a curve that are on the wrong side, in order.
    pub fn breaches(&self, curve: &Curve) -> Vec<Span> {
        self.breaches_among(curve, |_, _| self.shape.edges())
    }

    /// The same, given a way to find at least the edges that meet a box.
    pub(crate) fn breaches_among<I: Iterator<Item = (Point, Point)>>(
        &self,
        curve: &Curve,
        edges: impl Fn(Point, Point) -> I,
    ) -> Vec<Span> {
        let (low, high) = curve.bounds();
        let forbids = |point| self.forbids_among(point, &edges);
        let mut cuts: Vec<f64> = match &self.shape {
            Shape::Circle { centre, radius_km } => curve
                .spans_within(*centre, *radius_km)
                .iter()
                .flat_map(|span| [span.from, span.to])
                .collect(),
            Shape::Polygon(_) => edges(low, high)
                .filter(|&(a, b)| a.min(b).cmple(high).all() && a.max(b).cmpge(low).all())
                .flat_map(|(a, b)| curve.crossings(a, b))
                .collect(),
        };
        cuts.sort_by(f64::total_cmp);
        std::iter::once(0.0)
            .chain(cuts)
            .chain([1.0])
            .tuple_windows()
            .filter(|&(from, to)| from < to && forbids(curve.point_at((from + to) / 2.0)))
            .map(|(from, to)| Span { from, to })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Pose, Turn};

    fn horseshoe(keep: Keep) -> Zone {
        let corners = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
        let corners = corners.map(|(x, y)| Point::new(x.into(), y.into())).to_vec();
        Zone { name: "Horseshoe".into(), keep, shape: Shape::Polygon(corners) }
    }

    #[test]
    fn a_leg_across_a_concave_zone_breaches_it_on_the_wrong_side_only() {
        let curve = Curve::new(Pose::new(-1.0, 2.0, 90.0), Turn::NONE, 5.0);
        let km = |keep| -> Vec<_> {
            horseshoe(keep)
                .breaches(&curve)
                .iter()
                .map(|s| ((s.from * 5.0).round(), (s.to * 5.0).round()))
                .collect()
        };
        assert_eq!(km(Keep::Out), [(1.0, 2.0), (3.0, 4.0)]);
        assert_eq!(km(Keep::In), [(0.0, 1.0), (2.0, 3.0), (4.0, 5.0)]);
    }

    #[test]
    fn clearance_is_negative_on_the_wrong_side() {
        assert_eq!(horseshoe(Keep::Out).clearance_km(Point::new(1.5, 2.0)), 0.5);
        assert_eq!(horseshoe(Keep::In).clearance_km(Point::new(1.5, 2.0)), -0.5);
    }
}

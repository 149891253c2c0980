//! An arc as vectors, for the distances that a search asks for again and again.

use super::{Curve, Heading, Point, Pose, Turn, nearest_on_edge};

/// A turn of fewer radians than this has no usable centre.
const STRAIGHT: f64 = 1e-6;

/// The ground that a [`Curve`] covers, with both of its ends worked out.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: Point,
    pub to: Point,
    /// The directions at either end.
    pub ahead: Point,
    pub onward: Point,
    /// In radians, right positive, and at most half a circle.
    pub turn: f64,
    pub length_km: f64,
}

/// A vector turned a right angle to the right.
pub fn right(vector: Point) -> Point {
    -vector.perp()
}

/// The radians from one direction to another, anticlockwise positive. It is exact near zero.
pub fn radians_between(from: Point, to: Point) -> f64 {
    from.perp_dot(to).atan2(from.dot(to))
}

impl From<&Curve> for Sweep {
    fn from(curve: &Curve) -> Self {
        let Pose { position, heading } = curve.start();
        Self::new(position, heading.direction(), curve.turn().radians(), curve.length_km())
    }
}

impl Sweep {
    pub fn new(from: Point, ahead: Point, turn: f64, length_km: f64) -> Self {
        if turn == 0.0 {
            let to = from + ahead * length_km;
            return Self { from, to, ahead, onward: ahead, turn, length_km };
        }
        let half = Point::from_angle(-turn / 2.0);
        let chord = half.rotate(ahead);
        let to = from + chord * (length_km * -half.y * 2.0 / turn);
        Self { from, to, ahead, onward: half.rotate(chord), turn, length_km }
    }

    pub fn straight(from: Point, to: Point) -> Self {
        Self::new(from, (to - from).normalize_or(Point::Y), 0.0, from.distance(to))
    }

    pub fn curve(&self) -> Curve {
        let start = Pose { position: self.from, heading: Heading::of(self.ahead) };
        Curve::new(start, Turn::from_radians(self.turn), self.length_km)
    }

    /// Its first part, up to a share.
    pub fn until(&self, share: f64) -> Self {
        Self::new(self.from, self.ahead, self.turn * share, self.length_km * share)
    }

    /// The ground within a distance of it, and a little more.
    pub fn strip(&self, km: f64) -> Strip {
        // No point of an arc is further than this from its chord.
        Strip::new(self.from, self.to, km + self.length_km * (self.turn.abs() / 8.0 + 1e-9))
    }

    fn curvature(&self) -> f64 {
        self.turn / self.length_km.max(f64::MIN_POSITIVE)
    }

    /// How far a point lies to the right of its whole circle, and the right-hand direction there.
    pub fn offset(&self, point: Point) -> (f64, Point) {
        let (apart, across, k) = (point - self.from, right(self.ahead), self.curvature());
        let normal = across - apart * k;
        let length = normal.length();
        let km = (2.0 * apart.dot(across) - k * apart.length_squared()) / (1.0 + length);
        (km, if length > 0.0 { normal / length } else { across })
    }

    fn is_abeam(&self, point: Point) -> bool {
        (point - self.from).dot(self.ahead) >= 0.0 && (point - self.to).dot(self.onward) <= 0.0
    }

    /// Its point that is nearest to another.
    pub fn nearest(&self, point: Point) -> Point {
        if self.is_abeam(point) {
            let (km, normal) = self.offset(point);
            point - normal * km
        } else if point.distance_squared(self.from) < point.distance_squared(self.to) {
            self.from
        } else {
            self.to
        }
    }

    /// Its point that is farthest from another.
    pub fn farthest(&self, point: Point) -> Point {
        let centre = self.from + right(self.ahead) / self.curvature();
        let opposite = (self.turn.abs() > STRAIGHT).then(|| self.nearest(2.0 * centre - point));
        let farther = |a: Point, b: Point| {
            if a.distance_squared(point) < b.distance_squared(point) { b } else { a }
        };
        opposite.into_iter().fold(farther(self.from, self.to), farther)
    }

    /// Where it comes nearest to an edge: its own point, then the edge's. They are one if it crosses.
    pub fn nearest_to_edge(&self, a: Point, b: Point) -> (Point, Point) {
        if let Some(point) = self.crossing(a, b) {
            return (point, point);
        }
        // Away from the ends of either, the two are nearest where they are parallel.
        let edge = b - a;
        let turns_past = self.ahead.perp_dot(edge) * self.onward.perp_dot(edge) <= 0.0;
        let parallel = (turns_past && self.turn.abs() > STRAIGHT).then(|| {
            let along = edge.normalize_or(self.ahead) * edge.dot(self.to - self.from).signum();
            self.from + right(self.ahead - along) / self.curvature()
        });
        let own =
            [self.to].into_iter().chain(parallel).map(|own| (own, nearest_on_edge(own, a, b)));
        let pairs = own.chain([a, b].map(|end| (self.nearest(end), end)));
        pairs.fold((self.from, nearest_on_edge(self.from, a, b)), |best, next| {
            if next.0.distance_squared(next.1) < best.0.distance_squared(best.1) {
                next
            } else {
                best
            }
        })
    }

    fn crossing(&self, a: Point, b: Point) -> Option<Point> {
        let (apart, edge, across, k) = (a - self.from, b - a, right(self.ahead), self.curvature());
        let square = -k * edge.length_squared();
        let half = edge.dot(across) - k * apart.dot(edge);
        let constant = 2.0 * apart.dot(across) - k * apart.length_squared();
        let q = -(half + (half * half - square * constant).sqrt().copysign(half));
        let on_edge = [q / square, constant / q].into_iter().filter(|t| (0.0..=1.0).contains(t));
        on_edge.map(|share| a + edge * share).find(|&point| self.is_abeam(point))
    }
}

/// A rectangle along a line, against which boxes are tested.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    middle: Point,
    /// Half of the box round it.
    half: Point,
    /// Across the line, and as long as it.
    normal: Point,
    /// Its half-width times that length.
    breadth: f64,
}

impl Strip {
    fn new(a: Point, b: Point, km: f64) -> Self {
        let (middle, half) = (a.midpoint(b), (b - a).abs() / 2.0 + km);
        Self { middle, half, normal: (b - a).perp(), breadth: km * a.distance(b) }
    }

    pub fn meets(&self, low: Point, high: Point) -> bool {
        let (apart, half) = (low.midpoint(high) - self.middle, (high - low) / 2.0);
        apart.abs().cmple(half + self.half).all()
            && apart.dot(self.normal).abs() <= half.dot(self.normal.abs()) + self.breadth
    }
}

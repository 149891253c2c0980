//! One constant-rate turn, and where it meets circles and edges.
//!
//! With half-curvature `k` and `u = tan(k s) / k`, the point `s` km along the arc lies
//! `u / (1 + k²u²)` ahead of the start and `k u² / (1 + k²u²)` to its right. Meeting a circle or a
//! line is then a quadratic in `u`, which stays well conditioned as the turn goes to zero.

use arrayvec::ArrayVec;

use super::{Heading, Point, Pose, Turn};

/// An arc of at most half a circle. Places on it are *shares*, from 0 at the start to 1 at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    start: Pose,
    turn: Turn,
    length_km: f64,
    ahead: Point,
    half_curvature: f64,
}

/// A stretch of a curve, in shares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Where the stretch begins.
    pub from: f64,
    pub to: f64,
}

/// Positive nodes and weights of eight-point Gauss-Legendre quadrature on `-1..1`.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

impl Curve {
    /// The arc that turns through `turn` in `length_km`.
    pub fn new(start: Pose, turn: Turn, length_km: f64) -> Self {
        let half_curvature = if length_km > 0.0 { turn.radians() / length_km / 2.0 } else { 0.0 };
        Self { start, turn, length_km, ahead: start.heading.direction(), half_curvature }
    }

    /// The curve that runs straight between two points.
    pub fn straight(from: Point, to: Point) -> Self {
        let start = Pose { position: from, heading: Heading::of(to - from) };
        Self::new(start, Turn::NONE, from.distance(to))
    }

    /// Where the curve begins.
    pub fn start(&self) -> Pose {
        self.start
    }

    /// Where the curve ends.
    pub fn end(&self) -> Pose {
        self.pose_at(1.0)
    }

    /// The whole change of heading.
    pub fn turn(&self) -> Turn {
        self.turn
    }

    pub fn length_km(&self) -> f64 {
        self.length_km
    }

    /// The pose at a share of the curve.
    pub fn pose_at(&self, share: f64) -> Pose {
        Pose { position: self.point_at(share), heading: self.start.heading + self.turn * share }
    }

    /// The position at a share of the curve.
    pub fn point_at(&self, share: f64) -> Point {
        let along_km = self.length_km * share;
        let half_turn = self.half_curvature * along_km;
        let (sin, cos) = half_turn.sin_cos();
        let chord_km = if half_turn == 0.0 { along_km } else { along_km * (sin / half_turn) };
        self.start.position + (self.ahead * cos - self.ahead.perp() * sin) * chord_km
    }

    /// The part between two shares, as a curve of its own.
    pub fn part(&self, from: f64, to: f64) -> Self {
        if from == 0.0 {
            return Self { turn: self.turn * to, length_km: self.length_km * to, ..*self };
        }
        Self::new(self.pose_at(from), self.turn * (to - from), self.length_km * (to - from))
    }

    /// The turn that would bend a curve of this start and length through `point`.
    pub fn turn_through(&self, point: Point) -> Turn {
        let local = self.local(point);
        Turn::from_radians(
            2.0 * local.y / local.length_squared().max(f64::MIN_POSITIVE) * self.length_km,
        )
    }

    /// The stretches that lie inside a circle, in order.
    pub fn spans_within(&self, centre: Point, radius_km: f64) -> ArrayVec<Span, 2> {
        let mut spans = ArrayVec::new();
        let local = self.local(centre);
        if local.length_squared() > (radius_km + self.length_km).powi(2) {
            return spans;
        }
        let (k, power) = (self.half_curvature, local.length_squared() - radius_km * radius_km);
        let square = 1.0 - 2.0 * k * local.y + k * k * power;
        // From a start on the circle itself, the direction of flight decides the side.
        let inside = if power == 0.0 {
            local.x > 0.0 || (local.x == 0.0 && square <= 0.0)
        } else {
            power < 0.0
        };
        let mut entered = inside.then_some(0.0);
        for share in self.shares_of_roots(square, local.x, power) {
            match entered.take() {
                Some(from) => spans.push(Span { from, to: share }),
                None => entered = Some(share),
            }
        }
        spans.extend(entered.map(|from| Span { from, to: 1.0 }));
        spans
    }

    /// The shares at which the curve crosses the edge from `a` to `b`, in order.
    pub fn crossings(&self, a: Point, b: Point) -> ArrayVec<f64, 2> {
        let (k, normal) = (self.half_curvature, (self.local(b) - self.local(a)).perp());
        let offset = normal.dot(self.local(a));
        let mut shares =
            self.shares_of_roots(offset * k * k - normal.y * k, normal.x / 2.0, offset);
        // The slack keeps a crossing at a corner from slipping between two edges.
        shares.retain(|&mut share| {
            let along = (self.point_at(share) - a).dot(b - a) / a.distance_squared(b);
            (-1e-9..=1.0 + 1e-9).contains(&along)
        });
        shares
    }

    /// The share at which the curve comes closest to a point.
    pub fn nearest_share(&self, point: Point) -> f64 {
        let (local, curvature) = (self.local(point), 2.0 * self.half_curvature);
        let abeam_km = match curvature {
            0.0 => local.x,
            _ => (curvature * local.x).atan2(1.0 - curvature * local.y) / curvature,
        };
        if abeam_km > 0.0 && abeam_km < self.length_km {
            abeam_km / self.length_km
        } else if self.point_at(1.0).distance_squared(point) < local.length_squared() {
            1.0
        } else {
            0.0
        }
    }

    /// The least distance between the curve and a point.
    pub fn distance_km(&self, point: Point) -> f64 {
        self.point_at(self.nearest_share(point)).distance(point)
    }

    /// The integral over a span's shares of depth inside a circle, as a share of its radius, and
    /// the least distance to its centre.
    pub fn depth_within(&self, span: Span, centre: Point, radius_km: f64) -> (f64, f64) {
        let range_km = |share| self.point_at(share).distance(centre);
        let depth = |share| 1.0 - range_km(share) / radius_km;
        let integral = |from: f64, to: f64| {
            let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
            let node =
                |(x, w): &(f64, f64)| w * (depth(middle - half * x) + depth(middle + half * x));
            GAUSS.iter().map(node).sum::<f64>() * half
        };
        // Depth has a kink where the curve passes over the centre, so the quadrature splits there.
        let (total, nearest_km) = match (span, self.nearest_share(centre)) {
            (Span { from, to }, nearest) if from < nearest && nearest < to => {
                (integral(from, nearest) + integral(nearest, to), range_km(nearest))
            }
            (Span { from, to }, _) => (integral(from, to), range_km(from).min(range_km(to))),
        };
        (total.max(0.0), nearest_km)
    }

    /// The integral along the curve, in km, of depth inside a circle as a share of its radius.
    pub fn depth_integral_km(&self, centre: Point, radius_km: f64) -> f64 {
        let spans = self.spans_within(centre, radius_km).into_iter();
        spans.map(|span| self.depth_within(span, centre, radius_km).0).sum::<f64>() * self.length_km
    }

    /// The south-west and north-east corners of a box that holds it.
    pub fn bounds(&self) -> (Point, Point) {
        let (start, end) = (self.start.position, self.point_at(1.0));
        // No point of an arc is further than this from its chord.
        let bulge = self.length_km * (self.turn.radians().abs() / 8.0 + 1e-9);
        (start.min(end) - bulge, start.max(end) + bulge)
    }

    /// A point as (ahead, right) of the start.
    fn local(&self, point: Point) -> Point {
        let offset = point - self.start.position;
        Point::new(offset.dot(self.ahead), offset.perp_dot(self.ahead))
    }

    /// The shares past the start, in order, at which `a u² - 2 b u + c = 0`.
    fn shares_of_roots(&self, a: f64, b: f64, c: f64) -> ArrayVec<f64, 2> {
        let discriminant = b * b - a * c;
        if discriminant <= 0.0 {
            return ArrayVec::new();
        }
        let q = b + discriminant.sqrt().copysign(b);
        let (first, second, k) = (q / a, c / q, self.half_curvature);
        [first.min(second), first.max(second)]
            .into_iter()
            .filter(|&u| u > 0.0)
            .map(|u| if k == 0.0 { u } else { (k * u).atan() / k } / self.length_km)
            .filter(|&share| share <= 1.0)
            .collect()
    }
}

/// The point between `a` and `b` that is nearest to `point`.
pub fn nearest_on_edge(point: Point, a: Point, b: Point) -> Point {
    a.lerp(
        b,
        ((point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0),
    )
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::world::Sweep;

    #[test]
    fn a_quarter_turn_ends_one_radius_ahead_and_aside() {
        let curve = Curve::new(
            Pose::new(0.0, 0.0, 0.0),
            Turn::from_degrees(90.0),
            10.0 * std::f64::consts::FRAC_PI_2,
        );
        assert!(curve.end().position.abs_diff_eq(Point::new(10.0, 10.0), 1e-12));
        assert_eq!(curve.end().heading.degrees(), 90.0);
        assert!((curve.turn_through(Point::new(10.0, 10.0)).degrees() - 90.0).abs() < 1e-9);
    }

    #[test]
    fn flying_over_the_centre_integrates_to_one_radius() {
        let curve = Curve::new(Pose::new(0.0, 0.0, 0.0), Turn::NONE, 27.0);
        assert!((curve.depth_integral_km(Point::new(0.0, 10.0), 0.01) - 0.01).abs() < 1e-9);
    }

    #[test]
    fn closed_forms_agree_with_fine_sampling() {
        const SAMPLES: usize = 4000;
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for case in 0..600 {
            let any = random.random_range(-180.0..180.0);
            let degrees = [0.0, 1e-9, 180.0, any, any, any][case % 6];
            let start = Pose::new(3.0, -4.0, random.random_range(0.0..360.0));
            let curve = Curve::new(start, Turn::from_degrees(degrees), 27.0);
            let mut point =
                || Point::new(random.random_range(-30.0..30.0), random.random_range(-30.0..30.0));
            let (centre, other) = (point(), point());
            let radius = random.random_range(1.0..40.0);

            let samples: Vec<_> =
                (0..SAMPLES).map(|i| curve.point_at((i as f64 + 0.5) / SAMPLES as f64)).collect();
            let mean = |f: &dyn Fn(f64) -> f64| {
                samples.iter().map(|p| f(p.distance(centre))).sum::<f64>() / SAMPLES as f64
            };
            let inside: f64 =
                curve.spans_within(centre, radius).iter().map(|span| span.to - span.from).sum();
            assert!((inside - mean(&|d| f64::from(d < radius))).abs() < 1e-3, "case {case}");
            let depth = 27.0 * mean(&|d| (1.0 - d / radius).max(0.0));
            assert!((curve.depth_integral_km(centre, radius) - depth).abs() < 1e-3, "case {case}");
            let least = samples.iter().map(|p| p.distance(centre)).fold(f64::INFINITY, f64::min);
            assert!((curve.distance_km(centre) - least).abs() < 0.01, "case {case}");

            let most = samples.iter().map(|p| p.distance(centre)).fold(0.0, f64::max);
            let sweep = Sweep::from(&curve);
            assert!((sweep.nearest(centre).distance(centre) - least).abs() < 0.01, "case {case}");
            assert!((sweep.farthest(centre).distance(centre) - most).abs() < 0.01, "case {case}");
            let to_edge = samples.iter().map(|&p| nearest_on_edge(p, centre, other).distance(p));
            let to_edge = to_edge.fold(f64::INFINITY, f64::min);
            let (own, edges) = sweep.nearest_to_edge(centre, other);
            assert!((own.distance(edges) - to_edge).abs() < 0.01, "case {case}");

            let side = |p: Point| (other - centre).perp_dot(p - centre) > 0.0;
            let beside = |p: Point| (p - centre).dot(p - other) < 0.0;
            let crossed = samples
                .windows(2)
                .filter(|pair| side(pair[0]) != side(pair[1]) && beside(pair[0]))
                .count();
            assert_eq!(curve.crossings(centre, other).len(), crossed, "case {case}");
        }
    }
}

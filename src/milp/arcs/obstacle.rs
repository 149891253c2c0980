//! Threats and zones as one kind of thing: something with a cost, and two ways round.

use std::f64::consts::TAU;

use itertools::Itertools;

use crate::world::{Curve, Keep, Point, Shape, Span, ThreatAt, Zone, nearest_on_edge};

/// The slope that a linear programme gives a step on the wrong side of a zone. Plans rank by [`Cost`].
pub const WRONG_SIDE_SLOPE: f64 = 1000.0;
/// The room, in steps, that a plan leaves beside a zone where it can, beyond the stand-off.
const ZONE_MARGIN: f64 = 0.06;
/// The cost of a step along a zone's very outline. It falls to nothing across the margin.
const MARGIN_COST: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub enum Obstacle<'a> {
    Threat(ThreatAt<'a>),
    Zone(&'a Zone),
}

/// Identity: two threats that are alike still cost twice.
impl PartialEq for Obstacle<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Threat(a), Self::Threat(b)) => a.id == b.id,
            (Self::Zone(a), Self::Zone(b)) => std::ptr::eq(a, b),
            _ => false,
        }
    }
}

impl Obstacle<'_> {
    pub fn threats(obstacles: &[Self]) -> Vec<Self> {
        obstacles.iter().copied().filter(|obstacle| matches!(obstacle, Self::Threat(_))).collect()
    }

    /// The distance from a point to its edge, negative on the wrong side.
    pub fn clearance_km(self, point: Point) -> f64 {
        match self {
            Self::Threat(threat) => threat.clearance_km(point),
            Self::Zone(zone) => zone.clearance_km(point),
        }
    }

    /// What it adds, in steps, to the cost of a leg.
    pub fn cost(self, leg: &Curve, step_km: f64, keep_km: f64) -> f64 {
        match self {
            Self::Threat(threat) => {
                threat.risk * leg.depth_integral_km(threat.centre, threat.radius_km) / step_km
            }
            Self::Zone(zone) => {
                let breached: f64 = zone.breaches(leg).iter().map(|s| s.to - s.from).sum();
                let crowded_km = crowding_km(zone, leg, keep_km + ZONE_MARGIN * step_km);
                (WRONG_SIDE_SLOPE * breached * leg.length_km() + MARGIN_COST * crowded_km) / step_km
            }
        }
    }

    /// The risk of one step spent at a point.
    pub fn risk_at(self, point: Point) -> f64 {
        match self {
            Self::Threat(t) => t.risk * (-t.clearance_km(point) / t.radius_km).max(0.0),
            Self::Zone(_) => 0.0,
        }
    }

    /// The stretch of a leg from where it first enters to where it last leaves.
    pub fn crossing(self, leg: &Curve) -> Option<Span> {
        let hull = |spans: &[Span]| Some(Span { from: spans.first()?.from, to: spans.last()?.to });
        match self {
            Self::Threat(threat) => hull(&leg.spans_within(threat.centre, threat.radius_km)),
            Self::Zone(zone) => hull(&zone.breaches(leg)),
        }
    }

    /// A point of it. A path that sweeps over this point has changed sides.
    pub fn anchor(self) -> Point {
        match self {
            Self::Threat(ThreatAt { centre, .. })
            | Self::Zone(&Zone { shape: Shape::Circle { centre, .. }, .. }) => centre,
            Self::Zone(Zone { shape: Shape::Polygon(corners), .. }) => {
                corners.first().copied().unwrap_or_default()
            }
        }
    }

    /// The two ways along its edge from near `entry` to near `exit`.
    pub fn ways_round(self, entry: Point, exit: Point, step_km: f64) -> [Vec<Point>; 2] {
        let mut ring = self.ring(entry, step_km);
        let edge_nearest = |ring: &[Point], point: Point| {
            let edges = ring.iter().zip(ring.iter().cycle().skip(1));
            (edges.map(|(&a, &b)| nearest_on_edge(point, a, b).distance(point)))
                .position_min_by(f64::total_cmp)
                .map_or(0, |edge| (edge + 1) % ring.len())
        };
        let first = edge_nearest(&ring, entry);
        ring.rotate_left(first);
        let mut other = ring.split_off(edge_nearest(&ring, exit));
        other.reverse();
        [ring, other]
    }

    /// Its outline, moved a little to the safe side. A circle's has an edge that faces `toward`, so
    /// that a mirrored field gets a mirrored plan.
    fn ring(self, toward: Point, step_km: f64) -> Vec<Point> {
        const SIDES: u32 = 20;
        let circle = |centre: Point, radius_km: f64| {
            let spoke = (toward - centre).normalize_or(Point::Y) * radius_km;
            let angle = |side: u32| TAU * (f64::from(side) + 0.5) / f64::from(SIDES);
            (0..SIDES).map(|side| centre + Point::from_angle(angle(side)).rotate(spoke)).collect()
        };
        let (outside, room_km) = (1.0 / (TAU / f64::from(2 * SIDES)).cos(), 0.3 * step_km);
        match self {
            Self::Threat(threat) => circle(threat.centre, threat.radius_km * outside),
            Self::Zone(zone) => match (&zone.shape, zone.keep) {
                (&Shape::Circle { centre, radius_km }, Keep::Out) => {
                    circle(centre, radius_km * outside + room_km / 2.0)
                }
                (&Shape::Circle { centre, radius_km }, Keep::In) => {
                    circle(centre, radius_km - room_km.min(radius_km / 2.0))
                }
                (Shape::Polygon(corners), keep) => {
                    let area: f64 = zone.shape.edges().map(|(a, b)| a.perp_dot(b)).sum();
                    let left = if (area > 0.0) == (keep == Keep::In) { room_km } else { -room_km };
                    let beside = |(&a, &b, &c): (&Point, &Point, &Point)| {
                        let along = (b - a).normalize_or_zero() + (c - b).normalize_or_zero();
                        b + along.normalize_or_zero().perp() * left
                    };
                    corners.iter().cycle().tuple_windows().take(corners.len()).map(beside).collect()
                }
            },
        }
    }
}

/// The integral along a leg of how far it is into a zone's margin, as a share of the margin. It goes
/// on growing past the outline, which gives a path on the wrong side a slope to follow out.
fn crowding_km(zone: &Zone, leg: &Curve, margin_km: f64) -> f64 {
    let (length_km, into_km) = (leg.length_km(), margin_km - zone.clearance_km(leg.point_at(0.5)));
    if length_km <= margin_km || into_km.abs() >= length_km / 2.0 {
        return length_km * into_km.max(0.0) / margin_km;
    }
    crowding_km(zone, &leg.part(0.0, 0.5), margin_km)
        + crowding_km(zone, &leg.part(0.5, 1.0), margin_km)
}

//! Obstacles as discs, and what it costs to fly past or through them. Costs are in kilometres.

use std::f64::consts::TAU;

use super::outline;
use crate::world::{
    Curve, Environment, HazardId, Point, Segment, Snapshot, ThreatAt, Waypoint, Zone, assess,
};

/// The room left round a zone, in the tree's units of distance.
const ZONE_MARGIN: f64 = 0.25;
/// What a kilometre at a zone's very outline costs, rising from nothing at the margin's edge.
const MARGIN_RISK: f64 = 2.0;
/// What crossing a zone costs, in the tree's units: more than any way round.
const BREACH_COST: f64 = 1e6;
/// A ring's cost is tabulated in this many sectors.
const SECTORS: usize = 32;

/// A circle that the way can bend round: a threat, a zone's corner or circle with its margin, or a
/// gate of no size through which to enter whatever covers the waypoint.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub obstacle: HazardId,
    pub centre: Point,
    pub radius: f64,
    pub risk: f64,
}

impl Disc {
    /// The discs of one obstacle, for a flight to `goal`, and its outline as they follow it if it is a zone.
    pub fn of(
        obstacle: HazardId,
        field: Snapshot,
        goal: &Waypoint,
        unit_km: f64,
    ) -> (Vec<Self>, Option<Zone>) {
        let (mut discs, zone) = match obstacle {
            HazardId::Threat(_) => {
                let disc = |ThreatAt { centre, radius_km: radius, risk, .. }| Self {
                    obstacle,
                    centre,
                    radius,
                    risk,
                };
                (Vec::from_iter(field.threat(obstacle).map(disc)), None)
            }
            HazardId::Zone(i) => {
                let (zone, error_km) = outline::simplified(&field.zones()[i], unit_km);
                let disc = |(centre, solid): (Point, f64)| {
                    // The margin gives way to a waypoint that lies within it.
                    let room = goal.position.distance(centre) - solid;
                    let margin =
                        (ZONE_MARGIN * unit_km + error_km).min(0.99 * room).max(0.02 * unit_km);
                    let radius = solid + margin;
                    Self { obstacle, centre, radius, risk: MARGIN_RISK * radius / margin }
                };
                (outline::corners(&zone).into_iter().map(disc).collect(), Some(zone))
            }
        };
        let covering =
            discs.iter().find(|disc| disc.centre.distance(goal.position) < disc.radius).copied();
        discs.extend(covering.map(|disc| {
            let outward = (goal.position - disc.centre).normalize_or(Point::Y);
            Self {
                centre: disc.centre + outward * (disc.radius + 0.5 * unit_km),
                radius: 0.0,
                risk: 0.0,
                obstacle,
            }
        }));
        (discs, zone)
    }

    /// Risk times depth, integrated along a straight line.
    fn line_risk(&self, from: Point, direction: Point, length: f64) -> f64 {
        let offset = self.centre - from;
        let (abeam, miss_squared) = (offset.dot(direction), offset.perp_dot(direction).powi(2));
        let half_chord_squared = self.radius * self.radius * (1.0 - 1e-9) - miss_squared;
        if half_chord_squared <= 0.0 {
            return 0.0;
        }
        let (a, b) = (
            (-abeam).max(-half_chord_squared.sqrt()),
            (length - abeam).min(half_chord_squared.sqrt()),
        );
        if a >= b {
            return 0.0;
        }
        let (range_a, range_b) = ((miss_squared + a * a).sqrt(), (miss_squared + b * b).sqrt());
        let over_centre = miss_squared < 1e-9 * self.radius * self.radius;
        let log_term =
            if over_centre { 0.0 } else { miss_squared * ((b + range_b) / (a + range_a)).ln() };
        self.risk * (b - a - (b * range_b - a * range_a + log_term) / (2.0 * self.radius)).max(0.0)
    }
}

/// The obstacles in view.
#[derive(Debug)]
pub struct Terrain {
    pub discs: Vec<Disc>,
    /// What crossing a zone costs.
    pub breach_cost: f64,
    pub unit_km: f64,
    /// The zones in view, and no threats.
    zones: Environment,
    /// For each disc, the cost of going anticlockwise round it from due east to each sector's end.
    rims: Vec<[f64; SECTORS + 1]>,
}

impl Terrain {
    pub fn new(discs: Vec<Disc>, zones: Vec<Zone>, unit_km: f64) -> Self {
        let mut terrain = Self {
            discs,
            unit_km,
            breach_cost: BREACH_COST * unit_km,
            zones: Environment::new(Vec::new(), zones),
            rims: Vec::new(),
        };
        let middles: [_; SECTORS] =
            std::array::from_fn(|i| Point::from_angle((i as f64 + 0.5) * TAU / SECTORS as f64));
        terrain.rims = (0..terrain.discs.len()).map(|disc| terrain.rim(disc, &middles)).collect();
        terrain
    }

    fn rim(&self, index: usize, middles: &[Point; SECTORS]) -> [f64; SECTORS + 1] {
        let disc = self.discs[index];
        let length = disc.radius * TAU / SECTORS as f64;
        let mut costs = [length; SECTORS];
        for (_, other) in self.discs.iter().enumerate().filter(|&(i, _)| i != index) {
            if other.centre.distance_squared(disc.centre) < (other.radius + disc.radius).powi(2)
                && other.risk > 0.0
            {
                for (cost, &outward) in costs.iter_mut().zip(middles) {
                    let depth = 1.0
                        - (disc.centre + outward * disc.radius).distance(other.centre)
                            / other.radius;
                    *cost += length * other.risk * depth.max(0.0);
                }
            }
        }
        let mut rim = [0.0; SECTORS + 1];
        for (i, &outward) in middles.iter().enumerate() {
            let from = disc.centre + outward * disc.radius - outward.perp() * length / 2.0;
            rim[i + 1] = rim[i] + costs[i] + self.crossing_cost(from, outward.perp(), length);
        }
        rim
    }

    /// The cost of going anticlockwise round a disc from due east to the angle `polar`.
    pub fn rim_cost(&self, disc: usize, polar: f64) -> f64 {
        let turns = polar / TAU;
        let place = (turns - turns.floor()) * SECTORS as f64;
        let (rim, sector) = (&self.rims[disc], (place as usize).min(SECTORS - 1));
        rim[sector] + (rim[sector + 1] - rim[sector]) * (place - sector as f64)
    }

    /// The cost of going once round a disc.
    pub fn lap_cost(&self, disc: usize) -> f64 {
        self.rims[disc][SECTORS]
    }

    /// What a straight line costs beyond its length: infinite as soon as that is seen to pass `most`.
    pub fn line_risk(&self, from: Point, direction: Point, length: f64, most: f64) -> f64 {
        let add = |sum: f64, disc: &Disc| {
            Some(sum + disc.line_risk(from, direction, length)).filter(|&sum| sum <= most)
        };
        self.discs
            .iter()
            .try_fold(0.0, add)
            .map_or(f64::INFINITY, |soft| soft + self.crossing_cost(from, direction, length))
    }

    fn crossing_cost(&self, from: Point, direction: Point, length: f64) -> f64 {
        if self.zones.zones().is_empty() {
            return 0.0;
        }
        let line = Segment {
            from_s: 0.0,
            to_s: length,
            curve: Curve::straight(from, from + direction * length),
        };
        match assess(&[line], &self.zones, 1.0).wrong_side_s() {
            0.0 => 0.0,
            // Where it must cross, the shortest crossing is best.
            km => self.breach_cost + 100.0 * km,
        }
    }
}

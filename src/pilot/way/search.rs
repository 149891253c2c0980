//! The search for the cheapest taut lines to one waypoint. Angles here are radians anticlockwise
//! from east.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::disc::{Disc, Terrain};
use crate::world::{Point, Waypoint};

/// The most discs in one search.
pub const MAX_DISCS: usize = 128;
/// Past this many discs a search is crowded: a ring keeps only its few cheapest exits, and a line from
/// one ring to another may take only so many units of risk. That bounds the work, and loses little.
const CROWDED: usize = 32;
const CROWDED_EXITS: usize = 3;
const CROWDED_RISK: f64 = 3.0;

/// A disc and a sense of going round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ring(usize);

impl Ring {
    pub fn disc(self) -> usize {
        self.0 / 2
    }

    /// 1 for anticlockwise, with the disc on the left, and -1 for clockwise.
    pub fn sense(self) -> f64 {
        if self.0.is_multiple_of(2) { 1.0 } else { -1.0 }
    }
}

/// A straight piece of a way, and how the way goes on from its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Straight {
    pub from: Point,
    pub direction: Point,
    pub length: f64,
    /// The ring that it joins, and the exit by which to leave that. None if it ends at the waypoint.
    pub onto: Option<(Ring, usize)>,
    /// The cost from its start to the waypoint.
    pub cost: f64,
}

impl Straight {
    pub fn end(&self) -> Point {
        self.from + self.direction * self.length
    }
}

/// A place worth leaving a ring.
#[derive(Clone, Copy, Debug)]
struct Exit {
    rim_cost: f64,
    straight: Straight,
}

/// The cheapest ways to one waypoint from anywhere.
#[derive(Debug)]
pub struct Ways {
    terrain: Terrain,
    goal: Point,
    goal_radius: f64,
    /// For each ring, its exits, cheapest first.
    exits: Vec<Vec<Exit>>,
}

impl Ways {
    /// Dijkstra's search from the waypoint backwards. A line's risk is worked out only when its
    /// length alone would make it the next best.
    pub(super) fn search(terrain: Terrain, goal: &Waypoint) -> Self {
        let exits = vec![Vec::new(); 2 * terrain.discs.len()];
        let mut ways = Self { terrain, goal: goal.position, goal_radius: goal.radius_km, exits };
        let rings = (0..ways.exits.len()).map(Ring);
        // Costs are never negative, so their bits sort as they do.
        let mut queue = BinaryHeap::new();
        let mut found = Vec::new();
        let (most_exits, most_risk) = match ways.size() > CROWDED {
            true => (CROWDED_EXITS, CROWDED_RISK * ways.terrain.unit_km),
            false => (usize::MAX, f64::INFINITY),
        };
        let is_full = |ways: &Self, ring: Ring| ways.exits[ring.0].len() >= most_exits;
        for ring in rings.clone() {
            if let Some(straight) = ways.to_goal(ways.circle(ring)) {
                queue.push(Reverse((straight.cost.to_bits(), found.len(), false)));
                found.push((ring, ways.exit(ring, straight)));
            }
        }
        while let Some(Reverse((_, index, risk_counted))) = queue.pop() {
            let (ring, exit) = &mut found[index];
            if is_full(&ways, *ring)
                || ways.onward(*ring, exit.rim_cost).0 <= exit.straight.cost + 1e-9
            {
                continue;
            }
            if !risk_counted {
                let most = exit.straight.onto.map_or(f64::INFINITY, |_| most_risk);
                exit.straight = ways.with_risk(exit.straight, most);
                if exit.straight.cost.is_finite() {
                    queue.push(Reverse((exit.straight.cost.to_bits(), index, true)));
                }
                continue;
            }
            let (ring, exit) = (*ring, *exit);
            ways.exits[ring.0].push(exit);
            for other in
                rings.clone().filter(|&other| other.disc() != ring.disc() && !is_full(&ways, other))
            {
                let (from, to) = (ways.circle(other), ways.circle(ring));
                let Some(straight) = tangent(from, to).or_else(|| crossover(from, to)) else {
                    continue;
                };
                let cost = straight.length
                    + ways.arc_cost(ring, ways.rim_cost(ring, straight.end()), &exit);
                let onto = Some((ring, ways.exits[ring.0].len() - 1));
                let earlier = ways.exit(other, Straight { onto, cost, ..straight });
                if cost + 1e-9 < ways.onward(other, earlier.rim_cost).0 {
                    queue.push(Reverse((cost.to_bits(), found.len(), false)));
                    found.push((other, earlier));
                }
            }
        }
        ways
    }

    /// The cheapest way from a place, counting the distance lost in turning on to it from the
    /// direction `nose`.
    pub(super) fn first_straight(&self, here: Point, nose: Point, turn_radius_km: f64) -> Straight {
        let with_turning = |straight: Straight| {
            let off = nose.dot(straight.direction).clamp(-1.0, 1.0);
            // Close to the angle minus its sine, with no trigonometry.
            straight.cost
                + turn_radius_km
                    * (1.0 - off)
                    * (1.0 - off).sqrt()
                    * (0.47 + 0.16 * (1.0 - off).powi(2))
        };
        let on_goal = Straight { from: here, direction: nose, length: 0.0, onto: None, cost: 0.0 };
        let direct = self.with_risk(self.to_goal((here, 0.0)).unwrap_or(on_goal), f64::INFINITY);
        if direct.cost <= direct.length {
            return direct;
        }
        let (mut best, mut best_cost) = (direct, with_turning(direct));

        let mut hopeful: ArrayVec<(f64, Ring, Straight), { 2 * MAX_DISCS }> = ArrayVec::new();
        for (ring, exits) in self.exits.iter().enumerate() {
            let (ring, Some(cheapest)) = (Ring(ring), exits.first()) else { continue };
            let straight =
                tangent((here, 0.0), self.circle(ring)).unwrap_or_else(|| self.way_out(here, ring));
            let onward =
                cheapest.straight.cost.max(straight.end().distance(self.goal) - self.goal_radius);
            let bound = with_turning(Straight { cost: straight.length + onward, ..straight });
            if bound < best_cost {
                hopeful.push((bound, ring, straight));
            }
        }
        hopeful.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.0.cmp(&b.1.0)));
        for (bound, ring, straight) in hopeful {
            if bound >= best_cost {
                break;
            }
            let (onward, exit) = self.onward(ring, self.rim_cost(ring, straight.end()));
            let straight =
                Straight { onto: Some((ring, exit)), cost: straight.length + onward, ..straight };
            if with_turning(straight) < best_cost {
                let straight = self.with_risk(straight, best_cost - straight.cost);
                if with_turning(straight) < best_cost {
                    (best, best_cost) = (straight, with_turning(straight));
                }
            }
        }
        best
    }

    /// The number of discs in view, which is what [`Self::first_straight`] costs.
    pub fn size(&self) -> usize {
        self.terrain.discs.len()
    }

    pub fn goal(&self) -> Point {
        self.goal
    }

    pub(super) fn disc(&self, ring: Ring) -> &Disc {
        &self.terrain.discs[ring.disc()]
    }

    /// Whether a cost is so far above the straight distance that it must include crossing a zone.
    pub(super) fn crosses_zone(&self, straight: &Straight) -> bool {
        straight.cost - straight.from.distance(self.goal) > self.terrain.breach_cost / 50.0
    }

    /// The straight piece that leaves a ring by one of its exits.
    pub(super) fn leaving(&self, (ring, exit): (Ring, usize)) -> Straight {
        self.exits[ring.0][exit].straight
    }

    /// A ring's centre and radius, the radius negative for clockwise.
    fn circle(&self, ring: Ring) -> (Point, f64) {
        (self.disc(ring).centre, self.disc(ring).radius * ring.sense())
    }

    fn to_goal(&self, circle: (Point, f64)) -> Option<Straight> {
        let straight = tangent(circle, (self.goal, 0.0))?;
        let length = (straight.length - self.goal_radius).max(0.0);
        Some(Straight { length, cost: length, ..straight })
    }

    fn with_risk(&self, straight: Straight, most: f64) -> Straight {
        let risk = self.terrain.line_risk(straight.from, straight.direction, straight.length, most);
        Straight { cost: straight.cost + risk, ..straight }
    }

    fn exit(&self, ring: Ring, straight: Straight) -> Exit {
        Exit { rim_cost: self.rim_cost(ring, straight.from), straight }
    }

    fn rim_cost(&self, ring: Ring, place: Point) -> f64 {
        self.terrain.rim_cost(ring.disc(), (place - self.disc(ring).centre).to_angle())
    }

    /// The cost to the waypoint from a place on a ring, by way of one exit.
    fn arc_cost(&self, ring: Ring, rim_cost: f64, exit: &Exit) -> f64 {
        let arc = ring.sense() * (exit.rim_cost - rim_cost);
        exit.straight.cost + if arc < 0.0 { arc + self.terrain.lap_cost(ring.disc()) } else { arc }
    }

    /// The least cost to the waypoint from a place on a ring, and the exit that gives it.
    fn onward(&self, ring: Ring, rim_cost: f64) -> (f64, usize) {
        let costs =
            self.exits[ring.0].iter().map(|exit| self.arc_cost(ring, rim_cost, exit)).zip(0..);
        costs.fold((f64::INFINITY, 0), |best, next| if next.0 < best.0 { next } else { best })
    }

    /// The line on to a ring from inside it. Risk bends the cheapest path as a lens bends light, so
    /// Snell's law gives its angle: along the rim when barely inside, and outward when deep.
    fn way_out(&self, here: Point, ring: Ring) -> Straight {
        let disc = self.disc(ring);
        let (outward, range) =
            ((here - disc.centre).normalize_or(Point::NEG_X), here.distance(disc.centre));
        let index = 1.0 + disc.risk * (1.0 - range / disc.radius);
        let sin = (disc.radius / (index * range)).min(1.0);
        let cos = (1.0 - sin * sin).sqrt();
        let length =
            ((disc.radius.powi(2) - (range * sin).powi(2)).max(0.0).sqrt() - range * cos).max(0.0);
        let direction = outward * cos + outward.perp() * sin * ring.sense();
        Straight { from: here, direction, length, onto: None, cost: length }
    }
}

/// The line that leaves one circle and joins another, each in the sense that its radius's sign gives.
fn tangent((from, from_radius): (Point, f64), (to, to_radius): (Point, f64)) -> Option<Straight> {
    let (apart, shift) = (to - from, to_radius - from_radius);
    let length_squared = apart.length_squared() - shift * shift;
    (length_squared > 0.0).then(|| {
        let length = length_squared.sqrt();
        let direction = (apart * length - apart.perp() * shift) / apart.length_squared();
        Straight {
            from: from - direction.perp() * from_radius,
            direction,
            length,
            onto: None,
            cost: length,
        }
    })
}

/// The step from one circle on to another that overlaps it and turns the other way: how a way slips
/// between two threats that meet. It is where the first circle comes out of the second.
fn crossover((from, from_radius): (Point, f64), (to, to_radius): (Point, f64)) -> Option<Straight> {
    let (towards, apart) = (to - from).normalize_and_length();
    let along = (apart * apart + from_radius * from_radius - to_radius * to_radius) / (2.0 * apart);
    (from_radius * to_radius < 0.0 && along.abs() < from_radius.abs()).then(|| {
        let spoke = towards * along
            + towards.perp()
                * (from_radius * from_radius - along * along).sqrt().copysign(from_radius);
        Straight {
            from: from + spoke,
            direction: spoke.perp() / from_radius,
            length: 0.0,
            onto: None,
            cost: 0.0,
        }
    })
}

//! A list of turns flown with the real motion, and its cost against a chosen set of obstacles.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::obstacle::{Obstacle, WRONG_SIDE_SLOPE};
use crate::milp::line::{self, Goal};
use crate::plan::Terrain;
use crate::world::{
    Aircraft, Cost, Curve, Point, Pose, Situation, Snapshot, ThreatAt, Turn, assess,
};

/// The weight on the square of each turn in radians: the paper's γ. Time alone is least when each
/// turn overshoots and the next corrects it. A twelfth is just enough to end that weaving.
pub const EFFORT: f64 = 1.0 / 12.0;
/// The cost of each step by which a candidate misses its goal.
pub const MISS_COST: f64 = 12.0;
/// Plans aim for this share of the goal's radius, so that rounding cannot make them miss.
pub const AIM: f64 = 0.97;
/// The radius, in steps, of a goal that is only a point on the way.
pub const PASSING_RADIUS: f64 = 0.5;

/// What every node of one search shares.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub aircraft: Aircraft,
    pub start: Pose,
    /// For the times that the wind and the speed give.
    pub now: &'a Situation<'a>,
    pub field: Snapshot<'a>,
    /// The longest way that is flown. The rest of a longer one stays a polyline.
    pub reach_km: f64,
    /// Zones weigh this many times more than usual, to outweigh threats of more than the usual risk.
    pub zone_weight: f64,
    pub exit: Option<&'a Exit<'a>>,
    /// For the room kept from zones, and the sides that are closed on the way to this waypoint.
    pub terrain: &'a Terrain<'a>,
    pub waypoint: Point,
}

#[derive(Clone)]
pub struct Candidate {
    pub turns: Vec<Turn>,
    /// One leg a turn. The last is cut short where it arrives, or comes nearest.
    pub legs: Vec<Curve>,
    pub goal: Goal,
    /// The way on from the goal, if that is only a point on the way.
    pub beyond: Vec<Point>,
    /// The legs after it arrives, if the task has an [`Exit`].
    pub way_out: Vec<Curve>,
}

impl<'a> Task<'a> {
    /// The obstacles within a step of a path, each once.
    pub fn obstacles_near(&self, path: impl Iterator<Item = Curve>) -> Vec<Obstacle<'a>> {
        let (mut threats, mut zones) = (BTreeMap::new(), BTreeMap::new());
        for leg in path {
            let (middle, reach_km) = (leg.point_at(0.5), leg.length_km() / 2.0 + self.step_km());
            let beside = |t: &ThreatAt| leg.distance_km(t.centre) < t.radius_km + self.step_km();
            threats.extend(
                self.field.threats_near(middle, reach_km).filter(beside).map(|t| (t.id, t)),
            );
            let near = self.field.environment.zones_near(middle, reach_km);
            zones.extend(near.filter(|(_, zone)| zone.clearance_km(middle) <= reach_km));
        }
        let threats = threats.into_values().map(Obstacle::Threat);
        threats.chain(zones.into_values().map(Obstacle::Zone)).collect()
    }

    pub fn step_km(&self) -> f64 {
        self.aircraft.step_km()
    }

    /// Flies the turns to the goal, going straight on for a little if they fall short.
    pub fn fly(&self, turns: &[Turn], goal: Goal, beyond: &[Point]) -> Candidate {
        let (mut legs, mut arrival) = (Vec::new(), None);
        for leg in self.aircraft.curves(self.start, turns.iter().copied().chain([Turn::NONE; 2])) {
            arrival = leg.spans_within(goal.centre, AIM * goal.radius_km).first().map(|s| s.from);

            legs.push(leg);
            if arrival.is_some() {
                break;
            }
        }
        if arrival.is_none() {
            let late = turns.len().saturating_sub(3);
            let misses = legs.iter().skip(late).map(|leg| leg.distance_km(goal.centre));
            legs.truncate(late + misses.position_min_by(f64::total_cmp).unwrap_or(0) + 1);
        }
        let turns = legs.iter().map(Curve::turn).collect();
        let mut way_out = Vec::new();
        if let Some(last) = legs.last_mut() {
            let share = arrival.unwrap_or_else(|| last.nearest_share(goal.centre));
            if beyond.is_empty() {
                way_out = self.way_out(last.part(share, 1.0));
            }
            *last = last.part(0.0, share);
        }
        Candidate { turns, legs, goal, beyond: beyond.to_vec(), way_out }
    }

    /// The time, the risk of these obstacles alone, and the price of any miss.
    pub fn cost(&self, candidate: &Candidate, obstacles: &[Obstacle]) -> f64 {
        let legs = candidate.all_legs().map(|leg| self.leg_cost(&leg, obstacles));
        legs.sum::<f64>() + MISS_COST * candidate.miss_km(AIM) / self.step_km()
    }

    /// What the linear programmes minimise: cost, effort and the way out.
    pub fn merit(&self, candidate: &Candidate, obstacles: &[Obstacle]) -> f64 {
        let effort = (candidate.turns.iter().zip(&candidate.legs))
            .map(|(turn, leg)| EFFORT * turn.radians() * leg.turn().radians());
        self.cost(candidate, obstacles) + effort.sum::<f64>() + self.exit_cost(candidate)
    }

    pub fn leg_cost(&self, leg: &Curve, obstacles: &[Obstacle]) -> f64 {
        leg.length_km() / self.step_km() + self.risk(leg, obstacles)
    }

    pub fn risk(&self, leg: &Curve, obstacles: &[Obstacle]) -> f64 {
        let weight = |o: &Obstacle| if let Obstacle::Zone(_) = o { self.zone_weight } else { 1.0 };
        obstacles
            .iter()
            .map(|o| weight(o) * o.cost(leg, self.step_km(), self.terrain.scale.keep_km))
            .sum()
    }

    /// The true cost of some legs from the start, and their steps on the wrong side of zones.
    pub fn true_cost(&self, legs: impl Iterator<Item = Curve>) -> (Cost, f64) {
        let trajectory = self.now.trajectory(legs);
        let assessment = assess(&trajectory, &self.field, self.aircraft.step_s);
        (assessment.cost(), assessment.wrong_side_s() / self.aircraft.step_s)
    }

    /// The order of merit between finished plans. A crossing on the way out counts for half of one
    /// on the way, since a later plan may yet avoid it.
    pub fn rank(&self, candidate: &Candidate) -> Cost {
        let (cost, wrong_side) = self.true_cost(candidate.all_legs());
        let (exit, _) = self.true_cost(candidate.way_out.iter().copied());
        let miss = MISS_COST * candidate.miss_km(1.0) / self.step_km();
        let steps = cost.steps + miss + WRONG_SIDE_SLOPE * self.zone_weight * wrong_side;
        let is_closed = candidate
            .all_legs()
            .any(|leg| self.terrain.closed_side(&(&leg).into(), self.waypoint).is_some());
        Cost {
            crossings: 2 * (cost.crossings + u32::from(is_closed)) + exit.crossings.min(1),
            steps,
        }
    }

    /// The candidate itself if it arrives, or else its best ending by pursuit of the goal.
    pub fn finish(&self, candidate: &Candidate) -> Candidate {
        if candidate.miss_km(1.0) == 0.0 {
            return candidate.clone();
        }
        let goal = candidate.goal;
        let ending = |kept: usize| {
            let opening = &candidate.turns[..kept];
            let turns = line::pursuit(self.aircraft, self.start, opening, &[goal.centre], goal)
                .collect_vec();
            self.fly(&turns, goal, &candidate.beyond)
        };
        let count = candidate.turns.len();
        cheapest((count.saturating_sub(3)..count).map(ending), |ending| self.rank(ending))
            .unwrap_or_else(|| candidate.clone())
    }
}

impl Candidate {
    /// The legs flown, then the way beyond.
    pub fn all_legs(&self) -> impl Iterator<Item = Curve> {
        self.legs.iter().copied().chain(line::legs(&self.beyond))
    }

    /// Whether the two turn the same way round in all, and are still together after three legs.
    pub fn opens_like(&self, other: &Self) -> bool {
        let total =
            |candidate: &Self| candidate.legs.iter().map(|leg| leg.turn().degrees()).sum::<f64>();
        let together = |(a, b): (&Curve, &Curve)| {
            a.start().position.distance(b.start().position) < 1.5 * self.legs[0].length_km()
        };
        (total(self) - total(other)).abs() <= 180.0
            && self.legs.iter().zip(&other.legs).nth(3).is_none_or(together)
    }

    /// The angle in radians through which it goes round a point. Its two sides differ by a circle.
    pub fn sweep_about(&self, point: Point) -> f64 {
        let corners = self.all_legs().flat_map(|leg| [leg.point_at(0.0), leg.point_at(0.5)]);
        let spokes = corners.chain([self.end()]).map(|corner| corner - point);
        spokes.tuple_windows().map(|(a, b)| a.perp_dot(b).atan2(a.dot(b))).sum()
    }

    /// The centre of the last circle to reach.
    pub fn end(&self) -> Point {
        self.beyond.last().copied().unwrap_or(self.goal.centre)
    }

    /// The distance by which it ends outside a share of the goal's radius.
    fn miss_km(&self, share: f64) -> f64 {
        let end_km =
            self.legs.last().map_or(0.0, |leg| leg.point_at(1.0).distance(self.goal.centre));
        (end_km - share * self.goal.radius_km).max(0.0)
    }
}

/// The first item of least cost, each cost being worked out once.
pub fn cheapest<T, C: PartialOrd>(
    items: impl Iterator<Item = T>,
    cost: impl Fn(&T) -> C,
) -> Option<T> {
    let costed = items.map(|item| (cost(&item), item));
    costed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, item)| item)
}

/// The zones beside a waypoint, and the waypoint after it.
pub struct Exit<'a> {
    pub zones: Vec<Obstacle<'a>>,
    pub next: Goal,
}

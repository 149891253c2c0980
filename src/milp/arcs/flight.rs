//! A list of turns flown with the real motion, and its cost against a chosen set of obstacles.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::exit::Exit;
use super::obstacle::{BREACH_COST, Obstacle};
use crate::milp::line::{self, Goal};
use crate::world::{Aircraft, Field, Leg, Point, Pose, Threat, Turn};

/// The weight on the square of each turn in radians: the paper's γ. Time alone is least when each
/// turn overshoots and the next corrects it. A twelfth is just enough to end that weaving.
pub const EFFORT: f64 = 1.0 / 12.0;
/// The cost of each step by which a flight misses its goal.
pub const MISS_COST: f64 = 12.0;
/// Plans aim for this share of the goal's radius, so that rounding cannot make them miss.
pub const AIM: f64 = 0.97;

/// What every node of one search shares.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub aircraft: Aircraft,
    pub start: Pose,
    pub field: &'a Field,
    /// The longest way that is flown. The rest of a longer one stays a polyline.
    pub reach_km: f64,
    /// Zones weigh this many times more than usual, to outweigh threats of more than the usual risk.
    pub zone_weight: f64,
    pub exit: Option<&'a Exit<'a>>,
}

#[derive(Clone)]
pub struct Flight {
    pub turns: Vec<Turn>,
    /// One leg a turn. The last is cut short where it arrives, or comes nearest.
    pub legs: Vec<Leg>,
    pub goal: Goal,
    /// The way on from the goal, if that is only a point on the way.
    pub beyond: Vec<Point>,
    /// The legs after it arrives, if the task has an [`Exit`].
    pub way_out: Vec<Leg>,
}

impl<'a> Task<'a> {
    /// The obstacles within a step of a path, each once.
    pub fn obstacles_near(&self, path: impl Iterator<Item = Leg>) -> Vec<Obstacle<'a>> {
        let (mut threats, mut zones) = (BTreeMap::new(), BTreeMap::new());
        for leg in path {
            let (middle, reach_km) = (leg.point_at(0.5), leg.length_km() / 2.0 + self.step_km());
            let beside = |t: &Threat| leg.distance_km(t.centre) < t.radius_km + self.step_km();
            threats.extend(self.field.threats_near(middle, reach_km).filter(|(_, t)| beside(t)));
            let near = self.field.zones_near(middle, reach_km);
            zones.extend(near.filter(|(_, zone)| zone.clearance_km(middle) <= reach_km));
        }
        let threats = threats.into_values().map(Obstacle::Threat);
        threats.chain(zones.into_values().map(Obstacle::Zone)).collect()
    }

    pub fn step_km(&self) -> f64 {
        self.aircraft.step_km()
    }

    /// Flies the turns to the goal, going straight on for a little if they fall short.
    pub fn fly(&self, turns: &[Turn], goal: Goal, beyond: &[Point]) -> Flight {
        let (mut legs, mut pose, mut arrival) = (Vec::new(), self.start, None);
        for &turn in turns.iter().chain(&[Turn::NONE; 2]) {
            let leg = self.aircraft.leg(pose, turn);
            arrival = leg.spans_within(goal.centre, AIM * goal.radius_km).first().map(|s| s.from);
            pose = leg.end();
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
        let turns = legs.iter().map(Leg::turn).collect();
        let mut way_out = Vec::new();
        if let Some(last) = legs.last_mut() {
            let share = arrival.unwrap_or_else(|| last.nearest_share(goal.centre));
            if beyond.is_empty() {
                way_out = self.way_out(last.part(share, 1.0));
            }
            *last = last.part(0.0, share);
        }
        Flight { turns, legs, goal, beyond: beyond.to_vec(), way_out }
    }

    /// The time, the risk of these obstacles alone, and the price of any miss.
    pub fn cost(&self, flight: &Flight, obstacles: &[Obstacle]) -> f64 {
        let legs = flight.all_legs().map(|leg| self.leg_cost(&leg, obstacles));
        legs.sum::<f64>() + MISS_COST * flight.miss_km(AIM) / self.step_km()
    }

    /// What the linear programmes minimise: cost, effort and the way out.
    pub fn merit(&self, flight: &Flight, obstacles: &[Obstacle]) -> f64 {
        let effort = (flight.turns.iter().zip(&flight.legs))
            .map(|(turn, leg)| EFFORT * turn.radians() * leg.turn().radians());
        self.cost(flight, obstacles) + effort.sum::<f64>() + self.exit_cost(flight)
    }

    pub fn leg_cost(&self, leg: &Leg, obstacles: &[Obstacle]) -> f64 {
        leg.length_km() / self.step_km() + self.risk(leg, obstacles)
    }

    pub fn risk(&self, leg: &Leg, obstacles: &[Obstacle]) -> f64 {
        let weight = |o: &Obstacle| if let Obstacle::Zone(_) = o { self.zone_weight } else { 1.0 };
        obstacles.iter().map(|o| weight(o) * o.cost(leg, self.step_km())).sum()
    }

    /// The time, and the risk of the whole field, by the world's own arithmetic.
    pub fn true_cost(&self, flight: &Flight) -> f64 {
        let km = flight.all_legs().map(|leg| leg.length_km() + self.field.risk_km(&leg));
        km.sum::<f64>() / self.step_km()
    }

    /// The order of merit between finished plans: any crossing of a zone ranks before any cost.
    pub fn rank(&self, flight: &Flight) -> f64 {
        let breach = |legs: &mut dyn Iterator<Item = Leg>| {
            let km: f64 = legs.map(|leg| self.field.breach_km(&leg)).sum();
            if km > 0.0 {
                BREACH_COST * self.zone_weight * (1.0 + km / self.step_km())
            } else {
                0.0
            }
        };
        // A crossing on the way out counts for less, since a later plan may yet avoid it.
        let breaches =
            breach(&mut flight.all_legs()) + breach(&mut flight.way_out.iter().copied()) / 10.0;
        self.true_cost(flight) + breaches + MISS_COST * flight.miss_km(1.0) / self.step_km()
    }

    /// The flight itself if it arrives, or else its best ending by pursuit of the goal.
    pub fn finish(&self, flight: &Flight) -> Flight {
        if flight.miss_km(1.0) == 0.0 {
            return flight.clone();
        }
        let goal = flight.goal;
        let ending = |kept: usize| {
            let opening = &flight.turns[..kept];
            let turns = line::pursuit(self.aircraft, self.start, opening, &[goal.centre], goal)
                .collect_vec();
            self.fly(&turns, goal, &flight.beyond)
        };
        let count = flight.turns.len();
        cheapest((count.saturating_sub(3)..count).map(ending), |ending| self.rank(ending))
            .unwrap_or_else(|| flight.clone())
    }
}

impl Flight {
    /// The legs flown, then the way beyond.
    pub fn all_legs(&self) -> impl Iterator<Item = Leg> {
        self.legs.iter().copied().chain(line::legs(&self.beyond))
    }

    /// Whether the two turn the same way round in all, and are still together after three legs.
    pub fn opens_like(&self, other: &Self) -> bool {
        let total = |flight: &Self| flight.legs.iter().map(|leg| leg.turn().degrees()).sum::<f64>();
        let together = |(a, b): (&Leg, &Leg)| {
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
pub fn cheapest<T>(items: impl Iterator<Item = T>, cost: impl Fn(&T) -> f64) -> Option<T> {
    items.map(|item| (cost(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

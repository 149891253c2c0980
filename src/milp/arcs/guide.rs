//! Polylines that fix which side of each obstacle is passed, and first candidates along them.

use std::f64::consts::PI;

use itertools::{Itertools, iproduct};

use super::candidate::{AIM, Candidate, PASSING_RADIUS, Task};
use super::obstacle::Obstacle;
use crate::milp::line::{self, Goal};
use crate::world::{Curve, Point, Turn};

/// Openings, as the degrees turned one after another, each as hard as the aircraft can.
const TURNS: &[&[f64]] = &[&[65.0], &[130.0], &[195.0], &[260.0]];
/// Openings that make room and then come back. They are tried when the others lose half a circle.
const REVERSALS: &[&[f64]] = &[
    &[0.0, 195.0],
    &[0.0, 0.0, 195.0],
    &[-65.0, 260.0],
    &[-65.0, 0.0, 260.0],
    &[-110.0, 260.0],
    &[-110.0, 0.0, 260.0],
    &[65.0, 0.0, 260.0],
];

impl Task<'_> {
    /// The two lines that follow a candidate but go round an obstacle that it enters, one on each side.
    pub fn detours(
        &self,
        candidate: &Candidate,
        obstacle: Obstacle,
        obstacles: &[Obstacle],
    ) -> Option<[Vec<Point>; 2]> {
        let legs = candidate.all_legs().collect_vec();
        let crossings =
            || legs.iter().enumerate().filter_map(|(i, leg)| Some((i, obstacle.crossing(leg)?)));
        let ((first, enters), (last, leaves)) = (crossings().next()?, crossings().next_back()?);
        let (entry, exit) = (legs[first].point_at(enters.from), legs[last].point_at(leaves.to));
        let corners = |leg: &Curve| [leg.point_at(0.0), leg.point_at(0.5)];
        Some(obstacle.ways_round(entry, exit, self.step_km()).map(|way| {
            let before = legs[..first].iter().flat_map(corners).chain([legs[first].point_at(0.0)]);
            let after = legs[last + 1..].iter().flat_map(corners).chain([candidate.end()]);
            // Short of the edge, so that the line itself crosses no zone.
            let entry = legs[first].point_at(enters.from * 0.5);
            let exit = legs[last].point_at(0.5 + leaves.to * 0.5);
            let line = before.chain([entry]).chain(way).chain([exit]).chain(after);
            self.pull_taut(line.collect(), obstacles)
        }))
    }

    /// Drops every corner whose loss makes the line no dearer and moves it across no obstacle.
    fn pull_taut(&self, mut line: Vec<Point>, obstacles: &[Obstacle]) -> Vec<Point> {
        let cost = |a, b| self.leg_cost(&Curve::straight(a, b), obstacles);
        let needless = |a: Point, b: Point, c: Point| {
            let swept = |p: Point| {
                let sides =
                    [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(p - from));
                sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
            };
            !obstacles.iter().any(|obstacle| swept(obstacle.anchor()))
                && cost(a, c) <= cost(a, b) + cost(b, c) + 1e-9
        };
        loop {
            let (count, mut corner) = (line.len(), 1);
            while let Some(&[a, b, c]) = line.get(corner - 1..corner + 2) {
                if needless(a, b, c) {
                    line.remove(corner);
                }
                corner += 1;
            }
            if line.len() == count {
                return line;
            }
        }
    }

    /// A guess, on the low side, at the cost of the best candidate along a path.
    pub fn estimate(&self, path: impl Iterator<Item = Curve>, obstacles: &[Obstacle]) -> f64 {
        let threats = Obstacle::threats(obstacles);
        path.map(|leg| 0.95 * self.leg_cost(&leg, &[]) + 0.5 * self.risk(&leg, &threats)).sum()
    }

    /// Flights along a line, and one that is `known` already, best first. They differ in how they
    /// begin, because a line says nothing of how to turn onto it.
    pub fn candidates_along(
        &self,
        line: &[Point],
        goal: Goal,
        obstacles: &[Obstacle],
        known: Option<Candidate>,
    ) -> Vec<Candidate> {
        let (line, goal, beyond) = if line::length_km(line) > self.reach_km + goal.radius_km {
            let (line, beyond) = line::split(line, self.reach_km);
            let radius_km = PASSING_RADIUS * self.step_km();
            (line, Goal { centre: beyond[0], radius_km }, beyond)
        } else {
            (line.to_vec(), goal, Vec::new())
        };
        let turning = |degrees: f64| {
            let steps =
                (degrees.abs().max(1.0) / self.aircraft.max_turn.degrees()).ceil().min(500.0);
            vec![Turn::from_degrees(degrees / steps); steps as usize]
        };
        let aim = Goal { radius_km: AIM * goal.radius_km, ..goal };
        let rated = |candidate: Candidate| (self.merit(&candidate, obstacles), candidate);
        let flown = |opening: Vec<Turn>| {
            let turns = line::pursuit(self.aircraft, self.start, &opening, &line, aim);
            rated(self.fly(&turns.collect_vec(), goal, &beyond))
        };
        let either_way = |openings: &'static [&'static [f64]]| {
            iproduct!(openings, [1.0, -1.0]).map(|(opening, side)| {
                flown(opening.iter().flat_map(|degrees| turning(side * degrees)).collect())
            })
        };
        let mut candidates = vec![flown(Vec::new())];
        candidates.extend(either_way(TURNS).chain(known.map(rated)));
        let least =
            candidates.iter().fold(f64::INFINITY, |least, candidate| least.min(candidate.0));
        if least * self.step_km() > line::length_km(&line) + PI * self.aircraft.turn_radius_km() {
            candidates.extend(either_way(REVERSALS));
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates.into_iter().map(|(_, candidate)| candidate).collect()
    }
}

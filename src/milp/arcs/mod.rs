//! The paper's problem, linearised about the aircraft's real motion and cost.
//!
//! The paper has a binary for each face of each threat at each step. Here an obstacle has one: the
//! side on which it is passed. A node fixes the sides of some obstacles and ignores the rest, so its
//! cost is a bound on its descendants'. The search branches on the ignored obstacle that costs most.
//! A node is solved only locally, so a finished search is a proof about sides, within that precision.

mod flight;
mod guide;
mod obstacle;
mod programme;
mod refine;

use itertools::Itertools;

use super::line::Goal;
use super::{Budget, Plan};
use crate::world::{Point, Situation, Turn, Waypoint};
use flight::{Flight, Task, cheapest};
use obstacle::Obstacle;
use refine::Precision;

/// A branch that cannot gain this many steps is not worth searching.
const GAP: f64 = 0.01;

/// Some obstacles, and a way that passes each on a chosen side.
struct Node<'a> {
    obstacles: Vec<Obstacle<'a>>,
    way: Way,
    /// No flight below this node is expected to cost less.
    bound: f64,
    /// The cost with no obstacle ignored, to steer by when the budget runs short.
    promise: f64,
}

enum Way {
    /// Not yet flown. The parent's flight comes too if it is on this side already.
    Line(Vec<Point>, Option<Flight>),
    /// Flown, but not yet solved.
    Flown(Flight),
}

struct Search<'a> {
    task: Task<'a>,
    goal: Goal,
    open: Vec<Node<'a>>,
    /// The best flight so far, and its rank.
    best: (f64, Flight),
}

pub fn plan(
    situation: &Situation,
    waypoint: &Waypoint,
    via: &[Point],
    horizon: usize,
    mut budget: Budget,
) -> Plan {
    let Situation { aircraft, pose: start, field, .. } = *situation;
    let task = Task { aircraft, start, field, reach_km: 2.0 * horizon as f64 * aircraft.step_km() };
    let goal = Goal { centre: waypoint.position, radius_km: waypoint.radius_km };
    let hint = [&[start.position], via, &[goal.centre]].concat();
    let (hint, goal) = task.within_horizon(hint, goal, horizon);

    let beside_hint = task.obstacles_near(super::line::legs(&hint));
    let (_, mut first) = task.flights_along(&hint, goal, &beside_hint).swap_remove(0);
    if hint.len() > 2 {
        first = task.refine(first, &beside_hint, Precision::ROUGH, &budget);
    }
    let first = task.finish(&first);
    let way = Way::Line(vec![start.position, goal.centre], None);
    let root = Node { obstacles: Vec::new(), way, bound: 0.0, promise: 0.0 };
    let mut search = Search { task, goal, open: vec![root], best: (task.rank(&first), first) };
    let proven = search.run(&mut budget);

    let (rank, rough) = search.best;
    let beside = task.obstacles_near(rough.all_legs());
    let fine = task.finish(&task.refine(rough.clone(), &beside, Precision::FINE, &budget));
    // The finer flight may pay a little for its smoothness, but not for a miss or a crossing.
    let flight = if task.rank(&fine) < rank + 0.25 { fine } else { rough };
    let tidy = |turn: &Turn| if turn.degrees().abs() < 1e-6 { Turn::NONE } else { *turn };
    Plan {
        turns: flight.turns.iter().map(tidy).collect(),
        objective: task.true_cost(&flight),
        proven,
        nodes: budget.nodes(),
    }
}

impl<'a> Task<'a> {
    /// The obstacles within a step of a path, each once.
    fn obstacles_near(&self, legs: impl Iterator<Item = crate::world::Leg>) -> Vec<Obstacle<'a>> {
        let mut found = Vec::new();
        for leg in legs {
            for obstacle in Obstacle::near(self.field, &leg, self.step_km()) {
                let beside = match obstacle {
                    Obstacle::Threat(t) => leg.distance_km(t.centre) < t.radius_km + self.step_km(),
                    Obstacle::Zone(_) => true,
                };
                if beside && !found.contains(&obstacle) {
                    found.push(obstacle);
                }
            }
        }
        found
    }
}

impl<'a> Search<'a> {
    /// Searches best first, and says whether it came to the end.
    fn run(&mut self, budget: &mut Budget) -> bool {
        loop {
            self.open.retain(|node| node.bound < self.best.0 - GAP);
            let key = |node: &Node| if budget.half_spent() { node.promise } else { node.bound };
            let Some(next) = self.open.iter().map(key).position_min_by(f64::total_cmp) else {
                return true;
            };
            let Node { obstacles, way, bound, promise } = self.open.remove(next);
            let flight = match way {
                Way::Flown(flight) => flight,
                Way::Line(line, parent) => {
                    let (flight, other) = self.first_flights(&line, parent, &obstacles);
                    self.open.extend(other.map(|(estimate, flight)| Node {
                        obstacles: obstacles.clone(),
                        way: Way::Flown(flight),
                        bound: bound.max(estimate),
                        promise: promise.max(estimate),
                    }));
                    flight
                }
            };
            if !budget.take_node() {
                return false;
            }
            let flight = self.task.refine(flight, &obstacles, Precision::ROUGH, budget);
            self.branch(flight, obstacles);
        }
    }

    /// The best flight along a line, and the best that turns onto it the other way round with an
    /// estimate of its cost. No small change leads from the one to the other.
    fn first_flights(
        &self,
        line: &[Point],
        parent: Option<Flight>,
        obstacles: &[Obstacle],
    ) -> (Flight, Option<(f64, Flight)>) {
        let mut flights = self.task.flights_along(line, self.goal, obstacles);
        flights.extend(parent.map(|flight| (self.task.merit(&flight, obstacles), flight)));
        flights.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (_, best) = flights.remove(0);
        let winding = |flight: &Flight| flight.turns.iter().map(|turn| turn.degrees()).sum::<f64>();
        let other = flights.into_iter().find(|(_, f)| (winding(f) - winding(&best)).abs() > 180.0);
        let estimate = |flight: &Flight| {
            0.5 * self.task.cost(flight, obstacles) + 0.42 * self.task.cost(flight, &[])
        };
        (best, other.map(|(_, flight)| (estimate(&flight), flight)))
    }

    /// Keeps a solved node's flight if it is the best yet, and opens the node's children.
    fn branch(&mut self, flight: Flight, mut obstacles: Vec<Obstacle<'a>>) {
        let task = self.task;
        let finished = task.finish(&flight);
        let rank = task.rank(&finished);
        if rank < self.best.0 {
            self.best = (rank, finished);
        }
        // Time and threats alone: a zone's margin is a preference, and no part of a plan's rank.
        let threats = obstacles.iter().copied().filter(|o| matches!(o, Obstacle::Threat(_)));
        let bound = task.cost(&flight, &threats.collect_vec());
        let entered = (task.obstacles_near(flight.all_legs()).into_iter()).filter(|o| {
            !obstacles.contains(o) && flight.all_legs().any(|l| o.crossing(&l).is_some())
        });
        let cost = |&o: &Obstacle| flight.all_legs().map(|leg| task.risk(&leg, &[o])).sum::<f64>();
        let Some(worst) = cheapest(entered, |obstacle| -cost(obstacle)) else { return };
        obstacles.push(worst);
        let Some(lines) = task.detours(&flight, worst, &obstacles) else { return };
        let estimates = lines.each_ref().map(|line| task.estimate(line, self.goal, &obstacles));
        let shortest =
            lines.iter().map(|l| super::line::length_km(l)).position_min_by(f64::total_cmp);
        for (side, (line, estimate)) in lines.into_iter().zip(estimates).enumerate() {
            let ignored = task.obstacles_near(super::line::legs(&line));
            self.open.push(Node {
                obstacles: obstacles.clone(),
                promise: bound.max(task.estimate(&line, self.goal, &ignored)),
                way: Way::Line(line, (Some(side) == shortest).then(|| flight.clone())),
                bound: bound.max(estimate),
            });
        }
    }
}

//! Section 3 of the paper, solved exactly without its big-M rows.
//!
//! The search is best first. It branches on the step of arrival, then on the six faces of the
//! hexagon that the relaxed path is deepest in. A branch is bounded by geometry before it is solved.

#[cfg(feature = "highs")]
mod big_m;
mod model;
mod relaxation;

use std::rc::Rc;

use itertools::{Itertools, iproduct};

use super::line::{self, Goal};
use super::{Budget, Error, Plan};
use crate::world::{Outlook, Point, Situation, Waypoint};
#[cfg(feature = "highs")]
pub use big_m::baseline;
use model::{Problem, states};
use relaxation::{Choice, Closed, Relaxation};

/// A branch that cannot gain this many steps is not searched.
const GAP: f64 = 1e-6;

/// A branch not yet solved.
enum Branch {
    Arrival(usize),
    Face(Rc<Relaxation>, Choice),
}

pub fn plan(
    situation: &Situation,
    waypoint: &Waypoint,
    horizon: usize,
    mut budget: Budget,
) -> Result<Plan, Error> {
    let problem = Problem::new(situation, waypoint, horizon);
    // No step covers more than one step's length, which rules out the earliest arrivals.
    let gap = (problem.target.abs() - problem.arrival).max(Point::ZERO).length();
    let arrivals = ((gap - GAP).ceil().max(1.0) as usize..=problem.horizon).rev();
    // Sorted with the least bound last.
    let mut open = arrivals.map(|steps| (steps as f64, Branch::Arrival(steps))).collect_vec();
    let (mut best, mut cutoff) = (None, f64::INFINITY);
    let (mut proven, mut failure) = (true, None);
    while let Some((_, branch)) = open.pop().filter(|(bound, _)| *bound < cutoff) {
        if !budget.take_node() {
            proven = false;
            break;
        }
        let solved = match branch {
            Branch::Arrival(steps) => Relaxation::root(&problem, steps, cutoff),
            Branch::Face(parent, choice) => parent.child(&problem, choice, cutoff),
        };
        let node = match solved {
            Ok(node) => Rc::new(node),
            Err(Closed::Pruned) => continue,
            Err(Closed::Failed(cause)) => {
                (proven, failure) = (false, Some(cause));
                continue;
            }
        };
        // Threats are soft, so every relaxed path is a plan too.
        let accelerations = node.accelerations(&problem);
        if let Some(cost) = problem.objective(&accelerations).filter(|&cost| cost < cutoff) {
            (best, cutoff) = (Some((cost, accelerations.clone())), cost - GAP);
        }
        for (bound, choice) in children(&problem, &node, &accelerations) {
            let place = open.partition_point(|(other, _)| *other >= bound);
            open.insert(place, (bound, Branch::Face(Rc::clone(&node), choice)));
        }
    }
    match (best, failure) {
        (Some((cost, path)), _) => Ok(problem.plan(&path, cost, proven, budget.nodes())),
        (None, Some(cause)) => Err(Error::Solver(cause)),
        (None, None) => Ok(straight_for(situation, waypoint, budget.nodes())),
    }
}

/// The faces of the hexagon that costs a relaxed path most, with a bound for each, likeliest last.
fn children(problem: &Problem, node: &Relaxation, accelerations: &[Point]) -> Vec<(f64, Choice)> {
    let path = states(accelerations).map(|(position, _)| position).collect_vec();
    let cost = |&(step, threat): &(usize, usize)| {
        let hexagon = &problem.threats[threat];
        hexagon.weight * problem.intrusion(hexagon, path[step])
    };
    let deepest = iproduct!(0..path.len(), 0..problem.threats.len())
        .filter(|&place| node.choices().iter().all(|c| (c.step, c.threat) != place))
        .max_by(|a, b| cost(a).total_cmp(&cost(b)));
    let Some((step, threat)) = deepest.filter(|place| cost(place) > GAP) else { return Vec::new() };
    let hexagon = &problem.threats[threat];
    let (flown, left) = ((step + 1) as f64, (path.len() - step - 1) as f64);
    let child = |face: usize| {
        let normal = problem.faces[face];
        let to_go = left + problem.arrival * std::f64::consts::SQRT_2;
        let furthest = furthest_in_lens(normal, flown, problem.target, to_go);
        let depth = (hexagon.radius + normal.dot(hexagon.centre) - furthest).max(0.0);
        (
            node.bound().max(path.len() as f64 + hexagon.weight * depth),
            Choice { step, threat, face },
        )
    };
    let nearness = |&face: &usize| problem.faces[face].dot(path[step] - hexagon.centre);
    (0..6).sorted_by(|a, b| nearness(a).total_cmp(&nearness(b))).map(child).collect()
}

/// How far along `normal` a point can be, within `flown` of the origin and `to_go` of the target.
fn furthest_in_lens(normal: Point, flown: f64, target: Point, to_go: f64) -> f64 {
    if (normal * flown).distance(target) <= to_go {
        return flown;
    }
    if (target + normal * to_go).length() <= flown {
        return normal.dot(target) + to_go;
    }
    let (axis, range) = target.normalize_and_length();
    let along = (flown * flown - to_go * to_go + range * range) / (2.0 * range);
    along * normal.dot(axis)
        + (flown * flown - along * along).max(0.0).sqrt() * normal.perp_dot(axis).abs()
}

/// The plan when the search was stopped before its first solution: fly at the waypoint.
fn straight_for(situation: &Situation, waypoint: &Waypoint, nodes: usize) -> Plan {
    let goal = Goal::from(waypoint);
    let turns =
        line::pursuit(situation.aircraft, situation.pose, &[], &[goal.centre], goal).collect_vec();
    let objective = Outlook::of(situation, turns.iter().copied()).cost;
    Plan { turns, objective, proven: false, nodes }
}

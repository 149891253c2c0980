//! Best-first branch and bound: on the step of arrival, then on the six faces of the hexagon that
//! costs the relaxed path most. A branch is bounded by geometry before it is solved.

use std::ops::RangeInclusive;
use std::rc::Rc;

use itertools::{Itertools, iproduct};

use super::model::{Instance, states};
use super::relaxation::{Closed, Face, Relaxation, Toll};
use crate::milp::Budget;
use crate::world::Point;

/// A branch that cannot gain this many steps is not searched.
pub const GAP: f64 = 1e-6;

/// What a search found.
#[derive(Default)]
pub struct Found {
    /// The least objective, and its accelerations.
    pub best: Option<(f64, Vec<Point>)>,
    /// Whether the budget ran out.
    pub cut_short: bool,
    /// Why the solver failed at a node, if it did.
    pub failure: Option<String>,
}

/// A branch not yet solved.
enum Branch {
    Arrival(usize),
    Face(Rc<Relaxation>, Face),
}

pub fn search(
    problem: &Instance,
    arrivals: RangeInclusive<usize>,
    toll: Toll,
    budget: &mut Budget,
) -> Found {
    // Sorted with the least bound last.
    let root = |steps: usize| (steps as f64 + toll.for_steps(steps), Branch::Arrival(steps));
    let mut open = arrivals.rev().map(root).collect_vec();
    let (mut found, mut cutoff) = (Found::default(), f64::INFINITY);
    while let Some((_, branch)) = open.pop().filter(|(bound, _)| *bound < cutoff) {
        if !budget.take_node() {
            return Found { cut_short: true, ..found };
        }
        let solved = match branch {
            Branch::Arrival(steps) => Relaxation::root(problem, steps, toll, cutoff),
            Branch::Face(parent, choice) => parent.child(problem, choice, cutoff),
        };
        let node = match solved {
            Ok(node) => Rc::new(node),
            Err(Closed::Pruned) => continue,
            Err(Closed::Failed(cause)) => {
                found.failure = Some(cause);
                continue;
            }
        };
        // Threats are soft, so every relaxed path is a plan too.
        let accelerations = node.accelerations(problem);
        if let Some(cost) = problem.objective(&accelerations).filter(|&cost| cost < cutoff) {
            (found.best, cutoff) = (Some((cost, accelerations.clone())), cost - GAP);
        }
        for (bound, choice) in children(problem, &node, &accelerations) {
            let place = open.partition_point(|(other, _)| *other >= bound);
            open.insert(place, (bound, Branch::Face(Rc::clone(&node), choice)));
        }
    }
    found
}

/// The faces of the hexagon that costs a relaxed path most, with a bound for each, likeliest last.
fn children(problem: &Instance, node: &Relaxation, accelerations: &[Point]) -> Vec<(f64, Face)> {
    let path = states(accelerations).map(|(position, _)| position).collect_vec();
    let cost = |&(step, threat): &(usize, usize)| {
        let hexagon = &problem.threats[threat];
        hexagon.weight * problem.intrusion(hexagon, path[step])
    };
    // Early steps go first: they have least room to move, so fixing them raises the bound most.
    let urgency = |place: &(usize, usize)| cost(place) / (place.0 + 1) as f64;
    let worst = iproduct!(0..path.len(), 0..problem.threats.len())
        .filter(|place| cost(place) > GAP)
        .filter(|&place| node.choices().iter().all(|c| (c.step, c.threat) != place))
        .max_by(|a, b| urgency(a).total_cmp(&urgency(b)));
    let Some((step, threat)) = worst else { return Vec::new() };
    let hexagon = &problem.threats[threat];
    let (flown, left) = ((step + 1) as f64, (path.len() - step - 1) as f64);
    let child = |face: usize| {
        let normal = problem.faces[face];
        let to_go = left + problem.arrival * std::f64::consts::SQRT_2;
        let furthest = furthest_in_lens(normal, flown, problem.target, to_go);
        let depth = (hexagon.radius + normal.dot(hexagon.centre) - furthest).max(0.0);
        (node.bound().max(path.len() as f64 + hexagon.weight * depth), Face { step, threat, face })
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

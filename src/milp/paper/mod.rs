//! Section 3 of the paper, solved exactly without its big-M rows.

#[cfg(feature = "highs")]
mod big_m;
mod model;
mod relaxation;
mod search;

use itertools::Itertools;

use super::line::{self, Goal};
use super::{Budget, Error, Plan};
use crate::world::{Forecast, Point, Situation, Waypoint};
#[cfg(feature = "highs")]
pub use big_m::baseline;
use model::{EFFORT, FIRST_VELOCITY, Instance};
use relaxation::Toll;
use search::{Found, GAP, search};

/// The steps over which the toll is worked out.
const TOLL_STEPS: usize = 4;

pub fn plan(
    situation: &Situation,
    waypoint: &Waypoint,
    horizon: usize,
    mut budget: Budget,
) -> Result<Plan, Error> {
    let problem = Instance::new(situation, waypoint, horizon);
    // No step covers more than one step's length, which rules out the earliest arrivals.
    let gap = (problem.target.abs() - problem.arrival).max(Point::ZERO).length();
    let arrivals = (gap - GAP).ceil().max(1.0) as usize..=problem.horizon;
    let toll = toll(&problem, &mut budget);
    match search(&problem, arrivals, toll, &mut budget) {
        Found { best: Some((cost, path)), cut_short, failure } => {
            Ok(problem.plan(&path, cost, !cut_short && failure.is_none(), budget.nodes()))
        }
        Found { failure: Some(cause), .. } => Err(Error::Solver(cause)),
        Found { .. } => Ok(straight_for(situation, waypoint, budget.nodes())),
    }
}

/// The intrusion that a start in or near a threat cannot escape. It is found once, by a short search
/// with no target, rather than again under every step of arrival.
fn toll(problem: &Instance, budget: &mut Budget) -> Toll {
    if problem.threats.iter().all(|threat| problem.intrusion(threat, FIRST_VELOCITY) == 0.0) {
        return Toll::default();
    }
    let anywhere = Instance { target: Point::ZERO, arrival: TOLL_STEPS as f64, ..problem.clone() };
    match search(&anywhere, TOLL_STEPS..=TOLL_STEPS, Toll::default(), budget) {
        Found { best: Some((cost, _)), cut_short: false, failure: None } => {
            let without_threats = TOLL_STEPS as f64 * (1.0 + EFFORT);
            Toll { steps: TOLL_STEPS, cost: (cost - without_threats).max(0.0) }
        }
        Found { .. } => Toll::default(),
    }
}

/// The plan when the search was stopped before its first solution: fly at the waypoint.
fn straight_for(situation: &Situation, waypoint: &Waypoint, nodes: usize) -> Plan {
    let goal = Goal::from(waypoint);
    let turns =
        line::pursuit(situation.aircraft, situation.pose, &[], &[goal.centre], goal).collect_vec();
    let objective = Forecast::of(situation, turns.iter().copied()).cost;
    Plan { turns, objective, proven: false, nodes }
}

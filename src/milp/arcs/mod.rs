//! The paper's problem, linearised about the aircraft's real motion and cost.
//!
//! The paper has a binary for each face of each threat at each step. Here an obstacle has one: the
//! side on which it is passed. [`search`] branches on those, and [`refine`] solves each node by a few
//! linear [`programme`]s. That is a local solution, and branches are cut by estimates as well as by
//! bounds, so a finished search is strong evidence of the best route rather than a strict proof.

mod candidate;
mod exit;
mod guide;
mod obstacle;
mod programme;
mod refine;
mod search;

use super::line::{self, Goal};
use super::{Budget, Plan};
use crate::world::{Cost, Point, Situation, Threat, Waypoint};
use candidate::{Exit, Task};
use refine::Precision;
use search::Search;

/// The cost, in steps, that the last polish may add for the sake of smoothness.
const SMOOTHING_COST: f64 = 0.25;

pub fn plan(
    situation: &Situation,
    waypoint: &Waypoint,
    via: &[Point],
    horizon: usize,
    mut budget: Budget,
) -> Plan {
    let Situation { aircraft, pose: start, hazards: field, .. } = *situation;
    let reach_km = 2.0 * horizon as f64 * aircraft.step_km();
    let zone_weight = field.threats().map(|t| t.risk / Threat::DEFAULT_RISK).fold(1.0, f64::max);
    let task = Task { aircraft, start, field, reach_km, zone_weight, exit: None };
    let hint = [&[start.position], via, &[waypoint.position]].concat();
    let (hint, goal) = task.within_horizon(hint, Goal::from(waypoint), horizon);
    let exit = Exit::from(situation, goal);
    let task = Task { exit: exit.as_ref(), ..task };

    let beside = task.obstacles_near(line::legs(&hint));
    let mut first = task.candidates_along(&hint, goal, &beside, None).swap_remove(0);
    if hint.len() > 2 {
        first = task.refine(first, &beside, Precision::ROUGH, &budget);
    }
    let mut search = Search::new(task, goal, task.finish(&first));
    let proven = search.run(&mut budget);

    let beside = task.obstacles_near(search.best.all_legs());
    let fine = task.finish(&task.refine(search.best.clone(), &beside, Precision::FINE, &budget));
    let candidate = if task.rank(&fine) < search.best_rank + Cost::of_steps(SMOOTHING_COST) {
        fine
    } else {
        search.best
    };
    Plan::new(
        candidate.turns.iter().copied(),
        task.true_cost(candidate.all_legs()).0.steps,
        proven,
        budget.nodes(),
    )
}

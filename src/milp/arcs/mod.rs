//! The paper's problem, linearised about the aircraft's real motion and cost.
//!
//! The paper has a binary for each face of each threat at each step. Here an obstacle has one: the
//! side on which it is passed. [`search`] branches on those, and [`refine`] solves each node by a few
//! linear [`programme`]s. That is a local solution, and branches are cut by estimates as well as by
//! bounds, so a finished search is strong evidence of the best route, but no proof.

mod candidate;
mod exit;
mod guide;
mod obstacle;
mod programme;
mod refine;
mod search;

use itertools::Itertools;

use super::line::Goal;
use super::{Budget, Error, Plan};
use crate::plan::{Planner, Terrain};
use crate::world::{Cost, Curve, Environment, Situation, Threat, Waypoint};
use candidate::{Exit, PASSING_RADIUS, Task};
use refine::Precision;
use search::{GAP, Search};

/// The cost, in steps, that the last polish may add for the sake of smoothness.
const SMOOTHING_COST: f64 = 0.25;

pub fn plan(
    planner: &mut Planner,
    situation: &Situation,
    waypoint: &Waypoint,
    horizon: usize,
    mut budget: Budget,
) -> Result<Plan, Error> {
    let Situation { aircraft, pose: start, .. } = *situation;
    let known = planner.estimate(situation).map_err(Error::NoWay)?.turns;
    let on_stage = |(from, _): &(Situation, _)| from.route.len() == situation.route.len();
    let legs = situation.fly_turns(known).take_while(on_stage).take(horizon + 1).collect_vec();
    let (last_from, last) = legs.last().ok_or(Error::Arrived)?;
    let passing = Goal {
        centre: last_from.after(last).pose.position,
        radius_km: PASSING_RADIUS * aircraft.step_km(),
    };
    let goal = if last.reached > 0 { Goal::from(waypoint) } else { passing };
    let known = legs.iter().map(|(_, leg)| leg.turn).collect_vec();

    let (terrain, reach_km) = (Terrain::new(situation), 2.0 * horizon as f64 * aircraft.step_km());
    let hazards = as_met(situation);
    let field = hazards.at(situation.hazards.time_s);
    let zone_weight = field.threats().map(|t| t.risk / Threat::DEFAULT_RISK).fold(1.0, f64::max);
    let exit = Exit::from(situation, goal, terrain.scale.keep_km);
    let (terrain, waypoint, exit) = (&terrain, waypoint.position, exit.as_ref());
    let task = Task {
        aircraft,
        start,
        now: situation,
        field,
        reach_km,
        zone_weight,
        exit,
        terrain,
        waypoint,
    };

    let mut search = Search::new(task, goal, task.finish(&task.fly(&known, goal, &[])));
    search.run(&mut budget);
    let beside = task.obstacles_near(search.best.all_legs());
    let fine = task.finish(&task.refine(search.best.clone(), &beside, Precision::FINE, &budget));
    let is_as_good = task.rank(&fine) < search.best_rank + Cost::of_steps(SMOOTHING_COST);
    let own = if is_as_good { fine.turns } else { search.best.turns };

    // The model ends at its goal, so what a plan leaves for the rest of the route is weighed here.
    let [own_km, known_km] =
        [&own, &known].map(|turns| planner.weigh(situation, turns).unwrap_or(f64::INFINITY));
    let turns = if own_km <= known_km + GAP * aircraft.step_km() && own_km.is_finite() {
        own
    } else {
        known
    };
    let candidate = task.fly(&turns, goal, &[]);
    let objective = task.true_cost(candidate.all_legs()).0.steps;
    let gained_km = start.position.distance(waypoint) - goal.centre.distance(waypoint);
    let straight = (gained_km - candidate::AIM * goal.radius_km).max(0.0) / aircraft.step_km()
        * situation.slowness(&Curve::straight(start.position, waypoint));
    Ok(Plan::new(turns.into_iter(), objective, objective <= straight + GAP, budget.nodes()))
}

/// The hazards, each threat with its stand-off and standing where it would be met.
fn as_met(now: &Situation) -> Environment {
    let (here, standoff_km) = (now.pose.position, now.restrictions.standoff_km(&now.aircraft));
    now.hazards.standing(|site| {
        let centre = site.met_from(here, now.hazards.time_s, now.aircraft.speed_mps / 1000.0);
        Threat {
            risk: site.threat.risk,
            ..Threat::new("", centre, site.threat.radius_km + standoff_km)
        }
    })
}

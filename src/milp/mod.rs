//! The reference planner: model predictive control by mixed-integer linear programming.
//!
//! There are two models, both solved by branch and bound with linear programmes at the nodes.
//! [`Model::Paper`] is section 3 of the paper as written: a point mass, sampled once a step, among
//! hexagons. [`Model::Arcs`] is the same problem linearised about the aircraft's real motion and cost.

mod arcs;
mod budget;
mod line;
mod paper;

use crate::plan::{NoWay, Planner};
use crate::world::{Situation, Turn};
use budget::Budget;
#[cfg(feature = "highs")]
pub use paper::baseline;

/// What the planner takes the aircraft and the threats to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Equations 29 to 41, against the nearest two threats. It knows nothing of zones.
    Paper,
    /// Constant-speed arcs and continuous cost, against all threats and zones.
    Arcs,
}

/// A model, and how far and how long to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub model: Model,
    /// The steps planned ahead. A waypoint beyond them is approached through a point on the way.
    pub horizon: usize,
    /// The most nodes searched. Unlike a time limit, it gives the same plan on any machine.
    pub node_limit: usize,
}

impl Settings {
    /// The paper's controller.
    pub fn paper() -> Self {
        Self { model: Model::Paper, horizon: 20, node_limit: 20_000 }
    }

    /// The labeller of training examples.
    pub fn teacher() -> Self {
        Self { node_limit: 120, ..Self::default() }
    }
}

/// The `milp` pilot and the console's comparison.
impl Default for Settings {
    fn default() -> Self {
        Self { model: Model::Arcs, horizon: 20, node_limit: 200 }
    }
}

/// A way to the next waypoint, or toward it if it is beyond the horizon.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// One turn a step, each within the aircraft's limit. There is at least one.
    pub turns: Vec<Turn>,
    /// Its cost in steps by the model's own measure, worked out again without the solver.
    pub objective: f64,
    /// Whether no plan in its model can be cheaper. Only [`Model::Paper`]'s search is a proof: a plan
    /// of arcs is proven only by being as short as a straight line.
    pub proven: bool,
    pub nodes: usize,
}

impl Plan {
    fn new(turns: impl Iterator<Item = Turn>, objective: f64, proven: bool, nodes: usize) -> Self {
        // Rounding leaves specks of turn on a straight leg.
        let tidy = |turn: Turn| if turn.degrees().abs() < 1e-6 { Turn::NONE } else { turn };
        Self { turns: turns.map(tidy).collect(), objective, proven, nodes }
    }

    /// The turn to fly now (equation 44).
    pub fn first_turn(&self) -> Turn {
        self.turns.first().copied().unwrap_or_default()
    }
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The route is empty.
    #[error("there is no waypoint left to plan for")]
    Arrived,
    #[error("there is no way to the waypoint")]
    NoWay(NoWay),
    /// The solver gave no plan that passed the check.
    #[error("the planner's solver failed: {0}")]
    Solver(String),
}

/// Plans to the next waypoint. Once `stop` returns true, or the node limit is reached, it returns
/// the best plan so far, marked as unproven.
pub fn plan(
    situation: &Situation,
    settings: &Settings,
    stop: &dyn Fn() -> bool,
) -> Result<Plan, Error> {
    plan_with(&mut Planner::default(), situation, settings, stop)
}

/// [`plan`], with a planner that may know the map already. [`Model::Arcs`] takes that planner's plan as
/// the first to beat, and as the way on beyond its horizon.
pub fn plan_with(
    planner: &mut Planner,
    situation: &Situation,
    settings: &Settings,
    stop: &dyn Fn() -> bool,
) -> Result<Plan, Error> {
    let waypoint = situation.route.first().ok_or(Error::Arrived)?;
    let budget = Budget::new(settings.node_limit, stop);
    match settings.model {
        Model::Paper => paper::plan(situation, waypoint, settings.horizon, budget),
        Model::Arcs => arcs::plan(planner, situation, waypoint, settings.horizon, budget),
    }
}

//! Asking the MILP what it would do in a proposal's place.

use std::sync::Arc;

use super::Flight;
use super::setup::Stopwatch;
use crate::milp;
use crate::supervise::{Comparison, Proposal};
use crate::world::Forecast;

/// A question for the MILP, which can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Query {
    flight: Flight,
    proposal: Arc<Proposal>,
}

impl Query {
    /// The question about the selected aircraft's proposal, if it has one.
    pub fn about(flight: &Flight) -> Option<Self> {
        Some(Self { proposal: flight.selected().proposal.clone()?, flight: flight.clone() })
    }

    /// Plans from the proposal's turn point, on what the automation perceives, until done or
    /// told to stop.
    pub fn solve(&self, stop: &dyn Fn() -> bool, stopwatch: &Stopwatch) -> Comparison {
        let situation =
            self.flight.selected().situation_at(&self.proposal, self.flight.perceived());
        let began = stopwatch();
        let plan = milp::plan(&situation, &milp::Settings::default(), stop);
        Comparison {
            state: self.flight.selected().state(),
            at_s: self.proposal.at_s,
            solve_ms: stopwatch().saturating_sub(began).as_secs_f64() * 1e3,
            proven: plan.as_ref().is_ok_and(|plan| plan.proven),
            plan: plan.map(|plan| Forecast::of(&situation, plan.turns)).map_err(|e| e.to_string()),
        }
    }
}

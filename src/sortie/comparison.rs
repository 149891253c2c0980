//! Asking the MILP what it would do in the proposal's place.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Picture, Proposal};
use crate::world::{Outlook, Turn};

/// The MILP's answer for one turn point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The [`Query::state`] that it answers.
    pub state: u64,
    /// The mission time of the turn point. The times in its outlook count from here.
    pub at_s: f64,
    /// Its plan, flown again with Wilco's own motion and cost, or why there is none.
    pub plan: Result<Outlook, String>,
    /// Whether the plan was proved the best before the limit.
    pub proven: bool,
    /// The real time taken.
    pub solve_ms: f64,
}

impl Comparison {
    /// The plan's first turn.
    pub fn turn(&self) -> Option<Turn> {
        self.plan.as_ref().ok()?.turns.first().copied()
    }
}

/// A question for the MILP, which can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Query {
    picture: Picture,
    proposal: Arc<Proposal>,
}

impl Picture {
    /// The question to put to the MILP about the present proposal, if there is one.
    pub fn query(&self) -> Option<Query> {
        Some(Query { proposal: self.proposal.clone()?, picture: self.clone() })
    }

    /// A number that changes whenever [`Self::query`] does.
    pub fn state(&self) -> u64 {
        self.ledger.state
    }
}

impl Query {
    /// The [`Picture::state`] that it asks about.
    pub fn state(&self) -> u64 {
        self.picture.state()
    }

    /// Plans from the proposal's turn point, on what the automation perceives, until done or
    /// told to stop.
    pub fn solve(&self, stop: &dyn Fn() -> bool, stopwatch: &super::Stopwatch) -> Comparison {
        let situation = self.picture.situation_at(&self.proposal, &self.picture.perceived);
        let began = stopwatch();
        let plan = crate::pilot::replan(&situation, stop);
        Comparison {
            state: self.state(),
            at_s: self.proposal.at_s,
            solve_ms: stopwatch().saturating_sub(began).as_secs_f64() * 1e3,
            proven: plan.as_ref().is_ok_and(|plan| plan.proven),
            plan: plan.map(|plan| Outlook::of(&situation, plan.turns)).map_err(|e| e.to_string()),
        }
    }
}

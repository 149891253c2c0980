//! What a simulated operator has chosen, and is doing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::operator::Intent;
use crate::supervise::Proposal;

#[derive(Default)]
pub struct Desk {
    /// For each aircraft.
    pub chosen: Vec<Option<Choice>>,
    /// The task being done, with the time on the viewing clock at which it was begun.
    pub busy: Option<(Task, f64)>,
    /// The calls that have been dealt with, whether or not the order was obeyed.
    pub answered: BTreeSet<usize>,
}

pub struct Choice {
    pub proposal: Arc<Proposal>,
    pub intent: Intent,
    pub takes_s: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// The advice to the aircraft at a place.
    Advice(usize),
    /// The call of a number, for the aircraft at a place.
    Call(usize, usize),
    /// An orbit that no call will end.
    Resume(usize),
}

//! Measuring pilots and trees: side by side, by the paper's experiments, and for interpretability.
//!
//! Every result is a [`Figure`]. All but the decision periods are the same on any machine and at
//! any thread count.

mod compare;
mod controller;
mod experiment;
mod figure;
mod flying;
mod interpretability;
mod learning;
mod score;

use rayon::prelude::*;

pub use compare::{Contest, Entrant, Fields, Group};
pub use experiment::{Experiment, Laboratory};
pub use figure::{Column, Figure, Plot, Style};
pub use interpretability::{Interpretability, Partitioned};

use super::error::TrainError;
use crate::input::{Flaw, Problem};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot fly {name}: {problem}")]
    Unflyable { name: String, problem: Box<Problem> },
    /// A seeded field makes no valid mission.
    #[error(transparent)]
    Field(#[from] Flaw),
    /// An experiment's tree could not be trained.
    #[error(transparent)]
    Training(#[from] TrainError),
}

/// Told how the work is going, from any thread.
pub trait Meter: Sync {
    /// A new stage of so many items begins.
    fn begin(&self, stage: &str, items: usize);
    /// One item is done.
    fn tick(&self);
}

/// Does one stage's items on all cores, and keeps their order.
fn in_parallel<T: Sync, R: Send>(
    meter: &dyn Meter,
    stage: &str,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    meter.begin(stage, items.len());
    items.par_iter().with_max_len(1).map(&work).inspect(|_| meter.tick()).collect()
}

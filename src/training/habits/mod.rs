//! The operator's habits: the Incremental Correction model, with the automation's advice as the
//! control that is corrected.
//!
//! The Coarse Decision is whether to override a proposal, and the Refined Decision by how many
//! degrees. `Cases` are read from logs, a `Study` finds the habits in them, and the [`Habits`]
//! that result can fly a mission in the operator's place. A `Likeness` is what came of its flying theirs.

mod attributes;
mod cases;
mod clone;
mod likeness;
mod original;
mod study;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use cases::Cases;
pub use clone::Habits;
pub(crate) use likeness::Likeness;
pub(crate) use study::Study;

//! What a graded flight comes to: its figures, its pass mark, and how it stands beside others.

mod baseline;
mod compare;
mod figures;
mod fleet;
mod instruments;
mod pass;
mod report;
mod scores;
mod spot;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use baseline::{Baselines, NoBaseline};
pub(crate) use compare::{Digest, Pool, operator_words};
pub(crate) use instruments::Instrument;
pub use pass::PassMark;
pub(crate) use pass::remarks;
pub use report::Report;
pub(crate) use scores::{AWARENESS, QUIZ, ResponseTimes};
pub use scores::{Score, beyond_guessing};
pub(crate) use spot::{NoSpot, Spot};
pub(crate) use summary::Baseline;
pub use summary::Debrief;

pub use super::grading::{Attention, Standing};

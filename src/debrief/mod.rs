//! Grading a flight by the true consequence of each decision.
//!
//! A [`Grader`] is shown a flight's records in order and gives a [`Debrief`]. It reads the
//! appraisals that the flight logged, so a log is graded alike by every later release and tree.

mod baseline;
mod compare;
mod detection;
mod figures;
mod findings;
mod grader;
pub mod habits;
mod pass;
mod report;
mod scores;
mod sentence;
mod spot;
mod summary;
mod unnoticed;

pub use baseline::{Baseline, Baselines, NoBaseline};
pub use compare::{Digest, Pool, operator_words};
pub use detection::{Detection, Grade};
pub use findings::{Blunder, Costly, Decided, Mistake, is_zone_crossing, loss_words};
pub use grader::{Grader, moment_before};
pub use pass::{PassMark, Verdict};
pub use report::Report;
pub use scores::{ResponseTimes, Score};
pub use sentence::advice_words;
pub use spot::{NoSpot, Spot};
pub use summary::Debrief;

#[cfg(test)]
mod tests;

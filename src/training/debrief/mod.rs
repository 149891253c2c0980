//! What a graded flight comes to: its figures, its pass mark, and how it stands beside others.

mod baseline;
mod compare;
mod figures;
mod pass;
mod report;
mod scores;
mod spot;
mod summary;
#[cfg(test)]
mod tests;

pub use baseline::{Baseline, Baselines, NoBaseline};
pub use compare::{Digest, Pool, operator_words};
pub use pass::{PassMark, Verdict};
pub use report::Report;
pub use scores::{ResponseTimes, Score};
pub use spot::{NoSpot, Spot};
pub use summary::Debrief;

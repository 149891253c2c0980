//! Grading a flight by the true consequence of each answer.
//!
//! A [`Grader`] reads the appraisals that the flight logged, so a log is graded alike by every later
//! release and tree.

mod attention;
mod detection;
mod faults;
mod findings;
mod grader;
mod pauses;
mod sentence;
mod troubles;

pub use attention::{Attention, Standing};
pub use detection::{Detection, Grade};
pub use faults::Story;
pub use findings::{Blunder, Costly, GradedAnswer, Mistake};
pub use grader::{Findings, Grader, moment_before};
pub use pauses::Pauses;
pub use sentence::advice_words;

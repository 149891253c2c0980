//! Training people: courses, grading, debriefs, and clones of an operator's habits.

pub mod course;
pub mod debrief;
pub(crate) mod grading;
pub mod habits;

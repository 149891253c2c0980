//! Training people: courses, grading, debriefs, papers, and clones of an operator's habits.

pub mod course;
pub mod debrief;
pub mod grading;
pub mod habits;
pub mod papers;

//! Courses, questions and drills.

//! Grading and reports.

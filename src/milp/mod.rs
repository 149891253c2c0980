//! The reference planner.

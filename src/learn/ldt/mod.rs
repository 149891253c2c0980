//! Linguistic Decision Trees: label semantics, LID3 induction, inference and the tree file.
//!
//! Equation and section numbers are those of Turnbull, Lawry, Lowenberg and Richards, *A cloned
//! linguistic decision tree controller for real-time path planning in hostile environments*, Fuzzy
//! Sets and Systems 293 (2016). Nothing here knows of aircraft.

mod calibrate;
mod distribution;
mod file;
mod induce;
mod partition;
mod tree;

pub use distribution::Distribution;
pub(crate) use distribution::MAX_OUTPUT_LABELS;
pub(crate) use file::{Labelled, TreeFile};
pub(crate) use induce::{EmptyLeaves, Example, Growth, InductionError, induce};
pub(crate) use partition::{Masses, Partition, PartitionError};
pub use tree::Rule;
pub(crate) use tree::{Condition, MAX_ATTRIBUTES, MAX_DEPTH, Tree, Variable};

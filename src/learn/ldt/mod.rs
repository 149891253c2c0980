//! Linguistic Decision Trees: label semantics, LID3 induction, inference and the tree file.
//!
//! Equation and section numbers are those of Turnbull, Lawry, Lowenberg and Richards, *A cloned
//! linguistic decision tree controller for real-time path planning in hostile environments*, Fuzzy
//! Sets and Systems 293 (2016). Nothing here knows of aircraft.

mod distribution;
mod file;
mod induce;
mod partition;
mod tree;

pub use distribution::{Distribution, MAX_OUTPUT_LABELS};
pub use file::{TREE_FORMAT, TreeFile};
pub use induce::{EmptyLeaves, Example, Growth, InductionError, induce};
pub use partition::{Masses, Partition, PartitionError};
pub use tree::{Condition, MAX_ATTRIBUTES, MAX_DEPTH, Rule, Tree, Variable};

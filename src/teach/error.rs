//! Why training fails.

use std::path::PathBuf;

use crate::input::Problem;
use crate::learn::ldt::{InductionError, PartitionError};
use crate::milp;

/// Why training failed.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    File(#[from] Problem),
    /// The labels could not be saved.
    #[error("cannot save labels to {}", path.display())]
    Store { path: PathBuf, source: std::io::Error },
    /// The recipe's focal elements are wrong.
    #[error(transparent)]
    Partition(#[from] PartitionError),
    /// The recipe's number of turn labels has no names.
    #[error("a tree has 3, 5, 7 or 9 turn labels")]
    TurnLabels,
    /// The recipe cannot be recorded in the tree file.
    #[error(transparent)]
    Stamped(#[from] toml::ser::Error),
    /// No tree could be grown.
    #[error(transparent)]
    Induction(#[from] InductionError),
    #[error(transparent)]
    Teacher(#[from] milp::Error),
}

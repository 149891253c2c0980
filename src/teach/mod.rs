//! Teaching a tree: seeded fields, labelling by the MILP, DAgger rounds, and evaluation.

mod error;
pub(crate) mod evaluate;
mod examples;
mod fields;
mod recipe;
mod train;

pub(crate) use error::TrainError;
pub(crate) use examples::{Case, LabelStore, MAX_TABLE_BYTES};
pub use examples::{Columns, Label, read_examples};
pub use fields::{Family, Field};
pub use recipe::{Preset, Recipe};
pub use train::Trainer;

//! Teaching a tree: seeded fields, labelling by the MILP, DAgger rounds, and evaluation.

pub mod evaluate;
mod examples;
mod fields;
mod recipe;
mod train;

pub use examples::{Case, LabelStore, MAX_TABLE_BYTES, read_examples};
pub use fields::{Family, Scenario};
pub use recipe::{Preset, Recipe};
pub use train::{Progress, TrainError, Trainer, Training};

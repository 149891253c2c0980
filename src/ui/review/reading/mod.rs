//! What one reading of a log yields.

mod dossier;
mod journal;
mod pulse;

pub use dossier::{Dossier, order};
pub use journal::{Item, Journal, Kind, Sample};

//! What one reading of a log yields.

mod dossier;
mod journal;

pub use dossier::{Dossier, order};
pub use journal::{Item, Journal, Kind, Sample};

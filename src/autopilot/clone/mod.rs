//! A clone: its rules, its file and its words.

mod file;
mod model;
mod words;

pub use file::CloneFile;
pub use model::{Autopilot, Channel, Correction, Corrector, Engaged, Hands, Model};

//! A clone: its rules, its file and its words.

mod file;
mod model;
mod words;

pub use model::{Autopilot, Channel, Corrector, Engaged, Hands, Model};

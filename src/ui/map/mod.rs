//! The map: north up, circles round, in ASCII characters or in Braille dots.
//!
//! A [`Scene`] says what there is, and a [`View`] which part of it is looked at. Only what is in
//! view is visited, so a frame costs what it shows.

mod canvas;
mod hazards;
mod labels;
mod paint;
mod paths;
mod scene;
mod view;

pub use paths::{Path, Stroke};
pub use scene::{Mark, Scene, short_name};
pub use view::{Bounds, KEYS, View};

#[cfg(test)]
mod tests;

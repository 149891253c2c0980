//! Reviewing a logged flight.

mod track;

pub use track::track_scene;

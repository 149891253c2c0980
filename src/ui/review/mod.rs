//! Reviewing a logged flight.

mod track;

pub use track::marked_track;

//! The instructor's screens: the flights in progress, and a desk from which to follow and steer one.

mod desk;
mod roster;

pub use desk::Desk;
pub use roster::Roster;

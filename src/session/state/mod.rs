//! A flight's state, folded from its events.

mod clock;
mod flight;
mod outcome;
mod picture;
mod quiz;
mod shown;

pub use clock::ACCELERATIONS;
pub use flight::Flight;
pub use outcome::Outcome;
pub use picture::{Automation, Picture};
pub use quiz::{Message, Reply, Verdict};
pub use shown::{CostToNext, Shown};

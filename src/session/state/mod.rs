//! A flight's state, folded from its events.

mod calls;
mod clock;
mod flight;
mod heard;
mod picture;
mod quiz;
mod shown;

pub use clock::ACCELERATIONS;
pub use flight::Flight;
pub use heard::Heard;
pub use picture::{Automation, Picture};
pub use quiz::{Message, Reply, Verdict};
pub use shown::{CostToNext, Shown};

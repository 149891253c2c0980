//! An aircraft's legs, and what comes of them.

mod edits;
mod leg;
mod lookout;
mod progress;
mod route;
mod tally;
mod track;

pub use leg::{Authority, Leg, Turning};
pub use lookout::Lookout;
pub use progress::Progress;
pub use tally::{Exposure, Tally};

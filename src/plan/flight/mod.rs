//! Flying a line: the legs that follow it within the turn limit.
//!
//! It goes a window at a time. A [`search`] finds strides that keep clear, [`polish`] makes the most
//! of them, and the first half is then fixed: as the rules would fly it, wherever that is as good.

mod legs;
mod passage;
mod polish;
mod search;
mod stride;

pub use legs::{Objection, PlannedLeg, Rules, WINDOW};
pub use passage::{Passage, State, reach};
pub use polish::Draft;
pub use search::{Stuck, cell};

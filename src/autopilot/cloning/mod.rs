//! From a pilot's traces to a clone.

mod corrections;
mod demonstrator;
mod induce;
mod likeness;
mod trace;
mod wrapper;

pub use corrections::Corrections;
pub use demonstrator::Demonstrator;
pub use likeness::Likeness;
pub use trace::{Trace, Traces};
pub use wrapper::{Recipe, TRAINING_STEPS, Trained, train};

#[cfg(test)]
pub use induce::{Lessons, Parameters};

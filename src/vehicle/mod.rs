//! What turns a commanded turn into motion: the [`Vehicle`] trait, and its two simulators.

mod cockpit;
mod interface;
mod jet;
mod simulator;

pub(crate) use cockpit::{JetLeg, Reading};
pub use interface::Vehicle;
pub use jet::Cockpit;
pub(crate) use jet::Jet;
pub(crate) use simulator::{F16, Ideal};

//! What turns a commanded turn into motion: the [`Vehicle`] trait, its two simulators, and vehicles
//! that speak MAVLink.

mod cockpit;
mod interface;
mod jet;
pub mod link;
mod notice;
mod remote;
mod simulator;

pub(crate) use cockpit::{JetLeg, Reading};
pub use interface::Vehicle;
pub use jet::Cockpit;
pub(crate) use jet::Jet;
pub use notice::{Asked, Hindrance, Notice, Urgency};
pub use remote::{Control, Link, Remote, Report};
pub(crate) use simulator::{F16, Ideal};

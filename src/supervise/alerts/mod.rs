//! What the operator is warned of.

mod alert;
mod endurance;
mod watch;

pub use alert::{Alert, Concern, Level, News, Shortage};
pub use watch::revise_alerts;

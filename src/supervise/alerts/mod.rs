//! What the operator is warned of.

mod alert;
mod watch;

pub use alert::{Alert, Concern, Level, News};
pub use watch::revise_alerts;

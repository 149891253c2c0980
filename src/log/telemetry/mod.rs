//! A telemetry log as a flight: a session watches the vehicle in it, so that it has the usual events.

mod approaches;
mod findings;
mod transcript;

pub use approaches::{Closest, NEAR_KM};
pub use findings::{Findings, Stay};
pub use transcript::Transcript;

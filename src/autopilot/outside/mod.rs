//! Telemetry from another simulator, and a clone that flies by it.

mod drive;
mod telemetry;

pub use drive::Driver;
pub use telemetry::{NUMBERS, Resampler, Telemetry};

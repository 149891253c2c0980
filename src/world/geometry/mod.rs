//! Angles, poses and curves on the flat map.

mod angle;
mod curve;
mod pose;
mod sweep;

pub use angle::{Heading, Turn};
pub use curve::{Curve, Span, nearest_on_edge};
pub use pose::Pose;
pub use sweep::{Strip, Sweep, radians_between, right};

/// A position or displacement in kilometres: `x` east, `y` north.
pub type Point = glam::DVec2;

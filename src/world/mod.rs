//! The flat world that the aircraft flies in: units, geometry, motion, threats, zones and cost.
//!
//! Positions are kilometres east (`x`) and north (`y`) of the mission's origin. Motion is a chain of
//! [`Leg`]s, each one constant-rate turn, and every crossing is solved on the arc rather than sampled.

mod aircraft;
mod angle;
mod field;
mod index;
mod leg;
mod outlook;
mod situation;
mod units;
mod zone;

pub use aircraft::{Aircraft, Pose};
pub use angle::{Heading, Turn};
pub use field::{Field, Threat};
pub use leg::{Leg, Span};
pub use outlook::{Clearance, Entry, Outlook};
pub use situation::{Flown, Situation, Waypoint};
pub use units::{KM_PER_NAUTICAL_MILE, Units, clock_words, duration_words, rounded};
pub use zone::{Keep, Shape, Zone, nearest_on_segment};

/// A position or displacement in kilometres: `x` east, `y` north.
pub type Point = glam::DVec2;

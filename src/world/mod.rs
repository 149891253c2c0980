//! The flat world that the aircraft flies in: units, geometry, motion, threats, zones and cost.
//!
//! Positions are kilometres east (`x`) and north (`y`) of the mission's origin. Motion is a
//! [`Trajectory`], and [`assess`] says what one meets in an [`Environment`].

mod aircraft;
mod assessment;
mod cost;
mod forecast;
mod geometry;
mod hazards;
mod restrictions;
mod situation;
mod trail;
mod trajectory;
mod units;
mod wind;

pub(crate) use aircraft::GRAVITY_MPS2;
pub use aircraft::{Aircraft, Lift};
pub(crate) use assessment::GRAZE_STEPS;
pub use assessment::{Visit, assess};
pub use cost::Cost;
pub use forecast::{Clearance, Forecast, Onset};
pub use geometry::{Curve, Heading, Point, Pose, Turn};
pub(crate) use geometry::{Span, Sweep, nearest_on_edge, radians_between, right};
pub(crate) use hazards::{Contact, Site};
pub use hazards::{Environment, Hazard, HazardId, Keep, Shape, Snapshot, Threat, ThreatAt, Zone};
pub use restrictions::{Binding, Pass, Restrictions, Side};
pub use situation::{Situation, Waypoint};
pub(crate) use situation::{TIME_ALLOWED, arrivals};
pub use trail::{Meeting, Trail};
pub(crate) use trajectory::INSTANT_S;
pub use trajectory::{Segment, Trajectory};
pub use units::Units;
pub(crate) use units::{KM_PER_NAUTICAL_MILE, MPS_PER_KNOT, clock_words, duration_words, rounded};
pub use wind::Wind;

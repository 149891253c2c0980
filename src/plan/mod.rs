//! The planner and the guard.
//!
//! The [`chart`] finds taut lines past every hazard. A [`flight`] along one is the legs that the
//! aircraft can really fly, which are the rules' own wherever those are as good. The [`Planner`] keeps
//! the best flight for as long as it holds, and sets the other [`Way`]s beside it. Whoever gives a
//! turn, the [`Guard`] lets it pass only if a clear way on is left.

mod atlas;
mod chart;
mod flight;
mod guard;
mod kept;
mod line;
mod planner;
mod separation;
mod tangent;
mod terrain;
mod way;

pub use flight::{Objection, Rules};
pub use guard::{Guard, Intervention};
pub use kept::Origin;
pub(crate) use line::turning_km;
pub use line::{Ahead, Lead};
pub use planner::{Advice, Estimate, NoWay, Planner};
pub(crate) use separation::{Encounter, Neighbour, Separation, Swerve};
pub use separation::{Quarter, Yielding};
pub use tangent::{depth_along_km, tangent_from};
pub(crate) use terrain::Terrain;
pub use way::{Trace, Way};

//! The way round: a line pulled taut from the aircraft to the waypoint, past threats and zones.
//!
//! It picks the threat that matters, as an eye on the map would, and the side to pass it on.
//! It knows nothing of legs or turn limits: turning is the tree's job.
//!
//! Every obstacle is a [`Disc`], flown round in either sense as a *ring*. A search outward from the
//! waypoint finds where each ring is worth leaving, after which the way from any place is one tangent.

mod atlas;
mod disc;
mod line;
mod outline;
mod search;

pub use atlas::Atlas;
pub use line::Way;
pub use search::Ways;

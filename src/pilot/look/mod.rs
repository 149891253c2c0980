//! What the rules see: whatever bars the way, and the edge to steer for once a side is chosen.
//!
//! It is plain geometry, of the kind that an eye on the map does. Nothing here searches for a route.

mod barrier;
mod edge;
mod eye;
mod group;

pub use barrier::{Barrier, Choice};
pub use edge::Edge;
pub use eye::{Eye, Look};

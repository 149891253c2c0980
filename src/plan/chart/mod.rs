//! The chart: the cheapest taut lines to one waypoint, past every zone and threat.
//!
//! Each obstacle is a set of discs: a threat, a circular zone, or the corners of a polygon, each with
//! its margin. A taut line runs on tangents between them and along their rims. It knows nothing of
//! the turn limit, which is the business of [`flight`](super::flight).

mod disc;
mod piece;
mod search;
mod toll;

pub use search::{Chart, Enquiry};

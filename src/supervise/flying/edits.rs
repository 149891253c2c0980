//! What the operator has changed in a route.

use std::sync::Arc;

use crate::world::Waypoint;

/// A waypoint, with its place in the mission's route unless the operator added it.
pub type Entry = (Waypoint, Option<usize>);

/// How the route in force differs from the mission's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// For each waypoint in force, its place in the mission's route. None while nothing has changed.
    pub(super) places: Option<Arc<[Option<usize>]>>,
    /// The length of the mission's route when it was first changed.
    pub(super) mission_count: usize,
    /// What was still ahead when the aircraft was ordered home.
    pub(super) put_aside: Option<Arc<[Entry]>>,
    /// The names of the mission's waypoints that were left out.
    pub skipped: Arc<Vec<String>>,
}

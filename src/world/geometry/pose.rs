//! Where something is, and which way it points.

use super::{Heading, Point, Turn};

/// A position and a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the aircraft is.
    pub position: Point,
    pub heading: Heading,
}

impl Pose {
    /// A pose from kilometres east and north, and degrees clockwise from north.
    pub fn new(east_km: f64, north_km: f64, heading_deg: f64) -> Self {
        Self {
            position: Point::new(east_km, north_km),
            heading: Heading::from_degrees(heading_deg),
        }
    }

    /// The bearing of a point from the nose.
    pub fn bearing_to(&self, point: Point) -> Turn {
        Heading::of(point - self.position) - self.heading
    }
}

//! The aircraft's performance, and where it is.

use serde::{Deserialize, Serialize};

use super::{Heading, Leg, Point, Turn};

/// What the aircraft can do. The default is the paper's jet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aircraft {
    /// Constant ground speed.
    pub speed_mps: f64,
    /// Time between turn points.
    pub step_s: f64,
    /// The hardest turn in one step: above 0 and at most 180 degrees.
    #[serde(rename = "max_turn_deg")]
    pub max_turn: Turn,
}

impl Default for Aircraft {
    fn default() -> Self {
        Self { speed_mps: 300.0, step_s: 90.0, max_turn: Turn::from_degrees(65.0) }
    }
}

impl Aircraft {
    /// The length of one leg.
    pub fn step_km(&self) -> f64 {
        self.speed_mps * self.step_s / 1000.0
    }

    /// The radius of the hardest turn.
    pub fn turn_radius_km(&self) -> f64 {
        self.step_km() / self.max_turn.radians()
    }

    /// The time taken to fly a distance.
    pub fn seconds_for(&self, km: f64) -> f64 {
        km * 1000.0 / self.speed_mps
    }

    /// One whole leg from `start`, its turn cut down to the limit.
    pub fn leg(&self, start: Pose, turn: Turn) -> Leg {
        Leg::new(start, turn.limited(self.max_turn), self.step_km())
    }
}

/// A position and a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the aircraft is.
    #[serde(rename = "position_km")]
    pub position: Point,
    /// Where its nose points.
    #[serde(rename = "heading_deg")]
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

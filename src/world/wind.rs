//! The wind, and how fast an aircraft that holds its course gets over the ground in it.

use serde::{Deserialize, Serialize};

use super::{Heading, Point, Turn};

/// However strong the wind, an aircraft is taken to make this share of its airspeed. No mission has such
/// a wind, but a damaged log may.
const LEAST_WAY: f64 = 1e-3;

/// The same everywhere. The default is still air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wind {
    pub from: Heading,
    pub speed_mps: f64,
}

impl Wind {
    pub fn is_still(self) -> bool {
        self.speed_mps == 0.0
    }

    /// In metres a second, the way that it blows.
    pub fn velocity(self) -> Point {
        -self.from.direction() * self.speed_mps
    }

    /// The wind triangle: the ground speed along a direction, at an airspeed.
    pub fn ground_speed_mps(self, direction: Point, airspeed_mps: f64) -> f64 {
        let (tail, cross) = (self.velocity().dot(direction), self.velocity().perp_dot(direction));
        (tail + (airspeed_mps.powi(2) - cross.powi(2)).max(0.0).sqrt())
            .max(LEAST_WAY * airspeed_mps)
    }

    /// How far the nose points to the right of the course.
    pub fn crab(self, course: Heading, airspeed_mps: f64) -> Turn {
        let leftward = course.direction().perp_dot(self.velocity());
        Turn::from_radians((leftward / airspeed_mps).clamp(-1.0, 1.0).asin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_three_four_five_triangle() {
        let west = Wind { from: Heading::from_degrees(270.0), speed_mps: 12.0 };
        let speeds =
            [Point::X, -Point::X, Point::Y].map(|way| west.ground_speed_mps(way, 20.0).round());
        assert_eq!(speeds, [32.0, 8.0, 16.0]);
        assert_eq!(west.crab(Heading::default(), 20.0).degrees().round(), -37.0);
    }
}

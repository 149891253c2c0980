//! The course that keeps a vehicle on its path.
//!
//! ArduPlane banks in proportion to the error in its course, up to the sideways acceleration that the
//! command allows. So a course a little beyond the present one, with the acceleration that the path
//! needs, flies an arc; and if no more commands come, the vehicle soon levels out.

use crate::mission::LatLon;
use crate::vehicle::link::hearing::Fix;
use crate::world::{Curve, GRAVITY_MPS2, Heading, Point, Turn};

/// Degrees of bank for a radian of error in course: the default of `GUIDED_P`.
const BANK_DEG_A_RADIAN: f64 = 50.0;
/// The course leads by this much more than that needs, so that it is the acceleration that binds.
const LEAD: f64 = 1.3;
/// The path's bend is read so far ahead, for the time that rolling takes.
const ROLLING_S: f64 = 0.55;
/// The times in which an error of course, and a distance from the path, are mostly taken out.
const COURSE_S: f64 = 1.0;
const CLOSING_S: f64 = 3.5;
/// At 0 the command is accepted, and the vehicle hardly turns. The most is a bank of 50 degrees.
const ACCELERATION_MPS2: (f64, f64) = (0.5, 11.7);

/// Legs end to end: the one that is being flown, with those on either side of it.
#[derive(Clone, Debug)]
pub struct Path {
    pub origin: LatLon,
    pub curves: Vec<Curve>,
    /// When the next leg is due, on the vehicle's clock.
    pub turn_point_s: f64,
}

/// A course over the ground, and the sideways acceleration with which to turn to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    pub heading: Heading,
    pub acceleration_mps2: f64,
}

impl Path {
    pub fn off_km(&self, position: Point) -> f64 {
        self.curves.iter().map(|curve| curve.distance_km(position)).fold(f64::INFINITY, f64::min)
    }

    /// For a position that comes so many seconds after the last.
    pub fn course(&self, fix: &Fix, interval_s: f64) -> Option<Course> {
        let (position, speed_mps) = (self.origin.to_map(fix.place), fix.velocity.length().max(1.0));
        let distances = self.curves.iter().map(|curve| curve.distance_km(position));
        let (place, _) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (curve, heading) = (&self.curves[place], Heading::of(fix.velocity));
        let share = curve.nearest_share(position);
        let foot = curve.pose_at(share);

        let left_m = 1000.0 * foot.heading.direction().perp_dot(position - foot.position);
        let closing =
            Turn::from_radians((left_m / (speed_mps * (CLOSING_S + 2.0 * interval_s))).atan());
        let error = foot.heading + closing - heading;
        let ahead_km =
            share * curve.length_km() + speed_mps * (ROLLING_S + interval_s / 2.0) / 1000.0;
        let rate = speed_mps * bend_at(&self.curves[place..], ahead_km) / 1000.0
            + error.radians() / (COURSE_S + 1.5 * interval_s);

        let (least, most) = ACCELERATION_MPS2;
        let sideways_mps2 = (speed_mps * rate).clamp(-most, most);
        let bank_deg = (sideways_mps2 / GRAVITY_MPS2).atan().to_degrees();
        Some(Course {
            heading: heading + Turn::from_radians(LEAD * bank_deg / BANK_DEG_A_RADIAN),
            acceleration_mps2: sideways_mps2.abs().max(least),
        })
    }
}

/// Radians a kilometre, to the right, so far along some curves.
fn bend_at(curves: &[Curve], mut km: f64) -> f64 {
    let curve = curves.iter().find(|curve| {
        km -= curve.length_km();
        km < 0.0
    });
    curve.map_or(0.0, |curve| curve.turn().radians() / curve.length_km())
}

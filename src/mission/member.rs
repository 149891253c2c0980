//! The aircraft that share an airspace: those that are supervised, and traffic that is not.

use itertools::Itertools;

use super::{Airframe, Mode};
use crate::world::{Aircraft, Curve, Point, Pose, Segment, Trajectory, Waypoint};

/// One aircraft of a fleet, with the parts that a draft has for its only one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    pub callsign: String,
    pub aircraft: Aircraft,
    pub airframe: Airframe,
    pub start: Pose,
    pub route: Vec<Waypoint>,
    pub endurance_s: Option<f64>,
    /// The mission time from which it sets off, as soon as there is room.
    pub start_s: f64,
    /// Its mode, if not the mission's.
    pub mode: Option<Mode>,
}

/// An aircraft that flies straight from place to place over the ground, and gives way to nobody.
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    pub name: String,
    pub speed_mps: f64,
    pub start_s: f64,
    /// Its start, and then its waypoints. It is gone after the last.
    pub places: Vec<Point>,
}

impl Traffic {
    pub fn trajectory(&self) -> Trajectory {
        let curves = self
            .places
            .iter()
            .dedup()
            .tuple_windows()
            .map(|(&from, &to)| Curve::straight(from, to));
        let timed = curves.scan(self.start_s, |time_s, curve| {
            let to_s = *time_s + 1000.0 * curve.length_km() / self.speed_mps;
            Some(Segment { from_s: std::mem::replace(time_s, to_s), to_s, curve })
        });
        timed.collect()
    }

    /// Where it is at a mission time, if it is flying then.
    pub fn pose_at(&self, time_s: f64) -> Option<Pose> {
        let path = self.trajectory();
        path.pose_at(time_s)
            .filter(|_| self.start_s <= time_s && path.last().is_some_and(|it| time_s <= it.to_s))
    }
}

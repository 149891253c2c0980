//! Positions on a mission's map, and the trajectory through them.

use super::hearing::{Fix, GAP_S};
use crate::mission::LatLon;
use crate::world::{Curve, Heading, Point, Pose, Segment, Trajectory, Turn};

/// Below this speed a course is noise, and the last one stands.
const STILL_MPS: f64 = 0.5;
/// A vehicle that stands still is given this length, so that every curve has a direction.
pub const LEAST_KM: f64 = 1e-6;
/// A course that changes by more than this between two positions says nothing of the way between them.
const SHARPEST: Turn = Turn::from_degrees(90.0);

/// A position at a mission time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub time_s: f64,
    pub pose: Pose,
    pub speed_mps: f64,
}

/// Positions in order of time. There is always one.
#[derive(Clone, Debug)]
pub struct Marks {
    pub origin: LatLon,
    /// The vehicle's time at T+0.
    pub epoch_s: f64,
    marks: Vec<Mark>,
}

impl Marks {
    /// From the position at T+0, on the map that has this origin.
    pub fn new(origin: LatLon, first: &Fix) -> Self {
        let mut marks = Self { origin, epoch_s: first.time_s, marks: Vec::new() };
        marks.push(first);
        marks
    }

    pub fn push(&mut self, fix: &Fix) {
        let speed_mps = fix.velocity.length();
        let heading = match self.marks.last() {
            Some(last) if speed_mps < STILL_MPS => last.pose.heading,
            _ => Heading::of(fix.velocity),
        };
        let pose = Pose { position: self.origin.to_map(fix.place), heading };
        self.marks.push(Mark { time_s: fix.time_s - self.epoch_s, pose, speed_mps });
    }

    pub fn last(&self) -> Mark {
        self.marks[self.marks.len() - 1]
    }

    /// The first at or after a mission time, or else the last.
    pub fn next_from(&self, time_s: f64) -> Mark {
        let place = self.marks.partition_point(|mark| mark.time_s < time_s);
        self.marks.get(place).copied().unwrap_or(self.last())
    }

    /// The place of the last at or before a mission time.
    fn place_by(&self, time_s: f64) -> usize {
        self.marks.partition_point(|mark| mark.time_s <= time_s).saturating_sub(1)
    }

    pub fn forget_before(&mut self, time_s: f64) {
        self.marks.drain(..self.place_by(time_s));
    }

    /// What was flown between two mission times. A gap is crossed in a straight line.
    pub fn between(&self, from_s: f64, to_s: f64) -> Trajectory {
        let pairs = self.marks[self.place_by(from_s)..].windows(2);
        pairs.map_while(|pair| joining(&pair[0], &pair[1]).between(from_s, to_s)).collect()
    }
}

/// The arc from one position to the next that turns as the course did.
fn joining(from: &Mark, to: &Mark) -> Segment {
    let (chord, turn): (Point, _) =
        (to.pose.position - from.pose.position, to.pose.heading - from.pose.heading);
    let curve = if chord.length() < LEAST_KM {
        Curve::new(from.pose, Turn::NONE, LEAST_KM)
    } else if turn == Turn::NONE || turn.abs() > SHARPEST || to.time_s - from.time_s > GAP_S {
        Curve::straight(from.pose.position, to.pose.position)
    } else {
        let (half, position) = (turn * 0.5, from.pose.position);
        let start = Pose { position, heading: Heading::of(chord) + -half };
        Curve::new(start, turn, chord.length() * half.radians() / half.radians().sin())
    };
    Segment { from_s: from.time_s, to_s: to.time_s, curve }
}

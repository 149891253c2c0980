//! Motion in time, flown or predicted.

use std::ops::Deref;

use super::{Curve, Pose};

/// Two times closer than this, in seconds, are the same moment.
pub const INSTANT_S: f64 = 1e-6;

/// A curve, flown at an even speed between two mission times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from_s: f64,
    pub to_s: f64,
    pub curve: Curve,
}

impl Segment {
    pub fn seconds(&self) -> f64 {
        self.to_s - self.from_s
    }

    /// The mission time at a share of the curve.
    pub fn time_at(&self, share: f64) -> f64 {
        if share >= 1.0 { self.to_s } else { self.from_s + self.seconds() * share }
    }

    /// The pose at a mission time, or at the nearer end.
    pub fn pose_at(&self, time_s: f64) -> Pose {
        self.curve.pose_at(self.share_at(time_s))
    }

    fn share_at(&self, time_s: f64) -> f64 {
        if time_s >= self.to_s { 1.0 } else { ((time_s - self.from_s) / self.seconds()).max(0.0) }
    }

    /// Takes in the segment that follows, if that bends alike, is as fast, and the two turn little in all.
    pub fn join(&mut self, next: &Self) -> bool {
        let (own, other) = (self.curve, next.curve);
        let (turn, length_km) = (own.turn() + other.turn(), own.length_km() + other.length_km());
        let bend =
            own.turn().degrees() * other.length_km() - other.turn().degrees() * own.length_km();
        let slip_s = self.seconds() * other.length_km() - next.seconds() * own.length_km();
        let is_as_fast = slip_s.abs() < INSTANT_S * length_km;
        let joins = bend.abs() < 1e-12 * length_km && is_as_fast && turn.abs().degrees() <= 65.0;
        if joins {
            (self.to_s, self.curve) = (next.to_s, Curve::new(own.start(), turn, length_km));
        }
        joins
    }

    /// The part between two mission times, if there is any.
    pub fn between(&self, from_s: f64, to_s: f64) -> Option<Self> {
        let (from_s, to_s) = (from_s.max(self.from_s), to_s.min(self.to_s));
        let curve = || self.curve.part(self.share_at(from_s), self.share_at(to_s));
        (from_s < to_s).then(|| Self { from_s, to_s, curve: curve() })
    }
}

/// Segments, end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trajectory(pub Vec<Segment>);

impl Trajectory {
    /// The pose at a mission time, or at the nearer end.
    pub fn pose_at(&self, time_s: f64) -> Option<Pose> {
        let place = self.partition_point(|segment| segment.to_s <= time_s);
        Some(self.get(place).or(self.last())?.pose_at(time_s))
    }

    /// The part between two mission times.
    pub fn between(&self, from_s: f64, to_s: f64) -> Self {
        let rest = self[self.partition_point(|segment| segment.to_s <= from_s)..].iter();
        rest.map_while(|segment| segment.between(from_s, to_s)).collect()
    }

    /// This, and then another.
    pub fn then(mut self, next: &[Segment]) -> Self {
        self.0.extend(next);
        self
    }

    /// Its shape, for drawing.
    pub fn curves(&self) -> Vec<Curve> {
        self.iter().map(|segment| segment.curve).collect()
    }
}

impl Deref for Trajectory {
    type Target = [Segment];

    fn deref(&self) -> &[Segment] {
        &self.0
    }
}

impl FromIterator<Segment> for Trajectory {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

//! The aircraft's performance.

use super::{Curve, Pose, Segment, Trajectory, Turn};

/// What the aircraft can do. The default is the paper's jet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aircraft {
    pub speed_mps: f64,
    /// Time between turn points.
    pub step_s: f64,
    /// The hardest turn in one step: above 0 and at most 180 degrees.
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

    /// The curve of one whole leg from `start`, its turn cut down to the limit.
    pub fn curve(&self, start: Pose, turn: Turn) -> Curve {
        Curve::new(start, turn.limited(self.max_turn), self.step_km())
    }

    /// The curves of some legs, end to end from `start`.
    pub fn curves(
        self,
        start: Pose,
        turns: impl IntoIterator<Item = Turn>,
    ) -> impl Iterator<Item = Curve> {
        turns.into_iter().scan(start, move |pose, turn| {
            let curve = self.curve(*pose, turn);
            *pose = curve.end();
            Some(curve)
        })
    }

    /// Curves flown one after another from a mission time.
    pub fn trajectory(&self, from_s: f64, curves: impl IntoIterator<Item = Curve>) -> Trajectory {
        let timed = curves.into_iter().scan(from_s, |time_s, curve| {
            let to_s = *time_s + self.seconds_for(curve.length_km());
            Some(Segment { from_s: std::mem::replace(time_s, to_s), to_s, curve })
        });
        timed.collect()
    }
}

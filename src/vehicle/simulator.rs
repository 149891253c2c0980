//! The simulated vehicles. Each knows its whole leg as it begins, so it flies what it predicts.

use std::sync::Arc;

use super::Jet;
use super::interface::Vehicle;
use super::jet::Cockpit;
use crate::autopilot::Autopilot;
use crate::world::{Aircraft, Pose, Segment, Trajectory, Turn};

/// A vehicle that flies each commanded turn exactly.
#[derive(Clone, Debug)]
pub struct Ideal {
    pub aircraft: Aircraft,
    /// Where it is before its first leg.
    pub start: Pose,
    /// The leg under way.
    pub leg: Trajectory,
}

impl Ideal {
    fn pose_at(&self, time_s: f64) -> Pose {
        self.leg.pose_at(time_s).unwrap_or(self.start)
    }
}

impl Vehicle for Ideal {
    fn command(&mut self, turn: Turn, from_s: f64, seconds: f64) {
        let curve = self.aircraft.curve(self.pose_at(from_s), turn);
        self.leg = Trajectory(vec![Segment { from_s, to_s: from_s + seconds, curve }]);
    }

    fn observe(&mut self, from_s: f64, to_s: f64) -> Trajectory {
        self.leg.between(from_s, to_s)
    }

    fn predict(&self, from_s: f64) -> Trajectory {
        self.leg.between(from_s, f64::INFINITY)
    }
}

/// The F-16 airframe, in which each turn becomes a stage for the cloned autopilot.
pub struct F16 {
    pub place: Ideal,
    pub autopilot: Arc<Autopilot>,
    /// The state that a first leg begins in.
    pub level: Jet,
    /// The leg under way, with its turn and the mission time at its start.
    pub underway: Option<(Cockpit, Turn, f64)>,
}

impl Vehicle for F16 {
    fn command(&mut self, turn: Turn, at_s: f64, _: f64) {
        let jet = match self.underway.take() {
            Some((Cockpit { jet, .. }, turn, from_s)) => {
                jet.after(&self.autopilot, turn, at_s - from_s)
            }
            None => self.level.clone(),
        };
        let leg = jet.fly(&self.autopilot, turn);
        self.place.leg = leg.trajectory(self.place.pose_at(at_s), at_s, jet.step_s);
        self.underway = Some((Cockpit { jet, leg }, turn, at_s));
    }

    fn observe(&mut self, from_s: f64, to_s: f64) -> Trajectory {
        self.place.observe(from_s, to_s)
    }

    fn predict(&self, from_s: f64) -> Trajectory {
        self.place.predict(from_s)
    }

    fn cockpit(&self) -> Option<Cockpit> {
        self.underway.as_ref().map(|(cockpit, ..)| cockpit.clone())
    }
}

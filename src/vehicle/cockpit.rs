//! A leg as the clone really flew it: a chain of short curves, each with a reading of the instruments.

use crate::autopilot::{Crash, Deviation, StageKind};
use crate::world::{Curve, INSTANT_S, Pose, Segment, Trajectory, Turn};

/// What the console's airframe panel shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub stage: StageKind,
    /// Right wing down is positive.
    pub bank_deg: f64,
    pub goal_bank_deg: f64,
    pub altitude_error_ft: f64,
    pub climb_fpm: f64,
    /// The rule acting on each control, in words.
    pub aileron: String,
    pub elevator: String,
}

impl Reading {
    /// How far each goal is missed.
    pub fn deviation(&self) -> Deviation {
        let bank_deg = self.bank_deg - self.goal_bank_deg;
        Deviation { altitude_ft: self.altitude_error_ft, climb_fpm: self.climb_fpm, bank_deg }
    }
}

/// One leg as flown.
#[derive(Clone, Debug, PartialEq)]
pub struct JetLeg {
    pub speed_mps: f64,
    pub seconds_each: f64,
    /// Each curve's turn, and the reading at its start.
    pub moments: Vec<(Turn, Reading)>,
    /// How the aircraft was lost at the end, if it was.
    pub crash: Option<Crash>,
}

impl JetLeg {
    /// Its trajectory from a pose and a mission time. It lasts for the step, unless it crashed.
    pub fn trajectory(&self, mut pose: Pose, from_s: f64, step_s: f64) -> Trajectory {
        let time_s = |moments: usize| match self.seconds_each * moments as f64 {
            seconds if seconds < step_s - INSTANT_S => from_s + seconds,
            _ => from_s + step_s,
        };
        let segment = |(place, &(turn, _)): (usize, &(Turn, Reading))| {
            let curve = Curve::new(pose, turn, self.speed_mps * self.seconds_each / 1000.0);
            pose = curve.end();
            Segment { from_s: time_s(place), to_s: time_s(place + 1), curve }
        };
        self.moments.iter().enumerate().map(segment).collect()
    }

    /// The latest reading so many seconds in.
    pub fn reading_at(&self, seconds: f64) -> Option<&Reading> {
        let moment = self.moments.get((seconds / self.seconds_each) as usize);
        moment.or(self.moments.last()).map(|(_, reading)| reading)
    }
}

//! A leg as the clone really flew it: a chain of short arcs, each with a reading of the instruments.

use serde::{Deserialize, Serialize};

use super::{Crash, Deviation, StageKind};
use crate::world::{Leg, Pose, Turn};

/// What the console's airframe panel shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub struct Reading {
    /// The manoeuvre being flown.
    pub stage: StageKind,
    /// Right wing down is positive.
    pub bank_deg: f64,
    /// The bank asked for.
    pub goal_bank_deg: f64,
    /// Positive when high.
    pub altitude_error_ft: f64,
    /// The rate of climb.
    pub climb_fpm: f64,
    /// The rule acting on the aileron, in words.
    pub aileron: String,
    /// The rule acting on the elevator, in words.
    pub elevator: String,
}

/// A log holds dozens of readings a leg, so they go without their keys.
type Packed = (StageKind, f64, f64, f64, f64, String, String);

impl From<Packed> for Reading {
    fn from(packed: Packed) -> Self {
        let (stage, bank_deg, goal_bank_deg, altitude_error_ft, climb_fpm, aileron, elevator) =
            packed;
        Self { stage, bank_deg, goal_bank_deg, altitude_error_ft, climb_fpm, aileron, elevator }
    }
}

impl From<Reading> for Packed {
    fn from(r: Reading) -> Self {
        (
            r.stage,
            r.bank_deg,
            r.goal_bank_deg,
            r.altitude_error_ft,
            r.climb_fpm,
            r.aileron,
            r.elevator,
        )
    }
}

impl Reading {
    /// How far each goal is missed.
    pub fn deviation(&self) -> Deviation {
        let bank_deg = self.bank_deg - self.goal_bank_deg;
        Deviation { altitude_ft: self.altitude_error_ft, climb_fpm: self.climb_fpm, bank_deg }
    }
}

/// One arc's change of heading, and the reading at its start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment(pub Turn, pub Reading);

/// One leg as flown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JetLeg {
    speed_mps: f64,
    seconds_each: f64,
    pub moments: Vec<Moment>,
    /// How the aircraft was lost at the track's end, if it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
}

impl JetLeg {
    pub fn new(speed_mps: f64, seconds_each: f64) -> Self {
        Self { speed_mps, seconds_each, moments: Vec::new(), crash: None }
    }

    /// The duration of each arc.
    pub fn seconds_each(&self) -> f64 {
        self.seconds_each
    }

    /// The duration of the whole: the step, unless it crashed.
    pub fn seconds(&self) -> f64 {
        self.seconds_each * self.moments.len() as f64
    }

    /// The arcs, end to end from `start`.
    pub fn legs(&self, start: Pose) -> impl Iterator<Item = Leg> + '_ {
        let length_km = self.speed_mps * self.seconds_each / 1000.0;
        self.moments.iter().scan(start, move |pose, moment| {
            let leg = Leg::new(*pose, moment.0, length_km);
            *pose = leg.end();
            Some(leg)
        })
    }

    /// Where the aircraft is so many seconds from `start`, or at the end if that is sooner.
    pub fn pose_at(&self, start: Pose, seconds: f64) -> Pose {
        let index = self.index_at(seconds);
        let share = (seconds / self.seconds_each - index as f64).clamp(0.0, 1.0);
        self.legs(start).nth(index).map_or(start, |leg| leg.pose_at(share))
    }

    /// The latest reading at that time.
    pub fn reading_at(&self, seconds: f64) -> Option<&Reading> {
        self.moments.get(self.index_at(seconds)).map(|moment| &moment.1)
    }

    fn index_at(&self, seconds: f64) -> usize {
        ((seconds / self.seconds_each) as usize).min(self.moments.len().saturating_sub(1))
    }
}

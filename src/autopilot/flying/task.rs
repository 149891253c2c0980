//! Task plans (section 2): stages, each with achievable and homeostatic goals.

use std::fmt;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::flight_model::GRAVITY_MPS2;

/// The paper's basic manoeuvres. A clone has rules of its own for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum StageKind {
    /// A levelled left turn.
    Left,
    /// Straight and level.
    #[default]
    Level,
    /// A levelled right turn.
    Right,
}

impl StageKind {
    /// From left to right.
    pub const ALL: [Self; 3] = [Self::Left, Self::Level, Self::Right];

    /// The kind of stage that a bank goal belongs to.
    pub fn of_bank(bank_deg: f64) -> Self {
        match bank_deg {
            _ if bank_deg.abs() < SETTLED_DEG => Self::Level,
            ..0.0 => Self::Left,
            _ => Self::Right,
        }
    }

    pub fn key(self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for StageKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["left turn", "straight and level", "right turn"][*self as usize])
    }
}

/// One stage of a task. The homeostatic goals of every stage are its bank, the task's altitude and
/// no climb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Level {
        /// The achievable goal: the time to fly it for.
        seconds: f64,
    },
    /// A levelled turn, with its roll in and its roll out.
    Turn {
        /// The achievable goal: the final heading, as the whole turn since the flight began.
        until_turned_deg: f64,
        /// The bank to hold, right positive.
        bank_deg: f64,
    },
}

/// A mission in the paper's sense: a sequence of stages at one speed and altitude.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub speed_mps: f64,
    pub altitude_ft: f64,
    pub stages: Vec<Stage>,
    /// Seeds the turbulence, and the simulated demonstrator's errors.
    pub seed: u64,
}

/// The missions in each half of the paper's experiment.
pub const HALF: usize = 45;

pub const SPEEDS_MPS: std::ops::RangeInclusive<f64> = 130.0..=400.0;
pub const STEEPEST_BANK_DEG: f64 = 45.0;
/// A bank goal this small counts as wings level.
pub const SETTLED_DEG: f64 = 0.2;

impl Task {
    /// The training half: the only missions that are ever recorded or tuned on.
    pub fn training(seed: u64) -> impl Iterator<Item = Self> {
        (0..).step_by(2).map(move |stream| Self::random(seed, stream))
    }

    /// The held-out half, which shares no mission with the training half of any seed.
    pub fn held_out(seed: u64) -> impl Iterator<Item = Self> {
        (1..).step_by(2).map(move |stream| Self::random(seed, stream))
    }

    /// A turn each way between level stages, with goals drawn from the admissible ranges.
    fn random(seed: u64, stream: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(stream);
        let speed_mps = random.random_range(SPEEDS_MPS).round();
        let altitude_ft = 500.0 * f64::from(random.random_range(4..=40));
        let first = if random.random() { 1.0 } else { -1.0 };
        let (mut stages, mut until_turned_deg) = (vec![Stage::Level { seconds: 15.0 }], 0.0);
        for side in [first, -first] {
            let bank_deg = side * random.random_range(5.0..=STEEPEST_BANK_DEG).round();
            let seconds = random.random_range(50.0..130.0);
            until_turned_deg += (turn_rate_dps(bank_deg, speed_mps) * seconds).round();
            stages.push(Stage::Turn { until_turned_deg, bank_deg });
            stages.push(Stage::Level { seconds: f64::from(random.random_range(20..=50)) });
        }
        Self { speed_mps, altitude_ft, stages, seed: random.random() }
    }
}

/// The rate of a level, coordinated turn.
fn turn_rate_dps(bank_deg: f64, speed_mps: f64) -> f64 {
    (GRAVITY_MPS2 * bank_deg.to_radians().tan() / speed_mps).to_degrees()
}

impl Stage {
    pub fn kind(self) -> StageKind {
        match self {
            Self::Level { .. } => StageKind::Level,
            Self::Turn { bank_deg, .. } => StageKind::of_bank(bank_deg),
        }
    }
}

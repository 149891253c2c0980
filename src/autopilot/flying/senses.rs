//! What a pilot sees, and the attributes that the rules test (section 4.1).

use std::collections::VecDeque;

use super::{Control, StageKind, TICK_S};
use crate::world::rounded;

/// The instruments and the goals at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Instruments {
    pub stage: StageKind,
    /// Right wing down is positive.
    pub bank_deg: f64,
    pub goal_bank_deg: f64,
    /// Nose up is positive.
    pub pitch_deg: f64,
    /// Height above the ground.
    pub altitude_ft: f64,
    pub goal_altitude_ft: f64,
    /// The rate of climb, whose goal is always zero.
    pub climb_fpm: f64,
}

/// The paper's five attributes for the aileron, then its six for the elevator. The last is
/// background knowledge: how fast the load factor that level flight needs is growing with the bank.
const NAMES: [&str; 12] = [
    "bank_error_deg",
    "roll_rate_dps",
    "roll_accel_dps2",
    "pitch_deg",
    "pitch_rate_dps",
    "altitude_error_ft",
    "climb_fpm",
    "climb_accel_fpms",
    "climb_jerk_fpms2",
    "steepness_deg",
    "steepening_dps",
    "lift_loss_gps",
];

impl Control {
    /// The names of the attributes that this control's rules test.
    pub fn attributes(self) -> &'static [&'static str] {
        self.share(&NAMES)
    }

    fn share<T>(self, all: &[T; 12]) -> &[T] {
        match self {
            Self::Aileron => &all[..5],
            Self::Elevator => &all[5..],
        }
    }
}

/// The attributes at one moment. Errors and roll rates are measured from the goal, so that one set
/// of rules serves every task.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Percept {
    pub values: [f64; 12],
    pub goal_bank_deg: f64,
    pub goal_rate_dps: f64,
}

impl Percept {
    /// The values of [`Control::attributes`].
    pub fn of(&self, control: Control) -> &[f64] {
        control.share(&self.values)
    }
}

/// The longest perceive-act delay, in ticks.
pub const LONGEST_DELAY: usize = 20;

/// A goal that moves faster than this has been set anew, and is not rolling.
const GOAL_JUMP_DPS: f64 = 20.0;

/// Turns readings into attributes, and remembers them for the perceive-act delay.
///
/// Rates are differences between ticks, so a simulator need not report any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Senses {
    pub last: Option<Instruments>,
    /// Newest first.
    pub recent: VecDeque<Percept>,
}

impl Senses {
    /// Takes the next tick's reading, keeping enough of the past for a delay of `memory` ticks.
    pub fn see(&mut self, now: &Instruments, memory: usize) -> Percept {
        let last = self.last.replace(*now).unwrap_or(*now);
        let before = self.delayed(0);
        let rate = |now: f64, last: f64| (now - last) / TICK_S;
        let goal_rate_dps = Some(rate(now.goal_bank_deg, last.goal_bank_deg))
            .filter(|rate| rate.abs() < GOAL_JUMP_DPS)
            .unwrap_or(0.0);
        let roll_rate = rate(now.bank_deg, last.bank_deg) - goal_rate_dps;
        let climb_accel = rate(now.climb_fpm, last.climb_fpm);
        let values = [
            now.bank_deg - now.goal_bank_deg,
            roll_rate,
            rate(roll_rate, before.of(Control::Aileron)[1]),
            now.pitch_deg,
            rate(now.pitch_deg, last.pitch_deg),
            now.altitude_ft - now.goal_altitude_ft,
            now.climb_fpm,
            climb_accel,
            rate(climb_accel, before.of(Control::Elevator)[2]),
            now.bank_deg.abs(),
            rate(now.bank_deg.abs(), last.bank_deg.abs()),
            rate(level_load_g(now.bank_deg), level_load_g(last.bank_deg)),
        ];
        // Equal readings must give equal attributes, or a threshold could fall between them.
        let values = values.map(|value| rounded(value, 5));
        let percept = Percept { values, goal_bank_deg: now.goal_bank_deg, goal_rate_dps };
        self.recent.truncate(memory);
        self.recent.push_front(percept);
        percept
    }

    /// What was seen so many ticks ago, or as long ago as there is.
    pub fn delayed(&self, ticks: usize) -> Percept {
        self.recent.get(ticks).or(self.recent.back()).copied().unwrap_or_default()
    }
}

/// The load factor that holds a bank level, up to the steepest at which that is worth trying.
fn level_load_g(bank_deg: f64) -> f64 {
    bank_deg.abs().min(75.0).to_radians().cos().recip()
}

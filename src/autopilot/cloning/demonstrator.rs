//! A simulated pilot, who stands in for the paper's human.
//!
//! It scans the instruments now and then, more often when they are far out. It sees them late and
//! misreads them, ignores what seems small, and moves the control by roughly the right amount. Its
//! habits were set, on the training half, to give about the human's deviations in Table 1.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::autopilot::flying::{
    Control, Controller, Controls, ENVELOPE, FEET_PER_METRE, FULL_LOAD_G, FULL_ROLL_DPS,
    GRAVITY_MPS2, Instruments, Percept, Senses, Task,
};

/// The reaction delay, in ticks.
const DELAY: usize = 4;
/// The ticks from one movement of a control to the earliest next.
const WAIT: usize = 9;

/// The time in which it means to take out a bank error.
const BANK_S: f64 = 3.0;
/// How far ahead it judges the roll rate.
const ROLL_LEAD_S: f64 = 0.4;
/// The time in which it means to take out an altitude error.
const ALTITUDE_S: f64 = 12.0;
/// The time in which it means to reach the climb rate that this needs.
const CLIMB_S: f64 = 4.0;
/// How far ahead it allows for the lift that a steepening bank will lose.
const LIFT_LEAD_S: f64 = 1.5;

/// The chance in a tick of a look at each control's instruments, when all is quiet.
const GLANCE: [f64; 2] = [0.04, 0.025];
/// What is added to that chance at the edge of the envelope.
const GLANCE_AT_EDGE: f64 = 0.4;
/// What is added for each degree a second at which the bank goal is moving.
const GLANCE_WHILE_ROLLING: f64 = 0.2;
/// The needs that it ignores: of roll rate in degrees a second, and of load factor.
const DEAD_BAND: [f64; 2] = [0.28, 0.022];
/// The standard deviation of its judgement of a need, in the same units.
const MISJUDGEMENT: [f64; 2] = [0.32, 0.05];
/// The share of that error that goes into whether it notices the need at all.
const NOTICING: f64 = 0.2;
/// The share of the need that it applies, and the standard deviation of its hand as a share of that.
const HAND_SHARE: f64 = 0.9;
const HAND_SPREAD: f64 = 0.3;

#[derive(Clone, Debug)]
pub struct Demonstrator {
    random: ChaCha8Rng,
    senses: Senses,
    waits: [usize; 2],
    controls: Controls,
}

impl Demonstrator {
    pub fn new(task: &Task) -> Self {
        let random = ChaCha8Rng::seed_from_u64(task.seed);
        Self { random, senses: Senses::default(), waits: [0; 2], controls: [0.0; 2] }
    }

    /// The change that it makes to a control, if it looks and sees a need.
    fn correction(&mut self, control: Control, seen: &Percept) -> Option<f64> {
        let (need, edge) = need(control, seen);
        let glance = GLANCE[control as usize]
            + GLANCE_AT_EDGE * edge * edge
            + GLANCE_WHILE_ROLLING * seen.goal_rate_dps.abs();
        if self.random.random::<f64>() > glance {
            return None;
        }
        let mut noise = || self.random.sample::<f64, _>(StandardNormal);
        let error = MISJUDGEMENT[control as usize] * noise();
        let full = [FULL_ROLL_DPS, FULL_LOAD_G][control as usize];
        ((need + NOTICING * error).abs() > DEAD_BAND[control as usize])
            .then(|| (need + error) * HAND_SHARE * (1.0 + HAND_SPREAD * noise()) / full)
    }
}

/// The change of roll rate or of load factor that is really needed, and the share of the way to the
/// edge of the envelope.
fn need(control: Control, seen: &Percept) -> (f64, f64) {
    match (control, seen.of(control)) {
        (Control::Aileron, &[error, rate, accel, ..]) => {
            (-(error / BANK_S + rate + ROLL_LEAD_S * accel), error.abs() / ENVELOPE.bank_deg)
        }
        (Control::Elevator, &[error, climb, accel, _, steepness, steepening, _]) => {
            let wanted = (-error * 60.0 / ALTITUDE_S - climb) / CLIMB_S;
            let short_g = (wanted - accel) / (GRAVITY_MPS2 * FEET_PER_METRE * 60.0);
            let bank = steepness.min(60.0).to_radians();
            let losing_g = bank.tan() * steepening.to_radians() * LIFT_LEAD_S;
            let edge = (error / ENVELOPE.altitude_ft).abs().max((climb / ENVELOPE.climb_fpm).abs());
            ((short_g + losing_g) / bank.cos(), edge)
        }
        _ => (0.0, 0.0),
    }
}

impl Controller for Demonstrator {
    fn control(&mut self, instruments: &Instruments) -> Controls {
        self.senses.see(instruments, DELAY);
        let seen = self.senses.delayed(DELAY);
        for control in Control::BOTH {
            let index = control as usize;
            self.waits[index] = self.waits[index].saturating_sub(1);
            if self.waits[index] == 0
                && let Some(change) = self.correction(control, &seen)
            {
                self.controls[index] = (self.controls[index] + change).clamp(-1.0, 1.0);
                self.waits[index] = WAIT;
            }
        }
        self.controls
    }
}

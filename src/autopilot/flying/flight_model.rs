//! An F-16-class roll and pitch model at constant speed, flown by aileron and elevator.
//!
//! As in that aircraft's flight control system, the aileron commands a roll rate and the elevator a
//! load factor. Turns are coordinated. Only the upright share of the lift holds the aircraft up, so
//! a bank without back pressure starts a descent.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// The time between samples and between control movements (section 4.1).
pub const TICK_S: f64 = 0.1;

pub const GRAVITY_MPS2: f64 = 9.80665;
pub const FEET_PER_METRE: f64 = 1.0 / 0.3048;

pub const FULL_ROLL_DPS: f64 = 120.0;
/// The time constant of the roll mode.
const ROLL_LAG_S: f64 = 0.3;
/// The load factor that full elevator adds.
pub const FULL_LOAD_G: f64 = 8.0;
/// The fastest that the aileron and the elevator move, in full deflections a second.
const ACTUATOR_RATES: [f64; 2] = [3.7, 2.4];
const SHORT_PERIOD_RADPS: f64 = 4.0;
const SHORT_PERIOD_DAMPING: f64 = 0.7;
/// Left alone, a bank steepens by this share of itself each second.
const SPIRAL_PER_S: f64 = 0.004;
/// The speed at which level flight needs the stalling angle of attack.
const STALL_SPEED_MPS: f64 = 65.0;
const STALL_ANGLE_DEG: f64 = 25.0;
/// A climb or dive this steep cannot be flown at constant speed.
const STEEPEST_PATH_DEG: f64 = 60.0;
/// Turbulence as first-order Gauss-Markov processes: the standard deviation and the correlation time
/// of the roll rate (degrees a second) and of the load factor that it adds.
const GUSTS: [(f64, f64); 2] = [(0.12, 3.0), (0.008, 2.0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Control {
    Aileron,
    /// Positive raises the nose.
    Elevator,
}

impl Control {
    /// In the order of [`Controls`].
    pub const BOTH: [Self; 2] = [Self::Aileron, Self::Elevator];
}

/// Where the aileron and the elevator are held, each from -1 to 1.
pub type Controls = [f64; 2];

/// How a flight can end badly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Crash {
    #[error("hit the ground")]
    Ground,
    /// The wing was asked for more lift than it has.
    #[error("stalled")]
    Stall,
    /// The climb or dive became too steep.
    #[error("went out of control")]
    Departure,
}

/// The aircraft's state. Its turbulence depends only on the seed and the time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlightModel {
    pub speed_mps: f64,
    pub altitude_ft: f64,
    pub bank_deg: f64,
    /// The whole change of heading so far, right positive and not wrapped.
    pub turned_deg: f64,
    pub roll_rate_dps: f64,
    pub path_rad: f64,
    pub load_g: f64,
    pub load_rate_gps: f64,
    pub surfaces: Controls,
    pub gusts: [f64; 2],
    /// Seeds the next tick's turbulence.
    pub weather: u64,
}

impl FlightModel {
    /// In trim, straight and level.
    pub fn new(speed_mps: f64, altitude_ft: f64, seed: u64) -> Self {
        Self { speed_mps, altitude_ft, load_g: 1.0, weather: seed, ..Self::default() }
    }

    pub fn tick(&mut self, controls: Controls) -> Result<(), Crash> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.weather);
        self.weather = random.random();
        for (gust, (deviation, time_s)) in self.gusts.iter_mut().zip(GUSTS) {
            let noise: f64 = random.sample(StandardNormal);
            *gust += -*gust * TICK_S / time_s + deviation * (2.0 * TICK_S / time_s).sqrt() * noise;
        }
        for ((surface, held), rate) in self.surfaces.iter_mut().zip(controls).zip(ACTUATOR_RATES) {
            *surface += (held.clamp(-1.0, 1.0) - *surface).clamp(-rate * TICK_S, rate * TICK_S);
        }

        let roll = FULL_ROLL_DPS * self.surfaces[0] + SPIRAL_PER_S * self.bank_deg + self.gusts[0];
        self.roll_rate_dps += (roll - self.roll_rate_dps) * TICK_S / (ROLL_LAG_S + TICK_S / 2.0);
        self.bank_deg += self.roll_rate_dps * TICK_S;
        if self.bank_deg.abs() > 180.0 {
            self.bank_deg -= 360.0_f64.copysign(self.bank_deg);
        }

        let shortfall_g = 1.0 + FULL_LOAD_G * self.surfaces[1] + self.gusts[1] - self.load_g;
        let damping = 2.0 * SHORT_PERIOD_DAMPING * self.load_rate_gps;
        self.load_rate_gps +=
            SHORT_PERIOD_RADPS * (SHORT_PERIOD_RADPS * shortfall_g - damping) * TICK_S;
        self.load_g += self.load_rate_gps * TICK_S;

        let (sideways, upright) = self.bank_deg.to_radians().sin_cos();
        let (per_g, level) = (GRAVITY_MPS2 / self.speed_mps * TICK_S, self.path_rad.cos());
        self.turned_deg += (per_g * self.load_g * sideways / level).to_degrees();
        self.path_rad += per_g * (self.load_g * upright - level);
        self.altitude_ft += self.climb_fpm() / 60.0 * TICK_S;

        if self.altitude_ft <= 0.0 {
            Err(Crash::Ground)
        } else if self.attack_deg().abs() > STALL_ANGLE_DEG {
            Err(Crash::Stall)
        } else if self.path_rad.abs() > STEEPEST_PATH_DEG.to_radians() {
            Err(Crash::Departure)
        } else {
            Ok(())
        }
    }

    pub fn climb_fpm(&self) -> f64 {
        self.speed_mps * FEET_PER_METRE * 60.0 * self.path_rad.sin()
    }

    pub fn pitch_deg(&self) -> f64 {
        self.path_rad.to_degrees() + self.attack_deg() * self.bank_deg.to_radians().cos()
    }

    fn attack_deg(&self) -> f64 {
        STALL_ANGLE_DEG * self.load_g * (STALL_SPEED_MPS / self.speed_mps).powi(2)
    }
}

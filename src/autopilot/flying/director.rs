//! The hand-coded high level (section 3): it sets the bank goal, and says when a stage is done.

use super::flight_model::GRAVITY_MPS2;
use super::task::SETTLED_DEG;
use super::{Stage, TICK_S};

/// The fastest that the bank goal moves.
const ROLL_IN_DPS: f64 = 3.0;
/// The time constant of each of the two lags that round the corners of the bank goal's ramp.
const EASING_S: f64 = 1.5;
/// Below this bank a roll out is always finished.
const COMMITTED_DEG: f64 = 2.0;
/// The time that those lags take to settle after the ramp has ended.
const SETTLING_S: f64 = 6.0 * EASING_S;

/// Moves the bank goal smoothly into and out of each turn, like a flight director's needle, so that
/// the envelope can be asked of a pilot at all times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Director {
    /// A ramp, the ramp lagged, and that lagged again: the goal.
    pub banks_deg: [f64; 3],
    /// The time spent in this stage.
    pub elapsed_s: f64,
    pub rolling_out: bool,
}

impl Director {
    pub fn goal_bank_deg(&self) -> f64 {
        self.banks_deg[2]
    }

    /// Starts a new stage from whatever bank is asked for now.
    pub fn restart(&mut self) {
        (self.elapsed_s, self.rolling_out) = (0.0, false);
    }

    /// The turn that is still to come if the roll out starts now.
    pub fn roll_out_deg(&self, speed_mps: f64) -> f64 {
        let [ramp, lagged, goal] = self.banks_deg.map(f64::to_radians);
        let held_s = EASING_S * (lagged.tan() + goal.tan());
        (GRAVITY_MPS2 / speed_mps * (ramp_s(ramp, 0.0) + held_s)).to_degrees()
    }

    /// The time from now to the end of a turn flown at this bank.
    pub fn turn_seconds(&self, turn_deg: f64, bank_deg: f64, speed_mps: f64) -> f64 {
        let (from, bank) = (self.banks_deg[0].to_radians(), bank_deg.to_radians());
        let further =
            (turn_deg - self.roll_out_deg(speed_mps)).to_radians() * speed_mps / GRAVITY_MPS2;
        let in_ramps = ramp_s(from, bank) + ramp_s(bank, 0.0) - ramp_s(from, 0.0);
        let ramps_s = ((bank - from).abs() + bank.abs()) / ROLL_IN_DPS.to_radians();
        ramps_s + ((further - in_ramps) / bank.tan()).max(0.0) + SETTLING_S
    }

    /// Advances one tick, and says whether the stage's achievable goal is met.
    pub fn tick(&mut self, stage: Stage, turned_deg: f64, speed_mps: f64) -> bool {
        self.elapsed_s += TICK_S;
        // A roll out that is falling short may be held up, until the wings are nearly level.
        let committed = self.rolling_out && self.goal_bank_deg().abs() < COMMITTED_DEG;
        let wanted_deg = match stage {
            Stage::Turn { until_turned_deg, bank_deg } if !committed => {
                let left_deg = until_turned_deg - turned_deg - self.roll_out_deg(speed_mps);
                self.rolling_out = left_deg * bank_deg <= 0.0;
                if self.rolling_out { 0.0 } else { bank_deg }
            }
            _ => 0.0,
        };
        let [ramp, lagged, goal] = &mut self.banks_deg;
        *ramp += (wanted_deg - *ramp).clamp(-ROLL_IN_DPS * TICK_S, ROLL_IN_DPS * TICK_S);
        *lagged += (*ramp - *lagged) * TICK_S / EASING_S;
        *goal += (*lagged - *goal) * TICK_S / EASING_S;
        match stage {
            Stage::Level { seconds } => self.elapsed_s >= seconds,
            Stage::Turn { .. } => {
                self.rolling_out && self.banks_deg.iter().all(|bank| bank.abs() < SETTLED_DEG)
            }
        }
    }
}

/// The integral over time of tan(bank), on a ramp between two banks in radians.
fn ramp_s(from: f64, to: f64) -> f64 {
    (from.cos() / to.cos()).ln() / ROLL_IN_DPS.to_radians().copysign(to - from)
}

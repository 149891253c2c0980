//! The layer under the console: a leg's turn becomes a stage, and a clone flies it.
//!
//! The bank is the least that finishes the turn, roll out included, within the step. Every leg
//! therefore ends wings level on the heading that was agreed, whatever is decided next.

use serde::{Deserialize, Serialize};

use super::clone::Hands;
use super::flying::{Director, SPEEDS_MPS, STEEPEST_BANK_DEG};
use super::track::Moment;
use super::{Autopilot, Control, Crash, FlightModel, Instruments, JetLeg, Reading, Stage, TICK_S};
use crate::world::{Aircraft, Turn, rounded};

/// The altitude that the console's missions are flown at.
const ALTITUDE_FT: f64 = 10_000.0;
/// A gentler bank would be lost in the turbulence.
const GENTLEST_BANK_DEG: f64 = 1.5;
/// A heading that is out by more than this is turned back to.
const HEADING_SLACK_DEG: f64 = 0.25;
const LONGEST_STEP_S: f64 = 3600.0;
/// A track has a moment a second, but no more than this many.
const MOST_MOMENTS: usize = 60;

/// Why a mission cannot be flown in this airframe.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unflyable {
    /// Too slow or too fast.
    #[error(
        "the F-16 airframe flies at {} to {} m/s, not {speed_mps}; change `speed_mps`, or use the ideal \
         airframe", SPEEDS_MPS.start(), SPEEDS_MPS.end()
    )]
    Speed {
        /// The mission's speed.
        speed_mps: f64,
    },
    /// The hardest turn does not fit in a step.
    #[error(
        "the F-16 airframe needs {needed_s} s to turn {turn_deg} degrees at this speed; raise \
         `step_s` to that, lower `max_turn_deg`, or use the ideal airframe"
    )]
    Turn {
        /// The mission's hardest turn.
        turn_deg: f64,
        /// The shortest step that it fits in.
        needed_s: f64,
    },
    /// The step is too long to fly tick by tick.
    #[error(
        "the F-16 airframe flies steps of up to {LONGEST_STEP_S} s; lower `step_s`, or use the ideal airframe"
    )]
    Step,
}

/// All that the airframe and its clone carry from one leg to the next. It knows no position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jet {
    step_s: f64,
    airframe: FlightModel,
    director: Director,
    hands: Hands,
}

impl Jet {
    /// Straight and level, if the airframe can fly as the mission asks. The seed gives its turbulence.
    pub fn new(aircraft: Aircraft, seed: u64) -> Result<Self, Unflyable> {
        let Aircraft { speed_mps, step_s, max_turn } = aircraft;
        if !SPEEDS_MPS.contains(&speed_mps) {
            return Err(Unflyable::Speed { speed_mps });
        }
        if step_s > LONGEST_STEP_S {
            return Err(Unflyable::Step);
        }
        let (director, turn_deg) = (Director::default(), max_turn.degrees());
        let times = banks().map(|bank_deg| director.turn_seconds(turn_deg, bank_deg, speed_mps));
        let needed_s = times.fold(f64::INFINITY, f64::min).ceil();
        if step_s < needed_s {
            return Err(Unflyable::Turn { turn_deg, needed_s });
        }
        let airframe = FlightModel::new(speed_mps, ALTITUDE_FT, seed);
        Ok(Self { step_s, airframe, director, hands: Hands::default() })
    }

    /// Flies one whole leg from this state, which is left as it is.
    pub fn fly(&self, autopilot: &Autopilot, turn: Turn) -> JetLeg {
        let mut leg = Underway::new(self, turn);
        let moments = (self.step_s.ceil() as usize).clamp(1, MOST_MOMENTS);
        let mut track = JetLeg::new(self.airframe.speed_mps, self.step_s / moments as f64);
        let mut turned_deg = 0.0;
        for moment in 1..=moments {
            let reading = leg.reading(autopilot);
            track.crash =
                leg.fly_until(autopilot, self.step_s * moment as f64 / moments as f64).err();
            let before =
                std::mem::replace(&mut turned_deg, rounded(leg.jet.airframe.turned_deg, 4));
            track
                .moments
                .push(Moment(Turn::from_degrees(rounded(turned_deg - before, 4)), reading));
            if track.crash.is_some() {
                break;
            }
        }
        track
    }

    /// The state so many seconds into the leg that [`Self::fly`] gives, or at its crash.
    pub fn after(&self, autopilot: &Autopilot, turn: Turn, seconds: f64) -> Self {
        let mut leg = Underway::new(self, turn);
        // The track reports a crash. Here it only ends the flying.
        let _ = leg.fly_until(autopilot, seconds.min(self.step_s));
        leg.jet
    }
}

/// The banks that a turn may be flown at, gentlest first.
fn banks() -> impl Iterator<Item = f64> {
    let banks = (0..).map(|step| GENTLEST_BANK_DEG + 0.25 * f64::from(step));
    banks.take_while(|&bank_deg| bank_deg <= STEEPEST_BANK_DEG)
}

/// A leg being flown. Its airframe counts the turn from the leg's start.
struct Underway {
    jet: Jet,
    turn_deg: f64,
    stage: Option<Stage>,
    ticks: usize,
}

impl Underway {
    fn new(jet: &Jet, turn: Turn) -> Self {
        let mut leg = Self { jet: jet.clone(), turn_deg: turn.degrees(), stage: None, ticks: 0 };
        leg.jet.airframe.turned_deg = 0.0;
        let (speed_mps, side) = (jet.airframe.speed_mps, leg.short_deg().signum());
        let fits = |&bank_deg: &f64| {
            jet.director.turn_seconds(leg.turn_deg, side * bank_deg, speed_mps) <= jet.step_s
        };
        leg.begin_turn(banks().find(fits).unwrap_or(STEEPEST_BANK_DEG));
        leg
    }

    /// The turn that would be lacking after rolling out now.
    fn short_deg(&self) -> f64 {
        let Jet { airframe, director, .. } = &self.jet;
        self.turn_deg - airframe.turned_deg - director.roll_out_deg(airframe.speed_mps)
    }

    fn begin_turn(&mut self, steepness_deg: f64) {
        let (short_deg, rolling_deg) = (self.short_deg(), self.jet.director.goal_bank_deg());
        let side = if short_deg.abs() > HEADING_SLACK_DEG {
            short_deg
        } else if rolling_deg.abs() > GENTLEST_BANK_DEG {
            rolling_deg
        } else {
            return;
        };
        let bank_deg = steepness_deg.copysign(side);
        self.stage = Some(Stage::Turn { until_turned_deg: self.turn_deg, bank_deg });
        self.jet.director.restart();
    }

    fn instruments(&self) -> Instruments {
        Instruments::read(&self.jet.airframe, &self.jet.director, self.stage, ALTITUDE_FT)
    }

    fn fly_until(&mut self, autopilot: &Autopilot, seconds: f64) -> Result<(), Crash> {
        while self.ticks < (seconds.min(LONGEST_STEP_S) / TICK_S).round() as usize {
            self.ticks += 1;
            let instruments = self.instruments();
            let Jet { airframe, director, hands, .. } = &mut self.jet;
            airframe.tick(hands.control(autopilot, &instruments))?;
            let stage = self.stage.unwrap_or(Stage::Level { seconds: 0.0 });
            if director.tick(stage, airframe.turned_deg, airframe.speed_mps) {
                self.stage = None;
                self.begin_turn(GENTLEST_BANK_DEG);
            }
        }
        Ok(())
    }

    fn reading(&self, autopilot: &Autopilot) -> Reading {
        let [aileron, elevator] = Control::BOTH.map(|c| self.jet.hands.words(autopilot, c));
        let seen = self.instruments();
        Reading {
            stage: seen.stage,
            bank_deg: rounded(seen.bank_deg, 1),
            goal_bank_deg: rounded(seen.goal_bank_deg, 1),
            altitude_error_ft: rounded(seen.deviation().altitude_ft, 0),
            climb_fpm: rounded(seen.climb_fpm, 0),
            aileron,
            elevator,
        }
    }
}

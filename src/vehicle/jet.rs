//! The layer under the console: a leg's turn becomes a stage, and a clone flies it.
//!
//! The bank is the least that finishes the turn, roll out included, within the step. Every leg
//! therefore ends wings level on the heading that was agreed, whatever is decided next.

use super::{JetLeg, Reading};
use crate::autopilot::{
    Autopilot, Control, Crash, Director, FlightModel, Hands, Instruments, SPEEDS_MPS,
    STEEPEST_BANK_DEG, Stage, TICK_S,
};
use crate::input::Flaw;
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

/// All that the airframe and its clone carry from one leg to the next. It knows no position.
#[derive(Clone, Debug, PartialEq)]
pub struct Jet {
    pub step_s: f64,
    pub airframe: FlightModel,
    pub director: Director,
    pub hands: Hands,
}

impl Jet {
    /// Straight and level, if the airframe can fly as the mission asks. The seed gives its turbulence.
    pub fn new(aircraft: Aircraft, seed: u64) -> Result<Self, Flaw> {
        let Aircraft { speed_mps, step_s, max_turn, .. } = aircraft;
        let unflyable = |cause: String, remedy| {
            let remedy = format!("{remedy}, or use the ideal airframe");
            Err(Flaw::new(format!("the F-16 airframe {cause}"), remedy))
        };
        if !SPEEDS_MPS.contains(&speed_mps) {
            let (least, most) = SPEEDS_MPS.into_inner();
            return unflyable(
                format!("flies at {least} to {most} m/s, not {speed_mps}"),
                "change `speed_mps`",
            );
        }
        if step_s > LONGEST_STEP_S {
            return unflyable(format!("flies steps of up to {LONGEST_STEP_S} s"), "lower `step_s`");
        }
        let (director, turn_deg) = (Director::default(), max_turn.degrees());
        let times = banks().map(|bank_deg| director.turn_seconds(turn_deg, bank_deg, speed_mps));
        let needed_s = times.fold(f64::INFINITY, f64::min).ceil();
        if step_s < needed_s {
            let cause = format!("needs {needed_s} s to turn {turn_deg} degrees at this speed");
            return unflyable(cause, "raise `step_s` to that, lower `max_turn_deg`");
        }
        let airframe = FlightModel::new(speed_mps, ALTITUDE_FT, seed);
        Ok(Self { step_s, airframe, director, hands: Hands::default() })
    }

    /// Flies one whole leg from this state, which is left as it is.
    pub fn fly(&self, autopilot: &Autopilot, turn: Turn) -> JetLeg {
        let mut leg = Underway::new(self, turn);
        let moments = (self.step_s.ceil() as usize).clamp(1, MOST_MOMENTS);
        let (speed_mps, seconds_each) = (self.airframe.speed_mps, self.step_s / moments as f64);
        let mut track = JetLeg { speed_mps, seconds_each, moments: Vec::new(), crash: None };
        let mut turned_deg = 0.0;
        for moment in 1..=moments {
            let reading = leg.reading(autopilot);
            track.crash =
                leg.fly_until(autopilot, self.step_s * moment as f64 / moments as f64).err();
            let before =
                std::mem::replace(&mut turned_deg, rounded(leg.jet.airframe.turned_deg, 4));
            track.moments.push((Turn::from_degrees(rounded(turned_deg - before, 4)), reading));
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

/// One leg in the F-16: its state at the start, from which a flight can go on, and how it was flown.
#[derive(Clone, Debug, PartialEq)]
pub struct Cockpit {
    pub jet: Jet,
    pub leg: JetLeg,
}

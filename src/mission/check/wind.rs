//! Checks that the aircraft can make way, and turn, in every wind and at every speed that a mission has.

use crate::input::{Flaw, Within, check_range};
use crate::mission::{Action, Airframe, Draft, limits};
use crate::world::{Lift, Wind, rounded};

impl Draft {
    pub(super) fn check_winds(&self) -> Result<(), Flaw> {
        let slowest_mps = self.airspeeds_mps().fold(f64::MAX, f64::min);
        self.check_wind(self.wind, slowest_mps).key("wind")?;
        for (place, cue) in self.script.iter().enumerate() {
            self.check_wind_of(&cue.action, slowest_mps).item(place).key("event")?;
        }
        let is_plain = self.route.iter().all(|it| it.speed_mps.is_none())
            && !matches!(self.aircraft.lift, Some(Lift::Rotors(_)));
        if self.airframe == Airframe::F16 && !is_plain {
            let cause = "the F-16 airframe keeps one speed, in turns and on every leg";
            return Err(
                self.of_aircraft(Flaw::new(cause, "use the ideal airframe").key("airframe"))
            );
        }
        let degrees = self.flown_aircraft().max_turn.degrees();
        if degrees < *limits::MAX_TURN_DEG.start() {
            let cause = format!(
                "at its fastest the aircraft can turn only {} degrees a step",
                rounded(degrees, 3)
            );
            return Err(self.of_aircraft(Flaw::new(cause, "raise `step_s`").key("step_s")));
        }
        Ok(())
    }

    /// Checks any wind of an action from outside the script, which the aircraft has kept no more room for.
    pub(in crate::mission) fn check_injected_wind(&self, action: &Action) -> Result<(), Flaw> {
        let others = self.fleet.iter().flat_map(|it| {
            it.route.iter().filter_map(|it| it.speed_mps).chain([it.aircraft.speed_mps])
        });
        self.check_wind_of(action, self.airspeeds_mps().chain(others).fold(f64::MAX, f64::min))?;
        match (action, self.strongest_wind_mps()) {
            (Action::Wind(wind), most) if wind.speed_mps > most => {
                let cause = format!(
                    "the aircraft keeps room to turn in winds of up to {} m/s",
                    rounded(most, 1)
                );
                Err(Flaw::new(cause, "give a lighter wind, or script this one in the mission")
                    .key("wind"))
            }
            _ => Ok(()),
        }
    }

    fn check_wind_of(&self, action: &Action, slowest_mps: f64) -> Result<(), Flaw> {
        action.wind().map_or(Ok(()), |wind| self.check_wind(wind, slowest_mps).key(action.key()))
    }

    fn check_wind(&self, wind: Wind, slowest_mps: f64) -> Result<(), Flaw> {
        check_range("from_deg", wind.from.degrees(), 0.0..=360.0)?;
        check_range("speed_mps", wind.speed_mps, 0.0..=*limits::SPEED_MPS.end())?;
        if wind.speed_mps >= slowest_mps {
            let [wind, own] = [wind.speed_mps, slowest_mps].map(|mps| rounded(mps, 1));
            let cause = format!(
                "a wind of {wind} m/s is too strong: at {own} m/s the aircraft cannot make way against it"
            );
            return Err(Flaw::new(cause, "give a lighter wind, or a higher airspeed").key("speed"));
        }
        if self.airframe == Airframe::F16 && !wind.is_still() {
            let cause =
                "the F-16 airframe holds a heading, not a course, so it flies only in still air";
            return Err(Flaw::new(cause, "remove the wind, or use the ideal airframe"));
        }
        Ok(())
    }
}

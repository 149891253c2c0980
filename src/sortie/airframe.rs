//! Flying legs in the F-16 airframe: each turn becomes a stage for the cloned autopilot.
//!
//! A leg is flown ahead, whole, as it begins. So the next proposal starts from where the aircraft
//! will really be, and a review needs the log alone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{INSTANT_S, Manoeuvre, Picture, Setup};
use crate::autopilot::{Autopilot, Jet, JetLeg, Reading};
use crate::input::Problem;
use crate::mission::{Airframe, Mission};

/// A leg as the clone flies it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// The airframe's state at the start.
    pub jet: Jet,
    /// The real path, with the instruments and the acting rules along it.
    pub track: JetLeg,
}

/// The clone, and its airframe flying straight and level.
pub(super) struct F16 {
    autopilot: Arc<Autopilot>,
    level: Jet,
}

impl F16 {
    /// What a mission needs, if it is flown in this airframe.
    pub fn of(mission: &Mission, setup: &Setup) -> Result<Option<Self>, Problem> {
        if mission.airframe != Airframe::F16 {
            return Ok(None);
        }
        let level = Jet::new(mission.aircraft, mission.seed).map_err(|unflyable| {
            let words = unflyable.to_string();
            let (cause, remedy) = words.split_once("; ").unwrap_or((&words, ""));
            Problem::new(&mission.name, cause, remedy)
        })?;
        let autopilot = setup.autopilot.clone().map_or_else(Autopilot::builtin, Ok)?;
        Ok(Some(Self { autopilot, level }))
    }

    /// Flies a leg from wherever the one before it has got to, unless a reload changed the aircraft.
    pub fn fly(&self, before: Option<&Manoeuvre>, leg: &Manoeuvre) -> Stage {
        let before =
            before.filter(|old| (old.seconds, old.length_km) == (leg.seconds, leg.length_km));
        let carried = before.and_then(|old| {
            Some(old.f16.as_ref()?.jet.after(
                &self.autopilot,
                old.order.turn,
                leg.from_s - old.from_s,
            ))
        });
        let jet = carried.unwrap_or_else(|| self.level.clone());
        Stage { track: jet.fly(&self.autopilot, leg.order.turn), jet }
    }
}

impl Picture {
    /// The F-16's instruments and the rules now acting. There are none in the ideal airframe, or
    /// before the first leg.
    pub fn reading(&self) -> Option<&Reading> {
        let leg = self.leg.as_ref()?;
        leg.f16.as_ref()?.track.reading_at(self.time_s - leg.from_s)
    }

    /// Whether the clone will have lost the aircraft by a mission time on this leg.
    pub(super) fn is_lost_by(&self, time_s: f64) -> bool {
        self.leg.as_ref().is_some_and(|leg| {
            let crashes = leg.f16.as_ref().is_some_and(|stage| stage.track.crash.is_some());
            crashes && time_s >= leg.to_s() - INSTANT_S
        })
    }
}

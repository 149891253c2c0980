//! What works for one aircraft: its vehicle, its lookout and its adviser.

use std::sync::Arc;

use super::adviser::Adviser;
use super::setup::Setup;
use super::sky::Sky;
use super::{Detail, Flight};
use crate::autopilot::CloneFile;
use crate::input::Problem;
use crate::mission::{Airframe, Mission};
use crate::supervise::{AircraftEvent, Authority, Leg, Lookout, Progress, Turning};
use crate::vehicle::{F16, Ideal, Jet, Vehicle};
use crate::world::Trajectory;

pub struct Crew {
    pub vehicle: Box<dyn Vehicle>,
    pub lookout: Lookout,
    pub adviser: Adviser,
    /// The mission time at which the alerts must next be worked out.
    pub alerts_due_s: f64,
}

/// The simulator that a mission asks for, flying on from where an aircraft has got to.
pub fn simulator(
    mission: &Mission,
    progress: &Progress,
    setup: &Setup,
) -> Result<Box<dyn Vehicle>, Problem> {
    let (aircraft, leg) = (mission.flown_aircraft(), Trajectory::clone(&progress.trajectory));
    let place = Ideal { aircraft, start: mission.start, leg };
    if mission.airframe == Airframe::Ideal {
        return Ok(Box::new(place));
    }
    let level = Jet::new(aircraft, mission.seed)
        .map_err(|flaw| Problem::new(&mission.name, flaw.cause, flaw.remedy))?;
    let autopilot = setup.autopilot.clone().map_or_else(CloneFile::builtin, Ok)?.autopilot;
    // A reload that changes the aircraft starts it level.
    let leg = progress
        .leg
        .as_ref()
        .filter(|leg| (leg.seconds, leg.length_km) == (aircraft.step_s, aircraft.step_km()));
    let underway = leg.and_then(|leg| Some((leg.cockpit.clone()?, leg.order.turn, leg.from_s)));
    Ok(Box::new(F16 { place, autopilot, level, underway }))
}

impl Crew {
    pub fn new(vehicle: Box<dyn Vehicle>, setup: &Setup) -> Self {
        Self {
            vehicle,
            lookout: Lookout::default(),
            adviser: Adviser::new(setup),
            alerts_due_s: 0.0,
        }
    }

    /// Commands the next leg, as the mode and the operator's answer have it. With it comes any aircraft that
    /// the guard has turned away from.
    pub fn turn(
        &mut self,
        place: usize,
        (flight, sky): (&Flight, Option<&Sky>),
        detail: Detail,
    ) -> (AircraftEvent, Option<String>) {
        let (own, mut order) = (&flight.fleet[place], flight.fleet[place].next_turning());
        let (progress, now) = (&own.progress, own.progress.situation(flight.perceived()));
        // The guard has seen whatever a proposal tells of. This is for all else.
        if (own.proposal.is_none() || order.authority == Authority::Milp)
            && let Some((turn, _)) = self.adviser.guard(own, &now, order)
        {
            order = Turning { turn, authority: Authority::Guard };
        }
        let (turn, other) =
            sky.and_then(|sky| self.adviser.keep_apart(place, order, flight, sky)).unzip();
        order = turn.map_or(order, |turn| Turning { turn, authority: Authority::Separation });
        let appraisal = match flight.advice(place) {
            _ if other.is_some() => None,
            Some(advice) if advice.proposal.turn() == order.turn && !advice.proposal.prompt => {
                advice.appraisal
            }
            // Good advice that asked was appraised as a whole, and no leg of it is worse.
            Some(advice) if order.authority.is_advice() && !advice.bad => advice.appraisal,
            _ => (detail == Detail::Full).then(|| {
                self.adviser.appraiser.turns(&progress.situation(&flight.truth), &[order.turn])
            }),
        };
        let curve = progress.aircraft.curve(progress.pose(), order.turn);
        let seconds = progress.aircraft.step_s * progress.situation(&flight.truth).slowness(&curve);
        self.vehicle.command(order.turn, progress.time_s, seconds);
        let seconds = self.vehicle.remote().map_or(seconds, |remote| remote.leg_s());
        let leg = Leg {
            from_s: progress.time_s,
            start: progress.pose(),
            order,
            seconds,
            length_km: progress.aircraft.step_km(),
            cockpit: self.vehicle.cockpit(),
        };
        (AircraftEvent::Leg((Arc::new(leg), appraisal)), other)
    }

    /// Observes the vehicle up to a mission time. If it has not flown as expected, gives what it
    /// flew and what it now predicts.
    pub fn observe(&mut self, progress: &Progress, to_s: f64) -> Option<AircraftEvent> {
        let flown = self.vehicle.observe(progress.time_s, to_s);
        (flown != progress.trajectory.between(progress.time_s, to_s))
            .then(|| AircraftEvent::Observed(flown.then(&self.vehicle.predict(to_s))))
    }
}

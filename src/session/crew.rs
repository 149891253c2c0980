//! What works for one aircraft: its vehicle, its pilot, its lookout and its appraiser.

use std::sync::Arc;

use super::setup::Setup;
use super::{Detail, Flight};
use crate::autopilot::CloneFile;
use crate::input::Problem;
use crate::mission::{Airframe, Mission};
use crate::pilot::{Decision, Pilot, project_heading};
use crate::supervise::{
    AircraftEvent, Appraised, Leg, Lookout, Progress, Proposal, ProposalId, Supervision,
};
use crate::vehicle::{F16, Ideal, Jet, Vehicle};
use crate::world::{Cost, Environment, Forecast, Situation, Trajectory, Turn, rounded};

/// Advice that changes by less than this is the same advice, and does not ask again.
const SAME_TURN: Turn = Turn::from_degrees(0.05);
/// With a new threat on the leg, the turn point is brought forward to halfway there, but kept
/// within these shares of a step: the aircraft slows for the window, and never stops.
const URGENT_STEPS: std::ops::Range<f64> = 0.02..0.2;

pub struct Crew {
    pub vehicle: Box<dyn Vehicle>,
    pub lookout: Lookout,
    /// The mission time at which the alerts must next be worked out.
    pub alerts_due_s: f64,
    pilot: Pilot,
    /// It works on the truth, and shares nothing with the pilot whose time is measured.
    appraiser: Pilot,
}

/// The simulator that a mission asks for, flying on from where an aircraft has got to.
pub fn simulator(
    mission: &Mission,
    progress: &Progress,
    setup: &Setup,
) -> Result<Box<dyn Vehicle>, Problem> {
    let (aircraft, leg) = (mission.aircraft, Trajectory::clone(&progress.trajectory));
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
        let [pilot, appraiser] = [(); 2].map(|()| Pilot::new(setup.pilot, setup.rulebook.clone()));
        Self { vehicle, lookout: Lookout::default(), alerts_due_s: 0.0, pilot, appraiser }
    }

    /// The time of the next turn point and the waypoints reached by then, unless the flight will be over.
    pub fn turn_point(&self, own: &Supervision, perceived: &Environment) -> Option<(f64, usize)> {
        let (progress, at_s) =
            (&own.progress, own.turn_point_s.min(urgent_turn_point_s(own, perceived)));
        let reached = progress.reached + self.lookout.arrivals_s().filter(|&s| s <= at_s).count();
        let is_over = progress.is_out_of_time_by(at_s) || progress.is_lost_by(at_s);
        (reached < progress.route.len() && !is_over).then_some((at_s, reached))
    }

    /// The advice for a turn point: whether it asks, and what it is truly worth.
    pub fn advise(
        &mut self,
        own: &Supervision,
        (at_s, waypoint): (f64, usize),
        flight: &Flight,
        setup: &Setup,
    ) -> Appraised {
        let pose = own.progress.pose_at(at_s);
        let situation = own.progress.situation_at(at_s, pose, waypoint, flight.perceived());
        let began = (setup.stopwatch)();
        let mut decision = self.pilot.decide(&situation);
        let mut hold = project_heading(&situation, own.held_heading());
        let decision_us = (setup.stopwatch)().saturating_sub(began).as_nanos() as f64 / 1e3;

        let appraisal = (setup.detail == Detail::Full).then(|| {
            shorten_decision(&mut decision);
            shorten_forecast(&mut hold);
            let truth = Situation { hazards: flight.truth.at(at_s), ..situation };
            self.appraiser.appraise(&truth, decision.turn)
        });
        let bad =
            appraisal.is_some_and(|it| it.loss() > Cost::of_steps(flight.mission.margin_steps));
        let prompt = own.must_ask(pose.heading, decision.turn, flight.mission.tolerance);
        let same = own.proposal.as_ref().filter(|old| {
            (old.at_s, old.prompt) == (at_s, prompt)
                && (old.turn() - decision.turn).abs() < SAME_TURN
        });
        let id = same.map_or(ProposalId(own.ledger.proposals + 1), |old| old.id);
        let proposal = Proposal { id, at_s, waypoint, prompt, decision, hold, decision_us };
        Appraised { proposal: Arc::new(proposal), appraisal, bad }
    }

    /// Commands the next leg, as the mode and the operator's answer have it.
    pub fn turn(&mut self, place: usize, flight: &Flight, detail: Detail) -> AircraftEvent {
        let (progress, order) = (&flight.fleet[place].progress, flight.fleet[place].next_order());
        let appraisal = match flight.advice(place) {
            Some(advice) if advice.proposal.turn() == order.turn => advice.appraisal,
            _ => (detail == Detail::Full)
                .then(|| self.appraiser.appraise(&progress.situation(&flight.truth), order.turn)),
        };
        self.vehicle.command(order.turn, progress.time_s);
        let leg = Leg {
            from_s: progress.time_s,
            start: progress.pose(),
            order,
            seconds: progress.aircraft.step_s,
            length_km: progress.aircraft.step_km(),
            cockpit: self.vehicle.cockpit(),
        };
        AircraftEvent::Leg((Arc::new(leg), appraisal))
    }

    /// Observes the vehicle up to a mission time. If it has not flown as expected, gives what it
    /// flew and what it now predicts.
    pub fn observe(&mut self, progress: &Progress, to_s: f64) -> Option<AircraftEvent> {
        let flown = self.vehicle.observe(progress.time_s, to_s);
        (flown != progress.trajectory.between(progress.time_s, to_s))
            .then(|| AircraftEvent::Observed(flown.then(&self.vehicle.predict(to_s))))
    }
}

/// When to turn for a threat newly seen on the rest of this leg: never, if there is none.
fn urgent_turn_point_s(own: &Supervision, perceived: &Environment) -> f64 {
    let (changed, now) = (&own.ledger.changed, own.progress.situation(perceived));
    let (now_s, step_s) = (own.progress.time_s, now.aircraft.step_s);
    let is_new = |id| changed.iter().any(|name| name == perceived.name(id));
    let met = || now.assess(&own.rest_of_leg()).intrusions().find(|it| is_new(it.hazard)).copied();
    match (!changed.is_empty()).then(met).flatten() {
        None => f64::INFINITY,
        Some(_) if own.is_unattended() => now_s,
        Some(visit) => {
            let halfway_s = (visit.from_s - now_s) / 2.0;
            now_s + halfway_s.clamp(URGENT_STEPS.start * step_s, URGENT_STEPS.end * step_s)
        }
    }
}

/// Drops digits that no screen shows. The turn to be flown stays exact.
fn shorten_decision(decision: &mut Decision) {
    let explanation = &mut decision.explanation;
    explanation.confidence = rounded(explanation.confidence, 4);
    for rule in &mut explanation.rules {
        (rule.weight, rule.examples) = (rounded(rule.weight, 6), rounded(rule.examples, 1));
    }
    for vote in &mut explanation.vote {
        vote.share = rounded(vote.share, 6);
    }
    shorten_forecast(&mut decision.forecast);
}

fn shorten_forecast(forecast: &mut Forecast) {
    for turn in &mut forecast.turns {
        *turn = Turn::from_degrees(rounded(turn.degrees(), 4));
    }
    let entries = forecast.intrusion.iter_mut().chain(&mut forecast.breach);
    let times = entries.map(|entry| &mut entry.in_s).chain(&mut forecast.arrival_s);
    for value in times.chain([&mut forecast.steps, &mut forecast.cost]) {
        *value = rounded(*value, 4);
    }
}

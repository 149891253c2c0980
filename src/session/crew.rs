//! What works for one aircraft: its vehicle, its pilot, its lookout and its appraiser.

use std::sync::Arc;

use super::setup::Setup;
use super::{Detail, Flight};
use crate::autopilot::CloneFile;
use crate::input::Problem;
use crate::mission::{Airframe, Mission, Procedure};
use crate::pilot::{Appraisal, Decision, Pilot, Rulebook, appraise, project_heading};
use crate::plan::{Intervention, Origin, Planner};
use crate::supervise::{
    AircraftEvent, Appraised, Authority, Leg, Lookout, Order, Progress, Proposal, ProposalId,
    Supervision,
};
use crate::vehicle::{F16, Ideal, Jet, Vehicle};
use crate::world::{
    Cost, Environment, Forecast, Hazard, HazardId, Situation, Trajectory, Turn, Waypoint, rounded,
};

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
    /// It knows the truth.
    appraiser: Planner,
    /// For the way home.
    homing: Planner,
    /// The zone that the guard last turned away from.
    guarded_from: Option<usize>,
}

/// A plan's figures count the detours of only so many waypoints, so the time limit is then set again.
const RETIMED_WAYPOINTS: usize = 8;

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
        let (pilot, (appraiser, homing)) =
            (Pilot::new(setup.pilot, setup.rulebook.clone()), Default::default());
        Self {
            vehicle,
            lookout: Lookout::default(),
            alerts_due_s: 0.0,
            pilot,
            appraiser,
            homing,
            guarded_from: None,
        }
    }

    pub fn replace_tree(&mut self, rulebook: Arc<Rulebook>) {
        self.pilot.replace(rulebook);
    }

    /// Takes up the plan that the flight's last advice came from.
    pub fn recall(&mut self, place: usize, flight: &Flight) {
        let (progress, Some(last)) = (&flight.fleet[place].progress, flight.last_advice(place))
        else {
            return;
        };
        if let Some(Origin { time_s, pose, waypoints }) = last.proposal.decision.origin {
            let reached = progress.route.len().saturating_sub(waypoints);
            self.pilot.recall(
                &progress.situation_at(time_s, pose, reached, flight.perceived()),
                &last.proposal.decision,
            );
        }
    }

    /// Whether a leg may begin at a mission time. One that cuts another short must leave a clear way on.
    pub fn may_turn_at(&mut self, own: &Supervision, time_s: f64, perceived: &Environment) -> bool {
        let (progress, end_s) = (&own.progress, own.progress.end_s());
        let mut has_escape = |time_s| {
            self.pilot.guard.has_escape(&progress.situation_at(
                time_s,
                progress.pose_at(time_s),
                progress.reached,
                perceived,
            ))
        };
        !progress.restrictions.guard
            || perceived.zones().is_empty()
            || time_s >= end_s
            || has_escape(time_s)
            || !has_escape(end_s)
    }

    /// The time of the next turn point and the waypoints reached by then, unless the flight will be over.
    pub fn turn_point(
        &mut self,
        own: &Supervision,
        perceived: &Environment,
    ) -> Option<(f64, usize)> {
        let urgent_s = Some(urgent_turn_point_s(own, perceived)).filter(|&s| s < own.turn_point_s);
        let at_s =
            urgent_s.filter(|&s| self.may_turn_at(own, s, perceived)).unwrap_or(own.turn_point_s);
        let progress = &own.progress;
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
        let guard = (!own.is_unattended())
            .then(|| self.guard(own, &situation, own.held_order_at(at_s)))
            .flatten();
        let procedure =
            own.link_lost.then(|| self.procedure(own, &situation, &decision, &flight.mission));
        let decision_us = (setup.stopwatch)().saturating_sub(began).as_nanos() as f64 / 1e3;

        let truth = Situation { hazards: flight.truth.at(at_s), ..situation };
        let appraisal = (setup.detail == Detail::Full).then(|| {
            shorten_decision(&mut decision);
            shorten_forecast(&mut hold);
            // On the truth, the planner's own turn needs no second opinion.
            let is_true =
                decision.origin.is_some() && std::ptr::eq(flight.perceived(), &*flight.truth);
            match decision.ways.first().filter(|_| is_true).map(|way| Cost::of_steps(way.cost)) {
                Some(cost) => Appraisal { cost, best_turn: decision.turn, best_cost: cost },
                None => appraise(&mut self.appraiser, &truth, decision.turn),
            }
        });
        let steps_needed = (own
            .ledger
            .timed
            .is_none_or(|timed| waypoint >= timed + RETIMED_WAYPOINTS))
        .then(|| {
            let planned = decision.ways.first().filter(|_| decision.origin.is_some());
            let estimated = || self.appraiser.estimate(&truth).map_or(0.0, |it| it.steps);
            rounded(planned.map_or_else(estimated, |way| way.time_s / situation.aircraft.step_s), 2)
        });
        let bad =
            appraisal.is_some_and(|it| it.loss() > Cost::of_steps(flight.mission.margin_steps));
        let prompt = own.must_ask(pose.heading, decision.turn, flight.mission.tolerance);
        let same = own.proposal.as_ref().filter(|old| {
            (old.at_s, old.prompt) == (at_s, prompt)
                && (old.turn() - decision.turn).abs() < SAME_TURN
        });
        let id = same.map_or(ProposalId(own.ledger.proposals + 1), |old| old.id);
        let proposal = Proposal {
            id,
            at_s,
            waypoint,
            prompt,
            decision,
            hold,
            guard,
            procedure,
            steps_needed,
            decision_us,
        };
        Appraised { proposal: Arc::new(proposal), appraisal, bad }
    }

    /// What the guard flies in place of an order that is not the advice, and the zone that it keeps out of.
    fn guard(
        &mut self,
        own: &Supervision,
        now: &Situation,
        order: Order,
    ) -> Option<(Turn, String)> {
        let name = |zone| now.hazards.name(HazardId::Zone(zone)).to_owned();
        match &own.progress.leg {
            Some(last) if own.is_guarded() && order.authority == Authority::Hold => {
                let zone = self
                    .guarded_from
                    .or_else(|| Some(now.hazards.zone_close_to(now.pose.position)?.0));
                Some((self.pilot.guard.orbit(now, last.order.turn), name(zone?)))
            }
            _ => {
                let excused =
                    own.excused.as_deref().filter(|_| order.authority == Authority::Typed);
                let Intervention { turn, zone } = self.pilot.guarded(now, order.turn, excused)?;
                self.guarded_from = Some(zone);
                Some((turn, name(zone)))
            }
        }
    }

    /// What the lost-link procedure flies. On the wrong side of a zone, that is first the advice.
    fn procedure(
        &mut self,
        own: &Supervision,
        now: &Situation,
        advice: &Decision,
        mission: &Mission,
    ) -> Order {
        let procedure = mission.on_lost_link.unwrap_or(Procedure::usual_in(own.mode));
        let is_breaching = own.progress.inside.iter().any(|it| matches!(it, Hazard::Zone(_)));
        if procedure == Procedure::Continue || is_breaching {
            return Order { turn: advice.turn, authority: Authority::Continue };
        }
        let radius_km = now.aircraft.turn_radius_km() + now.aircraft.step_km();
        let home = [Waypoint {
            name: String::new(),
            position: mission.start.position,
            radius_km: radius_km / 2.0,
        }];
        let is_home = own.progress.authority() == Some(Authority::Orbit)
            || now.pose.position.distance(mission.start.position) < radius_km;
        let homeward = Situation { route: &home, ..*now };
        if procedure == Procedure::Return
            && !is_home
            && let Ok(plan) = self.homing.advise(&homeward, None)
        {
            let guard =
                self.pilot.guard.check(now, plan.turn, self.homing.turns(&homeward).skip(1));
            return Order {
                turn: guard.map_or(plan.turn, |it| it.turn),
                authority: Authority::Return,
            };
        }
        let last = own.progress.leg.as_ref().map_or(Turn::NONE, |leg| leg.order.turn);
        Order { turn: self.pilot.guard.orbit(now, last), authority: Authority::Orbit }
    }

    /// Commands the next leg, as the mode and the operator's answer have it.
    pub fn turn(&mut self, place: usize, flight: &Flight, detail: Detail) -> AircraftEvent {
        let (own, mut order) = (&flight.fleet[place], flight.fleet[place].next_order());
        let (progress, now) = (&own.progress, own.progress.situation(flight.perceived()));
        // The guard has seen whatever a proposal tells of. This is for all else.
        if (own.proposal.is_none() || order.authority == Authority::Milp)
            && let Some((turn, _)) = self.guard(own, &now, order)
        {
            order = Order { turn, authority: Authority::Guard };
        }
        let appraisal = match flight.advice(place) {
            Some(advice) if advice.proposal.turn() == order.turn => advice.appraisal,
            _ => (detail == Detail::Full).then(|| {
                appraise(&mut self.appraiser, &progress.situation(&flight.truth), order.turn)
            }),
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
    let side = decision.passing.as_mut().and_then(|it| it.rules.as_mut()).map(|it| &mut it.1);
    for explanation in side.into_iter().chain([&mut decision.explanation]) {
        explanation.confidence = rounded(explanation.confidence, 4);
        for rule in &mut explanation.rules {
            (rule.weight, rule.examples) = (rounded(rule.weight, 6), rounded(rule.examples, 1));
            rule.turn = rule.turn.map(|turn| Turn::from_degrees(rounded(turn.degrees(), 2)));
        }
        for vote in &mut explanation.vote {
            vote.share = rounded(vote.share, 6);
        }
    }
    shorten_forecast(&mut decision.forecast);
    for way in &mut decision.ways {
        shorten_forecast(&mut way.forecast);
    }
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

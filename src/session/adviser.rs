//! What makes one aircraft's proposals: its pilot and guard, on what the automation perceives.

use std::sync::Arc;

use super::setup::Setup;
use super::sky::{Outlook, Sky};
use super::worth::Appraiser;
use super::{Detail, Flight};
use crate::mission::{Mission, Procedure};
use crate::pilot::{Decision, Pilot, Rulebook, Source, WaySource, project_heading};
use crate::plan::{Encounter, Intervention, Origin, Planner, Terrain};
use crate::supervise::{
    Appraised, Authority, Lookout, Manoeuvre, Proposal, ProposalId, Supervision, Turning, Unasked,
};
use crate::world::{Environment, Forecast, Hazard, HazardId, INSTANT_S, Situation, Turn, rounded};

/// Advice that changes by less than this is the same advice, and does not ask again.
const SAME_TURN: Turn = Turn::from_degrees(0.05);
/// With a new threat on the leg, the turn point is brought forward to halfway there, but kept
/// within these shares of a step: the aircraft slows for the window, and never stops.
const URGENT_STEPS: std::ops::Range<f64> = 0.02..0.2;
/// A plan's figures count the detours of only so many waypoints, so the time limit is then set again.
const RETIMED_WAYPOINTS: usize = 8;
/// Two turns are the same leg to the operator within a degree, or this share of the hardest if that is less.
const SAME_LEG_SHARE: f64 = 0.05;

/// In a fleet, advice asks only if there are this many wall-clock seconds to answer, or half a leg's.
const LEAST_WINDOW_S: f64 = 3.0;

#[derive(Clone)]
pub struct Adviser {
    pilot: Pilot,
    /// It knows the truth, and shares nothing with the pilot whose time is measured.
    pub appraiser: Appraiser,
    /// For the way home.
    homing: Planner,
    /// For the way on after a swerve.
    swerving: Planner,
    /// The zone that the guard last turned away from.
    guarded_from: Option<usize>,
}

impl Adviser {
    pub fn new(setup: &Setup) -> Self {
        let (appraiser, homing, swerving) = Default::default();
        Self {
            pilot: Pilot::new(setup.pilot, setup.rulebook.clone()),
            appraiser,
            homing,
            swerving,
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

    /// Whether the guard, if it is on, has a way on from a situation.
    pub fn has_escape(&mut self, now: &Situation) -> bool {
        !now.restrictions.guard
            || now.hazards.zones().is_empty()
            || self.pilot.guard.has_escape(now)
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
        lookout: &Lookout,
        perceived: &Environment,
    ) -> Option<(f64, usize)> {
        if own.outcome.is_some()
            || own.is_grounded() && own.progress.time_s < advice_due_s(own) - INSTANT_S
        {
            return None;
        }
        let soonest_s =
            own.progress.time_s + if own.is_unattended() { 0.0 } else { 2.0 * least_notice_s(own) };
        let urgent_s = Some(urgent_turn_point_s(own, perceived).max(soonest_s))
            .filter(|&s| s < own.turn_point_s);
        let at_s =
            urgent_s.filter(|&s| self.may_turn_at(own, s, perceived)).unwrap_or(own.turn_point_s);
        let progress = &own.progress;
        let reached = progress.reached + lookout.arrivals_s().filter(|&s| s <= at_s).count();
        let is_over = progress.is_out_of_time_by(at_s)
            || progress.is_lost_by(at_s)
            || progress.is_exhausted_by(at_s);
        (reached < progress.route.len() && !is_over).then_some((at_s, reached))
    }

    /// The advice for a turn point: whether it asks, and what it is truly worth.
    pub fn advise(
        &mut self,
        place: usize,
        (at_s, waypoint): (f64, usize),
        (flight, sky): (&Flight, Option<&Sky>),
        setup: &Setup,
    ) -> Appraised {
        let own = &flight.fleet[place];
        let now = own.progress.situation_at(
            at_s,
            own.progress.pose_at(at_s),
            waypoint,
            flight.perceived(),
        );
        let began = (setup.stopwatch)();
        let mut decision = self.pilot.decide(&now);
        let (mut hold, mut hold_meets) = (project_heading(&now, own.held_heading()), None);
        if let Some(sky) = sky.filter(|_| decision.source != Source::Guard) {
            let neighbours = &sky.neighbours(flight, place, Outlook::Expected);
            let last = flight.last_advice(place).map(|it| &it.proposal.decision);
            let kept = last.and_then(|last| kept_turns(last, &now, sky));
            let is_swerving = kept.is_some() && last.is_some_and(|it| it.yielding.is_some());
            let encounter = Encounter { now, separation: sky.separation, neighbours };
            let swerve = (!neighbours.is_empty()).then(|| {
                encounter.give_way(
                    &decision.way(),
                    (kept, is_swerving),
                    &mut self.swerving,
                    &mut self.pilot.guard,
                )
            });
            swerve.flatten().into_iter().for_each(|swerve| decision.give_way(swerve));
            hold_meets = encounter.met_by(&hold).map(String::from);
        }
        let held = own.held_turning_at(at_s);
        let guard =
            (!own.is_unattended() && !own.orbiting).then(|| self.guard(own, &now, held)).flatten();
        let procedure = match own.link_lost {
            true => Some(self.procedure(own, &now, &decision, &flight.mission)),
            false => own.orbiting.then(|| self.orbit(own, &now, Authority::Waiting)),
        };
        let home = [own.progress.home()];
        let home_s = own.progress.endurance_s.and_then(|_| {
            match now.pose.position.distance(home[0].position) <= home[0].radius_km {
                true => Some(0.0),
                false => Some(
                    self.homing.estimate(&Situation { route: &home, ..now }).ok()?.steps
                        * now.aircraft.step_s,
                ),
            }
        });
        let decision_us = (setup.stopwatch)().saturating_sub(began).as_nanos() as f64 / 1e3;

        if own.ledger.offer.is_some() && decision.way_source == WaySource::Operator {
            decision.way_source = WaySource::Offered;
        }
        // With fewer digits or more, the same advice must make the same manoeuvre.
        if setup.detail == Detail::Full || !own.is_unattended() {
            shorten_decision(&mut decision);
            shorten_forecast(&mut hold);
        }
        let departs = own.departs(&decision, at_s, flight.mission.tolerance);
        let manoeuvre = match departs || own.typed.is_some() {
            true => Manoeuvre::of(
                &now,
                &decision,
                flight.mission.tolerance,
                own.progress.leg_start(waypoint),
            ),
            false => Manoeuvre::default(),
        };
        let silent = guard.as_ref().map_or(held.turn, |it| it.0);
        let same_leg = Turn::SAME.limited(now.aircraft.max_turn * SAME_LEG_SHARE);
        // Where legs are short, a gentle first one may begin a real turn.
        let stride = |it: &Forecast| {
            it.turns
                .iter()
                .take(Terrain::new(&now).scale.legs)
                .fold(Turn::NONE, |sum, &turn| sum + turn)
        };
        let is_same_stride = departs
            && (guard.is_some()
                || (decision.turn - silent).abs() < SAME_TURN
                || (stride(&decision.forecast) - stride(&hold)).abs() <= Turn::SAME);
        let is_pressed = own.window.is_none() && at_s - own.progress.time_s < least_notice_s(own);
        let unasked = match departs {
            true if own.route_agreed && manoeuvre.is_routine && !own.is_suspended() => {
                Unasked::Route
            }
            true if (decision.turn - silent).abs() <= same_leg && is_same_stride => Unasked::Moot,
            true if is_pressed => Unasked::Moot,
            _ => Unasked::Within,
        };
        let prompt = departs && unasked == Unasked::Within;
        let same = own.proposal.as_ref().filter(|old| {
            let is_near = |a: Turn, b: Turn| (a - b).abs() < SAME_TURN;
            // An answer has made its manoeuvre the agreed one, so that the same advice no longer departs.
            let is_agreed = own.answer.is_some_and(|it| it.flown) && !departs;
            let is_same_ask = old.prompt == prompt
                && old.manoeuvre.legs == manoeuvre.legs
                && is_near(old.manoeuvre.turn, manoeuvre.turn);
            old.at_s == at_s && is_near(old.turn(), decision.turn) && (is_agreed || is_same_ask)
        });
        let truth = Situation { hazards: flight.truth.at(at_s), ..now };
        let is_untimed = own.ledger.timed.is_none_or(|timed| waypoint >= timed + RETIMED_WAYPOINTS);
        let steps_needed = is_untimed.then(|| {
            let planned = decision.ways.first().filter(|_| decision.origin.is_some());
            rounded(
                planned.map_or_else(
                    || self.appraiser.steps(&truth),
                    |way| way.time_s / now.aircraft.step_s,
                ),
                2,
            )
        });
        let (id, prompt, manoeuvre) = match same {
            Some(old) => (old.id, old.prompt, old.manoeuvre.clone()),
            None => (ProposalId(flight.proposals() + 1), prompt, manoeuvre),
        };
        let proposal = Arc::new(Proposal {
            id,
            at_s,
            waypoint,
            prompt,
            unasked,
            decision,
            manoeuvre,
            hold,
            hold_meets,
            guard,
            procedure,
            wind: now.hazards.wind,
            home_s: home_s.map(|s| rounded(s, 2)),
            steps_needed,
            decision_us,
        });
        match setup.detail {
            Detail::Full => self.appraiser.advice(own, proposal, &truth, flight),
            Detail::Turns => Appraised { proposal, appraisal: None, bad: false, tainted: false },
        }
    }

    /// What the guard flies in place of a turn that is not the advice, and the zone that it keeps out of.
    pub fn guard(
        &mut self,
        own: &Supervision,
        now: &Situation,
        order: Turning,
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

    /// What the guard flies in place of a leg that would soon lose the separation, and whom that is for.
    /// Whoever leaves what the others expect must also allow for their going unanswered.
    pub fn keep_apart(
        &mut self,
        place: usize,
        next: Turning,
        flight: &Flight,
        sky: &Sky,
    ) -> Option<(Turn, String)> {
        let (own, is_advice) = (&flight.fleet[place], next.authority.is_advice());
        let is_best = own
            .proposal
            .iter()
            .flat_map(|it| &it.decision.yielding)
            .any(|it| is_advice && !it.is_clear);
        if is_best || !own.progress.restrictions.guard {
            return None;
        }
        let mut neighbours = sky.neighbours(flight, place, Outlook::Expected);
        neighbours.extend(
            (!is_advice)
                .then(|| sky.neighbours(flight, place, Outlook::Unanswered))
                .into_iter()
                .flatten(),
        );
        // It sees zones as ever, but flies in the true wind.
        let encounter = Encounter {
            now: own.progress.situation(&flight.truth),
            separation: sky.separation,
            neighbours: &neighbours,
        };
        encounter
            .guard(
                sky.turns(own, &encounter.now, next),
                is_advice || own.proposal.iter().any(|it| it.unasked == Unasked::Moot),
                &mut self.pilot.guard,
            )
            .filter(|it| (it.0 - next.turn).abs() > SAME_TURN)
    }

    /// What the lost-link procedure flies. On the wrong side of a zone, that is first the advice.
    fn procedure(
        &mut self,
        own: &Supervision,
        now: &Situation,
        advice: &Decision,
        mission: &Mission,
    ) -> Turning {
        let procedure = mission.on_lost_link.unwrap_or(Procedure::usual_in(own.acting_mode()));
        let is_breaching = own.progress.inside.iter().any(|it| matches!(it, Hazard::Zone(_)));
        if procedure == Procedure::Continue || is_breaching {
            return Turning { turn: advice.turn, authority: Authority::Continue };
        }
        let home = [own.progress.home()];
        let is_home = own.progress.authority() == Some(Authority::Orbit)
            || now.pose.position.distance(home[0].position) < 2.0 * home[0].radius_km;
        let homeward = Situation { route: &home, ..*now };
        if procedure == Procedure::Return
            && !is_home
            && let Ok(plan) = self.homing.advise(&homeward, None)
        {
            let guard =
                self.pilot.guard.check(now, plan.turn, self.homing.turns(&homeward).skip(1));
            return Turning {
                turn: guard.map_or(plan.turn, |it| it.turn),
                authority: Authority::Return,
            };
        }
        self.orbit(own, now, Authority::Orbit)
    }

    /// The turn to the nearest orbit, or on round it.
    fn orbit(&mut self, own: &Supervision, now: &Situation, authority: Authority) -> Turning {
        let last = own.progress.leg.as_ref().map_or(Turn::NONE, |leg| leg.order.turn);
        Turning { turn: self.pilot.guard.orbit(now, last), authority }
    }

    /// What follows from an order to orbit: the way to the orbit, and one lap.
    pub fn lap(&mut self, own: &Supervision, now: &Situation) -> Forecast {
        let turn = self.orbit(own, now, Authority::Waiting).turn;
        Forecast::of(now, self.pilot.guard.escape_after(now, turn))
    }
}

/// An aircraft that waits to set off is advised a step before it does.
pub fn advice_due_s(own: &Supervision) -> f64 {
    own.turn_point_s - own.progress.aircraft.step_s
}

/// The mission time that a prompt needs, where the clock does not wait for it.
fn least_notice_s(own: &Supervision) -> f64 {
    own.ledger
        .now
        .pace
        .map_or(0.0, |pace| (pace * LEAST_WINDOW_S).min(own.progress.aircraft.step_s / 2.0))
}

/// What is left of the last advice, if the aircraft has kept to it: its swerve, or else its next few legs.
fn kept_turns(last: &Decision, now: &Situation, sky: &Sky) -> Option<Vec<Turn>> {
    let (aircraft, forecast) = (now.aircraft, &last.forecast);
    let flown = forecast.curves(aircraft).take(2).position(|leg| {
        let start = leg.start();
        start.position.distance(now.pose.position) < 0.01 * aircraft.step_km()
            && (start.heading - now.pose.heading).abs() < Turn::SAME
    })?;
    let near = (sky.separation.near_s(&aircraft) / aircraft.step_s).ceil() as usize;
    let legs = last.yielding.as_ref().map_or(near, |it| it.legs);
    Some(forecast.turns.iter().take(legs).skip(flown).copied().collect())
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
    for value in times.chain([&mut forecast.unflown, &mut forecast.steps, &mut forecast.cost]) {
        *value = rounded(*value, 4);
    }
}

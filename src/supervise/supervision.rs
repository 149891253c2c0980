//! One aircraft under supervision, folded from its events. It holds only what its operator may see.

use std::sync::Arc;

use itertools::Itertools;

use super::alerts::Alert;
use super::event::AircraftEvent;
use super::flying::{Authority, Leg, Progress, Turning};
use super::orders::Offer;
use super::proposal::{Answer, AnswerKind, Now, Proposal, Window};
use super::refusal::Refusal;
use super::{Agreed, Comparison, Outcome, Path, Unasked};
use crate::mission::{Mission, Mode};
use crate::vehicle::Link;
use crate::world::{
    Environment, Forecast, Heading, INSTANT_S, Restrictions, Site, Situation, TIME_ALLOWED,
    Trajectory,
};

/// How long a refusal stays on the screen, in wall-clock seconds of running flight.
const REFUSAL_S: f64 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Supervision {
    /// Empty for a mission's only aircraft, unless it is given one.
    pub callsign: String,
    pub progress: Progress,
    /// How its part in a fleet's flight ended. An only aircraft has just the flight's outcome.
    pub outcome: Option<Outcome>,
    /// Whether it is in another operator's charge, and so flies as in auto mode.
    pub is_away: bool,
    /// Whether a hand-over, in or out, waits to be accepted.
    pub is_handing: bool,
    pub mode: Mode,
    /// The response window for the next prompt, in wall-clock seconds.
    pub window_s: f64,
    pub link_lost: bool,
    /// How things stand with its vehicle, if that keeps its own clock.
    pub link: Option<Arc<Link>>,
    pub agreed: Agreed,
    /// Whether the turns between the route's own legs have been agreed to together.
    pub route_agreed: bool,
    /// Whether the operator has ordered an orbit. It suspends the mode.
    pub orbiting: bool,
    /// The operator's own heading, while it is pursued or held. Silence then keeps it in any mode.
    pub typed: Option<Heading>,
    /// The zone that it was confirmed twice to cross.
    pub excused: Option<String>,
    /// A heading being previewed.
    pub draft: Option<Heading>,
    pub turn_point_s: f64,
    /// The advice for the next turn point. There is none on the last leg.
    pub proposal: Option<Arc<Proposal>>,
    /// The response window, exactly while the proposal is waiting for an answer.
    pub window: Option<Window>,
    pub answer: Option<Answer>,
    /// Why the operator's last command was not obeyed, for a few seconds.
    pub refusal: Option<Refusal>,
    /// Most urgent first.
    pub alerts: Vec<Alert>,
    /// Whether the MILP comparison is shown, and the MILP's latest answer, which may be stale.
    pub comparing: bool,
    pub comparison: Option<Arc<Comparison>>,
    pub(crate) ledger: Ledger,
}

/// What must be remembered for a flight to go on, and no panel draws.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    pub now: Now,
    /// The highest proposal number so far.
    pub proposals: u64,
    /// Counts the states that advice was given or needed for. Logs store it in each comparison.
    pub state: u64,
    /// Something has changed since the last advice: these threats, if any.
    pub outdated: bool,
    pub changed: Vec<String>,
    /// The turn that the operator has set for the next turn point.
    pub ordered: Option<Turning>,
    pub offer: Option<Offer>,
    /// The waypoint that was next when the time limit was last set by the way.
    pub timed: Option<usize>,
    pub closed_wall_s: Option<f64>,
    pub linked_wall_s: f64,
    refused_s: f64,
}

impl Supervision {
    /// The aircraft of a mission [as it flies it](Mission::alone).
    pub fn new(mission: &Mission) -> Self {
        let (callsign, start_s) =
            mission.fleet.first().map(|it| (it.callsign.clone(), it.start_s)).unwrap_or_default();
        let mut supervision = Self {
            is_away: mission.is_away_at_first(&callsign),
            is_handing: false,
            callsign,
            outcome: None,
            progress: Progress::new(mission),
            mode: mission.mode,
            window_s: mission.window_s,
            link_lost: false,
            link: None,
            agreed: Agreed::Heading(mission.start.heading),
            route_agreed: false,
            orbiting: false,
            typed: None,
            excused: None,
            draft: None,
            turn_point_s: 0.0,
            proposal: None,
            window: None,
            answer: None,
            refusal: None,
            alerts: Vec::new(),
            comparing: false,
            comparison: None,
            ledger: Ledger::default(),
        };
        supervision.delay(start_s);
        supervision.reroute(mission.environment());
        supervision
    }

    pub fn is_at_turn_point(&self) -> bool {
        self.outcome.is_none() && self.progress.time_s >= self.turn_point_s - INSTANT_S
    }

    /// Whether it waits at its start for its time, or for room.
    pub fn is_grounded(&self) -> bool {
        self.progress.leg.is_none() && !self.is_at_turn_point()
    }

    /// The mode that it is flown in.
    pub fn acting_mode(&self) -> Mode {
        if self.is_away { Mode::Auto } else { self.mode }
    }

    /// How its flight has ended by now, if it has.
    pub(crate) fn ending(&self) -> Option<Outcome> {
        let (progress, now_s) = (&self.progress, self.progress.time_s);
        match progress.route_ahead() {
            _ if self.is_recorded() => None,
            [] if progress.is_homing() => Some(Outcome::Returned),
            [] => Some(Outcome::Arrived),
            _ if progress.is_lost_by(now_s) => Some(Outcome::Crashed),
            _ if progress.is_exhausted_by(now_s) => Some(Outcome::Exhausted),
            _ => (self.is_at_turn_point() && progress.is_out_of_time_by(now_s))
                .then_some(Outcome::OutOfTime),
        }
    }

    /// Puts off its start, and with it the ends of its time and its endurance.
    fn delay(&mut self, until_s: f64) {
        let by_s = until_s - std::mem::replace(&mut self.turn_point_s, until_s);
        self.progress.limit_s += by_s;
        self.progress.endurance_s.iter_mut().for_each(|end_s| *end_s += by_s);
    }

    pub fn is_ready_to_turn(&self) -> bool {
        self.is_at_turn_point() && self.window.is_none()
    }

    /// From here to the next turn point.
    pub fn rest_of_leg(&self) -> Trajectory {
        self.progress.trajectory.between(self.progress.time_s, self.turn_point_s)
    }

    /// The aircraft at a proposal's turn point.
    pub fn situation_at<'a>(
        &'a self,
        proposal: &Proposal,
        environment: &'a Environment,
    ) -> Situation<'a> {
        self.progress.situation_at(proposal.at_s, proposal.start(), proposal.waypoint, environment)
    }

    /// The agreed path and its authority, if the leg from the next turn point is on one.
    pub fn agreed_path(&self) -> Option<(&Path, Authority)> {
        self.agreed.path_at(self.progress.legs_at(self.turn_point_s))
    }

    /// How many legs of a proposal are asked for or were agreed to. They are drawn at any transparency.
    pub fn legs_shown(&self, proposal: &Proposal) -> usize {
        if proposal.prompt {
            proposal.manoeuvre.legs
        } else {
            self.agreed.legs_from(self.progress.legs_at(proposal.at_s))
        }
        .max(1)
    }

    /// The heading that is held if the proposal is not flown.
    pub fn held_heading(&self) -> Heading {
        let leg =
            self.progress.leg.as_ref().filter(|leg| leg.order.authority != Authority::Watched);
        self.typed
            .or(leg.map(|leg| leg.aim()))
            .unwrap_or_else(|| self.progress.pose_at(self.turn_point_s).heading)
    }

    /// A number that changes whenever the question for the MILP does.
    pub fn state(&self) -> u64 {
        self.ledger.state
    }

    /// The MILP's answer, if it is for the state that the proposal is for.
    pub fn fresh_comparison(&self) -> Option<&Comparison> {
        self.comparison.as_deref().filter(|comparison| comparison.state == self.state())
    }

    pub(crate) fn tick(&mut self, now: Now) {
        self.ledger.now = now;
        if self.outcome.is_none() {
            self.progress.time_s = now.time_s;
        }
        self.tick_window();
        self.alerts.retain(|alert| !alert.has_expired(now.flowing_s));
        self.refusal.take_if(|_| now.flowing_s - self.ledger.refused_s > REFUSAL_S);
    }

    fn tick_window(&mut self) {
        let now = self.ledger.now;
        let most_s = now.pace.map_or(f64::MAX, |pace| (self.turn_point_s - now.time_s) / pace);
        self.window.iter_mut().for_each(|window| window.tick(now, most_s));
    }

    pub(crate) fn apply(&mut self, event: &AircraftEvent, truth: &Environment) {
        use AircraftEvent::*;
        let (now, progress) = (self.ledger.now, &mut self.progress);
        match event {
            Selected => {}
            Delayed(until_s) => {
                self.delay(*until_s);
                self.withdraw();
            }
            Finished(outcome) => {
                self.close(truth);
                (self.outcome, self.is_handing) = (Some(*outcome), false);
            }
            ModeSet { mode } => self.set_mode(*mode),
            Proposed(advice) => self.propose(&advice.proposal),
            Answered(answer) => {
                *match answer.kind {
                    AnswerKind::Accepted => &mut progress.settled.accepted,
                    AnswerKind::Rejected | AnswerKind::Overridden => &mut progress.settled.rejected,
                    AnswerKind::TimedOut => &mut progress.settled.timed_out,
                } += 1;
                self.answer = Some(*answer);
                self.close_window();
                if answer.flown {
                    let is_accepted = answer.kind == AnswerKind::Accepted;
                    self.agree(if is_accepted { Authority::Agreed } else { Authority::Unvetoed });
                }
            }
            Ordered(order) => {
                (self.ledger.ordered, self.refusal) = (Some(*order), None);
                if order.authority.is_advice() {
                    self.agree(Authority::Agreed);
                }
            }
            Given(given) => self.carry_out(given, truth),
            Offered((passes, _)) => self.offer(passes),
            Drafted(heading) => self.draft = *heading,
            &Steered(heading) => {
                (self.typed, self.agreed, self.draft) =
                    (Some(heading), Agreed::Heading(heading), None);
                self.orbiting = false;
                self.drop_offer();
                (self.turn_point_s, self.refusal, self.excused) = (now.time_s, None, None);
                self.withdraw();
            }
            Excused(zone) => self.excused = Some(zone.clone()),
            Leg((leg, _)) => self.begin(leg, truth),
            Linked(link) => self.set_link(Some(link.clone()), truth),
            Observed(rest) => {
                if !self.ends_as_before(rest) {
                    self.outdate();
                }
                let progress = &mut self.progress;
                let flown = progress.trajectory.between(f64::MIN, now.time_s);
                progress.trajectory = flown.then(rest).into();
            }
            Reached { waypoint, .. } => progress.reached = *waypoint,
            Entered(hazard) => progress.inside.push(hazard.clone()),
            Left(hazard) => progress.inside.retain(|other| other != hazard),
            Raised(alert) => alert.raise(&mut self.alerts, now.flowing_s),
            Cleared(concern) => self.alerts.retain(|alert| alert.concern != *concern),
            Ignored { why } => (self.refusal, self.ledger.refused_s) = (Some(*why), now.flowing_s),
            Comparing { on } => self.comparing = *on,
            Compared(comparison) => self.comparison = Some(comparison.clone()),
        }
    }

    fn propose(&mut self, proposal: &Arc<Proposal>) {
        if self.proposal.as_ref().is_none_or(|old| old.id != proposal.id) {
            self.withdraw();
            self.window = proposal
                .prompt
                .then(|| Window::open(self.window_s_until(proposal.at_s), self.ledger.now));
            // What was said of the last prompt would be taken to be about this one.
            self.refusal.take_if(|_| proposal.prompt);
        }
        (self.proposal, self.turn_point_s) = (Some(proposal.clone()), proposal.at_s);
        self.tick_window();
        if proposal.unasked == Unasked::Route {
            self.agree(Authority::Route);
        }
        if let Some(steps) = proposal.steps_needed {
            let limit_s =
                proposal.at_s + (TIME_ALLOWED * steps).ceil() * self.progress.aircraft.step_s;
            (self.progress.limit_s, self.ledger.timed) =
                (self.progress.limit_s.max(limit_s), Some(proposal.waypoint));
        }
        self.ledger.proposals = self.ledger.proposals.max(proposal.id.0);
        self.ledger.state += 1;
        self.ledger.outdated = false;
        self.ledger.changed.clear();
    }

    /// Takes the proposal's manoeuvre as agreed. A way that was on offer then binds.
    fn agree(&mut self, authority: Authority) {
        if let Some(proposal) = &self.proposal {
            self.agreed = Agreed::Path(proposal.path(&self.progress), authority);
            self.ledger.offer = None;
        }
    }

    fn begin(&mut self, leg: &Arc<Leg>, truth: &Environment) {
        use Authority::*;
        let authority = leg.order.authority;
        if !authority.is_advice()
            && self.proposal.as_ref().is_none_or(|it| it.unasked != Unasked::Moot)
        {
            self.drop_offer();
        }
        self.progress.settle(truth);
        self.progress.legs = self.progress.legs_at(leg.from_s);
        self.withdraw();
        (self.progress.leg, self.progress.trajectory) =
            (Some(leg.clone()), leg.trajectory().into());
        self.turn_point_s = self.progress.end_s();
        match authority {
            Correction | Agreed | Ordered | Route | Typed | Watched => {}
            Accepted | Unvetoed => self.typed = None,
            // The tolerance stays where it was, or straight legs and corrections could creep round.
            Hold => {
                self.agreed = super::Agreed::Heading(self.agreed.heading_at(self.progress.legs))
            }
            Auto | Milp | Guard | Separation | Orbit | Continue | Return | Waiting => {
                (self.agreed, self.typed) = (super::Agreed::Heading(leg.aim()), None)
            }
        }
        if matches!(authority, Waiting | Watched) {
            self.progress.limit_s += leg.seconds;
        }
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        if mode != self.mode {
            (self.mode, self.typed) = (mode, None);
            self.agreed = Agreed::Heading(self.held_heading());
            self.withdraw();
        }
    }

    /// Flies on under a mission that was saved again. Only settings that it changes are taken up.
    pub(crate) fn replace(&mut self, old: &Mission, new: &Mission, reached: Option<usize>) {
        self.drop_offer();
        let progress = &mut self.progress;
        (progress.aircraft, progress.start) = (new.flown_aircraft(), new.start);
        let off_s = progress.track().next().map_or(self.turn_point_s, |first| first.from_s);
        progress.endurance_s = new.endurance_s.map(|seconds| off_s + seconds);
        // The operator's orders stand, unless the route that they were for has changed.
        let mut restrictions = Restrictions::clone(new.restrictions());
        let ordered = progress
            .restrictions
            .bindings
            .iter()
            .filter(|it| !old.restrictions().bindings.contains(it));
        restrictions.bindings.extend(ordered.cloned());
        progress.restrictions = restrictions.into();
        if progress.leg.is_none() {
            progress.replace_route(&new.route, 0);
            self.agreed = Agreed::Heading(new.start.heading);
        } else if old.route != new.route || !progress.is_edited() {
            let as_before = progress.mission_reached().min(new.route.len().saturating_sub(1));
            progress.replace_route(&new.route, reached.unwrap_or(as_before));
        }
        self.route_agreed &= old.route == new.route;
        if new.mode != old.mode {
            self.set_mode(new.mode);
        }
        if new.window_s != old.window_s {
            self.window_s = new.window_s;
        }
        self.comparing &= !new.milp_locked;
    }

    /// Ends its flight for good.
    pub(crate) fn close(&mut self, truth: &Environment) {
        self.progress.settle(truth);
        self.withdraw();
        self.alerts.clear();
        self.turn_point_s = self.progress.time_s;
    }

    /// Allows the time for a new route, which needs new advice.
    pub(crate) fn reroute(&mut self, truth: &Environment) {
        let steps = self.progress.situation(truth).step_limit() as f64;
        let from_s = if self.is_grounded() { self.turn_point_s } else { self.progress.time_s };
        self.progress.limit_s = from_s + steps * self.progress.aircraft.step_s;
        self.ledger.timed = None;
        self.withdraw();
    }

    /// The advice must be worked out again, though it may come out the same.
    pub(crate) fn outdate(&mut self) {
        self.ledger.outdated = true;
        self.ledger.state += 1;
    }

    /// Takes in a change to a threat. One that is nowhere near what was advised, before or after, can
    /// wait for the next advice.
    pub(crate) fn notice(&mut self, name: &str, sites: [Option<&Site>; 2]) {
        let (aircraft, standoff_km) = (
            self.progress.aircraft,
            self.progress.restrictions.standoff_km(&self.progress.aircraft),
        );
        let matters = self.proposal.as_ref().is_none_or(|it| {
            let others = it.decision.ways.iter().map(|way| &way.forecast);
            let forecasts = [&it.decision.forecast, &it.hold].into_iter().chain(others);
            let is_near = |(forecast, site): (&Forecast, &Site)| {
                forecast.passes_near(aircraft, it.at_s, site, standoff_km)
            };
            let here = self.progress.pose().position;
            let is_on_leg = |site: &&Site| {
                let reach_km = site.threat.radius_km
                    + aircraft.step_km()
                    + site.velocity.length() * aircraft.step_s;
                site.centre_at(self.progress.time_s).distance(here) < reach_km
            };
            sites.iter().flatten().any(is_on_leg)
                || forecasts.cartesian_product(sites.into_iter().flatten()).any(is_near)
        });
        self.ledger.changed.extend(matters.then(|| name.into()));
        self.ledger.outdated |= matters;
        self.ledger.state += 1;
    }

    /// Takes the proposal away, with any answer to it.
    pub(crate) fn withdraw(&mut self) {
        self.close_window();
        (self.proposal, self.answer, self.ledger.ordered) = (None, None, None);
        self.outdate();
    }

    fn close_window(&mut self) {
        if self.window.take().is_some() {
            (self.ledger.closed_wall_s, self.refusal) = (Some(self.ledger.now.wall_s), None);
        }
    }

    /// Gives the whole window again to an operator who could not answer, or lost the thread.
    pub(crate) fn renew_window(&mut self) {
        self.window = self.window.map(|window| Window::open(window.length_s, self.ledger.now));
        self.tick_window();
    }
}

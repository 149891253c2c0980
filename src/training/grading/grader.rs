//! Following a flight event by event, and grading each turn point by the leg that came of it.

use std::sync::Arc;

use super::attention::{Attending, Attention};
use super::faults::Stories;
use super::findings::loss_words;
use super::sentence::Setting;
use super::troubles::{Cause, Troubles};
use super::{Costly, Grade, GradedAnswer, Mistake, Pauses, Story};
use crate::log::Moment;
use crate::mission::{Action, Mission, Mode};
use crate::session::{
    Automation, Event, Flight, FlightEvent, Outcome, ScriptEvent, Stamped, TurnPoint, TurnPoints,
};
use crate::supervise::{AircraftEvent, Authority, Merit, Order, Unasked};
use crate::world::Cost;

/// How many of the costliest turns are kept.
const COSTLIEST: usize = 5;

/// What grading finds in a flight's events.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// The mission and the automation, as they stood when the first leg began.
    pub began: Option<(Arc<Mission>, Automation)>,
    /// What the instructor injected, and at what mission time.
    pub injected: Vec<(f64, Action)>,
    /// Whether a reload in the air changed its aircraft, route, threats, zones or script.
    pub was_redrawn: bool,
    /// Something has happened that would not have, or not at that moment, with nobody there.
    pub has_departed: bool,
    /// The mission time at which a reviewer took over. Only what came after is graded.
    pub taken_over_s: Option<f64>,
    /// The modes that it was flown in, in order of first use.
    pub modes: Vec<Mode>,
    pub pauses: Pauses,
    pub answers: Vec<GradedAnswer>,
    /// How many orders were given, and the grades of those that answered no prompt.
    pub orders: usize,
    pub order_grades: Vec<Grade>,
    /// Whether an order left out a waypoint needlessly.
    pub has_left_out: bool,
    pub mistakes: Vec<Mistake>,
    pub stories: Vec<Story>,
    /// Where the operator's attention was, in a fleet.
    pub attention: Option<Attention>,
    /// The few turns that cost most beyond the margin, the costliest first.
    pub costliest: Vec<Costly>,
    /// The notes left in flight: the mission time, the author and the text.
    pub notes: Vec<(f64, String, String)>,
}

/// A flight being graded. Its memory grows by one short row an answer.
#[derive(Clone, Debug, Default)]
pub struct Grader {
    events: usize,
    /// The answers of those who flew before a take-over.
    answers_before: usize,
    found: Findings,
    fleet: Vec<Own>,
    stories: Stories,
    attention: Attending,
}

/// What is in hand for one aircraft.
#[derive(Clone, Debug, Default)]
struct Own {
    turn_points: TurnPoints<Setting>,
    /// The turn point whose leg is being flown. Its loss is known once that is over.
    flying: Option<(TurnPoint<Setting>, Option<Grade>)>,
    /// While another way is on offer: the refusal that brought it, and what the way is worth.
    offering: Option<(Option<Cause>, Option<Merit>)>,
    troubles: Troubles,
}

impl Grader {
    /// Takes in the next event, and the state just after it.
    pub fn observe(&mut self, stamped: &Stamped, flight: &Flight) {
        use FlightEvent::{Began, MissionReplaced, Noted, Resumed, TreeReplaced};
        self.fleet.resize_with(flight.fleet.len(), Own::default);
        self.attention.observe(stamped, flight);
        let flight = &*flight.seen_for(stamped);
        let (moment, found) = (moment_before(self.events, stamped), &mut self.found);
        self.events += 1;
        found.has_departed |= departs(&stamped.event);
        found.pauses.observe(stamped, flight);
        match &stamped.event {
            Event::Flight(Began { .. } | MissionReplaced { .. } | TreeReplaced { .. })
                if flight.fleet.iter().all(|own| own.progress.leg.is_none()) =>
            {
                found.began = Some((flight.mission.clone(), flight.automation.clone()));
            }
            Event::Flight(MissionReplaced { mission, .. }) => {
                found.was_redrawn |=
                    found.began.iter().any(|(first, _)| !is_same_task(first, mission));
            }
            Event::Flight(Noted { author, text }) => {
                found.notes.push((stamped.time_s, author.clone(), text.clone()))
            }
            Event::Flight(Resumed { taken_over_by: Some(_), .. }) => {
                let Findings { began, injected, was_redrawn, .. } = std::mem::take(found);
                let (has_departed, taken_over_s) = (true, Some(stamped.time_s));
                *found = Findings {
                    began,
                    injected,
                    was_redrawn,
                    has_departed,
                    taken_over_s,
                    ..Findings::default()
                };
                for own in &mut self.fleet {
                    (own.flying, own.offering, own.troubles, own.turn_points.open) =
                        Default::default();
                }
                self.answers_before = flight.tally().answers();
            }
            Event::Script(ScriptEvent::Injected(action)) => {
                found.injected.push((stamped.time_s, action.clone()))
            }
            Event::Aircraft(event) => {
                found.orders += usize::from(matches!(event, AircraftEvent::Given(_)));
                self.fleet[flight.place()].troubles.observe(event, flight)
            }
            _ => {}
        }
        self.stories.observe(stamped, flight);
        if let Some(point) = self.fleet[flight.place()]
            .turn_points
            .take(&stamped.event, || Setting { moment, flight: flight.clone() })
        {
            self.take(point, flight);
        }
    }

    /// Grades a turn point that is complete. What its leg loses is booked when that is over.
    fn take(&mut self, point: TurnPoint<Setting>, flight: &Flight) {
        if let Some((last, grade)) =
            self.fleet[flight.place()].flying.take_if(|_| point.leg.is_some())
        {
            let share = last.share_flown_by(flight.clock.time_s);
            self.settle(last, grade, share);
        }
        let appraised = point.advice.as_ref().filter(|advice| advice.appraisal.is_some());
        let mut grade = appraised.and_then(|advice| Grade::of(point.answer?, advice));
        // One turn point earns one grade for refusing, however many ways it is offered.
        grade.take_if(|it| {
            self.fleet[flight.place()].offering.is_some()
                && matches!(it, Grade::Hit | Grade::FalseAlarm)
        });
        if let Some(given) = &point.given {
            grade = Grade::of_order(given, grade);
            self.found.order_grades.extend(grade.filter(|_| point.answer.is_none()));
        }
        let mut cause = Cause::of(&point, grade, self.number_of(&point));
        let step_s = flight.selected().progress.aircraft.step_s;
        let lost = |loss| format!("lost {}", loss_words(loss, step_s));
        // An order that is wrong in itself needs no legs to show it.
        if let Some((Some(Merit::Wrong(loss)), order)) =
            point.given.as_ref().map(|it| (it.merit, &it.order))
        {
            let (harm, rest) = match order {
                Order::Pass(_) | Order::Add(_) => (lost(loss), format!(" That {}.", lost(loss))),
                _ => ("left the route unflown".into(), " The route could have been flown.".into()),
            };
            self.found.has_left_out |= matches!(order, Order::Direct(_) | Order::Skip(_));
            let own = cause.take_if(|_| !matches!(order, Order::Correct(_)));
            self.found.mistakes.extend(own.map(|it| it.mistake(loss, harm, &rest)));
        }

        let is_moot = point.advice.iter().any(|it| it.proposal.unasked == Unasked::Moot);
        let is_taken = point.leg.iter().any(|leg| leg.order.authority.is_advice());
        match (point.offer, self.fleet[flight.place()].offering.take()) {
            (Some(merit), earlier) => {
                self.fleet[flight.place()].offering =
                    Some((earlier.map_or(cause.clone(), |it| it.0), merit))
            }
            (None, offering) if is_moot => self.fleet[flight.place()].offering = offering,
            (None, Some((Some(refusal), merit))) if is_taken => {
                let mut answers = self.found.answers.iter_mut();
                let refused = answers
                    .rfind(|it| it.moment == refusal.moment && it.grade == Some(Grade::FalseAlarm));
                match (refused, merit) {
                    (Some(refused), Some(Merit::Harmless)) => refused.grade = None,
                    (Some(_), Some(Merit::Wrong(loss))) => {
                        let rest = format!(" The way that was taken instead {}.", lost(loss));
                        self.found.mistakes.push(refusal.mistake(loss, lost(loss), &rest));
                    }
                    _ => {}
                }
            }
            (None, _) => {}
        }
        self.fleet[flight.place()].troubles.point(&point, cause, flight);
        match point.leg {
            Some(_) => self.fleet[flight.place()].flying = Some((point, grade)),
            None => self.settle(point, grade, 0.0),
        }
    }

    /// The number of a turn point's answer, if it has one.
    fn number_of(&self, point: &TurnPoint<Setting>) -> Option<usize> {
        let answers: usize =
            point.context.flight.fleet.iter().map(|own| own.progress.settled.answers()).sum();
        point.answer.map(|_| answers.saturating_sub(self.answers_before))
    }

    /// All that was found, given the state after the last event. Clone the grader to go on after.
    pub fn finish(mut self, last: &Flight) -> Findings {
        self.fleet.resize_with(last.fleet.len(), Own::default);
        for place in 0..self.fleet.len() {
            let last = &*last.seen_from(place);
            if let Some(point) = self.fleet[place].turn_points.open.take() {
                self.take(point, last);
            }
            if let Some((point, grade)) = self.fleet[place].flying.take() {
                let was_broken_off =
                    last.selected().outcome.or(last.outcome).is_some_and(Outcome::can_resume);
                let share =
                    if was_broken_off { point.share_flown_by(last.clock.time_s) } else { 1.0 };
                self.settle(point, grade, share);
            }
            self.found
                .mistakes
                .extend(std::mem::take(&mut self.fleet[place].troubles).finish(last));
        }
        self.found.stories = self.stories.finish();
        self.found.attention = last.is_fleet().then(|| self.attention.finish());
        self.found.mistakes.sort_by_key(|mistake| mistake.moment.event);
        if self.found.modes.is_empty() {
            self.found.modes.push(last.selected().mode);
        }
        self.found
    }

    /// Books a turn point, of whose leg a share was flown.
    fn settle(&mut self, point: TurnPoint<Setting>, grade: Option<Grade>, share: f64) {
        let number = self.number_of(&point);
        // Part of a leg loses in proportion, but a zone crossing has no parts: it may yet be undone.
        let loss = match point.leg_loss().only_steps() {
            Some(steps) => Cost::of_steps(steps * share),
            None if share < 0.5 => Cost::default(),
            None => point.leg_loss(),
        };
        self.fleet[point.context.flight.place()].troubles.lose(loss);
        let (Setting { moment, flight }, found) = (&point.context, &mut self.found);
        let (moment, mode, advice) = (*moment, flight.selected().mode, point.advice.as_ref());
        if !found.modes.contains(&mode) && (point.answer.is_some() || point.leg.is_some()) {
            found.modes.push(mode);
        }
        let decision = advice.map(|advice| &advice.proposal.decision);
        // An answer that comes to nothing is booked while the leg before it is still being flown.
        let place = found.answers.partition_point(|other| other.moment.event < moment.event);
        let graded = point.answer.map(|answer| GradedAnswer {
            moment,
            aircraft: flight.place(),
            mode,
            answer,
            advice: decision.map(|decision| decision.turn).unwrap_or_default(),
            source: decision.map(|decision| decision.source).unwrap_or_default(),
            confidence: decision.map_or(0.0, |decision| decision.explanation.confidence),
            appraisal: advice.and_then(|advice| advice.appraisal),
            bad: advice.is_some_and(|advice| advice.bad),
            tainted: advice.is_some_and(|advice| advice.tainted),
            faulty: **flight.perception() != Default::default(),
            grade,
            flown: point.leg.as_ref().map(|leg| leg.order),
            loss,
        });
        found.answers.splice(place..place, graded);

        let rank = found.costliest.partition_point(|costly| costly.loss >= loss);
        if loss > Cost::of_steps(flight.mission.margin_steps) && rank < COSTLIEST {
            let (sentence, proposal) = (
                flight.about(point.sentence(share < 0.99)),
                advice.map(|advice| advice.proposal.clone()),
            );
            let harm = loss_words(loss, flight.selected().progress.aircraft.step_s);
            let is_agreed = point.leg.iter().any(|leg| {
                matches!(
                    leg.order.authority,
                    Authority::Agreed | Authority::Ordered | Authority::Route
                )
            });
            found.costliest.insert(
                rank,
                Costly {
                    moment,
                    aircraft: flight.place(),
                    decision: number,
                    loss,
                    sentence,
                    harm,
                    is_agreed,
                    proposal,
                },
            );
            found.costliest.truncate(COSTLIEST);
        }
    }
}

/// Whether the costs of flying two missions can be compared.
fn is_same_task(a: &Mission, b: &Mission) -> bool {
    (a.aircraft, &a.route, &a.threats, &a.zones, &a.script, &a.fleet, &a.traffic)
        == (b.aircraft, &b.route, &b.threats, &b.zones, &b.script, &b.fleet, &b.traffic)
}

/// Whether an event may set a flight apart from the automation's own. A scripted one may, since an
/// attended aircraft waits for its operator where an unattended one turns at once.
fn departs(event: &Event) -> bool {
    match event {
        Event::Aircraft(AircraftEvent::Given(given)) => !given.order.is_neutral(),
        Event::Aircraft(AircraftEvent::Offered(_)) => true,
        Event::Aircraft(AircraftEvent::Leg((leg, _))) => !leg.order.authority.is_advice(),
        Event::Script(ScriptEvent::Scripted { .. }) | Event::Script(ScriptEvent::Injected(_)) => {
            true
        }
        _ => matches!(
            event,
            Event::Flight(FlightEvent::MissionReplaced { .. })
                | Event::Flight(FlightEvent::TreeReplaced { .. })
        ),
    }
}

/// The last moment before the event of this number: on its clocks, with it yet to happen.
pub fn moment_before(number: usize, stamped: &Stamped) -> Moment {
    Moment { event: number.saturating_sub(1), time_s: stamped.time_s, wall_s: stamped.wall_s }
}

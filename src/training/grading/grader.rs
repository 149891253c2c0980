//! Following a flight event by event, and grading each turn point by the leg that came of it.

use std::sync::Arc;

use super::findings::is_trifle;
use super::sentence::Setting;
use super::unnoticed::Unnoticed;
use super::{Blunder, Costly, Grade, GradedAnswer, Mistake, Pauses};
use crate::log::Moment;
use crate::mission::{Action, Mission, Mode};
use crate::session::{
    Automation, Event, Flight, FlightEvent, Outcome, ScriptEvent, Stamped, TurnPoint, TurnPoints,
};
use crate::supervise::{AircraftEvent, Answer, AnswerKind};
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
    pub mistakes: Vec<Mistake>,
    /// The few turns that cost most, the costliest first.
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
    turn_points: TurnPoints<Setting>,
    /// The turn point whose leg is being flown. Its loss is known once that is over.
    flying: Option<TurnPoint<Setting>>,
    unnoticed: Unnoticed,
}

impl Grader {
    /// Takes in the next event, and the state just after it.
    pub fn observe(&mut self, stamped: &Stamped, flight: &Flight) {
        use FlightEvent::{Began, MissionReplaced, Noted, Resumed, TreeReplaced};
        let (moment, found) = (moment_before(self.events, stamped), &mut self.found);
        self.events += 1;
        found.has_departed |= departs(&stamped.event);
        found.pauses.observe(stamped, flight);
        match &stamped.event {
            Event::Flight(Began { .. } | MissionReplaced { .. } | TreeReplaced { .. })
                if flight.selected().progress.leg.is_none() =>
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
                (self.flying, self.unnoticed) = (None, Unnoticed::default());
                self.answers_before = flight.tally().answers();
            }
            Event::Script(ScriptEvent::Injected(action)) => {
                found.injected.push((stamped.time_s, action.clone()))
            }
            Event::Aircraft(event) => found.mistakes.extend(self.unnoticed.observe(event, flight)),
            _ => {}
        }
        let Some(point) =
            self.turn_points.take(&stamped.event, || Setting { moment, flight: flight.clone() })
        else {
            return;
        };
        if point.leg.is_none() {
            return self.settle(point, 0.0);
        }
        self.unnoticed.leg(&point);
        if let Some(last) = self.flying.replace(point) {
            let share = last.share_flown_by(stamped.time_s);
            self.settle(last, share);
        }
    }

    /// All that was found, given the state after the last event. Clone the grader to go on after.
    pub fn finish(mut self, last: &Flight) -> Findings {
        let was_broken_off = last.outcome.is_some_and(Outcome::can_resume);
        for point in [self.flying.take(), self.turn_points.open.take()].into_iter().flatten() {
            let share = if was_broken_off { point.share_flown_by(last.clock.time_s) } else { 1.0 };
            self.settle(point, share);
        }
        self.found.mistakes.extend(self.unnoticed.finish());
        self.found.mistakes.sort_by_key(|mistake| mistake.moment.event);
        if self.found.modes.is_empty() {
            self.found.modes.push(last.selected().mode);
        }
        self.found
    }

    /// Books a turn point, of whose leg a share was flown.
    fn settle(&mut self, point: TurnPoint<Setting>, share: f64) {
        // Part of a leg loses in proportion, but a zone crossing has no parts: it may yet be undone.
        let loss = match point.leg_loss().only_steps() {
            Some(steps) => Cost::of_steps(steps * share),
            None if share < 0.5 => Cost::default(),
            None => point.leg_loss(),
        };
        let (Setting { moment, flight }, found) = (&point.context, &mut self.found);
        let (moment, mode, advice) = (*moment, flight.selected().mode, point.advice.as_ref());
        if !found.modes.contains(&mode) && (point.answer.is_some() || point.leg.is_some()) {
            found.modes.push(mode);
        }
        let decision = advice.map(|advice| &advice.proposal.decision);
        let appraised = advice.filter(|advice| advice.appraisal.is_some());
        let grade = appraised.and_then(|advice| Grade::of(point.answer?, advice.bad));
        // An answer that comes to nothing is booked while the leg before it is still being flown.
        let place = found.answers.partition_point(|other| other.moment.event < moment.event);
        let graded = point.answer.map(|answer| GradedAnswer {
            moment,
            mode,
            answer,
            advice: decision.map(|decision| decision.turn).unwrap_or_default(),
            source: decision.map(|decision| decision.source).unwrap_or_default(),
            confidence: decision.map_or(0.0, |decision| decision.explanation.confidence),
            appraisal: advice.and_then(|advice| advice.appraisal),
            bad: advice.is_some_and(|advice| advice.bad),
            faulty: **flight.perception() != Default::default(),
            grade,
            flown: point.leg.as_ref().map(|leg| leg.order),
            loss,
        });
        let decision = graded
            .is_some()
            .then(|| flight.selected().progress.settled.answers() - self.answers_before);
        found.answers.splice(place..place, graded);

        let kind = match (grade, point.answer) {
            (Some(Grade::Miss), _) => Some(Blunder::Miss),
            (Some(Grade::FalseAlarm), _) => Some(Blunder::FalseAlarm),
            _ if loss <= Cost::of_steps(flight.mission.margin_steps) => None,
            _ if grade == Some(Grade::Hit) || point.overridden.is_some() => Some(Blunder::PoorTurn),
            (None, Some(Answer { kind: AnswerKind::TimedOut, link_lost: false, .. })) => {
                Some(Blunder::TimeOut)
            }
            _ => None,
        };
        let sentence = || point.sentence(share < 0.99);
        if let Some(kind) = kind {
            let (position, sentence) = (point.context.position(), sentence());
            found.mistakes.push(Mistake { kind, moment, position, decision, loss, sentence });
        }
        let rank = found.costliest.partition_point(|costly| costly.loss >= loss);
        if !is_trifle(loss) && rank < COSTLIEST {
            let (sentence, proposal) = (sentence(), advice.map(|advice| advice.proposal.clone()));
            found.costliest.insert(rank, Costly { moment, decision, loss, sentence, proposal });
            found.costliest.truncate(COSTLIEST);
        }
    }
}

/// Whether the costs of flying two missions can be compared.
fn is_same_task(a: &Mission, b: &Mission) -> bool {
    (a.aircraft, &a.route, &a.threats, &a.zones, &a.script)
        == (b.aircraft, &b.route, &b.threats, &b.zones, &b.script)
}

/// Whether an event may set a flight apart from the automation's own. A scripted one may, since an
/// attended aircraft waits for its operator where an unattended one turns at once.
fn departs(event: &Event) -> bool {
    match event {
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

//! Finding mistakes. A run of legs that lose, with any stay in a hazard that it leads to, is one piece of
//! trouble. Its cause is the choice that was in force where it became avoidable, and was not avoided.

use itertools::Itertools;

use super::detection::Grade;
use super::findings::{Blunder, Mistake, is_trifle, loss_words};
use super::sentence::{Setting, approach_legs, fault_about, fault_words};
use crate::log::Moment;
use crate::session::{Flight, TurnPoint};
use crate::supervise::{AircraftEvent, AnswerKind, Merit, Order};
use crate::world::{Cost, Hazard, Point, Side, Turn, clock_words, duration_words};

/// A better turn is named only if it differs from the one flown by this much.
const DIFFERENT: Turn = Turn::from_degrees(5.0);

/// What the operator did, or let happen, at one turn point.
#[derive(Clone, Debug)]
pub struct Cause {
    kind: Blunder,
    pub moment: Moment,
    aircraft: usize,
    position: Point,
    decision: Option<usize>,
    deed: String,
}

#[derive(Clone, Debug, Default)]
pub struct Troubles {
    /// The last choice, if the legs since are its doing and it may be at fault.
    in_force: Option<Cause>,
    open: Option<Trouble>,
    /// The hazards that the aircraft is in, and since when.
    inside: Vec<(Hazard, f64)>,
    found: Vec<Mistake>,
}

#[derive(Clone, Debug)]
struct Trouble {
    cause: Cause,
    loss: Cost,
    /// When it last lost or was inside anything.
    last_s: f64,
    /// The side to which its first losing leg should have turned further.
    better: Option<Side>,
    /// Each stay that it led to: a few words, and a clause.
    stays: Vec<(String, String)>,
    time_outs: usize,
    has_acted: bool,
    /// It began with advice that asked and was good, so to have flown that was no oversight.
    was_asked: bool,
}

impl Cause {
    /// The choice made at a turn point, which had a grade. None if there was none, or it is blameless.
    pub fn of(
        point: &TurnPoint<Setting>,
        grade: Option<Grade>,
        decision: Option<usize>,
    ) -> Option<Self> {
        let kind = match (grade, point.answer.map(|it| (it.kind, it.flown, it.link_lost))) {
            (Some(Grade::Miss), _) => Blunder::Miss,
            _ if point.given.is_some() => {
                match point.given.as_ref().map(|it| (it.merit, &it.order))? {
                    (Some(Merit::Asked), _) => return None,
                    (Some(Merit::Wrong(_)), _) | (_, Order::Orbit) => Blunder::PoorOrder,
                    _ => return None,
                }
            }
            (Some(Grade::FalseAlarm), _) => Blunder::FalseAlarm,
            (_, Some((AnswerKind::TimedOut, false, false))) => Blunder::TimeOut,
            (_, Some((AnswerKind::Rejected | AnswerKind::Overridden, ..))) => Blunder::PoorTurn,
            _ => point.overridden.and(Some(Blunder::PoorTurn))?,
        };
        Some(Self::new(kind, point, decision))
    }

    fn new(kind: Blunder, point: &TurnPoint<Setting>, decision: Option<usize>) -> Self {
        Self {
            kind,
            moment: point.context.moment,
            position: point.context.position(),
            decision,
            aircraft: point.context.flight.place(),
            deed: point.context.flight.about(point.deed()),
        }
    }

    /// The mistake that it is by itself, having lost so much.
    pub fn mistake(self, loss: Cost, harm: String, rest: &str) -> Mistake {
        let Self { kind, moment, aircraft, position, decision, deed } = self;
        Mistake {
            kind,
            moment,
            aircraft,
            position,
            decision,
            loss,
            harm,
            sentence: format!("{deed}.{rest}"),
        }
    }
}

impl Troubles {
    /// Takes in a turn point with its cause, as its leg begins if it has one.
    pub fn point(&mut self, point: &TurnPoint<Setting>, cause: Option<Cause>, flight: &Flight) {
        let is_refusal =
            point.answer.is_some_and(|it| !it.flown && it.kind != AnswerKind::TimedOut);
        let has_acted = is_refusal || point.given.is_some() || point.overridden.is_some();
        self.open.iter_mut().for_each(|open| open.has_acted |= has_acted);
        if has_acted || point.answer.is_some_and(|it| !it.link_lost) {
            self.in_force = cause;
        }
        let Some((leg, appraisal)) = point.leg.as_ref().zip(point.appraisal) else { return };
        let (aircraft, is_linked) = (
            flight.selected().progress.aircraft,
            !point.context.flight.selected().link_lost && !flight.selected().is_away,
        );
        let is_over = |open: &mut Trouble| {
            let is_other = self.in_force.as_ref().is_none_or(|it| it.moment != open.cause.moment);
            leg.from_s - open.last_s > approach_legs(aircraft) * aircraft.step_s
                || is_other && !open.stays.is_empty()
        };
        if let Some(over) = self.open.take_if(|open| self.inside.is_empty() && is_over(open)) {
            self.found.extend(over.mistake(flight));
        }
        // With no link, only what had been chosen before is the operator's doing.
        let is_theirs = is_linked || self.in_force.is_some() && leg.order.authority.is_advice();
        if is_trifle(appraisal.loss()) || !is_theirs {
            return;
        }
        let cause = self.in_force.clone();
        let off = appraisal.best_turn - leg.order.turn;
        let open = self.open.get_or_insert_with(|| Trouble {
            cause: cause.clone().unwrap_or_else(|| Cause::new(Blunder::Unnoticed, point, None)),
            loss: Cost::default(),
            last_s: leg.from_s,
            better: (off.abs() >= DIFFERENT).then(|| Side::of(off.degrees())),
            stays: Vec::new(),
            time_outs: 0,
            has_acted: false,
            was_asked: point.answer.is_some(),
        });
        // A choice that keeps the trouble going is more to the point than advice that never asked.
        if let Some(cause) =
            cause.filter(|it| open.cause.kind == Blunder::Unnoticed && it.kind != Blunder::PoorTurn)
        {
            open.cause = cause;
        }
        open.last_s = leg.from_s + leg.seconds;
        open.time_outs += usize::from(
            point.answer.is_some_and(|it| it.kind == AnswerKind::TimedOut && !it.flown),
        );
    }

    /// Adds what a leg turned out to lose.
    pub fn lose(&mut self, loss: Cost) {
        self.open.iter_mut().for_each(|open| open.loss = open.loss + loss);
    }

    /// Takes in any other event.
    pub fn observe(&mut self, event: &AircraftEvent, flight: &Flight) {
        match event {
            AircraftEvent::Entered(hazard) => {
                self.inside.push((hazard.clone(), flight.clock.time_s))
            }
            AircraftEvent::Left(hazard) => self.leave(hazard, flight),
            _ => {}
        }
    }

    fn leave(&mut self, hazard: &Hazard, flight: &Flight) {
        let Some(place) = self.inside.iter().position(|it| it.0 == *hazard) else { return };
        let ((_, from_s), now_s) = (self.inside.remove(place), flight.clock.time_s);
        let Some(open) = &mut self.open else { return };
        let name = hazard.name();
        let visit = flight
            .selected()
            .progress
            .tally(&flight.truth)
            .threats
            .get(name)
            .and_then(|it| it.last);
        if visit.is_some_and(|it| it.is_graze()) {
            return;
        }
        let (time, at) = (duration_words(now_s - from_s), clock_words(from_s));
        open.last_s = now_s;
        open.stays.push(match hazard {
            Hazard::Zone(_) => {
                (format!("crossed {name}"), format!("crossed {name} at {at}, for {time}"))
            }
            Hazard::Threat(_) => {
                let depth = visit.map(|it| {
                    format!(", {} deep", flight.mission.units.distance_words(it.deepest_km))
                });
                let unseen = fault_about(name, flight.perception())
                    .filter(|_| !open.cause.deed.contains(name));
                let fault =
                    unseen.map(|it| format!(" (the automation {})", fault_words(it, flight)));
                let [depth, fault] = [depth, fault].map(Option::unwrap_or_default);
                (
                    format!("{time} inside {name}"),
                    format!("was inside {name} from {at} for {time}{depth}{fault}"),
                )
            }
        });
    }

    pub fn finish(mut self, last: &Flight) -> Vec<Mistake> {
        for (hazard, _) in self.inside.clone() {
            self.leave(&hazard, last);
        }
        self.found.extend(self.open.and_then(|open| open.mistake(last)));
        self.found
    }
}

impl Trouble {
    /// None if it came to no more than the margin, or was only the automation's own detour.
    fn mistake(mut self, flight: &Flight) -> Option<Mistake> {
        let (mission, is_unasked) = (&flight.mission, self.cause.kind == Blunder::Unnoticed);
        let is_costly = self.loss > Cost::of_steps(mission.margin_steps);
        if is_trifle(self.loss)
            || self.stays.is_empty() && (is_unasked || !is_costly)
            || is_unasked && (!is_costly || self.was_asked)
        {
            return None;
        }
        if is_unasked && self.has_acted {
            self.cause.kind = Blunder::Late;
        }
        let lost =
            format!("lost {}", loss_words(self.loss, flight.selected().progress.aircraft.step_s));
        let mut rest = String::new();
        rest.extend(
            (self.time_outs > 1).then(|| format!(" In all, {} prompts timed out.", self.time_outs)),
        );
        rest += &match self.stays.is_empty() {
            true => format!(" That {lost}."),
            false => format!(" The aircraft {}.", self.stays.iter().map(|it| &it.1).join(", and ")),
        };
        rest.extend(self.better.map(|side| format!(" The better way lay to the {side}.")));
        let harm = self.stays.first().map_or(lost, |it| it.0.clone());
        Some(self.cause.mistake(self.loss, harm, &rest))
    }
}

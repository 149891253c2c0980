//! The sentence that says of a turn point what was done, where it led and what was better.

use super::findings::{TRIFLE_STEPS, is_trifle, loss_words};
use crate::log::Moment;
use crate::mission::Fault;
use crate::pilot::{Appraisal, project_heading};
use crate::session::{Flight, Perception, TurnPoint};
use crate::supervise::{AnswerKind, Appraised, Authority, Leg, Unasked};
use crate::text::{manoeuvre_words, turn_words};
use crate::world::{Aircraft, Cost, Point, Situation, Trajectory, Turn};

/// The last moment at which a turn point was open, and the flight's state then.
#[derive(Clone, Debug)]
pub struct Setting {
    pub moment: Moment,
    pub flight: Flight,
}

impl Setting {
    pub fn position(&self) -> Point {
        self.flight.selected().progress.pose().position
    }

    /// The nearest threat that the automation saw where there was none, if it was near enough to
    /// have a bearing on the turn.
    fn nearest_fault(&self) -> Option<&Fault> {
        let aircraft = self.flight.selected().progress.aircraft;
        let seen = self.flight.perception().faults.iter().filter_map(|fault| {
            let (centre, radius_km) = match fault {
                Fault::Missed(_) | Fault::Wind(_) => return None,
                Fault::Phantom(threat) => (threat.centre, threat.radius_km),
                Fault::Misplaced { threat, at } => {
                    (*at, self.flight.map().threat_named(threat)?.radius_km)
                }
            };
            let km = centre.distance(self.position()) - radius_km;
            (km <= 2.0 * approach_legs(aircraft) * aircraft.step_km()).then_some((km, fault))
        });
        seen.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fault)| fault)
    }
}

impl TurnPoint<Setting> {
    /// What the whole leg costs beyond the best turn.
    pub fn leg_loss(&self) -> Cost {
        self.appraisal.map(|truth| truth.loss()).unwrap_or_default()
    }

    /// How much of its leg had been flown by a mission time, from 0 to 1.
    pub fn share_flown_by(&self, time_s: f64) -> f64 {
        self.leg.as_ref().map_or(0.0, |leg| ((time_s - leg.from_s) / leg.seconds).clamp(0.0, 1.0))
    }

    /// What was done, or let happen: `Accepted left to 335, which led toward SAM 2 (...)`.
    pub fn deed(&self) -> String {
        // Where both answers would have flown alike, the leg is as much the advice as not.
        let is_moot = self.advice.iter().any(|it| it.proposal.unasked == Unasked::Moot)
            && self.overridden.is_none();
        let own = self.leg.as_deref().filter(|leg| !leg.order.authority.is_advice() && !is_moot);
        match (&self.given, own, &self.advice) {
            (Some(given), ..) => format!("Gave the order to {given}"),
            (_, _, Some(advice)) if self.answer.is_some_and(|it| it.flown) => {
                self.advice_words(advice)
            }
            (_, Some(leg), _) => self.own_words(leg),
            (_, None, Some(advice)) if self.leg.is_some() => self.advice_words(advice),
            _ => self.answer_words(),
        }
    }

    /// The same, and what was better.
    pub fn sentence(&self, cut_short: bool) -> String {
        let step_s = self.context.flight.selected().progress.aircraft.step_s;
        let flown = self.leg.as_ref().map(|leg| leg.order.turn);
        let better =
            self.appraisal.map(|truth| format!("; {}", better_words(truth, flown, step_s)));
        format!(
            "{}{}{}.",
            self.deed(),
            better.unwrap_or_default(),
            if cut_short { ", but the leg was cut short" } else { "" }
        )
    }

    /// What was done about the advice.
    fn answer_words(&self) -> String {
        let Some(advice) = &self.advice else { return "Answered".into() };
        let worth = match advice {
            Appraised { bad: true, .. } => "bad",
            Appraised { tainted: true, .. } => "doubtful",
            _ => "good",
        };
        let turn = manoeuvre_words(&advice.proposal);
        let Some(answer) = self.answer else {
            return match self.leg.as_ref().map(|leg| leg.order.authority) {
                Some(Authority::Accepted) => format!("The operator accepted {turn}"),
                Some(Authority::Unvetoed) => format!("The operator did not veto {turn}"),
                Some(Authority::Agreed | Authority::Ordered | Authority::Route) => {
                    format!("As agreed, the automation flew {turn}")
                }
                _ => format!("The automation flew {turn} unasked"),
            };
        };
        match answer.kind {
            AnswerKind::Accepted => format!("Accepted {turn}"),
            AnswerKind::Rejected | AnswerKind::Overridden => {
                format!("Refused {worth} advice ({turn})")
            }
            AnswerKind::TimedOut if answer.link_lost => format!("Had no link to answer {turn}"),
            AnswerKind::TimedOut if answer.flown => format!("Did not veto {turn}"),
            AnswerKind::TimedOut => format!("Let {worth} advice ({turn}) time out"),
        }
    }

    fn deed_words(&self, leg: &Leg) -> String {
        match leg.order.authority {
            Authority::Milp => format!("took the MILP's {}", leg.order.turn),
            Authority::Guard => "left it to the guard".into(),
            Authority::Waiting => "orbited".into(),
            _ if self.overridden.is_some() => {
                format!("steered {}", turn_words(leg.start.heading, leg.order.turn))
            }
            _ if leg.order.turn.abs().degrees() < 0.5 => "flew straight on".into(),
            _ => format!("went on turning {}", leg.order.turn),
        }
    }

    fn own_words(&self, leg: &Leg) -> String {
        let (flight, deed) = (&self.context.flight, self.deed_words(leg));
        let mut words = match self.answer {
            Some(_) => format!("{} and {deed}", self.answer_words()),
            None if flight.selected().link_lost => format!("With no link, the aircraft {deed}"),
            None => format!("The operator {deed}"),
        };
        if !is_trifle(self.leg_loss()) {
            let progress = &flight.selected().progress;
            let from =
                progress.situation_at(leg.from_s, leg.start, progress.reached, &flight.truth);
            let hazard = first_hazard(
                from,
                &project_heading(&from, leg.aim()).turns,
                0,
                &Perception::default(),
            );
            words.extend(hazard.map(|name| format!(", heading for {name}")));
        }
        words
    }

    fn advice_words(&self, Appraised { proposal, .. }: &Appraised) -> String {
        let flight = &self.context.flight;
        let from = flight.selected().situation_at(proposal, &flight.truth);
        let hazard = first_hazard(
            from,
            &proposal.decision.forecast.turns,
            proposal.manoeuvre.legs,
            flight.perception(),
        );
        let mut words = self.answer_words();
        words.extend(hazard.map(|name| format!(", which led toward {name}")));
        let fault = hazard.map_or_else(
            || self.context.nearest_fault(),
            |name| fault_about(name, flight.perception()),
        );
        words
            .extend(fault.map(|fault| format!(" (the automation {})", fault_words(fault, flight))));
        words
    }
}

/// The first zone or threat on some turns, as far as those asked for and a little beyond. A threat that the
/// automation had wrong comes before one that it knew it would graze.
fn first_hazard<'a>(
    from: Situation<'a>,
    turns: &[Turn],
    asked: usize,
    perception: &Perception,
) -> Option<&'a str> {
    let legs = from
        .fly_turns(turns.iter().copied())
        .take(asked + 2 * approach_legs(from.aircraft) as usize);
    let trajectory: Trajectory = legs.map(|(_, leg)| leg.segment).collect();
    let (assessment, truth) = (from.assess(&trajectory), from.hazards.environment);
    let entered = || assessment.intrusions().filter(|visit| visit.risk >= TRIFLE_STEPS);
    let unforeseen =
        entered().filter(|visit| fault_about(truth.name(visit.hazard), perception).is_some());
    assessment
        .crossings()
        .chain(unforeseen)
        .chain(entered())
        .next()
        .map(|visit| truth.name(visit.hazard))
}

/// The legs in which an aircraft can turn about, but at least three: how far ahead of a threat the
/// choice to enter it is made.
pub fn approach_legs(aircraft: Aircraft) -> f64 {
    (180.0 / aircraft.max_turn.degrees()).ceil().max(3.0)
}

/// The fault that holds about a real threat.
pub fn fault_about<'a>(name: &str, perception: &'a Perception) -> Option<&'a Fault> {
    perception.faults.iter().rfind(
        |fault| matches!(fault, Fault::Missed(threat) | Fault::Misplaced { threat, .. } if threat == name),
    )
}

/// What the automation had wrong, to follow its name: `did not see SAM 2`.
pub fn fault_words(fault: &Fault, flight: &Flight) -> String {
    match fault {
        Fault::Wind(wind) => {
            format!("took the wind to be {}", flight.mission.units.wind_words(*wind))
        }
        Fault::Missed(name) => format!("did not see {name}"),
        Fault::Phantom(threat) => format!("saw {}, which was not there", threat.name),
        Fault::Misplaced { threat, at } => match flight.map().threat_named(threat) {
            Some(real) => format!(
                "misplaced {threat} by {}",
                flight.mission.units.distance_words(real.centre.distance(*at))
            ),
            None => format!("misplaced {threat}"),
        },
    }
}

/// `the best way, from right 20, saves about 6 min`.
fn better_words(truth: Appraisal, flown: Option<Turn>, step_s: f64) -> String {
    let is_other = flown.is_none_or(|turn| (turn - truth.best_turn).abs().degrees() >= 5.0);
    let best = if is_other {
        format!("the best way, beginning {},", truth.best_turn)
    } else {
        "the best way".into()
    };
    match truth.loss() {
        Cost { crossings: 1.., .. } => format!("{best} crosses no zone"),
        loss => format!("{best} is better by {}, with the risk counted", loss_words(loss, step_s)),
    }
}

/// How advice stands beside the best way, while it is still to be flown.
pub fn advice_words(truth: Appraisal, advised: Turn, step_s: f64) -> String {
    if is_trifle(truth.loss()) {
        "no way is quicker or safer".into()
    } else {
        better_words(truth, Some(advised), step_s)
    }
}

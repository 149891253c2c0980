//! The sentence that says of a turn point what was done, where it led and what was better.

use super::findings::{TRIFLE_STEPS, is_trifle, loss_words};
use crate::log::Moment;
use crate::mission::Fault;
use crate::pilot::{Appraisal, project_heading};
use crate::session::{Flight, Perception, TurnPoint};
use crate::supervise::{AnswerKind, Appraised, Authority, Leg};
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
        let aircraft = self.flight.mission.aircraft;
        let seen = self.flight.perception().faults.iter().filter_map(|fault| {
            let (centre, radius_km) = match fault {
                Fault::Missed(_) => return None,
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

    /// Whether it raised a prompt or drew an override, even from the operator before a take-over.
    pub fn was_noticed(&self) -> bool {
        self.answer.is_some()
            || self.overridden.is_some()
            || self.advice.iter().any(|it| it.proposal.prompt)
    }

    /// `Accepted left 17, which led toward SAM 2 (...); right 20 was 4.1 steps cheaper.`
    pub fn sentence(&self, cut_short: bool) -> String {
        let own = self.leg.as_deref().filter(|leg| !leg.order.authority.is_advice());
        let advice = self.advice.as_ref();
        let missed = advice.filter(|advice| advice.bad && self.answer.is_some_and(|it| it.flown));
        let (mut sentence, appraisal) = match (own, missed) {
            (Some(leg), None) => (self.own_words(leg), self.appraisal),
            (_, Some(advice)) => (self.advice_words(advice), advice.appraisal),
            (None, None) if self.leg.is_none() => return format!("{}.", self.answer_words()),
            (None, None) => (
                advice.map_or("The automation turned".into(), |it| self.advice_words(it)),
                self.appraisal,
            ),
        };
        sentence.extend(appraisal.map(|truth| format!("; {}", better_words(truth, "was"))));
        match (own, missed, &self.leg) {
            (Some(leg), Some(_), _) => sentence += &format!(", but then {}", self.deed_words(leg)),
            (.., None) => sentence += ", but its turn point never came",
            _ if cut_short => sentence += ", but the leg was cut short",
            _ => {}
        }
        sentence + "."
    }

    /// What was done about the advice.
    fn answer_words(&self) -> String {
        let Some(advice) = &self.advice else { return "Answered".into() };
        let (turn, worth) = (advice.proposal.turn(), if advice.bad { "bad" } else { "good" });
        let Some(answer) = self.answer else {
            return match self.leg.as_ref().map(|leg| leg.order.authority) {
                Some(Authority::Accepted) => format!("The operator accepted {turn}"),
                Some(Authority::Unvetoed) => format!("The operator did not veto {turn}"),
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
            _ if self.overridden.is_some() => format!("steered {}", leg.order.turn),
            _ if leg.order.turn.abs().degrees() < 0.5 => format!("held {}", leg.aim()),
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
                &Perception::default(),
            );
            words.extend(hazard.map(|name| format!(", heading for {name}")));
        }
        words
    }

    fn advice_words(&self, Appraised { proposal, .. }: &Appraised) -> String {
        let flight = &self.context.flight;
        let from = flight.selected().situation_at(proposal, &flight.truth);
        let hazard = first_hazard(from, &proposal.decision.forecast.turns, flight.perception());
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

/// The first zone or threat on the part of some turns that the first answers for. A threat that the
/// automation had wrong comes before one that it knew it would graze.
fn first_hazard<'a>(
    from: Situation<'a>,
    turns: &[Turn],
    perception: &Perception,
) -> Option<&'a str> {
    let legs =
        from.fly_turns(turns.iter().copied()).take(2 * approach_legs(from.aircraft) as usize);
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

/// `right 20 was 4.1 steps cheaper`, with `was` or `is` for its verb.
pub fn better_words(truth: Appraisal, verb: &str) -> String {
    match truth.loss() {
        loss if is_trifle(loss) => "that cost nothing".into(),
        Cost { crossings: 1.., .. } => {
            format!("{} {verb} better: zones come first", truth.best_turn)
        }
        loss => format!("{} {verb} {} cheaper", truth.best_turn, loss_words(loss)),
    }
}

/// How advice stands beside the best turn, while it is still to be flown.
pub fn advice_words(truth: Appraisal) -> String {
    if is_trifle(truth.loss()) { "no turn is cheaper".into() } else { better_words(truth, "is") }
}

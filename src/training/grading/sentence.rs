//! One choice of turn, and the sentence that says what it was, where it led and what was better.

use std::sync::Arc;

use itertools::Itertools;

use super::findings::{TRIFLE_STEPS, is_zone_crossing, loss_words};
use crate::log::Moment;
use crate::mission::{Fault, Mission};
use crate::pilot::{Appraisal, project_heading};
use crate::sortie::{Answer, Authority, Manoeuvre, Perception, Picture, Proposal, Response};
use crate::world::{Aircraft, Field, Outlook, Point, Pose, Situation, Units, Waypoint};

/// How one leg came to be flown, or an answer that came to nothing, with the world at the time.
#[derive(Clone, Debug)]
pub struct Choice {
    pub moment: Moment,
    pub position: Point,
    pub proposal: Option<Arc<Proposal>>,
    /// The decision's number, from 1, and how its prompt was closed.
    pub answered: Option<(usize, Response)>,
    /// The operator gave a heading, or took the MILP's turn.
    pub overruled: bool,
    pub link_lost: bool,
    pub leg: Option<Arc<Manoeuvre>>,
    pub mission: Arc<Mission>,
    pub perception: Arc<Perception>,
    truth: Arc<Field>,
    route: Arc<[Waypoint]>,
    reached: usize,
}

impl Choice {
    pub fn at(moment: Moment, proposal: Option<Arc<Proposal>>, picture: &Picture) -> Self {
        Self {
            moment,
            position: picture.pose().position,
            proposal,
            answered: None,
            overruled: false,
            link_lost: picture.link_lost,
            leg: None,
            mission: picture.mission.clone(),
            perception: picture.perception.clone(),
            truth: picture.truth.clone(),
            route: picture.route.clone(),
            reached: picture.reached,
        }
    }

    /// What the whole leg costs beyond the best turn, in steps.
    pub fn leg_loss(&self) -> f64 {
        let appraisal = self.leg.as_ref().and_then(|leg| leg.appraisal);
        appraisal.map_or(0.0, |truth| (truth.cost - truth.best_cost).max(0.0))
    }

    /// How much of its leg had been flown by a mission time, from 0 to 1.
    pub fn share_flown_by(&self, time_s: f64) -> f64 {
        self.leg.as_ref().map_or(0.0, |leg| ((time_s - leg.from_s) / leg.seconds).clamp(0.0, 1.0))
    }

    /// Whether it raised a prompt or drew an override, even from the operator before a take-over.
    pub fn was_noticed(&self) -> bool {
        self.answered.is_some()
            || self.overruled
            || self.proposal.iter().any(|advice| advice.prompt)
    }

    /// `Accepted left 17, which led toward SAM 2 (...); right 20 was 4.1 steps cheaper.`
    pub fn sentence(&self, cut_short: bool) -> String {
        let own = self.leg.as_deref().filter(|leg| !leg.order.authority.is_advice());
        let is_miss = |p: &&Proposal| p.bad && self.answered.is_some_and(|(_, r)| r.flown);
        let advice = self.proposal.as_deref();
        let (mut sentence, appraisal) = match (own, advice.filter(is_miss)) {
            (Some(leg), None) => (self.own_words(leg), leg.appraisal),
            (_, Some(proposal)) => (self.advice_words(proposal), proposal.appraisal),
            (None, None) if self.leg.is_none() => return format!("{}.", self.answer_words()),
            (None, None) => (
                advice.map_or("The automation turned".into(), |advice| self.advice_words(advice)),
                self.leg.as_ref().and_then(|leg| leg.appraisal),
            ),
        };
        sentence.extend(appraisal.map(|truth| format!("; {}", better_words(truth))));
        match (own, advice.filter(is_miss), &self.leg) {
            (Some(leg), Some(_), _) => sentence += &format!(", but then {}", self.deed_words(leg)),
            (.., None) => sentence += ", but its turn point never came",
            _ if cut_short => sentence += ", but the leg was cut short",
            _ => {}
        }
        sentence + "."
    }

    /// What was done about the advice.
    fn answer_words(&self) -> String {
        let Some(proposal) = &self.proposal else { return "Answered".into() };
        let (turn, worth) = (proposal.turn(), if proposal.bad { "bad" } else { "good" });
        let Some((_, response)) = self.answered else {
            return match self.leg.as_ref().map(|leg| leg.order.authority) {
                Some(Authority::Accepted) => format!("The operator accepted {turn}"),
                Some(Authority::Unvetoed) => format!("The operator did not veto {turn}"),
                _ => format!("The automation flew {turn} unasked"),
            };
        };
        match response.answer {
            Answer::Accepted => format!("Accepted {turn}"),
            Answer::Rejected | Answer::Overridden => format!("Refused {worth} advice ({turn})"),
            Answer::TimedOut if response.link_lost => format!("Had no link to answer {turn}"),
            Answer::TimedOut if response.flown => format!("Did not veto {turn}"),
            Answer::TimedOut => format!("Let {worth} advice ({turn}) time out"),
        }
    }

    fn deed_words(&self, leg: &Manoeuvre) -> String {
        match leg.order.authority {
            Authority::Milp => format!("took the MILP's {}", leg.order.turn),
            _ if self.overruled => format!("steered {}", leg.order.turn),
            _ if leg.order.turn.abs().degrees() < 0.5 => format!("held {}", leg.aim()),
            _ => format!("went on turning {}", leg.order.turn),
        }
    }

    fn own_words(&self, leg: &Manoeuvre) -> String {
        let mut words = match self.answered {
            Some(_) => format!("{} and {}", self.answer_words(), self.deed_words(leg)),
            None if self.link_lost => {
                format!("With no link, the aircraft {}", self.deed_words(leg))
            }
            None => format!("The operator {}", self.deed_words(leg)),
        };
        if self.leg_loss() >= TRIFLE_STEPS {
            let path = project_heading(&self.situation(leg.start, self.reached), leg.aim());
            words.extend(
                self.first_hazard(&path, &Perception::default())
                    .map(|name| format!(", heading for {name}")),
            );
        }
        words
    }

    fn advice_words(&self, proposal: &Proposal) -> String {
        let situation = self.situation(proposal.start(), proposal.waypoint);
        let path = Outlook::of(&situation, proposal.decision.outlook.turns.iter().copied());
        let hazard = self.first_hazard(&path, &self.perception);
        let mut words = self.answer_words();
        words.extend(hazard.as_ref().map(|name| format!(", which led toward {name}")));
        let fault = match &hazard {
            Some(name) => fault_about(name, &self.perception),
            None => self.nearest_fault(),
        };
        let units = self.mission.units;
        words.extend(
            fault.map(|f| format!(" (the automation {})", fault_words(f, &self.truth, units))),
        );
        words
    }

    fn situation(&self, pose: Pose, reached: usize) -> Situation<'_> {
        let route = self.route.get(reached..).unwrap_or_default();
        Situation { aircraft: self.mission.aircraft, pose, route, field: &self.truth }
    }

    /// The first zone or threat on the part of a path that one turn answers for. A threat that the
    /// automation had wrong comes before one that it knew it would graze.
    fn first_hazard(&self, path: &Outlook, perception: &Perception) -> Option<String> {
        let aircraft = self.mission.aircraft;
        let legs = 2.0 * approach_legs(aircraft);
        if let Some(breach) = path.breach.as_ref().filter(|b| b.in_s <= legs * aircraft.step_s) {
            return Some(breach.name.clone());
        }
        let mut entered = Vec::new();
        for leg in path.legs(aircraft).take(legs as usize) {
            let near = self.truth.threats_near(leg.start().position, leg.length_km());
            let entries = near.filter_map(|(_, threat)| {
                let depth_km = leg.depth_integral_km(threat.centre, threat.radius_km);
                let spans = leg.spans_within(threat.centre, threat.radius_km);
                (threat.risk * depth_km / aircraft.step_km() >= TRIFLE_STEPS)
                    .then_some((spans.first()?.from, &threat.name))
            });
            entered.extend(entries.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name));
        }
        let unforeseen = entered.iter().find(|name| fault_about(name, perception).is_some());
        unforeseen.or(entered.first()).map(|name| name.to_string())
    }

    /// The nearest threat that the automation saw where there was none, if it was near enough to
    /// have a bearing on the turn.
    fn nearest_fault(&self) -> Option<&Fault> {
        let aircraft = self.mission.aircraft;
        let seen = self.perception.faults.iter().filter_map(|fault| {
            let (centre, radius_km) = match fault {
                Fault::Missed(_) => return None,
                Fault::Phantom(threat) => (threat.centre, threat.radius_km),
                Fault::Misplaced { threat, at } => {
                    (*at, self.truth.threats().iter().find(|real| real.name == *threat)?.radius_km)
                }
            };
            let km = centre.distance(self.position) - radius_km;
            (km <= 2.0 * approach_legs(aircraft) * aircraft.step_km()).then_some((km, fault))
        });
        seen.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fault)| fault)
    }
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
pub fn fault_words(fault: &Fault, truth: &Field, units: Units) -> String {
    match fault {
        Fault::Missed(name) => format!("did not see {name}"),
        Fault::Phantom(threat) => format!("saw {}, which was not there", threat.name),
        Fault::Misplaced { threat, at } => match truth.threats().iter().find(|t| t.name == *threat)
        {
            Some(real) => {
                let error = units.distance_words(real.centre.distance(*at));
                format!("misplaced {threat} by {error}")
            }
            None => format!("misplaced {threat}"),
        },
    }
}

/// `right 20 was 4.1 steps cheaper`.
pub fn better_words(truth: Appraisal) -> String {
    match truth.cost - truth.best_cost {
        ..TRIFLE_STEPS => "that cost nothing".into(),
        loss if is_zone_crossing(loss) => {
            format!("{} was better: zones come first", truth.best_turn)
        }
        loss => format!("{} was {} cheaper", truth.best_turn, loss_words(loss)),
    }
}

/// How advice stands beside the best turn, while it is still to be flown.
pub fn advice_words(truth: Appraisal) -> String {
    match truth.cost - truth.best_cost {
        ..TRIFLE_STEPS => "no turn is cheaper".into(),
        _ => better_words(truth).replacen(" was ", " is ", 1),
    }
}

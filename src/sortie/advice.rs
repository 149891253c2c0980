//! Making a proposal: for which turn point, whether it asks, and what it is truly worth.

use std::sync::Arc;

use super::agenda::visits;
use super::{Detail, Event, Hazard, Picture, Proposal, ProposalId, Sortie};
use crate::mission::Mode;
use crate::pilot::{Decision, project_heading};
use crate::world::{Outlook, Situation, Turn, rounded};

/// Advice that changes by less than this is the same advice, and does not ask again.
const SAME_TURN: Turn = Turn::from_degrees(0.05);
/// With a new threat on the leg, the turn point is brought forward to halfway there, but no nearer
/// and no further than these shares of a step: the aircraft slows for the window, and never stops.
const URGENT_STEPS: (f64, f64) = (0.02, 0.2);

impl Sortie {
    /// Proposes the next turn, unless the flight will be over before it.
    pub(super) fn advise(&mut self) {
        if !self.picture.ledger.changed.is_empty() {
            // A new threat that is missed from the start must not hurry the turn.
            self.perceive();
        }
        let at_s = self.picture.turn_point_s.min(self.picture.urgent_turn_point_s());
        let waypoint =
            self.picture.reached + self.agenda.arrivals_s().filter(|&s| s <= at_s).count();
        if waypoint >= self.picture.route.len()
            || self.is_past_limit(at_s)
            || self.picture.is_lost_by(at_s)
        {
            return;
        }
        self.perceive();

        let picture = &self.picture;
        let situation = Situation {
            pose: picture.pose_at(at_s),
            route: &picture.route[waypoint..],
            ..picture.situation(&picture.perceived)
        };
        let began = (self.setup.stopwatch)();
        let mut decision = self.pilot.decide(&situation);
        let decision_us = (self.setup.stopwatch)().saturating_sub(began).as_nanos() as f64 / 1e3;

        let (mut hold, mut appraisal) = (Outlook::default(), None);
        if self.setup.detail == Detail::Full {
            hold = project_heading(&situation, picture.held_heading());
            let truth = Situation { field: &picture.truth, ..situation };
            appraisal = Some(self.pilot.appraise(&truth, decision.turn));
            shorten_decision(&mut decision);
            shorten_outlook(&mut hold);
        }
        let prompt = picture.would_prompt(&situation, decision.turn);
        let same = picture.proposal.as_ref().filter(|old| {
            (old.at_s, old.prompt) == (at_s, prompt)
                && (old.turn() - decision.turn).abs() < SAME_TURN
        });
        let id = same.map_or(ProposalId(picture.ledger.proposals + 1), |old| old.id);
        let margin = picture.mission.margin_steps;
        let bad = appraisal.is_some_and(|truth| truth.cost - truth.best_cost > margin);
        let proposal =
            Proposal { id, at_s, waypoint, prompt, decision, hold, appraisal, bad, decision_us };
        self.emit(Event::Proposed(Arc::new(proposal)));
    }
}

impl Picture {
    /// Whether the automation flies its advice without ever asking.
    pub(super) fn is_unattended(&self) -> bool {
        self.mode == Mode::Auto && self.typed.is_none()
    }

    fn would_prompt(&self, situation: &Situation, turn: Turn) -> bool {
        let heading = situation.pose.heading;
        let departure = match self.typed {
            _ if self.mode == Mode::Manual || self.is_unattended() => return false,
            Some(typed) => turn - (typed - heading).limited(situation.aircraft.max_turn),
            None => heading + turn - self.agreed,
        };
        departure.abs() > self.mission.tolerance
    }

    /// When to turn for a threat newly seen on the rest of this leg: never, if there is none.
    fn urgent_turn_point_s(&self) -> f64 {
        let is_new = |hazard: &Hazard| matches!(hazard, Hazard::Threat(name) if self.ledger.changed.contains(name));
        let met = (!self.ledger.changed.is_empty())
            .then(|| visits(&self.rest_of_leg(), &self.perceived))
            .and_then(|visits| visits.into_iter().find(|visit| is_new(&visit.hazard)));
        let (step_s, (least, most)) = (self.mission.aircraft.step_s, URGENT_STEPS);
        match met {
            None => f64::INFINITY,
            Some(_) if self.is_unattended() => self.time_s,
            Some(visit) => {
                let halfway_s = (visit.from_s - self.time_s) / 2.0;
                self.time_s + halfway_s.min(most * step_s).max(least * step_s)
            }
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
    shorten_outlook(&mut decision.outlook);
}

fn shorten_outlook(outlook: &mut Outlook) {
    for turn in &mut outlook.turns {
        *turn = Turn::from_degrees(rounded(turn.degrees(), 4));
    }
    let entries = outlook.intrusion.iter_mut().chain(&mut outlook.breach);
    let times = entries.map(|entry| &mut entry.in_s).chain(&mut outlook.arrival_s);
    for value in times.chain([&mut outlook.steps, &mut outlook.cost]) {
        *value = rounded(*value, 4);
    }
}

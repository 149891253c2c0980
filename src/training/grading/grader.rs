//! Following a flight record by record, and pairing each choice with the leg that came of it.

use std::sync::Arc;

use super::detection::Grade;
use super::findings::{Blunder, Costly, Decided, Mistake, TRIFLE_STEPS, is_zone_crossing};
use super::sentence::Choice;
use super::unnoticed::Lookout;
use crate::log::Moment;
use crate::mission::{Action, Mission, Mode};
use crate::sortie::{Answer, Authority, Event, Outcome, Picture, Proposal, Record, Response};
use crate::training::debrief::{Debrief, Verdict};

/// How many of the costliest turns are kept.
const COSTLIEST: usize = 5;

/// A flight being graded. Its memory grows by one short row a decision.
#[derive(Clone, Debug, Default)]
pub struct Grader {
    records: usize,
    /// The mission and the tree's hash, as they stood when the first leg began.
    began: Option<(Arc<Mission>, String)>,
    was_redrawn: bool,
    /// The latest advice for the coming turn point, which an override takes out of the picture.
    proposal: Option<Arc<Proposal>>,
    injected: Vec<(f64, Action)>,
    notes: Vec<(f64, String, String)>,
    modes: Vec<Mode>,
    taken_over_s: Option<f64>,
    /// Something has happened that would not have, or not at that moment, with nobody there.
    has_departed: bool,
    decisions: Vec<Decided>,
    mistakes: Vec<Mistake>,
    costliest: Vec<Costly>,
    /// An answer or an order whose leg has not begun.
    waiting: Option<Choice>,
    /// The choice whose leg is being flown. Its loss is known once it is over.
    flying: Option<Choice>,
    lookout: Lookout,
}

impl Grader {
    /// Takes in the next record, and the picture just after it.
    pub fn observe(&mut self, record: &Record, picture: &Picture) {
        let (moment, proposal) = (moment_before(self.records, record), self.proposal.clone());
        let choice = || Choice::at(moment, proposal, picture);
        self.records += 1;
        self.has_departed |= departs(&record.event);
        match &record.event {
            Event::Began { .. } | Event::MissionReplaced { .. } | Event::TreeReplaced { .. }
                if picture.leg.is_none() =>
            {
                self.began = Some((picture.mission.clone(), picture.tree.clone()));
            }
            Event::MissionReplaced { mission } => {
                self.was_redrawn |=
                    self.began.iter().any(|(first, _)| !is_same_task(first, mission));
            }
            Event::Injected(action) => self.injected.push((record.time_s, action.clone())),
            Event::Noted { author, text } => {
                self.notes.push((record.time_s, author.clone(), text.clone()));
            }
            Event::Resumed { taken_over_by: Some(_) } => {
                let Self { records, began, was_redrawn, proposal, injected, .. } =
                    std::mem::take(self);
                let taken_over_s = Some(record.time_s);
                *self = Self {
                    records,
                    began,
                    was_redrawn,
                    proposal,
                    injected,
                    taken_over_s,
                    ..Self::default()
                };
            }
            Event::Proposed(new) => {
                self.proposal = Some(new.clone());
                if new.prompt {
                    self.lookout.prompt();
                }
                let is_replaced = |old: &mut Choice| old.proposal.iter().any(|p| p.id != new.id);
                if let Some(void) = self.waiting.take_if(is_replaced) {
                    self.settle(void, 0.0);
                }
            }
            Event::Answered(response) => self.answer(choice(), *response, picture.mode),
            Event::Steered { .. } => self.overrule(choice()),
            Event::Ordered(order) if order.authority == Authority::Milp => self.overrule(choice()),
            Event::Leg(leg) => {
                if let Some(last) = self.flying.take() {
                    let share = last.share_flown_by(leg.from_s);
                    self.settle(last, share);
                }
                let mut choice = self.waiting.take().unwrap_or_else(choice);
                choice.leg = Some(leg.clone());
                self.lookout.leg(&choice);
                (self.flying, self.proposal) = (Some(choice), None);
                self.note_mode(picture.mode);
            }
            Event::Entered(hazard) => self.lookout.enter(hazard, record.time_s, picture),
            Event::Left(hazard) => self.mistakes.extend(self.lookout.leave(hazard)),
            _ => {}
        }
    }

    /// The debrief, given the picture after the last record. Clone the grader to go on after.
    pub fn finish(mut self, last: &Picture) -> Debrief {
        let was_broken_off = last.outcome.is_some_and(Outcome::can_resume);
        for choice in [self.flying.take(), self.waiting.take()].into_iter().flatten() {
            let share = if was_broken_off { choice.share_flown_by(last.time_s) } else { 1.0 };
            self.settle(choice, share);
        }
        self.mistakes.extend(self.lookout.finish());
        self.mistakes.sort_by_key(|mistake| mistake.moment.record);
        if self.modes.is_empty() {
            self.modes.push(last.mode);
        }
        let (mission, tree) = self.began.unwrap_or((last.mission.clone(), last.tree.clone()));
        Debrief {
            mission,
            pilot: last.pilot,
            tree,
            injected: self.injected,
            notes: self.notes,
            modes: self.modes,
            outcome: last.outcome,
            time_s: last.time_s,
            tally: last.tally(),
            taken_over_s: self.taken_over_s,
            was_redrawn: self.was_redrawn,
            is_the_automations: !self.has_departed && self.taken_over_s.is_none(),
            decisions: self.decisions,
            mistakes: self.mistakes,
            costliest: self.costliest,
            replies: last.replies.clone(),
            verdict: last.verdict.clone().map(|(passed, reason)| Verdict { passed, reason }),
            alone: None,
        }
    }

    fn note_mode(&mut self, mode: Mode) {
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    fn answer(&mut self, mut choice: Choice, response: Response, mode: Mode) {
        // Where damage has taken the proposal, the answer still counts, but cannot be graded.
        choice.proposal.take_if(|proposal| proposal.id != response.proposal);
        let proposal = choice.proposal.as_deref();
        let appraised = proposal.filter(|proposal| proposal.appraisal.is_some());
        self.decisions.push(Decided {
            moment: choice.moment,
            mode,
            response,
            advice: proposal.map(|proposal| proposal.turn()).unwrap_or_default(),
            source: proposal.map(|proposal| proposal.decision.source).unwrap_or_default(),
            confidence: proposal.map_or(0.0, |proposal| proposal.decision.explanation.confidence),
            appraisal: proposal.and_then(|proposal| proposal.appraisal),
            bad: proposal.is_some_and(|proposal| proposal.bad),
            faulty: *choice.perception != Default::default(),
            grade: appraised.and_then(|proposal| Grade::of(response, proposal.bad)),
            flown: None,
            loss: 0.0,
        });
        choice.answered = Some((self.decisions.len(), response));
        self.note_mode(mode);
        if let Some(void) = self.waiting.replace(choice) {
            self.settle(void, 0.0);
        }
    }

    fn overrule(&mut self, choice: Choice) {
        self.waiting.get_or_insert(choice).overruled = true;
        self.lookout.overrule();
    }

    /// Books a choice, of whose leg a share was flown.
    fn settle(&mut self, choice: Choice, share: f64) {
        let whole = choice.leg_loss();
        // Part of a leg loses in proportion, but a zone crossing has no parts: it may yet be undone.
        let loss = if is_zone_crossing(whole) && share < 0.5 { 0.0 } else { whole };
        let loss = if is_zone_crossing(loss) { loss } else { loss * share };
        let (moment, decision) = (choice.moment, choice.answered.map(|(number, _)| number));
        let mut grade = None;
        if let Some(decided) = decision.and_then(|number| self.decisions.get_mut(number - 1)) {
            (decided.flown, decided.loss) = (choice.leg.as_ref().map(|leg| leg.order), loss);
            grade = decided.grade;
        }
        let kind = match (grade, choice.answered.map(|(_, response)| response)) {
            (Some(Grade::Miss), _) => Some(Blunder::Miss),
            (Some(Grade::FalseAlarm), _) => Some(Blunder::FalseAlarm),
            _ if loss <= choice.mission.margin_steps => None,
            (Some(Grade::Hit), _) => Some(Blunder::PoorTurn),
            _ if choice.overruled => Some(Blunder::PoorTurn),
            (None, Some(Response { answer: Answer::TimedOut, link_lost: false, .. })) => {
                Some(Blunder::TimeOut)
            }
            _ => None,
        };
        let sentence = || choice.sentence(share < 0.99);
        if let Some(kind) = kind {
            let (position, sentence) = (choice.position, sentence());
            self.mistakes.push(Mistake { kind, moment, position, decision, loss, sentence });
        }
        let rank = self.costliest.partition_point(|costly| costly.loss >= loss);
        if loss >= TRIFLE_STEPS && rank < COSTLIEST {
            let (sentence, proposal) = (sentence(), choice.proposal.clone());
            self.costliest.insert(rank, Costly { moment, decision, loss, sentence, proposal });
            self.costliest.truncate(COSTLIEST);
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
        Event::Leg(leg) => !leg.order.authority.is_advice(),
        Event::Scripted { .. } | Event::Injected(_) => true,
        _ => matches!(event, Event::MissionReplaced { .. } | Event::TreeReplaced { .. }),
    }
}

/// The last moment before the record of this number: on its clocks, with it yet to happen.
pub fn moment_before(number: usize, record: &Record) -> Moment {
    Moment { record: number.saturating_sub(1), time_s: record.time_s, wall_s: record.wall_s }
}

//! How each event, and the passing of time, changes the picture.

use std::sync::Arc;

use super::picture::Ledger;
use super::{ACCELERATIONS, Authority, Event, Manoeuvre, Picture, Proposal, Record, Window, alert};
use crate::mission::{Mission, Mode};
use crate::pilot::PilotKind;

/// The wall-clock seconds that a leg takes at the default pace, as near as may be.
const LEG_WALL_S: f64 = 9.0;
/// How long a refusal stays on the screen, in wall-clock seconds of running flight.
const REFUSAL_S: f64 = 3.0;

/// The wall clock, and the two clocks that run only some of the time that it does.
///
/// They are worked out from their values at the last event, never summed frame by frame, so a
/// replay reads exactly what the live flight did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clocks {
    wall_s: f64,
    /// Runs while the flight does.
    flowing_s: f64,
    /// Runs while the operator can see the flight: after the briefing, and not in a freeze.
    viewing_s: f64,
}

impl Picture {
    /// The picture that [`Event::Began`] gives.
    pub fn new(mission: Arc<Mission>, pilot: PilotKind, tree: String) -> Self {
        let misfit = |pace: &f64| (pace * LEG_WALL_S / mission.aircraft.step_s).ln().abs();
        let pace = ACCELERATIONS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let truth = Arc::new(mission.field().clone());
        let mut picture = Self {
            pilot,
            tree,
            time_s: 0.0,
            wall_s: 0.0,
            running: false,
            started: false,
            acceleration: pace.unwrap_or(1.0),
            outcome: None,
            mode: mission.mode,
            window_s: mission.window_s,
            agreed: mission.start.heading,
            typed: None,
            draft: None,
            leg: None,
            turn_point_s: 0.0,
            proposal: None,
            window: None,
            response: None,
            refusal: None,
            alerts: Vec::new(),
            comparing: false,
            comparison: None,
            perceived: truth.clone(),
            truth,
            perception: Arc::default(),
            route: mission.route.as_slice().into(),
            reached: 0,
            inside: Vec::new(),
            messages: Vec::new(),
            link_lost: false,
            frozen: false,
            questions: Vec::new(),
            questions_answered: 0,
            replies: Arc::default(),
            verdict: None,
            ledger: Ledger::default(),
            mission,
        };
        picture.reroute();
        picture
    }

    /// Moves both clocks on to a moment before the next event.
    pub fn tick(&mut self, time_s: f64, wall_s: f64) {
        (self.time_s, self.wall_s) = (time_s, wall_s);
        let now = self.clocks();
        if let Some(window) = &mut self.window {
            window.left_s = (window.length_s - (now.flowing_s - window.opened.flowing_s)).max(0.0);
            window.shown_s = now.viewing_s - window.opened.viewing_s;
        }
        alert::expire(&mut self.alerts, now.flowing_s);
        self.refusal.take_if(|_| now.flowing_s - self.ledger.refused_s > REFUSAL_S);
    }

    /// Moves on to an event, and takes it in.
    pub fn apply(&mut self, record: &Record) {
        self.tick(record.time_s, record.wall_s);
        self.ledger.clocks = self.clocks();
        let flowing_s = self.ledger.clocks.flowing_s;
        match &record.event {
            Event::Began { mission, pilot, tree } => {
                *self = Self::new(mission.clone(), *pilot, tree.clone());
            }
            Event::Resumed { .. } => {
                (self.outcome, self.running, self.frozen, self.draft) = (None, false, false, None);
                self.renew_window();
            }
            Event::Running { on } => (self.running, self.started) = (*on, true),
            Event::Paced { acceleration } => self.acceleration = *acceleration,
            Event::ModeSet { mode } => self.set_mode(*mode),
            Event::Proposed(proposal) => self.propose(proposal),
            Event::Answered(response) => {
                self.ledger.tally.count(response.answer);
                self.response = Some(*response);
                self.close_window();
            }
            Event::Ordered(order) => (self.ledger.ordered, self.refusal) = (Some(*order), None),
            Event::Drafted { heading_deg } => self.draft = *heading_deg,
            &Event::Steered { heading_deg } => {
                (self.typed, self.agreed, self.draft) = (Some(heading_deg), heading_deg, None);
                (self.turn_point_s, self.refusal) = (self.time_s, None);
                self.withdraw();
            }
            Event::Leg(leg) => self.begin(leg),
            Event::Reached { waypoint, .. } => self.reached = *waypoint,
            Event::Entered(hazard) => self.inside.push(hazard.clone()),
            Event::Left(hazard) => self.inside.retain(|other| other != hazard),
            Event::Raised(alert) => alert::raise(&mut self.alerts, alert, flowing_s),
            Event::Cleared { concern, subject } => {
                self.alerts.retain(|alert| !alert.is(*concern, subject));
            }
            Event::Ignored { why } => {
                (self.refusal, self.ledger.refused_s) = (Some(*why), flowing_s);
            }
            Event::Comparing { on } => self.comparing = *on,
            Event::Compared(comparison) => self.comparison = Some(comparison.clone()),
            Event::Scripted { cue, action } => {
                Arc::make_mut(&mut self.ledger.cued).insert(*cue);
                self.act(action, self.time_s);
            }
            Event::Injected(action) => {
                Arc::make_mut(&mut self.ledger.injected).push((self.time_s, action.clone()));
                self.act(action, self.time_s);
            }
            Event::Moved { positions_km } => self.shift(positions_km),
            Event::Perceived(perception) => {
                self.perceived = perception.of(&self.truth);
                self.perception = perception.clone();
            }
            Event::LinkRestored {} => {
                self.link_lost = false;
                self.renew_window();
            }
            Event::Acknowledged { .. } => drop(self.messages.drain(..self.messages.len().min(1))),
            Event::Frozen { on } => self.frozen = *on,
            Event::Replied(reply) => {
                Arc::make_mut(&mut self.replies).push(reply.clone());
                self.questions_answered = (self.questions_answered + 1).min(self.questions.len());
            }
            Event::QuestionsDone {} => {
                (self.questions, self.questions_answered) = (Vec::new(), 0);
                self.renew_window();
            }
            Event::Stepped {} | Event::Noted { .. } => {}
            Event::MissionReplaced { mission } => self.replace(mission),
            Event::TreeReplaced { tree } => {
                self.tree.clone_from(tree);
                self.outdate();
            }
            Event::Ended { outcome, .. } => {
                (self.outcome, self.running) = (Some(*outcome), false);
                if !outcome.can_resume() {
                    self.settle();
                    self.withdraw();
                    self.alerts.clear();
                    self.turn_point_s = self.time_s;
                }
            }
            Event::Judged { passed, reason } => self.verdict = Some((*passed, reason.clone())),
        }
    }

    fn clocks(&self) -> Clocks {
        let last = self.ledger.clocks;
        let since = |runs: bool| if runs { self.wall_s - last.wall_s } else { 0.0 };
        Clocks {
            wall_s: self.wall_s,
            flowing_s: last.flowing_s + since(self.is_flowing()),
            viewing_s: last.viewing_s + since(self.started && !self.is_frozen()),
        }
    }

    fn propose(&mut self, proposal: &Arc<Proposal>) {
        if self.proposal.as_ref().is_none_or(|old| old.id != proposal.id) {
            self.withdraw();
            self.window = proposal.prompt.then_some(Window {
                length_s: self.window_s,
                left_s: self.window_s,
                shown_s: 0.0,
                opened: self.ledger.clocks,
            });
        }
        self.proposal = Some(proposal.clone());
        self.turn_point_s = proposal.at_s;
        self.ledger.proposals = self.ledger.proposals.max(proposal.id.0);
        self.ledger.state += 1;
        self.ledger.outdated = false;
        self.ledger.changed.clear();
    }

    fn begin(&mut self, leg: &Arc<Manoeuvre>) {
        self.settle();
        self.withdraw();
        self.leg = Some(leg.clone());
        (self.turn_point_s, self.started) = (leg.to_s(), true);
        if !matches!(
            leg.order.authority,
            Authority::Correction | Authority::Typed | Authority::Hold
        ) {
            (self.agreed, self.typed) = (leg.aim(), None);
        }
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        if mode != self.mode {
            (self.mode, self.typed) = (mode, None);
            self.agreed = self.held_heading();
            self.withdraw();
        }
    }

    /// Moves what has been flown so far into the track and the tally, before either the leg or
    /// the field changes.
    pub(super) fn settle(&mut self) {
        for stretch in self.stretches(self.ledger.settled_s, self.time_s) {
            self.ledger.tally.fly(&stretch, &self.truth, self.mission.aircraft);
            self.ledger.track.push(stretch);
        }
        self.ledger.settled_s = self.time_s;
    }

    /// Allows the time for a new route, which needs new advice.
    pub(super) fn reroute(&mut self) {
        let steps = self.situation(&self.truth).step_limit() as f64;
        self.ledger.limit_s = self.time_s + steps * self.mission.aircraft.step_s;
        self.withdraw();
    }

    /// The advice must be worked out again, though it may come out the same.
    pub(super) fn outdate(&mut self) {
        self.ledger.outdated = true;
        self.ledger.state += 1;
    }

    /// Takes the proposal away, with any answer to it.
    pub(super) fn withdraw(&mut self) {
        self.close_window();
        (self.proposal, self.response, self.ledger.ordered) = (None, None, None);
        self.outdate();
    }

    fn close_window(&mut self) {
        if self.window.take().is_some() {
            (self.ledger.closed_wall_s, self.refusal) = (Some(self.wall_s), None);
        }
    }

    /// Gives the whole window again to an operator who could not answer, or lost the thread.
    fn renew_window(&mut self) {
        if let Some(window) = &mut self.window {
            (window.opened, window.left_s, window.shown_s) =
                (self.ledger.clocks, window.length_s, 0.0);
        }
    }
}

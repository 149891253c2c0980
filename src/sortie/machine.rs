//! The state machine: time in, events out.
//!
//! The [`Picture`] is the whole state, and only events change it. After each command and each
//! stretch of time, `reconcile` emits whatever the picture then calls for, so a flight can go on
//! from a log that was cut between any two events.

use std::sync::Arc;

use super::agenda::Agenda;
use super::airframe::F16;
use super::script::Cues;
use super::{
    Answer, Detail, Event, INSTANT_S, Level, Manoeuvre, Outcome, Picture, Record, Response, Setup,
};
use crate::input::Problem;
use crate::mission::{Fault, Mission};
use crate::pilot::{Pilot, Rulebook};
use crate::world::rounded;

/// One flight.
pub struct Sortie {
    pub(super) picture: Picture,
    pub(super) setup: Setup,
    pub(super) pilot: Pilot,
    pub(super) f16: Option<F16>,
    pub(super) agenda: Agenda,
    pub(super) cues: Cues,
    /// The drawn faults, and the stamp of the field that they are for.
    pub(super) drawn: Option<(u64, Vec<Fault>)>,
    /// When the last answer key came, obeyed or not, on the wall clock.
    pub(super) last_key_wall_s: Option<f64>,
    /// The mission time at which the alerts must next be worked out.
    pub(super) alerts_due_s: f64,
    records: Vec<Record>,
}

impl Sortie {
    /// A flight paused at T+0, with its first proposal made.
    pub fn new(mission: Arc<Mission>, setup: Setup) -> Result<Self, Problem> {
        let (pilot, tree) = (setup.pilot, setup.rulebook.hash().to_string());
        let mut sortie = Self::at(Picture::new(mission.clone(), pilot, tree.clone()), setup)?;
        let event = Event::Began { mission, pilot, tree };
        sortie.records.push(Record { time_s: 0.0, wall_s: 0.0, event });
        sortie.reconcile();
        Ok(sortie)
    }

    /// A flight that goes on, paused, from any picture of an earlier one, with the same pilot.
    /// One that is over for good stays so, and takes only replies, notes and a verdict.
    pub fn resume(
        picture: Picture,
        taken_over_by: Option<String>,
        setup: Setup,
    ) -> Result<Self, Problem> {
        let setup = Setup { pilot: picture.pilot, ..setup };
        let mut sortie = Self::at(picture, setup)?;
        if sortie.picture.outcome.is_none_or(Outcome::can_resume) {
            sortie.emit(Event::Resumed { taken_over_by });
        }
        sortie.replace_tree(sortie.setup.rulebook.clone());
        Ok(sortie)
    }

    fn at(picture: Picture, setup: Setup) -> Result<Self, Problem> {
        Ok(Self {
            pilot: Pilot::new(setup.pilot, setup.rulebook.clone()),
            f16: F16::of(&picture.mission, &setup)?,
            cues: Cues::pending(&picture),
            picture,
            setup,
            agenda: Agenda::default(),
            drawn: None,
            last_key_wall_s: None,
            alerts_due_s: 0.0,
            records: Vec::new(),
        })
    }

    /// The flight as it is now.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// The tree in use.
    pub fn rulebook(&self) -> &Arc<Rulebook> {
        &self.setup.rulebook
    }

    /// The events since the last call, in order.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// Flies on with another tree. The same tree again changes nothing.
    pub fn replace_tree(&mut self, rulebook: Arc<Rulebook>) {
        let tree = rulebook.hash().to_string();
        if tree != self.picture.tree && self.picture.outcome.is_none() {
            self.pilot = Pilot::new(self.setup.pilot, rulebook.clone());
            self.setup.rulebook = rulebook;
            self.emit(Event::TreeReplaced { tree });
            self.announce(Level::Advisory, "tree reloaded");
        }
        self.reconcile();
    }

    pub(super) fn is_airborne(&self) -> bool {
        self.picture.outcome.is_none()
    }

    pub(super) fn is_at_turn_point(&self) -> bool {
        self.picture.time_s >= self.picture.turn_point_s - INSTANT_S
    }

    pub(super) fn is_ready_to_turn(&self) -> bool {
        self.is_at_turn_point() && self.picture.window.is_none()
    }

    /// Begins the next leg, as the mode and the operator's answer have it.
    pub(super) fn turn(&mut self) {
        let (picture, order) = (&self.picture, self.picture.next_order());
        let mut leg =
            Manoeuvre::new(picture.time_s, picture.pose(), order, picture.mission.aircraft);
        leg.appraisal = match &picture.proposal {
            Some(proposal) if proposal.turn() == order.turn => proposal.appraisal,
            _ => (self.setup.detail == Detail::Full)
                .then(|| self.pilot.appraise(&picture.situation(&picture.truth), order.turn)),
        };
        leg.f16 = self.f16.as_ref().map(|f16| f16.fly(picture.leg.as_deref(), &leg));
        self.emit(Event::Leg(Arc::new(leg)));
        self.reconcile();
    }

    pub(super) fn emit(&mut self, event: Event) {
        use Event::*;
        if let Leg(_) | Scripted { .. } | Injected(_) | Moved { .. } | MissionReplaced { .. } =
            event
        {
            self.agenda = Agenda::default();
        }
        self.alerts_due_s = self.picture.time_s;
        let record = Record { time_s: self.picture.time_s, wall_s: self.picture.wall_s, event };
        self.picture.apply(&record);
        if let MissionReplaced { .. } = record.event {
            (self.cues, self.drawn) = (Cues::pending(&self.picture), None);
        }
        self.records.push(record);
    }

    /// Emits all that is due at this moment.
    pub(super) fn reconcile(&mut self) {
        if !self.is_airborne() {
            return;
        }
        while let Some(event) = self.agenda.due(&self.picture).or_else(|| self.due_from_script()) {
            self.emit_with_news(event);
        }
        if let Some(outcome) = self.outcome() {
            return self.end(outcome);
        }
        if self.picture.ledger.outdated {
            self.advise();
        }
        if self.picture.window.is_some_and(|window| window.left_s <= INSTANT_S) {
            self.time_out();
        }
        if self.setup.detail == Detail::Full && self.picture.time_s >= self.alerts_due_s {
            self.revise_alerts();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.picture.route_ahead().is_empty() {
            Some(Outcome::Arrived)
        } else if self.picture.is_lost_by(self.picture.time_s) {
            Some(Outcome::Crashed)
        } else {
            (self.is_at_turn_point() && self.is_past_limit(self.picture.time_s))
                .then_some(Outcome::OutOfTime)
        }
    }

    pub(super) fn is_past_limit(&self, time_s: f64) -> bool {
        time_s >= self.picture.ledger.limit_s - INSTANT_S
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        if self.is_airborne() {
            self.emit(Event::Ended { outcome, cost: self.picture.tally().cost() });
        }
    }

    pub(super) fn time_out(&mut self) {
        // Where silence means yes, it is no cause for an alert.
        if self.close_prompt(Answer::TimedOut) && !self.picture.next_order().authority.is_advice() {
            self.announce(Level::Caution, "timed out: heading held");
        }
    }

    /// Closes the open prompt, and says whether there was one.
    pub(super) fn close_prompt(&mut self, answer: Answer) -> bool {
        let picture = &self.picture;
        let (Some(proposal), Some(window)) = (&picture.proposal, picture.window) else {
            return false;
        };
        let timed_out = answer == Answer::TimedOut;
        self.emit(Event::Answered(Response {
            proposal: proposal.id,
            answer,
            response_s: rounded(window.shown_s, 3),
            flown: answer == Answer::Accepted
                || timed_out && picture.next_order().authority.is_advice(),
            link_lost: timed_out && picture.link_lost,
        }));
        true
    }
}

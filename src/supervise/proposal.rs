//! A decision as it is put before the operator, and where it stands with them.

use std::sync::Arc;

use serde::Serialize;

use super::agreement::Path;
use super::flying::{Progress, Turning};
use super::manoeuvre::Manoeuvre;
use crate::pilot::{Appraisal, Decision};
use crate::world::{Forecast, Heading, Pose, Turn, Wind};

/// A proposal's number in its flight, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProposalId(pub u64);

/// The automation's advice for the next turn point, from what it perceives.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// What an answer must name. A proposal restated after a change that leaves its turn as it
    /// was keeps its number, its window and its answer.
    pub id: ProposalId,
    /// The mission time of the turn point. The times in its forecasts count from here.
    pub at_s: f64,
    /// The place in the route of the waypoint that will be next by then.
    pub waypoint: usize,
    /// Whether the operator is asked. Small corrections, and advice in manual and auto, are not.
    pub prompt: bool,
    pub unasked: Unasked,
    pub decision: Decision,
    /// The manoeuvre that it begins, where it leaves what was agreed.
    pub manoeuvre: Manoeuvre,
    /// What follows if it is not flown and the heading is held.
    pub hold: Forecast,
    /// The aircraft that it would then come too close to.
    pub hold_meets: Option<String>,
    /// What the guard flies in place of that, and the zone that it keeps out of.
    pub guard: Option<(Turn, String)>,
    /// What is flown for want of a link, or in an orbit that was ordered.
    pub procedure: Option<Turning>,
    /// The wind that the automation takes there to be.
    pub wind: Wind,
    /// The seconds from the turn point to home, if the endurance is limited and there is a way.
    pub home_s: Option<f64>,
    /// The steps that the rest of the route needs, where the time limit is to be set by them.
    pub steps_needed: Option<f64>,
    /// The real time that the decision and both forecasts took.
    pub decision_us: f64,
}

/// Why advice does not ask, in a mode that does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unasked {
    /// It keeps within the tolerance of what was agreed.
    #[default]
    Within,
    /// Silence flies the same leg, or in a fleet there is no time to answer, so it waits for the next.
    Moot,
    /// It is one of the route's own turns, which were agreed to together.
    Route,
}

impl Proposal {
    pub fn turn(&self) -> Turn {
        self.decision.turn
    }

    /// Where the aircraft will be at the turn point.
    pub fn start(&self) -> Pose {
        self.decision.forecast.start
    }

    /// The change of heading that it asks for, however many legs that takes.
    pub fn whole_turn(&self) -> Turn {
        if self.manoeuvre.legs == 0 { self.turn() } else { self.manoeuvre.turn }
    }

    /// The heading that this ends on.
    pub fn heading(&self) -> Heading {
        self.start().heading + self.whole_turn()
    }

    /// What accepting it agrees to, for an aircraft on the leg that leads to it.
    pub fn path(&self, progress: &Progress) -> Arc<Path> {
        Arc::new(Path::of(&self.decision, &self.manoeuvre, progress.legs_at(self.at_s)))
    }
}

/// A proposal with what it is truly worth, which only a grader may know.
#[derive(Clone, Debug, PartialEq)]
pub struct Appraised {
    pub proposal: Arc<Proposal>,
    /// Of the whole manoeuvre if it asks, and else of its leg.
    pub appraisal: Option<Appraisal>,
    /// Whether it loses more than the mission's margin, or its way enters a hazard that a good way avoids.
    pub bad: bool,
    /// Whether it rests on a fault that the screen shows, but does no harm yet.
    pub tainted: bool,
}

/// How a prompt was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    Accepted,
    /// The operator rejected or vetoed it.
    Rejected,
    /// The operator gave a heading or an order, or took the MILP's turn. This counts as a rejection.
    Overridden,
    /// The window closed with no answer.
    TimedOut,
}

/// The close of a prompt. Reports count these as `decisions`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub proposal: ProposalId,
    pub kind: AnswerKind,
    /// Wall-clock seconds since it was shown, pauses included and freezes not.
    pub response_s: f64,
    /// Whether the proposal is to be flown: accepted, or unvetoed in exception mode.
    pub flown: bool,
    /// It timed out while the operator's keys could not reach the aircraft.
    pub link_lost: bool,
}

/// A moment on each of a session's clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Now {
    pub time_s: f64,
    pub wall_s: f64,
    /// The wall clock, running only while the flight does.
    pub flowing_s: f64,
    /// The same while the operator can see the flight: after the briefing, and not in a freeze.
    pub viewing_s: f64,
    /// The acceleration, where the clock waits for no answer.
    pub pace: Option<f64>,
}

/// The response window of an open prompt, in wall-clock seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub length_s: f64,
    /// What is left. It runs only while the flight does.
    pub left_s: f64,
    /// How long the operator has had the prompt in view, paused or not.
    pub shown_s: f64,
    opened: Now,
}

impl Window {
    pub fn open(length_s: f64, now: Now) -> Self {
        Self { length_s, left_s: length_s, shown_s: 0.0, opened: now }
    }

    /// It closes after so many seconds more at the latest.
    pub fn tick(&mut self, now: Now, most_s: f64) {
        self.left_s =
            (self.length_s - (now.flowing_s - self.opened.flowing_s)).min(most_s).max(0.0);
        self.shown_s = now.viewing_s - self.opened.viewing_s;
    }
}

/// The MILP's answer for one turn point.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The `state` of the supervision that it answers.
    pub state: u64,
    /// The mission time of the turn point. The times in its forecast count from here.
    pub at_s: f64,
    /// Its plan, flown again with Wilco's own motion and cost, or why there is none.
    pub plan: Result<Forecast, String>,
    /// Whether the plan was proved the best before the limit.
    pub proven: bool,
    /// The real time taken.
    pub solve_ms: f64,
}

impl Comparison {
    /// The plan's first turn.
    pub fn turn(&self) -> Option<Turn> {
        self.plan.as_ref().ok()?.turns.first().copied()
    }
}

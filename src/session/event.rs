//! What happens in a flight. A log stores these, in a form of its own.

use std::sync::Arc;

use strum::IntoStaticStr;

use super::script::Perception;
use super::state::Automation;
use super::{Outcome, Reply, Verdict};
use crate::mission::{Action, Mission};
use crate::supervise::AircraftEvent;
use crate::world::Point;

/// An event, and when it happened on both clocks. Between two events both clocks run evenly.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamped {
    pub time_s: f64,
    pub wall_s: f64,
    /// The place in the fleet of the aircraft that it is [about](Self::about).
    pub aircraft: usize,
    pub event: Event,
}

/// Something that changes a flight's state, or that a reviewer should know of.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Flight(FlightEvent),
    Clock(ClockEvent),
    Script(ScriptEvent),
    Quiz(QuizEvent),
    Aircraft(AircraftEvent),
}

/// `hops` is true of a flight from format 1, whose threats move only by [`ScriptEvent::Moved`].
#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum FlightEvent {
    Began {
        mission: Arc<Mission>,
        automation: Automation,
        hops: bool,
    },
    /// It goes on from its log, paused: after an interruption, or under another operator.
    Resumed {
        taken_over_by: Option<String>,
        clone: Option<String>,
        hops: bool,
    },
    Noted {
        author: String,
        text: String,
    },
    /// With how many of its waypoints each aircraft has reached. Format 1 does not say, and there
    /// the number stays as it was.
    MissionReplaced {
        mission: Arc<Mission>,
        reached: Vec<usize>,
    },
    TreeReplaced {
        tree: String,
    },
    Ended {
        outcome: Outcome,
        cost: f64,
    },
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ClockEvent {
    Running {
        on: bool,
    },
    /// A single step ended here.
    Stepped,
    Paced {
        acceleration: f64,
    },
    Frozen {
        on: bool,
    },
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ScriptEvent {
    /// With the cue's place in the script.
    Scripted {
        cue: usize,
        action: Action,
    },
    Injected(Action),
    /// A vehicle's telemetry has the wind, or traffic, do this.
    Sensed(Action),
    /// The threats of these names are now at these places.
    Moved(Vec<(String, Point)>),
    Perceived(Arc<Perception>),
    LinkRestored,
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum QuizEvent {
    /// The oldest message was acknowledged, so many wall-clock seconds after it came.
    Acknowledged {
        response_s: f64,
    },
    Replied(Reply),
    QuestionsDone,
    Judged(Verdict),
}

impl Stamped {
    /// The place of the aircraft that it is about, if it is about one.
    pub fn about(&self) -> Option<usize> {
        matches!(self.event, Event::Aircraft(_) | Event::Script(ScriptEvent::LinkRestored))
            .then_some(self.aircraft)
    }
}

impl Event {
    /// Its key in logs and exports.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Flight(event) => event.into(),
            Self::Clock(event) => event.into(),
            Self::Script(event) => event.into(),
            Self::Quiz(event) => event.into(),
            Self::Aircraft(event) => event.into(),
        }
    }
}

//! The controllers that the paper's experiments compare, and its statistics of a flight (section 5.1).

use std::sync::Arc;

use itertools::Itertools;
use statrs::statistics::Statistics;

use crate::milp;
use crate::pilot::{Pilot, PilotKind, Rulebook, observe};
use crate::sortie::Stopwatch;
use crate::teach::Scenario;
use crate::world::{Aircraft, Outlook, Situation, Turn};

/// Something that chooses turns.
#[derive(Clone)]
pub enum Controller {
    /// The planner, replanned each step.
    Milp(milp::Settings),
    /// A tree with plain defuzzification (equation 24).
    Plain(Arc<Rulebook>),
    /// One of Wilco's pilots.
    Pilot(Box<Pilot>),
}

/// A controller's flight through a field.
pub struct Trace {
    pub outlook: Outlook,
    /// The time taken by each decision.
    pub periods_ms: Vec<f64>,
}

impl Controller {
    pub fn pilot(kind: PilotKind, tree: &Arc<Rulebook>) -> Self {
        Self::Pilot(Box::new(Pilot::new(kind, tree.clone())))
    }

    /// Its turn. A planner that fails holds the heading, and the flight shows the cost.
    pub fn turn(&mut self, now: &Situation) -> Turn {
        match self {
            Self::Milp(settings) => {
                milp::plan(now, settings, &|| false).map_or(Turn::NONE, |plan| plan.first_turn())
            }
            Self::Plain(rulebook) => {
                let inputs = observe(now, rulebook.attributes()).unwrap_or_default();
                Turn::from_degrees(
                    rulebook.tree().infer(&inputs).expected(rulebook.tree().values()),
                )
            }
            Self::Pilot(pilot) if pilot.kind() == PilotKind::Rules => pilot.rules_turn(now),
            Self::Pilot(pilot) => pilot.decide(now).turn,
        }
    }

    /// Flies until it arrives or is given up.
    pub fn fly(&self, scenario: &Scenario, stopwatch: &Stopwatch) -> Trace {
        let (mut controller, start) = (self.clone(), scenario.situation());
        let (mut now, mut turns, mut periods_ms) = (start, Vec::new(), Vec::new());
        while !now.arrived() && turns.len() < start.step_limit() {
            let began = stopwatch();
            let turn = controller.turn(&now);
            periods_ms.push(stopwatch().saturating_sub(began).as_secs_f64() * 1e3);
            turns.push(turn);
            now = now.after(&now.fly(turn));
        }
        Trace { outlook: Outlook::of(&start, turns), periods_ms }
    }
}

impl Trace {
    /// 1 if it arrived, and 0 if not.
    pub fn arrived(&self) -> f64 {
        self.outlook.arrival_s.is_some().into()
    }

    /// The objective statistic, as Wilco's continuous cost.
    pub fn cost(&self) -> f64 {
        self.outlook.cost
    }

    /// The maximum intrusion: its greatest depth inside any threat.
    pub fn intrusion_km(&self) -> f64 {
        self.outlook.closest.as_ref().map_or(0.0, |closest| (-closest.km).max(0.0))
    }

    /// The path deviation: the mean distance between two flights at each step that both fly.
    pub fn deviation_km(&self, other: &Self) -> f64 {
        let [own, others] =
            [self, other].map(|trace| trace.outlook.legs(Aircraft::default()).collect_vec());
        own.iter().zip(others).map(|(a, b)| a.end().position.distance(b.end().position)).mean()
    }
}

/// The mean of a statistic over some flights.
pub fn mean(traces: &[Trace], statistic: fn(&Trace) -> f64) -> f64 {
    traces.iter().map(statistic).mean()
}

//! The controllers that the paper's experiments compare, and its statistics of a flight (section 5.1).

use std::sync::Arc;

use itertools::Itertools;
use statrs::statistics::Statistics;

use crate::milp;
use crate::pilot::{Pilot, PilotKind, Rulebook, observe};
use crate::session::Stopwatch;
use crate::teach::Field;
use crate::world::{Aircraft, Forecast, Situation, Turn};

/// Something that chooses turns.
#[derive(Clone)]
pub enum Controller {
    /// The planner, replanned each step.
    Milp(milp::Settings),
    /// A tree with plain defuzzification (equation 24).
    Plain(Arc<Rulebook>),
    Pilot(Box<Pilot>),
}

/// A controller's flight through a field.
pub struct Run {
    pub forecast: Forecast,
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
                let (tree, inputs) = (rulebook.tree(), observe(now, rulebook.attributes()));
                Turn::from_degrees(tree.infer(&inputs.unwrap_or_default()).expected(tree.values()))
            }
            Self::Pilot(pilot) if pilot.kind() == PilotKind::Rules => pilot.rules_turn(now),
            Self::Pilot(pilot) => pilot.decide(now).turn,
        }
    }

    /// Flies until it arrives or is given up.
    pub fn fly(&self, field: &Field, stopwatch: &Stopwatch) -> Run {
        let (mut controller, start) = (self.clone(), field.situation());
        let mut periods_ms = Vec::new();
        let legs = start.fly_by(|now| {
            let began = stopwatch();
            let turn = controller.turn(now);
            periods_ms.push(stopwatch().saturating_sub(began).as_secs_f64() * 1e3);
            Some(turn)
        });
        let turns = legs.take(start.step_limit()).map(|(_, leg)| leg.turn);
        Run { forecast: Forecast::of(&start, turns), periods_ms }
    }
}

impl Run {
    /// 1 if it arrived, and 0 if not.
    pub fn arrived(&self) -> f64 {
        self.forecast.arrival_s.is_some().into()
    }

    /// The objective statistic, as Wilco's continuous cost.
    pub fn cost(&self) -> f64 {
        self.forecast.cost
    }

    /// The maximum intrusion: its greatest depth inside any threat.
    pub fn intrusion_km(&self) -> f64 {
        self.forecast.closest.as_ref().map_or(0.0, |closest| (-closest.km).max(0.0))
    }

    /// The path deviation: the mean distance between two flights at each step that both fly.
    pub fn deviation_km(&self, other: &Self) -> f64 {
        let [own, others] =
            [self, other].map(|run| run.forecast.curves(Aircraft::default()).collect_vec());
        own.iter().zip(others).map(|(a, b)| a.end().position.distance(b.end().position)).mean()
    }
}

/// The mean of a statistic over some flights.
pub fn mean(runs: &[Run], statistic: fn(&Run) -> f64) -> f64 {
    runs.iter().map(statistic).mean()
}

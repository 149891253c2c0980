//! The linear programme for one arrival step, kept small and solved from its parent's basis.
//!
//! Each acceleration is a sum of the octagon's corners with weights, which makes effort linear with
//! no rows. Positions and velocities are sums of those. Every limit is a row that is added only once
//! a solution breaks it.

use good_lp::{Expression, ProblemVariables, SolverModel, variable};
use microlp::{ComparisonOp, LinearExpr, Variable};

use super::model::{EFFORT, FIRST_VELOCITY, Problem, advance, states};
use crate::world::Point;

/// A row is added when it is broken by more than this.
const SLACK: f64 = 1e-6;

/// The choice of one face of one hexagon at one step: equations 39 and 40 with the binaries fixed.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The step, counted from 0 for the end of the first.
    pub step: usize,
    pub threat: usize,
    pub face: usize,
}

/// Why a programme has no solution worth going on with.
pub enum Closed {
    /// It is infeasible, or cannot beat the best plan.
    Pruned,
    Failed(String),
}

#[derive(Clone)]
pub struct Relaxation {
    steps: usize,
    choices: Vec<Choice>,
    solution: microlp::Solution,
}

/// `terms <= limit`.
struct Row {
    terms: LinearExpr,
    limit: f64,
}

impl Relaxation {
    /// The programme that arrives after `steps` and ignores the threats.
    pub fn root(problem: &Problem, steps: usize, cutoff: f64) -> Result<Self, Closed> {
        let (mut variables, mut objective) = (ProblemVariables::new(), Expression::default());
        let mut axes =
            [FIRST_VELOCITY.x, FIRST_VELOCITY.y].map(|v| (0.into(), Expression::from(v)));
        for _ in 0..steps {
            let mut push = [Expression::default(), Expression::default()];
            for corner in &problem.acceleration.corners {
                let weight = variables.add(variable().clamp(0, 1));
                objective.add_mul(EFFORT * problem.acceleration.radius, weight);
                for (push, part) in push.iter_mut().zip(corner.to_array()) {
                    push.add_mul(if part.abs() < 1e-9 { 0.0 } else { part }, weight);
                }
            }
            for threat in &problem.threats {
                objective.add_mul(threat.weight, variables.add(variable().clamp(0, threat.radius)));
            }
            for (axis, push) in axes.iter_mut().zip(push) {
                *axis = advance(std::mem::take(axis), push);
            }
        }
        let mut model = variables.minimise(objective).using(good_lp::microlp).set_presolve(false);
        for ((end, _), target) in axes.into_iter().zip(problem.target.to_array()) {
            model.add_constraint(end.clone().leq(target + problem.arrival));
            model.add_constraint(end.geq(target - problem.arrival));
        }
        let solution = model.solve().map_err(|error| match error {
            good_lp::ResolutionError::Infeasible => Closed::Pruned,
            other => Closed::Failed(other.to_string()),
        })?;
        Self { steps, choices: Vec::new(), solution: solution.into_inner() }.settle(problem, cutoff)
    }

    /// This programme with one more face chosen.
    pub fn child(&self, problem: &Problem, choice: Choice, cutoff: f64) -> Result<Self, Closed> {
        let mut child = self.clone();
        child.choices.push(choice);
        child.settle(problem, cutoff)
    }

    /// No plan below this node costs less.
    pub fn bound(&self) -> f64 {
        self.steps as f64 + self.solution.objective()
    }

    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    pub fn accelerations(&self, problem: &Problem) -> Vec<Point> {
        let columns = self.columns();
        let sum = |step: &[(Variable, f64)]| {
            step.iter().zip(&problem.acceleration.corners).map(|((_, w), corner)| corner * w).sum()
        };
        columns.chunks(columns.len() / self.steps).map(sum).collect()
    }

    /// Step by step: the weight of each corner, then the intrusion into each threat.
    fn columns(&self) -> Vec<(Variable, f64)> {
        self.solution.iter().collect()
    }

    /// Adds broken rows, worst first, until none is left.
    fn settle(mut self, problem: &Problem, cutoff: f64) -> Result<Self, Closed> {
        while self.bound() < cutoff {
            let Some(Row { terms, limit }) = self.worst_row(problem) else { return Ok(self) };
            self.solution = match self.solution.add_constraint(terms, ComparisonOp::Le, limit) {
                Ok((outcome, _)) => {
                    outcome.into_solution().map_err(|_| Closed::Failed("interrupted".into()))?
                }
                Err(microlp::Error::Infeasible) => break,
                Err(other) => return Err(Closed::Failed(other.to_string())),
            };
        }
        Err(Closed::Pruned)
    }

    fn worst_row(&self, problem: &Problem) -> Option<Row> {
        let (columns, corners) = (self.columns(), &problem.acceleration.corners);
        let steps: Vec<_> = columns.chunks(columns.len() / self.steps).collect();
        let states: Vec<_> = states(&self.accelerations(problem)).collect();
        // The terms of `normal` dotted with a sum of accelerations, each times its lever.
        let terms = |last: usize, normal: Point, lever: fn(f64) -> f64| -> LinearExpr {
            let of_step = |step: usize| {
                let lever = lever((last - step) as f64);
                (steps[step].iter().zip(corners)).map(move |(w, c)| (w.0, lever * normal.dot(*c)))
            };
            (0..=last).flat_map(of_step).filter(|term| term.1.abs() > 1e-9).collect()
        };
        let position_row = |step: usize, normal: Point, limit: f64| Row {
            terms: terms(step, normal, |since| since + 0.5),
            limit: limit - normal.dot(FIRST_VELOCITY) * (step + 1) as f64,
        };
        let mut worst = (SLACK, None);
        let mut offer = |excess: f64, row: &dyn Fn() -> Row| {
            if excess > worst.0 {
                worst = (excess, Some(row()));
            }
        };
        for &Choice { step, threat, face } in &self.choices {
            let (hexagon, normal) = (&problem.threats[threat], problem.faces[face]);
            let (offset, (intrusion, depth)) =
                (states[step].0 - hexagon.centre, steps[step][corners.len() + threat]);
            offer(hexagon.radius - depth - normal.dot(offset), &|| {
                let mut row =
                    position_row(step, -normal, -hexagon.radius - normal.dot(hexagon.centre));
                row.terms.add(intrusion, -1.0);
                row
            });
            // Holding the point to the face's own sector keeps the six branches from overlapping.
            for neighbour in [1, 5] {
                let across = problem.faces[(face + neighbour) % 6] - normal;
                offer(across.dot(offset), &|| {
                    position_row(step, across, across.dot(hexagon.centre))
                });
            }
        }
        for (step, &(_, velocity)) in states.iter().enumerate() {
            let (normal, speed) = problem.speed.gauge(velocity);
            offer(speed - 1.0, &|| Row {
                terms: terms(step, normal, |_| 1.0),
                limit: 1.0 - normal.dot(FIRST_VELOCITY),
            });
            let weights = &steps[step][..corners.len()];
            offer(weights.iter().map(|w| w.1).sum::<f64>() - 1.0, &|| Row {
                terms: weights.iter().map(|w| (w.0, 1.0)).collect(),
                limit: 1.0,
            });
        }
        worst.1
    }
}

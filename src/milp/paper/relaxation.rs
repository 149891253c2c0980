//! The linear programme for one arrival step, kept small and solved from its parent's basis.
//!
//! Each acceleration is a weighted sum of the octagon's corners, which makes effort linear with no
//! rows, and each position is a sum of velocities. Every limit is a row that is added only once a
//! solution breaks it.

use good_lp::{Expression, ProblemVariables, ResolutionError, SolverModel, variable};
use itertools::Itertools;
use microlp::{ComparisonOp, LinearExpr, Variable};

use super::model::{EFFORT, FIRST_VELOCITY, Instance, advance, states};
use crate::world::Point;

/// A row is added when it is broken by more than this.
const SLACK: f64 = 1e-6;

/// The choice of one face of one hexagon at one step: equations 39 and 40 with the binaries fixed.
#[derive(Clone, Copy)]
pub struct Face {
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

/// The least that the first few steps can cost in intrusion, wherever the aircraft goes next.
#[derive(Clone, Copy, Default)]
pub struct Toll {
    pub steps: usize,
    pub cost: f64,
}

impl Toll {
    /// What a plan of so many steps is sure to pay.
    pub fn for_steps(self, steps: usize) -> f64 {
        if steps >= self.steps { self.cost } else { 0.0 }
    }
}

#[derive(Clone)]
pub struct Relaxation {
    steps: usize,
    choices: Vec<Face>,
    solution: microlp::Solution,
}

/// A variable and its value.
type Column = (Variable, f64);

/// One step's columns.
struct Step<'a> {
    velocity: &'a [Column],
    weights: &'a [Column],
    intrusions: &'a [Column],
}

/// `terms <= limit`.
struct Row {
    terms: LinearExpr,
    limit: f64,
}

impl Relaxation {
    /// The programme that arrives after `steps` and ignores the threats but for their toll.
    pub fn root(problem: &Instance, steps: usize, toll: Toll, cutoff: f64) -> Result<Self, Closed> {
        let (mut variables, mut rows) = (ProblemVariables::new(), Vec::new());
        let (mut objective, mut early) = (Expression::default(), Expression::default());
        let mut state =
            FIRST_VELOCITY.to_array().map(|v| (Expression::default(), Expression::from(v)));
        for step in 0..steps {
            let velocity = variables.add_vector(variable().clamp(-1, 1), 2);
            let corners = &problem.acceleration.corners;
            let weights = variables.add_vector(variable().clamp(0, 1), corners.len());
            objective += weights.iter().sum::<Expression>() * EFFORT * problem.acceleration.radius;
            for threat in &problem.threats {
                let cost = if step < toll.steps { &mut early } else { &mut objective };
                cost.add_mul(threat.weight, variables.add(variable().clamp(0, threat.radius)));
            }
            for (axis, state) in state.iter_mut().enumerate() {
                let push = velocity[axis] - state.1.clone();
                let parts = weights.iter().zip(corners).filter(|(_, c)| c[axis].abs() > 1e-9);
                rows.push(parts.map(|(&w, c)| w * c[axis]).sum::<Expression>().eq(push.clone()));
                *state = (advance(std::mem::take(state), push).0, velocity[axis].into());
            }
        }
        for ((end, _), target) in state.into_iter().zip(problem.target.to_array()) {
            rows.push(end.clone().leq(target + problem.arrival));
            rows.push(end.geq(target - problem.arrival));
        }
        if toll.for_steps(steps) > 0.0 {
            rows.push(early.clone().geq(toll.cost));
        }
        let model = variables.minimise(objective + early).using(good_lp::microlp);
        let solution = match model.set_presolve(false).with_all(rows).solve() {
            Ok(solution) => solution.into_inner(),
            Err(ResolutionError::Infeasible) => return Err(Closed::Pruned),
            Err(other) => return Err(Closed::Failed(other.to_string())),
        };
        Self { steps, choices: Vec::new(), solution }.settle(problem, cutoff)
    }

    /// This programme with one more face chosen.
    pub fn child(&self, problem: &Instance, choice: Face, cutoff: f64) -> Result<Self, Closed> {
        let mut child = self.clone();
        child.choices.push(choice);
        child.settle(problem, cutoff)
    }

    /// No plan below this node costs less.
    pub fn bound(&self) -> f64 {
        self.steps as f64 + self.solution.objective()
    }

    pub fn choices(&self) -> &[Face] {
        &self.choices
    }

    pub fn accelerations(&self, problem: &Instance) -> Vec<Point> {
        let columns = self.solution.iter().collect_vec();
        let velocity = |step: Step| Point::new(step.velocity[0].1, step.velocity[1].1);
        let velocities =
            std::iter::once(FIRST_VELOCITY).chain(by_step(problem, &columns).map(velocity));
        velocities.tuple_windows().map(|(before, after)| after - before).collect()
    }

    /// Adds broken rows, worst first, until none is left.
    fn settle(mut self, problem: &Instance, cutoff: f64) -> Result<Self, Closed> {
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

    fn worst_row(&self, problem: &Instance) -> Option<Row> {
        let columns = self.solution.iter().collect_vec();
        let steps = by_step(problem, &columns).collect_vec();
        let states = states(&self.accelerations(problem)).collect_vec();
        let velocity_terms = |step: usize, normal: Point| {
            let terms = steps[step].velocity.iter().map(|column| column.0).zip(normal.to_array());
            terms.filter(|term| term.1.abs() > 1e-9)
        };
        // By equation 33, a position is the sum of the velocities, the first and last counting half.
        let position_row = |last: usize, normal: Point, limit: f64| Row {
            terms: ((0..last).flat_map(|step| velocity_terms(step, normal)))
                .chain(velocity_terms(last, normal / 2.0))
                .collect(),
            limit: limit - normal.dot(FIRST_VELOCITY) / 2.0,
        };
        let mut worst = (SLACK, None);
        let mut offer = |excess: f64, row: &dyn Fn() -> Row| {
            if excess > worst.0 {
                worst = (excess, Some(row()));
            }
        };
        for &Face { step, threat, face } in &self.choices {
            let (hexagon, normal) = (&problem.threats[threat], problem.faces[face]);
            let offset = states[step].0 - hexagon.centre;
            let (intrusion, depth) = steps[step].intrusions[threat];
            offer(hexagon.radius - depth - normal.dot(offset), &|| {
                let edge = hexagon.radius + normal.dot(hexagon.centre);
                let mut row = position_row(step, -normal, -edge);
                row.terms.add(intrusion, -1.0);
                row
            });
            // Holding the point to the face's own sector keeps the six branches from overlapping.
            for neighbour in [1, 5] {
                let across = problem.faces[(face + neighbour) % 6] - normal;
                let limit = across.dot(hexagon.centre);
                offer(across.dot(offset), &|| position_row(step, across, limit));
            }
        }
        for (step, (Step { weights, .. }, &(_, velocity))) in steps.iter().zip(&states).enumerate()
        {
            let (normal, speed) = problem.speed.gauge(velocity);
            offer(speed - 1.0, &|| Row {
                terms: velocity_terms(step, normal).collect(),
                limit: 1.0,
            });
            offer(weights.iter().map(|w| w.1).sum::<f64>() - 1.0, &|| Row {
                terms: weights.iter().map(|w| (w.0, 1.0)).collect(),
                limit: 1.0,
            });
        }
        worst.1
    }
}

/// The columns in the order that [`Relaxation::root`] made them.
fn by_step<'a>(problem: &Instance, columns: &'a [Column]) -> impl Iterator<Item = Step<'a>> {
    let corners = problem.acceleration.corners.len();
    columns.chunks(2 + corners + problem.threats.len()).map(move |step| Step {
        velocity: &step[..2],
        weights: &step[2..2 + corners],
        intrusions: &step[2 + corners..],
    })
}

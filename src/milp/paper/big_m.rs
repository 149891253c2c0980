//! The paper's model as it is written, big-M rows and all, on HiGHS: the baseline for the planner.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, highs, variable};

use super::model::{EFFORT, FIRST_VELOCITY, Instance, advance};
use crate::milp::{Error, Plan};
use crate::world::{Point, Situation};

/// M of equation 39.
const BIG_M_KM: f64 = 1500.0;

/// The optimum of [`Model::Paper`](crate::milp::Model::Paper), to within HiGHS's default relative
/// gap of 0.01%. It has no limit, and can take minutes.
pub fn baseline(situation: &Situation, horizon: usize) -> Result<Plan, Error> {
    let waypoint = situation.route.first().ok_or(Error::Arrived)?;
    let problem = Instance::new(situation, waypoint, horizon);
    let big = BIG_M_KM / situation.aircraft.step_km();
    let (mut variables, mut objective) = (ProblemVariables::new(), Expression::default());
    let (mut rows, mut steps) = (Vec::new(), Vec::new());
    let mut state = FIRST_VELOCITY.to_array().map(|v| (Expression::default(), Expression::from(v)));
    // 1 once an earlier step has arrived, which lifts the threats from the rest.
    let mut arrived = Expression::default();
    for step in 1..=problem.horizon {
        let mut pair =
            |limit: f64| [(); 2].map(|()| variables.add(variable().clamp(-limit, limit)));
        let (push, velocity, position) = (pair(1.0), pair(1.0), pair(step as f64));
        let (effort, arrives) =
            (variables.add(variable().clamp(0, 1)), variables.add(variable().binary()));
        let dot = |normal: Point, [x, y]: [good_lp::Variable; 2]| normal.x * x + normal.y * y;
        objective += step as f64 * arrives + EFFORT * problem.acceleration.radius * effort;
        for axis in 0..2 {
            let (next_position, next_velocity) = advance(state[axis].clone(), push[axis].into());
            rows.extend([next_position.eq(position[axis]), next_velocity.eq(velocity[axis])]);
            state[axis] = (position[axis].into(), velocity[axis].into());
            for side in [1.0, -1.0] {
                let off = side * (position[axis] - problem.target[axis]);
                rows.push(off.leq(problem.arrival + big * (1 - arrives)));
            }
        }
        rows.extend(problem.acceleration.normals.iter().map(|&n| dot(n, push).leq(effort)));
        rows.extend(problem.speed.normals.iter().map(|&n| dot(n, velocity).leq(1)));
        for threat in &problem.threats {
            let intrusion = variables.add(variable().clamp(0, threat.radius));
            objective.add_mul(threat.weight, intrusion);
            let mut lifted = Expression::default();
            for face in problem.faces {
                let lift = variables.add(variable().binary());
                let out = dot(face, position) - face.dot(threat.centre);
                rows.push(out.geq(threat.radius - intrusion - big * lift));
                lifted += lift;
            }
            rows.push(lifted.leq(5 + arrived.clone()));
        }
        arrived += arrives;
        steps.push((push, arrives));
    }
    rows.push(arrived.eq(1));
    let model = variables.minimise(objective).using(highs).set_threads(1).with_all(rows);
    let solution = model.solve().map_err(|error| Error::Solver(error.to_string()))?;
    let count = 1 + steps.iter().take_while(|(_, arrives)| solution.value(*arrives) < 0.5).count();
    let pushes = steps.iter().take(count).map(|(push, _)| push.map(|a| solution.value(a)).into());
    let accelerations: Vec<Point> = pushes.collect();
    let cost = (problem.objective(&accelerations))
        .ok_or_else(|| Error::Solver("its plan breaks the model's limits".into()))?;
    Ok(problem.plan(&accelerations, cost, true, 0))
}

//! The linear programme at a node: the best small change to a candidate's headings.
//!
//! Lengths are in steps and angles in radians. The unknowns are the changes of heading at the turn
//! points, and of the time of arrival. Positions are linear in them. What is curved (the ground lost
//! by changing a heading, the risk of moving a piece of the path sideways, the goal's edge) is
//! convex and piecewise linear, with one bounded variable a segment.

use good_lp::{
    Constraint, Expression, ProblemVariables, Solution, SolverModel, Variable, microlp, variable,
};

use super::candidate::{AIM, Candidate, EFFORT, MISS_COST, Task};
use super::exit::EXIT_WEIGHT;
use super::obstacle::Obstacle;
use crate::world::{Curve, Point, Pose, Turn};

/// Each leg's risk is modelled in this many pieces.
const PIECES: usize = 2;
/// Where the segments end, as shares of the trust radius.
const HEADING_KNOTS: [f64; 4] = [0.1, 0.25, 0.55, 1.0];
const SIDEWAYS_KNOTS: [f64; 4] = [0.06, 0.2, 0.6, 1.8];
/// The corners of the goal's edge, in degrees either side of where the candidate now meets it.
const GOAL_KNOTS: [f64; 4] = [4.0, 14.0, 40.0, 80.0];
/// Bounds every variable that has no bound of its own.
const FAR: f64 = 100.0;

/// The solution of a programme.
pub struct Change {
    /// The change of heading at the end of each leg.
    pub headings: Vec<f64>,
    /// The fall in merit that the model expects.
    pub gain: f64,
}

#[derive(Default)]
struct Programme {
    variables: ProblemVariables,
    objective: Expression,
    rows: Vec<Constraint>,
}

/// The best change that moves no heading by more than `trust`, unless the solver fails.
pub fn best_step(
    task: &Task,
    candidate: &Candidate,
    obstacles: &[Obstacle],
    trust: f64,
) -> Option<Change> {
    let (step_km, count) = (task.step_km(), candidate.legs.len());
    let rate = |point: Point| 1.0 + obstacles.iter().map(|o| o.risk_at(point)).sum::<f64>();
    let mut lp = Programme::default();
    let headings = lp.variables.add_vector(variable().clamp(-trust, trust), count);
    // Place 0 is the present heading, which cannot change. `moves` is how far the point reached so
    // far moves for a radian at each turn point.
    let mut moves = vec![Point::ZERO; count + 1];
    let (mut slopes, mut stiffness) = (vec![0.0; count + 1], vec![0.0; count + 1]);
    let along = |moves: &[Point], direction: Point| {
        let mut sum = Expression::with_capacity(moves.len() + 8);
        for (&heading, shift) in headings.iter().zip(&moves[1..]) {
            // Specks would only upset the solver's scaling.
            if shift.dot(direction).abs() > 1e-5 {
                sum.add_mul(shift.dot(direction), heading);
            }
        }
        sum
    };
    for (k, (leg, turn)) in candidate.legs.iter().zip(&candidate.turns).enumerate() {
        let steps = leg.length_km() / step_km;
        for half in 0..2 * PIECES {
            let share = |halves: f64| (half as f64 + halves) / (2 * PIECES) as f64;
            let (from, to) = (leg.point_at(share(0.0)), leg.point_at(share(1.0)));
            let weight = rate(from.midpoint(to)) * steps / (2 * PIECES) as f64;
            for (place, part) in [(k, 1.0 - share(0.5) * steps), (k + 1, share(0.5) * steps)] {
                moves[place] -= (to - from).perp() / step_km * part;
                stiffness[place] += weight * part;
            }
            if half % 2 == 0 {
                let piece = leg.part(share(0.0), share(2.0));
                let ahead = leg.pose_at(share(1.0)).heading.direction();
                let segments = sideways_risk(task, &piece, ahead.perp(), obstacles, trust);
                lp.price(along(&moves[..k + 2], ahead.perp()), segments);
                let rise = rate(piece.point_at(1.0)) - rate(from);
                for (slope, shift) in slopes.iter_mut().zip(&moves) {
                    *slope += rise * shift.dot(ahead);
                }
            }
        }
        slopes[k] -= 2.0 * EFFORT * steps * turn.radians();
        slopes[k + 1] += 2.0 * EFFORT * steps * turn.radians();
        for side in [1.0, -1.0] {
            let room = task.aircraft.max_turn.radians() - side * turn.radians();
            if room < 2.0 * trust {
                let before = k.checked_sub(1).map_or(Expression::default(), |k| headings[k].into());
                lp.rows.push(((headings[k] - before) * side).leq(room));
            }
        }
    }
    for (k, &heading) in headings.iter().enumerate() {
        lp.objective.add_mul(slopes[k + 1], heading);
        let curve = stiffness[k + 1].max(0.05) * trust;
        let segments = knots(HEADING_KNOTS).map(|(a, b)| ((b - a) * trust, curve * (a + b) / 2.0));
        let segments: Vec<_> = segments.collect();
        lp.price(heading.into(), [segments.clone(), segments]);
    }
    let end = candidate.legs.last()?.end();
    let (offset, ahead) =
        ((end.position - candidate.goal.centre) / step_km, end.heading.direction());
    let later = lp.add(-2.0, 2.0, rate(end.position));
    let radius = AIM * candidate.goal.radius_km / step_km;
    let place = |axis: Point| along(&moves, axis) + later * ahead.dot(axis) + offset.dot(axis);
    let outward = offset.normalize_or(-ahead);
    lp.arrive(place(outward), place(outward.perp()), radius, MISS_COST + rate(end.position) - 1.0);

    if let Some(exit) = task.exit {
        // The way out swings rigidly about the end, with the last heading.
        for piece in
            candidate.way_out.iter().flat_map(|leg| [leg.part(0.0, 0.5), leg.part(0.5, 1.0)])
        {
            let middle = piece.pose_at(0.5);
            let (left, arm) = (middle.heading.direction().perp(), middle.position - end.position);
            let mut segments = sideways_risk(task, &piece, left, &exit.zones, trust);
            segments
                .iter_mut()
                .flatten()
                .for_each(|(_, slope)| *slope *= EXIT_WEIGHT / task.zone_weight);
            let swing = headings[count - 1] * (-arm.perp().dot(left) / step_km);
            lp.price(along(&moves, left) + swing, segments);
        }
    }

    let Programme { variables, objective, rows } = lp;
    let model = variables.minimise(&objective).using(microlp).set_presolve(false);
    let solution = model.with_all(rows).solve().ok()?;
    Some(Change {
        headings: headings.iter().map(|&heading| solution.value(heading)).collect(),
        gain: MISS_COST * (offset.length() - radius).max(0.0) - solution.eval(&objective),
    })
}

impl Change {
    /// The turns after a share of this step.
    pub fn turns(&self, candidate: &Candidate, share: f64) -> Vec<Turn> {
        let before = std::iter::once(&0.0).chain(&self.headings);
        (candidate.turns.iter().zip(before.zip(&self.headings)))
            .map(|(&turn, (from, to))| turn + Turn::from_radians((to - from) * share))
            .collect()
    }
}

impl Programme {
    fn add(&mut self, min: f64, max: f64, cost: f64) -> Variable {
        let added = self.variables.add(variable().clamp(min, max));
        self.objective.add_mul(cost, added);
        added
    }

    /// Charges for a quantity by the (width, slope) of each segment above zero, and below it.
    fn price(&mut self, mut quantity: Expression, segments: [Vec<(f64, f64)>; 2]) {
        if segments.iter().flatten().all(|&(_, slope)| slope == 0.0) {
            return;
        }
        for (side, segments) in [1.0, -1.0].into_iter().zip(segments) {
            for (width, slope) in segments {
                quantity.add_mul(-side, self.add(0.0, width, slope));
            }
        }
        self.rows.push(quantity.eq(0.0));
    }

    /// Equation 36 for a circle: the end, `out` and `across` from the centre, is inside it or pays.
    fn arrive(&mut self, mut out: Expression, mut across: Expression, radius: f64, miss_cost: f64) {
        for side in [1.0, -1.0] {
            for (a, b) in knots(GOAL_KNOTS.map(f64::to_radians)) {
                let chord = self.add(0.0, radius * (b.sin() - a.sin()), 0.0);
                across.add_mul(-side, chord);
                out.add_mul(((a + b) / 2.0).tan(), chord);
            }
            across.add_mul(-side, self.add(0.0, FAR, miss_cost));
        }
        out.add_mul(-1.0, self.add(0.0, FAR, miss_cost));
        self.rows.extend([across.eq(0.0), out.leq(radius)]);
    }
}

/// The stretches between zero and each knot in turn.
fn knots(ends: [f64; 4]) -> impl Iterator<Item = (f64, f64)> {
    std::iter::once(0.0).chain(ends).zip(ends)
}

/// The convex cost of moving a piece along `left`, and against it, as (width, slope) segments. This
/// is equations 37 to 39 with the face chosen: the cost never falls again beyond a threat's centre,
/// which holds the path to its side.
fn sideways_risk(
    task: &Task,
    piece: &Curve,
    left: Point,
    obstacles: &[Obstacle],
    trust: f64,
) -> [Vec<(f64, f64)>; 2] {
    let (start, middle) = (piece.start(), piece.point_at(0.5));
    let reach_km = piece.length_km() / 2.0 + (SIDEWAYS_KNOTS[3] * trust + 0.1) * task.step_km();
    let near: Vec<_> =
        obstacles.iter().copied().filter(|o| o.clearance_km(middle) < reach_km).collect();
    if near.is_empty() {
        return Default::default();
    }
    let here = task.risk(piece, &near);
    let mut sides = [left, -left].map(|direction| {
        let (mut segments, mut before): (Vec<(f64, f64)>, _) = (Vec::new(), here);
        for (a, b) in knots(SIDEWAYS_KNOTS) {
            let position = start.position + direction * b * trust * task.step_km();
            let moved = Curve::new(Pose { position, ..start }, piece.turn(), piece.length_km());
            let risk = task.risk(&moved, &near);
            let (mut width, mut slope) = ((b - a) * trust, (risk - before) / ((b - a) * trust));
            before = risk;
            while let Some((last_width, last_slope)) = segments.pop_if(|last| last.1 >= slope) {
                let mean = (slope * width + last_slope * last_width) / (width + last_width);
                slope = if last_slope > 0.0 { last_slope } else { mean };
                width += last_width;
            }
            segments.push((width, slope));
        }
        match segments.last_mut() {
            Some((width, slope)) if *slope >= 0.0 => *width = FAR,
            _ => segments.push((FAR, 0.0)),
        }
        segments
    });
    // On a ridge both ways lead down. Taking the steeper keeps the cost convex.
    let [up, down] = &mut sides;
    let (steeper, other) = if up[0].1 <= down[0].1 { (up, down) } else { (down, up) };
    other.iter_mut().for_each(|(_, slope)| *slope = slope.max(-steeper[0].1));
    sides
}

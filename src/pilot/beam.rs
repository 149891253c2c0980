//! A beam search over the next few legs, for tight places where no one turn puts the tree right.

use super::projection::Projector;
use crate::world::{Cost, Situation, Trajectory, Turn};

/// How many part-flights are kept at each leg.
const WIDTH: usize = 5;
/// How many legs are searched.
const DEPTH: usize = 6;

#[derive(Clone)]
struct Path<'a> {
    now: Situation<'a>,
    opening: Vec<(Turn, usize)>,
    cost: f64,
    /// The cost, with the way's estimate of the rest.
    promise: f64,
    /// What the tree would do next.
    advice: Turn,
}

/// The most promising openings of each length that may beat `bound`. Each turn is held for `legs`.
pub fn openings(
    projector: &Projector,
    turns: &[Turn],
    legs: usize,
    bound: Cost,
) -> Vec<Vec<(Turn, usize)>> {
    let start = projector.start;
    let advice = projector.look(&start).1;
    let mut beam = vec![Path { now: start, opening: Vec::new(), cost: 0.0, promise: 0.0, advice }];
    let mut found = Vec::new();
    for _ in 0..DEPTH {
        let mut next = Vec::new();
        for path in beam.iter().filter(|path| !path.now.arrived()) {
            let nudged =
                [0.0, 0.2, -0.2].map(|share| path.advice + start.aircraft.max_turn * share);
            let untried = nudged.into_iter().filter(|turn| turn.abs() < start.aircraft.max_turn);
            next.extend(
                turns
                    .iter()
                    .copied()
                    .chain(untried)
                    .filter_map(|turn| path.then(projector, turn, legs, bound)),
            );
        }
        next.sort_by(|a, b| a.promise.total_cmp(&b.promise));
        // Near copies of one path would crowd out the other ways.
        beam.clear();
        for path in next {
            if beam.len() < WIDTH && !beam.iter().any(|kept| kept.is_near(&path)) {
                beam.push(path);
            }
        }
        found.extend(beam.iter().take(2).map(|path| path.opening.clone()));
    }
    found
}

impl Path<'_> {
    fn then(&self, projector: &Projector, turn: Turn, legs: usize, bound: Cost) -> Option<Self> {
        let flown: Vec<_> = self.now.fly_turns(std::iter::repeat_n(turn, legs)).collect();
        let trajectory: Trajectory = flown.iter().map(|(_, leg)| leg.segment).collect();
        let cost = self.cost + self.now.assess(&trajectory).cost().only_steps()?;
        let now = flown.last().map(|(from, leg)| from.after(leg))?;
        let (onward, advice) = projector.look(&now);
        let opening = || self.opening.iter().copied().chain([(turn, legs)]).collect();
        (Cost::of_steps(cost + onward) < bound).then(|| Self {
            now,
            opening: opening(),
            cost,
            promise: cost + onward,
            advice,
        })
    }

    fn is_near(&self, other: &Self) -> bool {
        let (a, b) = (self.now.pose, other.now.pose);
        a.position.distance(b.position) < 0.15 * self.now.aircraft.step_km()
            && (a.heading - b.heading).abs().degrees() < 10.0
    }
}

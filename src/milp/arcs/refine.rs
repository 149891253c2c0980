//! Solving a node: linear programmes in turn, each about the candidate that the last one gave.

use super::candidate::{Candidate, Task, cheapest};
use super::obstacle::Obstacle;
use super::programme::best_step;
use crate::milp::Budget;

/// The programmes are dense, so a candidate of more legs than this is left as it was guided.
const MOST_LEGS: usize = 80;

/// How closely to solve.
#[derive(Clone, Copy)]
pub struct Precision {
    /// The most that the first programme may change a heading, in radians.
    first_trust: f64,
    /// It is done when the headings move by less than this...
    least_trust: f64,
    /// ...or a programme expects to gain fewer steps than this.
    least_gain: f64,
    programmes: usize,
}

impl Precision {
    /// Enough to compare one way round with another.
    pub const ROUGH: Self =
        Self { first_trust: 0.3, least_trust: 0.04, least_gain: 0.04, programmes: 10 };
    /// Enough to give the first turn to a fraction of a degree.
    pub const FINE: Self =
        Self { first_trust: 0.1, least_trust: 0.015, least_gain: 0.0, programmes: 8 };
}

impl Task<'_> {
    /// Improves a candidate against these obstacles. A solver's answer is only a suggestion: it is
    /// flown with the real motion, and kept if it is really better.
    pub fn refine(
        &self,
        mut candidate: Candidate,
        obstacles: &[Obstacle],
        precision: Precision,
        budget: &Budget,
    ) -> Candidate {
        let (mut merit, mut trust) = (self.merit(&candidate, obstacles), precision.first_trust);
        for _ in 0..precision.programmes {
            if trust < precision.least_trust || candidate.legs.len() > MOST_LEGS || budget.stopped()
            {
                break;
            }
            let Some(step) = best_step(self, &candidate, obstacles, trust) else { break };
            let tries = [1.0, 0.6, 0.25].into_iter().map(|share| {
                let tried =
                    self.fly(&step.turns(&candidate, share), candidate.goal, &candidate.beyond);
                (self.merit(&tried, obstacles), share, tried)
            });
            match cheapest(tries, |tried| tried.0) {
                Some((better, share, tried)) if better < merit - 1e-12 => {
                    let moved = step.headings.iter().fold(0.0, |most, h| h.abs().max(most)) * share;
                    trust = if moved > 0.99 * trust { trust } else { moved.max(trust / 4.0) };
                    (merit, candidate) = (better, tried);
                }
                _ => trust /= 4.0,
            }
            if step.gain < precision.least_gain {
                break;
            }
        }
        candidate
    }
}

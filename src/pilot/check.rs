//! The check on the tree: a search over other openings for a clearly cheaper flight.
//!
//! Every opening, less its first leg, is again one that the search tries. So what a decision
//! promises, the next one can still find.

use super::projection::{Opening, Projection, Projector, arc_to_waypoint};
use crate::world::Turn;

/// The rules are overruled only by a turn that saves this many steps.
pub const MARGIN: f64 = 0.12;
/// A flight this many steps over the floor is poor enough to try turns held for several legs.
const POOR: f64 = 0.6;

/// The best projection found that scores under `bound`.
pub fn better_than(projector: &Projector, own: &Projection, bound: f64) -> Option<Projection> {
    let floor = projector.floor();
    if bound <= floor {
        return None;
    }
    let mut search = Search { projector, bound, best: None };
    let limit = projector.start.aircraft.max_turn;
    let first = own.turns.first().copied().unwrap_or_default();
    let near =
        |turn: Turn, shares: [f64; 2]| shares.map(|share| (turn + limit * share).limited(limit));
    let steady = [1.0, -1.0, 0.5, -0.5, 0.0].map(|share| limit * share);

    let nudges = [0.08, 0.22].into_iter().flat_map(|share| near(first, [share, -share]));
    for turn in nudges.chain(steady).chain(arc_to_waypoint(&projector.start)) {
        search.consider(&[(Some(turn), 1)]);
    }
    let lap = (360.0 / limit.degrees()).ceil().min(200.0) as usize;
    if search.bound > floor + POOR {
        for (turn, legs) in itertools::iproduct!(steady, lengths(2, lap)) {
            search.consider(&[(Some(turn), legs)]);
        }
    }
    // A crossing further on is avoided, if it can be, from shortly before it.
    for _ in 0..3 {
        let Some(breach) = search.best.as_ref().unwrap_or(own).breach else { break };
        let (bound, so_far) = (search.bound, search.best.as_ref().unwrap_or(own).turns.clone());
        search.swerve(&so_far[..breach], &steady, lap);
        if search.bound >= bound {
            break;
        }
    }
    for share in [0.1, 0.04] {
        let Some(&turn) = search.best.as_ref().and_then(|best| best.turns.first()) else { break };
        for turn in near(turn, [share, -share]) {
            search.consider(&[(Some(turn), 1)]);
        }
    }
    search.best
}

struct Search<'a> {
    projector: &'a Projector<'a>,
    bound: f64,
    best: Option<Projection>,
}

impl Search<'_> {
    fn consider(&mut self, opening: Opening) {
        let projection = self.projector.project(opening, self.bound);
        if projection.score < self.bound {
            self.bound = projection.score;
            self.best = Some(projection);
        }
    }

    /// Leaves the turns that lead up to a crossing ever earlier, by one steady turn and then by two.
    fn swerve(&mut self, lead_in: &[Turn], steady: &[Turn], lap: usize) {
        let kept =
            |back: usize| lead_in[..lead_in.len() - back].iter().map(|&turn| (Some(turn), 1));
        let backs = || std::iter::once(0).chain(lengths(1, lap.min(lead_in.len())));
        let holds = || {
            itertools::iproduct!(steady, lengths(1, lap)).map(|(&turn, legs)| (Some(turn), legs))
        };
        for (back, hold) in itertools::iproduct!(backs(), holds()) {
            self.consider(&kept(back).chain([hold]).collect::<Vec<_>>());
        }
        for back in backs() {
            if self
                .best
                .as_ref()
                .is_some_and(|best| best.breach.is_none_or(|leg| leg > lead_in.len() + lap))
            {
                return;
            }
            let short = holds().filter(|(_, legs)| *legs <= lap.div_ceil(2));
            for (first, second) in
                itertools::iproduct!(short, itertools::iproduct!(&steady[..2], lengths(1, lap)))
            {
                self.consider(
                    &kept(back).chain([first, (Some(*second.0), second.1)]).collect::<Vec<_>>(),
                );
            }
        }
    }
}

/// Numbers of legs from `least` to `most`: every one at first, then ever sparser.
fn lengths(least: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(least), |legs| Some(legs + 1 + legs / 6 * 2))
        .take_while(move |&legs| legs <= most)
}

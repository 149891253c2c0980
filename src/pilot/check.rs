//! The check on the tree: a search over other openings for a clearly cheaper flight.
//!
//! It tries a fan of single turns first. Only if the flight is still poor does it try turns held for
//! several legs, which bring round a target inside the turning circle, and then a beam search.

use itertools::iproduct;

use super::beam;
use super::projection::{Opening, Projection, Projector, arc_to_waypoint};
use super::sight::steps_per_unit;
use crate::world::Turn;

/// The rules are overruled only by a turn that saves this many steps.
pub const MARGIN: f64 = 0.15;
/// A flight this many steps over the floor is poor enough to try turns held for several legs.
const POOR: f64 = 0.6;
/// The most zone crossings that one projection is steered round.
const SWERVES: usize = 4;

/// The cheapest projection found, if it beats `own` by the margin; otherwise `own`.
pub fn best(projector: &Projector, own: Projection, margin: f64) -> Projection {
    let mut search = Search::new(projector, own, margin);
    if search.bound <= projector.floor {
        return search.best;
    }
    let limit = projector.start.aircraft.max_turn;
    let near = |best: &Projection, share: f64| {
        let first = best.turns.first().copied().unwrap_or_default();
        [share, -share].map(|share| (first + limit * share).limited(limit))
    };
    let nudges = [0.08, 0.22].map(|share| near(&search.best, share));
    for turn in
        nudges.into_iter().flatten().chain(search.steady()).chain(arc_to_waypoint(&projector.start))
    {
        search.consider(&[(turn, 1)]);
    }
    if search.bound > projector.floor + POOR {
        for (turn, legs) in iproduct!(search.steady(), lengths(2, search.lap())) {
            search.consider(&[(turn, legs)]);
        }
    }
    if search.bound > projector.floor + POOR {
        let legs = steps_per_unit(&projector.start.aircraft).round() as usize;
        for opening in
            beam::openings(projector, &search.steady(), legs.min(search.lap()), search.bound)
        {
            search.consider(&opening);
        }
    }
    if search.improved {
        for share in [0.1, 0.04] {
            for turn in near(&search.best, share) {
                search.consider(&[(turn, 1)]);
            }
        }
    }
    search.best
}

/// A projection steered round the zones that it would cross, as later decisions would steer it.
pub fn kept_clear(projector: &Projector, mut projection: Projection) -> Projection {
    for _ in 0..SWERVES {
        let Some(breach) = projection.breach.filter(|_| !projector.sight().way.crosses_zone())
        else {
            break;
        };
        let lead_in = projection.turns[..breach].to_vec();
        let mut search = Search::new(projector, projection, 0.0);
        search.swerve(&lead_in);
        projection = search.best;
        if projection.breach.is_none_or(|next| next <= breach) {
            break;
        }
    }
    projection
}

struct Search<'a> {
    projector: &'a Projector<'a>,
    best: Projection,
    bound: f64,
    improved: bool,
}

impl<'a> Search<'a> {
    fn new(projector: &'a Projector<'a>, best: Projection, margin: f64) -> Self {
        Self { projector, bound: best.score - margin, best, improved: false }
    }

    /// The turns worth holding: hardest first.
    fn steady(&self) -> [Turn; 5] {
        [1.0, -1.0, 0.5, -0.5, 0.0].map(|share| self.projector.start.aircraft.max_turn * share)
    }

    /// The legs in a full circle.
    fn lap(&self) -> usize {
        (360.0 / self.projector.start.aircraft.max_turn.degrees()).ceil().min(100.0) as usize
    }

    fn consider(&mut self, opening: Opening) {
        let projection = self.projector.project(opening, self.bound);
        if projection.score < self.bound {
            (self.bound, self.best, self.improved) = (projection.score, projection, true);
        }
    }

    /// Leaves the turns that lead up to a crossing, as late as will do, by one steady turn or else two.
    fn swerve(&mut self, lead_in: &[Turn]) {
        let (steady, lap) = (self.steady(), self.lap());
        let holds =
            |turns: usize, legs| iproduct!(steady.into_iter().take(turns), lengths(1, legs));
        let one = holds(5, lap).map(|hold| [hold, (Turn::NONE, 0)]);
        let two = iproduct!(holds(5, lap.div_ceil(2)), holds(2, lap)).map(<[_; 2]>::from);
        for swerves in [one.collect::<Vec<_>>(), two.collect()] {
            let mut cleared = 0;
            for back in std::iter::once(0).chain(lengths(1, lap.min(lead_in.len()))) {
                let kept = lead_in[..lead_in.len() - back].iter().map(|&turn| (turn, 1));
                for swerve in &swerves {
                    self.consider(&kept.clone().chain(*swerve).collect::<Vec<_>>());
                }
                // The latest swerve that clears is often a violent one, so two earlier ones are tried too.
                cleared +=
                    usize::from(self.best.breach.is_none_or(|leg| leg > lead_in.len() + lap));
                if cleared == 3 {
                    break;
                }
            }
            if cleared > 0 {
                return;
            }
        }
    }
}

/// Numbers of legs from `least` to `most`: every one at first, then ever sparser.
fn lengths(least: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(least), |legs| Some(legs + 1 + legs / 6 * 2))
        .take_while(move |&legs| legs <= most)
}

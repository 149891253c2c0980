//! The check on the tree: a search over other openings for a clearly cheaper flight.
//!
//! It tries a fan of single turns first. Only if the flight is still poor does it try turns held for
//! several legs, which bring round a target inside the turning circle, and then a beam search.

use itertools::iproduct;

use super::beam;
use super::projection::{Opening, Projection, Projector, UNBOUNDED, arc_to_waypoint};
use super::sight::steps_per_unit;
use crate::world::{Cost, Turn, Waypoint};

/// The rules are overruled only by a turn that saves this many steps or, on a short flight, this share.
const MARGIN_STEPS: f64 = 0.25;
const MARGIN_SHARE: f64 = 0.05;
/// A flight this many steps or this share over the floor is poor enough for a wider search.
const POOR_STEPS: f64 = 0.6;
const POOR_SHARE: f64 = 0.1;
/// A search stops after this much [`Projector::work`], so that a crowded field cannot stall a decision.
/// Unlike a time limit, it gives the same answer on any machine.
const WORK: usize = 60_000;
/// The same for steering round one zone crossing, which matters more.
const SWERVE_WORK: usize = 600_000;
/// The most zone crossings that one projection is steered round.
const SWERVES: usize = 4;

/// The cheapest projection found if it is clearly cheaper than `own`, and otherwise `own`.
pub fn clearly_best(projector: &Projector, own: Projection) -> Projection {
    let margin = MARGIN_STEPS.min(MARGIN_SHARE * own.score.steps);
    search(projector, own, margin)
}

/// The cheapest projection found.
pub fn best(projector: &Projector, own: Projection) -> Projection {
    search(projector, own, 0.0)
}

fn search(projector: &Projector, own: Projection, margin: f64) -> Projection {
    let poor = Cost::of_steps(projector.floor + POOR_STEPS.min(POOR_SHARE * projector.floor));
    let mut search = Search::new(projector, own, margin, WORK);
    if search.bound <= Cost::of_steps(projector.floor) {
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
    if search.bound > poor {
        for (turn, legs) in iproduct!(search.steady(), lengths(2, lap(projector))) {
            search.consider(&[(turn, legs)]);
        }
    }
    let (now, full) = (projector.start, lap(projector));
    let is_close = |next: &Waypoint| {
        next.position.distance(now.pose.position) < 2.5 * now.aircraft.turn_radius_km()
    };
    if search.bound > poor && now.route.first().is_some_and(is_close) {
        // The quickest way to a waypoint inside the turning circle begins by turning away from it.
        for (away, legs, back) in
            iproduct!(search.steady().into_iter().take(4), lengths(1, full / 3), lengths(2, full))
        {
            search.consider(&[(away, legs), (limit * -away.degrees().signum(), back)]);
        }
    }
    if let Some(arc) = arc_to_waypoint(&now).filter(|_| search.bound > poor) {
        search.consider(&[(arc, 2 * full)]);
    }
    if search.bound > poor && search.may_go_on() {
        let legs = steps_per_unit(&projector.start.aircraft).round() as usize;
        for opening in
            beam::openings(projector, &search.steady(), legs.min(lap(projector)), search.bound)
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
        // The search is local: from one full circle before the crossing until well past it.
        let lap = lap(projector);
        let (kept, lead_in) = projection.turns[..breach].split_at(breach.saturating_sub(lap));
        let near = kept.iter().fold(projector.start, |now, &turn| now.after(&now.fly(turn)));
        let local = projector.further_on(near, 2.0 * lap as f64);
        let mut search =
            Search::new(&local, local.project(&one_by_one(lead_in), UNBOUNDED), 0.0, SWERVE_WORK);
        search.swerve(lead_in);
        let steered =
            projector.project(&one_by_one(&[kept, &search.best.turns].concat()), UNBOUNDED);
        if steered.breach.is_some_and(|next| next <= breach) && steered.score >= projection.score {
            break;
        }
        projection = steered;
        if projection.breach.is_none_or(|next| next <= breach) {
            break;
        }
    }
    projection
}

/// An opening of single legs.
pub fn one_by_one(turns: &[Turn]) -> Vec<(Turn, usize)> {
    turns.iter().map(|&turn| (turn, 1)).collect()
}

/// The legs in a full circle.
fn lap(projector: &Projector) -> usize {
    (360.0 / projector.start.aircraft.max_turn.degrees()).ceil().min(100.0) as usize
}

struct Search<'a> {
    projector: &'a Projector<'a>,
    best: Projection,
    bound: Cost,
    improved: bool,
    last_work: usize,
}

impl<'a> Search<'a> {
    fn new(projector: &'a Projector<'a>, best: Projection, margin: f64, work: usize) -> Self {
        Self {
            projector,
            bound: best.score + Cost::of_steps(-margin),
            best,
            improved: false,
            last_work: projector.work() + work,
        }
    }

    /// The turns worth holding: hardest first.
    fn steady(&self) -> [Turn; 5] {
        [1.0, -1.0, 0.5, -0.5, 0.0].map(|share| self.projector.start.aircraft.max_turn * share)
    }

    fn may_go_on(&self) -> bool {
        self.projector.work() < self.last_work
    }

    fn consider(&mut self, opening: Opening) {
        if !self.may_go_on() {
            return;
        }
        let projection = self.projector.project(opening, self.bound);
        if projection.score < self.bound {
            (self.bound, self.best, self.improved) = (projection.score, projection, true);
        }
    }

    /// Leaves the turns that lead up to a crossing, as late as will do, by one steady turn or else two.
    fn swerve(&mut self, lead_in: &[Turn]) {
        let (steady, lap) = (self.steady(), lap(self.projector));
        let holds =
            |turns: usize, legs| iproduct!(steady.into_iter().take(turns), lengths(1, legs));
        let one = holds(5, lap).map(|hold| [hold, (Turn::NONE, 0)]);
        let two = iproduct!(holds(5, lap.div_ceil(2)), holds(2, lap)).map(<[_; 2]>::from);
        for swerves in [one.collect::<Vec<_>>(), two.collect()] {
            let mut cleared = 0;
            for back in std::iter::once(0).chain(lengths(1, lap.min(lead_in.len()))) {
                let kept = one_by_one(&lead_in[..lead_in.len() - back]);
                for swerve in &swerves {
                    self.consider(&[&kept, &swerve[..]].concat());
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

/// Numbers of legs from `least` to `most`: at most eight of them, evenly spread.
fn lengths(least: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let stride = most.div_ceil(8).max(1);
    (least.max(stride)..=most).step_by(stride)
}

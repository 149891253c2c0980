//! Flying the tree forward, against all threats and zones, after a chosen opening.

use std::cell::Cell;
use std::sync::Arc;

use super::Rulebook;
use super::sight::{Sight, steps_per_unit, unit_km};
use super::way::{Atlas, Ways};
use crate::world::{Cost, Curve, Segment, Situation, Turn};

/// How much nearer the end a projection gets, in the tree's units, before the rest is estimated.
/// Were this a time instead, loitering would push any trouble out of sight.
const HORIZON: f64 = 40.0;
/// The most legs in a projection, however slowly the aircraft turns.
pub const MAX_LEGS: usize = 400;
/// A projection runs past the next waypoint for at least this many units, so that it does not arrive
/// there facing a wall, and through at most so many waypoints.
const BEYOND_UNITS: f64 = 6.0;
const BEYOND_WAYPOINTS: usize = 4;
/// What each step on the wrong side of a zone adds, so that a crossing that must be made is short.
const WRONG_SIDE_STEPS: f64 = 100.0;
/// The crossings that a flight which gets nowhere counts as, which is more than it could make.
const LOST: u32 = 1000;
/// The bound that any projection beats.
pub const UNBOUNDED: Cost = Cost { crossings: u32::MAX, steps: f64::INFINITY };
/// The share of the way's estimated detour and risk that a real flight is sure to pay.
const SURE_SHARE: f64 = 0.92;
/// The same from or to the inside of a threat, where the way is a rough guide.
const SURE_SHARE_INSIDE: f64 = 0.5;
/// What a leg costs to project with nothing in view, counted in obstacles.
const LEG_WORK: usize = 8;

/// How a projection begins: so many legs of one turn, then of the next.
pub type Opening<'a> = &'a [(Turn, usize)];

/// A projected flight.
#[derive(Clone, Debug, Default)]
pub struct Projection {
    pub turns: Vec<Turn>,
    /// Time, risk and zone crossings, in steps, to the last waypoint in view.
    pub score: Cost,
    /// The first leg that crosses a zone.
    pub breach: Option<usize>,
}

/// Projections from one situation.
pub struct Projector<'a> {
    rulebook: &'a Rulebook,
    /// The situation, its route cut to the waypoints in view.
    pub start: Situation<'a>,
    /// For each waypoint in view: the ways to it, and the least distance on from it, in km.
    stages: Vec<(Arc<Ways>, f64)>,
    /// A score that no projection is expected to beat.
    pub floor: f64,
    /// [`HORIZON`] in steps.
    horizon: f64,
    sure_share: f64,
    work: Cell<usize>,
}

impl<'a> Projector<'a> {
    /// None once the aircraft has arrived.
    pub fn new(
        rulebook: &'a Rulebook,
        atlas: &mut Atlas,
        situation: &Situation<'a>,
    ) -> Option<Self> {
        let (route, unit_km) = (situation.route, unit_km(&situation.aircraft));
        let mut stages = vec![(
            atlas.ways(situation.hazards, situation.pose.position, route.first()?, unit_km),
            0.0,
        )];
        let in_reach = situation.pose.position.distance(route[0].position) < HORIZON * unit_km;
        for pair in route.windows(2).take(if in_reach { BEYOND_WAYPOINTS - 1 } else { 0 }) {
            if stages[0].1 >= BEYOND_UNITS * unit_km {
                break;
            }
            let gap = (pair[0].position.distance(pair[1].position)
                - pair[0].radius_km
                - pair[1].radius_km)
                .max(0.0);
            stages.iter_mut().for_each(|(_, onward)| *onward += gap);
            stages.push((atlas.ways(situation.hazards, pair[0].position, &pair[1], unit_km), 0.0));
        }
        let start = Situation { route: &route[..stages.len()], ..*situation };
        let inside = |place| {
            situation
                .hazards
                .threats_near(place, 0.0)
                .any(|t| t.clearance_km(place) < -0.1 * t.radius_km)
        };
        let sure_share = if inside(start.pose.position) || inside(route[0].position) {
            SURE_SHARE_INSIDE
        } else {
            SURE_SHARE
        };
        let horizon = (HORIZON * steps_per_unit(&start.aircraft)).min(MAX_LEGS as f64 / 3.0);
        let projector =
            Self { rulebook, start, stages, floor: 0.0, horizon, sure_share, work: Cell::new(0) };
        Some(Self { floor: projector.look(&start).0, ..projector })
    }

    /// Projections from further along the way, which look only `horizon` steps on.
    pub fn further_on(&self, start: Situation<'a>, horizon: f64) -> Self {
        let (stages, floor) = (self.stages.clone(), self.look(&start).0);
        Self {
            start,
            stages,
            floor,
            horizon: horizon.min(self.horizon),
            work: Cell::new(0),
            ..*self
        }
    }

    /// The work done so far: each leg projected, times the obstacles that were in view.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    /// What the tree sees at the start.
    pub fn sight(&self) -> Sight<'_> {
        Sight::new(self.start, &self.stage(&self.start).unwrap_or(&self.stages[0]).0)
    }

    /// What the tree sees after one leg, unless that leg arrives.
    pub fn sight_after(&self, turn: Turn) -> Option<Sight<'_>> {
        let next = self.start.after(&self.start.fly(turn));
        Some(Sight::new(next, &self.stage(&next)?.0))
    }

    /// The least score still to come in a situation on the way, and the tree's turn there.
    pub fn look(&self, now: &Situation) -> (f64, Turn) {
        let Some((ways, _)) = self.stage(now) else { return Default::default() };
        let sight = Sight::new(*now, ways);
        (self.least_onward(&sight), self.rulebook.turn(&sight))
    }

    /// Flies one turn and then the tree.
    pub fn after(&self, turn: Turn) -> Projection {
        self.project(&[(turn, 1)], UNBOUNDED)
    }

    /// Flies an opening and then the tree. It gives up, with an unbounded score, once it cannot beat `bound`.
    pub fn project(&self, opening: Opening, bound: Cost) -> Projection {
        let mut planned = opening.iter().flat_map(|&(turn, legs)| std::iter::repeat_n(turn, legs));
        let mut flight =
            Projection { turns: Vec::with_capacity(HORIZON as usize), ..Projection::default() };
        let (mut now, mut breaching) = (self.start, false);
        let horizon = self.horizon;
        while let Some((ways, _)) = self.stage(&now) {
            let turn = match planned.next() {
                Some(turn) if flight.score < bound => turn,
                _ => {
                    let sight = Sight::new(now, ways);
                    let onward = self.least_onward(&sight);
                    if flight.score + Cost::of_steps(onward) >= bound {
                        return Projection { score: UNBOUNDED, ..flight };
                    }
                    let far_enough = onward <= self.floor - horizon
                        && flight.turns.len() as f64 >= horizon / 2.0;
                    if far_enough || flight.turns.len() as f64 >= 3.0 * horizon {
                        let crossing = crossing_ahead(&sight, breaching);
                        let rest =
                            Cost { crossings: if far_enough { 0 } else { LOST }, steps: onward };
                        return Projection { score: flight.score + rest + crossing, ..flight };
                    }
                    capture(&now).unwrap_or_else(|| self.rulebook.turn(&sight))
                }
            };
            let leg = now.fly(turn);
            let cost = score(&now, &[leg.segment], breaching);
            breaching = cost.1;
            flight.score = flight.score + cost.0;
            flight.breach = flight.breach.or(breaching.then_some(flight.turns.len()));
            flight.turns.push(leg.turn);
            now = now.after(&leg);
        }
        flight
    }

    fn stage(&self, now: &Situation) -> Option<&(Arc<Ways>, f64)> {
        self.stages.get(self.stages.len() - now.route.len())
    }

    fn least_onward(&self, sight: &Sight) -> f64 {
        let now = &sight.situation;
        let (Some(next), Some((ways, onward_km))) = (now.route.first(), self.stage(now)) else {
            return 0.0;
        };
        self.work.set(self.work() + LEG_WORK + ways.size());
        let straight_km = (now.pose.position.distance(next.position) - next.radius_km).max(0.0);
        // A way that crosses a zone says nothing of what a flight that dodges it would cost.
        let extra_km =
            if sight.way.crosses_zone() { 0.0 } else { sight.way.cost_km() - straight_km };
        (straight_km + self.sure_share * extra_km + onward_km) / now.aircraft.step_km()
    }
}

/// What the rest of a way that must cross a zone adds, were it flown straight. Without this, putting
/// the crossing off would look cheaper than making it.
fn crossing_ahead(sight: &Sight, breaching: bool) -> Cost {
    if !sight.way.crosses_zone() {
        return Cost::default();
    }
    let now = &sight.situation;
    let straight = now
        .aircraft
        .trajectory(now.hazards.time_s, [Curve::straight(now.pose.position, sight.way.goal())]);
    let steps = WRONG_SIDE_STEPS * now.assess(&straight).wrong_side_s() / now.aircraft.step_s;
    Cost { crossings: u32::from(!breaching), steps }
}

/// What a leg adds to a projection, and whether it is on the wrong side of a zone.
fn score(now: &Situation, leg: &[Segment], was_breaching: bool) -> (Cost, bool) {
    let assessment = now.assess(leg);
    let wrong_side = assessment.wrong_side_s() / now.aircraft.step_s;
    let steps = assessment.cost().steps + WRONG_SIDE_STEPS * wrong_side;
    (Cost { crossings: u32::from(wrong_side > 0.0 && !was_breaching), steps }, wrong_side > 0.0)
}

/// The exact arc on to a waypoint that is close, and too small for the tree's labels to hit.
pub fn capture(now: &Situation) -> Option<Turn> {
    let (next, unit_km) = (now.route.first()?, unit_km(&now.aircraft));
    if next.radius_km > 0.15 * unit_km || now.pose.position.distance(next.position) > 2.0 * unit_km
    {
        return None;
    }
    // A gentle arc to a waypoint behind is a very long way round.
    let is_ahead = now.pose.bearing_to(next.position).abs().degrees() < 90.0;
    arc_to_waypoint(now).filter(|turn| is_ahead || turn.abs() > now.aircraft.max_turn * 0.75)
}

/// The steady turn whose circle passes through the next waypoint, if the aircraft can fly it.
pub fn arc_to_waypoint(now: &Situation) -> Option<Turn> {
    let turn = now.aircraft.curve(now.pose, Turn::NONE).turn_through(now.route.first()?.position);
    (turn.abs() <= now.aircraft.max_turn).then_some(turn)
}

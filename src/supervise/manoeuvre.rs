//! A manoeuvre: a change of heading, however many legs it takes, and the following of the edge that it
//! leads to. One prompt asks for one.

use itertools::Itertools;

use crate::pilot::{Choice, Decision, Source};
use crate::plan::{Quarter, Terrain};
use crate::world::{HazardId, Point, Segment, Situation, Turn, nearest_on_edge};

/// The first legs of some advice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manoeuvre {
    pub legs: usize,
    /// The change of heading that it opens with, which may be more than half a circle.
    pub turn: Turn,
    pub purpose: Purpose,
    /// It only goes from one of the route's own legs to the next, with nothing in the way.
    pub is_routine: bool,
}

/// What a manoeuvre is for. Hazards and waypoints go by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Purpose {
    /// A log of format 1 does not say.
    #[default]
    Unstated,
    For(String),
    Round(String),
    Between((String, String)),
    Through(String),
    /// To keep the separation from an aircraft.
    Past((String, Quarter)),
    /// There is no way on.
    Waiting,
}

/// Some advice as it would be flown.
struct Legs<'a> {
    now: Situation<'a>,
    segments: Vec<Segment>,
    /// The degrees turned and the waypoints reached, before the first leg and after each.
    turned: Vec<f64>,
    reached: Vec<usize>,
    tolerance_deg: f64,
    stride: usize,
}

impl Manoeuvre {
    /// The one that a decision begins. `from` is where the route's leg to the next waypoint starts.
    pub fn of(now: &Situation, decision: &Decision, tolerance: Turn, from: Point) -> Self {
        let legs = Legs::new(now, decision, tolerance);
        let opening = legs.turn_ends(0);
        let (mut end, mut followed) = (opening, legs.edge(0, opening));
        while let Some(start) = legs.turn_begins(end) {
            let next = legs.turn_ends(start);
            let edge = legs.edge(start, next);
            let is_unbroken = start - end < legs.stride;
            let is_same_stage = legs.reached[next] == legs.reached[opening];
            let belongs = match (edge, followed) {
                (None, _) => is_unbroken && (followed.is_none() || is_same_stage),
                (Some(_), None) => is_same_stage,
                (Some(edge), Some(last)) => {
                    is_same_stage && (edge == last || is_unbroken && edge.is_zone())
                }
            };
            if !belongs {
                break;
            }
            (end, followed) = (next, edge.or(followed));
        }
        let turn = Turn::from_degrees(legs.turned[opening]);
        let purpose = legs.purpose(decision, (opening, end), followed);
        if let Some(it) = &decision.yielding {
            // The turn back from a swerve is part of it.
            let back = if it.legs < legs.segments.len() {
                legs.turn_ends(it.legs)
            } else {
                legs.segments.len()
            };
            return Self {
                legs: end.max(back),
                turn,
                purpose: Purpose::Past((it.name.clone(), it.quarter)),
                is_routine: false,
            };
        }
        let is_routine = matches!(purpose, Purpose::For(_))
            && followed.is_none()
            && legs.keep_to_route(end, from);
        Self { legs: end, turn, purpose, is_routine }
    }
}

impl<'a> Legs<'a> {
    fn new(now: &Situation<'a>, decision: &Decision, tolerance: Turn) -> Self {
        let later = decision.forecast.turns.iter().skip(1).copied();
        let mut legs = Self {
            now: *now,
            segments: Vec::new(),
            turned: vec![0.0],
            reached: vec![0],
            tolerance_deg: tolerance.degrees().clamp(1.0, 10.0),
            stride: Terrain::new(now).scale.legs,
        };
        for (place, (_, leg)) in now.fly_turns([decision.turn].into_iter().chain(later)).enumerate()
        {
            legs.segments.push(leg.segment);
            legs.turned.push(legs.turned[place] + leg.turn.degrees());
            legs.reached.push(legs.reached[place] + leg.reached);
        }
        legs
    }

    /// Whether a leg turns to a side by enough to be part of a turn.
    fn bends(&self, leg: usize, sign: f64) -> bool {
        (self.turned[leg + 1] - self.turned[leg]) * sign * self.stride as f64
            > self.tolerance_deg / 2.0
    }

    /// The number of legs flown when the turn that begins with one is over.
    fn turn_ends(&self, first: usize) -> usize {
        let count = self.segments.len();
        let sign =
            self.turned.get(first + 1).map_or(0.0, |after| (after - self.turned[first]).signum());
        (first + 1..count).find(|&leg| !self.bends(leg, sign)).unwrap_or(count)
    }

    /// The first leg of the next turn that leaves the heading held after so many.
    fn turn_begins(&self, flown: usize) -> Option<usize> {
        let off = |leg: usize| self.turned[leg + 1] - self.turned[flown];
        let leaves =
            (flown..self.segments.len()).find(|&leg| off(leg).abs() > self.tolerance_deg)?;
        let before = (flown..leaves).rev().take_while(|&leg| self.bends(leg, off(leaves).signum()));
        Some(before.last().unwrap_or(leaves))
    }

    /// The hazard whose edge some legs bend round.
    fn edge(&self, first: usize, end: usize) -> Option<HazardId> {
        let scale = Terrain::new(&self.now).scale;
        let is_at_waypoint = self.reached[first.saturating_sub(1)]
            != self.reached[(end + 1).min(self.segments.len())];
        let within_km = scale.keep_km * 1.5 + if is_at_waypoint { 0.0 } else { scale.radius_km };
        let closest = self.now.assess(&self.segments[first..end]).closest()?;
        (closest.km < within_km).then_some(closest.hazard)
    }

    fn purpose(
        &self,
        decision: &Decision,
        (opening, end): (usize, usize),
        followed: Option<HazardId>,
    ) -> Purpose {
        let passing = decision.passing.as_ref().filter(|_| self.reached[opening] == 0);
        let names = passing.map_or(&[][..], |it| &it.names);
        match (passing.map(|it| it.choice), names, followed) {
            _ if decision.source == Source::Guard && decision.blocked.is_some() => Purpose::Waiting,
            (Some(Choice::Through), [a, b], _) => Purpose::Between((a.clone(), b.clone())),
            (Some(Choice::Through), [name], _) => Purpose::Through(name.clone()),
            (_, [name, ..], _) => Purpose::Round(name.clone()),
            (.., Some(hazard)) if self.reached[opening] == 0 => {
                Purpose::Round(self.now.hazards.name(hazard).into())
            }
            _ => {
                let next = self.now.route.get(self.reached[end]).or(self.now.route.last());
                let via = self.now.route.first().filter(|&first| Some(first) != next);
                let via = via.map(|it| format!(" via {}", it.name)).unwrap_or_default();
                next.map_or(Purpose::Unstated, |it| Purpose::For(format!("{}{via}", it.name)))
            }
        }
    }

    /// Whether so many legs meet no hazard, and stay as near the route as a turn between its legs needs.
    fn keep_to_route(&self, count: usize, from: Point) -> bool {
        let aircraft = self.now.aircraft;
        let ahead = &self.now.route[..self.now.route.len().min(self.reached[count] + 1)];
        let slack_km = ahead.iter().map(|it| it.radius_km).fold(aircraft.step_km(), f64::max);
        let places = [from].into_iter().chain(ahead.iter().map(|it| it.position)).collect_vec();
        let is_near = |point: Point| {
            let mut gaps = places
                .iter()
                .tuple_windows()
                .map(|(&a, &b)| nearest_on_edge(point, a, b).distance(point));
            gaps.any(|km| km <= 2.0 * aircraft.turn_radius_km() + slack_km)
        };
        let segments = &self.segments[..count];
        segments.iter().all(|it| is_near(it.curve.point_at(1.0)))
            && self.now.assess(segments).visits.is_empty()
    }
}

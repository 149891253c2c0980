//! What a pilot decides on, and what legs from there achieve and cost.

use super::assessment::{Assessment, assess};
use super::hazards::Snapshot;
use super::trajectory::{Segment, Trajectory};
use super::{Aircraft, Curve, Point, Pose, Restrictions, Turn};

/// A flight is given this many times as long as its way needs.
pub const TIME_ALLOWED: f64 = 5.0;

/// A place to reach.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Waypoint {
    /// What the console calls it in a sentence: `the target`, `waypoint 2` or its own name.
    pub name: String,
    pub position: Point,
    /// It is reached when the track first comes this close.
    pub radius_km: f64,
    /// The airspeed of the legs that make for it, if that is not the usual one.
    pub speed_mps: Option<f64>,
}

impl Waypoint {
    pub fn new(name: impl Into<String>, position: Point, radius_km: f64) -> Self {
        Self { name: name.into(), position, radius_km, speed_mps: None }
    }
}

/// An aircraft at a turn point, with what it has still to reach and what it must avoid.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub aircraft: Aircraft,
    pub pose: Pose,
    /// The waypoints not yet reached, in order. Empty once it has arrived.
    pub route: &'a [Waypoint],
    /// The hazards, and the mission time.
    pub hazards: Snapshot<'a>,
    pub restrictions: &'a Restrictions,
}

/// A leg as a pilot foresees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictedLeg {
    /// The whole leg's turn, within the aircraft's limit.
    pub turn: Turn,
    /// The part flown. Only the last waypoint cuts a leg short.
    pub segment: Segment,
    /// How many waypoints it reaches.
    pub reached: usize,
}

/// The share of a curve at which it reaches each of the next waypoints, in order.
pub fn arrivals(route: &[Waypoint], curve: Curve) -> impl Iterator<Item = f64> {
    route.iter().scan(0.0, move |share: &mut f64, waypoint| {
        let spans = curve.spans_within(waypoint.position, waypoint.radius_km);
        *share = spans.iter().find(|span| span.to >= *share)?.from.max(*share);
        Some(*share)
    })
}

impl<'a> Situation<'a> {
    /// Flies one step with this turn, cut down to the aircraft's limit.
    pub fn fly(&self, turn: Turn) -> PredictedLeg {
        let (curve, from_s) = (self.aircraft.curve(self.pose, turn), self.hazards.time_s);
        let (reached, last_share) =
            arrivals(self.route, curve).fold((0, 0.0), |(count, _), share| (count + 1, share));
        let share = if reached == self.route.len() { last_share } else { 1.0 };
        let to_s = from_s + share * self.aircraft.step_s * self.slowness(&curve);
        let segment = Segment { from_s, to_s, curve: curve.part(0.0, share) };
        PredictedLeg { turn: curve.turn(), segment, reached }
    }

    /// [`Aircraft::slowness`] for a curve on the way to the next waypoint.
    pub fn slowness(&self, curve: &Curve) -> f64 {
        let airspeed_mps = self.route.first().and_then(|next| next.speed_mps);
        if self.hazards.wind.is_still() && self.aircraft.lift.is_none() {
            return airspeed_mps.map_or(1.0, |mps| self.aircraft.speed_mps / mps);
        }
        let arc = (curve.start().heading.direction(), curve.turn().radians(), curve.length_km());
        self.aircraft.slowness(self.hazards.wind, airspeed_mps, arc)
    }

    /// The time taken to fly straight to a place, on the way to the next waypoint.
    pub fn seconds_to(&self, place: Point) -> f64 {
        let line = Curve::straight(self.pose.position, place);
        self.aircraft.seconds_for(line.length_km()) * self.slowness(&line)
    }

    /// The time that the rest of the route takes along its straight lines.
    pub fn straight_s(&self) -> f64 {
        let mut at = *self;
        (0..self.route.len()).fold(0.0, |sum, next| {
            at.route = &self.route[next..];
            let seconds = at.seconds_to(at.route[0].position);
            at.pose.position = at.route[0].position;
            sum + seconds
        })
    }

    /// Curves flown one after another from now, on the way to the next waypoint.
    pub fn trajectory(&self, curves: impl IntoIterator<Item = Curve>) -> Trajectory {
        let timed = curves.into_iter().scan(self.hazards.time_s, |time_s, curve| {
            let to_s =
                *time_s + self.aircraft.seconds_for(curve.length_km()) * self.slowness(&curve);
            Some(Segment { from_s: std::mem::replace(time_s, to_s), to_s, curve })
        });
        timed.collect()
    }

    /// The situation at the end of a leg flown from this one.
    pub fn after(&self, leg: &PredictedLeg) -> Self {
        Self {
            pose: leg.segment.curve.end(),
            route: self.route.get(leg.reached..).unwrap_or_default(),
            hazards: self.hazards.environment.at(leg.segment.to_s),
            ..*self
        }
    }

    /// Flies leg after leg, until it arrives or `steer` has no turn. Each comes with where it began.
    pub fn fly_by(
        mut self,
        mut steer: impl FnMut(&Self) -> Option<Turn>,
    ) -> impl Iterator<Item = (Self, PredictedLeg)> {
        std::iter::from_fn(move || {
            let (from, leg) = (self, self.fly((!self.arrived()).then(|| steer(&self))??));
            self = from.after(&leg);
            Some((from, leg))
        })
    }

    /// Flies some turns, until they end or it arrives.
    pub fn fly_turns(
        self,
        turns: impl IntoIterator<Item = Turn>,
    ) -> impl Iterator<Item = (Self, PredictedLeg)> {
        let mut turns = turns.into_iter();
        self.fly_by(move |_| turns.next())
    }

    /// Assesses a trajectory in its environment and its steps.
    pub fn assess<'b>(&self, trajectory: &'b [Segment]) -> Assessment<'b>
    where
        'a: 'b,
    {
        assess(trajectory, self.hazards.environment, self.aircraft.step_s)
    }

    /// Whether the last waypoint has been reached.
    pub fn arrived(&self) -> bool {
        self.route.is_empty()
    }

    /// The least steps that a flight from here is given: 60, or five times the route's straight time.
    pub fn step_limit(&self) -> usize {
        ((TIME_ALLOWED * self.straight_s() / self.aircraft.step_s).ceil() as usize).max(60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Environment, Threat};

    fn fly_north(waypoints_km: &[f64], threats: Vec<Threat>) -> (usize, f64) {
        let waypoint = |&km| Waypoint {
            name: String::new(),
            position: Point::Y * km,
            radius_km: 1.0,
            speed_mps: None,
        };
        let route: Vec<_> = waypoints_km.iter().map(waypoint).collect();
        let (aircraft, environment) = (Aircraft::default(), Environment::new(threats, vec![]));
        let now = Situation {
            aircraft,
            pose: Pose::default(),
            route: &route,
            hazards: environment.at(0.0),
            restrictions: Restrictions::DEFAULT,
        };
        let leg = now.fly(Turn::NONE);
        (leg.reached, now.assess(&[leg.segment]).cost().steps)
    }

    #[test]
    fn only_the_last_waypoint_cuts_a_leg_short() {
        assert_eq!(fly_north(&[5.0, 14.5], vec![]), (2, 0.5));
        assert_eq!(fly_north(&[14.5, 5.0], vec![]), (1, 1.0));
    }

    #[test]
    fn a_step_at_half_depth_on_average_costs_half_the_risk() {
        let (_, cost) = fly_north(&[300.0], vec![Threat::new("", Point::new(0.0, 27.0), 27.0)]);
        assert!((cost - 7.5).abs() < 1e-9);
    }
}

//! What a pilot decides on, and what one leg from there achieves and costs.

use serde::{Deserialize, Serialize};

use super::{Aircraft, Field, Leg, Point, Pose, Turn};

/// A place to reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// What the console calls it in a sentence: `the target`, `waypoint 2` or its own name.
    pub name: String,
    /// Its centre.
    #[serde(rename = "position_km")]
    pub position: Point,
    /// It is reached when the track first comes this close.
    pub radius_km: f64,
}

/// An aircraft at a turn point, with what it has still to reach and what it must avoid.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// Its performance.
    pub aircraft: Aircraft,
    /// Where it is.
    pub pose: Pose,
    /// The waypoints not yet reached, in order. Empty once it has arrived.
    pub route: &'a [Waypoint],
    /// The threats and zones.
    pub field: &'a Field,
}

/// The result of flying a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flown {
    /// The part flown. Only the last waypoint cuts a leg short.
    pub leg: Leg,
    /// How many waypoints it reached.
    pub reached: usize,
    /// Its duration in steps.
    pub steps: f64,
    /// Risk times the time integral, in steps, of depth inside threats.
    pub risk: f64,
    /// Steps spent on the wrong side of zones.
    pub breach_steps: f64,
}

impl Flown {
    /// Time plus risk: the paper's equation 29, made continuous.
    pub fn cost(&self) -> f64 {
        self.steps + self.risk
    }
}

impl<'a> Situation<'a> {
    /// Flies one step with this turn, cut down to the aircraft's limit.
    pub fn fly(&self, turn: Turn) -> Flown {
        self.fly_leg(self.aircraft.leg(self.pose, turn))
    }

    /// Flies any leg, or part of one, against this route and field.
    pub fn fly_leg(&self, leg: Leg) -> Flown {
        let (reached, last_share) =
            self.arrivals(leg).fold((0, 0.0), |(count, _), share| (count + 1, share));
        let leg = if reached == self.route.len() { leg.part(0.0, last_share) } else { leg };
        let step_km = self.aircraft.step_km();
        Flown {
            leg,
            reached,
            steps: leg.length_km() / step_km,
            risk: self.field.risk_km(&leg) / step_km,
            breach_steps: self.field.breach_km(&leg) / step_km,
        }
    }

    /// The share of a leg at which it reaches each of the next waypoints, in order.
    pub fn arrivals(&self, leg: Leg) -> impl Iterator<Item = f64> + 'a {
        self.route.iter().scan(0.0, move |share: &mut f64, waypoint| {
            let spans = leg.spans_within(waypoint.position, waypoint.radius_km);
            *share = spans.iter().find(|span| span.to >= *share)?.from.max(*share);
            Some(*share)
        })
    }

    /// The situation at the end of a leg flown from this one.
    pub fn after(&self, flown: &Flown) -> Self {
        Self {
            pose: flown.leg.end(),
            route: self.route.get(flown.reached..).unwrap_or_default(),
            ..*self
        }
    }

    /// Whether the last waypoint has been reached.
    pub fn arrived(&self) -> bool {
        self.route.is_empty()
    }

    /// The steps after which a flight from here is given up: 60, or five times the route's straight length.
    pub fn step_limit(&self) -> usize {
        let (km, _) = (self.route.iter()).fold((0.0, self.pose.position), |(km, from), to| {
            (km + from.distance(to.position), to.position)
        });
        ((5.0 * km / self.aircraft.step_km()).ceil() as usize).max(60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Threat;

    fn waypoint(north_km: f64) -> Waypoint {
        Waypoint { name: String::new(), position: Point::new(0.0, north_km), radius_km: 1.0 }
    }

    fn fly_north(route: &[Waypoint], field: &Field) -> Flown {
        Situation { aircraft: Aircraft::default(), pose: Pose::default(), route, field }
            .fly(Turn::NONE)
    }

    #[test]
    fn only_the_last_waypoint_cuts_a_leg_short() {
        let flown = fly_north(&[waypoint(5.0), waypoint(14.5)], &Field::default());
        assert_eq!((flown.reached, flown.steps), (2, 0.5));
        let flown = fly_north(&[waypoint(14.5), waypoint(5.0)], &Field::default());
        assert_eq!((flown.reached, flown.steps), (1, 1.0));
    }

    #[test]
    fn a_step_at_half_depth_on_average_costs_half_the_risk() {
        let field = Field::new(vec![Threat::new("", Point::new(0.0, 27.0), 27.0)], vec![]);
        assert!((fly_north(&[waypoint(300.0)], &field).cost() - 7.5).abs() < 1e-9);
    }
}

//! The paper's model (equations 29 to 42), in steps, with the aircraft at the origin flying along +y.

use std::f64::consts::TAU;

use itertools::Itertools;

use crate::milp::Plan;
use crate::world::{Heading, Point, Situation, ThreatAt, Turn, Waypoint};

/// Equation 30 and 31: the velocity at the start.
pub const FIRST_VELOCITY: Point = Point::Y;
/// γ of equation 29, 0.001 for each m/s², in the paper's own step of 90 s at 300 m/s.
pub const EFFORT: f64 = 0.001 * 300.0 / 90.0;
/// How far a solver's answer may break a limit and still pass the check.
pub const TOLERANCE: f64 = 1e-5;
/// The steps of the horizon that are kept for turning round.
const TURNING_STEPS: f64 = 4.0;

/// A threat, as the hexagon round it.
#[derive(Clone)]
pub struct Hexagon {
    pub centre: Point,
    pub radius: f64,
    /// ε of equation 29: the cost of a step's length of intrusion, for one step.
    pub weight: f64,
}

/// One planning problem.
#[derive(Clone)]
pub struct Instance {
    pub horizon: usize,
    pub target: Point,
    /// D_T of equation 36: half the side of a square inside the waypoint's circle.
    pub arrival: f64,
    pub threats: Vec<Hexagon>,
    /// Equation 35, as a 16-sided polygon.
    pub speed: Polygon,
    /// Equation 34, as an octagon. Its radius makes the hardest turn the aircraft's own.
    pub acceleration: Polygon,
    /// The outward normals of a hexagon's faces, equation 41.
    pub faces: [Point; 6],
    pub max_turn: Turn,
}

/// A regular polygon inside a circle, with a corner dead ahead.
#[derive(Clone)]
pub struct Polygon {
    pub corners: Vec<Point>,
    /// One a face, scaled so that the face is where the dot product is 1.
    pub normals: Vec<Point>,
    pub radius: f64,
}

impl Polygon {
    fn new(sides: u32, radius: f64) -> Self {
        let spoke = |side: f64| Point::from_angle(TAU * side / f64::from(sides));
        let apothem = radius * spoke(0.5).x;
        Self {
            corners: (0..sides).map(|side| spoke(f64::from(side)) * radius).collect(),
            normals: (0..sides).map(|side| spoke(f64::from(side) + 0.5) / apothem).collect(),
            radius,
        }
    }

    /// The face that a point is furthest out by, and how far out: 1 is on the face.
    pub fn gauge(&self, point: Point) -> (Point, f64) {
        let gauges = self.normals.iter().map(|&normal| (normal, normal.dot(point)));
        gauges.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }
}

/// Equations 32 and 33: the next position and velocity along one axis, or both. They serve numbers
/// and the solvers' expressions alike.
pub fn advance<T>((position, velocity): (T, T), acceleration: T) -> (T, T)
where
    T: Clone + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
{
    (position + velocity.clone() + acceleration.clone() * 0.5, velocity + acceleration)
}

/// The position and velocity after each step.
pub fn states(accelerations: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    accelerations.iter().scan((Point::ZERO, FIRST_VELOCITY), |state, &acceleration| {
        *state = advance(*state, acceleration);
        Some(*state)
    })
}

impl Instance {
    pub fn new(situation: &Situation, waypoint: &Waypoint, horizon: usize) -> Self {
        let Situation { aircraft, pose, hazards, .. } = *situation;
        let (step_km, ahead) = (aircraft.step_km(), pose.heading.direction());
        let local = |point: Point| {
            let offset = (point - pose.position) / step_km;
            Point::new(offset.perp_dot(ahead), offset.dot(ahead))
        };
        let push = aircraft.max_turn.radians().min(TAU / 4.0).sin();
        let range = |centre: Point| centre.distance_squared(pose.position);
        let nearest =
            hazards.threats().k_smallest_by(2, |a, b| range(a.centre).total_cmp(&range(b.centre)));
        let hexagon = |threat: ThreatAt| Hexagon {
            centre: local(threat.centre),
            radius: threat.radius_km / step_km,
            weight: threat.risk * step_km / threat.radius_km,
        };
        let reach = (horizon as f64 - TURNING_STEPS).max(1.0);
        Self {
            // An aircraft less agile than the paper's needs longer to turn round.
            horizon: horizon.max((reach + 3.5 / push).min(100.0) as usize),
            target: local(waypoint.position).clamp_length_max(reach),
            arrival: 0.7 * waypoint.radius_km / step_km,
            threats: nearest.map(hexagon).collect(),
            speed: Polygon::new(16, 1.0),
            acceleration: Polygon::new(8, push),
            faces: [0, 1, 2, 3, 4, 5].map(|face| Point::from_angle(TAU * f64::from(face) / 6.0)),
            max_turn: aircraft.max_turn,
        }
    }

    /// c(k, s) of equation 37: how far a point is inside a hexagon.
    pub fn intrusion(&self, threat: &Hexagon, point: Point) -> f64 {
        let out = self.faces.iter().map(|face| face.dot(point - threat.centre));
        (threat.radius - out.fold(f64::MIN, f64::max)).max(0.0)
    }

    /// Equation 29 for these accelerations, if they keep to equations 34 to 36. No solver has a
    /// part in this check.
    pub fn objective(&self, accelerations: &[Point]) -> Option<f64> {
        let (mut cost, mut end) = (0.0, Point::ZERO);
        for (&acceleration, (position, velocity)) in accelerations.iter().zip(states(accelerations))
        {
            let push = self.acceleration.gauge(acceleration).1;
            if push.max(self.speed.gauge(velocity).1) > 1.0 + TOLERANCE {
                return None;
            }
            let risk = self.threats.iter().map(|t| t.weight * self.intrusion(t, position));
            cost += 1.0 + EFFORT * push * self.acceleration.radius + risk.sum::<f64>();
            end = position;
        }
        ((end - self.target).abs().max_element() <= self.arrival + TOLERANCE).then_some(cost)
    }

    /// The plan that flies these accelerations: equations 43 and 44, with right turns positive.
    pub fn plan(
        &self,
        accelerations: &[Point],
        objective: f64,
        proven: bool,
        nodes: usize,
    ) -> Plan {
        let mut heading = Heading::default();
        let turn = |(_, velocity): (Point, Point)| {
            let stopped = velocity.length() < TOLERANCE;
            let wanted = if stopped { heading } else { Heading::of(velocity) };
            let turn = (wanted - heading).limited(self.max_turn);
            heading = heading + turn;
            turn
        };
        Plan::new(states(accelerations).map(turn), objective, proven, nodes)
    }
}

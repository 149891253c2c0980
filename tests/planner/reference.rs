//! Seeded fields, and a brute-force route through one that shares nothing with the planner.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wilco::world::{
    Aircraft, Environment, Point, Pose, Restrictions, Situation, Threat, Turn, Waypoint,
};

/// One flight's setting.
pub struct Case {
    pub aircraft: Aircraft,
    pub start: Pose,
    pub route: Vec<Waypoint>,
    pub field: Environment,
}

/// The paper's problem.
static NO_STANDOFF: Restrictions =
    Restrictions { standoff_km: Some(0.0), tracking_km: 0.0, guard: true, bindings: Vec::new() };

impl Case {
    /// The paper's jet among threats given as east, north and radius in km.
    pub fn new(start: Pose, target: [f64; 2], threats: &[[f64; 3]]) -> Self {
        let threat = |&[x, y, radius]: &[f64; 3]| Threat::new("SAM", Point::new(x, y), radius);
        Self {
            aircraft: Aircraft::default(),
            start,
            route: vec![Waypoint {
                name: "it".into(),
                position: target.into(),
                radius_km: 10.0,
                speed_mps: None,
            }],
            field: Environment::new(threats.iter().map(threat).collect(), Vec::new()),
        }
    }

    /// Overlapping 65 km threats between a start and a target 300 km north.
    pub fn crowded(seed: u64, threats: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let start = Pose::new(rng.random_range(-150.0..150.0), 0.0, 0.0);
        let mut threat = |_| [rng.random_range(-150.0..150.0), rng.random_range(75.0..225.0), 65.0];
        Self::new(start, [0.0, 300.0], &(0..threats).map(&mut threat).collect::<Vec<_>>())
    }

    /// Any heading and range, with threats of any size anywhere, over the start and the target too.
    pub fn wild(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (start, north) =
            (Pose::new(0.0, 0.0, rng.random_range(0.0..360.0)), rng.random_range(15.0..380.0));
        let threats: Vec<_> = (0..rng.random_range(2..=10))
            .map(|_| {
                [(-150.0..150.0), (-40.0..north + 40.0), (13.5..81.0)].map(|r| rng.random_range(r))
            })
            .collect();
        Self::new(start, [0.0, north], &threats)
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation {
            aircraft: self.aircraft,
            pose: self.start,
            route: &self.route,
            hazards: self.field.at(0.0),
            restrictions: &NO_STANDOFF,
        }
    }
}

/// The least cost found, if it is below `ceiling`, by trying 13 turns from every state reached, step
/// by step, and then nudging the best route's headings one at a time.
pub fn brute_force(start: Situation, ceiling: f64) -> f64 {
    let (target, step_km) = (&start.route[0], start.aircraft.step_km());
    let to_go = |now: &Situation| {
        (now.pose.position.distance(target.position) - target.radius_km) / step_km
    };
    let (mut layer, mut best) = (vec![(0.0, start, Vec::new())], (ceiling, Vec::new()));
    let mut seen = BTreeMap::new();
    while !layer.is_empty() {
        let mut next = BTreeMap::new();
        for (cost, now, turns) in &layer {
            for sixth in -6..=6 {
                let turn = start.aircraft.max_turn * (f64::from(sixth) / 6.0);
                let flown = now.fly(turn);
                let (cost, after) =
                    (cost + now.assess(&[flown.segment]).cost().steps, now.after(&flown));
                let route = || [turns.as_slice(), &[turn]].concat();
                if after.arrived() && cost < best.0 {
                    best = (cost, route());
                }
                if after.arrived() || cost + to_go(&after) >= best.0 {
                    continue;
                }
                let place = (after.pose.position / step_km * 5.0).round();
                let cell =
                    (place.x as i32, place.y as i32, (after.pose.heading.degrees() / 15.0) as i32);
                let least = seen.entry(cell).or_insert(f64::INFINITY);
                if cost + to_go(&after) < *least {
                    *least = cost + to_go(&after);
                    next.insert(cell, (cost, after, route()));
                }
            }
        }
        layer = next.into_values().collect();
    }
    nudge(start, best)
}

fn nudge(start: Situation, (mut least, mut turns): (f64, Vec<Turn>)) -> f64 {
    let cost = |turns: &[Turn]| {
        let (mut now, mut cost) = (start, 0.0);
        for &turn in turns {
            let flown = now.fly(turn);
            (now, cost) = (now.after(&flown), cost + now.assess(&[flown.segment]).cost().steps);
        }
        if now.arrived() { cost } else { f64::INFINITY }
    };
    // One turn; one heading; and one position, leaving the rest of the route where it was.
    let shapes: [&[f64]; 4] = [&[1.0], &[1.0, -1.0], &[1.0, -2.0, 1.0], &[1.0, -1.0, -1.0, 1.0]];
    let mut size = 4.0;
    while size > 0.05 {
        let before = least;
        for (first, shape, side) in itertools::iproduct!(0..turns.len(), shapes, [size, -size]) {
            let mut tried = turns.clone();
            for (turn, share) in tried[first..].iter_mut().zip(shape) {
                *turn = (*turn + Turn::from_degrees(side * share)).limited(start.aircraft.max_turn);
            }
            if cost(&tried) < least {
                (least, turns) = (cost(&tried), tried);
            }
        }
        if before - least < 1e-4 {
            size /= 2.0;
        }
    }
    least
}

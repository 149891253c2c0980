//! Seeded threat fields for the paper's jet, to train on and to test with.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::world::{
    Aircraft, Environment, Heading, Keep, Point, Pose, Restrictions, Shape, Situation, Threat,
    Waypoint, Zone,
};

/// A kind of field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// So many 65 km threats in the paper's 400 by 300 km region, from one of its four starts (section 7.2).
    Paper(usize),
    /// Ten threats of 15 to 75 km over a longer route, from any forward heading.
    Mixed,
    /// A few threats of 5 to 200 km close about, the target anywhere; either end may be inside one.
    Awkward,
    /// One 65 km threat on the line to the target, and a start close to that line (Fig. 11).
    CentreLine,
    /// Three waypoints, among a few threats of any risk and keep-out polygons, with the usual stand-off.
    Route,
}

/// A start, a target and a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub start: Pose,
    pub route: Vec<Waypoint>,
    pub environment: Environment,
    /// At first those of the paper's problem, which has no stand-off.
    pub restrictions: Restrictions,
}

impl Field {
    /// The paper's jet at `start`, bound for `target` past threats given as centre and radius.
    pub fn new(
        start: Pose,
        target: Point,
        threats: impl IntoIterator<Item = (Point, f64)>,
    ) -> Self {
        let threat =
            |(i, (centre, radius_km))| Threat::new(format!("SAM {}", i + 1), centre, radius_km);
        Self {
            start,
            route: vec![Waypoint {
                name: "the target".into(),
                position: target,
                radius_km: 10.0,
                speed_mps: None,
            }],
            environment: Environment::new(
                threats.into_iter().enumerate().map(threat).collect(),
                Vec::new(),
            ),
            restrictions: Restrictions { standoff_km: Some(0.0), ..Restrictions::DEFAULT.clone() },
        }
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation {
            aircraft: Aircraft::default(),
            pose: self.start,
            route: &self.route,
            hazards: self.environment.at(0.0),
            restrictions: &self.restrictions,
        }
    }
}

impl Family {
    /// One field of the endless series that a seed gives.
    pub fn field(self, seed: u64, index: u64) -> Field {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        self.draw(&mut random)
    }

    pub(super) fn draw(self, random: &mut ChaCha8Rng) -> Field {
        let mut between = |low: f64, high: f64| random.random_range(low..high);
        match self {
            Self::Paper(count) => {
                let start = Pose::new(-150.0 + 100.0 * between(0.0, 4.0).floor(), 0.0, 0.0);
                let threat = |_| (Point::new(between(-150.0, 150.0), between(80.0, 220.0)), 65.0);
                Field::new(start, Point::new(0.0, 300.0), (0..count).map(threat))
            }
            Self::Mixed => {
                let start = Pose::new(between(-200.0, 200.0), 0.0, between(-120.0, 120.0));
                let target = Point::new(between(-200.0, 200.0), between(280.0, 450.0));
                let threat = || {
                    (
                        Point::new(between(-220.0, 220.0), between(20.0, target.y)),
                        between(15.0, 75.0),
                    )
                };
                let clear = |&(centre, km): &(Point, f64)| {
                    centre.distance(start.position).min(centre.distance(target)) > km + 12.0
                };
                Field::new(start, target, std::iter::repeat_with(threat).filter(clear).take(10))
            }
            Self::CentreLine => {
                let start = Pose::new(30.0 * between(-1.0, 1.0).powi(3), 0.0, 0.0);
                Field::new(
                    start,
                    Point::new(0.0, 300.0),
                    [(Point::new(0.0, between(110.0, 190.0)), 65.0)],
                )
            }
            Self::Route => {
                let (mut place, mut heading, mut route) =
                    (Point::ZERO, between(-60.0, 60.0), Vec::new());
                let (mut threats, mut zones) = (Vec::new(), Vec::new());
                for number in 1..=3 {
                    let along = Heading::from_degrees(heading).direction() * between(70.0, 260.0);
                    let (centre, radius_km) = (
                        place + along * between(0.4, 0.6) + along.perp() * between(-0.2, 0.2),
                        between(0.08, 0.22) * along.length(),
                    );
                    let (first, count) = (between(0.0, 360.0), between(3.0, 6.0).floor());
                    let corner = |i| {
                        centre
                            + Heading::from_degrees(first + 360.0 * f64::from(i) / count)
                                .direction()
                                * radius_km
                    };
                    let (name, shape) = (
                        format!("Hazard {number}"),
                        Shape::Polygon((0..count as u32).map(corner).collect()),
                    );
                    match between(0.0, 3.0) {
                        ..1.0 => threats.push(Threat {
                            risk: 0.3 * 100f64.powf(between(0.0, 1.0)),
                            ..Threat::new(name, centre, radius_km)
                        }),
                        ..2.0 => zones.push(Zone { name, keep: Keep::Out, shape }),
                        _ => {}
                    }
                    (place, heading) = (place + along, heading + between(-170.0, 170.0));
                    route.push(Waypoint {
                        name: format!("waypoint {number}"),
                        position: place,
                        radius_km: 10.0,
                        speed_mps: None,
                    });
                }
                let (environment, restrictions) =
                    (Environment::new(threats, zones), Restrictions::DEFAULT.clone());
                Field { start: Pose::default(), route, environment, restrictions }
            }
            Self::Awkward => {
                let count = between(0.0, 5.0) as usize;
                let mut somewhere = |near: f64, far: f64| {
                    Heading::from_degrees(between(0.0, 360.0)).direction() * between(near, far)
                };
                let target = somewhere(15.0, 220.0);
                let places: Vec<_> =
                    (0..count).map(|_| target / 2.0 + somewhere(0.0, 130.0)).collect();
                Field::new(
                    Pose::default(),
                    target,
                    places.into_iter().map(|place| (place, 5.0 * 40f64.powf(between(0.0, 1.0)))),
                )
            }
        }
    }
}

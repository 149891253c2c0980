//! The discs that stand for an obstacle.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use geo::winding_order::{Winding, WindingOrder};
use geo::{LineString, Simplify};
use itertools::Itertools;

use crate::world::{HazardId, Keep, Point, Shape, Sweep, Zone, radians_between};

/// The sectors in which the risk on a rim is sampled.
pub const SECTORS: usize = 32;

/// What a line may have to go round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    Hazard(HazardId),
    /// A ban, by its place in the terrain.
    Ban(usize),
}

#[derive(Clone, Debug)]
pub struct Disc {
    pub hazard: Option<HazardId>,
    pub centre: Point,
    pub radius_km: f64,
    /// The risk at its centre, if it is a threat.
    pub risk: f64,
    /// For a corner, the directions in which its two edges leave it.
    pub edges: Option<[Point; 2]>,
    pub rim: OnceLock<Rim>,
    /// The exits found on it: anticlockwise, then clockwise.
    pub exits: [Vec<usize>; 2],
}

/// What lies on a disc's rim.
#[derive(Clone, Debug)]
pub struct Rim {
    /// No zone, curtain or ban comes near the part that a line may use.
    pub is_open: bool,
    /// The threats that cover some of it, and their risk from due west to each sector's end.
    pub threats: Vec<usize>,
    pub risk_km: Vec<f64>,
}

impl Disc {
    pub fn new(hazard: Option<HazardId>, centre: Point, radius_km: f64) -> Self {
        let (rim, exits) = Default::default();
        Self { hazard, centre, radius_km, risk: 0.0, edges: None, rim, exits }
    }

    /// The discs of a zone, kept at a distance. Its outline is first rid of detail under `grain_km`.
    pub fn of_zone(place: usize, zone: &Zone, margin_km: f64, grain_km: f64) -> Vec<Self> {
        let disc = |centre, km: f64| Self::new(Some(HazardId::Zone(place)), centre, km + margin_km);
        let corners = match (&zone.shape, zone.keep) {
            (&Shape::Circle { centre, radius_km }, Keep::Out) => {
                return vec![disc(centre, radius_km)];
            }
            (Shape::Circle { .. }, Keep::In) => return Vec::new(),
            (Shape::Polygon(corners), _) => corners,
        };
        let mut outline: LineString = corners.iter().map(|corner| corner.to_array()).collect();
        outline.close();
        let is_anticlockwise = outline.winding_order() != Some(WindingOrder::Clockwise);
        let outward = if is_anticlockwise == (zone.keep == Keep::Out) { 1.0 } else { -1.0 };
        let simple = outline.simplify(grain_km);
        let corners = simple.coords().skip(1).map(|it| Point::new(it.x, it.y)).collect_vec();
        let corner = |(&a, &b, &c): (&Point, &Point, &Point)| {
            let edges = [a, c].map(|end| (end - b).normalize_or_zero());
            // At a spike, simplifying may have swapped the two edges over.
            let juts = edges[1].perp_dot(edges[0]) * outward > 0.0 || edges[0].dot(edges[1]) >= 0.0;
            juts.then(|| Self { edges: Some(edges), ..disc(b, 0.0) })
        };
        corners.iter().cycle().tuple_windows().take(corners.len()).filter_map(corner).collect()
    }

    /// Whether a line may touch it where the rim faces this way.
    pub fn faces(&self, spoke: Point) -> bool {
        self.edges.is_none_or(|edges| edges.iter().all(|edge| edge.dot(spoke) <= 1e-9))
    }

    /// The part of its rim that a line may use, as the first spoke and the radians anticlockwise.
    pub fn usable(&self) -> (Point, f64) {
        let Some([a, b]) = self.edges else { return (Point::X, TAU) };
        let (first, last) = if a.perp_dot(b) >= 0.0 { (b, a) } else { (a, b) };
        (first.perp(), radians_between(first.perp(), -last.perp()).abs())
    }

    /// So many radians of its rim, anticlockwise if positive, from a spoke.
    pub fn arcs(&self, spoke: Point, radians: f64) -> impl Iterator<Item = Sweep> + use<> {
        let count = (radians.abs() / (TAU / 4.0)).ceil().max(1.0);
        let (turn, length_km) = (-radians / count, radians.abs() / count * self.radius_km);
        let from = self.centre + spoke * self.radius_km;
        let first = Sweep::new(from, spoke.perp() * radians.signum(), turn, length_km);
        let next = move |last: &Sweep| Some(Sweep::new(last.to, last.onward, turn, length_km));
        std::iter::successors(Some(first), next).take(count as usize)
    }
}

impl Rim {
    /// The risk between two angles, anticlockwise from east. They may be up to a lap apart.
    pub fn risk_between(&self, from: f64, to: f64) -> f64 {
        let Some(lap_km) = self.risk_km.last() else { return 0.0 };
        let until = |angle: f64| {
            let laps = angle / TAU + 0.5;
            let place = (laps - laps.floor()) * SECTORS as f64;
            let sector = (place as usize).min(SECTORS - 1);
            let (before, after) = (self.risk_km[sector], self.risk_km[sector + 1]);
            laps.floor() * lap_km + before + (after - before) * (place - sector as f64)
        };
        (until(to) - until(from)).abs()
    }
}

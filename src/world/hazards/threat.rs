//! Threats: circles of risk, which may move.

use itertools::Itertools;

use super::HazardId;
use crate::world::Point;

/// The most boxes by which a threat's path is indexed.
const MOST_BOXES: f64 = 12.0;

/// A circle of risk: a soft limit, which costs more the deeper and longer it is entered.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Threat {
    /// What the console calls it.
    pub name: String,
    /// Its centre, before any motion.
    pub centre: Point,
    pub radius_km: f64,
    /// The cost, in steps, of one step spent at its centre.
    pub risk: f64,
}

impl Threat {
    /// The paper's 0.2 per km of intrusion (equation 29), for its 65 km threats.
    pub const DEFAULT_RISK: f64 = 13.0;

    /// A threat of the default risk.
    pub fn new(name: impl Into<String>, centre: Point, radius_km: f64) -> Self {
        Self { name: name.into(), centre, radius_km, risk: Self::DEFAULT_RISK }
    }
}

/// A threat in an environment. It leaves its centre at `from_s`, and stops at `to_s`.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub threat: Threat,
    /// In kilometres a second.
    pub velocity: Point,
    pub from_s: f64,
    pub to_s: f64,
}

impl From<Threat> for Site {
    fn from(threat: Threat) -> Self {
        Self { threat, velocity: Point::ZERO, from_s: 0.0, to_s: 0.0 }
    }
}

impl Site {
    pub fn centre_at(&self, time_s: f64) -> Point {
        self.threat.centre + self.velocity * (time_s.min(self.to_s) - self.from_s).max(0.0)
    }

    /// The same threat, standing at a place.
    pub fn placed(&self, centre: Point) -> Self {
        Threat { centre, ..self.threat.clone() }.into()
    }

    /// The same threat, bound for a place between two mission times from wherever it then is.
    pub fn bound_for(&self, to: Point, from_s: f64, to_s: f64) -> Self {
        let from = self.centre_at(from_s);
        Self { velocity: (to - from) / (to_s - from_s), from_s, to_s, ..self.placed(from) }
    }

    /// Where it is when an aircraft that sets off from a place at a time can first reach it.
    pub fn met_from(&self, place: Point, time_s: f64, speed_kms: f64) -> Point {
        if self.to_s <= time_s {
            return self.centre_at(time_s);
        }
        // Each round brings the guess nearer, for any threat that is slower than the aircraft.
        (0..4).fold(self.centre_at(time_s), |centre, _| {
            self.centre_at(time_s + centre.distance(place) / speed_kms)
        })
    }

    pub fn moves_between(&self, from_s: f64, to_s: f64) -> bool {
        self.from_s < to_s && from_s < self.to_s
    }

    /// Boxes that together hold all the ground that it covers at any time: one, if it is still.
    pub fn boxes(&self) -> impl Iterator<Item = (Point, Point)> + use<> {
        let (from, to, radius_km) =
            (self.threat.centre, self.centre_at(self.to_s), self.threat.radius_km);
        let count = (from.distance(to) / (4.0 * radius_km)).ceil().clamp(1.0, MOST_BOXES);
        let places = (0..=count as u32).map(move |part| from.lerp(to, f64::from(part) / count));
        places
            .tuple_windows()
            .map(move |(a, b): (Point, Point)| (a.min(b) - radius_km, a.max(b) + radius_km))
    }
}

/// A threat at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThreatAt<'a> {
    pub id: HazardId,
    pub name: &'a str,
    pub centre: Point,
    pub radius_km: f64,
    pub risk: f64,
}

impl ThreatAt<'_> {
    /// The distance from a point to the edge, negative inside.
    pub fn clearance_km(&self, point: Point) -> f64 {
        point.distance(self.centre) - self.radius_km
    }

    /// A threat that stands where this one is.
    pub fn to_threat(self) -> Threat {
        Threat { risk: self.risk, ..Threat::new(self.name, self.centre, self.radius_km) }
    }
}

//! Threats and zones together, indexed so that a query costs what is near it.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::index::Index;
use super::{Keep, Leg, Point, Span, Zone};

/// A circle of risk: a soft limit, which costs more the deeper and longer it is entered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    /// What the console calls it.
    pub name: String,
    /// Its centre.
    #[serde(rename = "position_km")]
    pub centre: Point,
    /// Its radius.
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

    /// The distance from a point to the edge, negative inside.
    pub fn clearance_km(&self, point: Point) -> f64 {
        point.distance(self.centre) - self.radius_km
    }
}

/// Everything that there is to avoid.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Parts")]
pub struct Field {
    threats: Vec<Threat>,
    zones: Vec<Zone>,
    #[serde(skip)]
    threat_index: Index,
    #[serde(skip)]
    zone_index: Index,
    /// For each zone, its edges.
    #[serde(skip)]
    edge_indexes: Vec<Index>,
    #[serde(skip)]
    stamp: u64,
}

#[derive(Deserialize)]
struct Parts {
    threats: Vec<Threat>,
    zones: Vec<Zone>,
}

impl From<Parts> for Field {
    fn from(parts: Parts) -> Self {
        Self::new(parts.threats, parts.zones)
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.threats == other.threats && self.zones == other.zones
    }
}

impl Field {
    /// Indexes the threats and zones.
    pub fn new(threats: Vec<Threat>, zones: Vec<Zone>) -> Self {
        let threat_index =
            Index::new(threats.iter().map(|t| (t.centre - t.radius_km, t.centre + t.radius_km)));
        let zone_index = Index::new(zones.iter().map(|zone| match zone.keep {
            Keep::Out => zone.shape.bounds(),
            // A keep-in zone forbids all that is outside it, however far.
            Keep::In => (Point::splat(-1e12), Point::splat(1e12)),
        }));
        let edge_indexes = zones.iter().map(|zone| Index::new(zone.shape.edges())).collect();
        static BUILT: AtomicU64 = AtomicU64::new(1);
        Self {
            threats,
            zones,
            threat_index,
            zone_index,
            edge_indexes,
            stamp: BUILT.fetch_add(1, Ordering::Relaxed),
        }
    }

    /// A key for caches: fields with the same stamp are copies of one another.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// All threats, in the mission's order.
    pub fn threats(&self) -> &[Threat] {
        &self.threats
    }

    /// All zones, in the mission's order.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The threats whose edge is within `reach_km` of a point, with their places in [`Self::threats`].
    pub fn threats_near(
        &self,
        point: Point,
        reach_km: f64,
    ) -> impl Iterator<Item = (usize, &Threat)> {
        (self.threat_index.near(point, reach_km).map(|i| (i, &self.threats[i]))).filter(
            move |(_, threat)| {
                point.distance_squared(threat.centre) <= (threat.radius_km + reach_km).powi(2)
            },
        )
    }

    /// The zones that may forbid something within `reach_km` of a point, with their places in [`Self::zones`].
    pub fn zones_near(&self, point: Point, reach_km: f64) -> impl Iterator<Item = (usize, &Zone)> {
        self.zone_index.near(point, reach_km).map(|i| (i, &self.zones[i]))
    }

    /// The threat whose edge is nearest to a point, or that the point is deepest in.
    pub fn nearest_threat(&self, point: Point) -> Option<(usize, &Threat)> {
        let candidate = &self.threats[self.threat_index.any_close_to(point)?];
        self.threats_near(point, candidate.clearance_km(point).max(0.0) * (1.0 + 1e-9) + 1e-9)
            .min_by(|a, b| {
                a.1.clearance_km(point).total_cmp(&b.1.clearance_km(point)).then(a.0.cmp(&b.0))
            })
    }

    /// Risk times depth, summed over threats and integrated along a leg. Divided by the length of a
    /// step, this is the leg's risk cost.
    pub fn risk_km(&self, leg: &Leg) -> f64 {
        self.threats_near(leg.start().position, leg.length_km()).fold(0.0, |sum, (_, threat)| {
            sum + threat.risk * leg.depth_integral_km(threat.centre, threat.radius_km)
        })
    }

    /// [`Zone::breaches`] for one of [`Self::zones`], looking only at the edges that can matter.
    pub fn breaches(&self, zone: usize, leg: &Leg) -> Vec<Span> {
        let (Some(index), Some(zone)) = (self.edge_indexes.get(zone), self.zones.get(zone)) else {
            return Vec::new();
        };
        zone.breaches_among(leg, |a, b| {
            index.meeting(a, b).filter_map(|edge| zone.shape.edge(edge))
        })
    }

    /// The distance that a leg flies on the wrong side of zones, summed over them.
    pub fn breach_km(&self, leg: &Leg) -> f64 {
        let spans = self
            .zones_near(leg.start().position, leg.length_km())
            .flat_map(|(i, _)| self.breaches(i, leg));
        spans.fold(0.0, |sum, span| sum + span.to - span.from) * leg.length_km()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_a_full_scan_finds() {
        let threat = |i: u32| {
            Threat::new(
                "",
                Point::new((i * 37 % 101).into(), (i * 53 % 97).into()),
                (1 + i % 7).into(),
            )
        };
        let field = Field::new((0..200).map(threat).collect(), vec![]);
        for point in [Point::new(50.0, 50.0), Point::new(-300.0, 20.0), Point::new(13.5, 88.0)] {
            let clearances = || field.threats().iter().map(|threat| threat.clearance_km(point));
            assert_eq!(
                field.threats_near(point, 9.0).count(),
                clearances().filter(|&km| km <= 9.0).count()
            );
            assert_eq!(
                field.nearest_threat(point).map(|(_, t)| t.clearance_km(point)),
                clearances().reduce(f64::min)
            );
        }
    }
}

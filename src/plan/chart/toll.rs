//! What the pieces of a line cost, and what bars them.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, ControlFlow};

use super::disc::{Disc, Obstacle, Rim, SECTORS};
use crate::plan::tangent::depth_along_km;
use crate::plan::terrain::Terrain;
use crate::world::{Environment, HazardId, Point, Site, Sweep};

/// What a line costs, in an order: the pieces that give up the stand-off, then length and risk.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Toll {
    pub squeezes: u32,
    pub km: f64,
}

impl Toll {
    pub fn of(km: f64) -> Self {
        Self { squeezes: 0, km }
    }

    /// Sorts as it does, since no toll is negative.
    pub fn key(self) -> (u32, u64) {
        (self.squeezes, self.km.to_bits())
    }
}

impl Add for Toll {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { squeezes: self.squeezes + other.squeezes, km: self.km + other.km }
    }
}

/// The terrain as one stage meets it.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub terrain: &'a Terrain<'a>,
    pub waypoint: Point,
    /// The threats, all standing still.
    pub threats: &'a Environment,
    /// Whether lines may give up the stand-off.
    pub is_tight: bool,
}

impl Survey<'_> {
    pub fn discs(&self, obstacle: Obstacle) -> Vec<Disc> {
        let (Terrain { hazards, scale, bans, .. }, is_tight) = (self.terrain, self.is_tight);
        let spare_km = scale.spare_km();
        match obstacle {
            Obstacle::Ban(ban) => {
                vec![Disc::new(None, bans[ban], self.terrain.ban_km() + spare_km)]
            }
            Obstacle::Hazard(id @ HazardId::Threat(place)) => {
                Vec::from_iter(self.threats.site(place).map(|site| {
                    let (centre, radius_km) = self.circle(site);
                    Disc { risk: site.threat.risk, ..Disc::new(Some(id), centre, radius_km) }
                }))
            }
            Obstacle::Hazard(HazardId::Zone(place)) => {
                let thin = is_tight.then_some((scale.least_km, scale.least_km));
                let margins = [(scale.keep_km, spare_km)].into_iter().chain(thin);
                let zone = &hazards.zones()[place];
                margins
                    .flat_map(|(km, more)| Disc::of_zone(place, zone, km + more, more / 2.0))
                    .collect()
            }
        }
    }

    fn circle(&self, site: &Site) -> (Point, f64) {
        (site.threat.centre, site.threat.radius_km + self.terrain.scale.standoff_km)
    }

    /// What bars a sweep or, if lines may squeeze past, a zone whose stand-off it gives up.
    pub fn obstacle(&self, sweep: &Sweep) -> Result<Option<Obstacle>, Obstacle> {
        let (terrain, scale) = (self.terrain, &self.terrain.scale);
        let is_banned = |&ban: &Point| sweep.nearest(ban).distance(ban) < terrain.ban_km();
        let ban = terrain.bans.iter().position(is_banned).map(Obstacle::Ban);
        let mut squeezed = None;
        let zone = || {
            terrain.contacts(sweep, scale.keep_km, |contact| {
                let zone = HazardId::Zone(contact.zone);
                if contact.km < terrain.keep_km(&contact, None) {
                    if !self.is_tight || contact.km < scale.least_km {
                        return ControlFlow::Break(zone);
                    }
                    squeezed = Some(Obstacle::Hazard(zone));
                }
                ControlFlow::Continue(())
            })
        };
        let hazard = terrain.closed_side(sweep, self.waypoint).or_else(zone).map(Obstacle::Hazard);
        ban.or(hazard).map_or(Ok(squeezed), Err)
    }

    /// Visits the threats that a straight sweep enters, each with its risk in km.
    pub fn risks(&self, sweep: &Sweep, mut each: impl FnMut(HazardId, f64)) {
        self.threats.sites_along(sweep, self.terrain.scale.standoff_km, |place, site| {
            let (centre, radius_km) = self.circle(site);
            let cones = self.terrain.scale.cones(site.threat.radius_km);
            let depth_km: f64 =
                cones.map(|(km, share)| share * depth_along_km(sweep, centre, km)).sum();
            if depth_km > 1e-9 * radius_km {
                each(HazardId::Threat(place), site.threat.risk * depth_km);
            }
        });
    }

    pub fn rim<'d>(&self, disc: &'d Disc) -> &'d Rim {
        disc.rim.get_or_init(|| {
            let (spoke, radians) = disc.usable();
            let is_open = disc.arcs(spoke, radians).all(|arc| self.obstacle(&arc) == Ok(None));
            let (mut threats, mut rates) = (Vec::new(), [0.0; SECTORS]);
            let reach_km = disc.radius_km + self.terrain.scale.standoff_km;
            let here = Sweep::straight(disc.centre, disc.centre);
            self.threats.sites_along(&here, reach_km, |place, site| {
                let (centre, radius_km) = self.circle(site);
                let covers = (centre.distance(disc.centre) - disc.radius_km).abs() < radius_km;
                if covers && disc.hazard != Some(HazardId::Threat(place)) {
                    threats.push(place);
                    let sector = Point::from_angle(TAU / SECTORS as f64);
                    let mut spoke = Point::from_angle(PI / SECTORS as f64) * -disc.radius_km;
                    for rate in &mut rates {
                        let (range_km, cones) = (
                            centre.distance(disc.centre + spoke),
                            self.terrain.scale.cones(site.threat.radius_km),
                        );
                        let depth: f64 =
                            cones.map(|(km, share)| share * (1.0 - range_km / km).max(0.0)).sum();
                        (*rate, spoke) = (*rate + site.threat.risk * depth, sector.rotate(spoke));
                    }
                }
            });
            let sums = [0.0].into_iter().chain(rates).scan(0.0, |sum, rate| {
                *sum += rate * TAU * disc.radius_km / SECTORS as f64;
                Some(*sum)
            });
            let risk_km = if threats.is_empty() { Vec::new() } else { sums.collect() };
            Rim { is_open, threats, risk_km }
        })
    }
}

//! Threats and zones together, indexed so that a query or a change costs what is near it.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ops::{ControlFlow, Deref};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::identity::Hazard;
use super::index::Index;
use super::threat::{Site, ThreatAt};
use super::{HazardId, Keep, Shape, Threat, Zone};
use crate::world::{Curve, Point, Span, Sweep, Wind};

/// Everything that there is to avoid, at any time, and the wind.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// By identity. One that is gone keeps its place.
    sites: Vec<Option<Site>>,
    places: OnceLock<HashMap<String, usize>>,
    site_index: Index,
    zones: Arc<Zones>,
    pub wind: Wind,
    /// The mission time after which nothing moves.
    still_from_s: f64,
    stamp: u64,
}

#[derive(Debug, Default)]
struct Zones {
    all: Vec<Zone>,
    index: Index,
    /// For each zone, its edges. A flight comes near few of a country's zones, so each waits for use.
    edges: Vec<OnceLock<Index>>,
}

impl Zones {
    fn edges(&self, zone: usize) -> &Index {
        self.edges[zone].get_or_init(|| Index::new(self.all[zone].shape.edges()))
    }
}

/// Where a sweep comes nearest to a circular zone, or to one edge of a polygon.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub zone: usize,
    /// Zero where it crosses.
    pub km: f64,
    /// The place on the sweep, and the direction in which the distance grows.
    pub at: Point,
    pub away: Point,
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        self.sites == other.sites && self.wind == other.wind && self.zones.all == other.zones.all
    }
}

fn new_stamp() -> u64 {
    static STAMPED: AtomicU64 = AtomicU64::new(1);
    STAMPED.fetch_add(1, Ordering::Relaxed)
}

impl Environment {
    /// Indexes some still threats, and zones.
    pub fn new(threats: Vec<Threat>, zones: Vec<Zone>) -> Self {
        let sites: Vec<_> = threats.into_iter().map(|threat| Some(threat.into())).collect();
        let index = Index::new(zones.iter().map(|zone| match zone.keep {
            Keep::Out => zone.shape.bounds(),
            // A keep-in zone forbids all that is outside it, however far.
            Keep::In => (Point::splat(-1e9), Point::splat(1e9)),
        }));
        let edges = vec![OnceLock::new(); zones.len()];
        let site_index = Index::new(sites.iter().flatten().flat_map(Site::boxes));
        let zones = Arc::new(Zones { all: zones, index, edges });
        Self { sites, site_index, zones, stamp: new_stamp(), ..Self::default() }
    }

    /// The same hazards, but with each threat standing as it is given.
    pub fn standing(&self, threat: impl Fn(&Site) -> Threat) -> Self {
        let sites: Vec<_> =
            self.sites.iter().map(|site| site.as_ref().map(|it| Site::from(threat(it)))).collect();
        let boxes = sites
            .iter()
            .enumerate()
            .filter_map(|(place, site)| Some((place, site.as_ref()?.boxes().next()?)));
        let site_index = Index::of(boxes);
        Self {
            sites,
            site_index,
            wind: self.wind,
            zones: self.zones.clone(),
            stamp: new_stamp(),
            ..Self::default()
        }
    }

    pub fn set_wind(&mut self, wind: Wind) {
        (self.wind, self.stamp) = (wind, new_stamp());
    }

    /// The hazards as they stand at a mission time.
    pub fn at(&self, time_s: f64) -> Snapshot<'_> {
        Snapshot { environment: self, time_s }
    }

    /// Changes, adds or removes the threat of a name, which keeps its identity throughout.
    pub fn edit(&mut self, name: &str, edit: impl FnOnce(Option<Site>) -> Option<Site>) {
        let place = self.place_of(name).unwrap_or_else(|| {
            self.places.get_mut().and_then(|places| places.insert(name.into(), self.sites.len()));
            self.sites.push(None);
            self.sites.len() - 1
        });
        let old = self.sites[place].take();
        let (old_boxes, new) = (old.as_ref().map(Site::boxes), edit(old));
        self.site_index.replace(
            place,
            old_boxes.into_iter().flatten(),
            new.iter().flat_map(Site::boxes),
        );
        self.still_from_s = self.still_from_s.max(new.as_ref().map_or(0.0, |site| site.to_s));
        (self.sites[place], self.stamp) = (new, new_stamp());
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let named =
            || self.sites().map(|(place, site)| (site.threat.name.clone(), place)).collect();
        self.places.get_or_init(named).get(name).copied()
    }

    /// A key for caches: environments with the same stamp are copies of one another.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn site_named(&self, name: &str) -> Option<&Site> {
        self.site(self.place_of(name)?)
    }

    /// The hazard that goes by a name.
    pub fn named(&self, name: &str) -> Option<HazardId> {
        let threat = self.place_of(name).filter(|&place| self.site(place).is_some());
        let zone = || self.zones().iter().position(|zone| zone.name == name).map(HazardId::Zone);
        threat.map(HazardId::Threat).or_else(zone)
    }

    /// Whether any threat moves after a mission time.
    pub fn moves_after(&self, time_s: f64) -> bool {
        time_s < self.still_from_s
    }

    /// What the console calls a hazard.
    pub fn name(&self, id: HazardId) -> &str {
        match id {
            HazardId::Threat(place) => self.site(place).map_or("", |site| &site.threat.name),
            HazardId::Zone(place) => self.zones.all.get(place).map_or("", |zone| &zone.name),
        }
    }

    pub fn hazard(&self, id: HazardId) -> Hazard {
        (if id.is_zone() { Hazard::Zone } else { Hazard::Threat })(self.name(id).into())
    }

    pub fn site(&self, place: usize) -> Option<&Site> {
        self.sites.get(place)?.as_ref()
    }

    /// A threat that moves is in the index several times.
    fn site_once(&self, place: usize, seen: &mut Vec<usize>) -> Option<&Site> {
        let site = self.site(place)?;
        if site.velocity != Point::ZERO {
            let at = seen.binary_search(&place).err()?;
            seen.insert(at, place);
        }
        Some(site)
    }

    /// Every threat, with the place that is its identity.
    pub fn sites(&self) -> impl Iterator<Item = (usize, &Site)> + Clone {
        self.sites.iter().enumerate().filter_map(|(place, site)| Some((place, site.as_ref()?)))
    }

    /// At least the threats that are ever within `reach_km` of a point.
    pub fn sites_near(&self, point: Point, reach_km: f64) -> impl Iterator<Item = (usize, &Site)> {
        let mut seen = Vec::new();
        self.site_index
            .near(point, reach_km)
            .filter_map(move |place| Some((place, self.site_once(place, &mut seen)?)))
    }

    /// All zones, in the mission's order.
    pub fn zones(&self) -> &[Zone] {
        &self.zones.all
    }

    /// The zones that may forbid something within `reach_km` of a point, with their places.
    pub fn zones_near(&self, point: Point, reach_km: f64) -> impl Iterator<Item = (usize, &Zone)> {
        self.zones.index.near(point, reach_km).map(|place| (place, &self.zones.all[place]))
    }

    /// At least those edges of a zone that meet a box.
    pub fn edges(&self, zone: usize, a: Point, b: Point) -> impl Iterator<Item = (Point, Point)> {
        let shape = &self.zones.all[zone].shape;
        self.zones.edges(zone).meeting(a, b).filter_map(|edge| shape.edge(edge))
    }

    /// [`Zone::forbids`] for one of [`Self::zones`], looking only at the edges that can matter.
    pub fn forbids(&self, zone: usize, point: Point) -> bool {
        self.zones.all[zone].forbids_among(point, |a, b| self.edges(zone, a, b))
    }

    /// [`Zone::breaches`] for one of [`Self::zones`], looking only at the edges that can matter.
    pub fn breaches(&self, zone: usize, curve: &Curve) -> Vec<Span> {
        self.zones.all[zone].breaches_among(curve, |a, b| self.edges(zone, a, b))
    }

    /// Visits at least the threats that are ever within a distance of a sweep.
    pub fn sites_along<'a>(
        &'a self,
        sweep: &Sweep,
        km: f64,
        mut each: impl FnMut(usize, &'a Site),
    ) {
        let mut seen = Vec::new();
        let ControlFlow::<Infallible>::Continue(()) =
            self.site_index.along(&sweep.strip(km), &mut |place| {
                self.site_once(place, &mut seen).into_iter().for_each(|site| each(place, site));
                ControlFlow::Continue(())
            });
    }

    /// The places of the zones that may forbid some of a sweep.
    pub fn zones_along(&self, sweep: &Sweep) -> Vec<usize> {
        let mut zones = Vec::new();
        let ControlFlow::<Infallible>::Continue(()) =
            self.zones.index.along(&sweep.strip(0.0), &mut |zone| {
                zones.push(zone);
                ControlFlow::Continue(())
            });
        zones
    }

    /// Visits a sweep's contacts with zones that are nearer than a distance, until the visitor breaks.
    pub fn contacts<B>(
        &self,
        sweep: &Sweep,
        within_km: f64,
        mut each: impl FnMut(Contact) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let strip = sweep.strip(within_km);
        let mut meet = |zone, km: f64, at, away: Point| match km < within_km {
            true => each(Contact { zone, km: km.max(0.0), at, away: away.normalize_or_zero() }),
            false => ControlFlow::Continue(()),
        };
        self.zones.index.along(&strip, &mut |zone| match &self.zones.all[zone] {
            &Zone { keep: Keep::Out, shape: Shape::Circle { centre, radius_km }, .. } => {
                let at = sweep.nearest(centre);
                meet(zone, at.distance(centre) - radius_km, at, at - centre)
            }
            &Zone { keep: Keep::In, shape: Shape::Circle { centre, radius_km }, .. } => {
                let at = sweep.farthest(centre);
                meet(zone, radius_km - at.distance(centre), at, centre - at)
            }
            Zone { shape, .. } => self.zones.edges(zone).along(&strip, &mut |edge| {
                let Some((a, b)) = shape.edge(edge) else { return ControlFlow::Continue(()) };
                let (at, on_edge) = sweep.nearest_to_edge(a, b);
                meet(zone, at.distance(on_edge), at, at - on_edge)
            }),
        })
    }

    /// A zone whose outline is near a point, though perhaps not the nearest, and its distance.
    pub fn zone_close_to(&self, point: Point) -> Option<(usize, f64)> {
        let zone = self.zones.index.any_close_to(point)?;
        let shape = &self.zones.all[zone].shape;
        let edge = self.zones.edges(zone).any_close_to(point).and_then(|edge| shape.edge(edge));
        Some((
            zone,
            edge.map_or_else(|| shape.nearest_on_outline(point), |(a, _)| a).distance(point),
        ))
    }
}

/// An environment at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot<'a> {
    pub environment: &'a Environment,
    pub time_s: f64,
}

impl Deref for Snapshot<'_> {
    type Target = Environment;

    fn deref(&self) -> &Environment {
        self.environment
    }
}

impl<'a> Snapshot<'a> {
    fn threat_at(self, (place, site): (usize, &'a Site)) -> ThreatAt<'a> {
        let (Threat { name, radius_km, risk, .. }, id) = (&site.threat, HazardId::Threat(place));
        ThreatAt {
            id,
            name,
            centre: site.centre_at(self.time_s),
            radius_km: *radius_km,
            risk: *risk,
        }
    }

    /// A key for caches: snapshots with the same key hold the same.
    pub fn key(self) -> (u64, f64) {
        (self.stamp, self.time_s.min(self.still_from_s))
    }

    pub fn threat(self, id: HazardId) -> Option<ThreatAt<'a>> {
        let HazardId::Threat(place) = id else { return None };
        Some(self.threat_at((place, self.environment.site(place)?)))
    }

    pub fn threat_named(self, name: &str) -> Option<ThreatAt<'a>> {
        self.threat(HazardId::Threat(self.place_of(name)?))
    }

    /// All threats, in the order that they first came.
    pub fn threats(self) -> impl Iterator<Item = ThreatAt<'a>> + Clone {
        self.environment.sites().map(move |site| self.threat_at(site))
    }

    /// The threats whose edge is within `reach_km` of a point.
    pub fn threats_near(self, point: Point, reach_km: f64) -> impl Iterator<Item = ThreatAt<'a>> {
        let near =
            self.environment.sites_near(point, reach_km).map(move |site| self.threat_at(site));
        near.filter(move |it| {
            point.distance_squared(it.centre) <= (it.radius_km + reach_km).powi(2)
        })
    }

    /// The threat whose edge is nearest to a point, or that the point is deepest in.
    pub fn nearest_threat(self, point: Point) -> Option<ThreatAt<'a>> {
        let candidate = self.threat(HazardId::Threat(self.site_index.any_close_to(point)?))?;
        self.threats_near(point, candidate.clearance_km(point).max(0.0) * (1.0 + 1e-9) + 1e-9)
            .min_by(|a, b| {
                a.clearance_km(point).total_cmp(&b.clearance_km(point)).then(a.id.cmp(&b.id))
            })
    }

    /// The distance to the edge of the nearest hazard, if there is any: negative inside.
    pub fn clearance_km(self, point: Point) -> Option<f64> {
        let threat_km = self.nearest_threat(point).map(|threat| threat.clearance_km(point));
        let zone_km = self.zone_close_to(point).map_or(0.0, |(_, km)| km);
        let zones = self.zones_near(point, threat_km.unwrap_or(zone_km).clamp(0.0, zone_km));
        zones.map(|(_, zone)| zone.clearance_km(point)).chain(threat_km).reduce(f64::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_a_full_scan_finds_through_every_change() {
        let place = |i: u32| Point::new((i * 37 % 101).into(), (i * 53 % 97).into());
        let threat = |i: u32| Threat::new(i.to_string(), place(i), (1 + i % 7).into());
        let mut environment = Environment::new((0..200).map(threat).collect(), vec![]);
        let id = environment.at(0.0).threat_named("199").unwrap().id;
        for i in 0..60 {
            environment.edit(&i.to_string(), |_| None);
            environment.edit(&(i + 200).to_string(), |_| Some(threat(i + 200).into()));
            environment.edit(&(i + 140).to_string(), |it| Some(it?.bound_for(place(i), 1.0, 9.0)));
        }
        assert_eq!(environment.name(id), "199");
        for (hazards, i) in
            [(environment.at(0.0), 7), (environment.at(4.0), 31), (environment.at(20.0), 66)]
        {
            let point = place(i) + 0.5;
            let clearances = || hazards.threats().map(|threat| threat.clearance_km(point));
            assert_eq!(
                hazards.threats_near(point, 9.0).count(),
                clearances().filter(|&km| km <= 9.0).count()
            );
            assert_eq!(hazards.clearance_km(point), clearances().reduce(f64::min));
        }
    }
}

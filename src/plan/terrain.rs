//! What a plan must keep clear of, and by how much.

use std::ops::ControlFlow;

use crate::world::{
    Aircraft, Binding, Contact, Environment, HazardId, Point, Side, Situation, Sweep, Turn,
    Waypoint, right,
};

/// A stride turns through at most this much, unless one leg turns further.
const STRIDE_TURN: Turn = Turn::from_degrees(65.0);
/// How far a relief reaches beyond its place, in turn radii.
const RELIEF_RADII: f64 = 3.0;
/// The radius of a ban, in turn radii.
const BAN_RADII: f64 = 0.8;
/// The length of a curtain: longer than any map.
const CURTAIN_KM: f64 = 1e5;

/// The lengths that a plan is measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub speed_kms: f64,
    pub radius_km: f64,
    /// A stride is this many legs of one turn, so that every aircraft is searched alike.
    pub legs: usize,
    pub stride_km: f64,
    /// The hardest turn in a stride, in radians.
    pub max_turn: f64,
    /// The stand-off from threats.
    pub standoff_km: f64,
    /// The room kept from zones, and the least to which it is ever given up.
    pub keep_km: f64,
    pub least_km: f64,
}

impl Scale {
    /// The circles, each with its share of the risk, as which a threat of a radius is weighed: half as
    /// it is, and half as if its stand-off were part of it.
    pub fn cones(&self, radius_km: f64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let count = if self.standoff_km > 0.0 { 2 } else { 1 };
        [radius_km + self.standoff_km, radius_km]
            .into_iter()
            .take(count)
            .map(move |km| (km, 1.0 / count as f64))
    }

    /// How much further from zones than it must a line keeps. Lesser detail is ignored.
    pub fn spare_km(&self) -> f64 {
        0.02 * self.radius_km
    }

    pub fn of(Situation { aircraft, restrictions, .. }: &Situation) -> Self {
        let legs = (STRIDE_TURN.degrees() / aircraft.max_turn.degrees()).max(1.0) as usize;
        let (radius_km, standoff_km) =
            (aircraft.turn_radius_km(), restrictions.standoff_km(aircraft));
        let least_km = (radius_km / 1000.0).min(0.0005);
        Self {
            speed_kms: aircraft.speed_mps / 1000.0,
            radius_km,
            legs,
            stride_km: aircraft.step_km() * legs as f64,
            max_turn: aircraft.max_turn.radians() * legs as f64,
            standoff_km,
            keep_km: (standoff_km + restrictions.tracking_km).max(least_km),
            least_km,
        }
    }
}

/// A place near which less room is kept from zones, because there is no more to be had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relief {
    pub place: Point,
    pub reach_km: f64,
    pub keep_km: f64,
    /// The only zone that it is for, if not all.
    pub zone: Option<usize>,
}

/// A wall from a hazard to the end of the map, which closes one side of it on one stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curtain {
    pub hazard: HazardId,
    pub waypoint: Point,
    from: Point,
    to: Point,
}

/// The hazards as one plan sees them.
#[derive(Clone, Debug)]
pub struct Terrain<'a> {
    pub hazards: &'a Environment,
    pub scale: Scale,
    pub aircraft: Aircraft,
    pub reliefs: Vec<Relief>,
    pub curtains: Vec<Curtain>,
    /// Places that a line can pass but the aircraft cannot.
    pub bans: Vec<Point>,
    /// The zones that the aircraft is on the wrong side of. It may leave them, and no more.
    pub leaving: Vec<usize>,
    /// The zones that may be crossed.
    pub waived: Vec<usize>,
}

impl<'a> Terrain<'a> {
    pub fn new(situation: &Situation<'a>) -> Self {
        let (hazards, here) = (situation.hazards.environment, situation.pose.position);
        let breached =
            hazards.zones_near(here, 0.0).filter(|&(zone, _)| hazards.forbids(zone, here));
        let mut terrain = Self {
            hazards,
            scale: Scale::of(situation),
            aircraft: situation.aircraft,
            reliefs: Vec::new(),
            curtains: Vec::new(),
            bans: Vec::new(),
            leaving: breached.map(|(zone, _)| zone).collect(),
            waived: Vec::new(),
        };
        let curtain = |binding| terrain.curtain(binding, situation.hazards.time_s);
        terrain.curtains = situation.restrictions.bindings.iter().filter_map(curtain).collect();
        terrain
    }

    /// [`Aircraft::slowness`] on the way to a waypoint.
    pub fn slowness(&self, next: Option<&Waypoint>, arc: (Point, f64, f64)) -> f64 {
        self.aircraft.slowness(self.hazards.wind, next.and_then(|it| it.speed_mps), arc)
    }

    /// It runs midway between the stage's ends as the hazard sees them, on the side that is closed.
    fn curtain(&self, Binding { pass, from, to }: &Binding, time_s: f64) -> Option<Curtain> {
        let hazard = self.hazards.named(&pass.name)?;
        let anchor = self.anchor(hazard, *from, time_s);
        let [back, on] = [from, to].map(|end| (end - anchor).normalize_or_zero());
        let closed = if pass.side == Side::Left { 1.0 } else { -1.0 };
        let direction = right(on - back).normalize_or(-on) * closed;
        Some(Curtain { hazard, waypoint: *to, from: anchor, to: anchor + direction * CURTAIN_KM })
    }

    /// The point of a hazard that its sides are judged by, for an aircraft at a place and time.
    pub fn anchor(&self, hazard: HazardId, from: Point, time_s: f64) -> Point {
        match hazard {
            HazardId::Zone(zone) => self.hazards.zones()[zone].shape.anchor(),
            HazardId::Threat(place) => (self.hazards.site(place))
                .map_or(from, |site| site.met_from(from, time_s, self.scale.speed_kms)),
        }
    }

    /// The hazard whose closed side a sweep passes, on the way to a waypoint.
    pub fn closed_side(&self, sweep: &Sweep, waypoint: Point) -> Option<HazardId> {
        let crosses = |curtain: &&Curtain| {
            let (own, curtains) = sweep.nearest_to_edge(curtain.from, curtain.to);
            curtain.waypoint == waypoint && own == curtains
        };
        self.curtains.iter().find(crosses).map(|curtain| curtain.hazard)
    }

    pub fn ban_km(&self) -> f64 {
        BAN_RADII * self.scale.radius_km
    }

    pub fn is_banned(&self, place: Point) -> bool {
        self.bans.iter().any(|ban| ban.distance(place) < 1.1 * self.ban_km())
    }

    /// Gives up room near a place, down to a distance.
    pub fn relief(&self, place: Point, radius_km: f64, keep_km: f64) -> Relief {
        let reach_km = radius_km + RELIEF_RADII * self.scale.radius_km;
        Relief { place, reach_km, keep_km: keep_km.max(self.scale.least_km), zone: None }
    }

    /// The room that is kept at a contact.
    pub fn keep_km<'r>(
        &'r self,
        contact: &Contact,
        more: impl IntoIterator<Item = &'r Relief>,
    ) -> f64 {
        let reliefs = self
            .reliefs
            .iter()
            .chain(more)
            .filter(|it| it.zone.is_none_or(|zone| zone == contact.zone));
        let near =
            reliefs.filter(|it| it.place.distance_squared(contact.at) <= it.reach_km.powi(2));
        near.fold(self.scale.keep_km, |km, relief| km.min(relief.keep_km))
    }

    /// Visits a sweep's contacts with the zones that hold for it.
    pub fn contacts<B>(
        &self,
        sweep: &Sweep,
        within_km: f64,
        mut each: impl FnMut(Contact) -> ControlFlow<B>,
    ) -> Option<B> {
        let is_left = |zone| self.leaving.contains(&zone) && self.hazards.forbids(zone, sweep.from);
        let each =
            |contact: Contact| match self.waived.contains(&contact.zone) || is_left(contact.zone) {
                true => ControlFlow::Continue(()),
                false => each(contact),
            };
        self.hazards.contacts(sweep, within_km, each).break_value()
    }

    /// A contact that is nearer than a distance.
    pub fn within(&self, sweep: &Sweep, km: f64) -> Option<Contact> {
        self.contacts(sweep, km, ControlFlow::Break)
    }

    /// The nearest such contact.
    pub fn nearest(&self, sweep: &Sweep, within_km: f64) -> Option<Contact> {
        let mut nearest: Option<Contact> = None;
        self.contacts::<()>(sweep, within_km, |contact| {
            nearest = nearest.filter(|old| old.km <= contact.km).or(Some(contact));
            ControlFlow::Continue(())
        });
        nearest
    }

    /// A place's distance from zones, up to a limit.
    pub fn room_km(&self, place: Point, limit_km: f64) -> f64 {
        self.nearest(&Sweep::straight(place, place), limit_km).map_or(limit_km, |it| it.km)
    }

    /// A zone that forbids a place, and is not waived.
    pub fn forbidding(&self, place: Point) -> Option<usize> {
        let zones = self.hazards.zones_near(place, 0.0).map(|(zone, _)| zone);
        zones.filter(|zone| !self.waived.contains(zone)).find(|&it| self.hazards.forbids(it, place))
    }
}

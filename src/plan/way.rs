//! A way: the side on which each hazard is passed, with what flying it gives.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::line::{Line, Place};
use super::terrain::Terrain;
use crate::world::{
    Forecast, HazardId, Keep, Pass, Point, Side, Situation, Sweep, Turn, radians_between,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Way {
    /// The hazards that shape it or the other ways, as far as the next waypoint, nearest first.
    pub passes: Vec<Pass>,
    /// From here to the end of the route.
    pub cost: f64,
    pub risk: f64,
    pub time_s: f64,
    /// Its first legs.
    pub forecast: Forecast,
}

impl Way {
    /// The ways that some forecasts take, but for any that repeats an earlier one, and their traces.
    /// From a forecast's end, the rest is reckoned along straight lines.
    pub fn of_flights(now: &Situation, forecasts: Vec<Forecast>) -> (Vec<Trace>, Vec<Self>) {
        let terrain = Terrain::new(now);
        let hazards = sided(&terrain, now, barring(&terrain, now).into_iter());
        let way = |forecast: Forecast| {
            let end = now
                .fly_turns(forecast.turns.iter().copied())
                .last()
                .map_or(*now, |(from, leg)| from.after(&leg));
            let rest = end.straight_s() / now.aircraft.step_s;
            let (cost, time_s) =
                (forecast.cost + rest, (forecast.steps + rest) * now.aircraft.step_s);
            let trace = Trace::of(now, &forecast.turns);
            let passes = trace.passes(&terrain, &hazards);
            (trace, Self { passes, cost, risk: forecast.cost - forecast.steps, time_s, forecast })
        };
        forecasts.into_iter().map(way).unique_by(|(_, way)| way.sides()).unzip()
    }

    pub fn sides(&self) -> Vec<Side> {
        self.passes.iter().map(|pass| pass.side).collect()
    }
}

/// The places, each with its time, that a way goes through to the next waypoint.
#[derive(Clone, Debug)]
pub struct Trace(Vec<(Point, f64)>);

impl Trace {
    /// Some turns, and then straight to the waypoint.
    pub fn of(now: &Situation, turns: &[Turn]) -> Self {
        let legs = now
            .fly_turns(turns.iter().copied())
            .take_while(|(from, _)| from.route.len() == now.route.len());
        let mut flown =
            legs.map(|(from, _)| (from.pose.position, from.hazards.time_s)).collect_vec();
        let (last, time_s) = flown.last().copied().unwrap_or_default();
        flown.extend(now.route.first().map(|next| {
            (next.position, time_s + now.aircraft.seconds_for(last.distance(next.position)))
        }));
        Self(flown)
    }

    /// Some places, and then the rest of a line's first stage from a place on it.
    pub(super) fn new(
        mut flown: Vec<(Point, f64)>,
        line: &Line,
        place: Option<Place>,
        speed_kms: f64,
    ) -> Self {
        for mark in place.map_or(&[][..], |place| line.marks_from(place)) {
            let Some(&(last, time_s)) = flown.last() else { break };
            flown.push((mark.exit, time_s + last.distance(mark.exit) / speed_kms));
        }
        Self(flown)
    }

    pub(super) fn passes(&self, terrain: &Terrain, hazards: &[HazardId]) -> Vec<Pass> {
        let pass =
            |&id| Pass { name: terrain.hazards.name(id).into(), side: self.side(terrain, id) };
        hazards.iter().map(pass).collect()
    }

    /// The side of a hazard that it goes to, which is the sense in which it sweeps round it.
    pub(crate) fn side(&self, terrain: &Terrain, hazard: HazardId) -> Side {
        let (still, site) = match hazard {
            HazardId::Threat(place) => (Point::ZERO, terrain.hazards.site(place)),
            HazardId::Zone(zone) => (terrain.hazards.zones()[zone].shape.anchor(), None),
        };
        let seen =
            |&(place, time_s): &(Point, f64)| place - site.map_or(still, |it| it.centre_at(time_s));
        // Each crossing of the ray due west is a lap that the angles of the two ends do not show.
        let laps = self.0.iter().map(seen).tuple_windows().map(|(a, b): (Point, Point)| {
            let southward = f64::from(i8::from(a.y >= 0.0) - i8::from(b.y >= 0.0));
            if a.perp_dot(b) * southward > 0.0 { southward } else { 0.0 }
        });
        let [first, last] =
            [self.0.first(), self.0.last()].map(|end| end.map_or(0.0, |it| seen(it).to_angle()));
        Side::of(last - first + TAU * laps.sum::<f64>())
    }
}

/// The hazards that a line bends round or goes through, on the stage from a place.
pub fn shaping(line: &Line, place: Place) -> impl Iterator<Item = HazardId> {
    let entered = line.stages.get(place.stage).into_iter().flat_map(|stage| &stage.entered);
    line.marks_from(place).iter().filter_map(|mark| mark.hazard).chain(entered.copied())
}

/// The hazards that bar the straight line to the next waypoint, and those that it is bound to pass.
pub fn barring(terrain: &Terrain, now: &Situation) -> Vec<HazardId> {
    let Some(next) = now.route.first() else { return Vec::new() };
    let (straight, scale) = (Sweep::straight(now.pose.position, next.position), &terrain.scale);
    let bound = terrain.curtains.iter().filter(|it| it.waypoint == next.position);
    let mut barring = bound.map(|curtain| curtain.hazard).collect_vec();
    terrain.contacts::<()>(&straight, scale.keep_km, |contact| {
        barring.push(HazardId::Zone(contact.zone));
        ControlFlow::Continue(())
    });
    terrain.hazards.sites_along(&straight, scale.standoff_km, |place, site| {
        let centre = site.met_from(straight.from, now.hazards.time_s, scale.speed_kms);
        let bars =
            straight.nearest(centre).distance(centre) < site.threat.radius_km + scale.standoff_km;
        barring.extend(bars.then_some(HazardId::Threat(place)));
    });
    barring
}

/// Of some hazards, each that has two sides and is not yet behind, nearest first.
pub fn sided(
    terrain: &Terrain,
    now: &Situation,
    hazards: impl Iterator<Item = HazardId>,
) -> Vec<HazardId> {
    let (here, goal) = (now.pose.position, now.route.first().map_or(Point::ZERO, |it| it.position));
    let anchor = |hazard| terrain.anchor(hazard, here, now.hazards.time_s);
    let is_sided = |&hazard: &HazardId| match hazard {
        HazardId::Zone(zone) => terrain.hazards.zones()[zone].keep == Keep::Out,
        // One that both ends see in much the same direction is passed already, or never.
        HazardId::Threat(_) => {
            radians_between(here - anchor(hazard), goal - anchor(hazard)).abs() > 0.5
                || now.hazards.threat(hazard).is_some_and(|it| {
                    it.clearance_km(here) > terrain.scale.stride_km
                        && (it.centre - here).dot(goal - here) > 0.0
                })
        }
    };
    let unique = hazards.sorted_unstable().dedup().filter(is_sided);
    unique.sorted_by_cached_key(|&hazard| anchor(hazard).distance(here).to_bits()).collect()
}

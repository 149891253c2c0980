//! The one assessment of a trajectory in an environment: its cost, its visits to hazards and its
//! closest approaches. Every crossing is solved on the curve rather than sampled.

use std::ops::ControlFlow;

use itertools::{Either, Itertools};

use super::cost::Cost;
use super::hazards::Site;
use super::trajectory::{INSTANT_S, Segment};
use super::{Curve, Environment, HazardId, Point, Sweep, Threat};

/// The best route often clips an edge. Within this share of the radius and this many steps of risk
/// that is only a graze: a warning on good advice would teach the operator to ignore warnings.
const GRAZE_SHARE: f64 = 0.05;
pub const GRAZE_STEPS: f64 = 0.25;
/// Seen from a moving threat a curve is no arc, so it is cut into chords of this many degrees.
const CHORD_DEG: f64 = 4.0;

/// A stay inside a threat, or on the wrong side of a zone. A zone has no depth and no risk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    pub hazard: HazardId,
    pub from_s: f64,
    pub to_s: f64,
    /// What it adds to the cost, in steps.
    pub risk: f64,
    /// How far inside the edge it comes, and the same as a share of the radius.
    pub deepest_km: f64,
    pub deepest_share: f64,
}

impl Visit {
    /// Whether it only clips a threat's edge, at next to no cost.
    pub fn is_graze(&self) -> bool {
        !self.hazard.is_zone() && self.deepest_share < GRAZE_SHARE && self.risk < GRAZE_STEPS
    }
}

/// A closest approach: the distance to a hazard's edge, negative inside a threat and zero across a zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approach {
    pub hazard: HazardId,
    pub km: f64,
}

/// What a trajectory meets. The closest approaches are worked out only when asked for.
#[derive(Clone, Debug)]
pub struct Assessment<'a> {
    environment: &'a Environment,
    trajectory: &'a [Segment],
    /// Its duration in steps.
    pub steps: f64,
    /// Risk times the time integral, in steps, of depth inside threats.
    pub risk: f64,
    /// In the order that they begin. One that spans several segments is one visit.
    pub visits: Vec<Visit>,
}

/// Assesses a trajectory, counting in steps of `step_s`. Each threat is where it will be at the time.
pub fn assess<'a>(
    trajectory: &'a [Segment],
    environment: &'a Environment,
    step_s: f64,
) -> Assessment<'a> {
    let (mut visits, mut steps) = (Vec::new(), 0.0);
    for segment in trajectory {
        let sweep = Sweep::from(&segment.curve);
        steps += segment.seconds() / step_s;
        for (place, site) in sites_within(environment, segment, &sweep, 0.0) {
            let Threat { radius_km, risk, .. } = site.threat;
            for (seen, centre) in seen_from(site, segment) {
                visits.extend(seen.curve.spans_within(centre, radius_km).into_iter().map(|span| {
                    let (depth, nearest_km) = seen.curve.depth_within(span, centre, radius_km);
                    Visit {
                        hazard: HazardId::Threat(place),
                        from_s: seen.time_at(span.from),
                        to_s: seen.time_at(span.to),
                        risk: risk * depth * seen.seconds() / step_s,
                        deepest_km: radius_km - nearest_km,
                        deepest_share: 1.0 - nearest_km / radius_km,
                    }
                }));
            }
        }
        for place in environment.zones_along(&sweep) {
            visits.extend(environment.breaches(place, &segment.curve).into_iter().map(|span| {
                let (from_s, to_s) = (segment.time_at(span.from), segment.time_at(span.to));
                let hazard = HazardId::Zone(place);
                Visit { hazard, from_s, to_s, risk: 0.0, deepest_km: 0.0, deepest_share: 0.0 }
            }));
        }
    }
    let risk = visits.iter().fold(0.0, |sum, visit| sum + visit.risk);
    Assessment { environment, trajectory, steps, risk, visits: joined(visits) }
}

/// Joins the pieces of each stay.
fn joined(mut visits: Vec<Visit>) -> Vec<Visit> {
    visits.sort_by_key(|visit| visit.hazard);
    visits.dedup_by(|next, stay| {
        let continues = next.hazard == stay.hazard && next.from_s - stay.to_s <= INSTANT_S;
        if continues {
            (stay.to_s, stay.risk) = (next.to_s, stay.risk + next.risk);
            stay.deepest_km = stay.deepest_km.max(next.deepest_km);
            stay.deepest_share = stay.deepest_share.max(next.deepest_share);
        }
        continues
    });
    visits.retain(|visit| visit.to_s - visit.from_s > INSTANT_S);
    visits.sort_by(|a, b| a.from_s.total_cmp(&b.from_s));
    visits
}

/// The threats whose edge may come within a distance of a segment, in order.
fn sites_within<'a>(
    environment: &'a Environment,
    segment: &Segment,
    sweep: &Sweep,
    km: f64,
) -> Vec<(usize, &'a Site)> {
    let mut sites = Vec::new();
    environment.sites_along(sweep, km, |place, site| {
        let (centre, drift_km) =
            (site.centre_at(segment.from_s), site.velocity.abs().element_sum() * segment.seconds());
        if sweep.nearest(centre).distance(centre)
            <= km + site.threat.radius_km * (1.0 + 1e-9) + drift_km
        {
            sites.push((place, site));
        }
    });
    sites.sort_unstable_by_key(|site| site.0);
    sites
}

/// A segment in a threat's own frame, in pieces, each with the threat's centre there.
fn seen_from(site: &Site, segment: &Segment) -> impl Iterator<Item = (Segment, Point)> {
    if !site.moves_between(segment.from_s, segment.to_s) {
        return Either::Left(std::iter::once((*segment, site.centre_at(segment.from_s))));
    }
    let chords = (segment.curve.turn().abs().degrees() / CHORD_DEG).ceil().max(1.0);
    let even = (0..=chords as u32).map(move |chord| segment.time_at(f64::from(chord) / chords));
    let stops =
        [site.from_s, site.to_s].into_iter().filter(|&s| segment.from_s < s && s < segment.to_s);
    let offset = |time_s| (time_s, segment.pose_at(time_s).position - site.centre_at(time_s));
    let chord = |((from_s, from), (to_s, to))| {
        (Segment { from_s, to_s, curve: Curve::straight(from, to) }, Point::ZERO)
    };
    Either::Right(even.merge(stops).map(offset).tuple_windows().map(chord))
}

impl Assessment<'_> {
    pub fn cost(&self) -> Cost {
        Cost { crossings: self.crossings().count() as u32, steps: self.steps + self.risk }
    }

    /// The visits to the wrong side of zones.
    pub fn crossings(&self) -> impl Iterator<Item = &Visit> {
        self.visits.iter().filter(|visit| visit.hazard.is_zone())
    }

    /// The visits to threats.
    pub fn intrusions(&self) -> impl Iterator<Item = &Visit> {
        self.visits.iter().filter(|visit| !visit.hazard.is_zone())
    }

    /// The time spent on the wrong side of zones, summed over them.
    pub fn wrong_side_s(&self) -> f64 {
        self.crossings().fold(0.0, |sum, visit| sum + visit.to_s - visit.from_s)
    }

    /// The closest approach to any hazard.
    pub fn closest(&self) -> Option<Approach> {
        self.closest_threat()
            .into_iter()
            .chain(self.closest_zone())
            .min_by(|a, b| a.km.total_cmp(&b.km))
    }

    pub fn closest_threat(&self) -> Option<Approach> {
        let first = self.trajectory.first()?;
        let start = first.curve.start().position;
        let threat = self.environment.at(first.from_s).nearest_threat(start)?;
        let mut closest = Approach { hazard: threat.id, km: threat.clearance_km(start) };
        for segment in self.trajectory {
            for (place, site) in sites_within(
                self.environment,
                segment,
                &(&segment.curve).into(),
                closest.km.max(0.0),
            ) {
                for (seen, centre) in seen_from(site, segment) {
                    closest.keep(
                        HazardId::Threat(place),
                        seen.curve.distance_km(centre) - site.threat.radius_km,
                    );
                }
            }
        }
        Some(closest)
    }

    pub fn closest_zone(&self) -> Option<Approach> {
        if let Some(crossing) = self.crossings().next() {
            return Some(Approach { hazard: crossing.hazard, km: 0.0 });
        }
        let (place, km) =
            self.environment.zone_close_to(self.trajectory.first()?.curve.start().position)?;
        let mut closest = Approach { hazard: HazardId::Zone(place), km };
        for Segment { curve, .. } in self.trajectory {
            let _ = self.environment.contacts::<()>(&curve.into(), closest.km, |contact| {
                closest.keep(HazardId::Zone(contact.zone), contact.km);
                ControlFlow::Continue(())
            });
        }
        Some(closest)
    }
}

impl Approach {
    fn keep(&mut self, hazard: HazardId, km: f64) {
        if km < self.km {
            *self = Self { hazard, km };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Aircraft, Keep, Pose, Shape, Turn, Zone};

    #[test]
    fn a_moving_threat_and_a_zone_are_met_as_fine_sampling_meets_them() {
        let corners = [(60.0, 20.0), (90.0, 20.0), (75.0, 60.0)].map(Point::from).into();
        let zone = Zone { name: "Town".into(), keep: Keep::Out, shape: Shape::Polygon(corners) };
        let patrol = Threat::new("Patrol", Point::new(-30.0, 40.0), 20.0);
        let mut environment = Environment::new(vec![patrol], vec![zone.clone()]);
        environment.edit("Patrol", |it| Some(it?.bound_for(Point::new(40.0, 55.0), 20.0, 230.0)));
        let (jet, turns) = (Aircraft::default(), [0.0, 60.0, -40.0].map(Turn::from_degrees));
        let timed =
            jet.curves(Pose::default(), turns).zip((0..).map(|leg| f64::from(leg) * jet.step_s));
        let trajectory: crate::world::Trajectory = timed
            .map(|(curve, from_s)| Segment { from_s, to_s: from_s + jet.step_s, curve })
            .collect();
        let assessment = assess(&trajectory, &environment, jet.step_s);

        let (mut risk, mut threat_km, mut zone_km) = (0.0, f64::MAX, f64::MAX);
        for time_s in (0..27_000).map(|tick| f64::from(tick) / 100.0) {
            let here = trajectory.pose_at(time_s).unwrap().position;
            let km = environment.at(time_s).threat_named("Patrol").unwrap().clearance_km(here);
            risk += 13.0 * (-km / 20.0).max(0.0) / 100.0 / jet.step_s;
            (threat_km, zone_km) = (threat_km.min(km), zone_km.min(zone.clearance_km(here)));
        }
        assert!(risk > 1.0 && (assessment.risk / risk - 1.0).abs() < 0.002);
        assert_eq!((assessment.visits.len(), assessment.cost().crossings), (1, 0));
        assert!((assessment.closest_threat().unwrap().km - threat_km).abs() < 0.02);
        assert!((assessment.closest_zone().unwrap().km - zone_km).abs() < 0.01);
    }
}

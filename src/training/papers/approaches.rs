//! Each aircraft's closest approach to each hazard, among the hazards as they were at the time.

use std::collections::HashMap;
use std::ops::ControlFlow;

use crate::world::{Environment, HazardId, Point, Segment, Site, Sweep, assess};

/// A moving threat's distance is sampled so often along a segment, and then again round the least.
const SAMPLES: u32 = 32;
const REFINEMENTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approach {
    /// To the hazard's edge: negative inside a threat, and zero across a zone.
    pub km: f64,
    pub time_s: f64,
    pub position: Point,
    /// A threat's centre and radius then. A zone has none.
    pub circle: Option<(Point, f64)>,
    /// Whether it was inside the threat, or on the wrong side of the zone.
    pub is_visit: bool,
}

/// One aircraft's, by the hazard's name.
#[derive(Clone, Debug, Default)]
pub struct Approaches(pub HashMap<String, Approach>);

impl Approaches {
    /// Takes in what was flown while the hazards did not change. Those beyond `reach_km` are passed over.
    pub fn add(&mut self, flown: &[Segment], truth: &Environment, reach_km: f64) {
        for segment in flown {
            let sweep = Sweep::from(&segment.curve);
            truth.sites_along(&sweep, reach_km, |_, site| {
                let approach = to_threat(segment, site);
                if approach.km <= reach_km {
                    self.keep(&site.threat.name, approach);
                }
            });
            let to_zone = |km, time_s, is_visit| {
                let position = segment.pose_at(time_s).position;
                Approach { km, time_s, position, circle: None, is_visit }
            };
            for crossing in assess(std::slice::from_ref(segment), truth, 1.0).crossings() {
                self.keep(truth.name(crossing.hazard), to_zone(0.0, crossing.from_s, true));
            }
            let _ = truth.contacts::<()>(&sweep, reach_km, |contact| {
                let time_s = segment.time_at(segment.curve.nearest_share(contact.at));
                self.keep(
                    truth.name(HazardId::Zone(contact.zone)),
                    to_zone(contact.km, time_s, false),
                );
                ControlFlow::Continue(())
            });
        }
    }

    fn keep(&mut self, name: &str, new: Approach) {
        match self.0.get_mut(name) {
            Some(old) if (!new.is_visit, new.km) < (!old.is_visit, old.km) => *old = new,
            Some(_) => {}
            None => drop(self.0.insert(name.into(), new)),
        }
    }
}

fn to_threat(segment: &Segment, site: &Site) -> Approach {
    let at = |time_s: f64| {
        let (position, centre) = (segment.pose_at(time_s).position, site.centre_at(time_s));
        let km = position.distance(centre) - site.threat.radius_km;
        Approach {
            km,
            time_s,
            position,
            circle: Some((centre, site.threat.radius_km)),
            is_visit: km < 0.0,
        }
    };
    let mut best = at(segment.time_at(segment.curve.nearest_share(site.centre_at(segment.from_s))));
    if site.moves_between(segment.from_s, segment.to_s) {
        let (mut from_s, mut to_s) = (segment.from_s, segment.to_s);
        for _ in 0..REFINEMENTS {
            let gap_s = (to_s - from_s) / f64::from(SAMPLES);
            let samples = (0..=SAMPLES).map(|sample| at(from_s + gap_s * f64::from(sample)));
            best = samples.fold(best, |best, next| if next.km < best.km { next } else { best });
            from_s = (best.time_s - gap_s).max(segment.from_s);
            to_s = (best.time_s + gap_s).min(segment.to_s);
        }
    }
    best
}

//! How close a track came to each hazard, and when.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::world::{Environment, Point, Segment};

/// A hazard that was never as near as this has no closest approach.
pub const NEAR_KM: f64 = 5.0;
/// A segment is looked at every so often, in no more than so many places.
const SAMPLE_KM: f64 = 0.002;
const MOST_SAMPLES: f64 = 1000.0;

/// The least distance to a hazard's edge: negative inside a threat, or on the wrong side of a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Closest {
    pub name: String,
    pub km: f64,
    pub time_s: f64,
}

#[derive(Debug, Default)]
pub struct Approaches(BTreeMap<String, (f64, f64)>);

impl Approaches {
    /// Takes in a stretch of the track, in which the truth did not change.
    pub fn add(&mut self, flown: &[Segment], truth: &Environment) {
        let Some(start) = flown.first().map(|it| it.curve.start().position) else { return };
        let reach_km = NEAR_KM + flown.iter().map(|it| it.curve.length_km()).sum::<f64>();
        for (_, zone) in truth.zones_near(start, reach_km) {
            self.keep(&zone.name, flown, 0.0, |position, _| zone.clearance_km(position));
        }
        for (_, site) in truth.sites_near(start, reach_km) {
            let clearance_km = |position: Point, time_s| {
                position.distance(site.centre_at(time_s)) - site.threat.radius_km
            };
            self.keep(&site.threat.name, flown, site.velocity.length(), clearance_km);
        }
    }

    /// For a hazard that moves so many kilometres a second.
    fn keep(
        &mut self,
        name: &str,
        flown: &[Segment],
        drift: f64,
        km_at: impl Fn(Point, f64) -> f64,
    ) {
        let known = self.0.get(name).copied().unwrap_or((NEAR_KM, 0.0));
        // No place on a segment can be nearer than this, which spares measuring most of them.
        let (mut closest, mut least_km) = (known, f64::MIN);
        for segment in flown {
            let closing_km = segment.curve.length_km() + drift * segment.seconds();
            if least_km - closing_km < closest.0 {
                least_km = km_at(segment.curve.start().position, segment.from_s);
            }
            least_km -= closing_km;
            let samples = (closing_km / SAMPLE_KM).ceil().clamp(1.0, MOST_SAMPLES);
            for sample in (0..=samples as u32).take_while(|_| least_km < known.0) {
                let share = f64::from(sample) / samples;
                let time_s = segment.time_at(share);
                let km = km_at(segment.curve.point_at(share), time_s);
                if km < closest.0 {
                    closest = (km, time_s);
                }
            }
        }
        if closest != known {
            self.0.insert(name.into(), closest);
        }
    }

    /// The closest first.
    pub fn finish(self) -> Vec<Closest> {
        let all = self.0.into_iter().map(|(name, (km, time_s))| Closest { name, km, time_s });
        all.sorted_by(|a, b| a.km.total_cmp(&b.km)).collect()
    }
}

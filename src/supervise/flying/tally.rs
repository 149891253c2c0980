//! The running totals of a flight, on the truth.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::world::{Environment, INSTANT_S, Segment, Visit, assess};

/// What a flight has cost, and how its prompts were answered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Time flown, and the risk taken, both in steps.
    pub steps: f64,
    pub risk: f64,
    pub distance_km: f64,
    pub accepted: usize,
    /// An override is a rejection.
    pub rejected: usize,
    pub timed_out: usize,
    /// The threats entered and the zones crossed, by name.
    pub threats: Arc<BTreeMap<String, Exposure>>,
    pub zones: Arc<BTreeMap<String, Exposure>>,
}

/// All the visits to one hazard, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    pub first_s: f64,
    pub seconds: f64,
    pub deepest_km: f64,
    pub deepest_share: f64,
    pub risk: f64,
    /// The latest stay, as one visit.
    pub last: Option<Visit>,
}

impl Tally {
    /// Time plus risk, in steps.
    pub fn cost(&self) -> f64 {
        self.steps + self.risk
    }

    /// The prompts that were closed, one way or another.
    pub fn answers(&self) -> usize {
        self.accepted + self.rejected + self.timed_out
    }

    /// This and another aircraft's together.
    pub fn plus(mut self, other: Self) -> Self {
        (self.steps, self.risk) = (self.steps + other.steps, self.risk + other.risk);
        self.distance_km += other.distance_km;
        self.accepted += other.accepted;
        self.rejected += other.rejected;
        self.timed_out += other.timed_out;
        for (all, more) in [(&mut self.threats, other.threats), (&mut self.zones, other.zones)] {
            for (name, new) in more.iter() {
                let both = all.get(name).map_or(*new, |old| Exposure {
                    first_s: old.first_s.min(new.first_s),
                    seconds: old.seconds + new.seconds,
                    deepest_km: old.deepest_km.max(new.deepest_km),
                    deepest_share: old.deepest_share.max(new.deepest_share),
                    risk: old.risk + new.risk,
                    last: new.last,
                });
                Arc::make_mut(all).insert(name.clone(), both);
            }
        }
        self
    }

    pub fn add(&mut self, flown: &[Segment], truth: &Environment, step_s: f64) {
        let assessment = assess(flown, truth, step_s);
        self.steps += assessment.steps;
        self.risk += assessment.risk;
        self.distance_km += flown.iter().map(|segment| segment.curve.length_km()).sum::<f64>();
        for visit in assessment.visits {
            let all = if visit.hazard.is_zone() { &mut self.zones } else { &mut self.threats };
            let exposure = (Arc::make_mut(all).entry(truth.name(visit.hazard).into()))
                .or_insert(Exposure { first_s: visit.from_s, ..Exposure::default() });
            exposure.seconds += visit.to_s - visit.from_s;
            exposure.deepest_km = exposure.deepest_km.max(visit.deepest_km);
            exposure.deepest_share = exposure.deepest_share.max(visit.deepest_share);
            exposure.risk += visit.risk;
            exposure.last = Some(match exposure.last {
                Some(last) if visit.from_s <= last.to_s + INSTANT_S => Visit {
                    to_s: visit.to_s,
                    deepest_km: last.deepest_km.max(visit.deepest_km),
                    deepest_share: last.deepest_share.max(visit.deepest_share),
                    risk: last.risk + visit.risk,
                    ..last
                },
                _ => visit,
            });
        }
    }
}

//! The running totals of a flight, on the true field.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Answer, Stretch};
use crate::world::{Aircraft, Field, Point, Span};

/// What a flight has cost, and how its prompts were closed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Time flown, in steps.
    pub steps: f64,
    /// Risk times the time integral, in steps, of depth inside threats.
    pub risk: f64,
    /// Distance flown.
    pub distance_km: f64,
    /// Prompts accepted.
    pub accepted: usize,
    /// Prompts rejected or overridden.
    pub rejected: usize,
    /// Prompts that timed out.
    pub timed_out: usize,
    /// The threats entered, by name.
    pub threats: Arc<BTreeMap<String, Exposure>>,
    /// The zones crossed, by name.
    pub zones: Arc<BTreeMap<String, Exposure>>,
}

/// The time spent inside one threat, or on the wrong side of one zone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    /// The mission time at which it was first entered.
    pub first_s: f64,
    /// The time spent there.
    pub seconds: f64,
    /// How far inside a threat's edge the aircraft came. Zero for a zone.
    pub deepest_km: f64,
    /// The same, as a share of the threat's radius.
    pub deepest_share: f64,
    /// What a threat added to the cost, in steps. Zero for a zone.
    pub risk: f64,
}

impl Tally {
    /// Time plus risk, in steps.
    pub fn cost(&self) -> f64 {
        self.steps + self.risk
    }

    /// The prompts that were closed, one way or another.
    pub fn decisions(&self) -> usize {
        self.accepted + self.rejected + self.timed_out
    }

    pub(super) fn count(&mut self, answer: Answer) {
        *match answer {
            Answer::Accepted => &mut self.accepted,
            Answer::Rejected | Answer::Overridden => &mut self.rejected,
            Answer::TimedOut => &mut self.timed_out,
        } += 1;
    }

    pub(super) fn fly(&mut self, stretch: &Stretch, field: &Field, aircraft: Aircraft) {
        let (leg, step_km) = (&stretch.leg, aircraft.step_km());
        let (from, length_km) = (leg.start().position, leg.length_km());
        self.steps += length_km / step_km;
        self.distance_km += length_km;
        for (_, threat) in field.threats_near(from, length_km) {
            let spans = leg.spans_within(threat.centre, threat.radius_km);
            if let Some(exposure) = expose(&mut self.threats, &threat.name, &spans, stretch) {
                let depth_km = threat.radius_km - leg.distance_km(threat.centre);
                let risk =
                    threat.risk * leg.depth_integral_km(threat.centre, threat.radius_km) / step_km;
                exposure.deepest_km = exposure.deepest_km.max(depth_km);
                exposure.deepest_share = exposure.deepest_share.max(depth_km / threat.radius_km);
                exposure.risk += risk;
                self.risk += risk;
            }
        }
        for (_, zone) in field.zones_near(from, length_km) {
            expose(&mut self.zones, &zone.name, &zone.breaches(leg), stretch);
        }
    }
}

/// The distance to the edge of the nearest threat or zone, if there is any: negative inside.
pub fn clearance_km(field: &Field, point: Point) -> Option<f64> {
    let threat_km = field.nearest_threat(point).map(|(_, threat)| threat.clearance_km(point));
    let zones = field.zones_near(point, threat_km.unwrap_or(1e9).max(0.0));
    zones.map(|(_, zone)| zone.clearance_km(point)).chain(threat_km).reduce(f64::min)
}

/// Adds the time in some spans of a stretch to a name's exposure, if there are any.
fn expose<'a>(
    exposures: &'a mut Arc<BTreeMap<String, Exposure>>,
    name: &str,
    spans: &[Span],
    stretch: &Stretch,
) -> Option<&'a mut Exposure> {
    let first_s = stretch.time_at(spans.first()?.from);
    let exposure = (Arc::make_mut(exposures).entry(name.to_owned()))
        .or_insert(Exposure { first_s, ..Exposure::default() });
    exposure.seconds +=
        spans.iter().map(|span| stretch.time_at(span.to) - stretch.time_at(span.from)).sum::<f64>();
    Some(exposure)
}

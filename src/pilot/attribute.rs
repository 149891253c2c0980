//! The attributes that the turn rules may test: each is something on the map, measured from the aircraft.
//!
//! To add one, give it a row in [`Attribute::ALL`]. Its value and its wording both follow from what it
//! is about and what it measures, so the two cannot drift apart.

use super::look::Edge;
use super::sight::Sight;
use crate::world::{Point, ThreatAt};

/// One thing measured of one thing seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its name in tree files and example tables.
    pub name: &'static str,
    pub subject: Subject,
    pub measure: Measure,
}

/// What an attribute is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Target,
    /// Where the way first touches a threat or zone. With nothing to go round, the waypoint.
    Edge,
    /// The threat, or the zone's corner, that the way goes round first.
    Passed,
    /// Of the other threats nearby, the one whose edge is nearest.
    Other,
    /// The threat whose centre is nearest.
    Nearest,
    /// The threat whose centre is second nearest.
    Second,
}

/// What an attribute measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Degrees from the nose, right positive.
    Bearing,
    /// Steps to the centre.
    Range,
    /// Steps to the edge, negative inside.
    Clearance,
    /// The radius in steps.
    Size,
    /// Degrees, right positive, through which the way bends just after it.
    Bend,
}

/// The range of a threat that is not there: past every partition's last peak.
const ABSENT_RANGE: f64 = 999.0;

impl Attribute {
    pub const ALL: &[Self] = &[
        Self::new("edge_deg", Subject::Edge, Measure::Bearing),
        Self::new("edge_steps", Subject::Edge, Measure::Range),
        Self::new("bend_deg", Subject::Edge, Measure::Bend),
        Self::new("passed_deg", Subject::Passed, Measure::Bearing),
        Self::new("passed_steps", Subject::Passed, Measure::Clearance),
        Self::new("passed_size", Subject::Passed, Measure::Size),
        Self::new("target_deg", Subject::Target, Measure::Bearing),
        Self::new("target_steps", Subject::Target, Measure::Range),
        Self::new("other_deg", Subject::Other, Measure::Bearing),
        Self::new("other_steps", Subject::Other, Measure::Clearance),
        Self::new("nearest_deg", Subject::Nearest, Measure::Bearing),
        Self::new("nearest_steps", Subject::Nearest, Measure::Range),
        Self::new("second_deg", Subject::Second, Measure::Bearing),
        Self::new("second_steps", Subject::Second, Measure::Range),
    ];

    const fn new(name: &'static str, subject: Subject, measure: Measure) -> Self {
        Self { name, subject, measure }
    }

    /// The attribute of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|attribute| attribute.name == name)
    }

    /// The value that it has in the mirror image of a situation.
    pub fn mirrored(self, value: f64) -> f64 {
        if matches!(self.measure, Measure::Bearing | Measure::Bend) { -value } else { value }
    }

    /// Whether it depends on the sides that are chosen.
    pub fn needs_sides(self) -> bool {
        matches!(self.subject, Subject::Edge | Subject::Passed | Subject::Other)
    }

    /// Its value. A threat that is not there is far behind.
    pub(super) fn value(self, sight: &Sight) -> f64 {
        match (self.subject.circle(sight), self.measure) {
            (_, Measure::Bend) => sight.edge.bend.to_degrees(),
            (Some((centre, _)), Measure::Bearing) => sight.bearing(centre),
            (Some((centre, _)), Measure::Range) => sight.range(centre),
            (Some((centre, radius_km)), Measure::Clearance) => {
                sight.range(centre) - radius_km / sight.unit_km
            }
            (Some((_, radius_km)), Measure::Size) => radius_km / sight.unit_km,
            (None, Measure::Bearing) => 180.0,
            (None, Measure::Range | Measure::Clearance) => ABSENT_RANGE,
            (None, Measure::Size) => 0.0,
        }
    }
}

impl Subject {
    /// Its centre and radius, if it is there.
    fn circle(self, sight: &Sight) -> Option<(Point, f64)> {
        match self {
            Self::Target => Some((sight.situation.route.first()?.position, 0.0)),
            Self::Edge => {
                // From on the rim itself, the edge still lies in the direction that the way sets off.
                let Edge { direction, km, .. } = sight.edge;
                Some((sight.situation.pose.position + direction * km.max(1e-6), 0.0))
            }
            Self::Passed => sight.edge.passed.map(|(circle, _)| (circle.centre, circle.radius_km)),
            Self::Other | Self::Nearest | Self::Second => {
                self.threat(sight).map(|t| (t.centre, t.radius_km))
            }
        }
    }

    /// The threat that it is, if it is one.
    pub(super) fn threat<'a>(self, sight: &Sight<'a>) -> Option<ThreatAt<'a>> {
        match self {
            Self::Other => sight.other(),
            Self::Nearest => sight.nearest_two()[0],
            Self::Second => sight.nearest_two()[1],
            Self::Target | Self::Edge | Self::Passed => None,
        }
    }
}

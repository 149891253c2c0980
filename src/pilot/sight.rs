//! What the turn rules see of a situation, and the scale in which they see it.

use std::cell::OnceCell;

use super::look::Edge;
use crate::world::{Aircraft, Point, Situation, ThreatAt, Turn};

/// The hardest turn in the tree's own terms: the paper's limit for one step.
pub const TREE_MAX_TURN: Turn = Turn::from_degrees(65.0);

/// Beyond this many units, a threat that is not in the way has no say in a turn.
const NEARBY: f64 = 3.0;

/// How many of this aircraft's steps make one of the tree's.
///
/// The tree knows an aircraft that turns 65 degrees a step. One that needs three steps for that
/// counts distance in threes and flies a third of each turn, which gives the same path.
pub fn steps_per_unit(aircraft: &Aircraft) -> f64 {
    (TREE_MAX_TURN.degrees() / aircraft.max_turn.degrees()).max(1.0)
}

/// The tree's unit of distance.
pub fn unit_km(aircraft: &Aircraft) -> f64 {
    aircraft.step_km() * steps_per_unit(aircraft)
}

/// A situation with the things in it that attributes speak of.
pub struct Sight<'a> {
    pub situation: Situation<'a>,
    pub edge: Edge,
    pub unit_km: f64,
    nose: Point,
    by_centre: OnceCell<[Option<ThreatAt<'a>>; 2]>,
    by_edge: OnceCell<Option<ThreatAt<'a>>>,
}

impl<'a> Sight<'a> {
    pub fn new(situation: Situation<'a>, edge: Edge) -> Self {
        let nose = situation.pose.heading.direction();
        let unit_km = unit_km(&situation.aircraft);
        Self {
            situation,
            edge,
            unit_km,
            nose,
            by_centre: OnceCell::new(),
            by_edge: OnceCell::new(),
        }
    }

    /// A point's bearing from the nose, in degrees.
    pub fn bearing(&self, point: Point) -> f64 {
        let offset = point - self.situation.pose.position;
        offset.perp_dot(self.nose).atan2(offset.dot(self.nose)).to_degrees()
    }

    /// A point's distance in the tree's units.
    pub fn range(&self, point: Point) -> f64 {
        point.distance(self.situation.pose.position) / self.unit_km
    }

    /// The nearby threat whose edge is nearest, leaving out the one that the way goes round.
    pub fn other(&self) -> Option<ThreatAt<'a>> {
        *self.by_edge.get_or_init(|| {
            let (passed, here) =
                (self.edge.passed.map(|(circle, _)| circle.hazard), self.situation.pose.position);
            (self.situation.hazards.threats_near(here, NEARBY * self.unit_km))
                .filter(|threat| Some(threat.id) != passed)
                .min_by(|a, b| {
                    a.clearance_km(here).total_cmp(&b.clearance_km(here)).then(a.id.cmp(&b.id))
                })
        })
    }

    /// The two threats whose centres are nearest: the paper's choice (section 5).
    pub fn nearest_two(&self) -> [Option<ThreatAt<'a>>; 2] {
        *self.by_centre.get_or_init(|| {
            let mut two = [None, None];
            for threat in self.situation.hazards.threats() {
                let nearer = |other: Option<ThreatAt>| {
                    other.is_none_or(|o| self.range(threat.centre) < self.range(o.centre))
                };
                if nearer(two[0]) {
                    two = [Some(threat), two[0]];
                } else if nearer(two[1]) {
                    two[1] = Some(threat);
                }
            }
            two
        })
    }
}

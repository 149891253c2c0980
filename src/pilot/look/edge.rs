//! What the aircraft steers for.

use crate::plan::{Lead, tangent_from};
use crate::world::{HazardId, Point, Side, Situation, ThreatAt, right};

/// Where the way first touches a hazard, or else the waypoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub direction: Point,
    pub km: f64,
    pub passed: Option<(Circle, Side)>,
    /// The radians, right positive, through which the way bends just after it.
    pub bend: f64,
}

/// A threat, a round zone or a corner, with the room that is kept from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub hazard: HazardId,
    pub centre: Point,
    pub radius_km: f64,
    pub risk: f64,
}

impl From<(Lead, f64)> for Edge {
    fn from((lead, bend): (Lead, f64)) -> Self {
        let (centre, radius_km, risk) =
            (lead.mark.centre, lead.mark.radius_km.abs(), lead.mark.risk);
        let passed =
            lead.pass().map(|(hazard, side)| (Circle { hazard, centre, radius_km, risk }, side));
        Self { direction: lead.direction, km: lead.km, passed, bend }
    }
}

impl Circle {
    /// Its edge on one side, from a place.
    pub fn edge(self, side: Side, from: Point) -> Edge {
        let (direction, km) =
            tangent_from(from, self.centre, self.radius_km * side.sign(), self.risk);
        Edge { direction, km, passed: Some((self, side)), bend: 0.0 }
    }
}

impl Edge {
    pub fn between(from: Point, to: Point) -> Self {
        Self {
            direction: (to - from).normalize_or(Point::Y),
            km: from.distance(to),
            passed: None,
            bend: 0.0,
        }
    }

    /// Where it lies inside a threat on its other side, the two make a gap. It is then the middle of that
    /// gap that is steered for, a little ahead.
    pub fn threaded(self, now: &Situation) -> Self {
        let Some((own, side)) = self.passed.filter(|it| !it.0.hazard.is_zone()) else {
            return self;
        };
        let (here, standoff_km) = (now.pose.position, now.restrictions.standoff_km(&now.aircraft));
        let (point, ahead_km) = (self.point(here), now.aircraft.turn_radius_km());
        let hazards =
            now.hazards.environment.at(now.hazards.time_s + now.aircraft.seconds_for(self.km));
        let gap = |other: ThreatAt| {
            let (toward, apart_km) = (other.centre - own.centre).normalize_and_length();
            let (axis, other_km) = (toward.perp() * side.sign(), other.radius_km + standoff_km);
            let rims_km =
                (apart_km.powi(2) + own.radius_km.powi(2) - other_km.powi(2)) / (2.0 * apart_km);
            let half_km = (own.radius_km.powi(2) - rims_km.powi(2)).sqrt();
            let middle = own.centre + toward * (apart_km + own.radius_km - other_km) / 2.0;
            let [along_km, edge_km] = [here, point].map(|it| (it - middle).dot(axis));
            let is_gap = other.id != own.hazard
                && (other.centre - here).dot(right(axis)) * side.sign() > 0.0
                && along_km < half_km;
            is_gap.then(|| middle + axis * (along_km + ahead_km).max(edge_km.min(0.0)))
        };
        let aim = hazards.threats_near(point, standoff_km).find_map(gap);
        aim.map_or(self, |aim| Self {
            passed: self.passed,
            bend: self.bend,
            ..Self::between(here, aim)
        })
    }

    pub fn point(&self, from: Point) -> Point {
        from + self.direction * self.km
    }
}

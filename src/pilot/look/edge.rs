//! What the aircraft steers for.

use crate::plan::{Ahead, Lead, tangent_from};
use crate::world::{
    HazardId, Heading, Point, Pose, Side, Situation, ThreatAt, radians_between, right,
};

/// How far past an edge, in turn radii, the way on from it is looked at.
const BEYOND_RADII: f64 = 0.7;
/// From inside, the edge is the root of this many times the depth and the radius along the rim.
const EASING: f64 = 1.5;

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

impl Circle {
    /// Its edge on one side, from a place. From inside a threat that is a point of the rim some way on,
    /// so that the aircraft eases out.
    pub fn edge(self, side: Side, from: Point) -> Edge {
        let (outward, range_km) = (from - self.centre).normalize_and_length();
        let depth_km = self.radius_km - range_km;
        let (direction, km) = if depth_km > 0.0 && range_km > 0.0 {
            let along_km = (EASING * depth_km * self.radius_km).sqrt().min(range_km);
            let spoke = Point::from_angle(along_km / self.radius_km * side.sign()).rotate(outward);
            (self.centre + spoke * self.radius_km - from).normalize_and_length()
        } else {
            tangent_from(from, self.centre, self.radius_km * side.sign(), 0.0)
        };
        Edge { direction, km, passed: Some((self, side)), bend: 0.0 }
    }
}

impl Edge {
    /// The edge that the planner's line leads to.
    pub fn of(line: Ahead, now: &Situation) -> Option<Self> {
        let led = |lead: &Lead, at: &Situation| {
            let (centre, radius_km, risk) =
                (lead.mark.centre, lead.mark.radius_km.abs(), lead.mark.risk);
            let round = lead.pass().map(|(hazard, side)| {
                Circle { hazard, centre, radius_km, risk }.edge(side, at.pose.position)
            });
            round
                .unwrap_or(Self { direction: lead.direction, km: lead.km, passed: None, bend: 0.0 })
                .threaded(at)
        };
        let lead = line.lead(now.pose.position)?;
        let edge = led(&lead, now);
        let there = edge.beyond(now);
        Some(edge.bending_to(line.after(&lead, there.pose.position).map(|next| led(&next, &there))))
    }

    /// The aircraft at this waypoint, or just past this edge.
    pub fn beyond<'a>(&self, now: &Situation<'a>) -> Situation<'a> {
        let km =
            self.km + self.passed.map_or(0.0, |_| BEYOND_RADII * now.aircraft.turn_radius_km());
        let pose = Pose {
            position: now.pose.position + self.direction * km,
            heading: Heading::of(self.direction),
        };
        let hazards =
            now.hazards.environment.at(now.hazards.time_s + now.seconds_to(pose.position));
        Situation {
            pose,
            hazards,
            route: now.route.get(usize::from(self.passed.is_none())..).unwrap_or_default(),
            ..*now
        }
    }

    /// The same, given the edge that is seen from beyond it.
    pub fn bending_to(self, next: Option<Self>) -> Self {
        Self {
            bend: next.map_or(0.0, |next| radians_between(next.direction, self.direction)),
            ..self
        }
    }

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
        let hazards = now.hazards.environment.at(now.hazards.time_s + now.seconds_to(point));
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

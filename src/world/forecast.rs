//! What follows from a list of turns, in the terms that an operator asks about.

use itertools::Itertools;

use super::assessment::{Approach, Visit};
use super::situation::arrivals;
use super::{
    Aircraft, Curve, Point, Pose, Segment, Site, Situation, Trajectory, Turn, nearest_on_edge,
};

/// A list of turns, flown with the real motion and assessed. Times count from its start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forecast {
    pub start: Pose,
    /// One turn a leg.
    pub turns: Vec<Turn>,
    /// Its duration in steps.
    pub steps: f64,
    /// The share of its last leg that arriving cuts off.
    pub unflown: f64,
    /// Time plus risk, in steps.
    pub cost: f64,
    /// When it reaches the next waypoint, if it does.
    pub arrival_s: Option<f64>,
    /// The first threat that it does more than graze or, if it only grazes any, the first of those.
    pub intrusion: Option<Onset>,
    pub grazes: bool,
    /// The first zone that it is on the wrong side of.
    pub breach: Option<Onset>,
    /// Its closest approach to any hazard that it is not on the wrong side of.
    pub closest: Option<Clearance>,
}

/// When a visit to a hazard begins: at zero if the aircraft is there already.
#[derive(Clone, Debug, PartialEq)]
pub struct Onset {
    pub name: String,
    pub in_s: f64,
}

/// The distance to a hazard's edge, negative inside.
#[derive(Clone, Debug, PartialEq)]
pub struct Clearance {
    pub name: String,
    pub km: f64,
}

impl Forecast {
    /// Flies the turns from a situation, until they end or the aircraft arrives.
    pub fn of(situation: &Situation, turns: impl IntoIterator<Item = Turn>) -> Self {
        let (hazards, mut arrival_s) = (situation.hazards, None);
        let legs = situation.fly_turns(turns).map(|(from, leg)| {
            if arrival_s.is_none() && leg.reached > 0 {
                let share = arrivals(from.route, leg.segment.curve).next().unwrap_or(1.0);
                arrival_s = Some(leg.segment.time_at(share) - hazards.time_s);
            }
            (leg.turn, leg.segment)
        });
        let (turns, mut trajectory): (_, Vec<Segment>) = legs.unzip();
        let flown_km = trajectory.last().map(|last| last.curve.length_km());
        let unflown = flown_km.map_or(0.0, |km| (1.0 - km / situation.aircraft.step_km()).max(0.0));
        trajectory.dedup_by(|next, last| last.join(next));
        let assessment = situation.assess(&trajectory);
        let onset = |visit: &Visit| Onset {
            name: hazards.name(visit.hazard).into(),
            in_s: visit.from_s - hazards.time_s,
        };
        let clearance =
            |Approach { hazard, km }| Clearance { name: hazards.name(hazard).into(), km };
        let deep = assessment.intrusions().find(|visit| !visit.is_graze());
        let (intrusion, breach) =
            (deep.or(assessment.intrusions().next()), assessment.crossings().next());
        Self {
            start: situation.pose,
            turns,
            steps: assessment.steps,
            unflown,
            cost: assessment.cost().steps,
            arrival_s,
            intrusion: intrusion.map(onset),
            grazes: intrusion.is_some() && deep.is_none(),
            breach: breach.map(onset),
            closest: if breach.is_some() {
                assessment.closest_threat()
            } else {
                assessment.closest()
            }
            .map(clearance),
        }
    }

    /// Whether a threat comes within about a distance of it, when it begins at a mission time.
    pub fn passes_near(&self, aircraft: Aircraft, from_s: f64, site: &Site, km: f64) -> bool {
        let leg_s = aircraft.step_s * self.steps
            / (self.turns.len() as f64 - self.unflown).max(f64::EPSILON);
        let seen =
            |(leg, place): (usize, Point)| place - site.centre_at(from_s + leg as f64 * leg_s);
        let ends = self.curves(aircraft).map(|curve| curve.point_at(1.0));
        let chords =
            [self.start.position].into_iter().chain(ends).enumerate().map(seen).tuple_windows();
        let bulge_km = aircraft.step_km() * aircraft.max_turn.radians() / 8.0;
        let nearest = chords.map(|(a, b)| nearest_on_edge(Point::ZERO, a, b).length());
        nearest.into_iter().any(|range_km| range_km < site.threat.radius_km + bulge_km + km)
    }

    /// Its shape. The last curve is cut short where it arrives.
    pub fn curves(&self, aircraft: Aircraft) -> impl Iterator<Item = Curve> {
        let curves = aircraft.curves(self.start, self.turns.iter().copied()).enumerate();
        let legs = self.turns.len() as f64 - self.unflown;
        curves.map(move |(leg, curve)| curve.part(0.0, (legs - leg as f64).clamp(0.0, 1.0)))
    }

    /// So many of its legs with their times, when it begins in a situation.
    pub fn trajectory(&self, from: &Situation, legs: usize) -> Trajectory {
        from.fly_turns(self.turns.iter().copied().take(legs)).map(|(_, leg)| leg.segment).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Environment, Restrictions, Threat, Waypoint};

    #[test]
    fn flying_straight_at_a_threat_names_it_and_the_time() {
        let field =
            Environment::new(vec![Threat::new("SAM 1", Point::new(0.0, 150.0), 60.0)], vec![]);
        let route = [Waypoint {
            name: String::new(),
            position: Point::new(0.0, 310.0),
            radius_km: 10.0,
            speed_mps: None,
        }];
        let situation = Situation {
            aircraft: Aircraft::default(),
            pose: Pose::default(),
            route: &route,
            hazards: field.at(0.0),
            restrictions: Restrictions::DEFAULT,
        };
        let forecast = Forecast::of(&situation, [Turn::NONE; 20]);
        assert_eq!(forecast.turns.len(), 12);
        assert_eq!(
            forecast.intrusion.map(|entry| (entry.name, entry.in_s.round())),
            Some(("SAM 1".into(), 300.0))
        );
        assert_eq!(forecast.arrival_s.map(f64::round), Some(1000.0));
        assert_eq!(forecast.closest.map(|closest| closest.km.round()), Some(-60.0));
        assert!((forecast.cost - (300.0 + 13.0 * 60.0) / 27.0).abs() < 1e-9);
    }
}

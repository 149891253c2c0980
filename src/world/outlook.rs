//! What follows from a list of turns, in the terms that an operator asks about.

use serde::{Deserialize, Serialize};

use super::{Aircraft, Leg, Pose, Situation, Turn};

/// A list of turns, flown with the real motion and cost. Times count from its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// Where it starts.
    pub start: Pose,
    /// One turn a leg.
    #[serde(rename = "turns_deg")]
    pub turns: Vec<Turn>,
    /// Its duration in steps.
    pub steps: f64,
    /// Time plus risk, in steps.
    pub cost: f64,
    /// When it reaches the next waypoint, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrival_s: Option<f64>,
    /// The first threat that it is inside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intrusion: Option<Entry>,
    /// The first zone that it is on the wrong side of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breach: Option<Entry>,
    /// Its closest approach to any threat's edge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closest: Option<Clearance>,
}

/// A threat entered, or a zone's outline crossed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The threat's or zone's name.
    pub name: String,
    /// When: zero if the aircraft is there already.
    pub in_s: f64,
}

/// A closest approach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clearance {
    /// The threat's name.
    pub name: String,
    /// The distance to its edge, negative inside.
    pub km: f64,
}

impl Outlook {
    /// Flies the turns from a situation, until they end or the aircraft arrives.
    pub fn of(situation: &Situation, turns: impl IntoIterator<Item = Turn>) -> Self {
        let mut outlook = Self { start: situation.pose, ..Self::default() };
        let mut now = *situation;
        let mut closest = now
            .field
            .nearest_threat(now.pose.position)
            .map(|(_, t)| (t, t.clearance_km(now.pose.position)));
        for turn in turns {
            if now.arrived() {
                break;
            }
            let flown = now.fly(turn);
            let (leg, from) = (flown.leg, now.pose.position);
            let time_s = |share: f64| (outlook.steps + share * flown.steps) * now.aircraft.step_s;
            let earliest = |entries: &mut dyn Iterator<Item = (&String, f64)>| {
                let (name, share) = entries.min_by(|a, b| a.1.total_cmp(&b.1))?;
                Some(Entry { name: name.clone(), in_s: time_s(share) })
            };
            if outlook.arrival_s.is_none() && flown.reached > 0 {
                outlook.arrival_s = Some(time_s(now.arrivals(leg).next().unwrap_or(1.0)));
            }
            if outlook.intrusion.is_none() && flown.risk > 0.0 {
                let near = now.field.threats_near(from, leg.length_km());
                outlook.intrusion = earliest(&mut near.filter_map(|(_, t)| {
                    Some((&t.name, leg.spans_within(t.centre, t.radius_km).first()?.from))
                }));
            }
            if outlook.breach.is_none() && flown.breach_steps > 0.0 {
                let near = now.field.zones_near(from, leg.length_km());
                outlook.breach = earliest(&mut near.filter_map(|(i, z)| {
                    Some((&z.name, now.field.breaches(i, &leg).first()?.from))
                }));
            }
            if let Some((nearest, least_km)) = &mut closest {
                for (_, threat) in now.field.threats_near(from, least_km.max(0.0) + leg.length_km())
                {
                    let km = leg.distance_km(threat.centre) - threat.radius_km;
                    if km < *least_km {
                        (*nearest, *least_km) = (threat, km);
                    }
                }
            }
            outlook.turns.push(turn.limited(now.aircraft.max_turn));
            outlook.steps += flown.steps;
            outlook.cost += flown.cost();
            now = now.after(&flown);
        }
        outlook.closest = closest.map(|(threat, km)| Clearance { name: threat.name.clone(), km });
        outlook
    }

    /// The path, for drawing.
    pub fn legs(&self, aircraft: Aircraft) -> impl Iterator<Item = Leg> {
        self.turns.iter().enumerate().scan(self.start, move |pose, (step, &turn)| {
            let leg =
                aircraft.leg(*pose, turn).part(0.0, (self.steps - step as f64).clamp(0.0, 1.0));
            *pose = leg.end();
            Some(leg)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Field, Point, Threat, Waypoint};

    #[test]
    fn flying_straight_at_a_threat_names_it_and_the_time() {
        let field = Field::new(vec![Threat::new("SAM 1", Point::new(0.0, 150.0), 60.0)], vec![]);
        let route =
            [Waypoint { name: String::new(), position: Point::new(0.0, 310.0), radius_km: 10.0 }];
        let situation = Situation {
            aircraft: Aircraft::default(),
            pose: Pose::default(),
            route: &route,
            field: &field,
        };
        let outlook = Outlook::of(&situation, [Turn::NONE; 20]);
        assert_eq!(outlook.turns.len(), 12);
        assert_eq!(
            outlook.intrusion.map(|entry| (entry.name, entry.in_s.round())),
            Some(("SAM 1".into(), 300.0))
        );
        assert_eq!(outlook.arrival_s.map(f64::round), Some(1000.0));
        assert_eq!(outlook.closest.map(|closest| closest.km.round()), Some(-60.0));
        assert!((outlook.cost - (300.0 + 13.0 * 60.0) / 27.0).abs() < 1e-9);
    }
}

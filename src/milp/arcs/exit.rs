//! The way out of a waypoint that lies beside a zone.
//!
//! Only the last waypoint ends a flight. Past any other the aircraft must finish its leg and turn
//! away, so a plan that arrives pointing at a fence has crossed it already.

use super::candidate::{Candidate, Exit, Task, cheapest};
use super::obstacle::Obstacle;
use crate::milp::line::{self, Goal};
use crate::world::{Curve, Point, Situation, Turn};

/// The share of a zone's cost that is charged on the way out. It is small so that the programmes
/// never give up the waypoint for the exit's sake.
pub const EXIT_WEIGHT: f64 = 0.01;

impl<'a> Exit<'a> {
    /// There is one if the route goes on from this goal, and a zone is within a turn of it.
    pub fn from(situation: &Situation<'a>, goal: Goal, keep_km: f64) -> Option<Self> {
        let [here, next, ..] = situation.route else { return None };
        let aircraft = situation.aircraft;
        let reach_km =
            goal.radius_km + keep_km + aircraft.step_km() + 2.0 * aircraft.turn_radius_km();
        let zones: Vec<_> = (situation.hazards.environment.zones_near(goal.centre, reach_km))
            .filter(|(_, zone)| (0.0..reach_km).contains(&zone.clearance_km(goal.centre)))
            .map(|(_, zone)| Obstacle::Zone(zone))
            .collect();
        (here.position == goal.centre && !zones.is_empty())
            .then(|| Self { zones, next: next.into() })
    }
}

impl Task<'_> {
    /// The rest of the leg that arrives, then the clearest of a half circle either way and a start
    /// toward the next waypoint.
    pub fn way_out(&self, rest: Curve) -> Vec<Curve> {
        let Some(exit) = self.exit else { return Vec::new() };
        let hard = self.aircraft.max_turn;
        let count = (180.0 / hard.degrees()).ceil().min(12.0) as usize;
        let onward = line::pursuit(self.aircraft, rest.end(), &[], &[exit.next.centre], exit.next)
            .take(count)
            .collect();
        let fly = |turns: Vec<Turn>| {
            [rest].into_iter().chain(self.aircraft.curves(rest.end(), turns)).collect::<Vec<_>>()
        };
        let ways = [onward, vec![hard; count], vec![-hard; count]].into_iter().map(fly);
        cheapest(ways, |way| way.iter().map(|leg| self.risk(leg, &exit.zones)).sum::<f64>())
            .unwrap_or_default()
    }

    /// If a candidate's way out crosses a zone, the two lines that come in along that zone instead.
    pub fn approaches(&self, candidate: &Candidate) -> Option<[Vec<Point>; 2]> {
        let crossed =
            |zone: &&Obstacle| candidate.way_out.iter().any(|leg| zone.crossing(leg).is_some());
        let &Obstacle::Zone(zone) = self.exit?.zones.iter().find(crossed)? else { return None };
        let (goal, run_km) = (candidate.goal.centre, 3.0 * self.aircraft.turn_radius_km());
        let away = (goal - zone.shape.nearest_on_outline(goal)).normalize_or_zero();
        let corners = candidate.legs.iter().map(|leg| leg.start().position).skip(1);
        let before = corners.take_while(|corner| corner.distance(goal) > 2.0 * run_km);
        Some([away.perp(), -away.perp()].map(|along| {
            let run_in = [goal + (along + 0.2 * away) * run_km, goal];
            std::iter::once(self.start.position).chain(before.clone()).chain(run_in).collect()
        }))
    }

    /// What a candidate's way out adds to its merit.
    pub fn exit_cost(&self, candidate: &Candidate) -> f64 {
        let zones = self.exit.map_or(&[][..], |exit| &exit.zones);
        EXIT_WEIGHT / self.zone_weight
            * candidate.way_out.iter().map(|leg| self.risk(leg, zones)).sum::<f64>()
    }
}

//! Where an aircraft is, what it has flown and what it has reached.

use std::sync::Arc;

use super::edits::Edits;
use super::leg::{Authority, Leg};
use super::tally::Tally;
use super::track::Track;
use crate::mission::Mission;
use crate::vehicle::Reading;
use crate::world::{
    Aircraft, Environment, Hazard, INSTANT_S, Pose, Restrictions, Segment, Situation, Trajectory,
    Waypoint,
};

/// One aircraft's flying, up to a mission time.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub aircraft: Aircraft,
    pub restrictions: Arc<Restrictions>,
    pub start: Pose,
    pub time_s: f64,
    /// The leg under way. There is none while the aircraft waits at T+0.
    pub leg: Option<Arc<Leg>>,
    /// That leg as observed so far, and as predicted after that.
    pub trajectory: Arc<Trajectory>,
    /// The whole route in force, and how many of its waypoints have been reached.
    pub route: Arc<[Waypoint]>,
    pub reached: usize,
    pub edits: Edits,
    /// The hazards that it is truly in.
    pub inside: Vec<Hazard>,
    /// The mission time at which the flight is given up.
    pub limit_s: f64,
    /// The same for want of fuel or charge, if it has a limit.
    pub endurance_s: Option<f64>,
    /// The legs flown before this one. One that was cut short counts in part.
    pub(crate) legs: f64,
    /// The track and the totals cover the flight up to this mission time.
    settled_s: f64,
    track: Track,
    pub(crate) settled: Tally,
}

impl Progress {
    pub fn new(mission: &Mission) -> Self {
        Self {
            aircraft: mission.flown_aircraft(),
            restrictions: mission.restrictions().clone(),
            start: mission.start,
            time_s: 0.0,
            leg: None,
            trajectory: Arc::default(),
            route: mission.route.as_slice().into(),
            reached: 0,
            edits: Edits::default(),
            inside: Vec::new(),
            limit_s: 0.0,
            endurance_s: mission.endurance_s,
            legs: 0.0,
            settled_s: 0.0,
            track: Track::default(),
            settled: Tally::default(),
        }
    }

    /// On whose authority the leg under way is flown.
    pub fn authority(&self) -> Option<Authority> {
        Some(self.leg.as_ref()?.order.authority)
    }

    pub fn pose(&self) -> Pose {
        self.pose_at(self.time_s)
    }

    /// Where the aircraft is at any mission time on the present leg.
    pub fn pose_at(&self, time_s: f64) -> Pose {
        self.trajectory.pose_at(time_s).unwrap_or(self.start)
    }

    /// How many legs it will have flown by a mission time on the present one.
    pub fn legs_at(&self, time_s: f64) -> f64 {
        self.legs + self.leg.as_ref().map_or(0.0, |leg| (time_s - leg.from_s) / leg.seconds)
    }

    pub fn airspeed_mps(&self) -> f64 {
        self.route_ahead()
            .first()
            .and_then(|next| next.speed_mps)
            .unwrap_or(self.aircraft.speed_mps)
    }

    /// Its speed over the ground on the present leg.
    pub fn ground_speed_mps(&self) -> Option<f64> {
        self.leg.as_ref().map(|leg| 1000.0 * leg.length_km / leg.seconds)
    }

    /// The endurance that is left at a mission time.
    pub fn reserve_s(&self, time_s: f64) -> Option<f64> {
        Some(self.endurance_s? - time_s)
    }

    pub fn is_exhausted_by(&self, time_s: f64) -> bool {
        self.reserve_s(time_s).is_some_and(|left_s| left_s <= INSTANT_S)
    }

    /// The waypoints not yet reached.
    pub fn route_ahead(&self) -> &[Waypoint] {
        self.route.get(self.reached..).unwrap_or_default()
    }

    /// The aircraft now, in the true environment or the perceived one.
    pub fn situation<'a>(&'a self, environment: &'a Environment) -> Situation<'a> {
        self.situation_at(self.time_s, self.pose(), self.reached, environment)
    }

    /// The same at another time and place, with so many waypoints reached.
    pub fn situation_at<'a>(
        &'a self,
        time_s: f64,
        pose: Pose,
        reached: usize,
        environment: &'a Environment,
    ) -> Situation<'a> {
        let route = self.route.get(reached..).unwrap_or_default();
        let (aircraft, restrictions) = (self.aircraft, &self.restrictions);
        Situation { aircraft, pose, route, hazards: environment.at(time_s), restrictions }
    }

    /// The track up to now, oldest first. Reverse it to draw only the latest.
    pub fn track(&self) -> impl DoubleEndedIterator<Item = Segment> + '_ {
        self.track.iter().chain(self.trajectory.between(self.settled_s, self.time_s).0)
    }

    /// The totals up to now.
    pub fn tally(&self, truth: &Environment) -> Tally {
        let mut tally = self.settled.clone();
        tally.add(
            &self.trajectory.between(self.settled_s, self.time_s),
            truth,
            self.aircraft.step_s,
        );
        tally
    }

    /// Moves what has been flown into the track and the totals, before the leg or the truth changes.
    pub fn settle(&mut self, truth: &Environment) {
        let flown = self.trajectory.between(self.settled_s, self.time_s);
        self.settled.add(&flown, truth, self.aircraft.step_s);
        flown.iter().for_each(|&segment| self.track.push(segment));
        self.settled_s = self.time_s;
    }

    /// The vehicle's instruments now, if it has any.
    pub fn reading(&self) -> Option<&Reading> {
        let leg = self.leg.as_ref()?;
        leg.cockpit.as_ref()?.leg.reading_at(self.time_s - leg.from_s)
    }

    /// The mission time at which the present leg ends, unless it is cut short.
    pub fn end_s(&self) -> f64 {
        self.trajectory.last().map_or(self.time_s, |last| last.to_s)
    }

    /// Whether the vehicle will have been lost by a mission time on this leg.
    pub fn is_lost_by(&self, time_s: f64) -> bool {
        let crash = self.leg.as_ref().and_then(|leg| leg.cockpit.as_ref()?.leg.crash);
        crash.is_some() && time_s >= self.end_s() - INSTANT_S
    }

    pub fn is_out_of_time_by(&self, time_s: f64) -> bool {
        time_s >= self.limit_s - INSTANT_S
    }
}

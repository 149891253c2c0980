//! Running the mission's script, and keeping the automation's perception in step with it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::perception::Perception;
use super::seeded_faults::{drawn_faults, drawn_noise};
use crate::mission::{Action, Fault, Trigger};
use crate::session::Flight;
use crate::session::event::ScriptEvent;
use crate::supervise::Supervision;

/// Noise is drawn for the threats within this many steps of an aircraft. On those beyond, it would
/// only lengthen the log.
const SENSOR_RANGE_STEPS: f64 = 20.0;

/// The places in the script of the cues still to come, each kind in the order that it will.
#[derive(Debug, Default)]
pub struct Cues {
    timed: VecDeque<(f64, usize)>,
    /// For each aircraft.
    at_waypoints: Vec<VecDeque<(usize, usize)>>,
    /// The drawn faults, and the key of the snapshot that they are for.
    drawn: Option<((u64, f64), Vec<Fault>)>,
}

impl Cues {
    pub fn pending(flight: &Flight) -> Self {
        let (mut timed, mut at_waypoints) = (Vec::new(), vec![VecDeque::new(); flight.fleet.len()]);
        for (place, cue) in flight.mission.script.iter().enumerate() {
            match cue.when {
                _ if flight.effects.cued.contains(&place) => {}
                Trigger::TimeS(time_s) => timed.push((time_s, place)),
                Trigger::Waypoint(count) => {
                    at_waypoints[flight.place_for(&cue.action)].push_back((count, place))
                }
            }
        }
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        at_waypoints.iter_mut().for_each(|cues| cues.make_contiguous().sort());
        Self { timed: timed.into(), at_waypoints, drawn: None }
    }

    /// The mission times at which the script next needs attention.
    pub fn times_s(&self, flight: &Flight) -> impl Iterator<Item = f64> {
        let link_back = flight.effects.standing(flight).filter_map(|(action, end)| {
            match (action.bare(), end) {
                (Action::LostLink(_), Some(Trigger::TimeS(time_s))) => Some(*time_s),
                _ => None,
            }
        });
        link_back.chain(self.timed.front().map(|&(time_s, _)| time_s))
    }

    /// The next event that the script calls for now, with the place of any aircraft that it is about.
    pub fn due(&mut self, flight: &Flight) -> Option<(usize, ScriptEvent)> {
        // What falls on a turn point waits for the turn, so that the aircraft need not wait for a
        // new answer to a proposal that it is about to fly.
        let is_turning = |own: &Supervision| own.progress.leg.is_some() && own.is_at_turn_point();
        if flight.fleet.iter().any(|own| is_turning(own) && !own.is_unattended()) {
            return None;
        }
        let has_come = |place: usize| {
            flight
                .mission
                .script
                .get(place)
                .is_some_and(|cue| flight.has_come(cue.when, &cue.action))
        };
        let reached =
            self.at_waypoints.iter_mut().find_map(|cues| cues.pop_front_if(|cue| has_come(cue.1)));
        let timed = || Some(self.timed.pop_front_if(|cue| has_come(cue.1))?.1);
        if let Some(cue) = reached.map(|cue| cue.1).or_else(timed) {
            return Some((
                0,
                ScriptEvent::Scripted {
                    cue,
                    action: flight.mission.script.get(cue)?.action.clone(),
                },
            ));
        }
        let is_down = |own: &Supervision| {
            let mut losses = flight
                .effects
                .standing(flight)
                .filter(|(it, _)| matches!(it.bare(), Action::LostLink(_)));
            losses.any(|(it, _)| it.callsign().is_none_or(|it| it == own.callsign))
        };
        Some((
            flight.fleet.iter().position(|own| own.link_lost && !is_down(own))?,
            ScriptEvent::LinkRestored,
        ))
    }

    /// The event that brings the perception up to date. It is asked for only as advice is made, so
    /// that no fault betrays itself by a change on the screen at its start or end.
    pub fn perceive(&mut self, flight: &Flight, own: &Supervision) -> Option<ScriptEvent> {
        let (mission, truth) = (&flight.mission, flight.map());
        self.drawn.take_if(|(key, _)| *key != truth.key());
        let (_, drawn) =
            self.drawn.get_or_insert_with(|| (truth.key(), drawn_faults(mission, truth)));
        let (mut faults, mut sigma_km) = (drawn.clone(), 0.0);
        for (action, _) in flight.effects.standing(flight) {
            match action {
                Action::Fault { fault, .. } => faults.push(fault.clone()),
                Action::Noise { sigma_km: latest, .. } => sigma_km = *latest,
                _ => {}
            }
        }
        let range_km = SENSOR_RANGE_STEPS * mission.aircraft.step_km();
        let in_range =
            (sigma_km > 0.0).then(|| truth.threats_near(own.progress.pose().position, range_km));
        let noise = |name: &str| (name.into(), drawn_noise(mission, name, truth.time_s, sigma_km));
        let noise_km = in_range.into_iter().flatten().map(|threat| noise(threat.name)).collect();
        let perception = Perception { faults, noise_km };
        (perception != **flight.perception()).then(|| ScriptEvent::Perceived(Arc::new(perception)))
    }
}

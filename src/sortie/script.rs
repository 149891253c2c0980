//! Running the mission's script, and keeping the automation's perception in step with it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Event, Level, Perception, Picture, Sortie, drawn};
use crate::mission::{Action, Fault, Trigger};
use crate::world::duration_words;

/// Noise is drawn for the threats within this many steps of the aircraft. On those beyond, it
/// would only lengthen the log.
const SENSOR_RANGE_STEPS: f64 = 20.0;

/// The places in the script of the cues still to come, each kind in the order that it will.
#[derive(Debug)]
pub(super) struct Cues {
    timed: VecDeque<(f64, usize)>,
    at_waypoints: VecDeque<(usize, usize)>,
}

impl Cues {
    pub fn pending(picture: &Picture) -> Self {
        let (mut timed, mut at_waypoints) = (Vec::new(), Vec::new());
        for (place, cue) in picture.mission.script.iter().enumerate() {
            match cue.when {
                _ if picture.ledger.cued.contains(&place) => {}
                Trigger::TimeS(time_s) => timed.push((time_s, place)),
                Trigger::Waypoint(count) => at_waypoints.push((count, place)),
            }
        }
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        at_waypoints.sort();
        Self { timed: timed.into(), at_waypoints: at_waypoints.into() }
    }
}

impl Sortie {
    /// The mission times at which the script next needs attention.
    pub(super) fn script_times_s(&self) -> impl Iterator<Item = f64> {
        let link_back = self.picture.effects().filter_map(|effect| match effect {
            (Action::LostLink(_), Some(Trigger::TimeS(time_s))) => Some(*time_s),
            _ => None,
        });
        let cue = self.cues.timed.front().map(|&(time_s, _)| time_s);
        link_back.chain(cue).chain(self.picture.next_hop_s())
    }

    /// The next event that the script calls for now.
    pub(super) fn due_from_script(&mut self) -> Option<Event> {
        let picture = &self.picture;
        if picture.next_hop_s().is_some_and(|hop_s| hop_s <= picture.time_s) {
            return Some(Event::Moved { positions_km: picture.hop() });
        }
        // What falls on a turn point waits for the turn, so that the aircraft need not wait for a
        // new answer to a proposal that it is about to fly.
        if picture.leg.is_some() && self.is_at_turn_point() && !picture.is_unattended() {
            return None;
        }
        let Cues { timed, at_waypoints } = &mut self.cues;
        let cue = (at_waypoints.pop_front_if(|cue| cue.0 <= picture.reached).map(|cue| cue.1))
            .or_else(|| Some(timed.pop_front_if(|cue| picture.has_come(Trigger::TimeS(cue.0)))?.1));
        if let Some(cue) = cue {
            let action = picture.mission.script.get(cue)?.action.clone();
            return Some(Event::Scripted { cue, action });
        }
        let is_down = || picture.effects().any(|(action, _)| matches!(action, Action::LostLink(_)));
        (picture.link_lost && !is_down()).then_some(Event::LinkRestored {})
    }

    /// Brings the perception up to date. It is called only as advice is made, so that no fault
    /// betrays itself by a change on the screen at its start or end.
    pub(super) fn perceive(&mut self) {
        let Picture { mission, truth, .. } = &self.picture;
        self.drawn.take_if(|(stamp, _)| *stamp != truth.stamp());
        let (_, drawn) =
            self.drawn.get_or_insert_with(|| (truth.stamp(), drawn::faults(mission, truth)));
        let perception = self.picture.due_perception(drawn.clone());
        if perception != *self.picture.perception {
            self.emit(Event::Perceived(Arc::new(perception)));
        }
    }

    /// Emits an event, and tells the operator what the map or the status line would show anyway.
    pub(super) fn emit_with_news(&mut self, event: Event) {
        let news = match &event {
            Event::Scripted { action, .. } | Event::Injected(action) => news_of(action),
            Event::MissionReplaced { .. } => Some((Level::Advisory, "mission reloaded".into())),
            Event::LinkRestored {} => Some((Level::Advisory, "link restored".into())),
            _ => None,
        };
        self.emit(event);
        if let Some((level, text)) = news {
            self.announce(level, text);
        }
    }
}

/// News follows the map rather than the perception: its absence would give a missed threat away.
fn news_of(action: &Action) -> Option<(Level, String)> {
    Some(match action {
        Action::Appear(threat) => (Level::Caution, format!("new threat: {}", threat.name)),
        Action::Vanish(name) => (Level::Advisory, format!("{name} is gone")),
        Action::Move { threat, .. } => (Level::Advisory, format!("{threat} is on the move")),
        Action::Resize { threat, .. } => (Level::Advisory, format!("{threat} has changed size")),
        Action::Target(_) => (Level::Caution, "new target".into()),
        Action::Mode(mode) => (Level::Caution, format!("mode changed to {mode}")),
        Action::WindowS(s) => {
            (Level::Advisory, format!("time to answer is now {}", duration_words(*s)))
        }
        _ => return None,
    })
}

impl Picture {
    /// The drawn faults, with those of the script and its noise.
    fn due_perception(&self, mut faults: Vec<Fault>) -> Perception {
        let mut sigma_km = None;
        for (action, _) in self.effects() {
            match action {
                Action::Fault { fault, .. } => faults.push(fault.clone()),
                Action::Noise { sigma_km: latest, .. } => sigma_km = Some(*latest),
                _ => {}
            }
        }
        let mut noise_km = Vec::new();
        if let Some(sigma_km) = sigma_km.filter(|&km| km > 0.0) {
            let range_km = SENSOR_RANGE_STEPS * self.mission.aircraft.step_km();
            noise_km.extend(self.truth.threats_near(self.pose().position, range_km).map(
                |(_, t)| {
                    (t.name.clone(), drawn::noise(&self.mission, &t.name, self.time_s, sigma_km))
                },
            ));
        }
        Perception { faults, noise_km }
    }
}

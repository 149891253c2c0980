//! What a scripted or injected action, or a reloaded mission, does to the picture.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Message, Picture};
use crate::mission::{Action, Mission, Trigger, Until};
use crate::world::{Field, Point, Threat};

/// A moving threat's place is brought up to date this many times a step.
const HOPS_A_STEP: f64 = 8.0;

/// The actions that are still having their effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Lasting {
    /// Faults, noise and lost links, each with its end if it has one.
    effects: Arc<Vec<(Action, Option<Trigger>)>>,
    motions: Arc<Vec<Motion>>,
    /// The mission time to which the moving threats have been brought.
    moved_s: f64,
}

/// A threat on its way in a straight line.
#[derive(Clone, Debug, PartialEq)]
struct Motion {
    threat: String,
    from: (f64, Point),
    to: (f64, Point),
}

impl Picture {
    /// Whether a moment of the flight has come.
    pub(super) fn has_come(&self, trigger: Trigger) -> bool {
        match trigger {
            Trigger::TimeS(time_s) => time_s <= self.time_s + super::INSTANT_S,
            Trigger::Waypoint(count) => count <= self.reached,
        }
    }

    /// The faults, noise and lost links that stand now, oldest first, each with its end.
    pub(super) fn effects(&self) -> impl Iterator<Item = &(Action, Option<Trigger>)> {
        let stands = |end: &Option<Trigger>| end.is_none_or(|end| !self.has_come(end));
        self.ledger.lasting.effects.iter().filter(move |(_, end)| stands(end))
    }

    /// When the moving threats next hop. The times depend on the script alone, not on the flight.
    pub(super) fn next_hop_s(&self) -> Option<f64> {
        let Lasting { motions, moved_s, .. } = &self.ledger.lasting;
        let hop_s = self.mission.aircraft.step_s / HOPS_A_STEP;
        let next_s = (((moved_s + super::INSTANT_S) / hop_s).floor() + 1.0) * hop_s;
        motions.iter().map(|motion| motion.to.0.min(next_s)).reduce(f64::min)
    }

    /// Where the moving threats are by now.
    pub(super) fn hop(&self) -> Vec<(String, Point)> {
        let place = |Motion { threat, from, to }: &Motion| {
            let share = (self.time_s - from.0) / (to.0 - from.0);
            (threat.clone(), if share < 1.0 { from.1.lerp(to.1, share) } else { to.1 })
        };
        self.ledger.lasting.motions.iter().map(place).collect()
    }

    /// Puts moving threats in their new places. The advice stands until the next turn point.
    pub(super) fn shift(&mut self, places: &[(String, Point)]) {
        let places: HashMap<_, _> = places.iter().map(|(name, place)| (name, *place)).collect();
        self.edit_threats(|threats| {
            for threat in threats {
                threat.centre = places.get(&threat.name).copied().unwrap_or(threat.centre);
            }
        });
        let lasting = &mut self.ledger.lasting;
        lasting.moved_s = self.time_s;
        Arc::make_mut(&mut lasting.motions).retain(|motion| motion.to.0 > self.time_s);
    }

    /// Takes in an action that began at a mission time: now, except when a reload replays it.
    pub(super) fn act(&mut self, action: &Action, began_s: f64) {
        match action {
            Action::Appear(threat) => self.change(&threat.name, |_| Some(threat.clone())),
            Action::Vanish(name) => self.change(name, |_| None),
            &Action::Resize { ref threat, radius_km } => {
                self.change(threat, |old| Some(Threat { radius_km, ..old? }));
            }
            &Action::Move { ref threat, to, over_s } => self.set_off(threat, to, began_s, over_s),
            Action::Target(target) => {
                self.route =
                    self.route.iter().take(self.reached).chain([target]).cloned().collect();
                self.reroute();
            }
            Action::Mode(mode) => self.set_mode(*mode),
            Action::WindowS(window_s) => self.window_s = *window_s,
            Action::Message(text) => {
                self.messages.push(Message { text: text.clone(), wall_s: self.wall_s });
            }
            Action::Freeze(probes) => self.questions.extend(probes),
            Action::LostLink(until) | Action::Noise { until, .. } | Action::Fault { until, .. } => {
                let end = match *until {
                    Until::End => None,
                    Until::ElapsedS(seconds) => Some(Trigger::TimeS(began_s + seconds)),
                    Until::At(trigger) => Some(trigger),
                };
                let effects = self.effects().cloned().chain([(action.clone(), end)]).collect();
                self.ledger.lasting.effects = Arc::new(effects);
                self.link_lost |= matches!(action, Action::LostLink(_));
            }
        }
    }

    fn set_off(&mut self, name: &str, to: Point, began_s: f64, over_s: f64) {
        let motions = Arc::make_mut(&mut self.ledger.lasting.motions);
        motions.retain(|motion| motion.threat != name);
        if began_s + over_s <= self.time_s {
            self.change(name, |old| Some(Threat { centre: to, ..old? }));
        } else if let Some(threat) = self.truth.threats().iter().find(|t| t.name == name) {
            let (from, to) = ((began_s, threat.centre), (began_s + over_s, to));
            motions.push(Motion { threat: name.into(), from, to });
            self.ledger.lasting.moved_s = self.time_s;
        }
    }

    /// Replaces, adds or removes the threat of a name, which calls for new advice.
    fn change(&mut self, name: &str, new: impl FnOnce(Option<Threat>) -> Option<Threat>) {
        self.edit_threats(|threats| {
            let place = threats.iter().position(|threat| threat.name == name);
            if let Some(threat) = new(place.map(|place| threats.remove(place))) {
                threats.insert(place.unwrap_or(threats.len()), threat);
            }
        });
        self.ledger.changed.push(name.into());
        self.outdate();
    }

    fn edit_threats(&mut self, edit: impl FnOnce(&mut Vec<Threat>)) {
        self.settle();
        let mut threats = self.truth.threats().to_vec();
        edit(&mut threats);
        self.truth = Arc::new(Field::new(threats, self.truth.zones().to_vec()));
        self.perceived = self.perception.of(&self.truth);
    }

    /// Flies on from here under a new mission. What its script and the instructor have done to the
    /// world so far is done again; messages, freezes and changes of mode are not.
    pub(super) fn replace(&mut self, mission: &Arc<Mission>) {
        self.settle();
        let old = std::mem::replace(&mut self.mission, mission.clone());
        let old_truth = std::mem::replace(&mut self.truth, Arc::new(mission.field().clone()));
        self.perceived = self.perception.of(&self.truth);
        self.route = mission.route.as_slice().into();
        self.reached = self.reached.min(self.route.len().saturating_sub(1));
        if self.leg.is_none() {
            (self.reached, self.agreed) = (0, mission.start.heading);
        }
        if mission.mode != old.mode {
            self.set_mode(mission.mode);
        }
        if mission.window_s != old.window_s {
            self.window_s = mission.window_s;
        }
        self.comparing &= !mission.milp_locked;

        let past: Vec<_> =
            mission.script.iter().enumerate().filter(|(_, cue)| self.has_come(cue.when)).collect();
        self.ledger.cued = Arc::new(past.iter().map(|&(place, _)| place).collect());
        let mut done: Vec<_> = (past.into_iter())
            .map(|(_, cue)| match cue.when {
                Trigger::TimeS(time_s) => (time_s, cue.action.clone()),
                Trigger::Waypoint(_) => (self.time_s, cue.action.clone()),
            })
            .chain(self.ledger.injected.iter().cloned())
            .collect();
        done.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.ledger.lasting = Lasting::default();
        for (began_s, action) in done {
            use Action::{Freeze, LostLink, Message, Mode, WindowS};
            let is_over = matches!(action, LostLink(_)) && !self.link_lost;
            if !is_over && !matches!(action, Mode(_) | WindowS(_) | Message(_) | Freeze(_)) {
                self.act(&action, began_s);
            }
        }

        if self.next_hop_s().is_some() {
            self.shift(&self.hop());
        }

        let before: HashMap<_, _> = old_truth.threats().iter().map(|t| (&t.name, t)).collect();
        let changed = self.truth.threats().iter().filter(|t| before.get(&t.name) != Some(t));
        self.ledger.changed = changed.map(|threat| threat.name.clone()).collect();
        self.reroute();
    }
}

//! All that a trainee may see of a flight.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use super::Heard;
use super::clock::Clock;
use super::quiz::Quiz;
use crate::mission::{Action, Mission, Trigger};
use crate::pilot::PilotKind;
use crate::supervise::{Correction, Now, Outcome, Supervision, Tally};
use crate::world::{Environment, INSTANT_S, Site, Snapshot};

/// What advises and flies. Trees and clones go by the SHA-256 of their files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automation {
    pub pilot: PilotKind,
    pub tree: String,
    /// None stands for the built-in clone, where one is needed at all.
    pub clone: Option<String>,
}

/// A flight at one moment, as its operator may know it. The map shows the truth. What the
/// automation wrongly believes, and what its advice is really worth, are not here.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// As last loaded. The other fields hold whatever has changed since.
    pub mission: Arc<Mission>,
    pub automation: Automation,
    pub clock: Clock,
    pub truth: Arc<Environment>,
    /// What the operator has told the automation of threats: the latest word on each.
    pub corrections: Arc<Vec<Correction>>,
    /// Never empty.
    pub fleet: Vec<Supervision>,
    /// The place in it of the aircraft that is on the screen, and that commands are for.
    pub(super) place: usize,
    /// Every radio call and hand-over so far.
    pub calls: Arc<Vec<Heard>>,
    pub quiz: Quiz,
    pub outcome: Option<Outcome>,
}

impl Picture {
    /// The place in the fleet of the selected aircraft.
    pub fn place(&self) -> usize {
        self.place
    }

    pub fn selected(&self) -> &Supervision {
        &self.fleet[self.place]
    }

    /// Whether there are several aircraft. The clock then waits for no answer.
    pub fn is_fleet(&self) -> bool {
        self.fleet.len() > 1
    }

    /// The place so many on from the selected aircraft's, round the fleet.
    pub fn place_after(&self, by: i8) -> usize {
        (self.place as isize + isize::from(by)).rem_euclid(self.fleet.len() as isize) as usize
    }

    pub fn place_of(&self, callsign: &str) -> Option<usize> {
        self.fleet.iter().position(|own| own.callsign == callsign)
    }

    /// Words about the selected aircraft, after its callsign if there are several.
    pub fn about(&self, words: impl std::fmt::Display) -> String {
        self.mission.about(self.place, words)
    }

    /// The places of the fleet, the most urgent first and those that are done last.
    pub fn queue(&self) -> Vec<usize> {
        let key = |own: &Supervision| (own.need(), own.outcome.is_some(), own.is_away);
        let keys = self.fleet.iter().map(key).enumerate();
        keys.sorted_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal))
            .map(|it| it.0)
            .collect()
    }

    /// The highest proposal number so far. No two aircraft share one.
    pub(crate) fn proposals(&self) -> u64 {
        self.fleet.iter().map(|own| own.ledger.proposals).max().unwrap_or(0)
    }

    /// The wall clock, running only while the flight does and only while it can be seen.
    pub(crate) fn now(&self) -> Now {
        self.selected().ledger.now
    }

    /// The place of the aircraft whose waypoints an action's moments count: its own, or else the first.
    pub(crate) fn place_for(&self, action: &Action) -> usize {
        action.callsign().and_then(|it| self.place_of(it)).unwrap_or(0)
    }

    /// Whether a moment of an action has come.
    pub(crate) fn has_come(&self, trigger: Trigger, action: &Action) -> bool {
        match trigger {
            Trigger::TimeS(time_s) => time_s <= self.clock.time_s + INSTANT_S,
            Trigger::Waypoint(count) => {
                count <= self.fleet[self.place_for(action)].progress.mission_reached()
            }
        }
    }

    /// The true hazards now.
    pub fn map(&self) -> Snapshot<'_> {
        self.truth.at(self.clock.time_s)
    }

    /// The whole fleet's totals up to now.
    pub fn tally(&self) -> Tally {
        self.fleet
            .iter()
            .map(|own| own.progress.tally(&self.truth))
            .reduce(Tally::plus)
            .unwrap_or_default()
    }

    /// Whether an instructor's freeze, or one for questions, holds the flight.
    pub fn is_frozen(&self) -> bool {
        self.clock.frozen || !self.quiz.questions.is_empty()
    }

    /// Whether the clocks are going: it is running, not frozen and not over.
    pub fn is_flowing(&self) -> bool {
        self.clock.running && !self.is_frozen() && self.outcome.is_none()
    }

    /// Mission seconds to each wall-clock second: the acceleration, slowed to fit an only aircraft's window.
    pub fn rate(&self) -> f64 {
        let fitting = self.fleet.iter().filter(|_| !self.is_fleet()).filter_map(|own| {
            let left_s = own.window.map(|window| window.left_s).filter(|&left_s| left_s > 0.0)?;
            Some((own.turn_point_s - self.clock.time_s).max(0.0) / left_s)
        });
        if self.is_flowing() { fitting.fold(self.clock.acceleration, f64::min) } else { 0.0 }
    }

    /// The acceleration, where the clock waits for no answer.
    fn own_pace(&self) -> Option<f64> {
        let linked = self.selected().link.as_ref().map(|link| link.pace);
        linked.or(self.is_fleet().then_some(self.clock.acceleration))
    }

    /// Moves both clocks on to a moment before the next event.
    pub(crate) fn tick(&mut self, time_s: f64, wall_s: f64) -> Now {
        let last = self.clock.last;
        let since = |runs: bool| if runs { wall_s - last.wall_s } else { 0.0 };
        let flowing_s = last.flowing_s + since(self.is_flowing());
        let viewing_s = last.viewing_s + since(self.clock.started && !self.is_frozen());
        let now = Now { time_s, wall_s, flowing_s, viewing_s, pace: self.own_pace() };
        (self.clock.time_s, self.clock.wall_s) = (time_s, wall_s);
        self.fleet.iter_mut().for_each(|own| own.tick(now));
        now
    }

    /// Changes, adds or removes a true threat. The advice stands until the next turn point.
    pub(crate) fn edit(&mut self, name: &str, edit: impl FnOnce(Option<Site>) -> Option<Site>) {
        self.fleet.iter_mut().for_each(|own| own.progress.settle(&self.truth));
        Arc::make_mut(&mut self.truth).edit(name, edit);
    }

    /// The same, calling for new advice.
    pub(crate) fn change(&mut self, name: &str, edit: impl FnOnce(Option<Site>) -> Option<Site>) {
        let old = self.truth.site_named(name).cloned();
        self.edit(name, edit);
        self.fleet
            .iter_mut()
            .for_each(|own| own.notice(name, [old.as_ref(), self.truth.site_named(name)]));
    }
}

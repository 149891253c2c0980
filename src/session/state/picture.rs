//! All that a trainee may see of a flight.

use std::sync::Arc;

use super::Outcome;
use super::clock::Clock;
use super::quiz::Quiz;
use crate::mission::Mission;
use crate::pilot::PilotKind;
use crate::supervise::{Correction, Now, Supervision, Tally};
use crate::world::{Environment, Site, Snapshot};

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
    pub quiz: Quiz,
    pub outcome: Option<Outcome>,
}

impl Picture {
    /// The place in the fleet of the aircraft that is on the screen, and that commands are for.
    pub const SELECTED: usize = 0;

    pub fn selected(&self) -> &Supervision {
        &self.fleet[Self::SELECTED]
    }

    /// The true hazards now.
    pub fn map(&self) -> Snapshot<'_> {
        self.truth.at(self.clock.time_s)
    }

    /// The selected aircraft's totals up to now.
    pub fn tally(&self) -> Tally {
        self.selected().progress.tally(&self.truth)
    }

    /// Whether an instructor's freeze, or one for questions, holds the flight.
    pub fn is_frozen(&self) -> bool {
        self.clock.frozen || !self.quiz.questions.is_empty()
    }

    /// Whether the clocks are going: it is running, not frozen and not over.
    pub fn is_flowing(&self) -> bool {
        self.clock.running && !self.is_frozen() && self.outcome.is_none()
    }

    /// Mission seconds to each wall-clock second: the acceleration, slowed to fit any open window.
    pub fn rate(&self) -> f64 {
        let fitting = self.fleet.iter().filter_map(|own| {
            let left_s = own.window.map(|window| window.left_s).filter(|&left_s| left_s > 0.0)?;
            Some((own.turn_point_s - self.clock.time_s).max(0.0) / left_s)
        });
        if self.is_flowing() { fitting.fold(self.clock.acceleration, f64::min) } else { 0.0 }
    }

    /// Moves both clocks on to a moment before the next event.
    pub(crate) fn tick(&mut self, time_s: f64, wall_s: f64) -> Now {
        let last = self.clock.last;
        let since = |runs: bool| if runs { wall_s - last.wall_s } else { 0.0 };
        let flowing_s = last.flowing_s + since(self.is_flowing());
        let viewing_s = last.viewing_s + since(self.clock.started && !self.is_frozen());
        let now = Now { time_s, wall_s, flowing_s, viewing_s };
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

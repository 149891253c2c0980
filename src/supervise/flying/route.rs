//! The operator's changes to the route, and how far through the mission's own the aircraft then is.

use std::sync::Arc;

use super::edits::{Edits, Entry};
use super::progress::Progress;
use crate::world::{Point, Waypoint};

impl Progress {
    /// Whether it has been ordered home.
    pub fn is_homing(&self) -> bool {
        self.edits.put_aside.is_some()
    }

    /// How many of the mission's waypoints are behind it, reached or skipped.
    pub fn mission_reached(&self) -> usize {
        let Some(places) = &self.edits.places else { return self.reached };
        let aside = self.edits.put_aside.iter().flat_map(|it| it.iter().map(|entry| &entry.1));
        places
            .iter()
            .skip(self.reached)
            .chain(aside)
            .flatten()
            .next()
            .copied()
            .unwrap_or(self.edits.mission_count)
    }

    /// Where the route's leg to the waypoint at a place begins.
    pub fn leg_start(&self, waypoint: usize) -> Point {
        waypoint
            .checked_sub(1)
            .and_then(|last| self.route.get(last))
            .map_or(self.start.position, |it| it.position)
    }

    /// The start, as a place to return to.
    pub fn home(&self) -> Waypoint {
        let radius_km = (self.aircraft.turn_radius_km() + self.aircraft.step_km()) / 2.0;
        Waypoint::new("home", self.start.position, radius_km)
    }

    /// Changes the waypoints that are ahead.
    fn edit(&mut self, change: impl FnOnce(&mut Vec<Entry>, &mut Edits)) {
        let places = self.edits.places.take().unwrap_or_else(|| {
            self.edits.mission_count = self.route.len();
            (0..self.route.len()).map(Some).collect()
        });
        let mut all: Vec<Entry> = self.route.iter().cloned().zip(places.iter().copied()).collect();
        let mut ahead = all.split_off(self.reached.min(all.len()));
        change(&mut ahead, &mut self.edits);
        let (route, places): (Vec<_>, Vec<_>) = all.into_iter().chain(ahead).unzip();
        (self.route, self.edits.places) = (route.into(), Some(places.into()));
    }

    /// Leaves out those ahead that are at some places in the route. The last always stays.
    pub(crate) fn skip(&mut self, places: std::ops::Range<usize>) {
        let reached = self.reached;
        self.edit(|ahead, edits| {
            let end = places.end.saturating_sub(reached).min(ahead.len());
            let start = places.start.saturating_sub(reached).min(end);
            if end - start < ahead.len() {
                let own = ahead.drain(start..end).filter(|it| it.1.is_some());
                Arc::make_mut(&mut edits.skipped).extend(own.map(|it| it.0.name));
            }
        });
    }

    /// Puts a waypoint before the mission's next: first of all, or after any that were added earlier.
    pub(crate) fn add(&mut self, waypoint: Waypoint, is_first: bool) {
        self.edit(|ahead, _| {
            let added = ahead.iter().take_while(|it| it.1.is_none() && !is_first).count();
            ahead.insert(added.min(ahead.len().saturating_sub(1)), (waypoint, None));
        });
    }

    /// Puts the rest of the route aside, and makes for the start.
    pub(crate) fn go_home(&mut self) {
        let home = self.home();
        self.edit(|ahead, edits| {
            let rest = std::mem::replace(ahead, vec![(home, None)]);
            edits.put_aside.get_or_insert(rest.into());
        });
    }

    /// Takes up again whatever was put aside.
    pub(crate) fn resume(&mut self) {
        if let Some(rest) = self.edits.put_aside.take() {
            self.edit(|ahead, _| *ahead = rest.to_vec());
        }
    }

    /// Has a new target take the place of all that is left of the mission's route.
    pub(crate) fn retarget(&mut self, target: &Waypoint) {
        let (is_homing, next) = (self.is_homing(), self.mission_reached());
        self.resume();
        self.edit(|ahead, edits| {
            (*ahead, edits.mission_count) = (vec![(target.clone(), Some(next))], next + 1)
        });
        if is_homing {
            self.go_home();
        }
    }

    /// Takes up another mission's route, of which so many are behind. An order home stands.
    pub(crate) fn replace_route(&mut self, route: &[Waypoint], reached: usize) {
        let (is_homing, skipped) = (self.is_homing(), self.edits.skipped.clone());
        (self.route, self.reached) = (route.into(), reached.min(route.len()));
        self.edits = Edits { skipped, ..Edits::default() };
        if is_homing {
            self.go_home();
        }
    }

    /// Whether the operator has changed the route.
    pub(crate) fn is_edited(&self) -> bool {
        !self.edits.skipped.is_empty() || self.edits.places.iter().any(|it| it.contains(&None))
    }
}

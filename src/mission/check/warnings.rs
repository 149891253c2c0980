//! What is allowed in a mission, but probably not meant.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::input::{count, listed};
use crate::mission::{Action, Mission, Trigger};
use crate::world::{Keep, Point, duration_words};

/// The most waypoints, and the most zones, that one warning names.
const NAMED: usize = 12;

impl Mission {
    /// What an operator should know of the zones and the route before flying.
    pub fn doubts(&self) -> &[String] {
        self.doubts.get_or_init(|| {
            let each = (0..self.fleet_size()).flat_map(|place| {
                let own = self.alone(place);
                let found = own.misplaced().into_iter().chain(own.short_endurance());
                found.map(move |words| self.about(place, words))
            });
            each.chain(self.crossed_outlines()).collect()
        })
    }

    /// Words about one aircraft, after its callsign if there are several.
    pub fn about(&self, place: usize, words: impl std::fmt::Display) -> String {
        match self.fleet.get(place).filter(|_| self.fleet.len() > 1) {
            Some(member) => format!("{}: {words}", member.callsign),
            None => words.to_string(),
        }
    }

    /// The start and the waypoints that are on the wrong side of zones, with those zones' places.
    pub(in crate::mission) fn held(&self) -> impl Iterator<Item = (&str, Vec<usize>)> {
        let hazards = self.environment();
        let forbidding = |point: Point| {
            let near = hazards.zones_near(point, 0.0).map(|(zone, _)| zone);
            near.filter(|&zone| hazards.forbids(zone, point)).sorted().collect_vec()
        };
        let waypoints = self.route.iter().map(|it| (it.name.as_str(), it.position));
        let places = [("the start", self.start.position)].into_iter().chain(waypoints);
        places.map(move |(name, point)| (name, forbidding(point))).filter(|it| !it.1.is_empty())
    }

    fn misplaced(&self) -> Vec<String> {
        let mut held = self.held();
        let sentence = |(name, zones): (&str, Vec<usize>)| {
            let sides = [Keep::In, Keep::Out].map(|keep| self.wrong_side(keep, &zones));
            format!("{name} is {}", sides.into_iter().flatten().join(", and "))
        };
        let mut sentences = held.by_ref().take(NAMED).map(sentence).collect_vec();
        let (mut others, mut zones) = (0, BTreeSet::new());
        for (_, more) in held {
            others += 1;
            zones.extend(more);
        }
        let names = listed(zones.iter().map(|&zone| self.zones[zone].name.as_str()), usize::MAX);
        let others = (others > 0).then(|| count(others, "more waypoint"));
        sentences.extend(others.map(|others| format!("{others}: on the wrong side of {names}")));
        sentences
    }

    fn wrong_side(&self, keep: Keep, places: &[usize]) -> Option<String> {
        let zones = places.iter().map(|&place| &self.zones[place]).filter(|zone| zone.keep == keep);
        let names = listed(zones.clone().map(|zone| zone.name.as_str()), usize::MAX);
        let side = match (keep, zones.count()) {
            (_, 0) => return None,
            (Keep::In, 1) => "outside the boundary",
            (Keep::In, _) => "outside the boundaries",
            (Keep::Out, 1) => "inside the keep-out zone",
            (Keep::Out, _) => "inside the keep-out zones",
        };
        Some(format!("{side} {names}"))
    }

    fn crossed_outlines(&self) -> Option<String> {
        let crossed = self.zones.iter().filter(|zone| zone.shape.crosses_itself());
        let names = listed(crossed.map(|zone| zone.name.as_str()), NAMED);
        (!names.is_empty()).then(|| {
            format!("the outline of {names} crosses itself, so check the order of its corners")
        })
    }

    fn short_endurance(&self) -> Option<String> {
        let (endurance_s, route_s) = (self.endurance_s?, self.situation().straight_s());
        let [endurance, route] = [endurance_s, route_s].map(duration_words);
        (route_s > endurance_s)
            .then(|| format!("the route takes at least {route}, and the endurance is {endurance}"))
    }

    /// Sentences on things that will not go as the mission's author may expect, given the steps
    /// after which its flight is given up.
    pub fn warnings(&self, step_limit: f64) -> Vec<String> {
        let mut warnings = self.doubts().to_vec();
        let limit_s = step_limit * self.aircraft.step_s;
        let retargeted =
            self.script.iter().any(|cue| matches!(cue.action.bare(), Action::Target(_)));
        for (number, cue) in (1..).zip(&self.script).filter(|_| !retargeted) {
            let late = match cue.when {
                Trigger::TimeS(seconds) => seconds > limit_s,
                Trigger::Waypoint(reached) => reached == self.route.len() && self.fleet.len() < 2,
            };
            if late {
                let key = cue.action.key();
                warnings.push(format!("event {number} (`{key}`) comes when the flight has ended"));
            }
        }
        warnings
    }
}

//! What a save changed in a mission, and which of its waypoints are still the same ones.

use std::collections::HashMap;

use imara_diff::{Algorithm, Diff, Interner};
use itertools::Itertools;

use super::Draft;
use super::check::waypoint_name;
use super::draft::first_heading;
use crate::input::count;
use crate::world::{Pose, Waypoint};

/// More than this many of a kind are counted rather than named.
const NAMED: usize = 3;

/// The parts of a mission that a save touched, by name or by number: `SAM 1`, `12 waypoints`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub removed: Vec<String>,
    pub added: Vec<String>,
    pub changed: Vec<String>,
}

/// Two versions of a mission, side by side.
pub struct Revision<'a> {
    old: &'a Draft,
    new: &'a Draft,
    /// The places, in the old route and in the new, of each waypoint that is in both, in order.
    kept: Vec<(usize, usize)>,
}

/// What a waypoint is known by. A name such as `waypoint 2` passes from one to another.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Name(&'a str),
    Position([u64; 2]),
}

impl<'a> Revision<'a> {
    /// A waypoint is the same if it keeps a name that is its alone, or else its position. Where
    /// some give way to as many others in the same part of the route, they have been moved.
    pub fn new(old: &'a Draft, new: &'a Draft) -> Self {
        let names = [old, new].map(|it| own_names(&it.route).flatten().counts());
        let identities = |route: &'a [Waypoint]| {
            own_names(route).zip(route).map(|(name, waypoint)| match name {
                Some(name) if names.iter().all(|all| all.get(name) == Some(&1)) => {
                    Identity::Name(name)
                }
                _ => Identity::Position(waypoint.position.to_array().map(f64::to_bits)),
            })
        };
        let (mut interner, mut diff) = (Interner::new(old.route.len()), Diff::default());
        let [before, after] =
            [old, new].map(|it| identities(&it.route).map(|it| interner.intern(it)).collect_vec());
        diff.compute_with(Algorithm::Myers, &before, &after, interner.num_tokens());
        let (mut from, mut to, mut kept) = (0, 0, Vec::new());
        for hunk in diff.hunks().filter(|hunk| hunk.before.len() != hunk.after.len()) {
            kept.extend((from..hunk.before.start as usize).zip(to..));
            (from, to) = (hunk.before.end as usize, hunk.after.end as usize);
        }
        kept.extend((from..old.route.len()).zip(to..));
        Self { old, new, kept }
    }

    /// How many of the new route's waypoints are behind an aircraft that has reached so many of the
    /// old: all up to the last reached one that is still there.
    pub fn reached(&self, before: usize) -> usize {
        self.kept.iter().rfind(|(old, _)| *old < before).map_or(0, |(_, new)| new + 1)
    }

    pub fn changes(&self) -> Changes {
        let (old, new, mut changes) = (self.old, self.new, Changes::default());
        let names = [old, new].map(|it| own_names(&it.route).collect_vec());
        let form = |it: &Draft, place: usize| {
            (it.route[place].position, it.route[place].radius_km, it.route[place].speed_mps)
        };
        changes.note(
            "waypoint",
            [&old.route, &new.route],
            |it| &it.name,
            &self.kept,
            |a, b| names[0][a] == names[1][b] && form(old, a) == form(new, b),
        );
        changes.note_by_name("threat", [&old.threats, &new.threats], |it| &it.name);
        changes.note_by_name("zone", [&old.zones, &new.zones], |it| &it.name);
        // A heading that was left to follow the route has not been edited.
        let start = |it: &Draft| {
            let Pose { position, heading } = it.start;
            (position, (heading != first_heading(position, &it.route)).then_some(heading))
        };
        changes
            .changed
            .extend((old.start != new.start && start(old) != start(new)).then(|| "start".into()));
        // A new part of a mission does not compile until it has its word here.
        macro_rules! differing {
            ($($part:ident $word:literal),*) => {{
                let Draft { route: _, threats: _, zones: _, start: _, $($part),* } = old;
                [$((*$part != new.$part).then_some($word)),*]
            }};
        }
        let words = differing!(
            name "name", summary "summary", briefing "briefing", origin "origin",
            elevation_m "elevation", units "units", aircraft "aircraft", airframe "airframe",
            fleet "fleet", traffic "traffic", separation_km "separation", wind "wind", endurance_s "endurance",
            mode "mode", tolerance "tolerance", window_s "time to answer",
            transparency "transparency", milp_locked "MILP lock", margin_steps "margin", seed "seed",
            reliability "reliability", fault_kinds "fault kinds", script "script",
            questionnaires "questionnaires", standoff_km "stand-off", unguarded "guard", passes "sides",
            on_lost_link "lost-link procedure"
        );
        changes.changed.extend(words.into_iter().flatten().map(String::from));
        changes
    }
}

impl Changes {
    fn note_by_name<T: PartialEq>(&mut self, noun: &str, lists: [&[T]; 2], name: fn(&T) -> &str) {
        let [old, new] = lists;
        let places: HashMap<_, _> = new.iter().map(name).zip(0..).collect();
        let kept = (0..).zip(old).filter_map(|(a, it)| Some((a, *places.get(name(it))?)));
        self.note(noun, lists, name, &kept.collect_vec(), |a, b| old[a] == new[b]);
    }

    /// Takes in an old list and a new one, given the places of the items that are in both.
    fn note<T>(
        &mut self,
        noun: &str,
        lists: [&[T]; 2],
        name: fn(&T) -> &str,
        kept: &[(usize, usize)],
        is_same: impl Fn(usize, usize) -> bool,
    ) {
        let [mut removed, mut added] = lists.map(|list| list.iter().map(Some).collect_vec());
        let mut changed = Vec::new();
        for &(a, b) in kept {
            removed[a] = None;
            changed.push(added[b].take().filter(|_| !is_same(a, b)));
        }
        let all = [&mut self.removed, &mut self.added, &mut self.changed];
        for (words, items) in all.into_iter().zip([removed, added, changed]) {
            match items.into_iter().flatten().collect_vec() {
                many if many.len() > NAMED => words.push(count(many.len(), noun)),
                few => words.extend(few.into_iter().map(|it| name(it).into())),
            }
        }
    }
}

/// Each waypoint's name, unless that is only its place in the route.
fn own_names(route: &[Waypoint]) -> impl Iterator<Item = Option<&str>> {
    let numbered = (1..).zip(route);
    numbered
        .map(|(number, it)| (it.name != waypoint_name(number, route.len())).then_some(&*it.name))
}

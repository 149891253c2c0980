//! Gives everything a name that is safe to show and, for threats and zones, its own.

use std::collections::{HashMap, HashSet};

use crate::input::{SourceText, plain, plain_lines};
use crate::mission::{Draft, limits};
use crate::world::Keep;

impl Draft {
    pub(super) fn name_waypoints(&mut self) {
        let last = self.route.len();
        for (number, waypoint) in (1..).zip(&mut self.route) {
            tidy(&mut waypoint.name, || waypoint_name(number, last));
        }
    }

    pub(super) fn tidy_names(&mut self) {
        tidy(&mut self.name, || "Untitled mission".into());
        tidy(&mut self.summary, String::new);
        self.briefing = plain_lines(&self.briefing).trim().into();

        for (number, threat) in (1..).zip(&mut self.threats) {
            tidy(&mut threat.name, || format!("Threat {number}"));
        }
        let (mut fences, mut keep_outs) = (0, 0);
        for zone in &mut self.zones {
            let (word, number) = match zone.keep {
                Keep::In => ("Fence", &mut fences),
                Keep::Out => ("Zone", &mut keep_outs),
            };
            *number += 1;
            tidy(&mut zone.name, || format!("{word} {number}"));
        }
        let threats = self.threats.iter_mut().map(|threat| &mut threat.name);
        number_namesakes(threats.chain(self.zones.iter_mut().map(|zone| &mut zone.name)).collect());
    }
}

/// What a mission with no name of its own is called: its file, however long that name is.
pub(in crate::mission) fn default_name(source: &SourceText) -> String {
    source.stem().chars().take(limits::NAME_CHARS).collect()
}

/// A name from another program's file, clean and with room for a namesake's number.
pub(in crate::mission) fn fitted_name(name: &str, otherwise: impl FnOnce() -> String) -> String {
    let mut name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    tidy(&mut name, || plain(&otherwise()));
    match name.char_indices().nth(limits::NAME_CHARS - 30) {
        Some((at, _)) => format!("{}...", &name[..at]),
        None => name,
    }
}

/// What a waypoint with no name of its own is called.
pub(in crate::mission) fn waypoint_name(number: usize, last: usize) -> String {
    if number == last { "the target".into() } else { format!("waypoint {number}") }
}

/// Cleans a name, and replaces one that is then empty.
pub(super) fn tidy(name: &mut String, otherwise: impl FnOnce() -> String) {
    *name = match plain(name).trim() {
        "" => otherwise(),
        clean => clean.into(),
    };
}

/// Two threats called `SA-6` become `SA-6 (1)` and `SA-6 (2)`, so that a rule or a script can mean
/// only one of them.
pub(in crate::mission) fn number_namesakes(mut names: Vec<&mut String>) {
    let mut taken = HashSet::with_capacity(names.len());
    let shared = names.iter().filter(|name| !taken.insert(name.as_str()));
    let mut last_number: HashMap<String, usize> = shared.map(|name| ((*name).clone(), 0)).collect();
    if last_number.is_empty() {
        return;
    }
    let taken: HashSet<String> = taken.into_iter().map(String::from).collect();
    for name in &mut names {
        if let Some(number) = last_number.get_mut(name.as_str()) {
            **name = loop {
                *number += 1;
                let numbered = format!("{name} ({number})");
                if !taken.contains(&numbered) {
                    break numbered;
                }
            };
        }
    }
}

//! Checks a script: each action's own numbers, and that it names only what can be there.

use std::collections::{BTreeMap, HashSet};

use super::names::tidy;
use super::{check_position, check_threat, check_waypoint};
use crate::input::{Flaw, Within, check_range, count, plain_lines, quoted, suggest};
use crate::mission::{Action, Cue, Draft, Fault, Trigger, Until, limits};
use crate::world::{Threat, Waypoint};

/// The threats and waypoints that actions may refer to.
pub(in crate::mission) struct Cast {
    /// Each real threat, with the cue that makes it appear unless it is there from the start.
    threats: BTreeMap<String, Option<Trigger>>,
    phantoms: HashSet<String>,
    waypoints: usize,
}

impl Cast {
    /// The cast at a moment when these threats are there.
    pub fn new(threats: &[Threat], waypoints: usize) -> Self {
        let threats = threats.iter().map(|threat| (threat.name.clone(), None)).collect();
        Self { threats, phantoms: HashSet::new(), waypoints }
    }

    /// Tidies an action's text, and adds any threat that it brings.
    pub fn admit(&mut self, action: &mut Action, when: Option<Trigger>) -> Result<(), Flaw> {
        let key = action.key();
        match action {
            Action::Appear(threat) => {
                self.name_anew(threat).key(key)?;
                self.threats.insert(threat.name.clone(), when);
            }
            Action::Fault { fault: Fault::Phantom(threat), .. } => {
                self.name_anew(threat).key(key)?;
                self.phantoms.insert(threat.name.clone());
            }
            Action::Vanish(threat)
            | Action::Move { threat, .. }
            | Action::Resize { threat, .. }
            | Action::Fault {
                fault: Fault::Missed(threat) | Fault::Misplaced { threat, .. },
                ..
            } => {
                tidy(threat, String::new);
            }
            Action::Target(target) => tidy(&mut target.name, || "the new target".into()),
            Action::Message(text) => *text = plain_lines(text).trim().into(),
            _ => {}
        }
        Ok(())
    }

    /// A phantom is named like any other threat, so that its name does not give it away.
    fn name_anew(&self, threat: &mut Threat) -> Result<(), Flaw> {
        let taken = |name: &String| self.threats.contains_key(name) || self.phantoms.contains(name);
        let first = self.threats.len() + self.phantoms.len() + 1;
        let free = || (first..).map(|number| format!("Threat {number}")).find(|name| !taken(name));
        tidy(&mut threat.name, || free().unwrap_or_default());
        if taken(&threat.name) {
            let cause = format!("there is already a threat called {}", quoted(&threat.name));
            return Err(Flaw::new(cause, "give this one another name").key("name"));
        }
        Ok(())
    }

    /// Checks an admitted action, which acts at `when` or, without it, now.
    pub fn check(&self, action: &Action, when: Option<Trigger>) -> Result<(), Flaw> {
        check_values(action).key(action.key())?;
        if let Some(name) = action.subject() {
            self.check_subject(name, when).key("threat").key(action.key())?;
        }
        match action.until() {
            Some(Until::ElapsedS(seconds)) => {
                check_range("for_s", seconds, limits::DURATION_S).map(drop)
            }
            Some(Until::At(end)) => {
                self.check_trigger(end, "until")?;
                if when.is_some_and(|start| precedes(start, end) == Some(false)) {
                    return Err(
                        Flaw::new("this ends before it has begun", "give a later end").key("until")
                    );
                }
                Ok(())
            }
            Some(Until::End) | None => Ok(()),
        }
    }

    fn check_subject(&self, name: &str, when: Option<Trigger>) -> Result<(), Flaw> {
        let Some(appears) = self.threats.get(name) else {
            let remedy = suggest(name, self.threats.keys().map(String::as_str));
            return Err(Flaw::new(format!("there is no threat called {}", quoted(name)), remedy));
        };
        if when.zip(*appears).is_some_and(|(when, appears)| precedes(when, appears) == Some(true)) {
            let cause = format!("{} has not appeared by then", quoted(name));
            return Err(Flaw::new(cause, "make this event later, or the threat appear sooner"));
        }
        Ok(())
    }

    fn check_trigger(&self, trigger: Trigger, stem: &str) -> Result<(), Flaw> {
        match trigger {
            Trigger::TimeS(seconds) => {
                check_range(&format!("{stem}_s"), seconds, limits::TIME_S).map(drop)
            }
            Trigger::Waypoint(number) if (1..=self.waypoints).contains(&number) => Ok(()),
            Trigger::Waypoint(number) => Err(Flaw::new(
                format!("there is no waypoint {number}"),
                format!("count from 1: the route has {}", count(self.waypoints, "waypoint")),
            )
            .key(stem)),
        }
    }
}

impl Draft {
    pub(super) fn validate_script(&mut self) -> Result<(), Flaw> {
        if self.script.is_empty() {
            return Ok(());
        }
        // Every threat is admitted first, as the file may list events in any order.
        let mut cast = Cast::new(&self.threats, self.route.len());
        for (i, Cue { when, action }) in self.script.iter_mut().enumerate() {
            cast.admit(action, Some(*when)).item(i).key("event")?;
        }
        for (i, Cue { when, action }) in self.script.iter().enumerate() {
            let checked =
                cast.check_trigger(*when, "at").and_then(|()| cast.check(action, Some(*when)));
            checked.item(i).key("event")?;
        }
        Ok(())
    }
}

/// Whether one moment is strictly before another, where that is known without flying.
fn precedes(first: Trigger, second: Trigger) -> Option<bool> {
    match (first, second) {
        (Trigger::TimeS(first), Trigger::TimeS(second)) => Some(first < second),
        (Trigger::Waypoint(first), Trigger::Waypoint(second)) => Some(first < second),
        _ => None,
    }
}

fn check_values(action: &Action) -> Result<(), Flaw> {
    match action {
        Action::Appear(threat) | Action::Fault { fault: Fault::Phantom(threat), .. } => {
            check_threat(threat)
        }
        Action::Move { to, over_s, .. } => {
            check_range("over_s", *over_s, limits::TIME_S)?;
            check_position(*to)
        }
        Action::Fault { fault: Fault::Misplaced { at, .. }, .. } => check_position(*at),
        Action::Resize { radius_km, .. } => {
            check_range("radius_km", *radius_km, limits::RADIUS_KM).map(drop)
        }
        Action::Noise { sigma_km, .. } => {
            check_range("noise_km", *sigma_km, limits::RADIUS_KM).map(drop)
        }
        Action::Target(Waypoint { speed_mps: Some(_), .. }) => Err(Flaw::new(
            "a new target cannot have a speed",
            "remove it: only a [[waypoint]] has one",
        )
        .key("speed")),
        Action::Target(target) => check_waypoint(target),
        Action::WindowS(seconds) => check_range("window_s", *seconds, limits::WINDOW_S).map(drop),
        Action::Message(text) if text.is_empty() => {
            Err(Flaw::new("the message is empty", "write what the operator should read"))
        }
        Action::Freeze(probes) if probes.is_empty() => Err(Flaw::new(
            "the freeze has no questions",
            "list some, such as [\"heading\", \"nearest_threat\"]",
        )),
        _ => Ok(()),
    }
}

//! Checks a script: each action's own numbers, and that it names only what can be there.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::names::tidy;
use super::{check_name, check_position, check_threat, check_waypoint};
use crate::input::{Flaw, Within, check_range, count, plain_lines, quoted, suggest};
use crate::mission::{Action, Call, Cue, Draft, Fault, Member, Request, Trigger, Until, limits};
use crate::world::{Threat, Waypoint};

/// The threats and waypoints that actions may refer to.
pub(in crate::mission) struct Cast<'a> {
    /// Each real threat, with the cue that makes it appear unless it is there from the start.
    threats: BTreeMap<String, Option<Trigger>>,
    phantoms: HashSet<String>,
    /// The first aircraft's route, and the fleet.
    route: &'a [Waypoint],
    fleet: &'a [Member],
}

impl<'a> Cast<'a> {
    /// The cast at a moment when these threats are there.
    pub fn new(threats: &[Threat], route: &'a [Waypoint], fleet: &'a [Member]) -> Self {
        let threats = threats.iter().map(|threat| (threat.name.clone(), None)).collect();
        Self { threats, phantoms: HashSet::new(), route, fleet }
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
            Action::For { callsign, action } => {
                tidy(callsign, String::new);
                self.admit(Arc::make_mut(action), when)?;
            }
            Action::Call(Call { callsign, request, .. }) => {
                tidy(callsign, String::new);
                match request {
                    Request::Direct(waypoint) => tidy(waypoint, String::new),
                    Request::Mark(threat) => tidy(&mut threat.name, || "a threat".into()),
                    _ => {}
                }
            }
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
        check_values(action.bare()).key(action.key())?;
        self.check_callsign(action)?;
        if let Some(name) = action.subject() {
            self.check_subject(name, when).key("threat").key(action.key())?;
        }
        match action.until() {
            Some(Until::ElapsedS(seconds)) => {
                check_range("for_s", seconds, limits::DURATION_S).map(drop)
            }
            Some(Until::At(end)) => {
                self.check_trigger(end, "until", action)?;
                if when.is_some_and(|start| start.precedes(end) == Some(false)) {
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
        if when.zip(*appears).is_some_and(|(when, appears)| when.precedes(appears) == Some(true)) {
            let cause = format!("{} has not appeared by then", quoted(name));
            return Err(Flaw::new(cause, "make this event later, or the threat appear sooner"));
        }
        Ok(())
    }

    fn member(&self, action: &Action) -> Option<&Member> {
        self.fleet.iter().find(|it| Some(&*it.callsign) == action.callsign())
    }

    /// Only a call may be for somebody else.
    fn check_callsign(&self, action: &Action) -> Result<(), Flaw> {
        let Some(callsign) = action.callsign() else { return Ok(()) };
        let key = if matches!(action, Action::For { .. }) { "aircraft" } else { action.key() };
        let flaw = |cause: String, remedy: String| Err(Flaw::new(cause, remedy).key(key));
        let is_for_one = matches!(
            action.bare(),
            Action::Target(_) | Action::Mode(_) | Action::WindowS(_) | Action::LostLink(_)
        );
        match (action, self.member(action)) {
            _ if self.fleet.is_empty() => flaw(
                "a [uav] has no callsign".into(),
                "write it as [[aircraft]], with a `name`".into(),
            ),
            (Action::For { .. }, _) if !is_for_one => flaw(
                format!("`{}` is not for one aircraft", action.key()),
                "remove `aircraft`".into(),
            ),
            (Action::Call(Call { request: Request::Direct(name), .. }), Some(member))
                if member.route.iter().all(|it| it.name != *name) =>
            {
                flaw(
                    format!("{callsign} has no waypoint called {}", quoted(name)),
                    suggest(name, member.route.iter().map(|it| &*it.name)),
                )
            }
            (Action::Call(call), None)
                if !call.request.is_hand_over()
                    && !callsign.is_empty()
                    && self
                        .fleet
                        .iter()
                        .all(|it| it.callsign.to_lowercase() != callsign.to_lowercase()) =>
            {
                check_name(callsign).key(key)
            }
            (_, None) => flaw(
                format!("there is no aircraft called {}", quoted(callsign)),
                suggest(callsign, self.fleet.iter().map(|it| &*it.callsign)),
            ),
            (_, Some(_)) => Ok(()),
        }
    }

    fn check_trigger(&self, trigger: Trigger, stem: &str, action: &Action) -> Result<(), Flaw> {
        let waypoints = self.member(action).map_or(self.route.len(), |it| it.route.len());
        match trigger {
            Trigger::TimeS(seconds) => {
                check_range(&format!("{stem}_s"), seconds, limits::TIME_S).map(drop)
            }
            Trigger::Waypoint(number) if (1..=waypoints).contains(&number) => Ok(()),
            Trigger::Waypoint(number) => Err(Flaw::new(
                format!("there is no waypoint {number}"),
                format!("count from 1: the route has {}", count(waypoints, "waypoint")),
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
        let mut cast = Cast::new(&self.threats, &self.route, &self.fleet);
        for (i, Cue { when, action }) in self.script.iter_mut().enumerate() {
            cast.admit(action, Some(*when)).item(i).key("event")?;
        }
        for (i, Cue { when, action }) in self.script.iter().enumerate() {
            let checked = cast
                .check(action, Some(*when))
                .and_then(|()| cast.check_trigger(*when, "at", action));
            checked.item(i).key("event")?;
        }
        Ok(())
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
        Action::Call(Call { request, within_s, .. }) => {
            check_range("within_s", *within_s, limits::WINDOW_S)?;
            if let Request::Mark(threat) = request {
                check_threat(threat).key("threat")
            } else {
                Ok(())
            }
        }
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

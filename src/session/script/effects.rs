//! What scripted and injected actions, and a reloaded mission, do to a flight.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::mission::{Action, Mission, Trigger, Until};
use crate::session::Picture;
use crate::session::state::Message;
use crate::supervise::Supervision;
use crate::world::{Point, Site};

/// What the script and the instructor have done so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// The places in the script of the cues that are done.
    pub cued: Arc<BTreeSet<usize>>,
    /// What the instructor has injected, and when, to outlast a reload of the mission.
    pub injected: Arc<Vec<(f64, Action)>>,
    /// Faults, noise and lost links, each with its end if it has one.
    lasting: Arc<Vec<(Action, Option<Trigger>)>>,
    /// In a log of format 1 a moving threat stands still between the hops that are logged. While
    /// such a log is replayed, these are the moves under way: whose, to where and until when.
    hopping: Option<Vec<(String, Point, f64)>>,
}

impl Effects {
    /// The faults, noise and lost links that stand now, oldest first, each with its end.
    pub fn standing(&self, picture: &Picture) -> impl Iterator<Item = &(Action, Option<Trigger>)> {
        self.lasting
            .iter()
            .filter(|(action, end)| end.is_none_or(|end| !picture.has_come(end, action)))
    }

    /// Takes in an action that began at a mission time: now, except when a reload replays it.
    pub fn act(&mut self, action: &Action, began_s: f64, picture: &mut Picture) {
        let is_for = |own: &&mut Supervision| {
            own.outcome.is_none() && action.callsign().is_none_or(|it| it == own.callsign)
        };
        let (fleet, truth) = (picture.fleet.iter_mut().filter(is_for), &picture.truth);
        match action.bare() {
            Action::For { .. } => {}
            Action::Call(call) => picture.hear(call),
            Action::Appear(threat) => {
                // What the operator said of an earlier threat of its name is not about this one.
                Arc::make_mut(&mut picture.corrections).retain(|it| it.name() != threat.name);
                picture.change(&threat.name, |_| Some(threat.clone().into()))
            }
            Action::Vanish(name) => picture.change(name, |_| None),
            Action::Resize { threat, radius_km } => picture.change(threat, |mut site| {
                site.as_mut()?.threat.radius_km = *radius_km;
                site
            }),
            &Action::Move { ref threat, to, over_s } => {
                self.set_off(threat, to, (began_s, began_s + over_s), picture)
            }
            Action::Target(target) => fleet.for_each(|own| {
                own.progress.retarget(target);
                own.route_agreed = false;
                own.reroute(truth);
            }),
            Action::Wind(wind) => {
                fleet.for_each(Supervision::outdate);
                Arc::make_mut(&mut picture.truth).set_wind(*wind);
            }
            Action::Mode(mode) => fleet.for_each(|own| own.set_mode(*mode)),
            Action::WindowS(window_s) => fleet.for_each(|own| own.window_s = *window_s),
            Action::Message(text) => {
                picture
                    .quiz
                    .messages
                    .push(Message { text: text.clone(), wall_s: picture.clock.wall_s });
            }
            Action::Freeze(probes) => picture.quiz.questions.extend(probes),
            Action::LostLink(until) | Action::Noise { until, .. } | Action::Fault { until, .. } => {
                for own in fleet.filter(|_| matches!(action.bare(), Action::LostLink(_))) {
                    (own.link_lost, own.ledger.outdated) = (true, true);
                }
                let end = match *until {
                    Until::End => None,
                    Until::ElapsedS(seconds) => Some(Trigger::TimeS(began_s + seconds)),
                    Until::At(trigger) => Some(trigger),
                };
                let lasting = Arc::make_mut(&mut self.lasting);
                lasting
                    .retain(|(action, end)| end.is_none_or(|end| !picture.has_come(end, action)));
                lasting.push((action.clone(), end));
            }
        }
    }

    fn set_off(
        &mut self,
        name: &str,
        to: Point,
        (from_s, to_s): (f64, f64),
        picture: &mut Picture,
    ) {
        let (now_s, bound) = (picture.clock.time_s, |site: Site| site.bound_for(to, from_s, to_s));
        self.hopping.iter_mut().for_each(|moves| moves.retain(|(other, ..)| other != name));
        match &mut self.hopping {
            _ if to_s <= now_s => picture.change(name, |site| Some(site?.placed(to))),
            None => picture.change(name, |site| site.map(bound)),
            Some(moves) => {
                moves.push((name.into(), to, to_s));
                picture.edit(name, |site| {
                    site.map(bound).map(|site| site.placed(site.centre_at(now_s)))
                });
            }
        }
    }

    /// Says whether threats hop from now on. Those that cease to set off from where they stand.
    pub fn set_hopping(&mut self, hops: bool, picture: &mut Picture) {
        let now_s = picture.clock.time_s;
        for (name, to, to_s) in self.hopping.take_if(|_| !hops).into_iter().flatten() {
            if to_s > now_s {
                self.set_off(&name, to, (now_s, to_s), picture);
            }
        }
        self.hopping = self.hopping.take().or(hops.then(Vec::new));
    }

    /// Flies on from here under a new mission. What its script and the instructor have done to the
    /// world so far is done again; messages, freezes and changes of mode are not.
    pub fn replace(&mut self, mission: &Arc<Mission>, reached: &[usize], picture: &mut Picture) {
        let now_s = picture.clock.time_s;
        picture.fleet.iter_mut().for_each(|own| own.progress.settle(&picture.truth));
        let old = std::mem::replace(&mut picture.mission, mission.clone());
        let old_truth = std::mem::replace(&mut picture.truth, mission.environment().clone().into());
        for (place, own) in picture.fleet.iter_mut().enumerate() {
            own.replace(&old.alone(place), &mission.alone(place), reached.get(place).copied());
        }

        let past = mission
            .script
            .iter()
            .enumerate()
            .filter(|(_, cue)| picture.has_come(cue.when, &cue.action));
        self.cued = Arc::new(past.clone().map(|(place, _)| place).collect());
        let mut done: Vec<_> = past
            .map(|(_, cue)| match cue.when {
                Trigger::TimeS(time_s) => (time_s, cue.action.clone()),
                Trigger::Waypoint(_) => (now_s, cue.action.clone()),
            })
            .chain(self.injected.iter().cloned())
            .collect();
        done.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.lasting = Arc::default();
        self.hopping.iter_mut().for_each(Vec::clear);
        for (began_s, action) in done {
            use Action::{Call, Freeze, LostLink, Message, Mode, WindowS};
            let is_over = matches!(action.bare(), LostLink(_))
                && !picture.fleet[picture.place_for(&action)].link_lost;
            if !is_over
                && !matches!(action.bare(), Call(_) | Mode(_) | WindowS(_) | Message(_) | Freeze(_))
            {
                self.act(&action, began_s, picture);
            }
        }

        let was = |name| old_truth.at(now_s).threat_named(name).map(|old| old.to_threat());
        let changed =
            picture.truth.at(now_s).threats().filter(|new| was(new.name) != Some(new.to_threat()));
        for own in &mut picture.fleet {
            own.ledger.changed = changed.clone().map(|threat| threat.name.into()).collect();
            own.reroute(&picture.truth);
        }
    }
}

//! Legs in time: the one being flown, and all that were.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::{Either, Itertools};
use serde::{Deserialize, Serialize};

use super::{INSTANT_S, Order, Stage};
use crate::pilot::Appraisal;
use crate::world::{Aircraft, Heading, Leg, Pose};

/// An arc, and when it is flown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// The mission time at its start.
    pub from_s: f64,
    /// The mission time at its end.
    pub to_s: f64,
    /// The arc.
    pub leg: Leg,
}

impl Stretch {
    /// The mission time at a share of the arc.
    pub fn time_at(&self, share: f64) -> f64 {
        if share >= 1.0 { self.to_s } else { self.from_s + (self.to_s - self.from_s) * share }
    }

    /// The pose at a mission time, or at the nearer end.
    pub fn pose_at(&self, time_s: f64) -> Pose {
        self.leg.pose_at(self.share_at(time_s))
    }

    fn share_at(&self, time_s: f64) -> f64 {
        if time_s >= self.to_s {
            return 1.0;
        }
        ((time_s - self.from_s) / (self.to_s - self.from_s)).max(0.0)
    }

    pub(super) fn between(&self, from_s: f64, to_s: f64) -> Option<Self> {
        let (from_s, to_s) = (from_s.max(self.from_s), to_s.min(self.to_s));
        (from_s < to_s).then(|| Self {
            from_s,
            to_s,
            leg: self.leg.part(self.share_at(from_s), self.share_at(to_s)),
        })
    }
}

/// One leg as it was begun. An override or an urgent turn may cut it short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manoeuvre {
    /// The mission time at its start.
    pub from_s: f64,
    /// Where it starts.
    pub start: Pose,
    /// The turn, and on whose authority.
    pub order: Order,
    /// Its duration when whole: one step.
    pub seconds: f64,
    /// Its length when whole.
    pub length_km: f64,
    /// The true cost of the turn flown beside the best turn's. Never for the trainee's screen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appraisal: Option<Appraisal>,
    /// How the cloned autopilot flies it. The ideal airframe flies the commanded arc exactly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub f16: Option<Stage>,
}

impl Manoeuvre {
    pub(super) fn new(from_s: f64, start: Pose, order: Order, aircraft: Aircraft) -> Self {
        let (seconds, length_km) = (aircraft.step_s, aircraft.step_km());
        Self { from_s, start, order, seconds, length_km, appraisal: None, f16: None }
    }

    /// The mission time at its end.
    pub fn to_s(&self) -> f64 {
        let lost = self.f16.as_ref().filter(|stage| stage.track.crash.is_some());
        self.from_s + lost.map_or(self.seconds, |stage| stage.track.seconds())
    }

    /// The heading that it is to end on.
    pub fn aim(&self) -> Heading {
        self.start.heading + self.order.turn
    }

    /// The pose at a mission time, or at the nearer end.
    pub fn pose_at(&self, time_s: f64) -> Pose {
        let arc = self.arcs().find_or_last(|arc| time_s < arc.to_s);
        arc.map_or(self.start, |arc| arc.pose_at(time_s))
    }

    /// The path between two mission times.
    pub fn stretches(&self, from_s: f64, to_s: f64) -> impl Iterator<Item = Stretch> + '_ {
        (self.arcs().take_while(move |arc| arc.from_s < to_s))
            .filter_map(move |arc| arc.between(from_s, to_s))
    }

    pub(super) fn arcs(&self) -> impl Iterator<Item = Stretch> + '_ {
        let (from_s, to_s) = (self.from_s, self.to_s());
        let Some(Stage { track, .. }) = &self.f16 else {
            let leg = Leg::new(self.start, self.order.turn, self.length_km);
            return Either::Left(std::iter::once(Stretch { from_s, to_s, leg }));
        };
        let time_s = move |arcs: usize| match from_s + track.seconds_each() * arcs as f64 {
            time_s if time_s < to_s - INSTANT_S => time_s,
            _ => to_s,
        };
        let timed = move |(arc, leg)| Stretch { from_s: time_s(arc), to_s: time_s(arc + 1), leg };
        Either::Right(track.legs(self.start).enumerate().map(timed))
    }
}

/// Everything flown: the first so many stretches of a list that only grows.
///
/// Copies share the list, so a copy costs the same however long the flight. A copy that replays the
/// same flight finds its stretches there already; one that flies another way takes a list of its own.
#[derive(Clone, Debug, Default)]
pub(super) struct Track {
    shared: Arc<Mutex<Vec<Stretch>>>,
    length: usize,
}

impl Track {
    pub fn push(&mut self, stretch: Stretch) {
        let mut list = self.list();
        let own = match list.get(self.length) {
            None => {
                list.push(stretch);
                None
            }
            Some(known) if *known == stretch => None,
            Some(_) => Some([&list[..self.length], &[stretch]].concat()),
        };
        drop(list);
        if let Some(own) = own {
            self.shared = Arc::new(Mutex::new(own));
        }
        self.length += 1;
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Stretch> + '_ {
        (0..self.length).map(|place| self.list()[place])
    }

    fn list(&self) -> MutexGuard<'_, Vec<Stretch>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

//! The parameters of ArduPilot's that Wilco reads, and what they say of its failsafe. It sets none.

use std::collections::BTreeMap;

use mavlink::dialects::ardupilotmega::{PARAM_REQUEST_READ_DATA, PARAM_VALUE_DATA};

use super::outbox::{Outbox, Tries};
use crate::vehicle::link::hearing::{Frame, text_of};
use crate::vehicle::notice::Hindrance;

/// The system whose heartbeats count as a link, by its name up to release 4.6 and after.
const STATION: [&str; 2] = ["SYSID_MYGCS", "MAV_GCS_SYSID"];
/// With the values under which silence ends a held course. The failsafe's third setting acts only in
/// AUTO. Its actions are to return, to glide and to fly the route; a parachute may not be fitted.
const FAILSAFE: [(&str, &[f64]); 2] =
    [("FS_GCS_ENABL", &[1.0, 2.0]), ("FS_LONG_ACTN", &[1.0, 2.0, 4.0])];
const OTHERS: [&str; 6] =
    ["Q_ENABLE", "AIRSPEED_CRUISE", "ROLL_LIMIT_DEG", "FENCE_ENABLE", "FENCE_TYPE", "FENCE_RADIUS"];
/// The bit of `FENCE_TYPE` for a circle round home.
const CIRCLE: u32 = 2;

#[derive(Debug, Default)]
pub struct Parameters {
    /// With whether each has been given since it was last asked for.
    values: BTreeMap<&'static str, (f64, bool)>,
    tries: Tries,
    has_asked: bool,
}

fn names() -> impl Iterator<Item = &'static str> {
    STATION.into_iter().chain(FAILSAFE.map(|it| it.0)).chain(OTHERS)
}

impl Parameters {
    /// ArduPilot tells every link of a parameter that is set, so a change is heard too.
    pub fn take(&mut self, frame: &Frame) {
        let Some(given) = frame.read::<PARAM_VALUE_DATA>() else { return };
        let (name, value) = (text_of(&given.param_id[..]), f64::from(given.param_value));
        let known = names().find(|&it| it == name && value.is_finite());
        self.values.extend(known.map(|name| (name, (value, true))));
    }

    pub fn ask_again(&mut self) {
        self.values.values_mut().for_each(|it| it.1 = false);
        self.tries = Tries::default();
    }

    /// The same, once the last round of asking is over.
    pub fn ask_again_soon(&mut self, now_s: f64) {
        if self.tries.are_spent(now_s) {
            self.ask_again();
        }
    }

    fn lacking(&self) -> impl Iterator<Item = &'static str> {
        let is_fresh = |name: &str| self.values.get(name).is_some_and(|it| it.1);
        let has_station = STATION.into_iter().any(is_fresh);
        names().filter(move |name| !(is_fresh(name) || has_station && STATION.contains(name)))
    }

    pub fn tick(&mut self, now_s: f64, outbox: &mut Outbox) {
        let (target_system, target_component) = outbox.vehicle;
        self.has_asked |= self.lacking().next().is_none() || self.tries.are_spent(now_s);
        if self.tries.is_due(now_s) {
            for param_id in self.lacking().map(Into::into) {
                outbox.send(&PARAM_REQUEST_READ_DATA {
                    param_index: -1,
                    target_system,
                    target_component,
                    param_id,
                });
            }
        }
    }

    /// Whether all have come that will. A vehicle says nothing of a parameter that it lacks.
    pub fn are_read(&self) -> bool {
        self.has_asked
    }

    fn get(&self, name: &str) -> Option<f64> {
        self.values.get(name).map(|it| it.0)
    }

    /// The system whose heartbeats count, and the parameter that says so.
    pub fn station(&self) -> Option<(&'static str, u8)> {
        STATION.into_iter().find_map(|name| Some((name, self.get(name)? as u8)))
    }

    /// A quadplane's heartbeat says that it is a plane.
    pub fn is_vtol(&self) -> bool {
        self.get("Q_ENABLE").is_some_and(|it| it != 0.0)
    }

    pub fn cruise_mps(&self) -> Option<f64> {
        self.get("AIRSPEED_CRUISE").filter(|it| (1.0..1000.0).contains(it))
    }

    pub fn bank_limit_deg(&self) -> Option<f64> {
        self.get("ROLL_LIMIT_DEG").filter(|it| (5.0..=90.0).contains(it))
    }

    /// The radius of the circle round home that is part of the fence, if one is.
    pub fn fence_radius_m(&self) -> Option<f64> {
        let is_on =
            self.get("FENCE_ENABLE")? != 0.0 && self.get("FENCE_TYPE")? as u32 & CIRCLE != 0;
        self.get("FENCE_RADIUS").filter(|&it| is_on && it > 0.0)
    }

    /// Why the vehicle might hold a course for ever if Wilco fell silent.
    pub fn failsafe_hindrance(&self) -> Option<Hindrance> {
        let unread = FAILSAFE.iter().map(|it| it.0).find(|name| self.get(name).is_none());
        let unread = unread.or(self.station().is_none().then_some(STATION[0]));
        let is_unsafe =
            |it: &(_, &[f64])| self.get(it.0).is_some_and(|value| !it.1.contains(&value));
        let wrong: Vec<_> = FAILSAFE.into_iter().filter(is_unsafe).map(|it| it.0).collect();
        if wrong.is_empty() {
            unread.map(Hindrance::Unread)
        } else {
            Some(Hindrance::Failsafe(wrong))
        }
    }
}

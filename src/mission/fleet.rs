//! A draft with several aircraft.

use std::mem::swap;

use super::{Action, Draft, Member, Mode, Request};
use crate::input::{Flaw, Within};
use crate::world::Restrictions;

/// The least separation by default.
const LEAST_SEPARATION_KM: f64 = 0.03;

impl Draft {
    /// How many aircraft are supervised.
    pub fn fleet_size(&self) -> usize {
        self.fleet.len().max(1)
    }

    /// Whether any two aircraft can meet.
    pub fn is_shared(&self) -> bool {
        self.fleet.len() > 1 || !self.traffic.is_empty()
    }

    /// The distance that aircraft keep from one another: by default, twice the largest default stand-off.
    pub fn separation_km(&self) -> f64 {
        self.separation_km.unwrap_or_else(|| {
            let all = self.fleet.iter().map(|it| &it.aircraft).chain([&self.aircraft]);
            let standoffs_km =
                all.map(|it| Restrictions::DEFAULT.standoff_km(&it.limited_at(it.speed_mps)));
            standoffs_km.map(|km| 2.0 * km).fold(LEAST_SEPARATION_KM, f64::max)
        })
    }

    /// Puts every aircraft in one mode.
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.fleet.iter_mut().for_each(|member| member.mode = None);
    }

    /// Whether an aircraft begins in another operator's charge: it does if it is first handed in.
    pub fn is_away_at_first(&self, callsign: &str) -> bool {
        let calls = self.script.iter().filter_map(|cue| {
            if let Action::Call(call) = &cue.action { Some((cue.when, call)) } else { None }
        });
        let hand_overs =
            calls.filter(|(_, call)| call.callsign == callsign && call.request.is_hand_over());
        let first =
            hand_overs.reduce(
                |first, next| if next.0.precedes(first.0) == Some(true) { next } else { first },
            );
        first.is_some_and(|(_, call)| call.request == Request::Take)
    }

    /// Trades the draft's own aircraft for a member's.
    pub(super) fn swap_with(&mut self, member: &mut Member) {
        swap(&mut self.aircraft, &mut member.aircraft);
        swap(&mut self.airframe, &mut member.airframe);
        swap(&mut self.start, &mut member.start);
        swap(&mut self.route, &mut member.route);
        swap(&mut self.endurance_s, &mut member.endurance_s);
    }

    /// Calls a function with each aircraft in turn as the draft's own, and leaves the first so.
    pub(super) fn each_aircraft(
        &mut self,
        mut each: impl FnMut(&mut Self) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        if self.fleet.is_empty() {
            return each(self);
        }
        for place in 0..self.fleet.len() {
            let mut member = std::mem::take(&mut self.fleet[place]);
            self.swap_with(&mut member);
            let done = each(self);
            self.swap_with(&mut member);
            self.fleet[place] = member;
            done.item(place).key("aircraft")?;
        }
        self.swap_with(&mut self.fleet[0].clone());
        Ok(())
    }
}

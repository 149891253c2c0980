//! What a course, a step or a condition sets for a flight, in place of the mission's own.

use itertools::Itertools;

use crate::input::{Flaw, Within};
use crate::log::Lock;
use crate::mission::{Mission, Mode, Transparency};
use crate::session::ACCELERATIONS;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub mode: Option<Mode>,
    pub transparency: Option<Transparency>,
    pub window_s: Option<f64>,
    pub milp_locked: Option<bool>,
    pub reliability: Option<f64>,
    pub seed: Option<u64>,
    /// The time acceleration.
    pub pace: Option<f64>,
    pub locks: Option<Vec<Lock>>,
    /// Whether the drill is turned or mirrored when it is flown again.
    pub variants: Option<bool>,
}

impl Settings {
    /// The keys of those that are set.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            ("mode", self.mode.is_some()),
            ("transparency", self.transparency.is_some()),
            ("window_s", self.window_s.is_some()),
            ("milp_locked", self.milp_locked.is_some()),
            ("reliability", self.reliability.is_some()),
            ("seed", self.seed.is_some()),
            ("pace", self.pace.is_some()),
            ("locks", self.locks.is_some()),
            ("variants", self.variants.is_some()),
        ];
        all.into_iter().filter_map(|(key, is_set)| is_set.then_some(key))
    }

    /// These, and the others' wherever these set nothing.
    pub fn or(&self, others: &Self) -> Self {
        Self {
            mode: self.mode.or(others.mode),
            transparency: self.transparency.or(others.transparency),
            window_s: self.window_s.or(others.window_s),
            milp_locked: self.milp_locked.or(others.milp_locked),
            reliability: self.reliability.or(others.reliability),
            seed: self.seed.or(others.seed),
            pace: self.pace.or(others.pace),
            locks: self.locks.clone().or(others.locks.clone()),
            variants: self.variants.or(others.variants),
        }
    }

    /// Refuses a pace that the console does not have.
    pub fn check_pace(&self) -> Result<(), Flaw> {
        if self.pace.is_none_or(|pace| ACCELERATIONS.contains(&pace)) {
            return Ok(());
        }
        let remedy = format!("give one of {}", ACCELERATIONS.iter().join(", "));
        Err(Flaw::new("`pace` is not one of the console's time accelerations", remedy).key("pace"))
    }

    /// A mission under them, if they are in range.
    pub fn apply(&self, mission: &Mission) -> Result<Mission, Flaw> {
        self.check_pace()?;
        mission.edited(|draft| {
            self.mode.into_iter().for_each(|mode| draft.set_mode(mode));
            draft.transparency = self.transparency.unwrap_or(draft.transparency);
            draft.window_s = self.window_s.unwrap_or(draft.window_s);
            draft.milp_locked = self.milp_locked.unwrap_or(draft.milp_locked);
            draft.reliability = self.reliability.unwrap_or(draft.reliability);
            draft.seed = self.seed.unwrap_or(draft.seed);
        })
    }
}

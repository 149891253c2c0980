//! `[factors]`: the settings that a study varies, each with its levels.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::{Flaw, Within, plain};
use crate::log::Lock;
use crate::mission::{Mission, Mode, Transparency};
use crate::training::course::{Condition, Study};

const MOST_CONDITIONS: usize = 64;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RawFactors {
    pub mission: Option<Vec<String>>,
    mode: Option<Vec<Mode>>,
    transparency: Option<Vec<Transparency>>,
    window_s: Option<Vec<f64>>,
    milp_locked: Option<Vec<bool>>,
    reliability: Option<Vec<f64>>,
    seed: Option<Vec<u64>>,
    pace: Option<Vec<f64>>,
    locks: Option<Vec<Vec<Lock>>>,
}

impl RawFactors {
    /// Every combination of the levels. `missions` are those that its `mission` names.
    pub fn resolve(&self, missions: &[Arc<Mission>]) -> Result<Study, Flaw> {
        let mut study = Study { conditions: vec![Condition::default()] };
        let named = self.mission.as_ref().map(|names| names.iter().zip(missions).collect());
        cross(&mut study, "mission", &named, |to, (name, mission)| {
            to.mission = Some(Arc::clone(mission));
            json!(plain(name))
        })?;
        cross(&mut study, "mode", &self.mode, |to, &it| json!(to.settings.mode.insert(it)))?;
        cross(&mut study, "transparency", &self.transparency, |to, &it| {
            json!(to.settings.transparency.insert(it))
        })?;
        cross(&mut study, "window_s", &self.window_s, |to, &it| {
            number(*to.settings.window_s.insert(it))
        })?;
        cross(&mut study, "milp_locked", &self.milp_locked, |to, &it| {
            json!(to.settings.milp_locked.insert(it))
        })?;
        cross(&mut study, "reliability", &self.reliability, |to, &it| {
            number(*to.settings.reliability.insert(it))
        })?;
        cross(&mut study, "seed", &self.seed, |to, &it| json!(to.settings.seed.insert(it)))?;
        cross(&mut study, "pace", &self.pace, |to, &it| number(*to.settings.pace.insert(it)))?;
        cross(&mut study, "locks", &self.locks, |to, locks| {
            to.settings.locks = Some(locks.clone());
            let words = Lock::ALL.iter().filter(|lock| locks.contains(lock)).join("+");
            json!(if locks.is_empty() { "unlocked" } else { &words })
        })?;
        if study.conditions.len() == 1 {
            let remedy =
                "list one, such as mode = [\"consent\", \"exception\"], or remove the table";
            return Err(Flaw::new("there is no factor here", remedy));
        }
        Ok(study)
    }
}

/// Puts each level of a factor with each condition so far. `set` applies a level, and names it.
fn cross<T>(
    study: &mut Study,
    key: &str,
    levels: &Option<Vec<T>>,
    set: impl Fn(&mut Condition, &T) -> Value,
) -> Result<(), Flaw> {
    let Some(levels) = levels else { return Ok(()) };
    if study.conditions.len() * levels.len() > MOST_CONDITIONS {
        let cause = format!("the factors make over {MOST_CONDITIONS} conditions");
        return Err(Flaw::new(cause, "use fewer levels, or fewer factors").key(key));
    }
    let crossed = study.conditions.iter().cartesian_product(levels).map(|(condition, level)| {
        let mut condition = condition.clone();
        let name = set(&mut condition, level);
        condition.levels.insert(key.into(), name);
        condition
    });
    study.conditions = crossed.collect();
    if levels.len() < 2 || !study.conditions.iter().map(|it| &it.levels).all_unique() {
        let remedy =
            "list at least two, all different; a setting that does not vary goes in the step";
        return Err(Flaw::new(format!("`{key}` does not have levels to compare"), remedy).key(key));
    }
    Ok(())
}

/// A level as it would be typed: `8`, not `8.0`.
fn number(level: f64) -> Value {
    if level.fract() == 0.0 { json!(level as i64) } else { json!(level) }
}

/// Refuses a level that a mission cannot be flown at.
pub fn check_against(study: &Study, mission: &Mission) -> Result<(), Flaw> {
    study.conditions.iter().try_for_each(|it| it.settings.apply(mission).map(drop))
}

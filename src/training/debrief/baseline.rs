//! What the automation achieves alone: the same mission, events and faults, flown in auto mode.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sha2::{Digest, Sha256};

use super::Debrief;
use crate::log::find_tree;
use crate::mission::{Action, Cue, Mission, Mode, Trigger};
use crate::pilot::Rulebook;
use crate::sortie::{Detail, Outcome, Setup, Simulated, Sortie};

/// A route of more steps than this is flown again only on request. Flying takes far longer than
/// reading, and would turn a report of a second into one of a minute.
const LONGEST_ROUTE_STEPS: f64 = 4000.0;

/// The end of a flight that nobody supervised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Baseline {
    /// How it ended.
    pub outcome: Outcome,
    /// Its cost in steps.
    pub cost: f64,
    /// How many zones it crossed.
    pub zones_crossed: usize,
}

impl Baseline {
    /// Flies a mission, with an instructor's injections at their mission times. None if they do not
    /// fit it.
    pub fn fly(mission: &Mission, injected: &[(f64, Action)], setup: Setup) -> Option<Self> {
        let unattended = mission.edited(|draft| {
            let cue = |(at_s, action): (f64, Action)| Cue { when: Trigger::TimeS(at_s), action };
            draft.script.extend(injected.iter().cloned().map(cue));
            draft.script.retain(|cue| !matches!(cue.action, Action::Mode(_)));
            draft.mode = Mode::Auto;
        });
        let setup = Setup { detail: Detail::Turns, ..setup };
        let mut sortie = Sortie::new(Arc::new(unattended.ok()?), setup).ok()?;
        while sortie.picture().outcome.is_none() {
            sortie.fly_leg(&mut Simulated::Silent);
            sortie.take_records();
        }
        let (outcome, tally) = (sortie.picture().outcome?, sortie.picture().tally());
        Some(Self { outcome, cost: tally.cost(), zones_crossed: tally.zones.len() })
    }
}

/// Why a flight has no [`Baseline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoBaseline {
    /// Its tree is not to be found.
    #[error("the automation's own cost is unknown: copy the `wilco-trees` folder with the log")]
    Tree,
    /// Its route is too long to fly again unasked.
    #[error("the automation's own cost takes a while on so long a route: `wilco report --alone`")]
    TooLong,
    /// No one mission was flown from start to end.
    #[error("the automation's own cost is unknown: the mission was changed in flight")]
    Redrawn,
    /// See [`Baseline::fly`].
    #[error("the automation's own cost is unknown: the injected events do not fit the mission")]
    Unflyable,
}

/// Flies each mission alone just once, however many logs of it a class has.
#[derive(Default)]
pub struct Baselines {
    however_long: bool,
    trees: Memo<(Option<PathBuf>, String), Option<Arc<Rulebook>>>,
    flights: Memo<Vec<u8>, Option<Baseline>>,
}

impl Baselines {
    /// With `however_long`, no route is too long to be flown.
    pub fn new(however_long: bool) -> Self {
        Self { however_long, ..Self::default() }
    }

    /// The baseline for a flight, by the tree that is kept with its log.
    pub fn of(&self, debrief: &Debrief, log: &Path) -> Result<Baseline, NoBaseline> {
        let Debrief { mission, injected, pilot, tree, .. } = debrief;
        if debrief.was_redrawn {
            return Err(NoBaseline::Redrawn);
        }
        let ended = debrief.outcome.filter(|outcome| !outcome.can_resume());
        if let Some(outcome) = ended.filter(|_| debrief.is_the_automations) {
            let (cost, zones_crossed) = (debrief.tally.cost(), debrief.tally.zones.len());
            return Ok(Baseline { outcome, cost, zones_crossed });
        }
        let route_steps = mission.route_km() / mission.aircraft.step_km();
        if route_steps > LONGEST_ROUTE_STEPS && !self.however_long {
            return Err(NoBaseline::TooLong);
        }
        let place = (log.parent().map(Path::to_owned), tree.clone());
        let rulebook =
            self.trees.get(place, || find_tree(log, tree).ok()).ok_or(NoBaseline::Tree)?;
        let inputs = serde_json::to_vec(&(mission, injected, pilot, tree))
            .map_err(|_| NoBaseline::Unflyable)?;
        self.flights
            .get(Sha256::digest(inputs).to_vec(), || {
                Baseline::fly(mission, injected, Setup { pilot: *pilot, ..Setup::new(rulebook) })
            })
            .ok_or(NoBaseline::Unflyable)
    }
}

/// Values that are each worked out once, while other threads work out others.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = cells.entry(key).or_default().clone();
        drop(cells);
        cell.get_or_init(work).clone()
    }
}

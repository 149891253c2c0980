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
    /// fit it, as when they name a threat that a reload brought.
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

/// Flies each mission alone just once, however many logs of it a class has.
#[derive(Default)]
pub struct Baselines {
    trees: Memo<(Option<PathBuf>, String), Option<Arc<Rulebook>>>,
    flights: Memo<Vec<u8>, Option<Baseline>>,
}

impl Baselines {
    /// The baseline for a flight. None if its tree cannot be found from where its log is.
    pub fn of(&self, debrief: &Debrief, log: &Path) -> Option<Baseline> {
        let Debrief { mission, injected, pilot, tree, .. } = debrief;
        let place = (log.parent().map(Path::to_owned), tree.clone());
        let rulebook = self.trees.get(place, || find_tree(log, tree).ok())?;
        let inputs = serde_json::to_vec(&(mission, injected, pilot, tree)).ok()?;
        self.flights.get(Sha256::digest(inputs).to_vec(), || {
            Baseline::fly(mission, injected, Setup { pilot: *pilot, ..Setup::new(rulebook) })
        })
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

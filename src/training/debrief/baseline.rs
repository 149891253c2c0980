//! What the automation achieves alone: the same mission, events and faults, flown in auto mode.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sha2::{Digest, Sha256};

use super::{Baseline, Debrief};
use crate::log::find_setup;
use crate::mission::{Action, Cue, Draft, Mission, Mode, Trigger};
use crate::session::{Automation, Detail, Picture, Session, Setup, Simulated};

/// A route of more steps than this is flown again only on request. Flying takes far longer than
/// reading, and would turn a report of a second into one of a minute.
const LONGEST_ROUTE_STEPS: f64 = 4000.0;

impl Baseline {
    /// Flies a mission, with an instructor's injections at their mission times. None if they do not
    /// fit it.
    pub fn fly(mission: &Mission, injected: &[(f64, Action)], setup: Setup) -> Option<Self> {
        let unattended = mission.edited(|draft| {
            let cue = |(at_s, action): (f64, Action)| Cue { when: Trigger::TimeS(at_s), action };
            draft.script.extend(injected.iter().cloned().map(cue));
            draft.script.retain(|cue| !matches!(cue.action.bare(), Action::Mode(_)));
            draft.set_mode(Mode::Auto);
        });
        let setup = Setup { detail: Detail::Turns, ..setup };
        let mut session = Session::new(Arc::new(unattended.ok()?), setup).ok()?;
        session.fly_out_with(&mut Simulated::Silent, drop);
        Self::of(session.flight())
    }

    fn of(end: &Picture) -> Option<Self> {
        let (outcome, tally) = (end.outcome.filter(|it| !it.can_resume())?, end.tally());
        Some(Self { outcome, cost: tally.cost(), zones_crossed: tally.zones.len() })
    }
}

/// Why a flight has no [`Baseline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoBaseline {
    /// Its tree or its clone is not to be found.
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
    setups: Memo<(Option<PathBuf>, Automation), Option<Setup>>,
    flights: Memo<Vec<u8>, Option<Baseline>>,
}

impl Baselines {
    /// With `however_long`, no route is too long to be flown.
    pub fn new(however_long: bool) -> Self {
        Self { however_long, ..Self::default() }
    }

    /// The baseline for a flight, by the tree and clone that are kept with its log.
    pub fn of(&self, debrief: &Debrief, log: &Path) -> Result<Baseline, NoBaseline> {
        let (Debrief { mission, automation, .. }, injected) = (debrief, &debrief.injected);
        if debrief.was_redrawn {
            return Err(NoBaseline::Redrawn);
        }
        if let Some(own) = Baseline::of(&debrief.last).filter(|_| !debrief.has_departed) {
            return Ok(own);
        }
        let route_steps = mission.route_km() / mission.aircraft.step_km();
        if route_steps > LONGEST_ROUTE_STEPS && !self.however_long {
            return Err(NoBaseline::TooLong);
        }
        let place = (log.parent().map(Path::to_owned), automation.clone());
        let setup = self
            .setups
            .get(place, || find_setup(log, automation, None).ok())
            .ok_or(NoBaseline::Tree)?;
        let inputs =
            Sha256::digest(format!("{:?}", (Draft::clone(mission), injected, automation))).to_vec();
        self.flights
            .get(inputs, || Baseline::fly(mission, injected, setup))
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

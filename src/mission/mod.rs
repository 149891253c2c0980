//! The mission: what to fly, how the console behaves, and what happens on the way.
//!
//! A [`Draft`] is a mission's parts, free to change. A [`Mission`] is a draft that passed every
//! check, and the only way to one is [`Mission::new`], whether from a file, a log or a generator.

mod airspace;
mod builtin;
mod call;
mod check;
mod draft;
mod fence;
mod file;
mod fleet;
mod geodesy;
mod import;
pub mod limits;
mod load;
mod member;
mod overrides;
mod parts;
mod questions;
mod restrictions;
mod revision;
mod script;
mod settings;
mod threat_list;

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

pub(crate) use airspace::summarise;
pub(crate) use builtin::Builtin;
pub use builtin::{builtin, builtins};
pub use call::{Call, Request};
pub use draft::Draft;
pub(crate) use file::{threat_list_of, unwrapped};
pub use geodesy::LatLon;
pub use import::VehicleKind;
pub(crate) use import::count_fence_zones;
pub(crate) use load::read;
pub use load::{load, open};
pub use member::{Member, Traffic};
pub use overrides::Overrides;
pub use parts::Opened;
pub use questions::Questionnaire;
pub(crate) use questions::{Probe, Scale};
pub use revision::Changes;
pub(crate) use revision::Revision;
pub use script::{Action, Fault, Trigger, Until};
pub(crate) use script::{Cue, FaultKind};
pub(crate) use settings::Transparency;
pub use settings::{Airframe, Mode, Procedure};
pub(crate) use threat_list::count_threats;

use crate::input::Flaw;
use crate::world::{Environment, Restrictions, Situation};

/// A valid mission. It dereferences to its [`Draft`], so `mission.aircraft` reads a part.
///
/// Its numbers are finite and in range, its text is safe in a terminal, its route is not empty, no
/// two of its threats or zones share a name, and its script names only what exists.
#[derive(Clone, Debug)]
pub struct Mission {
    draft: Draft,
    environment: Environment,
    restrictions: Arc<Restrictions>,
    doubts: OnceLock<Vec<String>>,
}

/// All the rest follows from the draft.
impl PartialEq for Mission {
    fn eq(&self, other: &Self) -> bool {
        self.draft == other.draft
    }
}

impl Mission {
    /// Checks a draft, after naming whatever in it has no name of its own.
    pub fn new(mut draft: Draft) -> Result<Self, Flaw> {
        draft.validate()?;
        let mut environment = Environment::new(draft.threats.clone(), draft.zones.clone());
        environment.set_wind(draft.wind);
        let restrictions = draft.restrictions(&environment)?.into();
        Ok(Self { restrictions, environment, draft, doubts: OnceLock::new() })
    }

    /// A copy with changes, checked again.
    pub fn edited(&self, edit: impl FnOnce(&mut Draft)) -> Result<Self, Flaw> {
        let mut draft = self.draft.clone();
        edit(&mut draft);
        Self::new(draft)
    }

    /// The mission as one aircraft flies it: its own parts are that aircraft's, and so is its mode.
    pub fn alone(&self, place: usize) -> Cow<'_, Self> {
        let Some(member) = self.fleet.get(place) else { return Cow::Borrowed(self) };
        let mut draft = Draft {
            fleet: vec![member.clone()],
            mode: member.mode.unwrap_or(self.mode),
            ..self.draft.clone()
        };
        draft.swap_with(&mut member.clone());
        let restrictions = Restrictions {
            tracking_km: draft.tracking_km(),
            ..Restrictions::clone(&self.restrictions)
        }
        .into();
        Cow::Owned(Self {
            draft,
            environment: self.environment.clone(),
            restrictions,
            doubts: OnceLock::new(),
        })
    }

    /// The threats and zones at the start, indexed.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn restrictions(&self) -> &Arc<Restrictions> {
        &self.restrictions
    }

    /// The situation at the start, before any scripted event.
    pub fn situation(&self) -> Situation<'_> {
        Situation {
            aircraft: self.flown_aircraft(),
            pose: self.start,
            route: &self.route,
            hazards: self.environment.at(0.0),
            restrictions: &self.restrictions,
        }
    }
}

impl Deref for Mission {
    type Target = Draft;
    fn deref(&self) -> &Draft {
        &self.draft
    }
}

//! The mission: what to fly, how the console behaves, and what happens on the way.
//!
//! A [`Draft`] is a mission's parts, free to change. A [`Mission`] is a draft that passed every
//! check, and the only way to one is [`Mission::new`], whether from a file, a log or a generator.

mod builtin;
mod check;
mod draft;
mod file;
mod geodesy;
mod import;
pub mod limits;
mod load;
mod questions;
mod script;
mod settings;
mod threat_list;

use std::ops::Deref;

use serde::{Deserialize, Serialize, Serializer};

pub use builtin::{Builtin, builtin, builtins};
pub use draft::Draft;
pub use file::{threat_list_of, unwrapped};
pub use geodesy::LatLon;
pub use import::Overrides;
pub use import::count_fence_zones;
pub use load::{Opened, load, open, read};
pub use questions::{Probe, Questionnaire, Scale};
pub use script::{Action, Cue, Fault, FaultKind, Trigger, Until};
pub use settings::{Airframe, Mode, Transparency};
pub use threat_list::count_threats;

use crate::input::Flaw;
use crate::world::{Field, Situation};

/// A valid mission. It dereferences to its [`Draft`], so `mission.aircraft` reads a part.
///
/// Its numbers are finite and in range, its text is safe in a terminal, its route is not empty, no
/// two of its threats or zones share a name, and its script names only what exists.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Draft")]
pub struct Mission {
    draft: Draft,
    field: Field,
}

impl Mission {
    /// Checks a draft, after naming whatever in it has no name of its own.
    pub fn new(mut draft: Draft) -> Result<Self, Flaw> {
        draft.validate()?;
        Ok(Self { field: Field::new(draft.threats.clone(), draft.zones.clone()), draft })
    }

    /// A copy with changes, checked again.
    pub fn edited(&self, edit: impl FnOnce(&mut Draft)) -> Result<Self, Flaw> {
        let mut draft = self.draft.clone();
        edit(&mut draft);
        Self::new(draft)
    }

    /// The threats and zones at the start, indexed.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The situation at the start, before any scripted event.
    pub fn situation(&self) -> Situation<'_> {
        Situation {
            aircraft: self.aircraft,
            pose: self.start,
            route: &self.route,
            field: &self.field,
        }
    }
}

impl Deref for Mission {
    type Target = Draft;
    fn deref(&self) -> &Draft {
        &self.draft
    }
}

impl TryFrom<Draft> for Mission {
    type Error = Flaw;
    fn try_from(draft: Draft) -> Result<Self, Flaw> {
        Self::new(draft)
    }
}

impl Serialize for Mission {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.draft.serialize(serializer)
    }
}

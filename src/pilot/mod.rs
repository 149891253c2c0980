//! The pilots: what the tree sees, how that is worded, and the projection that checks it.
//!
//! A decision goes: [`Attribute`]s of the situation, inference by the [`Rulebook`], an
//! [`Explanation`] of that inference, then a projection that may overrule it.

mod attribute;
mod decision;
mod explain;
mod pilots;
mod reason;
mod rulebook;
mod sight;
mod wording;

pub(crate) use attribute::Attribute;
pub use decision::{
    Appraisal, Confidence, Decision, Explanation, FiredRule, PilotKind, Source, Vote, WaySource,
};
pub(crate) use explain::THIN_EXAMPLES;
pub(crate) use pilots::project_heading;
pub use pilots::{Pilot, appraise, observe};
pub use reason::{Blocked, Overruled, Reason};
pub(crate) use rulebook::MAX_TREE_BYTES;
pub use rulebook::Rulebook;
pub(crate) use sight::TREE_MAX_TURN;
pub(crate) use wording::turn_labels;

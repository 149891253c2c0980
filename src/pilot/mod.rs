//! The pilots: what the tree sees, how that is worded, and the projection that checks it.
//!
//! A decision goes: [`Attribute`]s of the situation, inference by the [`Rulebook`], an
//! [`Explanation`] of that inference, then a projection that may overrule it.

mod attribute;
mod beam;
mod check;
mod decision;
mod explain;
mod overrule;
mod pilots;
mod projection;
mod rulebook;
mod sight;
mod way;
mod wording;

pub use attribute::{Attribute, Measure, Subject};
pub use decision::{
    Appraisal, Confidence, Decision, Explanation, FiredRule, PilotKind, Source, Vote,
};
pub use explain::THIN_EXAMPLES;
pub use pilots::{ENTROPY_THRESHOLD, Pilot, observe, project_heading, replan};
pub use rulebook::{MAX_TREE_BYTES, Rulebook};
pub use sight::TREE_MAX_TURN;
pub use wording::turn_labels;

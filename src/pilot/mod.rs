//! The pilots: what the rules see, how that is worded, and who has the last word.
//!
//! A decision goes: a look at what bars the way, a side from the [`SideRules`], a turn from the
//! [`Rulebook`]'s turn rules, then the planner's check on both and the guard's on the result.

mod appraisal;
mod attribute;
mod decision;
mod explain;
mod look;
mod pilots;
mod reason;
mod rulebook;
mod side_rules;
mod sight;
mod unplanned;
mod wording;

pub use appraisal::appraise;
pub(crate) use attribute::Attribute;
pub use decision::{
    Appraisal, Confidence, Decision, Explanation, FiredRule, Passing, PilotKind, Source, Vote,
    WaySource,
};
pub(crate) use explain::THIN_EXAMPLES;
pub use look::Choice;
pub use pilots::Pilot;
pub use reason::{Blocked, Overruled, Reason};
pub(crate) use rulebook::MAX_TREE_BYTES;
pub use rulebook::Rulebook;
pub(crate) use side_rules::SideAttribute;
pub use side_rules::SideRules;
pub(crate) use sight::TREE_MAX_TURN;
pub use unplanned::observe;
pub(crate) use unplanned::{Lesson, project_heading};
pub(crate) use wording::turn_labels;

//! The pilots: what the tree sees, how that is worded, and the projection that checks it.

mod decision;

pub use decision::{
    Appraisal, Confidence, Decision, Explanation, FiredRule, PilotKind, Source, Vote,
};

//! The choices that a mission makes among Wilco's ways of working.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Who has authority over a proposed turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Management By Consent: a proposal is flown only if accepted
    #[default]
    Consent,
    /// Management By Exception: a proposal is flown unless vetoed
    Exception,
    /// The operator steers, and advice is optional
    Manual,
    /// Every proposal is flown
    Auto,
}

impl Mode {
    /// Every mode, in the order in which a key cycles through them.
    pub const ALL: [Self; 4] = [Self::Consent, Self::Exception, Self::Manual, Self::Auto];

    /// The word for it in files and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Consent => "consent",
            Self::Exception => "exception",
            Self::Manual => "manual",
            Self::Auto => "auto",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What the aircraft does while its link is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Procedure {
    Orbit,
    /// Fly the advice.
    Continue,
    /// Fly back to the start, and orbit there.
    Return,
}

impl Procedure {
    /// Where the automation may not turn unasked, it waits.
    pub fn usual_in(mode: Mode) -> Self {
        if matches!(mode, Mode::Consent | Mode::Manual) { Self::Orbit } else { Self::Continue }
    }
}

/// How much of its reasoning the automation shows. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transparency {
    Proposal,
    Rules,
    /// The proposal, its rules and what follows
    #[default]
    Full,
}

/// What turns a commanded turn into motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum Airframe {
    /// Each leg is exactly the commanded arc
    #[default]
    Ideal,
    /// An F-16-class model, flown by the cloned autopilot
    #[serde(alias = "F-16", alias = "f-16", alias = "F16")]
    F16,
}

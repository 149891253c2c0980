//! One flight as a pure state machine: commands and time in, events out.
//!
//! A [`Sortie`] takes [`Command`]s and wall-clock time, and gives [`Record`]s. A [`Picture`] is
//! folded from those records alone and is all that the panels draw, so the live console, a headless
//! flight and a review of the log show the same thing.

mod action;
mod advice;
mod agenda;
mod airframe;
mod alert;
mod authority;
mod command;
mod comparison;
mod drawn;
mod event;
mod fold;
mod machine;
mod operator;
mod outcome;
mod pace;
mod perception;
mod picture;
mod proposal;
mod refusal;
mod rehearsal;
mod sanity;
mod script;
mod setup;
mod tally;
mod track;
mod watch;
mod words;

pub use airframe::Stage;
pub use alert::{Alert, Concern, Level};
pub use command::Command;
pub use comparison::{Comparison, Query};
pub use event::{Event, Hazard, Record, Reply};
pub use machine::Sortie;
pub use operator::{Choice, Operator, Simulated};
pub use outcome::Outcome;
pub use perception::Perception;
pub use picture::{ACCELERATIONS, Message, Picture};
pub use proposal::{Answer, Authority, Order, Proposal, ProposalId, Response, Window};
pub use refusal::Refusal;
pub use rehearsal::idle_faults;
pub use setup::{Detail, Setup};
pub use tally::{Exposure, Tally, clearance_km};
pub use track::{Manoeuvre, Stretch};

/// Reads the real time since any fixed moment. It only times decisions, and never affects them.
pub type Stopwatch = dyn Fn() -> std::time::Duration + Send + Sync;

/// Two times closer than this, in seconds, are the same moment.
const INSTANT_S: f64 = 1e-6;

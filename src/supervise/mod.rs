//! The supervision of one aircraft: its authority, its prompt, its alerts and its tally.
//!
//! A [`Supervision`] turns commands into events, and is changed only by events.

mod alerts;
mod authority;
mod event;
mod flying;
mod proposal;
mod refusal;
mod supervision;

pub use alerts::{Alert, Level, News};
pub(crate) use alerts::{Concern, revise_alerts};
pub(crate) use event::AppraisedLeg;
pub use event::{AircraftCommand, AircraftEvent};
pub use flying::{Authority, Leg, Order, Progress, Tally};
pub(crate) use flying::{Exposure, Lookout};
pub use proposal::{Answer, AnswerKind, Appraised, Proposal, ProposalId};
pub(crate) use proposal::{Comparison, Now, Window};
pub use refusal::Refusal;
pub use supervision::Supervision;

//! The supervision of one aircraft: its authority, its prompt, its alerts and its tally.
//!
//! A [`Supervision`] turns commands into events, and is changed only by events.

mod agreement;
mod alerts;
mod authority;
mod event;
mod flying;
mod linking;
mod manoeuvre;
mod need;
mod obeying;
mod orders;
mod outcome;
mod proposal;
mod refusal;
mod supervision;

pub use agreement::{Agreed, Path};
pub use alerts::{Alert, Level, News};
pub(crate) use alerts::{Concern, Shortage, revise_alerts};
pub(crate) use event::AppraisedLeg;
pub use event::{AircraftCommand, AircraftEvent};
pub use flying::{Authority, Leg, Progress, Tally, Turning};
pub(crate) use flying::{Exposure, Lookout};
pub use manoeuvre::{Manoeuvre, Purpose};
pub use need::Need;
pub use orders::{Correction, Given, Merit, Order};
pub use outcome::Outcome;
pub use proposal::{Answer, AnswerKind, Appraised, Proposal, ProposalId, Unasked};
pub(crate) use proposal::{Comparison, Now, Window};
pub use refusal::Refusal;
pub use supervision::Supervision;

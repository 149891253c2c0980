//! Training: courses and their questions, a trainee's record, fresh drills, and live instruction.
//!
//! A [`Course`] is a list of [`Step`]s. A trainee's [`Record`] says how far they have got, and a
//! [`Transcript`] what came of it. [`generate`] writes a new drill from a seed. An instructor sends
//! [`Instruction`]s to a flight's [`Inbox`].

mod builtin;
mod drill;
mod file;
mod idle_faults;
mod instruction;
pub mod questions;
mod record;
mod suggestion;
mod syllabus;
mod transcript;

pub(crate) use builtin::builtin;
pub use builtin::{builtins, load};
pub use drill::{Difficulty, generate};
pub use idle_faults::idle_faults;
pub use instruction::{Inbox, Instruction};
pub(crate) use instruction::{Sent, flights_in_progress};
pub use questions::{Form, Question};
pub(crate) use record::is_same_name;
pub use record::{Record, transcripts};
pub use suggestion::{parse_event, suggested_events};
pub use syllabus::{Course, Step};
pub(crate) use transcript::Attempt;
pub use transcript::{Entry, Standing, Transcript};

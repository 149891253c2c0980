//! Training: courses and their questions, a trainee's record, fresh drills, and live instruction.
//!
//! A [`Course`] is a list of [`Step`]s. A trainee's [`Record`] says how far they have got, and a
//! [`Transcript`] what came of it. [`generate`] writes a new drill from a seed. An instructor sends
//! [`Instruction`]s to a flight's [`Inbox`].

mod builtin;
mod drill;
mod file;
mod instruction;
pub mod questions;
mod record;
mod suggestion;
mod syllabus;
mod transcript;

pub use builtin::{Builtin, builtin, builtins, load};
pub use drill::{Difficulty, generate};
pub use instruction::{Inbox, Instruction, Receipt, Sent, flights_in_progress};
pub use questions::{Form, Question};
pub use record::{Record, is_same_name, transcripts};
pub use suggestion::{parse_event, suggested_events};
pub use syllabus::{Course, Step};
pub use transcript::{Attempt, Entry, Standing, Transcript};

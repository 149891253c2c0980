//! Training: courses and their questions, a trainee's record, fresh drills, and live instruction.
//!
//! A [`Course`] is a list of [`Step`]s. A trainee's [`Record`] says how far they have got, and a
//! [`Transcript`] what came of it, with any instructor's [`Ruling`].
//! In a [`Study`], some steps are taken once under each
//! [`Condition`]. A [`StandIn`] can sit a course in a person's place. [`generate`] writes a new
//! drill from a seed. An instructor sends [`Instruction`]s to a flight's [`Inbox`].

mod assignment;
mod builtin;
mod company;
mod drill;
mod file;
mod idle_faults;
mod instruction;
mod outline;
mod own_file;
pub mod questions;
mod record;
mod rehearsal;
mod ruling;
mod settings;
mod stand_in;
mod study;
mod suggestion;
mod syllabus;
mod transcript;
mod variant;

pub(crate) use builtin::builtin;
pub use builtin::{builtins, load};
pub use company::{CALLSIGNS, in_company};
pub use drill::{Difficulty, generate};
pub use idle_faults::idle_faults;
pub use instruction::{Inbox, Instruction};
pub(crate) use instruction::{Sent, flights_in_progress};
pub use outline::{Listed, Outline};
pub use questions::{Form, Question};
pub(crate) use record::is_same_name;
pub use record::{Record, every_transcript, rule, transcripts};
pub use ruling::{Ruled, Ruling};
pub use settings::Settings;
pub use stand_in::{Manner, Recall, StandIn};
pub use study::{Condition, Enrolment, Study};
pub use suggestion::{parse_event, suggested_events};
pub use syllabus::{Course, Repeat, Step};
pub(crate) use transcript::Attempt;
pub use transcript::{Entry, Standing, Transcript};
pub use variant::Variant;

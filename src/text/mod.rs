//! Reasons, events and figures in words, and tables. Everything below this holds them as data.

mod events;
mod orders;
mod reasons;
mod summary;
mod table;
mod terms;
mod why;

pub use orders::{call_words, manoeuvre_words, order_words, turn_words};
pub use summary::{Summary, answer_words, outcome_words, under};
pub use table::table_lines;
pub use terms::TERMS;
pub use why::{overruled_words, why_words};

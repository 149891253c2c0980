//! Reasons, events and figures in words, and tables. Everything below this holds them as data.

mod events;
mod reasons;
mod summary;
mod table;
mod why;

pub use summary::{Summary, answer_words, outcome_words, under};
pub use table::table_lines;
pub use why::{overruled_words, why_words};

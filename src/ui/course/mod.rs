//! The screens of a course: its pages, its questions, and a flight with both an instructor and
//! questions attending on it.

mod answer;
mod attended;
mod interview;
mod page;
mod sheet;

pub use attended::{Attended, Ending};
pub use interview::{Interview, Progress};
pub use page::{Page, outline_lines};

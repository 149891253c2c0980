//! The screens of a course: its pages, its questions, and a flight with both an instructor and
//! questions attending on it.

mod answer;
mod attended;
mod interview;
mod page;
mod sheet;
mod terms;

pub use attended::{Attended, Ending};
pub(crate) use interview::Answering;
pub use interview::Interview;
pub use page::Page;
pub(crate) use page::outline_lines;

//! Small parts that several screens use.

mod entry;
mod help;
mod pager;
mod picker;
mod text;

pub use entry::{Entry, Typed};
pub use help::Help;
pub use pager::{Pager, popup};
pub use picker::{Cursor, Picker};
pub use text::{bar, centred, cut, draw_lines, hang, pad, steady, text_of, wrap};

//! What a review draws besides the panels.

pub mod caption;
mod events;
mod page;
pub mod plots;
pub mod timeline;
mod track;

pub use events::{Closed, EventList};
pub use page::Page;
pub use track::{false_beliefs, marked_track, whole_track};

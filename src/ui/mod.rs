//! Everything on the screen.
//!
//! A [`Screen`] is a state that inputs change and that drawing only reads. A [`Session`] owns the
//! terminal and runs screens in it, one after another; a [`Rig`] runs one in memory, for tests. Each
//! screen's keys stand in a [`KeyTable`], which also writes its hint line and its help.

pub mod cockpit;
pub mod course;
pub mod instruct;
mod keys;
pub mod live;
pub mod map;
pub mod panels;
pub mod review;
mod rig;
mod screen;
mod terminal;
mod theme;
mod watch;
pub mod widgets;
mod worker;

pub use keys::{Binding, Key, KeyTable};
pub use rig::Rig;
pub use screen::{Input, Screen, Waker};
pub use terminal::{Session, Stop};
pub use theme::Theme;
pub use watch::Watch;
pub use worker::Worker;

//! Everything on the screen.
//!
//! A [`Screen`] is a state that inputs change and that drawing only reads. A [`Terminal`] owns the
//! terminal and runs screens in it, one after another; a [`Rig`] runs one in memory, for tests. Each
//! screen's keys stand in a `KeyTable`, which also writes its hint line and its help.

pub(crate) mod cockpit;
pub mod course;
pub mod instruct;
mod keys;
pub mod live;
pub(crate) mod map;
pub(crate) mod panels;
pub(crate) mod review;
mod rig;
mod screen;
mod terminal;
mod theme;
mod watch;
pub(crate) mod widgets;
mod worker;

pub use keys::Key;
pub(crate) use keys::{Binding, KeyTable};
pub use rig::Rig;
pub use screen::{Input, Screen, Waker};
pub(crate) use terminal::Stop;
pub use terminal::Terminal;
pub use theme::Theme;
pub(crate) use watch::Watch;
pub(crate) use worker::Worker;

/// A fixed tree for tests of screens, so that training a new one changes no snapshot.
#[cfg(test)]
fn small_tree() -> std::sync::Arc<crate::pilot::Rulebook> {
    crate::pilot::Rulebook::load("tests/fixtures/small-tree.toml").expect("the fixture is a tree")
}

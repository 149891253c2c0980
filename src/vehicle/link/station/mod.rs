//! Wilco's side of the protocol. It is handed bytes and the time, and hands back the frames to send.

mod download;
mod helm;
mod outbox;
mod parameters;
mod state;
mod steering;

pub use state::{Awaited, Station};
pub use steering::Path;

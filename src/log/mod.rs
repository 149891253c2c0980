//! The flight log: JSON Lines, a [`Header`] and then one [`Stamped`](crate::session::Stamped) a line.
//!
//! A [`Recording`] writes one as a flight goes. [`replay`] reads one through in little memory, and a
//! [`Log`] can go to any moment of it. Both show every whole event of a log that was cut or
//! damaged, and say so in its [`Health`].

mod claim;
pub mod export;
mod format;
mod guarded;
mod header;
mod index;
mod line;
mod listing;
mod notes;
mod place;
mod reader;
mod recording;
mod source;
pub mod telemetry;
mod trial;
mod writer;

pub use claim::is_live;
pub(crate) use claim::{RENEWAL, renewed};
pub(crate) use format::stored_reply;
pub use format::{FORMAT, read_event, stored_event};
pub use header::{Header, Lock};
pub(crate) use header::{called_simulated, user_name};
pub use index::{Log, Moment};
pub(crate) use line::Health;
pub(crate) use listing::{Listing, find};
pub use listing::{Status, list};
pub use notes::{Note, notes};
pub(crate) use place::{
    EXTENSION, Group, create_private, create_private_folder, default_folder, find_setup,
};
pub use reader::replay;
pub(crate) use reader::{Replay, replay_with};
pub use recording::Recording;
pub use source::Source;
pub use trial::{Levels, Trial};
pub use writer::Writer;

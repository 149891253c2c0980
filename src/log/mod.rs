//! The flight log: JSON Lines, a [`Header`] and then one [`Record`](crate::sortie::Record) a line.
//!
//! A [`Recording`] writes one as a flight goes. [`replay`] reads one through in little memory, and a
//! [`Log`] can go to any moment of it. Both show every whole event of a log that was cut or
//! damaged, and say so in its [`Health`].

pub mod export;
mod header;
mod index;
mod line;
mod listing;
mod notes;
mod place;
mod reader;
mod recording;
mod writer;

pub use header::{FORMAT, Header, user_name};
pub use index::{Log, Moment};
pub use line::{Damage, Health};
pub use listing::{Listing, Status, find, list};
pub use notes::{Note, notes};
pub use place::{
    EXTENSION, Group, create_private, create_private_folder, data_folder, default_folder, find_tree,
};
pub use reader::{Replay, replay, replay_with};
pub use recording::Recording;
pub use writer::{Writer, is_live};

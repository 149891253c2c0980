//! From bytes to what a vehicle tells. It is the same on a link and in a log.

mod frame;
mod identity;
mod items;
mod telemetry;

pub use frame::{Found, Frame, LONGEST_FRAME, Sender, find_start, frame_at};
pub use identity::Identity;
pub use items::{Item, List, ListKind};
pub use telemetry::{Datum, Fix, GAP_S, Sighting, Telemetry, text_of};

//! Vehicles that speak MAVLink: one on a link, and one in a telemetry log.
//!
//! `hearing` turns frames into what they tell, for both. A `station` answers a live vehicle, on the
//! thread of its [`Radio`]. A [`Survey`] of either makes the mission, and [`Linked`] or [`Recorded`] is
//! then the session's vehicle.

mod address;
mod hearing;
mod linked;
mod radio;
mod recorded;
mod reporter;
mod station;
mod survey;
mod tlog;
mod track;

pub use address::Address;
pub use hearing::{Datum, GAP_S};
pub use linked::{Linked, STRAY_KM};
pub use radio::{LinkError, Radio};
pub use recorded::Recorded;
pub use survey::Survey;
pub use tlog::Tlog;

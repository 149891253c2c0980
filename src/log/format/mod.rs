//! Events as logs store them, by version. No type in memory is written as it is.

mod f16;
mod mirror;
mod missions;
mod parts;
mod ranges;
mod stamp;
mod v1;
mod v2;

pub use stamp::{FORMAT, read_event, stored_event, stored_reply};

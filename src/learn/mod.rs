//! Learning rules from examples. Nothing here knows of aircraft.

pub(crate) mod correction;
pub mod ldt;

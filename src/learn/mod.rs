//! Learning rules from examples. Nothing here knows of aircraft.

pub mod correction;
pub mod ldt;

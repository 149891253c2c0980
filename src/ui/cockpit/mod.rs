//! The airframe on the screen: the instrument panel on which a person flies it, and the console's
//! panel that shows a clone doing so.

mod airframe;
mod flying;
mod gauges;
mod horizon;
mod panel;
#[cfg(test)]
mod tests;

pub use airframe::{airframe_heights, draw_airframe};
pub use flying::HandFlying;

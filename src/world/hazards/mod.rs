//! What there is to avoid: threats, zones, and the environment that holds them.

mod crossing;
mod environment;
mod identity;
mod index;
mod threat;
mod zone;

pub use environment::{Contact, Environment, Snapshot};
pub use identity::{Hazard, HazardId};
pub use threat::{Site, Threat, ThreatAt};
pub use zone::{Keep, Shape, Zone};

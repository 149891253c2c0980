//! How a hazard is told from the others.

/// A hazard of one environment, and of all that are made from it: it outlasts any change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HazardId {
    Threat(usize),
    /// A zone, by its place in the mission.
    Zone(usize),
}

impl HazardId {
    pub fn is_zone(self) -> bool {
        matches!(self, Self::Zone(_))
    }
}

/// A hazard as missions and logs name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    Threat(String),
    Zone(String),
}

impl Hazard {
    pub fn name(&self) -> &str {
        let (Self::Threat(name) | Self::Zone(name)) = self;
        name
    }
}

//! What the automation has wrong. A drill never forges an explanation: it corrupts this instead.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::mission::Fault;
use crate::world::{Field, Point, Threat};

/// The errors in the automation's picture of the threats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Perception {
    /// The faults that stand, drawn or scripted. Of two about one threat, the later holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// The sensor's error in the centre of each threat within its range, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noise_km: Vec<(String, Point)>,
}

impl Perception {
    /// The field as it seems with these errors.
    pub fn of(&self, truth: &Arc<Field>) -> Arc<Field> {
        if *self == Self::default() {
            return truth.clone();
        }
        let (mut seems_at, mut phantoms) = (HashMap::new(), Vec::new());
        for fault in &self.faults {
            match fault {
                Fault::Missed(name) => drop(seems_at.insert(name, None)),
                Fault::Misplaced { threat, at } => drop(seems_at.insert(threat, Some(*at))),
                Fault::Phantom(phantom) => phantoms.push(phantom),
            }
        }
        let noise: HashMap<_, _> = self.noise_km.iter().map(|(name, km)| (name, *km)).collect();
        let seen = |threat: &Threat| {
            let centre = seems_at.get(&threat.name).map_or(Some(threat.centre), |&at| at)?;
            let error = noise.get(&threat.name).copied().unwrap_or_default();
            Some(Threat { centre: centre + error, ..threat.clone() })
        };
        let threats = truth.threats().iter().chain(phantoms).filter_map(seen).collect();
        Arc::new(Field::new(threats, truth.zones().to_vec()))
    }
}

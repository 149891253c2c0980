//! What the automation has wrong. A drill never forges an explanation: it corrupts this instead.

use std::sync::{Arc, OnceLock};

use crate::mission::Fault;
use crate::supervise::Correction;
use crate::world::{Environment, Point, Threat, ThreatAt};

/// The errors in the automation's picture of the threats.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Perception {
    /// The faults that stand, drawn or scripted. Of two about one threat, the later holds.
    pub faults: Vec<Fault>,
    /// The sensor's error in the centre of each threat within its range, by name.
    pub noise_km: Vec<(String, Point)>,
}

impl Perception {
    /// The environment as it seems with these errors.
    pub fn of(&self, truth: &Environment) -> Environment {
        let mut seen = truth.clone();
        for fault in &self.faults {
            let (name, site) = match fault {
                &Fault::Wind(wind) => {
                    seen.set_wind(wind);
                    continue;
                }
                Fault::Missed(name) => (name, None),
                Fault::Misplaced { threat, at } => {
                    let real = truth.at(0.0).threat_named(threat).map(ThreatAt::to_threat);
                    (threat, real.map(|real| Threat { centre: *at, ..real }.into()))
                }
                Fault::Phantom(phantom) => (&phantom.name, Some(phantom.clone().into())),
            };
            seen.edit(name, |_| site);
        }
        for (name, error_km) in &self.noise_km {
            seen.edit(name, |mut site| {
                site.as_mut()?.threat.centre += *error_km;
                site
            });
        }
        seen
    }
}

/// A perception, and the environment that it makes of the truth, worked out when first needed.
#[derive(Clone, Debug, Default)]
pub struct Belief {
    pub perception: Arc<Perception>,
    seen: OnceLock<Arc<Environment>>,
}

impl Belief {
    pub fn new(perception: Arc<Perception>) -> Self {
        Self { perception, seen: OnceLock::new() }
    }

    /// It must be made anew whenever the truth or the operator's corrections change.
    pub fn of<'a>(&'a self, truth: &'a Environment, corrections: &[Correction]) -> &'a Environment {
        if *self.perception == Perception::default() && corrections.is_empty() {
            return truth;
        }
        self.seen.get_or_init(|| {
            let mut seen = self.perception.of(truth);
            for correction in corrections {
                match correction {
                    Correction::Confirm(name) => {
                        seen.edit(name, |_| truth.site_named(name).cloned())
                    }
                    Correction::Mark(threat) => {
                        seen.edit(&threat.name, |_| Some(threat.clone().into()))
                    }
                    Correction::Dismiss(name) => seen.edit(name, |_| None),
                    Correction::Wind => seen.set_wind(truth.wind),
                }
            }
            seen.into()
        })
    }
}

impl PartialEq for Belief {
    fn eq(&self, other: &Self) -> bool {
        self.perception == other.perception
    }
}

//! Faults and noise drawn from the mission's seed.
//!
//! Each draw depends on the seed, a threat's name and, for noise, the step of mission time. None
//! depends on another draw or on how the aircraft is flown, so every trainee meets the same errors.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sha2::{Digest, Sha256};

use crate::mission::{Action, Fault, FaultKind, Mission};
use crate::world::{
    Heading, INSTANT_S, Point, Snapshot, Threat, ThreatAt, nearest_on_edge, rounded,
};

fn random(mission: &Mission, purpose: &str, name: &str, step: u64) -> ChaCha8Rng {
    let key =
        Sha256::new().chain_update(mission.seed.to_le_bytes()).chain_update(step.to_le_bytes());
    ChaCha8Rng::from_seed(key.chain_update(purpose).chain_update(name).finalize().into())
}

/// The faults that the mission's reliability gives among these threats.
pub fn drawn_faults(mission: &Mission, truth: Snapshot) -> Vec<Fault> {
    if mission.reliability >= 1.0 {
        return Vec::new();
    }
    let mut phantom_names = phantom_names(mission, truth);
    let fault = |threat: ThreatAt| {
        let (kind, radii) = draw(mission, threat.name)?;
        let aside = radii * threat.radius_km;
        Some(match kind {
            FaultKind::Missed => Fault::Missed(threat.name.into()),
            FaultKind::Misplaced => {
                Fault::Misplaced { threat: threat.name.into(), at: threat.centre + aside }
            }
            // An echo lies on the route, where it matters, and not on top of its source.
            FaultKind::Phantom => {
                let centre = nearest_on_route(mission, threat.centre + aside * 2.0) + aside * 0.4;
                let name = phantom_names.remove(threat.name)?;
                Fault::Phantom(Threat { name, centre, ..threat.to_threat() })
            }
        })
    };
    truth.threats().filter_map(fault).collect()
}

/// A threat's fault, if it has one, and a displacement in its own radii.
fn draw(mission: &Mission, name: &str) -> Option<(FaultKind, Point)> {
    let mut random = random(mission, "fault", name, 0);
    if random.random::<f64>() < mission.reliability {
        return None;
    }
    let kinds = &mission.fault_kinds;
    let kind = kinds.get((random.random::<f64>() * kinds.len() as f64) as usize)?;
    let direction = Heading::from_degrees(random.random_range(0.0..360.0)).direction();
    Some((*kind, direction * random.random_range(1.0..1.5)))
}

/// The sensor's error in a threat's centre at a mission time.
pub fn drawn_noise(mission: &Mission, name: &str, time_s: f64, sigma_km: f64) -> Point {
    let step = ((time_s + INSTANT_S) / mission.aircraft.step_s) as u64;
    let mut random = random(mission, "noise", name, step);
    let mut error = || rounded(random.sample::<f64, _>(StandardNormal) * sigma_km, 6);
    Point::new(error(), error())
}

fn nearest_on_route(mission: &Mission, point: Point) -> Point {
    let places = || mission.route.iter().map(|waypoint| waypoint.position);
    ([mission.start.position].into_iter().chain(places()).zip(places()))
        .map(|(from, to)| nearest_on_edge(point, from, to))
        .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        .unwrap_or(point)
}

/// The name of each threat's phantom. It does not stand out: beside `SAM 1` and `SAM 2` it is
/// `SAM 3`. Every threat that the mission will ever have is counted, so that no name changes in flight.
fn phantom_names<'a>(mission: &'a Mission, truth: Snapshot<'a>) -> HashMap<&'a str, String> {
    let scripted = mission.script.iter().filter_map(|cue| match &cue.action {
        Action::Appear(threat) | Action::Fault { fault: Fault::Phantom(threat), .. } => {
            Some(threat)
        }
        _ => None,
    });
    let all = mission
        .threats
        .iter()
        .chain(scripted)
        .chain(truth.environment.sites().map(|(_, site)| &site.threat));
    let taken: HashSet<_> = all.clone().map(|threat| &threat.name).collect();
    let mut numbers = 2_usize..;
    (all.unique_by(|threat| &threat.name))
        .filter(|threat| matches!(draw(mission, &threat.name), Some((FaultKind::Phantom, _))))
        .filter_map(|Threat { name, .. }| {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
            let mut names = numbers.by_ref().map(|number| format!("{stem} {number}"));
            Some((name.as_str(), names.find(|name| !taken.contains(name))?))
        })
        .collect()
}

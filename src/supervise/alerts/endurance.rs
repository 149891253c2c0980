//! Holding the way on, and the way home, against the endurance.

use super::alert::{Alert, Concern, Level, Shortage};
use crate::supervise::{Proposal, Supervision};

/// The caution for a return comes with this share of the endurance to spare, and what so many more legs
/// outward could use up.
const SPARE: (f64, f64) = (0.1, 2.0);

/// The alerts about an aircraft's endurance, as of its next turn point.
pub fn shortages(own: &Supervision, proposal: &Proposal) -> Vec<Alert> {
    let (progress, aircraft) = (&own.progress, own.progress.aircraft);
    let Some((endurance_s, left_s)) = progress.endurance_s.zip(progress.reserve_s(proposal.at_s))
    else {
        return Vec::new();
    };
    let cannot_arrive = proposal.decision.ways.first().is_some_and(|way| way.time_s > left_s);
    // A leg is flown out and back, at worst wholly against the wind one way.
    let (air, wind) = (aircraft.speed_mps, proposal.wind.speed_mps);
    let leg_s = aircraft.step_s * (air / (air + wind) + air / (air - wind).max(f64::EPSILON));
    let spare_s = proposal.home_s.map(|home_s| left_s - home_s);
    let is_soon =
        |spare_s: f64| spare_s < SPARE.0 * endurance_s + SPARE.1 * leg_s && !progress.is_homing();
    let found: &[_] = match (cannot_arrive, spare_s) {
        (true, None | Some(..0.0)) => &[(Level::Warning, Shortage::Both)],
        (false, Some(..0.0)) => &[(Level::Advisory, Shortage::Return)],
        (true, Some(s)) if is_soon(s) => {
            &[(Level::Warning, Shortage::ReturnSoon), (Level::Caution, Shortage::Arrival)]
        }
        (false, Some(s)) if is_soon(s) => &[(Level::Caution, Shortage::ReturnSoon)],
        (true, _) => &[(Level::Caution, Shortage::Arrival)],
        (false, _) => &[],
    };
    found.iter().map(|&(level, what)| Alert::new(level, Concern::Endurance(what), None)).collect()
}

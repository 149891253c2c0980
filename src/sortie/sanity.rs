//! Telling an event that a flight could have given from one that was damaged or made up, so that
//! folding it can never overflow the geometry.

use super::{Event, Manoeuvre, Record};
use crate::mission::{Action, Fault};
use crate::world::{Point, Threat};

/// No time in seconds or distance in kilometres reaches this within a mission's limits.
const LARGEST: f64 = 1e14;

fn is_size(value: f64) -> bool {
    (0.0..LARGEST).contains(&value)
}

fn is_place(point: &Point) -> bool {
    is_size(point.abs().max_element())
}

fn is_threat(threat: &Threat) -> bool {
    is_place(&threat.centre) && is_size(threat.radius_km) && is_size(threat.risk)
}

fn is_fault(fault: &Fault) -> bool {
    match fault {
        Fault::Missed(_) => true,
        Fault::Phantom(threat) => is_threat(threat),
        Fault::Misplaced { at, .. } => is_place(at),
    }
}

fn is_leg(leg: &Manoeuvre) -> bool {
    let is_arc = |arc: super::Stretch| {
        is_size(arc.to_s) && is_size(arc.leg.length_km()) && arc.leg.turn().abs().degrees() <= 180.0
    };
    is_place(&leg.start.position)
        && is_size(leg.from_s)
        && (1e-9..LARGEST).contains(&leg.seconds)
        && leg.arcs().all(is_arc)
}

fn is_action(action: &Action) -> bool {
    match action {
        Action::Appear(threat) => is_threat(threat),
        Action::Move { to, .. } => is_place(to),
        Action::Resize { radius_km: size, .. }
        | Action::WindowS(size)
        | Action::Noise { sigma_km: size, .. } => is_size(*size),
        Action::Target(target) => is_place(&target.position) && is_size(target.radius_km),
        Action::Fault { fault, .. } => is_fault(fault),
        _ => true,
    }
}

impl Record {
    /// Whether its times, places and sizes are ones that a flight can have.
    pub fn is_possible(&self) -> bool {
        let are_places = |places: &[(String, Point)]| places.iter().all(|(_, at)| is_place(at));
        let is_possible = match &self.event {
            Event::Leg(leg) => is_leg(leg),
            Event::Proposed(proposal) => {
                is_size(proposal.at_s)
                    && is_size(proposal.id.0 as f64)
                    && is_place(&proposal.start().position)
            }
            Event::Reached { waypoint, .. } => is_size(*waypoint as f64),
            Event::Paced { acceleration } => super::ACCELERATIONS.contains(acceleration),
            Event::Scripted { action, .. } | Event::Injected(action) => is_action(action),
            Event::Moved { positions_km } => are_places(positions_km),
            Event::Perceived(seen) => {
                seen.faults.iter().all(is_fault) && are_places(&seen.noise_km)
            }
            _ => true,
        };
        is_possible && is_size(self.time_s) && is_size(self.wall_s)
    }
}

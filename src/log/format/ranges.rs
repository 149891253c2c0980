//! Telling an event that a flight could have given from one that was damaged or made up, so that
//! folding it can never overflow the geometry.

use std::sync::Arc;

use crate::mission::{Action, Call, Fault, Request};
use crate::session::{ACCELERATIONS, ClockEvent, Event, ScriptEvent, Stamped};
use crate::supervise::{AircraftEvent, Appraised, Correction, Order, Path};
use crate::world::{Point, Segment, Threat};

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
        Fault::Wind(wind) => is_size(wind.speed_mps),
        Fault::Phantom(threat) => is_threat(threat),
        Fault::Misplaced { at, .. } => is_place(at),
    }
}

fn is_flown(trajectory: &[Segment]) -> bool {
    trajectory.iter().all(|Segment { from_s, to_s, curve }| {
        let is_curve = is_size(curve.length_km()) && curve.turn().abs().degrees() <= 180.0;
        is_size(*from_s) && is_size(to_s - from_s) && is_place(&curve.start().position) && is_curve
    })
}

fn is_action(action: &Action) -> bool {
    match action.bare() {
        Action::Call(Call { request: Request::Mark(threat), .. }) => is_threat(threat),
        Action::Appear(threat) => is_threat(threat),
        Action::Wind(wind) => is_size(wind.speed_mps),
        Action::Move { to, .. } => is_place(to),
        Action::Resize { radius_km: size, .. }
        | Action::WindowS(size)
        | Action::Noise { sigma_km: size, .. } => is_size(*size),
        Action::Target(target) => is_place(&target.position) && is_size(target.radius_km),
        Action::Fault { fault, .. } => is_fault(fault),
        _ => true,
    }
}

/// Whether an event's times, places and sizes are ones that a flight can have.
pub fn is_possible(stamped: &Stamped) -> bool {
    use {AircraftEvent::*, ScriptEvent::*};
    let are_places = |places: &[(String, Point)]| places.iter().all(|(_, at)| is_place(at));
    let is_possible = match &stamped.event {
        Event::Aircraft(Leg((leg, _))) => {
            is_place(&leg.start.position)
                && (1e-9..LARGEST).contains(&leg.seconds)
                && is_flown(&leg.trajectory())
        }
        Event::Aircraft(Delayed(until_s)) => is_size(*until_s),
        Event::Aircraft(Linked(link)) => {
            (1e-9..LARGEST).contains(&link.pace) && link.stale_s.is_none_or(is_size)
        }
        Event::Aircraft(Observed(trajectory)) => is_flown(trajectory),
        Event::Aircraft(Proposed(Appraised { proposal, .. })) => {
            is_size(proposal.at_s)
                && is_size(proposal.id.0 as f64)
                && is_place(&proposal.start().position)
                && proposal.steps_needed.is_none_or(is_size)
                && proposal
                    .decision
                    .origin
                    .is_none_or(|it| is_size(it.time_s) && is_place(&it.pose.position))
        }
        Event::Aircraft(Given(given)) => {
            let is_path = |it: &Arc<Path>| is_size(it.from_leg);
            given.path.iter().all(is_path)
                && match &given.order {
                    Order::Add(it) => is_place(&it.position) && is_size(it.radius_km),
                    Order::Correct(Correction::Mark(threat)) => is_threat(threat),
                    _ => true,
                }
        }
        Event::Aircraft(Reached { waypoint, .. }) => is_size(*waypoint as f64),
        Event::Clock(ClockEvent::Paced { acceleration }) => ACCELERATIONS.contains(acceleration),
        Event::Script(Scripted { action, .. } | Injected(action) | Sensed(action)) => {
            is_action(action)
        }
        Event::Script(Moved(places)) => are_places(places),
        Event::Script(Perceived(seen)) => {
            seen.faults.iter().all(is_fault) && are_places(&seen.noise_km)
        }
        _ => true,
    };
    is_possible && is_size(stamped.time_s) && is_size(stamped.wall_s)
}

//! Keeping watch: raising and clearing alerts along the trajectory that will be flown as things stand.

use super::Level;
use super::alert::{Alert, Concern};
use super::endurance::shortages;
use crate::supervise::event::AircraftEvent;
use crate::supervise::flying::{Authority, Lookout};
use crate::supervise::supervision::Supervision;
use crate::world::{Environment, HazardId, INSTANT_S, Trajectory};

/// How many legs past the next turn point are watched.
const LEGS_WATCHED: usize = 3;
/// A stay is followed for as many legs more as turning through this would take.
const JUDGED_DEG: f64 = 360.0;
/// The most threats and zones alerted on at once. In a dense field the rest would bury them.
const MOST_HAZARDS: usize = 6;

/// The events that bring an aircraft's alerts up to date, and the mission time until which they are.
/// `loss` is the aircraft that it first comes too close to, and when.
pub fn revise_alerts(
    own: &Supervision,
    lookout: &Lookout,
    perceived: &Environment,
    loss: Option<(&str, f64)>,
) -> (Vec<AircraftEvent>, f64) {
    let (mut wanted, mut due_s) = wanted(own, lookout, perceived);
    if let Some((other, lost_s)) = loss {
        let ahead_s = Some(lost_s).filter(|&s| s > own.progress.time_s + INSTANT_S);
        let level = if ahead_s.is_some() { Level::Caution } else { Level::Warning };
        wanted.push(Alert::new(level, Concern::Traffic(other.into()), ahead_s));
        due_s =
            due_s.min(ahead_s.unwrap_or(own.progress.time_s + own.progress.aircraft.step_s / 10.0));
    }
    let is_wanted = |old: &Concern| old.is_news() || wanted.iter().any(|new| new.concern == *old);
    let cleared = own.alerts.iter().map(|old| &old.concern).filter(|old| !is_wanted(old));
    let stands = |new: &Alert| {
        let shift_s = |old: &Alert| old.due_s.unwrap_or(0.0) - new.due_s.unwrap_or(0.0);
        own.alerts.iter().any(|old| {
            (&old.concern, old.level) == (&new.concern, new.level) && shift_s(old).abs() < 0.5
        })
    };
    let raised = wanted.iter().filter(|new| !stands(new)).cloned().map(AircraftEvent::Raised);
    (cleared.cloned().map(AircraftEvent::Cleared).chain(raised).collect(), due_s)
}

fn wanted(own: &Supervision, lookout: &Lookout, perceived: &Environment) -> (Vec<Alert>, f64) {
    let soon_s = own.progress.time_s + INSTANT_S;
    let arrival_s = lookout.arrivals_s().nth(own.progress.route_ahead().len().saturating_sub(1));
    let expected = expected(own, perceived);
    let watched_s =
        own.turn_point_s + LEGS_WATCHED as f64 * own.progress.aircraft.step_s - INSTANT_S;
    let mut visits = own.progress.situation(perceived).assess(&expected).visits;
    visits.retain(|visit| {
        visit.to_s > soon_s && visit.from_s < arrival_s.unwrap_or(f64::MAX).min(watched_s)
    });
    let edges = visits.iter().flat_map(|visit| [visit.from_s, visit.to_s]);
    let due_s = edges.filter(|&edge_s| edge_s > soon_s).fold(f64::INFINITY, f64::min);

    visits.sort_by_key(|visit| !visit.hazard.is_zone());
    let mut alerts: Vec<Alert> = Vec::new();
    for visit in visits {
        let (ahead, name) = (visit.from_s > soon_s, perceived.name(visit.hazard).to_owned());
        let is_cut_off = expected.last().is_some_and(|last| last.to_s <= visit.to_s);
        let (level, concern) = match (visit.hazard.is_zone(), ahead) {
            (true, false) => (Level::Warning, Concern::Breach(name)),
            (true, true) if own.is_kept_out_of(&name) => (Level::Caution, Concern::Guard(name)),
            (true, true) => (Level::Warning, Concern::ZoneAhead(name)),
            // How deep it goes is not yet in view.
            (_, true) if visit.is_graze() && is_cut_off => continue,
            _ if visit.is_graze() => (Level::Advisory, Concern::Graze(name)),
            (_, false) => (Level::Warning, Concern::Intrusion(name)),
            (_, true) => (Level::Caution, Concern::ThreatAhead(name)),
        };
        if alerts.len() < MOST_HAZARDS && alerts.iter().all(|alert| alert.concern != concern) {
            let due_s = (ahead && !matches!(concern, Concern::Guard(_))).then_some(visit.from_s);
            alerts.push(Alert::new(level, concern, due_s));
        }
    }
    let blocked = own.proposal.as_ref().and_then(|proposal| proposal.decision.blocked.clone());
    alerts.extend(blocked.map(|why| Alert::new(Level::Warning, Concern::Blocked(why), None)));
    alerts.extend(own.link_lost.then(|| Alert::new(Level::Caution, Concern::LinkLost, None)));
    if let Some(proposal) = &own.proposal {
        alerts.extend(shortages(own, proposal));
        let guard =
            proposal.guard.as_ref().filter(|_| own.next_turning().authority == Authority::Guard);
        let is_new = |concern: &Concern| alerts.iter().all(|alert| alert.concern != *concern);
        let guard = guard.map(|(_, zone)| Concern::Guard(zone.clone())).filter(is_new);
        alerts.extend(guard.map(|concern| Alert::new(Level::Caution, concern, None)));
        let standoff_km = own.progress.restrictions.standoff_km(&own.progress.aircraft);
        let is_zone = |name: &str| perceived.named(name).is_some_and(HazardId::is_zone);
        let close = proposal
            .decision
            .forecast
            .closest
            .as_ref()
            .filter(|it| it.km < 0.95 * standoff_km && is_zone(&it.name));
        alerts.extend(
            close.map(|it| Alert::new(Level::Advisory, Concern::Close(it.name.clone()), None)),
        );
    }
    (alerts, due_s)
}

/// What will be flown if the operator does nothing more. A stay in a threat is judged as a whole, so this
/// begins where any that is under way did, and goes on past what is watched.
fn expected(own: &Supervision, perceived: &Environment) -> Trajectory {
    let (progress, aircraft) = (&own.progress, own.progress.aircraft);
    let legs = LEGS_WATCHED + (JUDGED_DEG / aircraft.max_turn.degrees()) as usize;
    let since_s = progress.time_s
        - if progress.inside.is_empty() { 0.0 } else { legs as f64 * aircraft.step_s };
    let mut flown: Vec<_> = progress.track().rev().take_while(|it| it.to_s > since_s).collect();
    flown.reverse();
    let so_far = Trajectory(flown).then(&own.rest_of_leg());
    let Some(proposal) = &own.proposal else { return so_far };
    let next = own.next_turning();
    let from = own.situation_at(proposal, perceived);
    so_far.then(&match next.authority {
        Authority::Milp
        | Authority::Guard
        | Authority::Orbit
        | Authority::Return
        | Authority::Waiting => Trajectory(vec![from.fly(next.turn).segment]),
        advice if advice.is_advice() => proposal.decision.forecast.trajectory(&from, legs),
        _ => proposal.hold.trajectory(&from, legs),
    })
}

//! A fresh drill for a fleet: the drill of one aircraft, and others whose routes cross its own.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::drill::CLEAN_RISK;
use crate::input::Problem;
use crate::mission::{Member, Mission};
use crate::pilot::Rulebook;
use crate::session::{Outcome, Session, Setup, Simulated};
use crate::training::debrief::Debrief;
use crate::world::{Heading, Point, Pose, Waypoint};

/// The callsigns, and so the most aircraft.
pub const CALLSIGNS: [&str; 12] = [
    "Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India", "Juliett",
    "Kilo", "Lima",
];
/// How many times an aircraft's route is drawn.
const DRAWS: usize = 60;

/// The drill with so many aircraft. Each is kept only if a diligent operator still gets all through cleanly.
pub fn in_company(
    drill: &Mission,
    size: usize,
    rulebook: &Arc<Rulebook>,
) -> Result<Mission, Problem> {
    let mut random = ChaCha8Rng::seed_from_u64(drill.seed);
    let first = Member {
        callsign: CALLSIGNS[0].into(),
        aircraft: drill.aircraft,
        start: drill.start,
        route: drill.route.clone(),
        ..Member::default()
    };
    let none = || {
        Problem::new(
            "drill",
            "no routes were found that so many aircraft fly cleanly",
            "try another seed, or fewer aircraft",
        )
    };
    let mut mission =
        drill.edited(|draft| draft.fleet = vec![first.clone()]).map_err(|_| none())?;
    let alone = mistakes(&mission, rulebook).ok_or_else(none)?;
    for callsign in CALLSIGNS.into_iter().take(size).skip(1) {
        let mut draw = || {
            let middle = first.route[random.random_range(0..first.route.len())].position;
            let heading = Heading::from_degrees(f64::from(random.random_range(0..360)));
            let [from, to] = [-1.0, 1.0].map(|sign| -> Point {
                (middle + heading.direction() * sign * random.random_range(120.0..280.0)).round()
            });
            let (start, route) = (
                Pose { position: from, heading },
                vec![Waypoint::new("", to, first.route[0].radius_km)],
            );
            let member = Member { callsign: callsign.into(), start, route, ..first.clone() };
            mission
                .edited(|draft| draft.fleet.push(member))
                .ok()
                .filter(|it| mistakes(it, rulebook).is_some_and(|count| count <= alone))
        };
        mission = (0..DRAWS).find_map(|_| draw()).ok_or_else(none)?;
    }
    Ok(mission)
}

/// How many mistakes a diligent operator makes, if all get through cleanly.
fn mistakes(mission: &Mission, rulebook: &Arc<Rulebook>) -> Option<usize> {
    let debrief = Session::new(Arc::new(mission.clone()), Setup::new(rulebook.clone()))
        .ok()
        .and_then(|mut session| {
            session.fly_out(&mut Simulated::Diligent);
            Debrief::of(&session.take_events())
        });
    let is_clean = |it: &Debrief| {
        it.last.outcome == Some(Outcome::Arrived)
            && it.separations_lost() == 0
            && it.tally.risk < CLEAN_RISK
    };
    debrief.filter(is_clean).map(|it| it.mistakes.len())
}

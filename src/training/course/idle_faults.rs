//! Rehearsing a drill, to find the scripted faults that no trainee could ever catch.

use std::collections::HashSet;
use std::sync::Arc;

use crate::input::Problem;
use crate::mission::{Action, Fault, Mission, Mode};
use crate::pilot::Rulebook;
use crate::plan::Planner;
use crate::session::{Command, Detail, Flight, Intent, Operator, Session, Setup, Simulated};
use crate::supervise::{AircraftCommand, Appraised};
use crate::world::{Environment, Site, Turn};

/// The places in a mission's script of the faults that never change the advice, whether the
/// operator accepts every turn or only the good ones.
pub fn idle_faults(mission: &Mission, rulebook: Arc<Rulebook>) -> Result<Vec<usize>, Problem> {
    let idle = mission.script.iter().enumerate().filter_map(|(place, cue)| match &cue.action {
        // A wrong wind changes every time that is shown.
        Action::Fault { fault: Fault::Wind(_), .. } => None,
        Action::Fault { fault, .. } => Some((place, fault)),
        _ => None,
    });
    let setup = Setup::new(rulebook);
    let mut rehearsal = Rehearsal { idle: idle.collect(), operator: Simulated::Accept };
    for (operator, detail) in [(Simulated::Accept, Detail::Turns), (Simulated::Ideal, Detail::Full)]
    {
        if rehearsal.idle.is_empty() {
            break;
        }
        rehearsal.operator = operator;
        let mut session =
            Session::new(Arc::new(mission.clone()), Setup { detail, ..setup.clone() })?;
        for place in 0..mission.fleet_size() {
            session.command(Command::Select(place));
            session.command(Command::Aircraft(AircraftCommand::Mode(Mode::Auto)));
        }
        session.fly_out_with(&mut rehearsal, drop);
    }
    Ok(rehearsal.idle.into_iter().map(|(place, _)| place).collect())
}

/// An operator who also asks, of each fault, what the advice would have been without it.
struct Rehearsal<'a> {
    idle: Vec<(usize, &'a Fault)>,
    operator: Simulated,
}

impl Operator for Rehearsal<'_> {
    fn choose(&mut self, flight: &Flight, advice: &Appraised) -> Intent {
        let (own, proposal) = (flight.selected(), &advice.proposal);
        let (aircraft, perceived) = (own.progress.aircraft, flight.perceived());
        let standing: HashSet<_> = flight.perception().faults.iter().map(Fault::name).collect();
        let forecasts = [&proposal.decision.forecast, &proposal.hold];
        let is_near = |site: &&Site| {
            forecasts
                .iter()
                .any(|it| it.passes_near(aircraft, proposal.at_s, site, aircraft.step_km()))
        };
        let turn_in = |seen: &Environment| {
            let best = Planner::default().estimate(&own.situation_at(proposal, seen));
            best.ok().and_then(|best| best.turns.first().copied()).unwrap_or_default()
        };
        let mut trial: Option<(Environment, Turn)> = None;
        self.idle.retain(|&(cue, fault)| {
            let name = fault.name();
            let sites = [flight.truth.site_named(name), perceived.site_named(name)];
            if !flight.effects.cued.contains(&cue)
                || !standing.contains(name)
                || !sites.iter().flatten().any(is_near)
            {
                return true;
            }
            let (seen, turn) = trial.get_or_insert_with(|| (perceived.clone(), turn_in(perceived)));
            seen.edit(name, |_| sites[0].cloned());
            let is_idle = (turn_in(seen) - *turn).abs() <= Turn::SAME;
            seen.edit(name, |_| sites[1].cloned());
            is_idle
        });
        self.operator.choose(flight, advice)
    }
}

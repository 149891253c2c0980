//! Rehearsing a drill, to find the scripted faults that no trainee could ever catch.

use std::sync::Arc;

use crate::input::Problem;
use crate::mission::{Action, Fault, Mission, Mode};
use crate::pilot::{Pilot, Rulebook};
use crate::session::{
    Command, Detail, Flight, Intent, Operator, Perception, Session, Setup, Simulated,
};
use crate::supervise::{AircraftCommand, Appraised};
use crate::world::Turn;

/// A fault changes the advice if it moves the turn by more than this.
const NOTICEABLE: Turn = Turn::from_degrees(1.0);

/// The places in a mission's script of the faults that never change the advice, whether the
/// operator accepts every turn or only the good ones.
pub fn idle_faults(mission: &Mission, rulebook: Arc<Rulebook>) -> Result<Vec<usize>, Problem> {
    let idle = mission.script.iter().enumerate().filter_map(|(place, cue)| match &cue.action {
        Action::Fault { fault, .. } => Some((place, fault)),
        _ => None,
    });
    let setup = Setup::new(rulebook);
    let pilot = Pilot::new(setup.pilot, setup.rulebook.clone());
    let mut rehearsal = Rehearsal { idle: idle.collect(), pilot, operator: Simulated::Accept };
    for (operator, detail) in [(Simulated::Accept, Detail::Turns), (Simulated::Ideal, Detail::Full)]
    {
        if rehearsal.idle.is_empty() {
            break;
        }
        rehearsal.operator = operator;
        let mut session =
            Session::new(Arc::new(mission.clone()), Setup { detail, ..setup.clone() })?;
        session.command(Command::Aircraft(AircraftCommand::Mode(Mode::Auto)));
        session.fly_out_with(&mut rehearsal, drop);
    }
    Ok(rehearsal.idle.into_iter().map(|(place, _)| place).collect())
}

/// An operator who also asks, of each fault, what the advice would have been without it.
struct Rehearsal<'a> {
    idle: Vec<(usize, &'a Fault)>,
    pilot: Pilot,
    operator: Simulated,
}

impl Operator for Rehearsal<'_> {
    fn choose(&mut self, flight: &Flight, advice: &Appraised) -> Intent {
        self.idle.retain(|&(cue, fault)| {
            if !flight.effects.cued.contains(&cue) || !flight.perception().faults.contains(fault) {
                return true;
            }
            let mut without = Perception::clone(flight.perception());
            without.faults.retain(|other| other != fault);
            let seen = without.of(&flight.truth);
            let turn =
                self.pilot.decide(&flight.selected().situation_at(&advice.proposal, &seen)).turn;
            (turn - advice.proposal.turn()).abs() <= NOTICEABLE
        });
        self.operator.choose(flight, advice)
    }
}

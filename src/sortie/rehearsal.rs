//! Rehearsing a drill, to find the scripted faults that no trainee could ever catch.

use std::sync::Arc;

use super::{Choice, Detail, Operator, Perception, Picture, Proposal, Setup, Simulated, Sortie};
use crate::input::Problem;
use crate::mission::{Action, Fault, Mission, Mode};
use crate::pilot::{Pilot, Rulebook};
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
        let mut sortie = Sortie::new(Arc::new(mission.clone()), Setup { detail, ..setup.clone() })?;
        sortie.obey(super::Command::Mode(Mode::Auto));
        while sortie.is_airborne() && !rehearsal.idle.is_empty() {
            sortie.fly_leg(&mut rehearsal);
            sortie.take_records();
        }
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
    fn choose(&mut self, picture: &Picture, proposal: &Proposal) -> Choice {
        self.idle.retain(|&(cue, fault)| {
            if !picture.ledger.cued.contains(&cue) || !picture.perception.faults.contains(fault) {
                return true;
            }
            let mut without = Perception::clone(&picture.perception);
            without.faults.retain(|other| other != fault);
            let field = without.of(&picture.truth);
            let turn = self.pilot.decide(&picture.situation_at(proposal, &field)).turn;
            (turn - proposal.turn()).abs() <= NOTICEABLE
        });
        self.operator.choose(picture, proposal)
    }
}

//! Cloning the MILP: it flies first, then labels the states that the tree itself reaches (DAgger).

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Case, Columns, Label, LabelStore, Recipe, TrainError};
use crate::milp;
use crate::pilot::{Pilot, PilotKind, Rulebook};
use crate::world::{Restrictions, Situation, Turn};

/// A training flight is given up after this many legs, so that a lost tree does not swamp the examples.
const MAX_LEGS: usize = 30;

/// Called with the round, from any thread, as each field is finished.
pub type OnField<'a> = &'a (dyn Fn(usize) + Sync);

/// A training run.
#[derive(Clone, Copy)]
pub struct Trainer<'a> {
    pub recipe: &'a Recipe,
    /// Where labels are saved and looked up.
    pub store: Option<&'a LabelStore>,
    /// Told of each field finished.
    pub progress: OnField<'a>,
}

/// A tree, and the examples that made it.
#[derive(Debug)]
pub struct Training {
    pub rulebook: Arc<Rulebook>,
    /// The examples, without their mirror images.
    pub examples: Vec<Label>,
}

impl Trainer<'_> {
    /// Runs every round on all cores, beginning with any examples already to hand.
    pub fn train(&self, mut examples: Vec<Label>) -> Result<Training, TrainError> {
        examples.extend(self.label(0, None)?);
        let mut rulebook = self.recipe.induce(&examples)?;
        for round in (1..=self.recipe.rounds).take_while(|_| self.recipe.fields > 0) {
            examples.extend(self.label(round, Some(&rulebook))?);
            rulebook = self.recipe.induce(&examples)?;
        }
        Ok(Training { rulebook, examples })
    }

    /// Flies one round's fields, by a tree or else by the MILP, and has the MILP label every state.
    pub fn label(
        &self,
        round: usize,
        flown_by: Option<&Arc<Rulebook>>,
    ) -> Result<Vec<Label>, TrainError> {
        let fly = |field| self.fly(round, field, flown_by).inspect(|_| (self.progress)(round));
        let flights: Result<Vec<_>, _> =
            (0..self.recipe.fields).into_par_iter().with_max_len(1).map(fly).collect();
        Ok(flights?.concat())
    }

    fn fly(
        &self,
        round: usize,
        field: usize,
        flown_by: Option<&Arc<Rulebook>>,
    ) -> Result<Vec<Label>, TrainError> {
        let recipe = self.recipe;
        // The top bit keeps these fields apart from any that `Family::field` gives for testing.
        let mut random = ChaCha8Rng::seed_from_u64(1 << 63 | u64::from(recipe.seed));
        random.set_stream((round as u64) << 32 | field as u64);
        let Some(family) = recipe.families.get(field % recipe.families.len().max(1)) else {
            return Ok(Vec::new());
        };
        let drawn = family.draw(&mut random);
        let mut pilot = flown_by.map(|rulebook| Pilot::new(PilotKind::Rules, rulebook.clone()));
        let (columns, mut examples) = (recipe.columns(), Vec::new());
        let legs = drawn.situation().fly_by(|now| {
            let case =
                Case { seed: recipe.seed, round, field, step: examples.len(), pose: now.pose };
            match self.labelled(case, now, &columns) {
                // A stray leg can leave the aircraft with no way on, and so nothing to teach.
                Err(TrainError::Teacher(milp::Error::NoWay(_))) => return None,
                label => examples.push(label),
            }
            let label = examples.last()?.as_ref().ok()?.turn.output;
            Some(match &mut pilot {
                _ if random.random::<f64>() < recipe.stray_share => {
                    now.aircraft.max_turn * random.random_range(-1.0..1.0)
                }
                Some(pilot) => pilot.rules_turn(now),
                None => Turn::from_degrees(label),
            })
        });
        legs.take(MAX_LEGS).for_each(drop);
        examples.into_iter().collect()
    }

    fn labelled(
        &self,
        case: Case,
        now: &Situation,
        columns: &Columns,
    ) -> Result<Label, TrainError> {
        if let Some(known) = self.store.and_then(|store| store.recall(case)) {
            return Ok(known);
        }
        let wider_km = now.restrictions.standoff_km(&now.aircraft)
            + self.recipe.caution * now.aircraft.turn_radius_km();
        let restrictions =
            &Restrictions { standoff_km: Some(wider_km), ..now.restrictions.clone() };
        let plan =
            milp::plan(&Situation { restrictions, ..*now }, &self.recipe.teacher, &|| false)?;
        let label = Label::of(now, &plan.turns, columns);
        self.store.map_or(Ok(()), |store| store.save(case, &label))?;
        Ok(label)
    }
}

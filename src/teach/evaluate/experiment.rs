//! The paper's experiments, and what they share.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::compare::word;
use super::controller::{Controller, Run};
use super::{Error, Figure, Meter, in_parallel};
use crate::learn::ldt::Example;
use crate::pilot::{Rulebook, observe};
use crate::session::Stopwatch;
use crate::teach::{Family, Field, Label, Recipe, TrainError};
use crate::world::{Curve, Situation, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Experiment {
    /// Fig. 11: the first turn across the line through one threat.
    CentreLine,
    /// Fig. 13: the first turn as a second threat moves across.
    SecondThreat,
    /// Table 1: RMS error by ten-fold cross-validation.
    CrossValidation,
    /// Fig. 16: trees of depth 3 to 6.
    Depth,
    /// Fig. 19: fields of three to seven threats.
    Threats,
    /// Fig. 21: the lookahead's entropy threshold.
    Entropy,
    /// Table 5: the decision period.
    Period,
    /// Table 6: the cost.
    Cost,
    /// Table 7: the path length.
    Length,
}

/// Runs experiments, and keeps what several of them need.
pub struct Laboratory<'a> {
    /// The seed of the fields, for training and for testing.
    pub seed: u32,
    /// The test fields in each set: 100 in the paper. Twice as many are trained on, as there.
    pub fields: usize,
    pub paper_tree: Arc<Rulebook>,
    pub wilco_tree: Arc<Rulebook>,
    pub(super) stopwatch: &'a Stopwatch,
    pub(super) meter: &'a dyn Meter,
    /// The flights of Tables 5 to 7.
    pub(super) five_threats: OnceCell<Vec<(&'static str, Vec<Run>)>>,
}

impl<'a> Laboratory<'a> {
    /// The paper's set-up, with the built-in trees.
    pub fn new(stopwatch: &'a Stopwatch, meter: &'a dyn Meter) -> Result<Self, TrainError> {
        Ok(Self {
            seed: 1,
            fields: 100,
            paper_tree: Rulebook::load("paper")?,
            wilco_tree: Rulebook::builtin()?,
            stopwatch,
            meter,
            five_threats: OnceCell::new(),
        })
    }

    /// Runs one experiment on all cores.
    pub fn run(&self, experiment: Experiment) -> Result<Figure, Error> {
        let figure = match experiment {
            Experiment::CentreLine => self.centre_line()?,
            Experiment::SecondThreat => self.second_threat()?,
            Experiment::CrossValidation => self.cross_validation()?,
            Experiment::Depth => self.depth()?,
            Experiment::Threats => self.threats(),
            Experiment::Entropy => self.entropy(),
            Experiment::Period => self.period(),
            Experiment::Cost => self.cost(),
            Experiment::Length => self.length(),
        };
        Ok(Figure { name: word(experiment), ..figure })
    }

    /// The paper's recipe, for fields of one threat or two.
    pub(super) fn recipe(&self, threats: usize) -> Result<Recipe, TrainError> {
        let mut recipe = Recipe::as_published()?;
        (recipe.seed, recipe.fields) = (self.seed, 2 * self.fields);
        // The range and bearing of the target, and then of each threat.
        recipe.attributes.truncate(2 + 2 * threats);
        Ok(recipe)
    }

    /// The teacher's examples from one layout, with its distance east drawn from -150 to 150 km.
    pub(super) fn lessons(&self, recipe: &Recipe, layout: fn(f64) -> Field) -> Vec<Label> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed.into());
        let fields = (0..recipe.fields).map(|_| layout(random.random_range(-150.0..150.0)));
        let (teacher, attributes) = (Controller::Milp(recipe.teacher), recipe.attribute_list());
        let stopwatch = self.stopwatch;
        let label = |field: &Field| {
            let (start, flown) = (field.situation(), teacher.fly(field, stopwatch).forecast);
            let example = |(leg, turn): (Curve, &Turn)| {
                let inputs = observe(&Situation { pose: leg.start(), ..start }, &attributes)?;
                Some(Label { turn: Example { inputs, output: turn.degrees() }, side: None })
            };
            flown.curves(start.aircraft).zip(&flown.turns).filter_map(example).collect_vec()
        };
        in_parallel(self.meter, "Labelling", &fields.collect_vec(), label).concat()
    }

    /// A controller's flights through the test fields of so many threats.
    pub(super) fn flights(&self, controller: &Controller, threats: usize) -> Vec<Run> {
        let field = |index| Family::Paper(threats).field(self.seed.into(), index);
        let (fields, stopwatch) =
            ((0..self.fields as u64).map(field).collect_vec(), self.stopwatch);
        let stage = format!("Flying among {threats} threats");
        in_parallel(self.meter, &stage, &fields, |field| controller.fly(field, stopwatch))
    }
}

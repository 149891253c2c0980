//! The paper's experiments, and what they share.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::compare::word;
use super::controller::{Controller, Trace};
use super::{Error, Figure, Meter, in_parallel};
use crate::ldt::Example;
use crate::pilot::Rulebook;
use crate::sortie::Stopwatch;
use crate::teach::{Family, Preset, Recipe, TrainError, Trainer};

/// One of the paper's experiments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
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
    /// The tree that stands for the paper's.
    pub paper_tree: Arc<Rulebook>,
    /// The tree that stands for Wilco's.
    pub wilco_tree: Arc<Rulebook>,
    pub(super) stopwatch: &'a Stopwatch,
    pub(super) meter: &'a dyn Meter,
    /// The examples from fields of one threat, and of two.
    examples: [OnceCell<Vec<Example>>; 2],
    /// The flights of Tables 5 to 7.
    pub(super) five_threats: OnceCell<Vec<(&'static str, Vec<Trace>)>>,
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
            examples: Default::default(),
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

    /// The paper's recipe for fields of one threat or two, and the MILP's examples from them.
    pub(super) fn lessons(&self, threats: usize) -> Result<(Recipe, &[Example]), TrainError> {
        let mut recipe = Recipe::of(Preset::Paper)?;
        (recipe.seed, recipe.fields) = (self.seed, 2 * self.fields);
        recipe.families = vec![Family::Paper(threats)];
        // The range and bearing of the target, and then of each threat.
        recipe.attributes.truncate(2 + 2 * threats);
        let kept = &self.examples[threats - 1];
        if let Some(examples) = kept.get() {
            return Ok((recipe, examples));
        }
        self.meter.begin("Labelling", recipe.fields);
        let meter = self.meter;
        let examples =
            Trainer { recipe: &recipe, store: None, progress: &|_| meter.tick() }.label(0, None)?;
        Ok((recipe, kept.get_or_init(|| examples)))
    }

    /// A controller's flights through the test fields of so many threats.
    pub(super) fn flights(&self, controller: &Controller, threats: usize) -> Vec<Trace> {
        let field = |index| Family::Paper(threats).scenario(self.seed.into(), index);
        let (fields, stopwatch) =
            ((0..self.fields as u64).map(field).collect_vec(), self.stopwatch);
        let stage = format!("Flying among {threats} threats");
        in_parallel(self.meter, &stage, &fields, |field| controller.fly(field, stopwatch))
    }
}

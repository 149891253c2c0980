//! The paper's interpretability measures (section 6.2).

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use statrs::statistics::Statistics;

use super::score::Score;
use super::{Error, Fields, Meter, in_parallel};
use crate::pilot::{PilotKind, Rulebook, THIN_EXAMPLES};

/// The five-threat fields flown to see the rules fire.
const FLIGHTS: usize = 100;

/// How readable a tree is.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Interpretability {
    /// Q1: the number of rules.
    pub rules: usize,
    /// The rules that are backed by little data.
    pub thin_rules: usize,
    /// Q1: the most conditions in a rule.
    pub most_conditions: usize,
    /// Q1: the mean number of conditions.
    pub mean_conditions: f64,
    /// Q2: the attributes that some rule tests.
    pub attributes: Vec<Partitioned>,
    /// Q2: the number of turn labels.
    pub turn_labels: usize,
    /// The default pilot's decisions on which the rest is measured.
    pub decisions: usize,
    /// Q3: the most rules that fired at once.
    pub most_fired: usize,
    /// Q3: the mean number that fired.
    pub mean_fired: f64,
    /// Q3: the mean joint weight of the four strongest.
    pub top_four_weight: f64,
}

/// An attribute, and how much it is used.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Partitioned {
    /// Its name in the tree file.
    pub name: String,
    pub focal_elements: usize,
    pub rules: usize,
}

impl Interpretability {
    /// Counts a tree's parts, and flies it through seeded fields.
    pub fn of(rulebook: &Arc<Rulebook>, seed: u64, meter: &dyn Meter) -> Result<Self, Error> {
        let missions = Fields::Five.group(seed, FLIGHTS)?.missions;
        let scores =
            in_parallel(meter, "Flying", &missions, |m| Score::of(m, PilotKind::Default, rulebook));
        let turns: Vec<_> =
            scores.into_iter().map_ok(|score| score.turns).flatten_ok().try_collect()?;
        let rules = rulebook.tree().rules();
        let tests = rules.iter().flat_map(|rule| &rule.conditions).counts_by(|c| c.attribute);
        let attributes =
            rulebook.tree().attributes().iter().enumerate().filter_map(|(place, variable)| {
                let (name, focal_elements) =
                    (variable.name.clone(), variable.partition.peaks().len());
                Some(Partitioned { name, focal_elements, rules: *tests.get(&place)? })
            });
        Ok(Self {
            rules: rules.len(),
            thin_rules: rules.iter().filter(|rule| rule.examples < THIN_EXAMPLES).count(),
            most_conditions: rules.iter().map(|rule| rule.conditions.len()).fold(0, Ord::max),
            mean_conditions: rules.iter().map(|rule| rule.conditions.len() as f64).mean(),
            attributes: attributes.collect(),
            turn_labels: rulebook.labels().len(),
            decisions: turns.len(),
            most_fired: turns.iter().map(|turn| turn.rules_fired).fold(0, Ord::max),
            mean_fired: turns.iter().map(|turn| turn.rules_fired as f64).mean(),
            top_four_weight: turns.iter().map(|turn| turn.strongest_weight).mean(),
        })
    }
}

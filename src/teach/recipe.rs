//! Everything that decides which tree training makes.

use std::borrow::Borrow;
use std::sync::Arc;

use serde::Serialize;

use super::{Family, TrainError};
use crate::input::SourceText;
use crate::learn::ldt::{
    self, EmptyLeaves, Example, Growth, Partition, PartitionError, Tree, TreeFile, Variable,
};
use crate::milp;
use crate::pilot::{Attribute, Rulebook, TREE_MAX_TURN, turn_labels};

/// A choice of attributes, focal elements, fields and teacher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// The shipped tree's: the edge to pass and the closest other threat, taught by a MILP that sees all threats.
    #[default]
    Default,
    /// The paper's: the nearest two threats, and 17, 10 and 7 focal elements.
    Paper,
}

/// The settings of a training run. The same recipe always gives the same bytes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recipe {
    /// Where the settings not listed here come from.
    pub preset: Preset,
    pub seed: u32,
    pub fields: usize,
    /// Rounds flown by the tree and labelled by the MILP (DAgger), after the MILP's own flights.
    pub rounds: usize,
    /// Whether each example's mirror image is an example too.
    pub mirrored: bool,
    /// The share of legs flown at random, so that the tree learns to recover from an operator's turns.
    pub stray_share: f64,
    /// How far the tree grows.
    #[serde(flatten)]
    pub growth: Growth,
    /// The attributes offered to induction, and their focal elements.
    #[serde(skip)]
    pub attributes: Vec<(Attribute, Partition)>,
    /// The number of turn labels: 3, 5, 7 or 9.
    #[serde(skip)]
    pub turn_labels: usize,
    /// The fields are drawn from these in turn.
    #[serde(skip)]
    pub families: Vec<Family>,
    /// The planner that labels them.
    #[serde(skip)]
    pub teacher: milp::Settings,
}

impl Recipe {
    pub fn of(preset: Preset) -> Result<Self, PartitionError> {
        let bind = |list: Vec<(&str, Partition)>| {
            list.into_iter().filter_map(|(name, p)| Some((Attribute::named(name)?, p))).collect()
        };
        let peaks = |peaks: &[f64]| Partition::new(peaks.to_vec(), None);
        Ok(match preset {
            Preset::Default => {
                let (clock, clearance) =
                    (Partition::circular(360.0, 12)?, peaks(&[-0.5, 0.0, 0.5, 1.0, 2.0])?);
                Self {
                    preset,
                    seed: 1,
                    fields: 2000,
                    rounds: 3,
                    mirrored: true,
                    stray_share: 0.15,
                    growth: Growth {
                        depth: 4,
                        max_rules: 1500,
                        min_examples: 10.0,
                        empty_leaves: EmptyLeaves::Inherit,
                    },
                    attributes: bind(vec![
                        ("edge_deg", clock.clone()),
                        ("edge_steps", peaks(&[0.0, 0.5, 1.0, 2.0, 4.0])?),
                        ("passed_deg", clock.clone()),
                        ("passed_steps", clearance.clone()),
                        ("passed_size", peaks(&[0.5, 1.5, 3.0])?),
                        ("target_deg", clock.clone()),
                        ("other_deg", clock),
                        ("other_steps", clearance),
                    ]),
                    turn_labels: 7,
                    families: vec![
                        Family::Paper(2),
                        Family::Paper(5),
                        Family::Paper(7),
                        Family::Mixed,
                        Family::Awkward,
                    ],
                    teacher: milp::Settings::teacher(),
                }
            }
            Preset::Paper => {
                // Fig. 14: about 6 to 350 km, in steps of 27 km.
                let (range, bearing) = (
                    Partition::linear(6.0 / 27.0, 350.0 / 27.0, 17)?,
                    Partition::circular(360.0, 10)?,
                );
                Self {
                    preset,
                    seed: 1,
                    fields: 200,
                    rounds: 0,
                    mirrored: false,
                    stray_share: 0.0,
                    growth: Growth {
                        depth: 4,
                        max_rules: 83_521,
                        min_examples: 0.0,
                        empty_leaves: EmptyLeaves::Uniform,
                    },
                    attributes: bind(vec![
                        ("target_steps", range.clone()),
                        ("target_deg", bearing.clone()),
                        ("nearest_steps", range.clone()),
                        ("nearest_deg", bearing.clone()),
                        ("second_steps", range),
                        ("second_deg", bearing),
                    ]),
                    turn_labels: 7,
                    families: vec![Family::Paper(2)],
                    teacher: milp::Settings::paper(),
                }
            }
        })
    }

    /// The attributes alone, in the order of an example's inputs.
    pub fn attribute_list(&self) -> Vec<Attribute> {
        self.attributes.iter().map(|(attribute, _)| *attribute).collect()
    }

    /// LID3 on exactly these rows.
    pub fn grow(
        &self,
        rows: impl IntoIterator<Item = impl Borrow<Example>>,
    ) -> Result<Tree, TrainError> {
        let output =
            Partition::linear(-TREE_MAX_TURN.degrees(), TREE_MAX_TURN.degrees(), self.turn_labels)?;
        let values = match self.preset {
            Preset::Paper => output.centroids(),
            // The end labels' centroids lie inside the limit, so by them the tree could never turn its hardest.
            Preset::Default => output.peaks().to_vec(),
        };
        let variable = |(a, partition): &(Attribute, Partition)| Variable {
            name: a.name.into(),
            partition: partition.clone(),
        };
        let tree = ldt::induce(
            self.attributes.iter().map(variable).collect(),
            &output,
            values,
            rows,
            self.growth,
        )?;

        Ok(tree)
    }

    /// Makes a tree file from examples, in whatever order they come, and their mirror images.
    pub fn induce(&self, examples: &[Example]) -> Result<Arc<Rulebook>, TrainError> {
        // Rows are made as they are needed, since copies would treble the memory of a large table.
        let mut rows: Vec<_> = examples.iter().map(|example| (example, false)).collect();
        rows.extend(examples.iter().filter(|_| self.mirrored).map(|example| (example, true)));
        let input =
            |(example, is_mirrored): (&Example, bool), i: usize| match self.attributes.get(i) {
                Some((attribute, _)) if is_mirrored => attribute.mirrored(example.inputs[i]),
                _ => example.inputs[i],
            };
        let output =
            |(e, is_mirrored): (&Example, bool)| if is_mirrored { -e.output } else { e.output };
        // Sums of floats depend on their order, so the order is made to depend on the rows alone.
        rows.sort_unstable_by(|&a, &b| {
            let mut pairs =
                (0..a.0.inputs.len().min(b.0.inputs.len())).map(|i| (input(a, i), input(b, i)));
            let (x, y) = pairs.find(|(x, y)| x != y).unwrap_or((output(a), output(b)));
            x.partial_cmp(&y).unwrap_or(std::cmp::Ordering::Equal)
        });

        let tree = self.grow(rows.into_iter().map(|row| Example {
            inputs: (0..row.0.inputs.len()).map(|i| input(row, i)).collect(),
            output: output(row),
        }))?;
        let labels = turn_labels(self.turn_labels).ok_or(TrainError::TurnLabels)?;
        let mut training = toml::Table::try_from(self)?;
        training.insert("examples".into(), (examples.len() as i64).into());
        // Reading the text back means that what is flown in training is exactly what is saved.
        Ok(Rulebook::parse(&SourceText::new(
            "the new tree",
            TreeFile { tree, labels, training }.to_toml(),
        ))?)
    }
}

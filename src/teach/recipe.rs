//! Everything that decides which tree training makes.

use std::borrow::Borrow;
use std::sync::Arc;

use serde::Serialize;
use strum::VariantArray;

use super::{Columns, Family, Label, TrainError};
use crate::input::SourceText;
use crate::learn::ldt::{
    self, EmptyLeaves, Example, Growth, Labelled, Partition, PartitionError, Tree, TreeFile,
    Variable,
};
use crate::milp;
use crate::pilot::{Attribute, Choice, Rulebook, SideAttribute, TREE_MAX_TURN, turn_labels};

/// Votes are calibrated on an even sample of about this many labels, if there are more.
const MOST_CALIBRATED: usize = 50_000;

/// A choice of attributes, focal elements, fields and teacher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// The shipped trees': side rules and turn rules, taught by a MILP that sees all threats and zones.
    #[default]
    Default,
    /// The paper's attributes and teacher, with what its clone needs in order to arrive.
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
    /// Whether the turn rules' votes are then slid until their answers have no bias.
    pub calibrated: bool,
    /// The turn radii by which the teacher keeps wider than the rules see, so that their errors fall outside.
    pub caution: f64,
    /// The share of legs flown at random, so that the tree learns to recover from an operator's turns.
    pub stray_share: f64,
    /// How far the tree grows.
    #[serde(flatten)]
    pub growth: Growth,
    /// The attributes offered to induction, and their focal elements.
    #[serde(skip)]
    pub attributes: Vec<(Attribute, Partition)>,
    /// The same for the side rules, which have at most this many rules. With none, there are no such rules.
    #[serde(skip)]
    pub side_attributes: Vec<(SideAttribute, Partition)>,
    pub max_side_rules: usize,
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
        let peaks = |peaks: &[f64]| Partition::new(peaks.to_vec(), None);
        Ok(match preset {
            Preset::Default => {
                use SideAttribute::*;
                Self {
                    preset,
                    seed: 1,
                    fields: 900,
                    rounds: 2,
                    mirrored: true,
                    calibrated: true,
                    caution: 0.05,
                    stray_share: 0.15,
                    growth: Growth {
                        depth: 3,
                        max_rules: 150,
                        min_examples: 10.0,
                        empty_leaves: EmptyLeaves::Inherit,
                    },
                    attributes: bind(vec![
                        ("edge_deg", Partition::circular(360.0, 12)?),
                        ("edge_steps", peaks(&[0.0, 0.5, 1.0, 2.0, 4.0])?),
                        ("bend_deg", peaks(&[-130.0, -70.0, -30.0, 0.0, 30.0, 70.0, 130.0])?),
                    ]),
                    side_attributes: vec![
                        (Lean, peaks(&[-3.0, -0.5, 0.5, 3.0])?),
                        (Crowding, peaks(&[-1.5, 0.0, 1.5])?),
                        (Thinnest, peaks(&[0.5, 2.0, 4.0, 8.0])?),
                        (Round, peaks(&[0.0, 2.0, 4.0, 8.0])?),
                    ],
                    max_side_rules: 60,
                    // With finer labels, neighbouring rules would vote for separate modes, and the turn would jump.
                    turn_labels: 3,
                    families: vec![
                        Family::Paper(2),
                        Family::Paper(5),
                        Family::Paper(7),
                        Family::Mixed,
                        Family::Awkward,
                        Family::Route,
                    ],
                    teacher: milp::Settings::teacher(),
                }
            }
            Preset::Paper => {
                let mut recipe = Self::as_published()?;
                let circular = |peaks: &[f64]| Partition::new(peaks.to_vec(), Some(360.0));
                let target =
                    circular(&[-135.0, -90.0, -60.0, -30.0, 0.0, 30.0, 60.0, 90.0, 135.0, 180.0])?;
                // With an element just either side of the nose, a threat's least offset picks a side.
                let threat = circular(&[
                    -150.0, -90.0, -60.0, -30.0, -12.0, -2.0, 2.0, 12.0, 30.0, 60.0, 90.0, 150.0,
                ])?;
                let (to_target, to_threat) = (
                    peaks(&[0.5, 1.0, 2.0, 4.0, 8.0])?,
                    peaks(&[1.0, 2.0, 2.5, 3.0, 4.0, 6.0, 9.0])?,
                );
                let partitions =
                    [to_target, target, to_threat.clone(), threat.clone(), to_threat, threat];
                recipe
                    .attributes
                    .iter_mut()
                    .zip(partitions)
                    .for_each(|(it, partition)| it.1 = partition);
                (recipe.calibrated, recipe.turn_labels) = (true, 5);
                let (min_examples, empty_leaves) = (10.0, EmptyLeaves::Inherit);
                Self {
                    fields: 450,
                    rounds: 3,
                    mirrored: true,
                    stray_share: 0.1,
                    growth: Growth { depth: 5, max_rules: 6000, min_examples, empty_leaves },
                    families: vec![Family::Paper(2), Family::Paper(5), Family::CentreLine],
                    ..recipe
                }
            }
        })
    }

    /// The paper's recipe, to the letter.
    pub fn as_published() -> Result<Self, PartitionError> {
        // Fig. 14: about 6 to 350 km, in steps of 27 km.
        let (range, bearing) =
            (Partition::linear(6.0 / 27.0, 350.0 / 27.0, 17)?, Partition::circular(360.0, 10)?);
        Ok(Self {
            preset: Preset::Paper,
            seed: 1,
            fields: 200,
            rounds: 0,
            mirrored: false,
            calibrated: false,
            caution: 0.0,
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
            side_attributes: Vec::new(),
            max_side_rules: 0,
            turn_labels: 7,
            families: vec![Family::Paper(2)],
            teacher: milp::Settings::paper(),
        })
    }

    /// The attributes alone, in the order of an example's inputs.
    pub fn attribute_list(&self) -> Vec<Attribute> {
        self.attributes.iter().map(|(attribute, _)| *attribute).collect()
    }

    pub fn columns(&self) -> Columns {
        Columns {
            turn: self.attribute_list(),
            side: self.side_attributes.iter().map(|it| it.0).collect(),
        }
    }

    /// LID3 on exactly these rows.
    pub fn grow(
        &self,
        rows: impl IntoIterator<Item = impl Borrow<Example>>,
    ) -> Result<Tree, TrainError> {
        let output =
            Partition::linear(-TREE_MAX_TURN.degrees(), TREE_MAX_TURN.degrees(), self.turn_labels)?;
        let values = match self.preset {
            Preset::Paper if !self.calibrated => output.centroids(),
            // The end labels' centroids lie inside the limit, so by them the tree could never turn its hardest.
            _ => output.peaks().to_vec(),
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

    /// Makes a tree file from labels, in whatever order they come, and their mirror images.
    pub fn induce(&self, labels: &[Label]) -> Result<Arc<Rulebook>, TrainError> {
        let mirror =
            |i: usize, value| self.attributes.get(i).map_or(value, |it| it.0.mirrored(value));
        let turns = labels.iter().map(|it| &it.turn);
        let mut tree = self.grow(self.rows(turns.clone(), mirror))?;
        if self.calibrated {
            let every = labels.len() / MOST_CALIBRATED + 1;
            tree = tree.calibrated(&self.rows(turns, mirror).step_by(every).collect::<Vec<_>>());
        }
        let main =
            Labelled { tree, labels: turn_labels(self.turn_labels).ok_or(TrainError::TurnLabels)? };
        let sides = labels.iter().filter_map(|it| it.side.as_deref());
        let side = sides.clone().next().map(|_| self.grow_sides(sides)).transpose()?;
        let mut training = toml::Table::try_from(self)?;
        training.insert("examples".into(), (labels.len() as i64).into());
        // Reading the text back means that what is flown in training is exactly what is saved.
        Ok(Rulebook::parse(&SourceText::new(
            "the new tree",
            TreeFile { main, side, training }.to_toml(),
        ))?)
    }

    fn grow_sides<'a>(
        &self,
        examples: impl Iterator<Item = &'a Example>,
    ) -> Result<Labelled, TrainError> {
        let variable = |(it, partition): &(SideAttribute, Partition)| Variable {
            name: it.name().into(),
            partition: partition.clone(),
        };
        let (variables, output) =
            (self.side_attributes.iter().map(variable).collect(), Partition::linear(-1.0, 1.0, 3)?);
        let mirror =
            |i: usize, value| self.side_attributes.get(i).map_or(value, |it| it.0.mirrored(value));
        let growth = Growth { max_rules: self.max_side_rules, ..self.growth };
        let tree = ldt::induce(
            variables,
            &output,
            output.peaks().to_vec(),
            self.rows(examples, mirror),
            growth,
        )?;
        Ok(Labelled { tree, labels: Choice::VARIANTS.iter().map(Choice::to_string).collect() })
    }

    /// Examples and any mirror images, each made as it is needed: copies would treble the memory of a
    /// large table. Sums of floats depend on their order, so that is made to depend on the rows alone.
    fn rows<'a>(
        &self,
        examples: impl Iterator<Item = &'a Example>,
        mirror: impl Fn(usize, f64) -> f64,
    ) -> impl Iterator<Item = Example> {
        let images = &[false, true][..=usize::from(self.mirrored)];
        let mut rows: Vec<_> =
            examples.flat_map(|example| images.iter().map(move |&it| (example, it))).collect();
        let input = move |(example, is_mirrored): (&Example, bool), i: usize| {
            if is_mirrored { mirror(i, example.inputs[i]) } else { example.inputs[i] }
        };
        let output =
            |(e, is_mirrored): (&Example, bool)| if is_mirrored { -e.output } else { e.output };
        rows.sort_unstable_by(|&a, &b| {
            let mut pairs =
                (0..a.0.inputs.len().min(b.0.inputs.len())).map(|i| (input(a, i), input(b, i)));
            let (x, y) = pairs.find(|(x, y)| x != y).unwrap_or((output(a), output(b)));
            x.partial_cmp(&y).unwrap_or(std::cmp::Ordering::Equal)
        });
        rows.into_iter().map(move |row| Example {
            inputs: (0..row.0.inputs.len()).map(|i| input(row, i)).collect(),
            output: output(row),
        })
    }
}

fn bind(list: Vec<(&str, Partition)>) -> Vec<(Attribute, Partition)> {
    list.into_iter().filter_map(|(name, it)| Some((Attribute::named(name)?, it))).collect()
}

//! The experiments that grow trees of their own: sections 4.2 to 5.1.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use statrs::statistics::Statistics;

use super::controller::{Controller, Run, mean};
use super::figure::row;
use super::{Column, Figure, Laboratory, Plot, in_parallel};
use crate::learn::ldt::Partition;
use crate::milp::Settings;
use crate::pilot::PilotKind;
use crate::teach::{Field, Preset, Recipe, TrainError, Trainer};
use crate::world::{Point, Pose};

const TARGET: Point = Point::new(0.0, 300.0);
const RADIUS_KM: f64 = 65.0;
const FOLDS: usize = 10;

/// One threat on the line to the target, and a start so far east of that line.
fn one_threat(east_km: f64) -> Field {
    Field::new(Pose::new(east_km, 0.0, 0.0), TARGET, [(TARGET / 2.0, RADIUS_KM)])
}

/// A threat just left of the line to the target, and another behind it so far east.
fn two_threats(east_km: f64) -> Field {
    let centres = [Point::new(-10.0, 110.0), Point::new(east_km, 190.0)];
    Field::new(Pose::default(), TARGET, centres.map(|centre| (centre, RADIUS_KM)))
}

impl Laboratory<'_> {
    pub(super) fn centre_line(&self) -> Result<Figure, TrainError> {
        let mut recipe = self.recipe(1)?;
        (recipe.attributes[3], recipe.mirrored) =
            (Recipe::of(Preset::Paper)?.attributes.swap_remove(3), true);
        let offsets = [1.0, 4.0, 8.0, 12.0, 16.0, 20.0, 30.0, 40.0, 50.0, 60.0];
        let offsets = offsets.iter().rev().map(|km| -km).chain(offsets).collect_vec();
        Ok(Figure {
            title: "Fig. 11: the first turn across the centre line".into(),
            note: "The aircraft starts to one side of the line through a threat to the target. The \
                   turn should jump at the line. The LID3 tree is grown on other starts in this layout."
                .into(),
            ..self.first_turns(&recipe, one_threat, &offsets)?
        })
    }

    pub(super) fn second_threat(&self) -> Result<Figure, TrainError> {
        let mut recipe = self.recipe(2)?;
        recipe.growth.depth = 6;
        let offsets = (-10..=10).map(|place| f64::from(place) * 15.0).collect_vec();
        Ok(Figure {
            title: "Fig. 13: the first turn as a second threat moves across".into(),
            note: "One threat stands just left of the direct line, and a second behind it moves \
                   from left to right. The best way goes right, then left, then right again. The \
                   LID3 tree has depth 6, and is grown on other places of the second threat."
                .into(),
            ..self.first_turns(&recipe, two_threats, &offsets)?
        })
    }

    /// Each controller's first turn in a layout, against its distance east.
    fn first_turns(
        &self,
        recipe: &Recipe,
        layout: fn(f64) -> Field,
        offsets_km: &[f64],
    ) -> Result<Figure, TrainError> {
        let tree = recipe.induce(&self.lessons(recipe, layout))?;
        let controllers = [
            Controller::Milp(Settings::paper()),
            Controller::Plain(tree.clone()),
            Controller::pilot(PilotKind::Rules, &tree),
            Controller::pilot(PilotKind::Rules, &self.paper_tree),
            Controller::pilot(PilotKind::Rules, &self.wilco_tree),
        ];
        let row = |east: &f64| {
            let field = layout(*east);
            let turns = controllers.clone().map(|mut c| c.turn(&field.situation()).degrees());
            std::iter::once(*east).chain(turns).map(Value::from).collect()
        };
        Ok(Figure {
            columns: vec![
                Column::number("east_km", "km east", 0),
                Column::number("milp_deg", "paper's MILP", 1),
                Column::number("lid3_deg", "LID3", 1),
                Column::number("modal_lid3_deg", "Modal-LID3", 1),
                Column::number("paper_tree_deg", "paper tree", 1),
                Column::number("wilco_deg", "Wilco's rules", 1),
            ],
            rows: in_parallel(self.meter, "Planning", offsets_km, row),
            plots: vec![Plot::Marks {
                title: "turn, degrees right",
                of: &["milp_deg", "lid3_deg", "modal_lid3_deg"],
            }],
            ..Figure::default()
        })
    }

    pub(super) fn cross_validation(&self) -> Result<Figure, TrainError> {
        // Section 4.4: 1,000 examples, 12 focal elements an attribute, 5 turn labels and depth 3.
        let mut recipe = self.recipe(1)?;
        (recipe.turn_labels, recipe.growth.depth) = (5, 3);
        for (_, partition) in &mut recipe.attributes {
            *partition = match (partition.period(), partition.peaks()) {
                (None, &[low, .., high]) => Partition::linear(low, high, 12)?,
                _ => Partition::circular(360.0, 12)?,
            };
        }
        let mut examples = self.lessons(&recipe, one_threat);
        examples.truncate(10 * self.fields);
        examples.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed.into()));
        let fold = |fold: usize| -> Result<[f64; 3], TrainError> {
            let test = || examples.iter().skip(fold).step_by(FOLDS);
            let others = (0..examples.len()).filter(|i| i % FOLDS != fold);
            let train = others.map(|i| examples[i].clone()).collect_vec();
            let (rulebook, usual) =
                (recipe.induce(&train)?, train.iter().map(|e| e.turn.output).mean());
            let tree = rulebook.tree();
            let rms = |predict: &dyn Fn(&[f64]) -> f64| {
                test().map(|e| predict(&e.turn.inputs) - e.turn.output).quadratic_mean()
            };
            Ok([
                rms(&|x| tree.predict(x)),
                rms(&|x| tree.infer(x).expected(tree.values())),
                rms(&|_| usual),
            ])
        };
        let folds: Vec<_> = (0..FOLDS).map(fold).try_collect()?;
        let row = |(place, name): (usize, &str)| {
            let errors = || folds.iter().map(|errors| errors[place]);
            row![name, errors().mean(), errors().std_dev()]
        };
        Ok(Figure {
            title: "Table 1: RMS error by ten-fold cross-validation".into(),
            note: format!(
                "In degrees, on {} examples from one-threat fields. The paper's tree has 8.60, with \
                 a standard deviation of 1.43 over the folds.",
                examples.len()
            ),
            columns: vec![
                Column::text("model", "model"),
                Column::number("rms_deg", "RMS error", 2),
                Column::number("sd_deg", "deviation", 2),
            ],
            rows: (0..).zip(["Modal-LID3", "LID3", "the mean turn"]).map(row).collect(),
            plots: vec![Plot::Bars { of: "rms_deg", from: 0.0 }],
            ..Figure::default()
        })
    }

    pub(super) fn depth(&self) -> Result<Figure, TrainError> {
        let (mut recipe, meter) = (self.recipe(2)?, self.meter);
        meter.begin("Labelling", recipe.fields);
        let examples =
            Trainer { recipe: &recipe, store: None, progress: &|_| meter.tick() }.label(0, None)?;
        let planned = self.flights(&Controller::Milp(Settings::paper()), 2);
        let mut row = |depth: usize| -> Result<_, TrainError> {
            recipe.growth.depth = depth;
            let tree = recipe.induce(&examples)?;
            let flown = self.flights(&Controller::pilot(PilotKind::Rules, &tree), 2);
            Ok(row![
                format!("depth {depth}"),
                tree.tree().rules().len(),
                mean(&flown, Run::arrived),
                mean(&flown, Run::intrusion_km),
                flown.iter().zip(&planned).map(|(a, b)| a.deviation_km(b)).mean(),
                mean(&flown, Run::cost),
            ])
        };
        let mut rows: Vec<_> = (3..=6).map(&mut row).try_collect()?;
        let [arrived, intrusion, cost] =
            [Run::arrived, Run::intrusion_km, Run::cost].map(|of| mean(&planned, of));
        rows.push(row!["paper's MILP", Value::Null, arrived, intrusion, 0.0, cost]);
        Ok(Figure {
            title: "Fig. 16: the depth of the tree".into(),
            note: format!(
                "Modal-LID3 from {} examples, on {} two-threat fields. Intrusion is a flight's \
                 deepest, and deviation its mean distance from the MILP's at the same step.",
                examples.len(),
                self.fields
            ),
            columns: vec![
                Column::CONTROLLER,
                Column::number("rules", "rules", 0),
                Column::ARRIVED,
                Column::INTRUSION,
                Column::number("deviation_km", "deviation km", 1),
                Column::COST,
            ],
            rows,
            plots: vec![Plot::Bars { of: "cost", from: 0.0 }],
            ..Figure::default()
        })
    }
}

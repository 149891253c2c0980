//! The interpretability measures, by the paper's four quadrants.

use itertools::Itertools;

use crate::input::count;
use crate::teach::evaluate::{Interpretability, Partitioned};

pub fn text(measures: &Interpretability) -> String {
    let Interpretability {
        rules,
        thin_rules,
        most_conditions,
        mean_conditions,
        attributes,
        turn_labels,
        decisions,
        most_fired,
        mean_fired,
        top_four_weight,
    } = measures;
    let attribute = |Partitioned { name, focal_elements, rules }: &Partitioned| {
        format!("\n    {name:<26}{focal_elements} focal elements, in {}", count(*rules, "rule"))
    };
    let (tested, each) = (attributes.len(), attributes.iter().map(attribute).join(""));
    let (possible, percent) = (1usize << most_conditions, 100.0 * top_four_weight);
    format!(
        "\
Q1  Complexity of the rule base
  rules                       {rules}, of which {thin_rules} have little data
  conditions in a rule        {mean_conditions:.1} on average, {most_conditions} at most

Q2  Complexity of the partitions
  attributes tested           {tested}{each}
  turn labels                 {turn_labels}

Q3  Semantics of the rule base, over {decisions} decisions among five threats
  rules fired at once         {mean_fired:.1} on average, {most_fired} at most ({possible} are possible)
  weight of the strongest 4   {percent:.0}% on average

Q4  Semantics of the partitions
  Every tree's are strong fuzzy partitions: each value belongs to at most two
  neighbouring focal elements, with masses that sum to 1."
    )
}

//! LID3 (section 2.2.2): growing a tree by expected entropy, and pruning it to a number of rules.

use std::borrow::Borrow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Condition, Distribution, MAX_ATTRIBUTES, MAX_DEPTH, MAX_OUTPUT_LABELS, Masses, Partition, Rule,
    Tree, Variable,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// One value for each attribute.
    pub inputs: Vec<f64>,
    pub output: f64,
}

/// How far a tree grows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    /// The most conditions in a rule.
    pub depth: usize,
    /// The most rules. The splits that gain least for the rules that they add are undone first.
    pub max_rules: usize,
    /// A branch with fewer examples than this is not expanded.
    pub min_examples: f64,
    pub empty_leaves: EmptyLeaves,
}

/// What a branch with little or no data says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EmptyLeaves {
    /// Every label equally, as in the paper (equation 20).
    Uniform,
    /// Its parent's distribution, which counts as one example beside the branch's own.
    Inherit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InductionError {
    #[error("there are no examples to learn from")]
    NoExamples,
    #[error("example {0} does not have one number for each attribute and one for the output")]
    BadExample(usize),
    #[error(
        "a tree has at most {MAX_ATTRIBUTES} attributes, {MAX_DEPTH} conditions a rule, and {MAX_OUTPUT_LABELS} \
         output labels with a value each"
    )]
    TooLarge,
}

/// Grows a tree. `values` is E(x | F) for each focal element of `output`. The result does not depend
/// on the number of threads.
pub fn induce(
    attributes: Vec<Variable>,
    output: &Partition,
    values: Vec<f64>,
    examples: impl IntoIterator<Item = impl Borrow<Example>>,
    growth: Growth,
) -> Result<Tree, InductionError> {
    let labels = output.peaks().len();
    if attributes.len() > MAX_ATTRIBUTES
        || growth.depth > MAX_DEPTH
        || labels > MAX_OUTPUT_LABELS
        || values.len() != labels
    {
        return Err(InductionError::TooLarge);
    }
    let is_bad = |e: &Example| {
        e.inputs.len() != attributes.len()
            || !e.output.is_finite()
            || e.inputs.iter().any(|x| x.is_nan())
    };
    let (mut columns, mut outputs) = (vec![Vec::new(); attributes.len()], Vec::new());
    for (number, example) in (1..).zip(examples) {
        let example = example.borrow();
        if is_bad(example) {
            return Err(InductionError::BadExample(number));
        }
        for ((column, variable), &value) in columns.iter_mut().zip(&attributes).zip(&example.inputs)
        {
            column.push(variable.partition.masses(value));
        }
        outputs.push(output.masses(example.output));
    }
    if outputs.is_empty() {
        return Err(InductionError::NoExamples);
    }
    let grower = Grower { columns, outputs, attributes: &attributes, labels, growth };
    let members: Vec<_> = (0..).take(grower.outputs.len()).map(|row| Member(row, 1.0)).collect();
    let mut counts = Counts::default();
    for (label, mass) in grower.outputs.iter().flat_map(|masses| masses.pair()) {
        counts[label] += mass;
    }
    let root = grower.grow(members, &counts, None, 0);

    let mut rules = Vec::new();
    root.collect_rules(root.price_for(growth.max_rules), &mut Vec::new(), &mut rules);
    Tree::from_rules(attributes, values, rules).map_err(|_| InductionError::TooLarge)
}

/// The numerator of equation 17 for each output label.
type Counts = [f64; MAX_OUTPUT_LABELS];
/// The examples that reach a branch, each with its P(B | x).
type Members = Vec<Member>;

/// A row and its weight, unpadded because each level of the tree doubles their number.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Member(u32, f64);

struct Grower<'a> {
    attributes: &'a [Variable],
    columns: Vec<Vec<Masses>>,
    outputs: Vec<Masses>,
    labels: usize,
    growth: Growth,
}

struct Branch {
    vote: Distribution,
    examples: f64,
    /// Branch entropy times `examples`.
    bits: f64,
    split: Option<(usize, Vec<Branch>)>,
}

impl Grower<'_> {
    /// `used` has a bit set for each attribute already on the branch.
    fn grow(
        &self,
        members: Members,
        counts: &Counts,
        parent: Option<&Distribution>,
        used: u32,
    ) -> Branch {
        let mut branch = self.leaf(counts, parent);
        if !self.may_expand(counts, used) {
            return branch;
        }
        let candidates: Vec<_> = (0..self.attributes.len())
            .into_par_iter()
            .filter(|attribute| used & (1 << attribute) == 0)
            .map(|attribute| (attribute, self.tally(&members, attribute)))
            .map(|(attribute, table)| {
                (table.iter().map(|counts| self.bits(counts)).sum::<f64>(), attribute, table)
            })
            .collect();
        // The least expected entropy (equation 21) is the most information gain (equation 23).
        let Some((_, attribute, table)) = candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return branch;
        };
        let used = used | 1 << attribute;
        let mut shares = vec![Vec::new(); table.len()];
        if (used.count_ones() as usize) < self.growth.depth {
            for Member(row, weight) in members {
                let masses = self.columns[attribute][row as usize].pair();
                for (element, mass) in masses.into_iter().filter(|(_, mass)| *mass > 0.0) {
                    shares[element].push(Member(row, weight * mass));
                }
            }
        }
        let grow = |(members, counts): (Vec<_>, &Counts)| {
            self.grow(members, counts, Some(&branch.vote), used)
        };
        branch.split = Some((attribute, shares.into_par_iter().zip(&table).map(grow).collect()));
        branch
    }

    fn may_expand(&self, counts: &Counts, used: u32) -> bool {
        let enough = counts.iter().sum::<f64>() >= self.growth.min_examples;
        enough && (used.count_ones() as usize) < self.growth.depth && self.bits(counts) > 0.0
    }

    fn leaf(&self, counts: &Counts, parent: Option<&Distribution>) -> Branch {
        let prior = parent.filter(|_| self.growth.empty_leaves == EmptyLeaves::Inherit);
        let weights =
            (0..self.labels).map(|label| counts[label] + prior.map_or(0.0, |prior| prior[label]));
        let vote = Distribution::from_weights(weights);
        Branch { vote, examples: counts.iter().sum(), bits: self.bits(counts), split: None }
    }

    /// The counts of each branch that splitting on an attribute would make.
    fn tally(&self, members: &Members, attribute: usize) -> Vec<Counts> {
        let mut table = vec![Counts::default(); self.attributes[attribute].partition.peaks().len()];
        let column = &self.columns[attribute];
        for &Member(row, weight) in members {
            let outputs = self.outputs[row as usize].pair();
            for (element, mass) in column[row as usize].pair() {
                for (label, share) in outputs {
                    table[element][label] += weight * mass * share;
                }
            }
        }
        table
    }

    fn bits(&self, counts: &Counts) -> f64 {
        let vote = || Distribution::from_weights(counts[..self.labels].iter().copied());
        match counts.iter().sum::<f64>() {
            0.0 => 0.0,
            examples => examples * vote().entropy(),
        }
    }
}

impl Branch {
    /// The least price in bits a rule at which at most `max_rules` are worth keeping.
    fn price_for(&self, max_rules: usize) -> f64 {
        if self.best(0.0).1 <= max_rules {
            return 0.0;
        }
        let (mut low, mut high) = (0.0, self.bits + 1.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            *(if self.best(middle).1 <= max_rules { &mut high } else { &mut low }) = middle;
        }
        high
    }

    /// The cost in bits, and the number of rules, of the best pruning when each rule costs `price`.
    fn best(&self, price: f64) -> (f64, usize) {
        let leaf = (self.bits + price, 1);
        let Some((_, children)) = &self.split else { return leaf };
        let parts = children.iter().map(|child| child.best(price));
        let split = parts.fold((0.0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        if split.0 < leaf.0 { split } else { leaf }
    }

    fn collect_rules(&self, price: f64, conditions: &mut Vec<Condition>, rules: &mut Vec<Rule>) {
        match &self.split {
            Some((attribute, children)) if self.best(price).1 > 1 => {
                for (element, child) in children.iter().enumerate() {
                    conditions.push(Condition { attribute: *attribute, element });
                    child.collect_rules(price, conditions, rules);
                    conditions.pop();
                }
            }
            _ => rules.push(Rule {
                conditions: conditions.clone(),
                vote: self.vote.clone(),
                examples: self.examples,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROWTH: Growth =
        Growth { depth: 2, max_rules: 100, min_examples: 0.0, empty_leaves: EmptyLeaves::Uniform };

    fn tree_of(rows: &[(f64, f64, f64)], growth: Growth) -> Tree {
        let partition = Partition::linear(0.0, 2.0, 3).unwrap();
        let attributes = ["noise", "signal"]
            .map(|name| Variable { name: name.into(), partition: partition.clone() });
        let examples: Vec<_> =
            rows.iter().map(|&(a, b, output)| Example { inputs: vec![a, b], output }).collect();
        induce(attributes.to_vec(), &partition, partition.peaks().to_vec(), &examples, growth)
            .unwrap()
    }

    #[test]
    fn a_leaf_holds_the_weighted_masses_of_its_examples() {
        let tree = tree_of(&[(0.0, 0.0, 0.0), (0.0, 0.5, 1.5)], Growth { depth: 1, ..GROWTH });
        let rules = tree.rules();
        assert_eq!(rules[0].conditions, [Condition { attribute: 1, element: 0 }]);
        assert_eq!(
            (rules[0].examples, &rules[0].vote[..]),
            (1.5, &[1.0 / 1.5, 0.25 / 1.5, 0.25 / 1.5][..])
        );
        assert_eq!((rules[1].examples, &rules[1].vote[..]), (0.5, &[0.0, 0.5, 0.5][..]));
        assert_eq!((rules[2].examples, &rules[2].vote[..]), (0.0, &[1.0 / 3.0; 3][..]));
        // Jeffrey's rule, half way between the last two.
        assert!((tree.infer(&[0.0, 1.5])[0] - 1.0 / 6.0).abs() < 1e-12);
    }

    #[test]
    fn an_empty_leaf_can_inherit_from_its_parent() {
        let growth = Growth { depth: 1, empty_leaves: EmptyLeaves::Inherit, ..GROWTH };
        let tree = tree_of(&[(0.0, 0.0, 0.0), (0.0, 1.0, 1.0)], growth);
        assert_eq!(tree.rules()[2].vote[..], [0.5, 0.5, 0.0]);
    }

    #[test]
    fn pruning_keeps_the_splits_that_matter() {
        let grid = (0..81).map(|i| (f64::from(i % 9) / 4.0, f64::from(i / 9) / 4.0));
        let rows: Vec<_> = grid.map(|(a, b)| (a, b, 0.9 * b + 0.1 * a)).collect();
        assert_eq!(tree_of(&rows, GROWTH).rules().len(), 9);
        let pruned = tree_of(&rows, Growth { max_rules: 4, ..GROWTH });
        assert_eq!(pruned.rules().len(), 3);
        assert!(pruned.rules().iter().all(|rule| rule.conditions[0].attribute == 1));
    }
}

//! The tree (equation 15), and inference by Jeffrey's rule. Inference allocates nothing.

use arrayvec::ArrayVec;

use super::{Distribution, Masses, Partition};

/// The most conditions in a rule.
pub const MAX_DEPTH: usize = 8;
pub const MAX_ATTRIBUTES: usize = 16;

/// An attribute and its focal elements.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name in the tree file.
    pub name: String,
    pub partition: Partition,
}

/// One step along a branch: an attribute is in a focal element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    /// A place in [`Tree::attributes`].
    pub attribute: usize,
    /// A place in that attribute's partition.
    pub element: usize,
}

/// A branch, and the distribution at its leaf.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The focal elements along the branch, from the root.
    pub conditions: Vec<Condition>,
    /// P(F | B) for each focal element of the output.
    pub vote: Distribution,
    /// The sum of P(B | x) over the training examples.
    pub examples: f64,
}

impl Rule {
    /// Each condition, with the one before it.
    pub fn in_turn(&self) -> impl Iterator<Item = (Condition, Option<Condition>)> {
        let conditions = self.conditions.iter().copied();
        conditions.clone().zip([None].into_iter().chain(conditions.map(Some)))
    }
}

/// A Linguistic Decision Tree. Its rules cover every input, and their weights always sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    attributes: Vec<Variable>,
    values: Vec<f64>,
    rules: Vec<Rule>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Node {
    /// The children stand together, one for each focal element of the attribute.
    Split {
        attribute: u32,
        first_child: u32,
    },
    Leaf {
        rule: u32,
    },
    Missing,
}

/// Why a list of rules is no tree.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Misfit {
    /// This rule does not branch as an earlier one does, or repeats it.
    Clash { rule: usize },
    /// No rule covers these conditions; this rule is a neighbour.
    Gap { rule: usize, conditions: Vec<Condition> },
}

impl Tree {
    /// Joins rules into a tree. Their conditions must name existing focal elements, there must be at
    /// least one, and each vote must be as long as `values`.
    pub(super) fn from_rules(
        attributes: Vec<Variable>,
        values: Vec<f64>,
        rules: Vec<Rule>,
    ) -> Result<Self, Misfit> {
        let mut nodes = vec![Node::Missing];
        // For each node: the rule that made it, its depth, and its focal element.
        let mut makers = vec![(0, 0, 0)];
        for (index, rule) in rules.iter().enumerate() {
            let mut at = 0;
            for (depth, condition) in rule.conditions.iter().enumerate() {
                if nodes[at] == Node::Missing {
                    nodes[at] = Node::Split {
                        attribute: condition.attribute as u32,
                        first_child: nodes.len() as u32,
                    };
                    let count = attributes[condition.attribute].partition.peaks().len();
                    nodes.extend(std::iter::repeat_n(Node::Missing, count));
                    makers.extend((0..count).map(|element| (index, depth, element)));
                }
                match nodes[at] {
                    Node::Split { attribute, first_child }
                        if attribute as usize == condition.attribute =>
                    {
                        at = first_child as usize + condition.element;
                    }
                    _ => return Err(Misfit::Clash { rule: index }),
                }
            }
            if std::mem::replace(&mut nodes[at], Node::Leaf { rule: index as u32 }) != Node::Missing
            {
                return Err(Misfit::Clash { rule: index });
            }
        }
        if let Some(gap) = nodes.iter().position(|node| *node == Node::Missing) {
            let (rule, depth, element) = makers[gap];
            let mut conditions = rules[rule].conditions[..=depth].to_vec();
            conditions[depth].element = element;
            return Err(Misfit::Gap { rule, conditions });
        }
        Ok(Self { attributes, values, rules, nodes })
    }

    /// The attributes, in the order that inference takes their values.
    pub fn attributes(&self) -> &[Variable] {
        &self.attributes
    }

    /// E(x | F) for each focal element of the output.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Calls `fired` with each branch of non-zero P(B | x) (equation 19), and that weight.
    /// `inputs` holds one value for each attribute.
    pub fn fire<'a>(&'a self, inputs: &[f64], mut fired: impl FnMut(&'a Rule, f64)) {
        self.fire_places(inputs, |place, weight| fired(&self.rules[place], weight));
    }

    pub(super) fn vote_mut(&mut self, rule: usize) -> &mut Distribution {
        &mut self.rules[rule].vote
    }

    /// The same, with each rule's place.
    pub(super) fn fire_places(&self, inputs: &[f64], mut fired: impl FnMut(usize, f64)) {
        let input = |i: usize| inputs.get(i).copied().unwrap_or_default();
        let masses = |(i, variable): (usize, &Variable)| variable.partition.masses(input(i));
        let masses: ArrayVec<_, MAX_ATTRIBUTES> =
            self.attributes.iter().enumerate().map(masses).collect();
        self.descend(0, 1.0, &masses, &mut fired);
    }

    /// P(F | x) by Jeffrey's rule (equation 25).
    pub fn infer(&self, inputs: &[f64]) -> Distribution {
        let mut vote = Distribution::zeros(self.values.len());
        self.fire(inputs, |rule, weight| vote.add(&rule.vote, weight));
        vote
    }

    /// The prediction of Modal-LID3.
    pub fn predict(&self, inputs: &[f64]) -> f64 {
        self.infer(inputs).modal_expected(&self.values)
    }

    fn descend(
        &self,
        at: usize,
        weight: f64,
        masses: &[Masses],
        fired: &mut impl FnMut(usize, f64),
    ) {
        match self.nodes[at] {
            Node::Leaf { rule } => fired(rule as usize, weight),
            Node::Split { attribute, first_child } => {
                for (element, mass) in masses[attribute as usize].pair() {
                    if mass > 0.0 {
                        self.descend(first_child as usize + element, weight * mass, masses, fired);
                    }
                }
            }
            Node::Missing => {}
        }
    }
}

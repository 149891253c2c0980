//! What the learners produce. A tree is held as its paths, so every encoding is a list of rules of
//! which the first that matches decides.

use itertools::Itertools;

use super::Examples;

/// A weighted sum of attributes: `(index, weight)` pairs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum(pub Vec<(usize, f64)>);

impl Sum {
    #[inline]
    pub fn of(&self, attributes: &[f64]) -> f64 {
        self.0.iter().map(|&(index, weight)| weight * attributes[index]).sum()
    }
}

/// A comparison of a sum with a threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub sum: Sum,
    /// `>` if true, `<=` if false.
    pub above: bool,
    pub threshold: f64,
}

impl Test {
    #[inline]
    pub fn passes(&self, attributes: &[f64]) -> bool {
        (self.sum.of(attributes) > self.threshold) == self.above
    }
}

/// The consequent of a Refined Decision: a constant, or a linear equation held within bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    pub constant: f64,
    /// The other terms: none in a tree.
    pub sum: Sum,
    /// The least and the most that it may give, in that order. The paper's unbounded equations
    /// extrapolated to large control values and failed to fly.
    pub bounds: [f64; 2],
}

impl Amount {
    /// The same amount whatever the attributes.
    pub fn fixed(constant: f64) -> Self {
        Self { constant, sum: Sum::default(), bounds: [constant; 2] }
    }

    pub fn of(&self, attributes: &[f64]) -> f64 {
        (self.constant + self.sum.of(attributes)).max(self.bounds[0]).min(self.bounds[1])
    }
}

/// If every test passes, then the consequent.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule<T> {
    pub tests: Vec<Test>,
    pub then: T,
    /// How many training examples it decided.
    pub cases: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rules<T>(pub Vec<Rule<T>>);

impl<T> Rules<T> {
    pub fn always(then: T, cases: usize) -> Self {
        Self(vec![Rule { tests: Vec::new(), then, cases }])
    }

    /// The first rule that matches, with its index. Learnt rules leave no example unmatched.
    pub fn find(&self, attributes: &[f64]) -> Option<(usize, &Rule<T>)> {
        (self.0.iter().enumerate())
            .find(|(_, rule)| rule.tests.iter().all(|test| test.passes(attributes)))
    }

    pub(super) fn map<U>(self, head: impl Fn(T) -> U) -> Rules<U> {
        let convert = |Rule { tests, then, cases }| Rule { tests, then: head(then), cases };
        Rules(self.0.into_iter().map(convert).collect())
    }
}

impl Rules<bool> {
    /// The Coarse Decision. Where no rule matches, nothing is done.
    pub fn acts(&self, attributes: &[f64]) -> bool {
        self.find(attributes).is_some_and(|(_, rule)| rule.then)
    }

    /// The list without any clause whose examples the later ones would decide the same way.
    pub(super) fn reduced(mut self, examples: &Examples) -> Self {
        let rows = || (0..examples.len()).map(|row| examples.row(row));
        for index in (0..self.0.len().saturating_sub(1)).rev() {
            let mut shorter = self.clone();
            shorter.0.remove(index);
            if rows().all(|row| shorter.acts(row) == self.acts(row)) {
                self = shorter;
            }
        }
        let deciders = rows().filter_map(|row| Some(self.find(row)?.0)).counts();
        for (index, rule) in self.0.iter_mut().enumerate() {
            rule.cases = deciders.get(&index).copied().unwrap_or(0);
        }
        self
    }
}

impl Rules<Amount> {
    /// The Refined Decision. Where no rule matches, it is zero.
    pub fn amount(&self, attributes: &[f64]) -> f64 {
        self.find(attributes).map_or(0.0, |(_, rule)| rule.then.of(attributes))
    }
}

//! The learners behind the three encodings of section 4.3. They know nothing of aircraft.
//!
//! All three grow a partition of the [`Examples`], best split first, and prune it. They differ in
//! what a split may test, how it is scored, what a leaf holds and how the result is read out.

mod band;
mod criteria;
mod examples;
mod grow;
mod moments;
mod notation;
mod rule;
mod split;
#[cfg(test)]
mod tests;
mod validate;

use std::fmt;

use serde::{Deserialize, Serialize};

use criteria::{Classes, Equation, Mean};
pub use examples::Examples;
use grow::{Language, grow};
pub use notation::{Head, RawRule, number_words};
pub use rule::{Amount, Rule, Rules, Sum, Test};
pub use validate::{Validation, cross_validate, folds, least_squares};

/// How rules are written, and so how they are learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Trees that test one attribute at a time, in the manner of C4.5.
    Univariate,
    /// Trees that test weighted sums of attributes, in the manner of CART.
    Multivariate,
    /// A short ordered list of clauses, each ending in a bounded linear equation.
    Clauses,
}

impl Encoding {
    /// In the paper's order.
    pub const ALL: [Self; 3] = [Self::Univariate, Self::Multivariate, Self::Clauses];

    /// The paper's measure of complexity for so many rules: nodes of a tree, or clauses.
    pub fn size(self, rules: usize) -> usize {
        if self == Self::Clauses { rules } else { (2 * rules).saturating_sub(1) }
    }

    /// What [`Self::size`] counts.
    pub fn size_unit(self) -> &'static str {
        if self == Self::Clauses { "clauses" } else { "nodes" }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Univariate => "univariate",
            Self::Multivariate => "multivariate",
            Self::Clauses => "clauses",
        })
    }
}

/// An encoding, with limits on what is learnt in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Learner {
    /// How the rules are written.
    pub encoding: Encoding,
    /// The most leaves or clauses.
    pub most_rules: usize,
    /// The fewest examples behind a rule.
    pub least_cases: usize,
}

/// The most tests in the body of a clause.
pub const MOST_TESTS: usize = 3;

/// The most attributes in a weighted sum, whether tested or concluded.
pub const MOST_TERMS: usize = 4;

/// C4.5 predicts classes, so it is given the amounts in this many bands of equal frequency.
const BANDS: usize = 11;

impl Learner {
    /// For a table of so many rows: at most 8 clauses, or the 75 nodes of the paper's largest CART tree.
    pub fn for_table(encoding: Encoding, rows: usize) -> Self {
        let most_rules = if encoding == Encoding::Clauses { 8 } else { 38 };
        Self::allowing(encoding, most_rules, rows)
    }

    /// At most so many rules, none with under an eighth of an even share of so many examples.
    pub fn allowing(encoding: Encoding, most_rules: usize, rows: usize) -> Self {
        // An equation has several numbers to estimate, where a leaf has one.
        let floor = if encoding == Encoding::Clauses { 25 } else { 5 };
        Self { encoding, most_rules, least_cases: (rows / (8 * most_rules.max(1))).max(floor) }
    }

    /// Learns a Coarse Decision: which examples are acted on. The examples' amounts, zero where
    /// nothing was done, suggest the weighted sums to test.
    ///
    /// A missed action costs `eagerness` times as much as a needless one.
    pub fn coarse(&self, examples: &Examples, acted: &[bool], eagerness: f64) -> Rules<bool> {
        let edges = self.language().sums.then(|| band::edges(examples, acted, eagerness)).flatten();
        let edges = Rules(edges.into_iter().flatten().collect());
        let within: Vec<_> =
            (0..acted.len()).filter(|&row| !edges.acts(examples.row(row))).collect();
        let labels = within.iter().map(|&row| usize::from(acted[row])).collect();
        let classes = Classes::new(labels, vec![1.0, eagerness], self.encoding);
        let most_rules = self.most_rules.saturating_sub(edges.0.len());
        let examples = examples.select(within);
        let rules = grow(&examples, &classes, Language { most_rules, ..self.language() });
        let mut rules = rules.map(|class| class == 1);
        if rules.0.iter().all(|rule| rule.then) {
            return Rules::always(true, acted.len());
        } else if self.encoding == Encoding::Clauses {
            rules = rules.reduced(&examples);
        }
        Rules([edges.0, rules.0].concat())
    }

    /// Learns a Refined Decision: the amount of each example.
    pub fn refined(&self, examples: &Examples) -> Rules<Amount> {
        match self.encoding {
            Encoding::Univariate => {
                let (labels, amounts) = examples.bands(BANDS);
                let classes = Classes::new(labels, vec![1.0; amounts.len()], self.encoding);
                grow(examples, &classes, self.language())
                    .map(|band| Amount::fixed(amounts.get(band).copied().unwrap_or(0.0)))
            }
            Encoding::Multivariate => grow(examples, &Mean::new(examples), self.language()),
            Encoding::Clauses => grow(examples, &Equation::new(examples), self.language()),
        }
    }

    fn language(&self) -> Language {
        Language {
            sums: self.encoding != Encoding::Univariate,
            ordered: self.encoding == Encoding::Clauses,
            most_rules: self.most_rules,
            least_cases: self.least_cases.max(1),
        }
    }
}

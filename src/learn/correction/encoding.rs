//! The three ways of writing rules (section 4.3), and the limits that keep them readable.

use serde::{Deserialize, Serialize};

/// How rules are written, and so how they are learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(strum::Display, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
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

    /// Whether a test may weigh several attributes.
    pub(super) fn tests_sums(self) -> bool {
        self != Self::Univariate
    }

    /// What [`Self::size`] counts.
    pub fn size_unit(self) -> &'static str {
        if self == Self::Clauses { "clauses" } else { "nodes" }
    }
}

/// An encoding, with limits on what is learnt in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Learner {
    pub encoding: Encoding,
    pub most_rules: usize,
    /// The fewest examples behind a rule: at least 1.
    pub least_cases: usize,
}

/// The most tests in the body of a clause.
pub const MOST_TESTS: usize = 3;

/// The most attributes in a weighted sum, whether tested or concluded.
pub const MOST_TERMS: usize = 4;

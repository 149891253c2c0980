//! The learners behind the three encodings of section 4.3. They know nothing of aircraft.
//!
//! All three grow a partition of the [`Examples`], best split first, and prune it. They differ in
//! what a split may test, how it is scored, what a leaf holds and how the result is read out.

mod band;
mod criteria;
mod encoding;
mod examples;
mod grow;
mod moments;
mod notation;
mod rule;
mod split;
#[cfg(test)]
mod tests;
mod validate;

use criteria::{Classes, Equation, Mean};
pub use encoding::{Encoding, Learner, MOST_TERMS, MOST_TESTS};
pub use examples::Examples;
use grow::grow;
pub use notation::{Head, RawRule, number_words};
pub use rule::{Amount, Rule, Rules, Sum, Test};
pub use validate::{cross_validate, folds, least_squares};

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
        let edges =
            self.encoding.tests_sums().then(|| band::edges(examples, acted, eagerness)).flatten();
        let edges = Rules(edges.into_iter().flatten().collect());
        let within: Vec<_> =
            (0..acted.len()).filter(|&row| !edges.acts(examples.row(row))).collect();
        let labels = within.iter().map(|&row| usize::from(acted[row])).collect();
        let classes = Classes::new(labels, vec![1.0, eagerness], self.encoding);
        let most_rules = self.most_rules.saturating_sub(edges.0.len());
        let examples = examples.select(within);
        let rules = grow(&examples, &classes, Self { most_rules, ..*self });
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
                grow(examples, &classes, *self)
                    .map(|band| Amount::fixed(amounts.get(band).copied().unwrap_or(0.0)))
            }
            Encoding::Multivariate => grow(examples, &Mean::new(examples), *self),
            Encoding::Clauses => grow(examples, &Equation::new(examples), *self),
        }
    }
}

//! Cross-validation of a Refined Decision, and the least-squares line that it has to beat.

use super::moments::Moments;
use super::{Amount, Examples, Rules};

/// How a learner did on examples that it had not seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Validation {
    /// The root mean square error over all folds together.
    pub rmse: f64,
    /// The rules in the largest of the folds' models.
    pub most_rules: usize,
}

/// Each of `count` contiguous parts in turn, after all the rest. The first parts take any odd examples.
pub fn folds(examples: &Examples, count: usize) -> impl Iterator<Item = (Examples, Examples)> {
    let all = examples.len();
    let start = move |fold: usize| fold * (all / count) + fold.min(all % count);
    (0..count).map(move |fold| {
        let (from, to) = (start(fold), start(fold + 1));
        (examples.select((0..from).chain(to..all)), examples.select(from..to))
    })
}

/// Learns from all but each of the [`folds`], and is measured on that one.
pub fn cross_validate(
    examples: &Examples,
    count: usize,
    mut learn: impl FnMut(&Examples) -> Rules<Amount>,
) -> Validation {
    let (mut squared, mut most_rules) = (0.0, 0);
    for (rest, held) in folds(examples, count) {
        let rules = learn(&rest);
        squared += held.rmse(|attributes| rules.amount(attributes)).powi(2) * held.len() as f64;
        most_rules = most_rules.max(rules.0.len());
    }
    Validation { rmse: (squared / examples.len().max(1) as f64).sqrt(), most_rules }
}

/// One unbounded equation in every attribute.
pub fn least_squares(examples: &Examples) -> Rules<Amount> {
    let moments = Moments::new(examples, examples.amounts());
    let rows: Vec<usize> = (0..examples.len()).collect();
    let sum = moments.fit_all(&moments.tally(&rows)).sum;
    let constant = moments.intercept(&sum, &rows);
    Rules::always(Amount { constant, sum, bounds: [f64::MIN, f64::MAX] }, rows.len())
}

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

/// Holds out each of `folds` contiguous parts in turn. The first parts take any odd examples.
pub fn cross_validate(
    examples: &Examples,
    folds: usize,
    mut learn: impl FnMut(&Examples) -> Rules<Amount>,
) -> Validation {
    let (count, folds) = (examples.len(), folds.max(1));
    let start = |fold: usize| fold * (count / folds) + fold.min(count % folds);
    let (mut squared, mut most_rules) = (0.0, 0);
    for fold in 0..folds {
        let (from, to) = (start(fold), start(fold + 1));
        let rules = learn(&examples.select((0..from).chain(to..count)));
        let rmse = examples.select(from..to).rmse(|attributes| rules.amount(attributes));
        squared += rmse * rmse * (to - from) as f64;
        most_rules = most_rules.max(rules.0.len());
    }
    Validation { rmse: (squared / count.max(1) as f64).sqrt(), most_rules }
}

/// One unbounded equation in every attribute.
pub fn least_squares(examples: &Examples) -> Rules<Amount> {
    let moments = Moments::new(examples, examples.amounts());
    let rows: Vec<usize> = (0..examples.len()).collect();
    let sum = moments.fit_all(&moments.tally(&rows)).sum;
    let constant = moments.intercept(&sum, &rows);
    Rules::always(Amount { constant, sum, bounds: [f64::MIN, f64::MAX] }, rows.len())
}

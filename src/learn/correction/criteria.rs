//! What a partition is scored by, and what its parts conclude.

use super::examples::significant;
use super::moments::Moments;
use super::notation::roundest;
use super::{Amount, Encoding, Examples, MOST_TERMS, Sum};

/// A measure of fit that is computed from a *tally*: sums over examples, the first being their count.
pub(super) trait Criterion {
    /// What a rule concludes.
    type Head;

    /// About how many thresholds a node tries on one attribute or sum: at most 64.
    const THRESHOLDS: usize = 32;

    /// The length of a tally.
    fn width(&self) -> usize;

    fn add(&self, row: usize, tally: &mut [f64]);

    /// Adds an example to the tallies that start at each of these places. `scratch` is a spare one.
    #[inline]
    fn add_at(&self, row: usize, places: &[usize], tallies: &mut [f64], _scratch: &mut [f64]) {
        places.iter().for_each(|&place| self.add(row, &mut tallies[place..]));
    }

    fn impurity(&self, tally: &[f64]) -> f64;

    /// What pruning lessens, summed over the leaves. `noise` is the grown tree's impurity per example.
    fn pruning_cost(&self, tally: &[f64], noise: f64) -> f64;

    /// The conclusion for these examples, whose tally is given.
    fn head(&self, rows: &[usize], tally: &[f64]) -> Self::Head;

    /// Whether splits are compared by gain ratio rather than gain.
    fn by_gain_ratio(&self) -> bool {
        false
    }

    /// Each example's class as a number, to fit a linear discriminant to.
    fn class_numbers(&self) -> Option<Vec<f64>> {
        None
    }
}

/// Classes: by entropy and pessimistic pruning in C4.5, otherwise by Gini and cost-complexity.
pub(super) struct Classes {
    labels: Vec<usize>,
    /// The cost of missing an example of each class.
    weights: Vec<f64>,
    c45: bool,
}

/// The normal deviate for C4.5's default confidence factor, 25%.
const PESSIMISM: f64 = 0.6745;

/// The errors that a leaf must save to outlive cost-complexity pruning.
const ERRORS_PER_LEAF: f64 = 1.5;

/// The squared error, in examples' worth, that a leaf must save: the best of many thresholds saves
/// up to about this much by chance.
const VARIANCES_PER_LEAF: f64 = 12.0;

impl Classes {
    pub fn new(labels: Vec<usize>, weights: Vec<f64>, encoding: Encoding) -> Self {
        Self { labels, weights, c45: encoding == Encoding::Univariate }
    }
}

impl Criterion for Classes {
    type Head = usize;

    fn width(&self) -> usize {
        1 + self.weights.len()
    }

    #[inline]
    fn add(&self, row: usize, tally: &mut [f64]) {
        let class = self.labels[row];
        tally[0] += 1.0;
        tally[1 + class] += self.weights[class];
    }

    fn impurity(&self, tally: &[f64]) -> f64 {
        let total: f64 = tally[1..].iter().sum();
        let present = tally[1..].iter().filter(|&&weight| weight > 1e-6);
        if self.c45 {
            present.map(|weight| weight * (total / weight).ln()).sum()
        } else {
            present.map(|weight| weight * (1.0 - weight / total)).sum()
        }
    }

    fn pruning_cost(&self, tally: &[f64], _noise: f64) -> f64 {
        let total: f64 = tally[1..].iter().sum();
        let errors = total - tally[1..].iter().copied().fold(0.0, f64::max);
        if !self.c45 || total <= 0.0 {
            return errors + ERRORS_PER_LEAF;
        }
        // The upper end of Wilson's interval on the error rate, with a continuity correction.
        let (rate, z) = (((errors + 0.5) / total).min(1.0), PESSIMISM);
        let spread = (rate * (1.0 - rate) / total + (z / total).powi(2) / 4.0).sqrt();
        total * (rate + z * z / (2.0 * total) + z * spread) / (1.0 + z * z / total)
    }

    fn head(&self, _rows: &[usize], tally: &[f64]) -> usize {
        let heaviest = tally[1..].iter().enumerate().min_by(|a, b| b.1.total_cmp(a.1));
        heaviest.map_or(0, |(class, _)| class)
    }

    fn by_gain_ratio(&self) -> bool {
        self.c45
    }

    fn class_numbers(&self) -> Option<Vec<f64>> {
        Some(self.labels.iter().map(|&class| class as f64).collect())
    }
}

/// A constant in each leaf, by squared error: CART's regression tree.
pub(super) struct Mean<'a> {
    amounts: &'a [f64],
    /// Amounts are measured from here, so that a large offset costs no precision.
    origin: f64,
}

impl<'a> Mean<'a> {
    pub fn new(examples: &'a Examples) -> Self {
        let amounts = examples.amounts();
        Self { amounts, origin: amounts.first().copied().unwrap_or(0.0) }
    }
}

impl Criterion for Mean<'_> {
    type Head = Amount;

    fn width(&self) -> usize {
        3
    }

    #[inline]
    fn add(&self, row: usize, tally: &mut [f64]) {
        let amount = self.amounts[row] - self.origin;
        tally[0] += 1.0;
        tally[1] += amount;
        tally[2] += amount * amount;
    }

    fn impurity(&self, tally: &[f64]) -> f64 {
        (tally[2] - tally[1] * tally[1] / tally[0].max(1.0)).max(1e-9 * tally[2])
    }

    fn pruning_cost(&self, tally: &[f64], noise: f64) -> f64 {
        self.impurity(tally) + VARIANCES_PER_LEAF * noise
    }

    fn head(&self, _rows: &[usize], tally: &[f64]) -> Amount {
        let mean = self.origin + tally[1] / tally[0].max(1.0);
        Amount::fixed(within_scatter(mean, self.impurity(tally), tally[0]))
    }
}

/// A bounded linear equation in each clause, by squared error.
pub(super) struct Equation<'a> {
    moments: Moments<'a>,
    /// The range of all the amounts. A clause's own range would starve it outside its examples.
    bounds: [f64; 2],
    /// What a clause must save however exact the data are, or it would fit their rounding.
    least_saving: f64,
}

/// The share of the amounts left outside each bound, so that a slip of the hand does not set it.
const TRIM: f64 = 0.002;

/// The share of the amounts' whole variation that a clause must explain.
const LEAST_SHARE: f64 = 2e-4;

impl<'a> Equation<'a> {
    pub fn new(examples: &'a Examples) -> Self {
        let mut amounts = examples.amounts().to_vec();
        let outside = (TRIM * amounts.len() as f64) as usize;
        let bounds = amounts.len().checked_sub(1).map_or([0.0; 2], |last| {
            [outside, last - outside]
                .map(|rank| significant(*amounts.select_nth_unstable_by(rank, f64::total_cmp).1, 4))
        });
        let mean = amounts.iter().sum::<f64>() / amounts.len() as f64;
        let least_saving = LEAST_SHARE * amounts.iter().map(|a| (a - mean).powi(2)).sum::<f64>();
        Self { moments: Moments::new(examples, examples.amounts()), bounds, least_saving }
    }
}

impl Criterion for Equation<'_> {
    type Head = Amount;

    // Two regressions are solved at each threshold, and a bend needs less exact placing than a step.
    const THRESHOLDS: usize = 12;

    fn width(&self) -> usize {
        self.moments.width()
    }

    #[inline]
    fn add(&self, row: usize, tally: &mut [f64]) {
        self.moments.add(row, tally);
    }

    /// The products are worked out once, and not for each place.
    #[inline]
    fn add_at(&self, row: usize, places: &[usize], tallies: &mut [f64], scratch: &mut [f64]) {
        scratch.fill(0.0);
        self.add(row, scratch);
        places.iter().for_each(|&place| add(&mut tallies[place..], scratch));
    }

    fn impurity(&self, tally: &[f64]) -> f64 {
        self.moments.select(tally, MOST_TERMS).error
    }

    fn pruning_cost(&self, tally: &[f64], noise: f64) -> f64 {
        self.impurity(tally) + self.least_saving.max(2.0 * VARIANCES_PER_LEAF * noise)
    }

    fn head(&self, rows: &[usize], tally: &[f64]) -> Amount {
        let fit = self.moments.select(tally, MOST_TERMS);
        let sum = Sum(fit.sum.0.iter().map(|&(k, weight)| (k, significant(weight, 3))).collect());
        let constant = within_scatter(self.moments.intercept(&sum, rows), fit.error, tally[0]);
        if sum.0.is_empty() {
            return Amount::fixed(constant);
        }
        Amount { constant, sum, bounds: self.bounds }
    }
}

/// A value without the digits that the scatter of its examples makes meaningless.
fn within_scatter(value: f64, squared_error: f64, count: f64) -> f64 {
    let slack = (0.005 * (squared_error / count.max(1.0)).sqrt()).max(1e-9 * value.abs());
    roundest(value - slack, value + slack)
}

#[inline]
pub(super) fn add(tally: &mut [f64], other: &[f64]) {
    tally.iter_mut().zip(other).for_each(|(sum, value)| *sum += value);
}

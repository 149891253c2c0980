//! The cases that a learner is given.

use itertools::Itertools;

/// Rows of finite attribute values, each with the amount by which a control was changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Examples {
    width: usize,
    values: Vec<f64>,
    amounts: Vec<f64>,
}

impl Examples {
    /// No examples yet, of `width` attributes each.
    pub fn new(width: usize) -> Self {
        Self { width, values: Vec::new(), amounts: Vec::new() }
    }

    /// Each row's attributes with its amount, as [`Self::push`] takes them.
    pub fn of(width: usize, rows: impl IntoIterator<Item = (impl AsRef<[f64]>, f64)>) -> Self {
        let mut examples = Self::new(width);
        rows.into_iter().for_each(|(row, amount)| examples.push(row.as_ref(), amount));
        examples
    }

    /// Adds an example.
    ///
    /// # Panics
    /// If `attributes` is not of the width given to [`Self::new`].
    pub fn push(&mut self, attributes: &[f64], amount: f64) {
        assert_eq!(attributes.len(), self.width);
        self.values.extend_from_slice(attributes);
        self.amounts.push(amount);
    }

    pub fn len(&self) -> usize {
        self.amounts.len()
    }

    /// The number of attributes.
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn amounts(&self) -> &[f64] {
        &self.amounts
    }

    /// The chosen examples, in the order given.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self::of(self.width, indices.into_iter().map(|i| (self.row(i), self.amounts[i])))
    }

    /// The root mean square error of a prediction (section 4.2).
    pub fn rmse(&self, predict: impl Fn(&[f64]) -> f64) -> f64 {
        let errors = (0..self.len()).map(|i| (predict(self.row(i)) - self.amounts[i]).powi(2));
        (errors.sum::<f64>() / self.len().max(1) as f64).sqrt()
    }

    /// Each example's band among at most `count` of about equal frequency, and each band's mean.
    pub(super) fn bands(&self, count: usize) -> (Vec<usize>, Vec<f64>) {
        let mut sorted = self.amounts.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let tops: Vec<f64> = (1..=count)
            .filter_map(|band| sorted.get((band * sorted.len() / count).checked_sub(1)?).copied())
            .dedup()
            .collect();
        let band_of = |amount: f64| tops.partition_point(|&top| top < amount);
        let means = (sorted.chunk_by(|&a, &b| band_of(a) == band_of(b)))
            .map(|band| significant(band.iter().sum::<f64>() / band.len() as f64, 4))
            .collect();
        (self.amounts.iter().map(|&amount| band_of(amount)).collect(), means)
    }
}

/// A value rounded to so many significant digits.
pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

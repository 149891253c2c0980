//! The search for the best test at one node.
//!
//! Nothing is sorted in full: examples are dropped into bins between quantiles of a small sample,
//! and the bins' tallies are swept from left to right.

use std::borrow::Cow;

use super::criteria::Criterion;
use super::moments::Moments;
use super::notation::significant;
use super::{Examples, MOST_TERMS, Sum};

/// A way to divide a node in two.
pub(super) struct Split {
    pub sum: Sum,
    /// The lower part holds the examples whose sum is at most this.
    pub edge: f64,
    /// The impurity removed.
    pub gain: f64,
    /// The lower part's share of the examples.
    share: f64,
}

/// Larger nodes choose their test on an evenly spaced sample of this size or a little less.
const MOST_SEARCHED: usize = 8192;

/// A weighted sum is harder to read than one attribute, so it must gain this much more.
const SUM_HANDICAP: f64 = 1.05;

pub(super) struct Splitter<'a, C> {
    pub examples: &'a Examples,
    pub criterion: &'a C,
    /// Regressions whose equations, fitted at each node, are the sums to try.
    pub guides: &'a [Moments<'a>],
    /// The guides' sums at the root. They rest on the most data, and rules that share one are
    /// easier to read, so they are tried everywhere and preferred to new ones.
    pub familiar: Vec<Sum>,
    pub least_cases: usize,
}

impl<C: Criterion> Splitter<'_, C> {
    pub fn best(&self, all: &[usize]) -> Option<Split> {
        if all.len() < 2 * self.least_cases {
            return None;
        }
        let rows = match all.len().div_ceil(MOST_SEARCHED) {
            1 => Cow::Borrowed(all),
            stride => all.iter().copied().step_by(stride).collect(),
        };
        let attributes = (0..self.examples.width()).map(|index| Sum(vec![(index, 1.0)]));
        let fresh = self.guides.iter().filter(|_| all.len() < self.examples.len());
        let fresh = fresh.filter_map(|guide| discriminant(guide, &rows));
        let sums = self.familiar.iter().cloned().chain(fresh);
        let mut splits: Vec<_> =
            attributes.chain(sums).filter_map(|sum| self.along(sum, &rows)).collect();
        if self.criterion.by_gain_ratio() {
            // C4.5 compares ratios only among tests of at least average gain.
            let mean = splits.iter().map(|split| split.gain).sum::<f64>() / splits.len() as f64;
            splits.retain(|split| split.gain >= mean * (1.0 - 1e-9));
        }
        let mut best = splits.into_iter().min_by(|a, b| self.merit(b).total_cmp(&self.merit(a)))?;
        best.gain *= all.len() as f64 / rows.len() as f64;
        Some(best)
    }

    fn merit(&self, split: &Split) -> f64 {
        if self.criterion.by_gain_ratio() {
            split.gain / [split.share, 1.0 - split.share].iter().map(|p| -p * p.ln()).sum::<f64>()
        } else if split.sum.0.len() == 1 {
            split.gain
        } else if self.familiar.contains(&split.sum) {
            split.gain / SUM_HANDICAP
        } else {
            split.gain / SUM_HANDICAP.powi(3)
        }
    }

    /// The best threshold on one sum.
    fn along(&self, sum: Sum, rows: &[usize]) -> Option<Split> {
        let values: Vec<f64> = rows.iter().map(|&row| sum.of(self.examples.row(row))).collect();
        let edges = quantiles(&values, C::BINS);
        let width = self.criterion.width();
        let mut bins = vec![0.0; (edges.len() + 1) * width];
        for (&row, &value) in rows.iter().zip(&values) {
            let bin = edges.partition_point(|&edge| edge < value);
            self.criterion.add(row, &mut bins[bin * width..][..width]);
        }
        // Each bin becomes the tally of all up to and including it.
        for index in width..bins.len() {
            bins[index] += bins[index - width];
        }
        let (lowers, total) = bins.split_at(edges.len() * width);
        let whole = self.criterion.impurity(total);
        let (mut upper, mut best) = (vec![0.0; width], None);
        let mut most = 1e-9 * whole;
        for (lower, &edge) in lowers.chunks(width).zip(&edges) {
            if lower[0].min(total[0] - lower[0]) < self.least_cases as f64 {
                continue;
            }
            upper.iter_mut().zip(total).zip(lower).for_each(|((u, t), l)| *u = t - l);
            let gain = whole - self.criterion.impurity(lower) - self.criterion.impurity(&upper);
            if gain > most {
                (most, best) = (gain, Some((edge, lower[0] / total[0])));
            }
        }
        best.map(|(edge, share)| Split { sum, edge, gain: most, share })
    }
}

/// Up to `bins - 1` distinct values, in order, that divide the rest about evenly.
fn quantiles(values: &[f64], bins: usize) -> Vec<f64> {
    let stride = values.len().div_ceil(4 * bins).max(1);
    let mut sample: Vec<f64> = values.iter().copied().step_by(stride).collect();
    sample.sort_unstable_by(f64::total_cmp);
    let mut edges: Vec<f64> = (1..bins).map(|bin| sample[bin * sample.len() / bins]).collect();
    edges.dedup();
    edges
}

/// The direction of a regression on these rows, scaled so that its most telling attribute counts once.
pub(super) fn discriminant(guide: &Moments, rows: &[usize]) -> Option<Sum> {
    let Sum(terms) = guide.select(&guide.tally(rows), MOST_TERMS).sum;
    let lead =
        terms.first().map(|term| term.1).filter(|lead| lead.is_normal() && terms.len() > 1)?;
    Some(Sum(terms.iter().map(|&(k, weight)| (k, significant(weight / lead, 3))).collect()))
}

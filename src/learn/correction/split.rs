//! The search for the best test at one node.
//!
//! Nothing is sorted in full. Each example is put in a bin once for each attribute, between
//! quantiles of a small sample; a node then tallies its bins and sweeps them from left to right.

use std::borrow::Cow;

use super::criteria::{Criterion, add};
use super::examples::significant;
use super::moments::Moments;
use super::{Examples, MOST_TERMS, Sum};

pub(super) struct Split {
    pub sum: Sum,
    /// The lower part holds the examples whose sum is at most this.
    pub edge: f64,
    pub gain: f64,
    /// What it is compared by with the node's other splits.
    merit: f64,
}

/// Larger nodes choose their test on an evenly spaced sample of this size or a little less.
const MOST_SEARCHED: usize = 8192;

/// The same for fitting a new sum, which needs far fewer.
const MOST_FITTED: usize = 1024;

/// A weighted sum is harder to read than one attribute, so it must gain this much more.
const FAMILIAR_HANDICAP: f64 = 1.05;

/// A sum that no other rule shares is harder still.
const FRESH_HANDICAP: f64 = 1.16;

/// Something to test, and the tops of its bins but the last.
struct Axis {
    sum: Sum,
    edges: Vec<f64>,
    handicap: f64,
}

impl Axis {
    fn new(sum: Sum, handicap: f64, examples: &Examples, rows: &[usize], bins: usize) -> Self {
        let mut values: Vec<_> =
            sample(rows, 4 * bins).iter().map(|&row| sum.of(examples.row(row))).collect();
        values.sort_unstable_by(f64::total_cmp);
        let quantile = |bin: usize| values.get(bin * values.len() / bins).copied();
        let mut edges: Vec<f64> = (1..bins).filter_map(quantile).collect();
        edges.dedup();
        Self { sum, edges, handicap }
    }

    #[inline]
    fn bin(&self, attributes: &[f64]) -> usize {
        let value = self.sum.of(attributes);
        self.edges.partition_point(|&edge| edge < value)
    }
}

pub(super) struct Splitter<'a, C> {
    examples: &'a Examples,
    criterion: &'a C,
    /// Regressions whose equations are the sums to try.
    guides: Vec<Moments<'a>>,
    least_cases: usize,
    /// Each attribute, and the guides' sums over all the examples. They are tried at every node.
    axes: Vec<Axis>,
    /// Each example's bin on each of the axes.
    bins: Vec<u8>,
}

impl<'a, C: Criterion> Splitter<'a, C> {
    pub fn new(
        examples: &'a Examples,
        criterion: &'a C,
        guides: Vec<Moments<'a>>,
        least_cases: usize,
    ) -> Self {
        let all: Vec<usize> = (0..examples.len()).collect();
        let attributes = (0..examples.width()).map(|index| (Sum(vec![(index, 1.0)]), 1.0));
        let sums = guides.iter().filter_map(|guide| weighted_sum(guide, &all));
        let axes: Vec<_> = (attributes.chain(sums.map(|sum| (sum, FAMILIAR_HANDICAP))))
            .map(|(sum, handicap)| Axis::new(sum, handicap, examples, &all, 4 * C::THRESHOLDS))
            .collect();
        let mut bins = Vec::with_capacity(all.len() * axes.len());
        for row in all {
            bins.extend(axes.iter().map(|axis| axis.bin(examples.row(row)) as u8));
        }
        Self { examples, criterion, guides, least_cases, axes, bins }
    }

    pub fn best(&self, all: &[usize]) -> Option<Split> {
        if all.len() < 2 * self.least_cases {
            return None;
        }
        let rows = sample(all, MOST_SEARCHED);
        let fresh: Vec<_> = (self.guides.iter().filter(|_| all.len() < self.examples.len()))
            .filter_map(|guide| weighted_sum(guide, &sample(all, MOST_FITTED)))
            .map(|sum| Axis::new(sum, FRESH_HANDICAP, self.examples, all, C::THRESHOLDS))
            .collect();

        let (width, fixed) = (self.criterion.width(), self.axes.len());
        let room = 4 * C::THRESHOLDS * width;
        let mut tallies = vec![0.0; (fixed + fresh.len()) * room];
        let (mut places, mut scratch) = (vec![0; fixed + fresh.len()], vec![0.0; width]);
        for &row in rows.iter() {
            let (known, new) = places.split_at_mut(fixed);
            for (axis, (place, &bin)) in known.iter_mut().zip(&self.bins[row * fixed..]).enumerate()
            {
                *place = axis * room + usize::from(bin) * width;
            }
            for (index, (place, axis)) in new.iter_mut().zip(&fresh).enumerate() {
                *place = (fixed + index) * room + axis.bin(self.examples.row(row)) * width;
            }
            self.criterion.add_at(row, &places, &mut tallies, &mut scratch);
        }

        let least = (self.least_cases * rows.len()) as f64 / all.len() as f64;
        let mut total = vec![0.0; width];
        tallies.chunks(width).take(room / width).for_each(|bin| add(&mut total, bin));
        let axes = self.axes.iter().chain(&fresh).zip(tallies.chunks(room));
        let mut splits: Vec<_> =
            axes.filter_map(|(axis, bins)| self.sweep(axis, bins, &total, least)).collect();
        if self.criterion.by_gain_ratio() {
            // C4.5 compares ratios only among tests of at least average gain.
            let mean = splits.iter().map(|split| split.gain).sum::<f64>() / splits.len() as f64;
            splits.retain(|split| split.gain >= mean * (1.0 - 1e-9));
        }
        let mut best = splits.into_iter().min_by(|a, b| b.merit.total_cmp(&a.merit))?;
        best.gain *= all.len() as f64 / rows.len() as f64;
        Some(best)
    }

    /// The best threshold on one axis: first among some evenly spaced, then among all beside it.
    /// Each side must have `least` of the examples tallied.
    fn sweep(&self, axis: &Axis, bins: &[f64], total: &[f64], least: f64) -> Option<Split> {
        let width = total.len();
        let (mut lower, mut lowers, mut edges) = (vec![0.0; width], Vec::new(), Vec::new());
        for (bin, &edge) in bins.chunks(width).zip(&axis.edges).filter(|(bin, _)| bin[0] > 0.0) {
            add(&mut lower, bin);
            if lower[0].min(total[0] - lower[0]) >= least {
                lowers.extend_from_slice(&lower);
                edges.push(edge);
            }
        }
        let mut upper = lower;
        let mut best_of = |candidates: &mut dyn Iterator<Item = usize>| {
            let impurities = candidates.map(|index| {
                let lower = &lowers[index * width..][..width];
                upper.iter_mut().zip(total).zip(lower).for_each(|((u, t), l)| *u = t - l);
                (index, self.criterion.impurity(lower) + self.criterion.impurity(&upper))
            });
            impurities.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let stride = (2 * edges.len()).div_ceil(C::THRESHOLDS).max(1);
        let (near, _) = best_of(&mut (0..edges.len()).step_by(stride))?;
        let (index, left) =
            best_of(&mut (near.saturating_sub(stride - 1)..edges.len().min(near + stride)))?;

        let whole = self.criterion.impurity(total);
        let (gain, share) = (whole - left, lowers[index * width] / total[0]);
        let merit = match self.criterion.by_gain_ratio() {
            true => gain / [share, 1.0 - share].iter().map(|p| -p * p.ln()).sum::<f64>(),
            false => gain / axis.handicap,
        };
        let edge = edges[index];
        (gain > 1e-9 * whole).then(|| Split { sum: axis.sum.clone(), edge, gain, merit })
    }
}

/// The [`discriminant`], unless it is a lone attribute, which is tried anyway.
fn weighted_sum(guide: &Moments, rows: &[usize]) -> Option<Sum> {
    discriminant(guide, rows).filter(|sum| sum.0.len() > 1)
}

/// At most so many of the rows, evenly spaced.
fn sample(rows: &[usize], most: usize) -> Cow<'_, [usize]> {
    match rows.len().div_ceil(most) {
        0 | 1 => Cow::Borrowed(rows),
        stride => rows.iter().copied().step_by(stride).collect(),
    }
}

/// The direction of a regression on these rows, scaled so that its most telling attribute counts once.
pub(super) fn discriminant(guide: &Moments, rows: &[usize]) -> Option<Sum> {
    let Sum(terms) = guide.select(&guide.tally(rows), MOST_TERMS).sum;
    let lead = terms.first().map(|term| term.1).filter(|lead| lead.is_normal())?;
    Some(Sum(terms.iter().map(|&(k, weight)| (k, significant(weight / lead, 3))).collect()))
}

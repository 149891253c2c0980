//! Linear regression from sums of products, which add and subtract as examples cross a threshold.

use super::{Examples, Sum};

/// Tallies the lower triangle of the products of `[1, attributes.., target]`.
///
/// Values are measured from the first example, so that a large offset costs no precision.
pub(super) struct Moments<'a> {
    examples: &'a Examples,
    targets: &'a [f64],
    /// Row after row of `[1, attributes.., target]`.
    shifted: Vec<f64>,
}

/// A least-squares equation.
pub(super) struct Fit {
    /// Its terms, the most telling first.
    pub sum: Sum,
    pub error: f64,
}

/// A term must remove this many times the error of one example: about what BIC asks of a few hundred.
const TERM_PRICE: f64 = 6.0;

/// An attribute with less of its spread left than this only repeats those already chosen.
const COLLINEAR: f64 = 1e-9;

impl<'a> Moments<'a> {
    pub fn new(examples: &'a Examples, targets: &'a [f64]) -> Self {
        let mut shifted = Vec::with_capacity(examples.len() * (examples.width() + 2));
        for (row, target) in targets.iter().enumerate() {
            shifted.push(1.0);
            shifted.extend(examples.row(row).iter().zip(examples.row(0)).map(|(x, x0)| x - x0));
            shifted.push(target - targets[0]);
        }
        Self { examples, targets, shifted }
    }

    fn side(&self) -> usize {
        self.examples.width() + 2
    }

    /// The length of a tally. Its first element counts the examples.
    pub fn width(&self) -> usize {
        self.side() * (self.side() + 1) / 2
    }

    #[inline]
    pub fn add(&self, row: usize, tally: &mut [f64]) {
        let values = &self.shifted[row * self.side()..][..self.side()];
        // With the length known the loops unroll, so five to seven attributes are spelt out.
        match values.len() {
            7 => add_products(&values[..7], &mut tally[..28]),
            8 => add_products(&values[..8], &mut tally[..36]),
            9 => add_products(&values[..9], &mut tally[..45]),
            _ => add_products(values, tally),
        }
    }

    pub fn tally(&self, rows: &[usize]) -> Vec<f64> {
        let mut tally = vec![0.0; self.width()];
        rows.iter().for_each(|&row| self.add(row, &mut tally));
        tally
    }

    /// Forward selection of at most `most_terms` attributes, each of which must pay its way.
    pub fn select(&self, tally: &[f64], most_terms: usize) -> Fit {
        self.solve(tally, most_terms, TERM_PRICE)
    }

    /// Ordinary least squares on every attribute.
    pub fn fit_all(&self, tally: &[f64]) -> Fit {
        self.solve(tally, usize::MAX, 0.0)
    }

    /// The constant that leaves the errors of a sum with no mean.
    pub fn intercept(&self, sum: &Sum, rows: &[usize]) -> f64 {
        let errors = rows.iter().map(|&row| self.targets[row] - sum.of(self.examples.row(row)));
        errors.sum::<f64>() / rows.len().max(1) as f64
    }

    /// Stepwise regression by Gauss-Jordan elimination of the centred products.
    fn solve(&self, tally: &[f64], most_terms: usize, price: f64) -> Fit {
        let (count, side) = (tally[0].max(1.0), self.side() - 1);
        let at = |i: usize, j: usize| tally[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)];
        let mut matrix = Vec::with_capacity(side * side);
        for i in 1..=side {
            matrix.extend((1..=side).map(|j| at(i, j) - at(i, 0) * at(j, 0) / count));
        }
        let (target, mut chosen) = (side - 1, Vec::new());
        let exact = COLLINEAR * at(side, side);
        while chosen.len() < most_terms && matrix[side * side - 1] > exact {
            let best = (0..target)
                .filter(|&k| !chosen.contains(&k))
                .filter(|&k| matrix[k * side + k] > COLLINEAR * at(k + 1, k + 1))
                .map(|k| (k, matrix[k * side + target].powi(2) / matrix[k * side + k]))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            let spare = count - chosen.len() as f64 - 2.0;
            let pays = |gain: f64| gain * spare > price * (matrix[side * side - 1] - gain).max(0.0);
            let Some((pivot, _)) = best.filter(|&(_, gain)| pays(gain)) else { break };
            for i in (0..side).filter(|&i| i != pivot) {
                let factor = matrix[i * side + pivot] / matrix[pivot * side + pivot];
                for j in 0..side {
                    matrix[i * side + j] -= factor * matrix[pivot * side + j];
                }
            }
            chosen.push(pivot);
        }
        let weight = |k: usize| (k, matrix[k * side + target] / matrix[k * side + k]);
        Fit {
            sum: Sum(chosen.into_iter().map(weight).collect()),
            error: matrix[side * side - 1].max(exact),
        }
    }
}

#[inline(always)]
fn add_products(values: &[f64], tally: &mut [f64]) {
    for i in 0..values.len() {
        for j in 0..i + 1 {
            tally[i * (i + 1) / 2 + j] += values[i] * values[j];
        }
    }
}

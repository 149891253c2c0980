//! A probability distribution over the output's focal elements, and its defuzzification.

use std::ops::{Deref, RangeInclusive};

use arrayvec::ArrayVec;

/// The most focal elements that the output may have.
pub const MAX_OUTPUT_LABELS: usize = 15;

/// P(F | B) or P(F | x) for each focal element F of the output.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution(ArrayVec<f64, MAX_OUTPUT_LABELS>);

impl Distribution {
    /// Weights scaled to sum to 1 (equation 17), or uniform if there is no weight (equation 20).
    /// Weights past `MAX_OUTPUT_LABELS` are not read.
    pub fn from_weights(weights: impl IntoIterator<Item = f64>) -> Self {
        let mut shares: ArrayVec<_, _> = weights.into_iter().take(MAX_OUTPUT_LABELS).collect();
        let (total, count) = (shares.iter().sum::<f64>(), shares.len() as f64);
        for share in &mut shares {
            *share = if total > 0.0 { *share / total } else { 1.0 / count };
        }
        Self(shares)
    }

    pub(super) fn zeros(count: usize) -> Self {
        Self(std::iter::repeat_n(0.0, count).collect())
    }

    pub(super) fn add(&mut self, other: &Self, weight: f64) {
        for (sum, share) in self.0.iter_mut().zip(&other.0) {
            *sum += share * weight;
        }
    }

    /// Entropy in bits (equation 16).
    pub fn entropy(&self) -> f64 {
        self.iter().filter(|&&p| p > 0.0).map(|p| -p * p.log2()).sum()
    }

    /// Entropy as a share of the most that it could be, from 0 to 1.
    pub fn normalised_entropy(&self) -> f64 {
        (self.entropy() / (self.len() as f64).log2()).clamp(0.0, 1.0)
    }

    /// The most probable focal element; the first of equals.
    pub fn most_probable(&self) -> usize {
        (0..self.len()).fold(0, |best, i| if self[i] > self[best] { i } else { best })
    }

    /// The most probable mode (section 4.2): the peak, and each side for as long as it does not rise.
    pub fn mode(&self) -> RangeInclusive<usize> {
        let (mut first, mut last) = (self.most_probable(), self.most_probable());
        while first > 0 && self[first - 1] <= self[first] {
            first -= 1;
        }
        while last + 1 < self.len() && self[last + 1] <= self[last] {
            last += 1;
        }
        first..=last
    }

    /// Plain defuzzification (equation 24), given E(x | F) for each focal element.
    pub fn expected(&self, values: &[f64]) -> f64 {
        self.iter().zip(values).map(|(p, value)| p * value).sum()
    }

    /// Modal defuzzification (equation 45): the expected value within the most probable mode.
    pub fn modal_expected(&self, values: &[f64]) -> f64 {
        let mode = self.mode();
        let within = self.iter().zip(values).take(mode.end() + 1).skip(*mode.start());
        let (sum, weight) =
            within.fold((0.0, 0.0), |(sum, weight), (p, value)| (sum + p * value, weight + p));
        sum / weight
    }
}

impl Deref for Distribution {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TURNS: [f64; 7] = [-60.0, -40.0, -20.0, 0.0, 20.0, 40.0, 60.0];

    #[test]
    fn on_the_centre_line_plain_flies_straight_and_modal_picks_a_side() {
        let torn = Distribution::from_weights([0.0, 0.2, 0.29, 0.0, 0.31, 0.2, 0.0]);
        assert!(torn.expected(&TURNS).abs() < 0.5);
        assert!((torn.modal_expected(&TURNS) - (0.31 * 20.0 + 0.2 * 40.0) / 0.51).abs() < 1e-9);
    }

    #[test]
    fn with_one_mode_both_defuzzifications_agree() {
        // The first rule of Table 3.
        let rule = Distribution::from_weights([0.0, 0.03, 0.41, 0.30, 0.18, 0.08, 0.0]);
        assert_eq!(rule.mode(), 0..=6);
        assert!((rule.modal_expected(&TURNS) - rule.expected(&TURNS)).abs() < 1e-12);
    }

    #[test]
    fn a_rule_with_no_data_is_uniform_as_in_table_4() {
        let empty = Distribution::from_weights([0.0; 7]);
        assert!(empty.iter().all(|p| (p - 0.14).abs() < 0.005));
        assert!((empty.normalised_entropy() - 1.0).abs() < 1e-12);
        assert!(empty.modal_expected(&TURNS).abs() < 1e-12);
    }
}

//! Taking the bias out of a tree's votes.
//!
//! LID3 gives a leaf the mean of the examples that reach it. Where examples crowd to one side of a focal
//! element, as straight legs do, that mean is not the value at its peak, and the tree answers too
//! gently. So each vote is slid along the labels until the tree's answers err as much one way as the other.

use super::{Distribution, Example, Tree};

const PASSES: usize = 30;
/// An error of more than this share of a label's width counts as no more: it is another mode's.
const OUTLIER: f64 = 0.5;
/// A vote that has not moved counts as this many examples.
const PRIOR_EXAMPLES: f64 = 10.0;

impl Tree {
    /// The tree with its votes slid to fit some examples. Its labels must be evenly spaced.
    pub(crate) fn calibrated(&self, examples: &[Example]) -> Self {
        let (mut tree, mut slides) = (self.clone(), vec![0.0; self.rules().len()]);
        let [low, high, ..] = *self.values() else { return tree };
        for _ in 0..PASSES {
            let mut sums: Vec<_> = slides
                .iter()
                .map(|slide| (-PRIOR_EXAMPLES * OUTLIER * slide / 2.0, PRIOR_EXAMPLES))
                .collect();
            for Example { inputs, output } in examples {
                let error =
                    ((output - tree.predict(inputs)) / (high - low)).clamp(-OUTLIER, OUTLIER);
                tree.fire_places(inputs, |place, weight| {
                    sums[place] = (sums[place].0 + weight * error, sums[place].1 + weight)
                });
            }
            for (place, (slide, (error, weight))) in slides.iter_mut().zip(sums).enumerate() {
                *slide += 1.5 * error / weight;
                *tree.vote_mut(place) = slid(&self.rules()[place].vote, *slide);
            }
        }
        tree
    }
}

/// What would pass an end stays there.
fn slid(vote: &Distribution, labels: f64) -> Distribution {
    let mut shares = vec![0.0; vote.len()];
    for (label, share) in vote.iter().enumerate() {
        let to = (label as f64 + labels).clamp(0.0, (vote.len() - 1) as f64);
        shares[to.floor() as usize] += share * (1.0 - to.fract());
        shares[to.ceil() as usize] += share * to.fract();
    }
    Distribution::from_weights(shares)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::ldt::{EmptyLeaves, Growth, Partition, Variable, induce};

    #[test]
    fn a_line_is_recovered_from_examples_that_crowd_at_its_middle() {
        let partition = Partition::linear(-2.0, 2.0, 5).unwrap();
        let crowded = (-2000..=2000).map(|i| (f64::from(i) / 2000.0).powi(5));
        let examples: Vec<_> = crowded.map(|x| Example { inputs: vec![x], output: x }).collect();
        let growth = Growth {
            depth: 1,
            max_rules: 5,
            min_examples: 0.0,
            empty_leaves: EmptyLeaves::Inherit,
        };
        let x = Variable { name: "x".into(), partition: partition.clone() };
        let tree =
            induce(vec![x], &partition, partition.peaks().to_vec(), &examples, growth).unwrap();
        assert!(tree.predict(&[0.5]) < 0.3);
        assert!((tree.calibrated(&examples).predict(&[0.5]) - 0.5).abs() < 0.03);
    }
}

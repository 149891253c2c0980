//! The acceptable situation (section 3.1): a band around the goals, outside which a pilot acts.
//!
//! Greedy splitting can find one edge of the band and miss the other, and the clone then ignores an
//! error however large it grows. So both edges are found first, and the rest is learnt between them.

use super::moments::Moments;
use super::notation::roundest;
use super::split::discriminant;
use super::{Examples, Rule, Test};

/// At least this share of the examples lies beyond each edge.
const LEAST_BEYOND: f64 = 0.02;

/// A rule for each edge, on the sum that best predicts the amounts, unless there is no such sum.
pub(super) fn edges(
    examples: &Examples,
    acted: &[bool],
    eagerness: f64,
) -> Option<[Rule<bool>; 2]> {
    let all: Vec<usize> = (0..examples.len()).collect();
    let sum = discriminant(&Moments::new(examples, examples.amounts()), &all)?;
    let mut cases: Vec<_> =
        all.iter().map(|&row| (sum.of(examples.row(row)), acted[row])).collect();
    cases.sort_by(|a, b| a.0.total_cmp(&b.0));

    let least = (LEAST_BEYOND * cases.len() as f64) as usize;
    let mut edge = |above: bool| {
        // From the outermost case inwards to the middle, acting pays for as long as the pilot acted.
        let worth = cases[..cases.len() / 2].iter().scan(0.0, |worth, &(_, acted)| {
            *worth += if acted { eagerness } else { -1.0 };
            Some(*worth)
        });
        let (last, _) = worth.enumerate().skip(least).min_by(|a, b| b.1.total_cmp(&a.1))?;
        let (outer, inner) = (cases[last].0, cases[last + 1].0);
        let threshold = roundest(outer.min(inner), outer.max(inner));
        cases.reverse();
        let test = Test { sum: sum.clone(), above, threshold };
        let cases = all.iter().filter(|&&row| test.passes(examples.row(row))).count();
        Some(Rule { tests: vec![test], then: true, cases })
    };
    Some([edge(false)?, edge(true)?])
}

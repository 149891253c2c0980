//! One inference, put into words as it is computed.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::sight::Sight;
use super::{Explanation, FiredRule, Rulebook, Vote};

/// A rule with fewer examples than this is backed by little data.
pub const THIN_EXAMPLES: f64 = 3.0;

pub(super) fn explain(rulebook: &Rulebook, sight: &Sight) -> Explanation {
    let (tree, inputs, aircraft) =
        (rulebook.tree(), rulebook.inputs(sight), &sight.situation.aircraft);
    let vote = tree.infer(&inputs);
    let mode = vote.mode();

    let mut fired = Vec::new();
    tree.fire(&inputs, |rule, weight| fired.push((rule, weight)));
    fired.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut places, mut clauses) = (BTreeMap::new(), Vec::new());
    // Several conditions on a threat that is not there come to the same words, which are said once.
    let mut place_of = |condition| {
        *places.entry(condition).or_insert_with(|| {
            let words = rulebook.clause(condition, aircraft, Some(sight));
            clauses.iter().position(|known| *known == words).unwrap_or_else(|| {
                clauses.push(words);
                clauses.len() - 1
            })
        })
    };
    let rules = (fired.into_iter())
        .map(|(rule, weight)| FiredRule {
            weight,
            when: rule.conditions.iter().copied().map(&mut place_of).unique().collect(),
            then: rule.vote.most_probable(),
            examples: rule.examples,
            thin: rule.examples < THIN_EXAMPLES,
            outvoted: !mode.contains(&rule.vote.most_probable()),
        })
        .collect();

    let share = |(i, label): (usize, &String)| Vote {
        label: label.clone(),
        share: vote[i],
        counted: mode.contains(&i),
    };
    Explanation {
        turn: rulebook.turn_for(&vote, aircraft),
        clauses,
        rules,
        vote: rulebook.labels().iter().enumerate().map(share).collect(),
        confidence: 1.0 - vote.normalised_entropy(),
    }
}

//! One inference, put into words as it is computed.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::look::Barrier;
use super::sight::Sight;
use super::{Explanation, FiredRule, Rulebook, Vote};
use crate::learn::ldt::{Condition, Distribution, Labelled};
use crate::world::{Aircraft, Curve, Point, Situation, Turn};

/// A rule with fewer examples than this is backed by little data.
pub const THIN_EXAMPLES: f64 = 3.0;

pub(super) fn explain_turn(rulebook: &Rulebook, sight: &Sight) -> Explanation {
    let aircraft = &sight.situation.aircraft;
    let timed = timed_toward(&sight.situation, sight.edge.point(sight.situation.pose.position));
    let words = |condition, before| rulebook.clause(condition, before, &timed, Some(sight));
    let turn = |vote: &Distribution| Some(rulebook.turn_for(vote, aircraft));
    explain(rulebook.turn_rules(), &rulebook.inputs(sight), words, Distribution::mode, turn)
}

pub(super) fn explain_side(rulebook: &Rulebook, barrier: &Barrier, now: &Situation) -> Explanation {
    let timed = now.route.first().map_or(now.aircraft, |next| timed_toward(now, next.position));
    let rules = rulebook.side_rules();
    let words = |condition, _| rules.condition_words(condition, &timed);
    let winner = |vote: &Distribution| vote.most_probable()..=vote.most_probable();
    explain(rules.labelled(), &rules.inputs(barrier, &now.aircraft), words, winner, |_| None)
}

/// The aircraft, with a step as long in time as it is on the way to a place. The rules measure distances,
/// and this words them at the ground speed.
fn timed_toward(now: &Situation, place: Point) -> Aircraft {
    let slowness = now.slowness(&Curve::straight(now.pose.position, place));
    Aircraft { step_s: now.aircraft.step_s * slowness, ..now.aircraft }
}

/// `words` is given each condition and the one before it. `counted` picks the labels that count.
fn explain(
    Labelled { tree, labels }: &Labelled,
    inputs: &[f64],
    words: impl Fn(Condition, Option<Condition>) -> String,
    counted: impl Fn(&Distribution) -> RangeInclusive<usize>,
    turn: impl Fn(&Distribution) -> Option<Turn>,
) -> Explanation {
    let vote = tree.infer(inputs);
    let (mode, mut fired) = (counted(&vote), Vec::new());
    tree.fire(inputs, |rule, weight| fired.push((rule, weight)));
    fired.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut known, mut clauses) = (Vec::new(), Vec::new());
    // Several conditions on a threat that is not there come to the same words, which are said once.
    let mut place_of = |(condition, before): (Condition, Option<Condition>)| {
        let key = (condition, before.map(|it| it.attribute));
        known.iter().find(|(other, _)| *other == key).map(|it| it.1).unwrap_or_else(|| {
            let words = words(condition, before);
            let place = clauses.iter().position(|it| *it == words).unwrap_or(clauses.len());
            clauses.extend((place == clauses.len()).then_some(words));
            known.push((key, place));
            place
        })
    };
    let rules = (fired.into_iter())
        .map(|(rule, weight)| FiredRule {
            weight,
            when: rule.in_turn().map(&mut place_of).unique().collect(),
            then: rule.vote.most_probable(),
            turn: turn(&rule.vote),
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
        turn: turn(&vote).unwrap_or_default(),
        clauses,
        rules,
        vote: labels.iter().enumerate().map(share).collect(),
        confidence: 1.0 - vote.normalised_entropy(),
    }
}

//! Finding the habits in an operator's cases, and testing them on cases held out.

use super::attributes::NAMES;
use super::cases::{Case, Cases, Override};
use super::clone::Habit;
use super::{Habits, Likeness};
use crate::learn::correction::{Amount, Encoding, Examples, Learner, Rules, cross_validate, folds};

/// With fewer proposals than this, nothing is said.
pub(super) const LEAST_CASES: usize = 30;
/// Rules need this many cases of each of the two answers.
pub(super) const LEAST_OF_EACH: usize = 8;
const FOLDS: usize = 5;
/// The numbers of rules tried, fewest first. More are taken only if they add this much accuracy.
const SIZES: [usize; 4] = [2, 3, 4, 6];
const LEAST_GAIN: f64 = 0.02;
/// The number of rules is chosen on at most about this many cases.
const MOST_TRIED: usize = 3000;
/// Rules must beat chance on held-out cases by this many standard errors.
const SIGNIFICANT: f64 = 3.0;
/// See [`patience`].
const PATIENCE_SLACK: usize = 3;

/// How a yes-or-no decision was predicted on held-out cases.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct HeldOut {
    /// The cases in which the operator acted, and those of them that were predicted.
    pub acted: [usize; 2],
    /// The cases in which the operator did not, and those of them that were predicted.
    pub left: [usize; 2],
}

impl HeldOut {
    /// The mean of the two classes' accuracies, so that guessing scores a half.
    pub fn balanced_accuracy(self) -> f64 {
        let share = |[all, right]: [usize; 2]| right as f64 / all.max(1) as f64;
        (share(self.acted) + share(self.left)) / 2.0
    }

    pub fn beats_chance(self) -> bool {
        let variance = 1.0 / self.acted[0].max(1) as f64 + 1.0 / self.left[0].max(1) as f64;
        self.balanced_accuracy() - 0.5 > SIGNIFICANT * variance.sqrt() / 4.0
    }
}

/// What was found for the proposals that asked, or for those that did not.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Finding {
    pub cases: Vec<Case>,
    /// None with too few cases.
    pub habit: Option<Habit>,
    /// How the Coarse Decision did, if there were enough of each answer to try rules.
    pub held_out: Option<HeldOut>,
    /// The Refined Decision's held-out error in degrees, and that of the mean alone.
    pub rmse_deg: Option<[f64; 2]>,
}

/// One operator's habits, with the evidence for them.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub(super) operator: String,
    pub(super) flights: usize,
    pub(super) timed_out: usize,
    pub(super) other_orders: usize,
    pub(super) calls: usize,
    pub(super) calls_obeyed: usize,
    pub(super) asked: Finding,
    pub(super) unasked: Finding,
    /// How its clone flew the operator's own missions, if there is a clone.
    pub likeness: Option<Likeness>,
}

impl Study {
    pub fn of(operator: String, cases: Cases) -> Self {
        let Cases { cases, flights: originals, timed_out, other_orders, calls, calls_obeyed } =
            cases;
        let (asked, unasked) = cases.into_iter().partition(|case| case.asked);
        let [asked, unasked] = [asked, unasked].map(Finding::of);
        let flights = originals.len();
        let study = Self {
            operator,
            flights,
            timed_out,
            other_orders,
            calls,
            calls_obeyed,
            asked,
            unasked,
            likeness: None,
        };
        Self { likeness: study.habits().map(|clone| Likeness::of(&clone, &originals)), ..study }
    }

    /// The clone, unless there is too little data for one.
    pub fn habits(&self) -> Option<Habits> {
        let (asked, unasked) = (self.asked.habit.clone(), self.unasked.habit.clone());
        // Nearly everyone lets small corrections pass, which says nothing of the prompts.
        let known = asked.is_some() || self.unasked.held_out.is_some_and(HeldOut::beats_chance);
        known.then(|| {
            Habits::new(self.operator.clone(), asked, unasked, 2 * self.calls_obeyed > self.calls)
        })
    }
}

impl Finding {
    fn of(cases: Vec<Case>) -> Self {
        if cases.len() < LEAST_CASES {
            return Self { cases, habit: None, held_out: None, rmse_deg: None };
        }
        let (overrides, held_out) = decide(cases.iter(), |case| case.overridden.is_some());
        // As in the paper, the later decisions learn from the events that the first lets through.
        let events =
            cases.iter().filter(|c| c.overridden.is_some() && overrides.acts(&c.attributes));
        let is_correction = |case: &Case| case.overridden == Some(Override::Correct);
        let is_steering = |case: &Case| matches!(case.overridden, Some(Override::Steer(_)));
        let (corrects, _) = decide(events.clone(), is_correction);
        let events = events.filter(|case| !is_correction(case));
        let (steers, _) = decide(events.clone(), is_steering);
        let unsteered = events.clone().filter(|case| !is_steering(case));
        let (passes, _) = decide(unsteered, |case| case.overridden == Some(Override::Pass));
        let steered = events.filter_map(|case| match case.overridden? {
            Override::Steer(turn) => Some((case.attributes, turn.degrees())),
            _ => None,
        });
        let turns = Examples::of(NAMES.len(), steered);
        let rmse_deg = (turns.len() >= LEAST_OF_EACH)
            .then(|| [clauses, mean].map(|learn| cross_validate(&turns, FOLDS, learn).rmse));
        // The best of eleven attributes can fit a few turns by luck, so it has to prove itself.
        let proven = rmse_deg.is_some_and(|[rules, plain]| rules < 0.9 * plain);
        let by = if proven { clauses(&turns) } else { mean(&turns) };
        let rmse_deg = rmse_deg.map(|[rules, plain]| [if proven { rules } else { plain }, plain]);
        let patience = patience(&cases, &overrides);
        let habit = Habit { overrides, corrects, steers, passes, by, patience };
        Self { habit: Some(habit), held_out, rmse_deg, cases }
    }
}

/// The longest run of overrides, of an operator who has ended one that the rules would have kept up.
/// One who has only ended them as the rules do may have been willing to go on, and gets some slack.
/// One who has never ended one has no limit.
fn patience(cases: &[Case], overrides: &Rules<bool>) -> Option<usize> {
    let refusals =
        cases.iter().filter(|it| it.overridden.is_some_and(|it| it != Override::Correct));
    let longest = refusals.map(|case| case.run + 1).max()?;
    let ends = cases.iter().filter(|case| case.run > 0 && case.overridden.is_none());
    let gave_way = ends.map(|case| overrides.acts(&case.attributes)).max()?;
    Some(if gave_way { longest } else { PATIENCE_SLACK * longest })
}

/// Up to three clauses about the one attribute that serves best: more could not be said aloud.
fn clauses(turns: &Examples) -> Rules<Amount> {
    let learner =
        Learner { encoding: Encoding::Clauses, most_rules: 3, least_cases: LEAST_OF_EACH };
    let about = |attribute: usize| {
        let (mut alone, mut row) = (Examples::new(NAMES.len()), [0.0; NAMES.len()]);
        for (index, &amount) in turns.amounts().iter().enumerate() {
            row[attribute] = turns.row(index)[attribute];
            alone.push(&row, amount);
        }
        let rules = learner.refined(&alone);
        (turns.rmse(|seen| rules.amount(seen)), rules)
    };
    let best = (0..NAMES.len()).map(about).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(|| mean(turns), |(_, rules)| rules)
}

fn mean(turns: &Examples) -> Rules<Amount> {
    Learner { encoding: Encoding::Multivariate, most_rules: 1, least_cases: 1 }.refined(turns)
}

/// Rules for a yes-or-no decision if they beat chance, and otherwise the more common answer.
fn decide<'a>(
    cases: impl Iterator<Item = &'a Case>,
    acts: impl Fn(&Case) -> bool,
) -> (Rules<bool>, Option<HeldOut>) {
    let examples = Examples::of(NAMES.len(), cases.map(|it| (it.attributes, acts(it).into())));
    let acted = answers(&examples).iter().filter(|&&acted| acted).count();
    // The number of rules is chosen afresh inside each fold, so the accuracy is not flattered.
    let held_out =
        (acted.min(examples.len() - acted) >= LEAST_OF_EACH).then(|| hold_out(&examples, tuned));
    let rules = match held_out {
        Some(held_out) if held_out.beats_chance() => tuned(&examples),
        _ => Rules::always(2 * acted > examples.len(), examples.len()),
    };
    (rules, held_out)
}

/// The tree with as few rules as do the job.
fn tuned(examples: &Examples) -> Rules<bool> {
    let sample = examples.select((0..examples.len()).step_by(examples.len() / MOST_TRIED + 1));
    let scores =
        SIZES.map(|size| (size, hold_out(&sample, |rest| tree(rest, size)).balanced_accuracy()));
    let best = scores
        .into_iter()
        .reduce(|best, next| if next.1 > best.1 + LEAST_GAIN { next } else { best });
    tree(examples, best.map_or(2, |(size, _)| size))
}

/// The classes are balanced by weight rather than by sampling, as an operator's cases are scarce.
fn tree(examples: &Examples, most_rules: usize) -> Rules<bool> {
    let answers = answers(examples);
    let acted = answers.iter().filter(|&&acted| acted).count();
    let balance = (answers.len() - acted).max(1) as f64 / acted.max(1) as f64;
    Learner { encoding: Encoding::Univariate, most_rules, least_cases: 4 }
        .coarse(examples, &answers, balance)
}

fn hold_out(examples: &Examples, learn: impl Fn(&Examples) -> Rules<bool>) -> HeldOut {
    let mut score = HeldOut::default();
    for (rest, held) in folds(examples, FOLDS) {
        let rules = learn(&rest);
        for (row, acted) in answers(&held).into_iter().enumerate() {
            let [all, right] = if acted { &mut score.acted } else { &mut score.left };
            *all += 1;
            *right += usize::from(rules.acts(held.row(row)) == acted);
        }
    }
    score
}

fn answers(examples: &Examples) -> Vec<bool> {
    examples.amounts().iter().map(|&amount| amount != 0.0).collect()
}

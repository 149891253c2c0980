//! A study, for a person and for a script.

use std::fmt;

use itertools::Itertools;
use serde_json::{Value, json};

use super::Study;
use super::attributes::{NAMES, test_words};
use super::clone::Habit;
use super::study::{Finding, HeldOut, LEAST_CASES, LEAST_OF_EACH};
use crate::input::count;
use crate::learn::correction::{Amount, Head, Rule};
use crate::world::rounded;

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Habits of {}, from {}", self.operator, count(self.flights, "flight"))?;
        let occasions = [("When asked", "prompt", &self.asked), ("Unasked", "turn", &self.unasked)];
        for (title, noun, finding) in occasions {
            if finding.cases.is_empty() && noun == "turn" {
                continue;
            }
            let cases = count(finding.cases.len(), noun);
            writeln!(f, "\n{title}: overrode {} of {cases}.", finding.overrides())?;
            let wrapping =
                textwrap::Options::new(80).initial_indent("  ").subsequent_indent("      ");
            for sentence in finding.sentences() {
                writeln!(f, "{}", textwrap::fill(&sentence, &wrapping))?;
            }
        }
        if self.timed_out > 0 {
            let time_outs = count(self.timed_out, "time-out");
            writeln!(f, "\nLeft out, as showing no choice: {time_outs}.")?;
        }
        Ok(())
    }
}

impl Study {
    /// The same as one JSON object.
    pub fn json(&self) -> Value {
        let finding = |finding: &Finding| {
            json!({
                "proposals": finding.cases.len(),
                "overrides": finding.overrides(),
                "enough_data": finding.habit.is_some(),
                "balanced_accuracy": finding.held_out.map(HeldOut::balanced_accuracy),
                "rmse_deg": finding.rmse_deg.map(|[rules, _]| rules),
                "findings": finding.sentences(),
            })
        };
        json!({
            "operator": self.operator,
            "flights": self.flights,
            "timed_out": self.timed_out,
            "asked": finding(&self.asked),
            "unasked": finding(&self.unasked),
        })
    }
}

impl Finding {
    fn overrides(&self) -> usize {
        self.cases.iter().filter(|case| case.overridden.is_some()).count()
    }

    fn sentences(&self) -> Vec<String> {
        let Some(habit) = &self.habit else {
            return vec![format!(
                "Too little data to find a habit: it takes at least {LEAST_CASES}."
            )];
        };
        let mut sentences = match (self.held_out, self.overrides()) {
            (_, 0) => vec!["Never overrides.".to_owned()],
            (_, all) if all == self.cases.len() => vec!["Always overrides.".to_owned()],
            (None, _) => vec![format!(
                "Too little data to say when: it takes at least {LEAST_OF_EACH} of each answer."
            )],
            (Some(held_out), _) if held_out.beats_chance() => self.when(habit, held_out),
            (Some(held_out), _) => vec![format!(
                "No habit stands out: rules reach {:.0}% balanced accuracy on held-out cases, \
                 which chance could give with this much data.",
                100.0 * held_out.balanced_accuracy()
            )],
        };
        if habit.overrides.0.iter().any(|rule| rule.then) {
            sentences.extend(self.how(habit));
        }
        sentences
    }

    /// The Coarse Decision, with what really happened under each rule.
    fn when(&self, habit: &Habit, held_out: HeldOut) -> Vec<String> {
        let decider = |attributes| habit.overrides.find(attributes).filter(|(_, rule)| rule.then);
        let tally = |rule: Option<usize>| {
            let under = self.cases.iter().filter(|c| decider(&c.attributes).map(|d| d.0) == rule);
            let overrode = under.clone().filter(|case| case.overridden.is_some()).count();
            format!("(overrode {overrode} of {})", under.count())
        };
        let acting = habit.overrides.0.iter().enumerate().filter(|(_, rule)| rule.then);
        let rules = acting.map(|(i, rule)| format!("Overrides{} {}.", body(rule), tally(Some(i))));
        let HeldOut { acted: [acted, caught], left: [left, passed] } = held_out;
        let evidence = format!(
            "Held out: {:.0}% balanced accuracy, foreseeing {caught} of {} and {passed} of the {left} others.",
            100.0 * held_out.balanced_accuracy(),
            count(acted, "override"),
        );
        rules.chain([format!("Otherwise lets it pass {}.", tally(None)), evidence]).collect()
    }

    /// Whether an override steers, and the Refined Decision.
    fn how(&self, habit: &Habit) -> Vec<String> {
        let holding = habit.steers.0.iter().filter(|rule| !rule.then);
        let mut sentences: Vec<_> =
            holding.map(|rule| format!("Rejects and holds the heading{}.", body(rule))).collect();
        if habit.steers.0.iter().any(|rule| rule.then) {
            for rule in &habit.by.0 {
                let rest = rule.tests.is_empty() && !sentences.is_empty();
                let lead = if rest { "Otherwise steers" } else { "Steers" };
                sentences.push(format!("{lead} {}{}.", amount_words(&rule.then), body(rule)));
            }
            sentences.extend(self.rmse_deg.map(|[rules, mean]| {
                format!(
                    "Held out: {rules:.1} degrees of error, where the mean alone has {mean:.1}."
                )
            }));
        }
        sentences
    }
}

/// ` when A and B`, or nothing.
fn body<T>(rule: &Rule<T>) -> String {
    let tests = rule.tests.iter().map(test_words).join(" and ");
    if tests.is_empty() { tests } else { format!(" when {tests}") }
}

fn amount_words(amount: &Amount) -> String {
    if amount.sum.0.is_empty() {
        let side = if amount.constant < 0.0 { "left" } else { "right" };
        format!("{} degrees {side} of the advice", rounded(amount.constant.abs(), 1))
    } else {
        format!("({}) degrees right of the advice", amount.write(&NAMES).0)
    }
}

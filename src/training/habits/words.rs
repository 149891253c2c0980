//! A study, for a person and for a script.

use std::fmt;

use itertools::Itertools;
use serde_json::{Value, json};

use super::attributes::{NAMES, test_words};
use super::clone::Habit;
use super::likeness::{COST_SHARE, Totals};
use super::study::{Finding, HeldOut, LEAST_CASES, LEAST_OF_EACH};
use super::{Likeness, Study};
use crate::input::count;
use crate::learn::correction::{Amount, Head, Rule, Rules};
use crate::text::table_lines;
use crate::world::{clock_words, rounded};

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
        if self.calls > 0 {
            let (obeyed, calls) = (self.calls_obeyed, count(self.calls, "call"));
            writeln!(
                f,
                "\nOn the radio: did as asked in {obeyed} of {calls}, hand-overs included."
            )?;
        }
        if self.timed_out > 0 {
            let time_outs = count(self.timed_out, "time-out");
            writeln!(f, "\nLeft out, as showing no choice: {time_outs}.")?;
        }
        if self.other_orders > 0 {
            let orders = count(self.other_orders, "order");
            writeln!(f, "\nLeft out, as a clone neither orbits nor changes its route: {orders}.")?;
        }
        self.likeness.iter().try_for_each(|likeness| write!(f, "\n{likeness}"))
    }
}

impl fmt::Display for Likeness {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let wrapping = textwrap::Options::new(80).initial_indent("  ").subsequent_indent("      ");
        writeln!(f, "The clone, on {} that it learnt from:", count(self.flown, "flight"))?;
        let row = |(who, totals): (&str, &Totals)| {
            vec![
                who.to_owned(),
                totals.arrived.to_string(),
                format!("{} of {}", totals.overrides, totals.prompts),
                clock_words(totals.threat_s),
                totals.zones_crossed.to_string(),
                format!("{:.1}", totals.cost),
                totals.alike.to_string(),
            ]
        };
        let rows = [("operator", &self.operator), ("clone", &self.clone), ("accept", &self.accept)];
        let headings =
            ["flown by", ">arrived", ">overrode", ">in threats", ">zones", ">cost", ">alike"];
        if self.flown > 0 {
            let lines = table_lines(&headings, &rows.map(row));
            lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        let left_out = self.left_out.iter();
        let left_out = left_out
            .map(|(why, &number)| format!("Not flown, as {why}: {}.", count(number, "flight")));
        let key = (self.flown > 0).then(|| {
            format!(
                "Alike: both arrived or neither, both entered a hazard or neither, the costs are \
                 within {:.0}%, and the overrides within a third or one.",
                100.0 * COST_SHARE
            )
        });
        let mut sentences = std::iter::once(self.verdict()).chain(key).chain(left_out);
        sentences.try_for_each(|sentence| writeln!(f, "{}", textwrap::fill(&sentence, &wrapping)))
    }
}

impl Likeness {
    pub fn verdict(&self) -> String {
        let (alike, flown) = (self.clone.alike, count(self.flown, "flight"));
        match self.flies_alike() {
            None => "The clone could not be flown beside its operator, so it is untested.".into(),
            Some(true) => {
                format!("The clone flies like its operator: alike in {alike} of {flown}.")
            }
            Some(false) if self.astray > 0 => format!(
                "The clone does not fly like its operator: in {} that they completed, it never arrived.",
                count(self.astray, "flight")
            ),
            Some(false) => {
                format!(
                    "The clone does not fly like its operator: alike in only {alike} of {flown}."
                )
            }
        }
    }

    fn json(&self) -> Value {
        let left_out = self.left_out.iter();
        let left_out =
            left_out.map(|(why, flights)| json!({"why": why.to_string(), "flights": flights}));
        json!({
            "flights": self.flown,
            "flies_alike": self.flies_alike(),
            "astray": self.astray,
            "operator": self.operator,
            "clone": self.clone,
            "accept": self.accept,
            "not_flown": left_out.collect_vec(),
        })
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
            "other_orders": self.other_orders,
            "calls": self.calls,
            "calls_obeyed": self.calls_obeyed,
            "flown": self.likeness.as_ref().map(Likeness::json),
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

    /// What kind of override it is, and the Refined Decision.
    fn how(&self, habit: &Habit) -> Vec<String> {
        let bodies = |rules: &Rules<bool>, then: bool| {
            rules.0.iter().filter(|rule| rule.then == then).map(body).collect_vec()
        };
        let correcting = bodies(&habit.corrects, true).into_iter();
        let mut sentences =
            correcting.map(|when| format!("Marks or dismisses a threat{when}.")).collect_vec();
        if bodies(&habit.corrects, false).is_empty() {
            return sentences;
        }
        for when in bodies(&habit.steers, false) {
            let passing =
                bodies(&habit.passes, true).into_iter().map(|it| ("orders another way", it));
            let holding = bodies(&habit.passes, false).into_iter();
            for (deed, also) in
                passing.chain(holding.map(|it| ("rejects and holds the heading", it)))
            {
                let also = if when.is_empty() { also } else { also.replacen(" when", " and", 1) };
                let lead = match when.is_empty() && also.is_empty() && !sentences.is_empty() {
                    true => format!("Otherwise {deed}"),
                    false => deed[..1].to_uppercase() + &deed[1..],
                };
                sentences.push(format!("{lead}{when}{also}."));
            }
        }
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
        let patience = habit.patience.map(|most| count(most, "override"));
        sentences
            .extend(patience.map(|most| format!("Its clone gives way after {most} in a row.")));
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

//! The rules, filtered and listed.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::{Worded, usage};
use crate::input::{cell, count, quoted, suggest};
use crate::pilot::Rulebook;
use crate::world::Aircraft;

/// Which rules to list.
#[derive(Debug, clap::Args)]
#[group(conflicts_with = "Asked")]
pub struct Filter {
    /// Only rules with these words in a condition. May be repeated
    #[arg(long, value_name = "WORDS")]
    when: Vec<String>,
    /// Only rules whose conclusion has these words, such as `left` or `hard right`
    #[arg(long, value_name = "WORDS")]
    then: Option<String>,
    /// Only rules backed by at least this many examples
    #[arg(long, value_name = "N")]
    min_examples: Option<u32>,
    /// Only rules backed by at most this many examples
    #[arg(long, value_name = "N")]
    max_examples: Option<u32>,
    /// Only the best supported N
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Serialize)]
struct Listed<'a> {
    /// Its place in the tree, from 1.
    rule: usize,
    #[serde(flatten)]
    worded: Worded<'a>,
}

/// Whether a text has a phrase from the start of a word, in any case: `2 o'clock` is not in `12 o'clock`.
fn has(text: &str, phrase: &str) -> bool {
    let spaced = |text: &str| {
        format!(" {}", text.to_lowercase().replace('’', "'").split_whitespace().format(" "))
    };
    spaced(text).contains(&spaced(phrase))
}

impl Filter {
    pub fn write(
        &self,
        rulebook: &Rulebook,
        aircraft: &Aircraft,
        json: bool,
        to: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let (rules, labels) = (rulebook.tree().rules(), rulebook.labels());
        let concludes = |label: &str| self.then.as_ref().is_none_or(|then| has(label, then));
        if let Some(then) = self.then.as_ref().filter(|_| !labels.iter().any(|l| concludes(l))) {
            let remedy = suggest(then, labels.iter().map(String::as_str));
            return Err(usage(format!("no turn label has {}; {remedy}", quoted(then))));
        }
        let mut words = BTreeMap::new();
        for &condition in rules.iter().flat_map(|rule| &rule.conditions) {
            words.entry(condition).or_insert_with(|| rulebook.condition_words(condition, aircraft));
        }
        let having = |phrase: &String| {
            words.iter().filter(|(_, w)| has(w, phrase)).map(|(c, _)| *c).collect_vec()
        };
        let wanted = self.when.iter().map(having).collect_vec();
        let backing = f64::from(self.min_examples.unwrap_or(0))
            ..=self.max_examples.map_or(f64::MAX, f64::from);
        let mut listed = (rules.iter().zip(1..))
            .filter(|(rule, _)| backing.contains(&rule.examples))
            .filter(|(rule, _)| {
                wanted.iter().all(|any| rule.conditions.iter().any(|c| any.contains(c)))
            })
            .map(|(rule, number)| {
                let when = rule.conditions.iter().map(|condition| words[condition].as_str());
                Listed { rule: number, worded: Worded::new(rulebook, rule, when.collect()) }
            })
            .filter(|listed| concludes(listed.worded.then))
            .sorted_by(|a, b| b.worded.examples.total_cmp(&a.worded.examples))
            .collect_vec();
        let matching = listed.len();
        listed.truncate(self.top.unwrap_or(matching));

        if self.csv {
            return write_csv(&listed, labels, to);
        }
        for listed in &listed {
            match json {
                true => writeln!(to, "{}", serde_json::to_string(listed)?)?,
                false => writeln!(to, "Rule {}: {}\n", listed.rule, listed.worded.text())?,
            }
        }
        let matching =
            if matching == rules.len() { String::new() } else { format!("; {matching} matched") };
        let total = format!("Listed {} of {}{matching}.", listed.len(), count(rules.len(), "rule"));
        if json && listed.is_empty() {
            writeln!(io::stderr(), "{total}")?;
        } else if !json {
            writeln!(to, "{total}")?;
        }
        Ok(())
    }
}

fn write_csv(listed: &[Listed], labels: &[String], to: &mut dyn Write) -> anyhow::Result<()> {
    let mut table = csv::Writer::from_writer(to);
    let headings = ["rule", "when", "then", "examples"].map(String::from);
    table.write_record(headings.into_iter().chain(labels.iter().map(|label| cell(label))))?;
    for Listed { rule, worded } in listed {
        let fields = [
            rule.to_string(),
            cell(&worded.when.join(" AND ")),
            cell(worded.then),
            worded.examples.to_string(),
        ];
        table.write_record(
            fields.into_iter().chain(worded.vote.iter().map(|vote| vote.share.to_string())),
        )?;
    }
    Ok(table.flush()?)
}

//! The rules, filtered and listed.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::{Worded, usage};
use crate::input::{cell, count, quoted, suggest};
use crate::learn::ldt::Labelled;
use crate::pilot::Rulebook;
use crate::world::Aircraft;

/// Which rules to list.
#[derive(Debug, clap::Args)]
#[group(conflicts_with = "Asked")]
pub struct Filter {
    /// Only rules with these words in a condition. May be repeated
    #[arg(long, value_name = "WORDS")]
    when: Vec<String>,
    /// Only rules whose conclusion has these words, such as `left` or `through`
    #[arg(long, value_name = "WORDS")]
    then: Option<String>,
    /// Only rules backed by at least this many examples
    #[arg(long, value_name = "N")]
    min_examples: Option<u32>,
    /// Only rules backed by at most this many examples
    #[arg(long, value_name = "N")]
    max_examples: Option<u32>,
    /// Only the best supported N of each tree
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Only the side rules or the turn rules. JSON and CSV have the turn rules unless this says otherwise
    #[arg(long, value_name = "TREE")]
    only: Option<Which>,
    /// Give each rule with its whole vote, and the examples behind it
    #[arg(long)]
    votes: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
enum Which {
    Side,
    Turn,
}

#[derive(Serialize)]
struct Listed<'a> {
    /// Its place in the tree, from 1.
    rule: usize,
    tree: Which,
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
        let side_words = |condition, _| rulebook.side_rules().condition_words(condition, aircraft);
        let turn_words = |condition, before| rulebook.condition_words(condition, before, aircraft);
        let trees: [(Which, _, &dyn Fn(_, _) -> String); 2] = [
            (Which::Side, rulebook.side_rules().labelled(), &side_words),
            (Which::Turn, rulebook.turn_rules(), &turn_words),
        ];
        let has_sides = rulebook.attributes().iter().any(|it| it.needs_sides());
        let trees = trees.iter().filter(|tree| match self.only {
            Some(only) => tree.0 == only,
            // A table's columns, and a stream's objects, are those of one tree.
            None => tree.0 == Which::Turn || has_sides && !self.csv && !json,
        });
        let (labels, mut listed) =
            (trees.clone().flat_map(|tree| &tree.1.labels).collect_vec(), Vec::new());
        let concludes = |label: &str| self.then.as_ref().is_none_or(|then| has(label, then));
        if let Some(then) = self.then.as_ref().filter(|_| !labels.iter().any(|l| concludes(l))) {
            let remedy = suggest(then, labels.iter().map(|label| label.as_str()));
            return Err(usage(format!("no label has {}; {remedy}", quoted(then))));
        }
        let backing = f64::from(self.min_examples.unwrap_or(0))
            ..=self.max_examples.map_or(f64::MAX, f64::from);
        let (mut all, mut matching) = (0, 0);
        for &(tree, Labelled { tree: rules, labels }, words) in trees {
            let worded = rules
                .rules()
                .iter()
                .zip(1..)
                .filter(|(rule, _)| backing.contains(&rule.examples))
                .map(|(rule, number)| {
                    let when = rule
                        .in_turn()
                        .map(|(condition, before)| words(condition, before))
                        .collect();
                    let turn =
                        (tree == Which::Turn).then(|| rulebook.turn_for(&rule.vote, aircraft));
                    Listed { rule: number, tree, worded: Worded::new(labels, rule, when, turn) }
                });
            let is_wanted = |it: &Listed| {
                self.when.iter().all(|phrase| it.worded.when.iter().any(|words| has(words, phrase)))
            };
            let mut own =
                worded.filter(|it| concludes(it.worded.then) && is_wanted(it)).collect_vec();
            if self.top.is_some() || self.csv || json {
                own.sort_by(|a, b| b.worded.examples.total_cmp(&a.worded.examples));
            }
            (all, matching) = (all + rules.rules().len(), matching + own.len());
            listed.extend(own.into_iter().take(self.top.unwrap_or(usize::MAX)));
        }

        if self.csv {
            return write_csv(&listed, &labels, to);
        } else if json {
            listed
                .iter()
                .try_for_each(|it| anyhow::Ok(writeln!(to, "{}", serde_json::to_string(it)?)?))?;
        } else if self.votes {
            listed.iter().try_for_each(|it| {
                writeln!(to, "{:?} rule {}: {}\n", it.tree, it.rule, it.worded.text())
            })?;
        } else {
            write_card(&listed, to)?;
        }
        let matching =
            if matching == all { String::new() } else { format!("; {matching} matched") };
        let total = format!("Listed {} of {}{matching}.", listed.len(), count(all, "rule"));
        if json && listed.is_empty() {
            writeln!(io::stderr(), "{total}")?;
        } else if !json {
            writeln!(to, "{total}")?;
        }
        Ok(())
    }
}

/// Rules that begin alike share their lines, so that a trainee can read down them.
fn write_card(listed: &[Listed], to: &mut dyn Write) -> io::Result<()> {
    for rules in listed.chunk_by(|a, b| a.tree == b.tree) {
        writeln!(
            to,
            "{}\n",
            match rules[0].tree {
                Which::Side => "SIDE RULES: left of, through or right of whatever bars the way?",
                Which::Turn =>
                    "TURN RULES: how far to turn, for the edge on that side or else the waypoint?",
            }
        )?;
        let mut last: &[String] = &[];
        for Listed { worded, .. } in rules {
            let shared = last.iter().zip(&worded.when).take_while(|(a, b)| a == b).count();
            let (always, count) = (["always".to_owned()], worded.when.len());
            let when = if count == 0 { &always[..] } else { &worded.when };
            for (depth, words) in when.iter().enumerate().skip(shared.min(count.saturating_sub(1)))
            {
                let line = format!(
                    "{}{} {words}",
                    "  ".repeat(depth),
                    if depth == 0 { "IF" } else { "AND" }
                );
                match depth + 1 == when.len() {
                    true => writeln!(to, "{:.<57} THEN {}", line + " ", worded.conclusion())?,
                    false => writeln!(to, "{line}")?,
                }
            }
            last = &worded.when;
        }
        writeln!(to)?;
    }
    Ok(())
}

fn write_csv(listed: &[Listed], labels: &[&String], to: &mut dyn Write) -> anyhow::Result<()> {
    let mut table = csv::Writer::from_writer(to);
    let headings = ["rule", "when", "then", "examples"].map(String::from);
    table.write_record(headings.into_iter().chain(labels.iter().map(|label| cell(label))))?;
    for Listed { rule, worded, .. } in listed {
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

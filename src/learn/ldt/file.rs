//! The tree file: versioned TOML with one rule a line, so that a person can read and diff it.

use std::fmt::Write;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::tree::Misfit;
use super::{
    Condition, Distribution, MAX_ATTRIBUTES, MAX_DEPTH, MAX_OUTPUT_LABELS, Partition, Rule, Tree,
    Variable,
};
use crate::input::{
    Flaw, Kind, Problem, SourceText, Within, check_each, check_range, check_version, plain, quoted,
    suggest,
};
use crate::world::rounded;

/// A tree, with a name for each focal element of its output.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    pub tree: Tree,
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TreeFile {
    pub main: Labelled,
    /// A second tree, from format 2 on.
    pub side: Option<Labelled>,
    /// The settings and seed that made it. Nothing reads them but people.
    pub training: toml::Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawFile {
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    format: u32,
    #[serde(default)]
    training: toml::Table,
    attribute: Vec<RawAttribute>,
    output: RawOutput,
    side: Option<RawTree>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawTree {
    attribute: Vec<RawAttribute>,
    output: RawOutput,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawAttribute {
    name: String,
    peaks: Vec<f64>,
    period: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawOutput {
    labels: Vec<String>,
    values: Vec<f64>,
    rules: Vec<RawRule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawRule {
    #[serde(rename = "if")]
    conditions: String,
    vote: Vec<f64>,
    #[serde(default)]
    examples: f64,
}

impl TreeFile {
    pub fn parse(source: &SourceText) -> Result<Self, Problem> {
        source.expect(Kind::Tree)?;
        Self::check(source.parse_toml()?).map_err(|flaw| source.locate(flaw))
    }

    fn check(raw: RawFile) -> Result<Self, Flaw> {
        check_version(raw.format, Kind::Tree.newest_format())?;
        let main = RawTree { attribute: raw.attribute, output: raw.output }.check()?;
        Ok(Self {
            main,
            side: raw.side.map(RawTree::check).transpose().key("side")?,
            training: raw.training,
        })
    }

    /// The file's text. Votes are rounded to a tenth of a percent.
    pub fn to_toml(&self) -> String {
        let format = if self.side.is_some() { Kind::Tree.newest_format() } else { 1 };
        let mut text = format!(
            "# A Linguistic Decision Tree. `wilco rules --tree FILE` reads it aloud.\nkind = \"tree\"\nformat = {format}\n\n[training]\n"
        );
        // Writing to a string cannot fail.
        for (key, value) in &self.training {
            let _ = writeln!(text, "{key} = {value}");
        }
        text + &self.main.to_toml("")
            + &self.side.as_ref().map(|it| it.to_toml("side.")).unwrap_or_default()
    }
}

impl RawTree {
    fn check(self) -> Result<Labelled, Flaw> {
        let mut attributes = Vec::new();
        for (i, attribute) in self.attribute.into_iter().enumerate() {
            attributes.push(attribute.check(&attributes).item(i).key("attribute")?);
        }
        let labels = self.output.labels.iter().map(|label| plain(label)).collect();
        Ok(Labelled { tree: self.output.check(attributes).key("output")?, labels })
    }
}

impl Labelled {
    /// Its tables, each name after a prefix.
    fn to_toml(&self, prefix: &str) -> String {
        let list = |numbers: &[f64]| format!("[{}]", numbers.iter().format(", "));
        let mut text = String::new();
        for Variable { name, partition } in self.tree.attributes() {
            let _ = writeln!(
                text,
                "\n[[{prefix}attribute]]\nname = {}",
                toml::Value::from(name.as_str())
            );
            let _ = writeln!(text, "peaks = {}", list(partition.peaks()));
            text.extend(partition.period().map(|period| format!("period = {period}\n")));
        }
        let _ = writeln!(
            text,
            "\n[{prefix}output]\nlabels = {}",
            toml::Value::from(self.labels.clone())
        );
        let _ = writeln!(text, "values = {}", list(self.tree.values()));
        text += "# Each condition names an attribute and one of its peaks. A vote is each label's percentage.\nrules = [\n";
        for rule in self.tree.rules() {
            let vote = list(&rule.vote.iter().map(|p| (p * 1000.0).round() / 10.0).collect_vec());
            let conditions = conditions_text(self.tree.attributes(), &rule.conditions);
            let examples = rounded(rule.examples, 1);
            text +=
                &format!("  {{ if = \"{conditions}\", vote = {vote}, examples = {examples} }},\n");
        }
        text + "]\n"
    }
}

fn conditions_text(attributes: &[Variable], conditions: &[Condition]) -> String {
    let text = |condition: &Condition| {
        let Variable { name, partition } = &attributes[condition.attribute];
        format!("{name} {}", partition.peaks()[condition.element])
    };
    conditions.iter().map(text).join(", ")
}

impl RawAttribute {
    fn check(self, earlier: &[Variable]) -> Result<Variable, Flaw> {
        if earlier.len() == MAX_ATTRIBUTES {
            let cause = format!("a tree has at most {MAX_ATTRIBUTES} attributes");
            return Err(Flaw::new(cause, "remove some"));
        }
        if earlier.iter().any(|other| other.name == self.name) {
            let cause = format!("attribute {} is listed twice", quoted(&self.name));
            return Err(Flaw::new(cause, "remove one").key("name"));
        }
        let partition = Partition::new(self.peaks, self.period).map_err(|error| {
            Flaw::new(error.to_string(), "list the peaks from least to greatest, as in [0, 1, 2]")
                .key("peaks")
        })?;
        Ok(Variable { name: self.name, partition })
    }
}

impl RawOutput {
    fn check(self, attributes: Vec<Variable>) -> Result<Tree, Flaw> {
        let count = self.labels.len();
        if !(2..=MAX_OUTPUT_LABELS).contains(&count) {
            let remedy = format!("give from 2 to {MAX_OUTPUT_LABELS}");
            return Err(Flaw::new(format!("the output has {count} labels"), remedy).key("labels"));
        }
        if self.values.len() != count || Partition::new(self.values.clone(), None).is_err() {
            let cause = "`values` must hold one number for each label";
            return Err(
                Flaw::new(cause, format!("give {count} numbers in rising order")).key("values")
            );
        }
        if self.rules.is_empty() {
            let remedy = "make a tree with `wilco train`";
            return Err(Flaw::new("there are no rules", remedy).key("rules"));
        }
        let rules = check_each(self.rules, |rule| rule.check(&attributes, count)).key("rules")?;
        Tree::from_rules(attributes.clone(), self.values, rules).map_err(|misfit| match misfit {
            Misfit::Clash { rule } => {
                let remedy = "rules that begin alike must go on with the same attribute, each at a different peak";
                Flaw::new("this rule overlaps an earlier one", remedy).item(rule).key("rules")
            }
            Misfit::Gap { rule, conditions } => {
                let cause = format!("no rule covers `{}`", conditions_text(&attributes, &conditions));
                Flaw::new(cause, "add that rule near this one").item(rule).key("rules")
            }
        })
    }
}

impl RawRule {
    fn check(self, attributes: &[Variable], labels: usize) -> Result<Rule, Flaw> {
        let clauses = self.conditions.split(',').filter(|clause| !clause.trim().is_empty());
        let conditions: Vec<_> =
            clauses.map(|clause| condition(clause, attributes)).try_collect()?;
        if conditions.len() > MAX_DEPTH {
            let cause = format!("a rule has at most {MAX_DEPTH} conditions");
            return Err(Flaw::new(cause, "remove some"));
        }
        if self.vote.len() != labels {
            let cause = format!("the vote has {} numbers for {labels} labels", self.vote.len());
            return Err(Flaw::new(cause, "give one for each label"));
        }
        for &share in &self.vote {
            check_range("vote", share, 0.0..=1e9)?;
        }
        if self.vote.iter().all(|&share| share == 0.0) {
            return Err(Flaw::new("the vote is all zeros", "give at least one label a share"));
        }
        let examples = check_range("examples", self.examples, 0.0..=1e15)?;
        Ok(Rule { conditions, vote: Distribution::from_weights(self.vote), examples })
    }
}

fn condition(clause: &str, attributes: &[Variable]) -> Result<Condition, Flaw> {
    let Some((name, peak)) = clause.split_whitespace().collect_tuple() else {
        let remedy = "write an attribute's name and one of its peaks, with a comma before the next";
        return Err(Flaw::new(format!("{} is not a condition", quoted(clause.trim())), remedy));
    };
    let attribute = attributes.iter().position(|known| known.name == name).ok_or_else(|| {
        let remedy = suggest(name, attributes.iter().map(|known| known.name.as_str()));
        Flaw::new(format!("the tree has no attribute {}", quoted(name)), remedy)
    })?;
    let (peaks, value) = (attributes[attribute].partition.peaks(), peak.parse().ok());
    let element = peaks.iter().position(|&known| Some(known) == value).ok_or_else(|| {
        let cause = format!("`{name}` has no peak at {}", quoted(peak));
        Flaw::new(cause, format!("use one of {}", peaks.iter().format(", ")))
    })?;
    Ok(Condition { attribute, element })
}

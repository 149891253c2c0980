//! `wilco rules`.

mod explain;
mod list;
mod measures;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::{import, progress};
use crate::learn::ldt::Rule;
use crate::mission::{self, Draft};
use crate::pilot::Rulebook;
use crate::teach::evaluate::Interpretability;
use crate::world::Turn;

/// The width that text is wrapped to.
const WIDTH: usize = 79;

/// Read a tree: its rules in words, how readable it is, or why it turns as it does.
///
/// It prints the side rules and the turn rules as a card to study. Several rules fire at once, each in
/// the degree that it fits. To have one situation explained, give --explain with a mission, or give
/// --target.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco rules --when \"12 o'clock\" --then left --top 5
  wilco rules --tree paper --measures
  wilco rules --target 0,300 --threat 10,120,65 --threat -90,200,40
  wilco rules --mission five-threats --explain --position 20,80 --heading 350")]
pub struct Args {
    /// A tree file, or a built-in tree's name
    #[arg(long, value_name = "FILE", default_value = "default")]
    tree: PathBuf,
    /// Word distances at this mission's speed, and take from it the situation to explain
    #[arg(long, value_name = "MISSION")]
    mission: Option<PathBuf>,
    /// Print JSON: one object, or one a line for each rule listed
    #[arg(long)]
    json: bool,
    /// Print the paper's interpretability measures
    #[arg(long, conflicts_with_all = ["Filter", "Asked", "mission"])]
    measures: bool,
    #[command(flatten, next_help_heading = "Listing")]
    filter: list::Filter,
    #[command(flatten, next_help_heading = "Explaining")]
    asked: explain::Asked,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let rulebook = Rulebook::load(&args.tree)?;
    let mut draft = Draft::default();
    if let Some(path) = &args.mission {
        let opened = mission::open(std::slice::from_ref(path), &Default::default())?;
        import::tell(&opened)?;
        draft = Draft::clone(&opened.mission);
    }
    let mut stdout = BufWriter::new(io::stdout().lock());
    if args.measures {
        let measures = Interpretability::of(&rulebook, 1, &progress::bar("", 0))?;
        let text =
            if args.json { serde_json::to_string(&measures)? } else { measures::text(&measures) };
        writeln!(stdout, "{text}")?;
    } else if let Some(mission) = args.asked.mission(&draft)? {
        explain::write(&rulebook, &mission, args.json, &mut stdout)?;
    } else {
        args.filter.write(&rulebook, &draft.aircraft, args.json, &mut stdout)?;
    }
    Ok(stdout.flush()?)
}

fn usage(cause: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{cause}\n")).into()
}

/// A rule in words.
#[derive(Serialize)]
struct Worded<'a> {
    when: Vec<String>,
    then: &'a str,
    /// What a turn rule gives by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn_deg: Option<Turn>,
    /// Each turn label's share, from left to right.
    vote: Vec<Share<'a>>,
    examples: f64,
}

#[derive(Serialize)]
struct Share<'a> {
    label: &'a str,
    share: f64,
}

impl<'a> Worded<'a> {
    fn new(labels: &'a [String], rule: &Rule, when: Vec<String>, turn: Option<Turn>) -> Self {
        let uniform = rule.vote.iter().all_equal();
        Self {
            when,
            turn_deg: turn.filter(|_| !uniform),
            then: if uniform { "no preference" } else { &labels[rule.vote.most_probable()] },
            vote: labels
                .iter()
                .zip(rule.vote.iter())
                .map(|(label, &share)| Share { label, share })
                .collect(),
            examples: rule.examples,
        }
    }

    fn conclusion(&self) -> String {
        let share = self.vote.iter().map(|it| it.share).fold(0.0, f64::max);
        self.turn_deg.map_or_else(
            || format!("{} ({:.0}%)", self.then, 100.0 * share),
            |turn| turn.to_string(),
        )
    }

    /// What follows its heading: the data behind it, then its conditions, conclusion and vote.
    fn text(&self) -> String {
        let thin = if self.examples < crate::pilot::THIN_EXAMPLES { ", little data" } else { "" };
        let when = if self.when.is_empty() { "always".into() } else { self.when.join("\n  AND  ") };
        let vote = vote_words(self.vote.iter().map(|vote| (vote.label, vote.share)), "       ");
        format!(
            "{:.1} examples{thin}\n  IF   {when}\n  THEN {}\n{vote}",
            self.examples,
            self.conclusion()
        )
    }
}

/// The labels that have any share, wrapped between labels.
fn vote_words<'a>(vote: impl Iterator<Item = (&'a str, f64)>, indent: &str) -> String {
    let shares = vote
        .filter(|(_, share)| *share >= 0.005)
        .map(|(label, share)| format!("{label} {share:.2}"));
    let joined = shares.map(|words| words.replace(' ', "\u{a0}")).join(", ");
    let options = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
    textwrap::fill(&joined, options).replace('\u{a0}', " ")
}

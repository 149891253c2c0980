//! `wilco train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;

use super::out::Out;
use super::progress;
use crate::input::{SourceText, count, plain};
use crate::learn::ldt::MAX_DEPTH;
use crate::teach::{LabelStore, MAX_TABLE_BYTES, Preset, Recipe, Trainer, read_examples};

/// Make side rules and turn rules by cloning the MILP planner.
///
/// The MILP labels seeded fields on all cores, then the states that the tree itself reaches. Each
/// label is saved as it is made, so running an interrupted command again carries on from there.
/// With no options but --out, it rebuilds the built-in tree.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco train --out quick.toml --fields 50 --rounds 1")]
pub struct Args {
    #[command(flatten)]
    out: Out,
    /// The attributes, the teacher and the defaults of the options below.
    #[arg(long, value_enum, default_value_t)]
    preset: Preset,
    /// The seed of the fields.
    #[arg(long)]
    seed: Option<u32>,
    /// Fields flown in each round.
    #[arg(long, value_name = "N", value_parser = between(1, 100_000))]
    fields: Option<usize>,
    /// Rounds flown by the tree, after the MILP's own.
    #[arg(long, value_name = "N", value_parser = between(0, 100))]
    rounds: Option<usize>,
    /// The most conditions in a rule.
    #[arg(long, value_name = "N", value_parser = between(1, MAX_DEPTH as u64))]
    depth: Option<usize>,
    /// The most turn rules.
    #[arg(long, value_name = "N", value_parser = between(1, 300_000))]
    max_rules: Option<usize>,
    /// Learn from this CSV table of examples; from it alone, unless --fields is given. May be repeated.
    #[arg(long, value_name = "FILE")]
    examples: Vec<PathBuf>,
    /// The CSV table in which labels are saved [default: NAME.labels.csv beside the tree]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", value_parser = between(1, 1024))]
    threads: Option<usize>,
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    (least..=most).into()
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let recipe = args.recipe()?;
    let columns = recipe.columns();
    let mut given = Vec::new();
    for path in &args.examples {
        given.extend(read_examples(&SourceText::read(path, MAX_TABLE_BYTES)?, &columns)?);
    }
    let tree = args.out.out.as_deref().unwrap_or(Path::new("tree"));
    let labels = args.labels.clone().unwrap_or_else(|| tree.with_extension("labels.csv"));
    let store = (recipe.fields > 0).then(|| LabelStore::open(&labels, &columns)).transpose()?;
    let labels = plain(&labels.display().to_string());
    if let Some(known) = store.as_ref().map(LabelStore::count).filter(|&known| known > 0) {
        writeln!(io::stderr(), "Carrying on from {} in {labels}", count(known, "label"))?;
    }

    let bar = progress::bar("Labelling", recipe.fields * (recipe.rounds + 1));
    let progress = |round: usize| {
        bar.set_message(format!("Labelling, round {} of {}", round + 1, recipe.rounds + 1));
        bar.inc(1);
    };
    let trainer = Trainer { recipe: &recipe, store: store.as_ref(), progress: &progress };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0)).build()?;
    let training = pool.install(|| trainer.train(given))?;
    bar.finish_and_clear();

    args.out.write(|to| to.write_all(training.rulebook.text().as_bytes()))?;
    let (rules, examples) = (training.rulebook.tree().rules().len(), training.examples.len());
    let has_sides = training.examples.iter().any(|it| it.side.is_some());
    let sides =
        has_sides.then(|| count(training.rulebook.side_rules().tree().rules().len(), "side rule"));
    let sides = sides.map(|words| format!(" and {words}")).unwrap_or_default();
    let saved = store.map(|_| format!(", saved in {labels}")).unwrap_or_default();
    Ok(writeln!(
        io::stderr(),
        "Made {}{sides} from {}{saved}",
        count(rules, "turn rule"),
        count(examples, "example")
    )?)
}

impl Args {
    fn recipe(&self) -> anyhow::Result<Recipe> {
        let mut recipe = Recipe::of(self.preset)?;
        recipe.seed = self.seed.unwrap_or(recipe.seed);
        recipe.fields =
            self.fields.unwrap_or(if self.examples.is_empty() { recipe.fields } else { 0 });
        recipe.rounds = if recipe.fields == 0 { 0 } else { self.rounds.unwrap_or(recipe.rounds) };
        recipe.growth.depth = self.depth.unwrap_or(recipe.growth.depth);
        recipe.growth.max_rules = self.max_rules.unwrap_or(recipe.growth.max_rules);
        Ok(recipe)
    }
}

//! `wilco evaluate`.

mod cells;
mod data;
mod plot;
mod text;

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::out::Out;
use super::{import, progress};
use crate::input::plain;
use crate::mission;
use crate::pilot::{PilotKind, Rulebook};
use crate::teach::evaluate::{
    Contest, Entrant, Experiment, Fields, Figure, Group, Laboratory, Meter,
};

/// Compare pilots and trees, or run the paper's experiments.
///
/// Every pilot flies with every tree, on the missions given or else on seeded fields that training
/// never meets. The MILP flies them too, as the cost to beat.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco evaluate --fields 10
  wilco evaluate wall patrol --pilot default,lookahead --tree default --tree paper
  wilco evaluate --experiment centre-line --fields 10")]
pub struct Args {
    /// Mission files, ground-station plans or built-in missions' names, each flown on its own
    #[arg(value_name = "MISSION", conflicts_with_all = ["family", "fields", "seed"])]
    missions: Vec<PathBuf>,
    /// The pilots to compare
    #[arg(long, value_enum, value_delimiter = ',', default_value = "default,rules,milp")]
    pilot: Vec<PilotKind>,
    /// A tree file, or a built-in tree's name. May be repeated
    #[arg(long, value_name = "FILE", default_value = "default")]
    tree: Vec<PathBuf>,
    /// The kinds of seeded field [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    family: Vec<Fields>,
    /// Seeded fields of each kind
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    fields: u32,
    /// The seed of the fields
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// A row for each flight, rather than for each kind of field
    #[arg(long)]
    each: bool,
    /// Run these of the paper's experiments, or all if none is named. --tree is shown as Wilco's
    #[arg(long, value_enum, value_name = "NAME", value_delimiter = ',', num_args = 0.., conflicts_with_all = ["missions", "pilot", "family", "each"])]
    experiment: Option<Vec<Experiment>>,
    /// Print one JSON object for each table, one a line
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    out: Out,
}

impl Meter for ProgressBar {
    fn begin(&self, stage: &str, items: usize) {
        self.reset();
        self.set_length(items as u64);
        self.set_message(stage.to_owned());
    }

    fn tick(&self) {
        self.inc(1);
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let figures = match &args.experiment {
        Some(named) => experiments(&args, &or_all(named))?,
        None => vec![compare(&args)?],
    };
    args.out.write(|to| match (args.json, args.csv) {
        (true, _) => data::json(&figures, to),
        (_, true) => data::csv(&figures, to),
        _ => write!(to, "{}", figures.iter().map(text::page).format("\n")),
    })
}

/// The choices named, each once, or all of them if none was.
fn or_all<T: ValueEnum + Copy + Eq + std::hash::Hash>(named: &[T]) -> Vec<T> {
    if named.is_empty() { T::value_variants() } else { named }.iter().copied().unique().collect()
}

fn compare(args: &Args) -> anyhow::Result<Figure> {
    let mut entrants = Vec::new();
    for (place, path) in args.tree.iter().unique().enumerate() {
        let (tree, name) = (Rulebook::load(path)?, short_name(path, &args.tree));
        // The MILP flies the same whatever the tree.
        let pilots = args.pilot.iter().filter(|&&pilot| place == 0 || pilot != PilotKind::Milp);
        let entrant = |&pilot| Entrant { pilot, tree_name: name.clone(), tree: tree.clone() };
        entrants.extend(pilots.map(entrant));
    }
    let mut groups = Vec::new();
    for path in &args.missions {
        let opened = mission::open(std::slice::from_ref(path), &Default::default())?;
        import::tell(&opened)?;
        groups
            .push(Group { name: short_name(path, &args.missions), missions: vec![opened.mission] });
    }
    if groups.is_empty() {
        let group = |family: Fields| family.group(args.seed.into(), args.fields as usize);
        groups = or_all(&args.family).into_iter().map(group).try_collect()?;
    }
    let contest = Contest::fly(&groups, &entrants, &progress::bar("", 0))?;
    Ok(if args.each { contest.by_mission() } else { contest.by_group() })
}

/// A file's name without its folder and ending, unless another file would then have the same name.
fn short_name(path: &Path, all: &[PathBuf]) -> String {
    let clash = all.iter().any(|other| other != path && other.file_stem() == path.file_stem());
    plain(&path.file_stem().filter(|_| !clash).unwrap_or(path.as_os_str()).to_string_lossy())
}

fn experiments(args: &Args, experiments: &[Experiment]) -> anyhow::Result<Vec<Figure>> {
    let [tree] = &args.tree[..] else {
        let cause = "--experiment takes one --tree; compare several without it\n";
        return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, cause).into());
    };
    let (began, bar) = (Instant::now(), progress::bar("", 0));
    let stopwatch = move || began.elapsed();
    let mut laboratory = Laboratory::new(&stopwatch, &bar)?;
    (laboratory.seed, laboratory.fields) = (args.seed, args.fields as usize);
    laboratory.wilco_tree = Rulebook::load(tree)?;
    Ok(experiments.iter().map(|&experiment| laboratory.run(experiment)).try_collect()?)
}

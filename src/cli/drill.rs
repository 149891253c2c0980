//! `wilco drill`.

use std::path::PathBuf;

use super::out::Out;
use crate::mission::Mode;
use crate::pilot::Rulebook;
use crate::training::course::{CALLSIGNS, Difficulty, generate, in_company};

/// Write a fresh drill: a mission in which some of the advice is wrong.
///
/// Each drill is flown before it is written, to make sure that every fault misleads an operator who
/// accepts everything, and that one who catches them all gets through cleanly. The file shows where
/// the faults are, so trainees should fly it unread.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco drill --difficulty hard --seed 7 --out drill.toml")]
pub struct Args {
    /// How hard it is
    #[arg(long, value_enum, default_value_t)]
    difficulty: Difficulty,
    /// How many aircraft there are to supervise
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=CALLSIGNS.len() as i64))]
    aircraft: u8,
    /// The same seed gives the same drill [default: a new one, which is shown in the drill's name]
    #[arg(long)]
    seed: Option<u32>,
    /// Who has authority over the turns: consent or exception
    #[arg(long, value_name = "MODE", default_value = "consent", value_parser = asking_mode)]
    mode: Mode,
    /// The tree that it will be flown with: a file, or a built-in tree's name
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    #[command(flatten)]
    out: Out,
}

fn asking_mode(word: &str) -> Result<Mode, &'static str> {
    let mut modes = [Mode::Consent, Mode::Exception].into_iter();
    modes.find(|mode| mode.name() == word).ok_or("a drill's mode is consent or exception")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.out.check()?;
    let rulebook = args.tree.map_or_else(Rulebook::builtin, Rulebook::load)?;
    let seed = args.seed.unwrap_or_else(|| rand::random_range(0..1_000_000));
    let drill = generate(args.difficulty, args.mode, seed.into(), &rulebook)?;
    let drill = match args.aircraft {
        1 => drill,
        size => in_company(&drill, size.into(), &rulebook)?,
    };
    args.out.write_text(&drill.to_toml())
}

//! The flags that every command which flies a mission shares.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crate::autopilot::CloneFile;
use crate::cli::import::Loading;
use crate::input::{Flaw, Problem};
use crate::mission::{Airframe, Mission, Mode};
use crate::pilot::{PilotKind, Rulebook};
use crate::session::Setup;
use crate::world::Pass;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Flags {
    /// Who has authority over the turns [default: the mission's mode, but auto for `wilco fly`]
    #[arg(long, value_enum)]
    pub mode: Option<Mode>,
    /// Which pilot advises
    #[arg(long, value_enum, default_value_t)]
    pub pilot: PilotKind,
    /// A tree file, or a built-in tree's name
    #[arg(long, value_name = "FILE")]
    pub tree: Option<PathBuf>,
    /// Go to one side of a threat or zone, such as "SAM 1=left". It may be given several times
    #[arg(long = "pass", value_name = "NAME=SIDE", value_parser = pass)]
    pub passes: Vec<Pass>,
    /// The seed of noise, faults and turbulence, in place of the mission's
    #[arg(long)]
    pub seed: Option<u64>,
    /// What flies the turns, in place of the mission's choice
    #[arg(long, value_enum)]
    pub airframe: Option<Airframe>,
    /// Fly the F-16 airframe with this clone, in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "airframe")]
    pub autopilot: Option<PathBuf>,
    #[command(flatten)]
    pub loading: Loading,
}

fn pass(text: &str) -> Result<Pass, &'static str> {
    let wrong = "give a name and a side, such as \"SAM 1=left\"";
    let (name, side) = text.rsplit_once('=').ok_or(wrong)?;
    Ok(Pass { name: name.trim().into(), side: side.trim().parse().or(Err(wrong))? })
}

impl Flags {
    /// A mission with these flags' choices in place of its own.
    pub fn apply(&self, mission: &Mission) -> Result<Arc<Mission>, Flaw> {
        let edited = mission.edited(|draft| {
            self.mode.into_iter().for_each(|mode| draft.set_mode(mode));
            draft.passes.extend(self.passes.iter().cloned());
            draft.seed = self.seed.unwrap_or(draft.seed);
            let implied = self.autopilot.as_ref().map(|_| Airframe::F16);
            draft.airframe = self.airframe.or(implied).unwrap_or(draft.airframe);
        });
        edited.map(Arc::new)
    }

    /// The chosen pilot and tree, in full detail and timed by the real clock.
    pub fn setup(&self) -> Result<Setup, Problem> {
        let rulebook = self.tree.as_ref().map_or_else(Rulebook::builtin, Rulebook::load)?;
        let autopilot = self.autopilot.as_ref().map(CloneFile::load).transpose()?;
        let began = Instant::now();
        let stopwatch = Arc::new(move || began.elapsed());
        Ok(Setup { pilot: self.pilot, autopilot, stopwatch, ..Setup::new(rulebook) })
    }
}

//! What `review`, `report` and `export` share for a telemetry log.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::import::Loading;
use crate::input::{Problem, plain};
use crate::log::Source;
use crate::log::telemetry::Transcript;
use crate::mission::Overrides;
use crate::pilot::Rulebook;
use crate::session::Setup;
use crate::vehicle::link::Tlog;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "For a .tlog")]
pub struct TlogFlags {
    /// Show what Wilco would have advised at each turn point
    #[arg(long)]
    pub advice: bool,
    #[command(flatten)]
    loading: Loading,
}

impl TlogFlags {
    pub fn open(
        &self,
        log: &Path,
        files: &[PathBuf],
        progress: &dyn Fn(u64),
    ) -> Result<Transcript, Problem> {
        Transcript::open(log, files, &self.loading.overrides(), progress)
    }

    /// Refuses what has a meaning only with a telemetry log, where there is none.
    pub fn check_unused(&self, files: &[PathBuf]) -> Result<(), clap::Error> {
        if files.is_empty() && !self.advice && self.loading.overrides() == Overrides::default() {
            return Ok(());
        }
        let message = "plan and zone files, --advice and the flags that go with them are for a .tlog; \
                       Wilco's own log holds its mission and its advice\n";
        Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message))
    }

    /// A log of either kind. What is doubtful in a telemetry log is said on stderr, and handed back.
    pub fn source(
        &self,
        log: &Path,
        files: &[PathBuf],
        tree: Option<&PathBuf>,
    ) -> anyhow::Result<(Source, Vec<String>)> {
        if !Tlog::is_at(log) {
            log.exists().then(|| self.check_unused(files)).transpose()?;
            return Ok((log.into(), Vec::new()));
        }
        let setup = Setup::new(tree.map_or_else(Rulebook::builtin, Rulebook::load)?);
        let transcript = self.open(log, files, &|_| {})?;
        let (name, warnings) = (plain(&log.to_string_lossy()), transcript.tlog.warnings.clone());
        let mut stderr = io::stderr().lock();
        transcript.notes.iter().try_for_each(|note| writeln!(stderr, "note: {}", plain(note)))?;
        warnings.iter().try_for_each(|it| writeln!(stderr, "warning: {name}: {it}"))?;
        Ok((transcript.into_source(setup, self.advice)?, warnings))
    }
}

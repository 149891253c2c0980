//! Flying a session through a telemetry log.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use crate::input::{Problem, plain};
use crate::log::format::stored_event;
use crate::log::{Header, Source};
use crate::mission::{Mission, Overrides};
use crate::session::{Flight, Session, Setup, Stamped};
use crate::vehicle::link::{Recorded, Tlog};

/// The endings of the files that go with a log of their name. No export has one of them.
const BESIDE: [&str; 5] = ["toml", "plan", "waypoints", "fen", "poly"];

/// A telemetry log, with the mission that it is held against.
pub struct Transcript {
    pub path: PathBuf,
    pub tlog: Tlog,
    pub mission: Arc<Mission>,
    /// Sentences on where the route and the zones came from.
    pub notes: Vec<String>,
}

impl Transcript {
    /// With the route and zones in some files or, with none, in those beside it that have its name.
    /// What they lack is taken from the log.
    pub fn open(
        path: &Path,
        files: &[PathBuf],
        overrides: &Overrides,
        progress: &dyn Fn(u64),
    ) -> Result<Self, Problem> {
        let tlog = Tlog::read(path, progress)?;
        let beside = BESIDE.iter().map(|ending| path.with_extension(ending));
        let beside =
            beside.filter(|it| files.is_empty() && it.is_file() && it != path).collect_vec();
        let opened = tlog.survey.mission(&[files, &beside].concat(), overrides)?;
        let found =
            beside.iter().map(|it| format!("{} is read with it.", plain(&it.to_string_lossy())));
        let notes = found.chain(opened.notes).collect();
        Ok(Self { path: path.into(), tlog, mission: opened.mission.into(), notes })
    }

    /// Gives each event to `visit`, and then the flight at its end.
    pub fn fly(
        self,
        setup: Setup,
        is_advised: bool,
        mut visit: impl FnMut(&Stamped),
    ) -> Result<Flight, Problem> {
        let vehicle = Recorded::new(self.tlog, &self.mission, is_advised);
        let mut session = Session::watching(self.mission, setup, Box::new(vehicle))?;
        loop {
            session.take_events().iter().for_each(&mut visit);
            if !session.is_airborne() {
                return Ok(session.flight().clone());
            }
            session.advance(Duration::ZERO);
        }
    }

    /// As a flight log in memory, for review or export.
    pub fn into_source(self, setup: Setup, is_advised: bool) -> Result<Source, Problem> {
        let mut header = Header::new(self.tlog.started.fixed_offset(), self.tlog.vehicle_name());
        header.mission.clone_from(&self.mission.name);
        let (path, mut lines) = (self.path.clone(), Vec::new());
        add_line(&mut lines, &header);
        self.fly(setup, is_advised, |stamped| add_line(&mut lines, &stored_event(stamped)))?;
        Ok(Source { path, lines: Some(lines.into()) })
    }
}

fn add_line(lines: &mut Vec<u8>, line: &impl Serialize) {
    // Nothing in an event can fail to serialise, and a vector takes every byte.
    let _ = serde_json::to_writer(&mut *lines, line);
    lines.push(b'\n');
}

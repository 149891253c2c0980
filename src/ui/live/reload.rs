//! Reads the mission and the tree again when their files are saved. A broken save changes nothing.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use crate::input::Problem;
use crate::log::Recording;
use crate::mission::{Mission, threat_list_of};
use crate::pilot::Rulebook;
use crate::session::Command;
use crate::supervise::{AircraftCommand, Concern, News};
use crate::ui::{Waker, Watch, Worker};

/// Reads a mission as the command line would have it, flags and all.
pub type MissionLoader = Arc<dyn Fn() -> Result<Arc<Mission>, Problem> + Send + Sync>;

/// The files that a flight came from.
#[derive(Clone, Default)]
pub struct Sources {
    /// The mission's files, and how to read them.
    pub mission: Option<(Vec<PathBuf>, MissionLoader)>,
    pub tree: Option<PathBuf>,
}

type Loaded = (Option<Result<Arc<Mission>, Problem>>, Option<Result<Arc<Rulebook>, Problem>>);

/// Watches the sources, and reads them off the screen's thread.
pub struct Reloader {
    sources: Sources,
    watch: Option<Watch>,
    worker: Worker<(Vec<PathBuf>, Loaded)>,
    /// A notice still to be given.
    unwatched: Option<News>,
}

impl Reloader {
    pub fn new(sources: Sources, waker: Waker) -> Self {
        let missions = sources.mission.iter().flat_map(|(paths, _)| paths);
        let paths: Vec<_> = missions.chain(&sources.tree).collect();
        let watch = (!paths.is_empty()).then(|| Watch::new(paths, waker.clone())).transpose();
        let unwatched = (watch.as_ref().err()).map(|error| News::Unwatched(error.to_string()));
        let (watch, worker) = (watch.ok().flatten(), Worker::new(waker));
        Self { sources, watch, worker, unwatched }
    }

    /// Starts reading, and says whether there is anything to read.
    pub fn reload(&mut self) -> bool {
        let Sources { mission, tree } = self.sources.clone();
        let any = mission.is_some() || tree.is_some();
        self.worker.start(move |_| {
            let paths = mission.iter().flat_map(|(paths, _)| paths);
            let lists = paths.clone().filter_map(|path| threat_list_of(path));
            let paths = paths.chain(&tree).cloned().chain(lists).unique().collect();
            (paths, (mission.map(|(_, load)| load()), tree.map(Rulebook::load)))
        });
        any
    }

    /// Hands the flight whatever has been read.
    pub fn deliver(&mut self, recording: &mut Recording) {
        let (announce, retract) = (AircraftCommand::Announce, AircraftCommand::Retract);
        if let Some(news) = self.unwatched.take() {
            recording.command(Command::Aircraft(announce(news)));
        }
        if self.watch.as_ref().is_some_and(Watch::changed) {
            self.reload();
        }
        let Some((paths, (mission, tree))) = self.worker.result() else { return };
        if let Some(watch) = &self.watch {
            watch.set_paths(paths);
        }
        // An error stands until the next reading, and news of an earlier save must not stand beside one.
        for alert in recording.flight().selected().alerts.clone() {
            let Concern::News(news) = alert.concern else { continue };
            if match news {
                News::MissionReloaded { .. } => matches!(mission, Some(Err(_))),
                News::TreeReloaded => matches!(tree, Some(Err(_))),
                _ => matches!(news, News::NotReloaded(_)),
            } {
                recording.command(Command::Aircraft(retract(news)));
            }
        }
        let mission = mission.map(|read| read.map(|m| recording.command(Command::Replace(m))));
        let tree = tree.map(|read| read.map(|tree| recording.replace_tree(tree)));
        for problem in [mission, tree].into_iter().flatten().filter_map(Result::err) {
            recording.command(Command::Aircraft(announce(News::NotReloaded(problem.one_line()))));
        }
    }
}

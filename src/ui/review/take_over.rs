//! Flying on from a moment of a log, into a new one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::parts::caption::Caption;
use super::{Error, Focus, Motion, Review};
use crate::input::{Problem, plain};
use crate::log::{Header, Recording, user_name};
use crate::pilot::Rulebook;
use crate::session::Setup;
use crate::ui::Terminal;
use crate::ui::course::{Attended, Ending};
use crate::ui::live::Live;

/// How a take-over is flown.
#[derive(Clone, Debug, Default)]
pub struct TakeOver {
    /// A tree to use in place of the flight's own.
    pub tree: Option<Arc<Rulebook>>,
    /// The new log, or a folder for it, in place of the user's data folder.
    pub log: Option<PathBuf>,
}

impl Review {
    pub(super) fn offer_take_over(&mut self) {
        if self.take_over.is_none() {
            self.say("To take over, open this log with `wilco review`.");
        } else if self.flight.outcome.is_some_and(|outcome| !outcome.can_resume()) {
            self.say("The flight is over here: go back to take over.");
        } else {
            (self.focus, self.motion) = (Focus::TakeOver, Motion::Paused);
        }
    }

    /// Flies the console from the moment shown, and debriefs that flight unless it was quit.
    pub(super) fn fly_on(
        &mut self,
        terminal: &mut Terminal,
        flown: &mut Vec<PathBuf>,
    ) -> Result<(), Error> {
        let choices = self.take_over.clone().unwrap_or_default();
        let mut live = match self.recording(&choices) {
            Ok(recording) => {
                Attended::new(Live::new(recording, terminal.waker()), Vec::new(), terminal.waker())
            }
            Err(problem) => {
                self.said = Some(Caption::trouble(problem.one_line()));
                return Ok(());
            }
        };
        let path = live.log_path().to_owned();
        flown.push(path.clone());
        // A named file serves once. Later take-overs go beside it.
        let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(".".as_ref());
        let choices = TakeOver { log: Some(folder.to_owned()), ..choices };
        self.take_over = Some(choices.clone());
        let ending = live.fly(terminal)?;
        drop(live);
        if matches!(ending, Ending::Finished) {
            Self::open(&path, terminal.waker())?
                .closing()
                .with_take_over(choices)
                .run(terminal, flown)?;
        }
        self.say(format!(
            "Back in the first flight. Yours is in {}",
            plain(&path.to_string_lossy())
        ));
        Ok(())
    }

    fn recording(&self, choices: &TakeOver) -> Result<Recording, Problem> {
        let log = &self.dossier.log;
        let setup = log.setup(&self.flight, choices.tree.clone())?;
        let began = Instant::now();
        let setup = Setup { stopwatch: Arc::new(move || began.elapsed()), ..setup };
        let header = Header::new(chrono::Local::now().fixed_offset(), user_name());
        Recording::take_over(log, self.moment, setup, header, choices.log.as_deref())
    }
}

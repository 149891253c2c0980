//! A flight and its log together: nothing is shown until it is written.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::writer::still_in_progress;
use super::{Header, Log, Moment, Writer, is_live};
use crate::input::Problem;
use crate::pilot::Rulebook;
use crate::sortie::{Command, Picture, Setup, Sortie};

/// A [`Sortie`] whose picture never runs ahead of its log.
///
/// If a write fails, the flight pauses on the last picture that is wholly in the log, and every
/// later call tries again. Dropping it, as a panic does, records an interruption.
pub struct Recording {
    sortie: Sortie,
    writer: Writer,
    stalled: Option<(Picture, Problem)>,
}

impl Recording {
    /// Begins a new log for a new flight. See [`Writer::create`] for where.
    pub fn begin(sortie: Sortie, header: Header, named: Option<&Path>) -> Result<Self, Problem> {
        let writer = Writer::create(&sortie, header, named)?;
        Self::new(sortie, writer)
    }

    /// Goes on, paused, with a flight that was interrupted or quit, adding to its own log.
    pub fn resume(log: &Log, setup: Setup) -> Result<Self, Problem> {
        check_unfinished(log, log.last())?;
        Self::reopen(log, setup)
    }

    /// The same, but a flight that is over is reopened too, for the questions that follow it.
    pub fn reopen(log: &Log, setup: Setup) -> Result<Self, Problem> {
        if is_live(log.path()) {
            return Err(still_in_progress(log.path()));
        }
        let sortie = Sortie::resume(log.last().clone(), None, setup)?;
        let (length, in_line) = log.appendable()?;
        Self::new(sortie, Writer::reopen(log.path(), length, in_line)?)
    }

    /// Flies on, paused, from any moment of a log into a new one that begins with a copy of its past.
    pub fn take_over(
        log: &Log,
        moment: Moment,
        setup: Setup,
        mut header: Header,
        named: Option<&Path>,
    ) -> Result<Self, Problem> {
        let picture = log.picture(moment)?;
        check_unfinished(log, &picture)?;
        let sortie = Sortie::resume(picture, Some(header.operator.clone()), setup)?;
        header.taken_over_from = log.path().file_name().map(|name| name.to_string_lossy().into());
        let mut writer = Writer::create(&sortie, header, named)?;
        log.with_lines_through(moment.record, |lines| writer.copy(lines))??;
        Self::new(sortie, writer)
    }

    fn new(mut sortie: Sortie, mut writer: Writer) -> Result<Self, Problem> {
        writer.record(&mut sortie)?;
        Ok(Self { sortie, writer, stalled: None })
    }

    /// What may be shown.
    pub fn picture(&self) -> &Picture {
        self.stalled.as_ref().map_or(self.sortie.picture(), |(picture, _)| picture)
    }

    /// Why the log cannot be written, while it cannot.
    pub fn trouble(&self) -> Option<&Problem> {
        self.stalled.as_ref().map(|(_, problem)| problem)
    }

    /// Where the log is.
    pub fn path(&self) -> &Path {
        self.writer.path()
    }

    /// See [`Sortie::advance`].
    pub fn advance(&mut self, wall: Duration) {
        self.recorded(|sortie| sortie.advance(wall));
    }

    /// See [`Sortie::command`]. While the log cannot be written, the aircraft cannot be flown.
    pub fn command(&mut self, command: Command) {
        use Command::{Accept, Mode, Reject, Run, Steer, Step, TakeMilp};
        if self.stalled.is_some() {
            self.recorded(|_| {});
        }
        let flies = matches!(
            command,
            Run | Step | Accept(_) | Reject(_) | TakeMilp(_) | Steer(_) | Mode(_)
        );
        if self.stalled.is_none() || !flies {
            self.recorded(|sortie| sortie.command(command));
        }
    }

    /// See [`Sortie::replace_tree`].
    pub fn replace_tree(&mut self, rulebook: Arc<Rulebook>) {
        self.recorded(|sortie| sortie.replace_tree(rulebook));
    }

    fn recorded(&mut self, change: impl FnOnce(&mut Sortie)) {
        let mut shown = self.picture().clone();
        change(&mut self.sortie);
        self.stalled = self.writer.record(&mut self.sortie).err().map(|problem| {
            self.sortie.command(Command::Pause);
            shown.running = false;
            // The operator can always leave.
            shown.outcome = self.sortie.picture().outcome.filter(|outcome| outcome.can_resume());
            (shown, problem)
        });
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.command(Command::Interrupt);
        // There is nobody left to tell of a failure.
        let _ = self.writer.sync();
    }
}

fn check_unfinished(log: &Log, picture: &Picture) -> Result<(), Problem> {
    match picture.outcome {
        Some(outcome) if !outcome.can_resume() => Err(Problem::new(
            log.path().to_string_lossy(),
            format!("this flight is over ({outcome})"),
            "open it with `wilco review`, and take over from an earlier moment",
        )),
        _ => Ok(()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::File;

    use super::*;
    use crate::sortie::{Level, Outcome};

    #[test]
    fn a_full_disk_pauses_the_flight_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mission = crate::mission::load("centre-line").unwrap();
        let mission = mission.edited(|draft| draft.mode = crate::mission::Mode::Auto).unwrap();
        let sortie = Sortie::new(mission.into(), Setup::new(Rulebook::builtin().unwrap())).unwrap();
        let header = Header::new(Default::default(), "trainee");
        let mut flight = Recording::begin(sortie, header, Some(folder.path())).unwrap();
        flight.command(Command::Run);
        flight.advance(Duration::from_secs(1));
        let on_screen = flight.picture().proposal.clone();

        let disk = flight.writer.divert(File::options().write(true).open("/dev/full").unwrap());
        flight.advance(Duration::from_secs(10));
        flight.command(Command::Notice(Level::Advisory, "kept".into()));
        flight.command(Command::Run);
        flight.advance(Duration::from_secs(10));
        assert_eq!(flight.trouble().unwrap().remedy, "free some space");
        assert!(!flight.picture().running);
        assert_eq!(flight.picture().proposal, on_screen, "nothing unwritten is shown");

        flight.writer.divert(disk);
        flight.command(Command::Run);
        assert!(flight.trouble().is_none() && flight.picture().running);
        assert!(flight.picture().alerts.iter().any(|alert| alert.subject == "kept"));
        for _ in 0..200 {
            flight.advance(Duration::from_secs(1));
        }
        assert_eq!(flight.picture().outcome, Some(Outcome::Arrived));
        let log = Log::open(flight.path()).unwrap();
        assert_eq!(log.health().warnings(), [""; 0]);
        assert_eq!(log.last().tally(), flight.picture().tally());
    }
}

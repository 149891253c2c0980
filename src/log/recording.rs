//! A flight and its log together: nothing is shown until it is written.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::writer::still_in_progress;
use super::{FORMAT, Header, Log, Moment, Writer, is_live};
use crate::input::Problem;
use crate::pilot::Rulebook;
use crate::session::{ClockCommand, Command, Flight, Preview, Session, Setup};
use crate::supervise::{Order, Refusal};

/// A [`Session`] whose picture never runs ahead of its log.
///
/// If a write fails, the flight pauses on the last picture that is wholly in the log, and every
/// later call tries again. Dropping it, as a panic does, records an interruption.
pub struct Recording {
    session: Session,
    writer: Writer,
    stalled: Option<(Flight, Problem)>,
}

impl Recording {
    /// Begins a new log for a new flight. See [`Writer::create`] for where.
    pub fn begin(session: Session, header: Header, named: Option<&Path>) -> Result<Self, Problem> {
        let writer = Writer::create(&session, header, named)?;
        Self::new(session, writer)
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
        let setup = Setup { locks: log.header().locks(), ..setup };
        let session = Session::resume(log.last().clone(), None, setup)?;
        let (length, in_line) = log.appendable()?;
        let writer = match log.header() {
            old if old.format < FORMAT => {
                log.with_lines(length, |lines| Writer::upgrade(old, log.path(), lines))??
            }
            _ => Writer::reopen(log.path(), length, in_line)?,
        };
        Self::new(session, writer)
    }

    /// Flies on, paused, from any moment of a log into a new one that begins with a copy of its past.
    pub fn take_over(
        log: &Log,
        moment: Moment,
        setup: Setup,
        mut header: Header,
        named: Option<&Path>,
    ) -> Result<Self, Problem> {
        let picture = log.flight(moment)?;
        check_unfinished(log, &picture)?;
        let session = Session::resume(picture, Some(header.operator.clone()), setup)?;
        header.taken_over_from = log.path().file_name().map(|name| name.to_string_lossy().into());
        let mut writer = Writer::create(&session, header, named)?;
        log.with_lines(log.end_of(moment), |lines| writer.copy(lines, log.header().format))??;
        Self::new(session, writer)
    }

    fn new(mut session: Session, mut writer: Writer) -> Result<Self, Problem> {
        writer.record(&mut session)?;
        Ok(Self { session, writer, stalled: None })
    }

    /// What may be shown.
    pub fn flight(&self) -> &Flight {
        self.stalled.as_ref().map_or(self.session.flight(), |(picture, _)| picture)
    }

    /// What would follow from an order.
    pub fn preview(&self, order: &Order) -> Result<Preview, Refusal> {
        self.session.preview(order)
    }

    pub fn setup(&self) -> &Setup {
        self.session.setup()
    }

    /// Why the log cannot be written, while it cannot.
    pub fn trouble(&self) -> Option<&Problem> {
        self.stalled.as_ref().map(|(_, problem)| problem)
    }

    /// Where the log is.
    pub fn path(&self) -> &Path {
        self.writer.path()
    }

    /// See [`Session::advance`].
    pub fn advance(&mut self, wall: Duration) {
        self.recorded(|session| session.advance(wall));
    }

    /// See [`Session::command`]. While the log cannot be written, the aircraft cannot be flown.
    pub fn command(&mut self, command: Command) {
        if self.stalled.is_some() {
            self.recorded(|_| {});
        }
        let flies = match &command {
            Command::Aircraft(command) => command.flies(),
            other => matches!(
                other,
                Command::Clock(ClockCommand::Run | ClockCommand::Step) | Command::Control(true)
            ),
        };
        if self.stalled.is_none() || !flies {
            self.recorded(|session| session.command(command));
        }
    }

    /// See [`Session::replace_tree`].
    pub fn replace_tree(&mut self, rulebook: Arc<Rulebook>) {
        self.recorded(|session| session.replace_tree(rulebook));
    }

    fn recorded(&mut self, change: impl FnOnce(&mut Session)) {
        let mut shown = self.flight().clone();
        change(&mut self.session);
        self.stalled = self.writer.record(&mut self.session).err().map(|problem| {
            // A vehicle on a link cannot pause, and must not be steered unseen.
            self.session.command(match shown.selected().link {
                Some(_) => Command::Control(false),
                None => Command::Clock(ClockCommand::Pause),
            });
            // The operator can always leave.
            shown.stall(self.session.flight().outcome.filter(|outcome| outcome.can_resume()));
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

fn check_unfinished(log: &Log, picture: &Flight) -> Result<(), Problem> {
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
    use crate::session::Outcome;
    use crate::supervise::{AircraftCommand, Concern, News};

    #[test]
    fn a_full_disk_pauses_the_flight_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mission = crate::mission::load("centre-line").unwrap();
        let mission = mission.edited(|draft| draft.mode = crate::mission::Mode::Auto).unwrap();
        let session =
            Session::new(mission.into(), Setup::new(Rulebook::builtin().unwrap())).unwrap();
        let header = Header::new(Default::default(), "trainee");
        let mut flight = Recording::begin(session, header, Some(folder.path())).unwrap();
        flight.command(Command::Clock(ClockCommand::Run));
        flight.advance(Duration::from_secs(1));
        let on_screen = flight.flight().selected().proposal.clone();

        let disk = flight.writer.divert(File::options().write(true).open("/dev/full").unwrap());
        flight.advance(Duration::from_secs(10));
        flight.command(Command::Aircraft(AircraftCommand::Announce(News::NewTarget)));
        flight.command(Command::Clock(ClockCommand::Run));
        flight.advance(Duration::from_secs(10));
        assert_eq!(flight.trouble().unwrap().remedy, "free some space");
        assert!(!flight.flight().clock.running);
        assert_eq!(flight.flight().selected().proposal, on_screen, "nothing unwritten is shown");

        flight.writer.divert(disk);
        flight.command(Command::Clock(ClockCommand::Run));
        assert!(flight.trouble().is_none() && flight.flight().clock.running);
        assert!(
            flight
                .flight()
                .selected()
                .alerts
                .iter()
                .any(|alert| alert.concern == Concern::News(News::NewTarget))
        );
        for _ in 0..200 {
            flight.advance(Duration::from_secs(1));
        }
        assert_eq!(flight.flight().outcome, Some(Outcome::Arrived));
        let log = Log::open(flight.path()).unwrap();
        assert_eq!(log.health().warnings(), [""; 0]);
        assert_eq!(log.last().tally(), flight.flight().tally());
    }
}

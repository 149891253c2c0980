//! Writing a log, so that a failed write loses nothing and can be tried again.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::format::{read_event, stored_event};
use super::guarded::Guarded;
use super::place::{cannot_write, create_log, keep};
use super::{FORMAT, Header};
use crate::input::{Kept, Problem, plain};
use crate::session::{Automation, Command, Session, Setup, Stamped};
use crate::supervise::{AircraftCommand, News};

/// A copy is written in pieces of about this size.
const COPY_BYTES: usize = 1 << 20;

/// An open log, which readers know to be in progress.
#[derive(Debug)]
pub struct Writer {
    file: Guarded,
    /// What the file has not yet taken. It may begin in the middle of a line.
    unwritten: Vec<u8>,
    /// The trees and clones that it names, and how many of them are stored.
    kept: Vec<Arc<Kept>>,
    stored: usize,
    automation: Option<Automation>,
}

impl Writer {
    /// Begins a log for a flight in a new file: the one named, or one in the folder named or in the
    /// [default folder](super::default_folder).
    pub fn create(
        session: &Session,
        mut header: Header,
        named: Option<&Path>,
    ) -> Result<Self, Problem> {
        header.mission.clone_from(&session.flight().mission.name);
        let (path, file) = create_log(named, &header)?;
        let mut writer = Self::new(&path, file, io::empty())?;
        writer.queue(&header);
        Ok(writer)
    }

    /// Opens a log to go on after its first `length` bytes, dropping a line that was cut short.
    pub(super) fn reopen(path: &Path, length: u64, in_line: bool) -> Result<Self, Problem> {
        let failed = |error| cannot_write(path, &error);
        let file = OpenOptions::new().append(true).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(still_in_progress(path));
        }
        file.set_len(length).map_err(failed)?;
        let mut writer = Self::new(path, file, File::open(path).map_err(failed)?)?;
        writer.unwritten.extend(in_line.then_some(b'\n'));
        Ok(writer)
    }

    fn new(path: &Path, file: File, past: impl Read) -> Result<Self, Problem> {
        let file =
            Guarded::new(path.into(), file, past).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { file, unwritten: Vec::new(), kept: Vec::new(), stored: 0, automation: None })
    }

    /// Where the log is.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Writes a flight's new events and gives them back, after storing its tree and clone if they are new.
    /// On failure the events are kept, and go out with the next call. A log that something else has
    /// removed or altered is first written again, and the flight told.
    pub fn record(&mut self, session: &mut Session) -> Result<Vec<Stamped>, Problem> {
        if !self.file.is_intact() {
            self.file.restore().map_err(|error| cannot_write(self.path(), &error))?;
            // Its folder may have gone with it.
            self.stored = 0;
            let name = plain(&self.path().file_name().unwrap_or_default().to_string_lossy());
            session.command(Command::Aircraft(AircraftCommand::Announce(News::LogRestored(name))));
        }
        if self.automation.as_ref() != Some(&session.flight().automation) {
            self.automation = Some(session.flight().automation.clone());
            let Setup { rulebook, autopilot, .. } = session.setup();
            self.kept.extend(autopilot.iter().map(|it| &it.kept).chain([&rulebook.kept]).cloned());
        }
        let events = session.take_events();
        events.iter().for_each(|stamped| self.queue(&stored_event(stamped)));
        self.flush().map_err(|error| cannot_write(self.path(), &error))?;
        Ok(events)
    }

    /// Copies the lines of a log of any format, in this one. A damaged line stays as it is.
    pub(super) fn copy(&mut self, lines: &mut dyn Read, format: u32) -> Result<(), Problem> {
        let copied = io::BufReader::new(lines).split(b'\n').try_for_each(|line| {
            let line = line?;
            match (format < FORMAT).then(|| read_event(format, &line)) {
                Some(Ok(Some(stamped))) => self.queue(&stored_event(&stamped)),
                _ => self.unwritten.extend(line.into_iter().chain([b'\n'])),
            }
            if self.unwritten.len() > COPY_BYTES { self.flush() } else { Ok(()) }
        });
        copied.and_then(|()| self.flush()).map_err(|error| cannot_write(self.path(), &error))
    }

    /// Writes a log of an older format again in this one, line for line, so that it can be added to.
    /// It is replaced whole or not at all.
    pub(super) fn upgrade(
        header: &Header,
        path: &Path,
        lines: &mut dyn Read,
    ) -> Result<Self, Problem> {
        let failed = |error| cannot_write(path, &error);
        let real = path.canonicalize().map_err(failed)?;
        let draft =
            tempfile::Builder::new().append(true).tempfile_in(real.parent().unwrap_or(&real));
        let (file, draft) = draft.map_err(failed)?.into_parts();
        real.metadata().and_then(|old| file.set_permissions(old.permissions())).map_err(failed)?;
        let (mut writer, mut upgraded) = (Self::new(path, file, io::empty())?, header.clone());
        upgraded.format = FORMAT;
        writer.queue(&upgraded);
        writer.copy(lines, header.format)?;
        writer.sync().and_then(|()| Ok(draft.persist(&real)?)).map_err(failed)?;
        Ok(writer)
    }

    /// Waits until the log is on the disk itself.
    pub(super) fn sync(&self) -> io::Result<()> {
        self.file.sync()
    }

    fn queue(&mut self, line: &impl Serialize) {
        // Nothing in an event can fail to serialise, and a vector takes every byte.
        let _ = serde_json::to_writer(&mut self.unwritten, line);
        self.unwritten.push(b'\n');
    }

    fn flush(&mut self) -> io::Result<()> {
        while !self.unwritten.is_empty() {
            match self.file.write(&self.unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => drop(self.unwritten.drain(..written)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        while let Some(kept) = self.kept.get(self.stored) {
            keep(self.path(), kept)?;
            self.stored += 1;
        }
        Ok(())
    }

    /// Sends the lines elsewhere, and gives back where they were going.
    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn divert(&mut self, file: File) -> File {
        self.file.divert(file)
    }
}

pub(super) fn still_in_progress(path: &Path) -> Problem {
    let remedy = "watch it with `wilco review --follow`, or end it in its own terminal";
    Problem::new(path.to_string_lossy(), "this flight is still in progress", remedy)
}

//! Writing a log, so that a failed write loses nothing and can be tried again.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::format::{read_event, stored_event};
use super::place::{cannot_write, create_log, keep};
use super::{FORMAT, Header};
use crate::input::{Kept, Problem};
use crate::session::{Automation, Session, Setup, Stamped};

/// A copy is written in pieces of about this size.
const COPY_BYTES: usize = 1 << 20;

/// An open log. It holds the file's lock, which tells readers that the flight is in progress.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    file: File,
    /// What the file has not yet taken. It may begin in the middle of a line.
    unwritten: Vec<u8>,
    unstored: Vec<Arc<Kept>>,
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
        // A file system without locks loses only the "in progress" mark.
        let _ = file.lock();
        let mut writer = Self::new(path, file);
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
        let mut writer = Self::new(path.into(), file);
        writer.unwritten.extend(in_line.then_some(b'\n'));
        Ok(writer)
    }

    fn new(path: PathBuf, file: File) -> Self {
        Self { path, file, unwritten: Vec::new(), unstored: Vec::new(), automation: None }
    }

    /// Where the log is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a flight's new events and gives them back, after storing its tree and clone if they are new.
    /// On failure the events are kept, and go out with the next call.
    pub fn record(&mut self, session: &mut Session) -> Result<Vec<Stamped>, Problem> {
        if self.automation.as_ref() != Some(&session.flight().automation) {
            self.automation = Some(session.flight().automation.clone());
            let Setup { rulebook, autopilot, .. } = session.setup();
            self.unstored
                .extend(autopilot.iter().map(|it| &it.kept).chain([&rulebook.kept]).cloned());
        }
        let events = session.take_events();
        events.iter().for_each(|stamped| self.queue(&stored_event(stamped)));
        self.flush().map_err(|error| cannot_write(&self.path, &error))?;
        Ok(events)
    }

    /// Copies the lines of a log of any format, in this one. A damaged line stays as it is.
    pub(super) fn copy(&mut self, lines: &mut dyn io::Read, format: u32) -> Result<(), Problem> {
        let copied = io::BufReader::new(lines).split(b'\n').try_for_each(|line| {
            let line = line?;
            match (format < FORMAT).then(|| read_event(format, &line)) {
                Some(Ok(Some(stamped))) => self.queue(&stored_event(&stamped)),
                _ => self.unwritten.extend(line.into_iter().chain([b'\n'])),
            }
            if self.unwritten.len() > COPY_BYTES { self.flush() } else { Ok(()) }
        });
        copied.and_then(|()| self.flush()).map_err(|error| cannot_write(&self.path, &error))
    }

    /// Writes a log of an older format again in this one, line for line, so that it can be added to.
    /// It is replaced whole or not at all.
    pub(super) fn upgrade(
        header: &Header,
        path: &Path,
        lines: &mut dyn io::Read,
    ) -> Result<Self, Problem> {
        let failed = |error| cannot_write(path, &error);
        let real = path.canonicalize().map_err(failed)?;
        let draft =
            tempfile::Builder::new().append(true).tempfile_in(real.parent().unwrap_or(&real));
        let (file, draft) = draft.map_err(failed)?.into_parts();
        real.metadata().and_then(|old| file.set_permissions(old.permissions())).map_err(failed)?;
        let _ = file.lock();
        let (mut writer, mut upgraded) = (Self::new(path.into(), file), header.clone());
        upgraded.format = FORMAT;
        writer.queue(&upgraded);
        writer.copy(lines, header.format)?;
        writer.sync().and_then(|()| Ok(draft.persist(&real)?)).map_err(failed)?;
        Ok(writer)
    }

    /// Waits until the log is on the disk itself.
    pub(super) fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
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
        while let Some(kept) = self.unstored.last() {
            keep(&self.path, kept)?;
            self.unstored.pop();
        }
        Ok(())
    }

    /// Sends the lines elsewhere, and gives back where they were going.
    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn divert(&mut self, file: File) -> File {
        std::mem::replace(&mut self.file, file)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Closing alone would leave the lock with a child process that is just being started.
        let _ = self.file.unlock();
    }
}

pub(super) fn still_in_progress(path: &Path) -> Problem {
    let remedy = "watch it with `wilco review --follow`, or end it in its own terminal";
    Problem::new(path.to_string_lossy(), "this flight is still in progress", remedy)
}

/// Whether a flight is writing to this log now.
pub fn is_live(path: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    path.is_file()
        && File::open(path).is_ok_and(|file| match file.try_lock_shared() {
            Ok(()) => file.unlock().is_err(),
            Err(error) => matches!(error, TryLockError::WouldBlock),
        })
}

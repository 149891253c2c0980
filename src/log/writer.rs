//! Writing a log, so that a failed write loses nothing and can be tried again.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::Header;
use super::place::{cannot_write, create_log, store_tree};
use crate::input::Problem;
use crate::pilot::Rulebook;
use crate::sortie::{Record, Sortie};

/// An open log. It holds the file's lock, which tells readers that the flight is in progress.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    file: File,
    /// What the file has not yet taken. It may begin in the middle of a line.
    unwritten: Vec<u8>,
    unstored: Vec<Arc<Rulebook>>,
    tree: String,
}

impl Writer {
    /// Begins a log for a flight in a new file: the one named, or one in the folder named or in the
    /// [default folder](super::default_folder).
    pub fn create(
        sortie: &Sortie,
        mut header: Header,
        named: Option<&Path>,
    ) -> Result<Self, Problem> {
        header.mission.clone_from(&sortie.picture().mission.name);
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
        Self { path, file, unwritten: Vec::new(), unstored: Vec::new(), tree: String::new() }
    }

    /// Where the log is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a flight's new events and gives them back, after storing its tree if that is new.
    /// On failure the events are kept, and go out with the next call.
    pub fn record(&mut self, sortie: &mut Sortie) -> Result<Vec<Record>, Problem> {
        if self.tree != sortie.picture().tree {
            self.tree.clone_from(&sortie.picture().tree);
            self.unstored.push(sortie.rulebook().clone());
        }
        let records = sortie.take_records();
        records.iter().for_each(|record| self.queue(record));
        self.flush().map_err(|error| cannot_write(&self.path, &error))?;
        Ok(records)
    }

    /// Copies whole lines of another log.
    pub(super) fn copy(&mut self, lines: &mut dyn io::Read) -> Result<(), Problem> {
        (self.flush().and_then(|()| io::copy(lines, &mut self.file)))
            .and_then(|_| self.file.write_all(b"\n"))
            .map_err(|error| cannot_write(&self.path, &error))
    }

    /// Waits until the log is on the disk itself.
    pub(super) fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    fn queue(&mut self, line: &impl Serialize) {
        // Nothing in a record can fail to serialise, and a vector takes every byte.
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
        while let Some(rulebook) = self.unstored.last() {
            store_tree(&self.path, rulebook)?;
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

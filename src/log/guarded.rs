//! A log's file, with a spare copy from which it is written again if anything else touches it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::claim::Claim;
use super::place::{create_numbered, identity};

/// The spare copy moves from memory to a temporary file in pieces of this size.
const SPILL_BYTES: usize = 1 << 20;

/// A file that is only added to. It is locked and claimed, so readers know that it is live.
#[derive(Debug)]
pub struct Guarded {
    path: PathBuf,
    file: File,
    identity: (u64, u64),
    /// All that the file has taken.
    spare: Spare,
    /// A folder that takes no new file leaves only the lock.
    claim: Option<Claim>,
}

impl Guarded {
    /// Guards a file that is open for appending, and that begins with what `past` holds.
    pub fn new(path: PathBuf, file: File, mut past: impl Read) -> io::Result<Self> {
        let (mut spare, identity) = (Spare::default(), identity(&file.metadata()?));
        io::copy(&mut past, &mut spare)?;
        // Where there are no locks, the claim serves.
        let _ = file.lock();
        Ok(Self { claim: Claim::new(&path).ok(), path, file, identity, spare })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the path leads to this file, with nothing added to it or taken away.
    pub fn is_intact(&self) -> bool {
        let expected = (self.identity, self.spare.len());
        self.path.metadata().is_ok_and(|now| (identity(&now), now.len()) == expected)
    }

    /// Writes it all again: at its path, or under a new name if anything else would be lost there.
    pub fn restore(&mut self) -> io::Result<()> {
        if self.holds_all_of(&self.path).unwrap_or(false) {
            fs::remove_file(&self.path)?;
        }
        let (path, mut file) = create_numbered(&self.path)?;
        self.path = path;
        let _ = (self.file.unlock(), file.lock());
        self.claim = Claim::new(&self.path).ok();
        io::copy(&mut self.spare.reader()?, &mut file)?;
        (self.identity, self.file) = (identity(&file.metadata()?), file);
        Ok(())
    }

    fn holds_all_of(&self, path: &Path) -> io::Result<bool> {
        let about = path.metadata()?;
        if !about.is_file() || about.len() > self.spare.len() {
            return Ok(false);
        }
        let (theirs, own) = (BufReader::new(File::open(path)?), self.spare.reader()?);
        let mut pairs = theirs.bytes().zip(BufReader::new(own).bytes());
        Ok(pairs.all(|pair| matches!(pair, (Ok(theirs), Ok(own)) if theirs == own)))
    }

    /// Waits until it is on the disk itself.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Sends the bytes elsewhere, and gives back where they were going.
    #[cfg(all(test, target_os = "linux"))]
    pub fn divert(&mut self, file: File) -> File {
        std::mem::replace(&mut self.file, file)
    }
}

impl Write for Guarded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.spare.write(&bytes[..written])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // Closing alone would leave the lock with a child process that is just being started.
        let _ = self.file.unlock();
    }
}

/// Bytes in a file with no name, and then in memory. What no such file will take stays in memory.
#[derive(Debug, Default)]
struct Spare {
    file: Option<File>,
    spilled: u64,
    rest: Vec<u8>,
}

impl Spare {
    fn len(&self) -> u64 {
        self.spilled + self.rest.len() as u64
    }

    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let Some(mut file) = self.file.as_ref() else { return Ok(Box::new(&self.rest[..])) };
        file.rewind()?;
        Ok(Box::new(file.take(self.spilled).chain(&self.rest[..])))
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(self.spilled))?;
        let written = file.write(&self.rest)?;
        self.spilled += self.rest.drain(..written).len() as u64;
        Ok(())
    }
}

impl Write for Spare {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.rest.extend_from_slice(bytes);
        if self.rest.len() > SPILL_BYTES {
            let _ = self.spill();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_too_long_for_memory_is_restored_each_time_that_it_is_emptied() {
        let folder = tempfile::tempdir().unwrap();
        let (path, file) = create_numbered(&folder.path().join("log")).unwrap();
        let (mut guarded, mut all) =
            (Guarded::new(path.clone(), file, io::empty()).unwrap(), vec![]);
        for byte in 0..5 {
            let piece = vec![byte; SPILL_BYTES * 2 / 3];
            guarded.write_all(&piece).unwrap();
            all.extend(piece);
            fs::write(&path, "").unwrap();
            guarded.restore().unwrap();
            assert!(guarded.is_intact() && fs::read(&path).unwrap() == all);
        }
        assert!(guarded.spare.rest.len() < SPILL_BYTES);
    }
}

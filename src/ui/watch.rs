//! Tells a screen when files have been saved.
//!
//! Each path is looked up afresh a few times a second. The file system's events would not do: they
//! stay with the old file when a link is retargeted or a folder replaced, and many mounts send none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{io, thread};

use super::Waker;

/// The time between looks.
const POLL: Duration = Duration::from_millis(200);
/// A save is over when the file has been left alone this long: some editors truncate it first.
const QUIET: Duration = Duration::from_millis(60);
/// A file that is never left alone, such as a log in flight, is reported after this many waits.
const MOST_WAITS: usize = 4;

/// A watch on some files, until it is dropped.
pub struct Watch {
    paths: Sender<Vec<PathBuf>>,
    changes: Receiver<()>,
}

impl Watch {
    /// Watches files. Neither they nor their folders need exist yet.
    pub fn new(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        waker: Waker,
    ) -> io::Result<Self> {
        let mut paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut seen = stamps(&paths);
        let ((sender, lists), (changed, changes)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().name("watch".into()).spawn(move || {
            loop {
                match lists.recv_timeout(POLL) {
                    Ok(list) => paths = list,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                let mut waits = 0;
                while let now = stamps(&paths)
                    && now != seen
                    && waits < MOST_WAITS
                {
                    (seen, waits) = (now, waits + 1);
                    thread::sleep(QUIET);
                }
                if waits > 0 && changed.send(()).is_ok() {
                    waker.wake();
                }
            }
        })?;
        Ok(Self { paths: sender, changes })
    }

    /// Watches these files instead. A new one counts as saved, which it may have been since it was read.
    pub fn set_paths(&self, paths: Vec<PathBuf>) {
        let _ = self.paths.send(paths);
    }

    /// Whether anything has been saved since this was last asked.
    pub fn changed(&self) -> bool {
        self.changes.try_iter().count() > 0
    }
}

/// A file's length and time and, as a copy can keep both, its number and the time of its status.
type Stamp = (u64, Option<SystemTime>, (u64, i64, i64));

fn stamps(paths: &[PathBuf]) -> Vec<Option<Stamp>> {
    let stamp = |path: &PathBuf| {
        let file = path.metadata().ok()?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (file.ino(), file.ctime(), file.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = Default::default();
        Some((file.len(), file.modified().ok(), identity))
    };
    paths.iter().map(stamp).collect()
}

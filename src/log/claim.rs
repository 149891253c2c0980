//! Telling others that a flight is writing to a log.
//!
//! A lock says so, and ends with its process. But some file systems have no locks, and others keep
//! them to one machine, so a hidden file beside the log says so too, while it is being renewed.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::place::{Group, create_private, identity};

/// The time between renewals.
pub const RENEWAL: Duration = Duration::from_secs(2);
/// A claim lapses when it is this old. That allows for machines whose clocks differ a little.
const TERM: Duration = Duration::from_secs(30);

/// What the file holds. Both ends are running programs, so the format is not a stored one.
#[derive(Serialize, Deserialize)]
struct Claimant {
    machine: String,
    /// Given only where the lock does not work, and so cannot tell that the process has ended.
    process: Option<u32>,
}

/// A flight's claim on its log, until this is dropped.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    identity: (u64, u64),
    _renewing: Sender<()>,
}

impl Claim {
    /// Claims a log, which is already locked if it can be, in place of any earlier claim.
    pub fn new(log: &Path) -> io::Result<Self> {
        let path = claim_path(log)?;
        // Whatever cannot be removed fails the next line.
        let _ = fs::remove_file(&path);
        let mut file = create_private(&path, Group::Reads)?;
        let (_renewing, dropped) = mpsc::channel();
        let claim = Self { path, identity: identity(&file.metadata()?), _renewing };
        let process = (!is_locked(log)).then(std::process::id);
        file.write_all(&serde_json::to_vec(&Claimant { machine: machine(), process })?)?;
        thread::Builder::new().name("claim".into()).spawn(move || {
            while dropped.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
                // A renewal that fails is made good by the next.
                let _ = file.set_modified(SystemTime::now());
            }
        })?;
        Ok(claim)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // One that lapsed may have been replaced, and one that is left behind will lapse.
        if self.path.metadata().is_ok_and(|now| identity(&now) == self.identity) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether a flight is writing to this log now.
pub fn is_live(log: &Path) -> bool {
    is_locked(log) || is_claimed(log)
}

/// When the claim on a log was last renewed, by its flight's clock.
pub fn renewed(log: &Path) -> Option<SystemTime> {
    open_claim(log)?.metadata().ok()?.modified().ok()
}

fn is_locked(log: &Path) -> bool {
    open_file(log).is_some_and(|file| match file.try_lock_shared() {
        Ok(()) => file.unlock().is_err(),
        Err(error) => matches!(error, TryLockError::WouldBlock),
    })
}

fn is_claimed(log: &Path) -> bool {
    let age = renewed(log).map(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    let claimant = || serde_json::from_reader(open_claim(log)?.take(1024)).ok();
    age.is_some_and(|age| age < TERM)
        && claimant().is_none_or(|it: Claimant| {
            it.machine != machine() || it.process.is_some_and(is_running)
        })
}

fn claim_path(log: &Path) -> io::Result<PathBuf> {
    let log = log.canonicalize()?;
    Ok(log.with_file_name(format!(".{}.claim", log.file_name().unwrap_or_default().display())))
}

/// A network mount looks afresh at a file that is opened.
fn open_claim(log: &Path) -> Option<File> {
    open_file(&claim_path(log).ok()?)
}

/// Opening a named pipe would wait for a writer.
fn open_file(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

fn machine() -> String {
    gethostname::gethostname().to_string_lossy().into()
}

#[cfg(unix)]
fn is_running(process: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let pid = i32::try_from(process).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn is_running(_: u32) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn with_no_lock_a_log_is_live_while_it_is_claimed() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("flight.jsonl");
        fs::write(&log, "").unwrap();
        let (lapsed, claim) = (Claim::new(&log).unwrap(), Claim::new(&log).unwrap());
        drop(lapsed);
        assert!(is_live(&log) && !is_locked(&log));
        drop(claim);
        assert!(!is_live(&log));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_claim_ends_with_its_process_or_from_another_machine_when_it_lapses() {
        let folder = tempfile::tempdir().unwrap();
        let log = tempfile::NamedTempFile::new_in(&folder).unwrap();
        let is_live_for = |machine: &str, process, age| {
            let file = File::create(claim_path(log.path()).unwrap()).unwrap();
            serde_json::to_writer(&file, &Claimant { machine: machine.into(), process }).unwrap();
            file.set_modified(SystemTime::now() - age).unwrap();
            is_live(log.path())
        };
        assert!(is_live_for("elsewhere", None, Duration::ZERO));
        assert!(!is_live_for("elsewhere", None, TERM));
        assert!(!is_live_for(&machine(), Some(i32::MAX as u32), Duration::ZERO));
        assert!(!is_live_for(&machine(), None, Duration::ZERO), "here, its lock would show");
    }
}

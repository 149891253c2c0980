//! Where logs and their trees are kept, and who may read them.
//!
//! A log holds a person's performance, so it is private to its owner. The one exception is a folder
//! that its group can read and that has the set-group-ID bit, which is how Unix says "what is made
//! here belongs to this group". There the group may read it too, so an instructor can follow a class.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Header;
use crate::autopilot::CloneFile;
use crate::input::{Kept, Problem};
use crate::pilot::Rulebook;
use crate::session::{Automation, Setup};

/// The ending of a log's name.
pub const EXTENSION: &str = "jsonl";
/// The folder beside the logs that holds each tree and clone they name.
const TREES: &str = "wilco-trees";

/// Wilco's folder among the user's data.
pub fn data_folder() -> Result<PathBuf, Problem> {
    let folders = directories::ProjectDirs::from("", "", "wilco").ok_or_else(|| {
        Problem::new("logs", "there is no home folder", "set HOME, or name a file with --log")
    })?;
    Ok(folders.data_dir().into())
}

/// Where logs go unless `--log` says otherwise.
pub fn default_folder() -> Result<PathBuf, Problem> {
    Ok(data_folder()?.join("logs"))
}

/// What the group of a shared folder may do with a file made there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Reads,
    /// Read it and add to it.
    Writes,
}

/// Makes a new file, open for appending, that is private unless its folder is shared with a group.
/// It fails rather than touch anything that exists.
pub fn create_private(path: &Path, group: Group) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    let file = options.append(true).create_new(true).open(path)?;
    share(&file, folder_of(path), |_| if group == Group::Reads { 0o640 } else { 0o660 })?;
    Ok(file)
}

/// If a folder is shared, gives something new in it a mode worked out from the folder's. The umask
/// has no say: whoever chose a shared folder asked for this.
#[cfg(unix)]
fn share(file: &File, folder: &Path, mode: impl FnOnce(u32) -> u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    const SHARED: u32 = 0o2040;
    match folder.metadata()?.mode() {
        its if its & SHARED != SHARED => Ok(()),
        its => file.set_permissions(fs::Permissions::from_mode(mode(its))),
    }
}

#[cfg(not(unix))]
fn share(_: &File, _: &Path, _: impl FnOnce(u32) -> u32) -> io::Result<()> {
    Ok(())
}

/// Makes a folder, and any above it, that is private unless it is within a shared one. Those in the
/// user's data folder are private whatever holds them, since nobody chose that place.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(folder)?;
    if data_folder().is_ok_and(|data| folder.starts_with(data)) {
        return Ok(());
    }
    (missing.into_iter().rev())
        .try_for_each(|new| share(&File::open(new)?, folder_of(new), |its| its & 0o3070 | 0o700))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes the file that was named, or a new one in the folder that was named or in the default one.
pub(super) fn create_log(
    named: Option<&Path>,
    header: &Header,
) -> Result<(PathBuf, File), Problem> {
    let is_folder =
        |path: &Path| path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let folder = match named {
        Some(path) if !is_folder(path) => {
            let file = create_private_folder(folder_of(path))
                .and_then(|()| create_private(path, Group::Reads));
            return Ok((path.into(), file.map_err(|error| cannot_write(path, &error))?));
        }
        Some(folder) => folder.into(),
        None => default_folder()?,
    };
    create_numbered(&folder.join(format!("{}.{EXTENSION}", header.stem())))
        .map_err(|error| cannot_write(&folder, &error))
}

/// Makes a new log and its folder. If the name is taken, it gains a number: `flight-2.jsonl`.
pub(super) fn create_numbered(wanted: &Path) -> io::Result<(PathBuf, File)> {
    create_private_folder(folder_of(wanted))?;
    let (mut path, mut copies) = (wanted.to_owned(), 1);
    loop {
        match create_private(&path, Group::Reads) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copies += 1,
            file => return Ok((path, file?)),
        }
        let stem = wanted.file_stem().unwrap_or_default().display();
        path = wanted.with_file_name(format!("{stem}-{copies}.{EXTENSION}"));
    }
}

/// What tells a file from another that has taken its name.
#[cfg(unix)]
pub(super) fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

#[cfg(not(unix))]
pub(super) fn identity(_: &Metadata) -> (u64, u64) {
    (0, 0)
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    use io::ErrorKind::{AlreadyExists, FileTooLarge, QuotaExceeded, StorageFull};
    let (cause, remedy) = match error.kind() {
        AlreadyExists => {
            ("this file exists, and a log never replaces one".into(), "give --log a new name")
        }
        StorageFull | QuotaExceeded | FileTooLarge => {
            (format!("cannot write: {error}"), "free some space")
        }
        _ => (format!("cannot write: {error}"), "check the folder and its permissions"),
    };
    Problem::new(path.to_string_lossy(), cause, remedy)
}

fn kept_path(logs: &Path, hash: &str) -> PathBuf {
    // The hash may come from a log, and must not lead out of the folder.
    let name: String = hash.chars().filter(char::is_ascii_alphanumeric).collect();
    logs.join(TREES).join(format!("{name}.toml"))
}

/// Keeps a tree or a clone beside a log or, where that folder is another user's, among the user's own.
pub(super) fn keep(log: &Path, kept: &Kept) -> io::Result<()> {
    let store = |logs: &Path| store_once(&kept_path(logs, kept.hash()), &kept.text);
    store(folder_of(log)).or_else(|error| match default_folder() {
        Ok(home) if error.kind() == io::ErrorKind::PermissionDenied => store(&home),
        _ => Err(error),
    })
}

/// Writes a file unless it is there already, undamaged. It appears whole or not at all.
fn store_once(path: &Path, text: &str) -> io::Result<()> {
    let may_be_whole =
        path.metadata().is_ok_and(|it| it.is_file() && it.len() == text.len() as u64);
    if may_be_whole && fs::read(path).is_ok_and(|stored| stored == text.as_bytes()) {
        return Ok(());
    }
    create_private_folder(folder_of(path))?;
    let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
    file.write_all(text.as_bytes())?;
    share(file.as_file(), folder_of(path), |_| 0o640)?;
    Ok(file.persist(path).map(drop)?)
}

/// What a log's flight was flown with, but for a tree that is given. Each file is this release's
/// own, or the copy beside the log or among the user's logs.
pub fn find_setup(
    log: &Path,
    automation: &Automation,
    tree: Option<Arc<Rulebook>>,
) -> Result<Setup, Problem> {
    let own_tree =
        || find(log, &automation.tree, "tree", Rulebook::builtin, Rulebook::load, |it| it.hash());
    let clone = |hash| {
        find(log, hash, "autopilot", CloneFile::builtin, CloneFile::load, |it| it.kept.hash())
    };
    let autopilot = automation.clone.as_deref().map(clone).transpose()?;
    Ok(Setup { pilot: automation.pilot, autopilot, ..Setup::new(tree.map_or_else(own_tree, Ok)?) })
}

fn find<T>(
    log: &Path,
    hash: &str,
    flag: &str,
    builtin: fn() -> Result<T, Problem>,
    load: fn(PathBuf) -> Result<T, Problem>,
    hash_of: fn(&T) -> &str,
) -> Result<T, Problem> {
    let beside = kept_path(folder_of(log), hash);
    let at_home = default_folder().map(|folder| kept_path(&folder, hash));
    let stored = [Ok(beside.clone()), at_home].into_iter().flatten().map(load);
    std::iter::once_with(builtin).chain(stored).flatten().find(|it| hash_of(it) == hash).ok_or_else(
        || {
            let cause = format!("the {flag} that this flight used is missing or changed");
            let remedy = format!(
                "copy the `{TREES}` folder along with the log, or choose one with --{flag}"
            );
            Problem::new(beside.to_string_lossy(), cause, remedy)
        },
    )
}

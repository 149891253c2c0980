//! A file that one account adds to, and that the group of a shared folder can read.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use crate::log::{Group, create_private};

/// Opens it for reading and appending, and makes it if it is not there.
pub fn open_own(path: &Path) -> io::Result<File> {
    match create_private(path, Group::Reads) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    // In a shared folder, someone else could have left a link to another of this account's files.
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    OpenOptions::new().read(true).append(true).open(path)
}

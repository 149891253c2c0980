//! KMZ files: KML in a ZIP archive.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::Flaw;

pub(super) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The KML files of an archive, in its order. It never unpacks more than `byte_limit` and one
/// byte, whatever sizes the archive states.
pub(super) fn unpack_kml(bytes: &[u8], byte_limit: u64) -> Result<Vec<Vec<u8>>, Flaw> {
    let damaged = |error: ZipError| {
        let cause = format!("this is not a text file, nor a KMZ that can be unpacked ({error})");
        Flaw::new(cause, "download or save it again, with no password")
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut files, mut room) = (Vec::new(), byte_limit);
    for place in 0..archive.len() {
        if !archive.name_for_index(place).is_some_and(is_kml) {
            continue;
        }
        let entry = archive.by_index(place).map_err(damaged)?;
        let mut file = Vec::with_capacity(entry.size().min(room) as usize);
        let read = entry.take(room.saturating_add(1)).read_to_end(&mut file);
        let size = read.map_err(|error| damaged(error.into()))?;
        room = room.checked_sub(size as u64).ok_or_else(|| {
            let cause =
                format!("the archive unpacks to over the limit of {} MiB", byte_limit >> 20);
            Flaw::new(cause, "check that it is the right file, or save only the part that you need")
        })?;
        files.push(file);
    }
    if files.is_empty() {
        let remedy = "unpack it, or save a spreadsheet as \"CSV UTF-8\"";
        return Err(Flaw::new("this is not a text file, but a ZIP archive with no KML", remedy));
    }
    Ok(files)
}

/// macOS adds a hidden namesake of each file, which holds only its attributes.
fn is_kml(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".kml") && !name.starts_with("__MACOSX/")
}

//! Listing a folder of logs, without folding their events.

use std::cmp::Reverse;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, SeekFrom};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::format::read_event;
use super::reader::{Reader, cannot_read};
use super::{EXTENSION, Header, is_live};
use crate::input::Problem;
use crate::session::{Event, FlightEvent, Outcome, QuizEvent};
use crate::supervise::AircraftEvent;
use crate::world::Hazard;

/// The outcome is looked for in this many bytes at the end: room for the questions that follow it.
const TAIL_BYTES: u64 = 32 << 10;
/// How many levels of folders below the one named are searched, as for a folder a trainee.
const DEPTH: usize = 2;

/// How far a logged flight got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is being flown now.
    InProgress,
    /// Its log stops with no outcome.
    Incomplete,
    Ended(Outcome),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InProgress => f.pad("in progress"),
            Self::Incomplete => f.pad("incomplete"),
            Self::Ended(outcome) => outcome.fmt(f),
        }
    }
}

/// One line of a list of logs.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// Where the log is.
    pub path: PathBuf,
    /// Its date, mission and operator.
    pub header: Header,
    pub status: Status,
    /// Whether it crossed a zone. Only [`list`] looks, since that takes a search of the whole log.
    pub crossed: Option<bool>,
}

impl Listing {
    /// Looks at a log without reading it through.
    pub fn of(path: &Path) -> Result<Self, Problem> {
        Self::read(&mut Reader::open(path)?)
    }

    fn searched(path: &Path) -> Result<Self, Problem> {
        let reader = &mut Reader::open(path)?;
        let crossed = has_crossed(reader).map_err(|error| cannot_read(path, &error))?;
        Ok(Self { crossed: Some(crossed), ..Self::read(reader)? })
    }

    fn read(reader: &mut Reader) -> Result<Self, Problem> {
        let path = reader.path.clone();
        let status = match last_outcome(reader).map_err(|error| cannot_read(&path, &error))? {
            Some(outcome) => Status::Ended(outcome),
            None if is_live(&path) => Status::InProgress,
            None => Status::Incomplete,
        };
        Ok(Self { path, header: reader.header.clone(), status, crossed: None })
    }
}

fn has_crossed(reader: &mut Reader) -> io::Result<bool> {
    reader.bytes.seek(SeekFrom::Start(reader.body))?;
    let (key, format) = (memchr::memmem::Finder::new(r#""entered""#), reader.header.format);
    let is_crossing = |line: &[u8]| {
        let event = key.find(line).and_then(|_| Some(read_event(format, line).ok()??.event));
        matches!(event, Some(Event::Aircraft(AircraftEvent::Entered(Hazard::Zone(_)))))
    };
    let lines = BufReader::with_capacity(1 << 16, &mut reader.bytes).split(b'\n');
    itertools::process_results(lines, |mut lines| lines.any(|line| is_crossing(&line)))
}

fn last_outcome(reader: &mut Reader) -> io::Result<Option<Outcome>> {
    let from = reader.bytes.seek(SeekFrom::End(0))?.saturating_sub(TAIL_BYTES);
    reader.bytes.seek(SeekFrom::Start(from))?;
    let (mut tail, format) = (Vec::new(), reader.header.format);
    reader.bytes.by_ref().take(TAIL_BYTES).read_to_end(&mut tail)?;
    for stamped in
        tail.rsplit(|&byte| byte == b'\n').filter_map(|line| read_event(format, line).ok()?)
    {
        match stamped.event {
            Event::Quiz(QuizEvent::Replied(_))
            | Event::Flight(FlightEvent::Noted { .. })
            | Event::Quiz(QuizEvent::Judged(_)) => {}
            Event::Flight(FlightEvent::Ended { outcome, .. }) => return Ok(Some(outcome)),
            _ => break,
        }
    }
    Ok(None)
}

/// The files in a folder, and in those just below it, that are named as logs, in order of name.
pub fn find(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    fn search(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<(), Problem> {
        let entries = folder.read_dir().and_then(|entries| entries.collect::<io::Result<Vec<_>>>());
        for entry in entries.map_err(|error| cannot_read(folder, &error))? {
            let (path, is_hidden) =
                (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
            if path.extension().is_some_and(|ending| ending == EXTENSION) && path.is_file() {
                found.push(path);
            } else if depth < DEPTH
                && !is_hidden
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
            {
                // Another user's private folder holds no log for this one.
                let _ = search(&path, depth + 1, found);
            }
        }
        Ok(())
    }
    let mut found = Vec::new();
    search(folder, 0, &mut found)?;
    found.sort();
    Ok(found)
}

/// What [`find`] finds, newest first, and then the files that could not be read as logs.
pub fn list(folder: &Path) -> Result<Vec<Result<Listing, Problem>>, Problem> {
    let mut listings: Vec<_> =
        find(folder)?.par_iter().map(|path| Listing::searched(path)).collect();
    listings.sort_by_key(|listing| Reverse(listing.as_ref().ok().map(|log| log.header.started)));
    Ok(listings)
}

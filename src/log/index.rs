//! A log opened for review: any moment of it, at the same cost however long it is.
//!
//! The events stay on the disk. In memory are three numbers for each, and a picture every so often
//! from which the next few are folded again.

use std::cell::RefCell;
use std::io::{Read, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::line::parse_record;
use super::reader::{Reader, cannot_read};
use super::{Header, Health, find_tree};
use crate::input::Problem;
use crate::pilot::Rulebook;
use crate::sortie::{Picture, Record};

/// A picture is kept after this many events, or this many bytes, whichever comes first.
const CHECKPOINT: (usize, u64) = (64, 128 << 10);

/// A place in a log: after one event, and before the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// The last event that has happened, counted from 0.
    pub record: usize,
    /// Mission time.
    pub time_s: f64,
    /// Wall-clock seconds since the flight was opened.
    pub wall_s: f64,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Where its line ends.
    end: u64,
    time_s: f64,
    wall_s: f64,
}

#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    /// The picture after an event, in order, from the first.
    checkpoints: Vec<(usize, Picture)>,
}

impl Index {
    /// Takes in an event, and gives its number.
    fn add(&mut self, record: &Record, picture: &Picture, end: u64) -> usize {
        let place = self.entries.len();
        self.entries.push(Entry { end, time_s: record.time_s, wall_s: record.wall_s });
        if self.checkpoints.last().is_none_or(|&(last, _)| {
            place - last >= CHECKPOINT.0 || end - self.entries[last].end >= CHECKPOINT.1
        }) {
            self.checkpoints.push((place, picture.clone()));
        }
        place
    }
}

/// An open log. It has at least one event.
pub struct Log {
    path: PathBuf,
    header: Header,
    health: Health,
    reader: RefCell<Reader>,
    index: Index,
    last: Picture,
}

impl Log {
    /// Reads and indexes a log.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::open_with(path, &|_| {}, |_, _, _| {})
    }

    /// The same, showing each event to `visit` with its number and the picture just after it, so
    /// that a timeline or a debrief needs no second reading, and telling `progress` how many bytes
    /// have been read.
    pub fn open_with(
        path: impl AsRef<Path>,
        progress: &dyn Fn(u64),
        mut visit: impl FnMut(usize, &Record, &Picture),
    ) -> Result<Self, Problem> {
        let (mut reader, mut index, mut last) =
            (Reader::open(path.as_ref())?, Index::default(), None);
        reader.read_on(&mut last, |record, picture, end| {
            progress(end);
            visit(index.add(record, picture, end), record, picture);
        })?;
        Ok(Self {
            last: last.ok_or_else(|| reader.no_beginning())?,
            path: reader.path.clone(),
            header: reader.header.clone(),
            health: reader.health.clone(),
            reader: RefCell::new(reader),
            index,
        })
    }

    /// Takes in what a flight in progress has added, and says how many events that was.
    pub fn refresh(
        &mut self,
        mut visit: impl FnMut(usize, &Record, &Picture),
    ) -> Result<usize, Problem> {
        let (known, reader) = (self.index.entries.len(), self.reader.get_mut());
        // Half a line is read again, as a resumed flight writes over it.
        reader.rest.clear();
        reader
            .bytes
            .seek(SeekFrom::Start(reader.taken))
            .map_err(|e| cannot_read(&self.path, &e))?;
        let mut last = Some(self.last.clone());
        let read = reader.read_on(&mut last, |record, picture, end| {
            visit(self.index.add(record, picture, end), record, picture);
        });
        self.health = reader.health.clone();
        if let Some(last) = last {
            self.last = last;
        }
        read.map(|()| self.index.entries.len() - known)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its first line.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// What is wrong with it.
    pub fn health(&self) -> &Health {
        &self.health
    }

    /// The picture after its last event.
    pub fn last(&self) -> &Picture {
        &self.last
    }

    /// The moment of its last event.
    pub fn end(&self) -> Moment {
        self.moment_after(usize::MAX)
    }

    /// The moment of an event, or of the last.
    pub fn moment_after(&self, record: usize) -> Moment {
        let record = record.min(self.index.entries.len() - 1);
        let Entry { time_s, wall_s, .. } = self.index.entries[record];
        Moment { record, time_s, wall_s }
    }

    /// The last moment at a mission time, or the nearer end of the log.
    pub fn moment_at(&self, time_s: f64) -> Moment {
        self.moment_by(time_s, |entry| entry.time_s)
    }

    /// The same for a wall-clock time, to play a flight at the pace that its operator saw.
    pub fn moment_at_wall(&self, wall_s: f64) -> Moment {
        self.moment_by(wall_s, |entry| entry.wall_s)
    }

    fn moment_by(&self, seconds: f64, clock: fn(&Entry) -> f64) -> Moment {
        let (entries, seconds) = (&self.index.entries, seconds.max(0.0));
        let record = entries.partition_point(|entry| clock(entry) <= seconds).saturating_sub(1);
        let (from, Some(to)) = (&entries[record], entries.get(record + 1)) else {
            return self.end();
        };
        let share = ((seconds - clock(from)) / (clock(to) - clock(from))).max(0.0);
        let between = |from: f64, to: f64| from + (to - from) * share.min(1.0);
        Moment {
            record,
            time_s: between(from.time_s, to.time_s),
            wall_s: between(from.wall_s, to.wall_s),
        }
    }

    /// What the flight looked like at a moment.
    pub fn picture(&self, moment: Moment) -> Result<Picture, Problem> {
        let checkpoints = &self.index.checkpoints;
        let nearest = checkpoints.partition_point(|&(record, _)| record <= moment.record) - 1;
        let (from, mut picture) = checkpoints[nearest].clone();
        self.records(from + 1..moment.record.saturating_add(1))?
            .iter()
            .for_each(|record| picture.apply(record));
        picture.tick(moment.time_s, moment.wall_s);
        Ok(picture)
    }

    /// Some events, by their numbers.
    pub fn records(&self, range: std::ops::Range<usize>) -> Result<Vec<Record>, Problem> {
        let entries = &self.index.entries;
        let wanted = entries.get(range.start..range.end.min(entries.len())).unwrap_or_default();
        let Some(last) = wanted.last() else { return Ok(Vec::new()) };
        let body = self.reader.borrow().body;
        let from = range.start.checked_sub(1).map_or(body, |before| entries[before].end);
        let mut lines = Vec::with_capacity((last.end - from) as usize);
        self.with_bytes(from, last.end, |bytes| bytes.read_to_end(&mut lines))?
            .map_err(|error| cannot_read(&self.path, &error))?;
        // Damaged lines were reported when the log was opened.
        Ok(lines.split(|&byte| byte == b'\n').filter_map(|line| parse_record(line).ok()?).collect())
    }

    /// The tree that was in use in one of its pictures.
    pub fn rulebook(&self, picture: &Picture) -> Result<Arc<Rulebook>, Problem> {
        find_tree(&self.path, &picture.tree)
    }

    /// Lends the lines of the events up to one, with no line break after the last.
    pub(super) fn with_lines_through<T>(
        &self,
        record: usize,
        take: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<T, Problem> {
        let body = self.reader.borrow().body;
        self.with_bytes(body, self.index.entries[self.moment_after(record).record].end, take)
    }

    fn with_bytes<T>(
        &self,
        from: u64,
        to: u64,
        take: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<T, Problem> {
        let bytes = &mut self.reader.borrow_mut().bytes;
        bytes.seek(SeekFrom::Start(from)).map_err(|error| cannot_read(&self.path, &error))?;
        Ok(take(&mut bytes.by_ref().take(to - from)))
    }

    /// How many of the file's bytes to keep when adding to it, and whether they end within a line.
    pub(super) fn appendable(&self) -> Result<(u64, bool), Problem> {
        let reader = self.reader.borrow();
        let length = self.path.metadata().map_err(|error| cannot_read(&self.path, &error))?.len();
        if !reader.is_verbatim || length != reader.taken + reader.rest.len() as u64 {
            let cause = "this log has been changed since it was written, so cannot be added to";
            let remedy = "open it with `wilco review`, and take over from its end";
            return Err(Problem::new(self.path.to_string_lossy(), cause, remedy));
        }
        Ok((reader.taken, self.index.entries.last().is_some_and(|last| last.end == reader.taken)))
    }
}

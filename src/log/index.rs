//! A log opened for review: any moment of it, at the same cost however long it is.
//!
//! The events stay on the disk. In memory are three numbers for each, and a flight every so often
//! from which the next few are folded again.

use std::cell::RefCell;
use std::io::{Read, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format::read_event;
use super::place::find_setup;
use super::reader::{Reader, cannot_read};
use super::{Header, Health, Source};
use crate::input::Problem;
use crate::pilot::Rulebook;
use crate::session::{Flight, Setup, Stamped};

/// A flight is kept after this many events, or this many bytes, whichever comes first.
const CHECKPOINT_EVENTS: usize = 64;
const CHECKPOINT_BYTES: u64 = 128 << 10;

/// A place in a log: after one event, and before the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// The last event that has happened, counted from 0.
    #[serde(rename = "record")]
    pub event: usize,
    pub time_s: f64,
    /// Wall-clock seconds since the flight was opened.
    pub wall_s: f64,
}

#[derive(Clone, Copy)]
struct Entry {
    end: u64,
    time_s: f64,
    wall_s: f64,
}

#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    /// The flight after an event, in order, from the first.
    checkpoints: Vec<(usize, Flight)>,
}

impl Index {
    /// Takes in an event, and gives its number.
    fn add(&mut self, stamped: &Stamped, flight: &Flight, end: u64) -> usize {
        let place = self.entries.len();
        self.entries.push(Entry { end, time_s: stamped.time_s, wall_s: stamped.wall_s });
        if self.checkpoints.last().is_none_or(|&(last, _)| {
            place - last >= CHECKPOINT_EVENTS || end - self.entries[last].end >= CHECKPOINT_BYTES
        }) {
            self.checkpoints.push((place, flight.clone()));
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
    last: Flight,
}

impl Log {
    /// Reads and indexes a log.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::open_with(path, &|_| {}, |_, _, _| {})
    }

    /// The same, showing each event to `visit` with its number and the flight just after it, so
    /// that a timeline or a debrief needs no second reading, and telling `progress` how many bytes
    /// have been read.
    pub fn open_with(
        source: impl Into<Source>,
        progress: &dyn Fn(u64),
        mut visit: impl FnMut(usize, &Stamped, &Flight),
    ) -> Result<Self, Problem> {
        let (mut reader, mut index, mut last) = (Reader::open(source)?, Index::default(), None);
        reader.read_on(&mut last, |stamped, flight, end| {
            progress(end);
            visit(index.add(stamped, flight, end), stamped, flight);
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
        mut visit: impl FnMut(usize, &Stamped, &Flight),
    ) -> Result<usize, Problem> {
        let (known, reader) = (self.index.entries.len(), self.reader.get_mut());
        reader.reopen().inspect_err(|_| self.health.live = false)?;
        let mut last = Some(self.last.clone());
        let read = reader.read_on(&mut last, |stamped, flight, end| {
            visit(self.index.add(stamped, flight, end), stamped, flight);
        });
        self.health = reader.health.clone();
        if let Some(last) = last {
            self.last = last;
        }
        read.map(|()| self.index.entries.len() - known)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its first line.
    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn health(&self) -> &Health {
        &self.health
    }

    /// The flight after its last event.
    pub fn last(&self) -> &Flight {
        &self.last
    }

    /// The moment of its last event.
    pub fn end(&self) -> Moment {
        self.moment_after(usize::MAX)
    }

    /// The moment of an event, or of the last.
    pub fn moment_after(&self, event: usize) -> Moment {
        let event = event.min(self.index.entries.len() - 1);
        let Entry { time_s, wall_s, .. } = self.index.entries[event];
        Moment { event, time_s, wall_s }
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
        let event = entries.partition_point(|entry| clock(entry) <= seconds).saturating_sub(1);
        let (from, Some(to)) = (&entries[event], entries.get(event + 1)) else {
            return self.end();
        };
        let share = ((seconds - clock(from)) / (clock(to) - clock(from))).max(0.0);
        let between = |from: f64, to: f64| from + (to - from) * share.min(1.0);
        Moment {
            event,
            time_s: between(from.time_s, to.time_s),
            wall_s: between(from.wall_s, to.wall_s),
        }
    }

    /// What the flight looked like at a moment.
    pub fn flight(&self, moment: Moment) -> Result<Flight, Problem> {
        let checkpoints = &self.index.checkpoints;
        let nearest = checkpoints.partition_point(|&(event, _)| event <= moment.event) - 1;
        let (from, mut flight) = checkpoints[nearest].clone();
        self.events(from + 1..moment.event.saturating_add(1))?
            .iter()
            .for_each(|stamped| flight.apply(stamped));
        flight.tick(moment.time_s, moment.wall_s);
        Ok(flight)
    }

    /// Some events, by their numbers.
    pub fn events(&self, range: std::ops::Range<usize>) -> Result<Vec<Stamped>, Problem> {
        let entries = &self.index.entries;
        let wanted = entries.get(range.start..range.end.min(entries.len())).unwrap_or_default();
        let Some(last) = wanted.last() else { return Ok(Vec::new()) };
        let body = self.reader.borrow().body;
        let from = range.start.checked_sub(1).map_or(body, |before| entries[before].end);
        let mut lines = Vec::with_capacity((last.end - from) as usize);
        self.with_bytes(from, last.end, |bytes| bytes.read_to_end(&mut lines))?
            .map_err(|error| cannot_read(&self.path, &error))?;
        // Damaged lines were reported when the log was opened.
        Ok(lines
            .split(|&byte| byte == b'\n')
            .filter_map(|line| read_event(self.header.format, line).ok()?)
            .collect())
    }

    /// The pilot, tree and clone that were in use in one of its states, but for a tree that is given.
    pub fn setup(&self, flight: &Flight, tree: Option<Arc<Rulebook>>) -> Result<Setup, Problem> {
        find_setup(&self.path, &flight.automation, tree)
    }

    /// Where the line of a moment's event ends.
    pub(super) fn end_of(&self, moment: Moment) -> u64 {
        self.index.entries[self.moment_after(moment.event).event].end
    }

    /// Lends the lines after the header, up to a place in the file.
    pub(super) fn with_lines<T>(
        &self,
        to: u64,
        take: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<T, Problem> {
        let body = self.reader.borrow().body;
        self.with_bytes(body, to, take)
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

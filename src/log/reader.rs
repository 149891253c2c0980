//! Reading a log from start to end, in little memory, whatever has happened to it.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::format::read_event;
use super::header::Version;
use super::line::{Damage, parse};
use super::{FORMAT, Header, Health, Source, is_live};
use crate::input::{MIB, Problem, SourceText};
use crate::session::{Flight, Stamped};
use crate::vehicle::link::Tlog;

/// The most bytes in the first line.
const HEADER_BYTES: u64 = 8192;
/// The most bytes in any other: room for the largest mission.
const LINE_BYTES: usize = 128 << 20;
/// Lines are read this many bytes at a time, and a whole block is parsed on all cores.
const BLOCK_BYTES: u64 = MIB;
/// The most bytes in a log that was saved again as UTF-16, which is decoded in memory.
const UTF_16_BYTES: u64 = 1024 * MIB;

pub(super) trait Bytes: Read + Seek + Send {}
impl<T: Read + Seek + Send> Bytes for T {}

/// A log read to its end.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Its first line.
    pub header: Header,
    /// The flight after its last event.
    pub flight: Flight,
    /// What was wrong with it.
    pub health: Health,
}

/// Reads a log once, showing each event to `visit` with the flight just after it.
pub fn replay(path: &Path, visit: impl FnMut(&Stamped, &Flight)) -> Result<Replay, Problem> {
    replay_with(path, &|_| {}, visit)
}

/// The same, telling `progress` how many bytes have been read.
pub fn replay_with(
    path: &Path,
    progress: &dyn Fn(u64),
    mut visit: impl FnMut(&Stamped, &Flight),
) -> Result<Replay, Problem> {
    let mut reader = Reader::open(path)?;
    let mut flight = None;
    reader.read_on(&mut flight, |stamped, flight, end| {
        progress(end);
        visit(stamped, flight);
    })?;
    let flight = flight.ok_or_else(|| reader.no_beginning())?;
    Ok(Replay { header: reader.header, flight, health: reader.health })
}

/// A log, read as far as it has been written.
pub(super) struct Reader {
    pub path: PathBuf,
    pub header: Header,
    pub health: Health,
    pub bytes: Box<dyn Bytes>,
    /// Whether the bytes are the file's own, so that places in them are places in it.
    pub is_verbatim: bool,
    /// Where the first event begins.
    pub body: u64,
    /// Where `rest` begins.
    pub taken: u64,
    /// What has been read and is not yet a whole line.
    pub rest: Vec<u8>,
    /// The line that `rest` begins on.
    line: usize,
}

impl Reader {
    /// Reads the header, and no more than a few kilobytes.
    pub fn open(source: impl Into<Source>) -> Result<Self, Problem> {
        let Source { path, lines } = source.into();
        let (path, is_in_memory) = (path.as_path(), lines.is_some());
        let unreadable = |error| cannot_read(path, &error);
        let mut bytes: Box<dyn Bytes> = match lines {
            Some(lines) => Box::new(Cursor::new(lines)),
            None => Box::new(File::open(path).map_err(unreadable)?),
        };
        let mut rest = Vec::new();
        bytes.by_ref().take(HEADER_BYTES).read_to_end(&mut rest).map_err(unreadable)?;
        let mark = encoding_rs::Encoding::for_bom(&rest);
        let is_verbatim = mark.is_none_or(|(encoding, _)| encoding == encoding_rs::UTF_8);
        let mut start = mark.map_or(0, |(_, length)| length);
        if !is_verbatim {
            bytes = Box::new(Cursor::new(SourceText::read(path, UTF_16_BYTES)?.text().to_owned()));
            (rest, start) = (Vec::new(), 0);
            bytes.by_ref().take(HEADER_BYTES).read_to_end(&mut rest).map_err(unreadable)?;
        }
        let end = memchr::memchr(b'\n', &rest).map_or(rest.len(), |at| at + 1);
        let header = parse_header(path, &rest[start..end])?;
        let is_verbatim = is_verbatim && !is_in_memory;
        rest.drain(..end);
        let (path, health, body) = (path.into(), Health::default(), end as u64);
        Ok(Self { path, header, health, bytes, is_verbatim, body, taken: body, rest, line: 2 })
    }

    /// Folds in the events that have come since the last call. `visit` sees each, the flight
    /// after it, and the place where its line ends.
    pub fn read_on(
        &mut self,
        flight: &mut Option<Flight>,
        mut visit: impl FnMut(&Stamped, &Flight, u64),
    ) -> Result<(), Problem> {
        // Asked first, so that a flight that ends meanwhile is not taken for one that was cut off.
        self.health.live = is_live(&self.path);
        let mut searched = 0;
        loop {
            let block = self.bytes.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.rest);
            let is_last = block.map_err(|error| cannot_read(&self.path, &error))? == 0;
            let mut ends: Vec<_> = memchr::memchr_iter(b'\n', &self.rest[searched..])
                .map(|at| at + searched)
                .collect();
            ends.extend(is_last.then_some(self.rest.len()));
            let line = |place: usize| {
                let from = place.checked_sub(1).map_or(0, |before| ends[before] + 1);
                read_event(self.header.format, &self.rest[from..ends[place]])
            };
            let parsed: Vec<_> = match self.rest.len() as u64 {
                ..BLOCK_BYTES => (0..ends.len()).map(line).collect(),
                _ => (0..ends.len()).into_par_iter().map(line).collect(),
            };

            let mut used = 0;
            for (end, parsed) in ends.into_iter().zip(parsed) {
                let is_whole = end < self.rest.len();
                match parsed {
                    Err(_) if !is_whole => break,
                    Err(cause) => self.health.note(Damage { line: self.line, cause }),
                    Ok(None) => {}
                    Ok(Some(stamped)) => {
                        if flight.is_none() {
                            *flight = Flight::before(&stamped.event);
                        }
                        let flight = flight.as_mut().ok_or_else(|| self.no_beginning())?;
                        flight.apply(&stamped);
                        visit(&stamped, flight, self.taken + end as u64);
                    }
                }
                self.line += usize::from(is_whole);
                used = end + usize::from(is_whole);
            }
            self.rest.drain(..used);
            self.taken += used as u64;
            searched = self.rest.len();
            if searched > LINE_BYTES {
                let cause = format!("this line is over the limit of {} MiB", LINE_BYTES >> 20);
                return Err(self.problem(self.line, cause, "check that it is the right file"));
            }
            if is_last {
                self.health.cut = !self.rest.is_empty();
                self.health.ended = flight.as_ref().is_some_and(|last| last.outcome.is_some());
                return Ok(());
            }
        }
    }

    /// Goes back to the last whole line, in the file that the path now leads to: a live log may have
    /// been written again, and a network mount looks afresh only at a file that is opened. One that
    /// is missing or cut short may be back in a moment.
    pub fn reopen(&mut self) -> Result<(), Problem> {
        if let Some(Ok(mut anew)) = self.path.is_file().then(|| Self::open(&self.path)) {
            if anew.header != self.header {
                let cause = "this log has been replaced by another";
                return Err(Problem::new(self.path.to_string_lossy(), cause, "open it again"));
            }
            if anew.bytes.seek(SeekFrom::End(0)).is_ok_and(|length| length >= self.taken) {
                self.bytes = anew.bytes;
            }
        }
        // Half a line is read again, as a resumed flight writes over it.
        self.rest.clear();
        let sought = self.bytes.seek(SeekFrom::Start(self.taken));
        sought.map(drop).map_err(|error| cannot_read(&self.path, &error))
    }

    /// The problem with a log that does not begin with its mission.
    pub fn no_beginning(&self) -> Problem {
        match self.health.damage.first() {
            Some(Damage { line, cause }) => {
                let cause = format!("the line that holds the mission is damaged: {cause}");
                self.problem(*line, cause, "nothing can be shown without it; find another copy")
            }
            None => cut_at_start(&self.path),
        }
    }

    fn problem(&self, line: usize, cause: String, remedy: &str) -> Problem {
        Problem { line: Some(line), ..Problem::new(self.path.to_string_lossy(), cause, remedy) }
    }
}

fn parse_header(path: &Path, line: &[u8]) -> Result<Header, Problem> {
    let problem = |cause: String, remedy| Problem::new(path.to_string_lossy(), cause, remedy);
    let is_ours = line.starts_with(Header::OPENING) || Header::OPENING.starts_with(line);
    match serde_json::from_slice::<Version>(line) {
        Ok(Version { format, .. }) if format > u64::from(FORMAT) => Err(problem(
            format!("this log is in a newer format ({format}) than this Wilco reads ({FORMAT})"),
            "open it with a newer release of Wilco",
        )),
        Err(_) if line.is_empty() => {
            Err(problem("the file is empty, so the log is incomplete".into(), "find a whole copy"))
        }
        Err(_) if is_ours && !line.ends_with(b"\n") => Err(cut_at_start(path)),
        Err(_) if Tlog::is_at(path) => Err(problem(
            "this is a telemetry log, not a flight log".into(),
            "`wilco review`, `report` and `export` read it",
        )),
        Err(_) if !is_ours => Err(problem(
            "this is not a flight log".into(),
            "name a file written by `wilco run`, or by `wilco fly --log`",
        )),
        _ => (parse(line).and_then(|header| header.ok_or_else(String::new))).map_err(|cause| {
            let damaged = problem(format!("the header is damaged: {cause}"), "find another copy");
            Problem { line: Some(1), ..damaged }
        }),
    }
}

fn cut_at_start(path: &Path) -> Problem {
    let cause = "this log is incomplete: it ends before its first whole event";
    Problem::new(path.to_string_lossy(), cause, "there is nothing to show; find a whole copy")
}

pub(super) fn cannot_read(path: &Path, error: &io::Error) -> Problem {
    let (cause, remedy) = match error.kind() {
        io::ErrorKind::NotFound => ("there is no such log".into(), "`wilco review` lists yours"),
        io::ErrorKind::IsADirectory => ("this is a folder".into(), "name a log inside it"),
        io::ErrorKind::NotSeekable => ("this is a pipe".into(), "save the log to a file first"),
        io::ErrorKind::PermissionDenied => (
            "you may not read this".into(),
            "logs are private: ask its owner to share it, or to fly into a shared folder",
        ),
        _ => (format!("cannot read: {error}"), "check the path"),
    };
    Problem::new(path.to_string_lossy(), cause, remedy)
}

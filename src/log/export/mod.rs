//! A log in other tools' formats. Each is written as the log is read, from the truth.

mod acmi;
mod csv;
mod geojson;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::reader::Reader;
use super::{Note, notes};
use crate::input::Problem;
use crate::mission::LatLon;
use crate::sortie::{Event, Picture, Record};
use crate::world::{Point, Threat};

/// The track is sampled at least this often in a leg, and at least every so many degrees of turn.
const FIXES: (f64, f64) = (10.0, 2.0);

/// What a log can be turned into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// One row for each event and each point of the track, for a spreadsheet
    Csv,
    /// The track, threats, zones, waypoints and decisions, for a map
    Geojson,
    /// A Tacview flight recording
    Acmi,
}

/// Why an export stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log cannot be read.
    #[error(transparent)]
    Log(#[from] Problem),
    /// The output cannot be written.
    #[error("cannot write the export")]
    Output(#[from] io::Error),
}

/// One format's writer. Its calls come in order of time.
trait Sink {
    /// A point of the track.
    fn fix(&mut self, picture: &Picture) -> io::Result<()>;
    /// An event, and the picture just after it.
    fn event(&mut self, event: &Event, picture: &Picture) -> io::Result<()>;
    /// The end.
    fn finish(&mut self, picture: &Picture) -> io::Result<()>;
}

/// Writes a log, with the notes beside it, in a format. Returns what its reader should be told.
/// `progress` hears how many bytes of the log are done.
pub fn export(
    log: &Path,
    format: Format,
    out: &mut dyn Write,
    progress: &dyn Fn(u64),
) -> Result<Vec<String>, Error> {
    let mut reader = Reader::open(log)?;
    let header = reader.header.clone();
    let sink: Box<dyn Sink> = match format {
        Format::Csv => Box::new(csv::Csv::new(out)),
        Format::Geojson => Box::new(geojson::GeoJson::new(header, out)),
        Format::Acmi => Box::new(acmi::Acmi::new(header, out)),
    };
    let (mut notes, unread) = notes(log);
    notes.reverse();
    let mut walk = Walk { sink, notes, records: 0, before: None, fixed_s: f64::NEG_INFINITY };
    let (mut last, mut written) = (None, Ok(()));
    reader.read_on(&mut last, |record, picture, bytes| {
        progress(bytes);
        if written.is_ok() {
            written = walk.take(record, picture);
        }
    })?;
    written?;
    let last = last.ok_or_else(|| reader.no_beginning())?;
    walk.finish(&last)?;

    let mut warnings = reader.health.warnings();
    warnings.extend(unread.iter().map(Problem::one_line));
    if last.mission.origin.is_none() && format != Format::Csv {
        warnings
            .push("the mission has no `origin`, so it is placed at latitude 0, longitude 0".into());
    }
    Ok(warnings)
}

/// Puts the points of the track and the notes among the events.
struct Walk<'a> {
    sink: Box<dyn Sink + 'a>,
    /// The notes still to come, the next last.
    notes: Vec<Note>,
    records: usize,
    before: Option<Picture>,
    fixed_s: f64,
}

impl Walk<'_> {
    fn take(&mut self, record: &Record, picture: &Picture) -> io::Result<()> {
        if let Some(mut between) = self.before.replace(picture.clone()) {
            let (from_s, from_wall_s) = (between.time_s, between.wall_s);
            for time_s in fix_times_s(&between).filter(|&s| from_s < s && s < record.time_s) {
                let share = (time_s - from_s) / (record.time_s - from_s);
                self.notes_until(&mut between, self.records, time_s)?;
                between.tick(time_s, from_wall_s + share * (record.wall_s - from_wall_s));
                self.fix(&between)?;
            }
            self.notes_until(&mut between, self.records, record.time_s)?;
        }
        self.records += 1;
        self.sink.event(&record.event, picture)?;
        self.fix(picture)
    }

    fn finish(&mut self, last: &Picture) -> io::Result<()> {
        self.notes_until(&mut last.clone(), usize::MAX, f64::INFINITY)?;
        self.sink.finish(last)
    }

    fn fix(&mut self, picture: &Picture) -> io::Result<()> {
        // A millisecond is the finest time that the formats show.
        if picture.time_s - self.fixed_s < 1e-3 {
            return Ok(());
        }
        self.fixed_s = picture.time_s;
        self.sink.fix(picture)
    }

    fn notes_until(&mut self, picture: &mut Picture, record: usize, time_s: f64) -> io::Result<()> {
        let is_due = |note: &mut Note| note.moment.record < record && note.moment.time_s <= time_s;
        while let Some(Note { moment, author, text, .. }) = self.notes.pop_if(is_due) {
            picture.tick(moment.time_s.max(picture.time_s), moment.wall_s.max(picture.wall_s));
            self.sink.event(&Event::Noted { author, text }, picture)?;
        }
        Ok(())
    }
}

fn fix_times_s(picture: &Picture) -> impl Iterator<Item = f64> + use<> {
    picture.leg.clone().into_iter().flat_map(|leg| {
        let fixes = (leg.order.turn.abs().degrees().min(180.0) / FIXES.1).ceil().max(FIXES.0);
        (1..fixes as u32).map(move |fix| leg.from_s + leg.seconds * f64::from(fix) / fixes)
    })
}

/// Where a point of the mission's map is on the Earth.
fn place(picture: &Picture, point: Point) -> LatLon {
    picture.mission.origin.unwrap_or_default().to_earth(point)
}

/// Whether an event is worth a mark on a map or a timeline.
fn is_landmark(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Answered(_)
            | Steered { .. }
            | Ordered(_)
            | ModeSet { .. }
            | Reached { .. }
            | Entered(_)
            | Scripted { .. }
            | Injected(_)
            | Noted { .. }
            | Resumed { .. }
            | Ended { .. }
    )
}

/// An event in words. An answer names the advice that it answers.
fn words(event: &Event, picture: &Picture) -> String {
    match (event, &picture.proposal) {
        (Event::Answered(_), Some(proposal)) => format!("advice of {} {event}", proposal.turn()),
        _ => event.to_string(),
    }
}

/// The true threats as last exported, each with a format's own mark.
struct Known<T>(BTreeMap<String, (Threat, T)>);

impl<T> Known<T> {
    /// Takes out those that are gone or changed, and lists those that are new or changed.
    fn compare<'a>(&mut self, threats: &'a [Threat]) -> (Vec<(Threat, T)>, Vec<&'a Threat>) {
        let mut before = std::mem::take(&mut self.0);
        let (mut gone, mut come) = (Vec::new(), Vec::new());
        for threat in threats {
            match before.remove(&threat.name) {
                Some(same) if same.0 == *threat => drop(self.0.insert(threat.name.clone(), same)),
                old => {
                    gone.extend(old);
                    come.push(threat);
                }
            }
        }
        gone.extend(before.into_values());
        (gone, come)
    }
}

/// Whether an event may have changed the true threats or the route, other than by motion.
fn changes_world(event: &Event) -> bool {
    use Event::*;
    matches!(event, Began { .. } | Scripted { .. } | Injected(_) | MissionReplaced { .. })
}

//! A log in other tools' formats. Each is written as the log is read, from the truth.

mod acmi;
mod csv;
mod earth;
mod features;
mod geojson;
mod kml;
mod sink;

use std::io::{self, Write};

use itertools::Itertools;

use self::features::Features;
use self::sink::Sink;
use super::reader::Reader;
use super::{Note, Source, notes};
use crate::input::Problem;
use crate::session::{Event, Flight, FlightEvent, Stamped};
use crate::supervise::{AircraftEvent, Authority, Supervision};

/// The track is sampled at least this often in a leg, and at least every so many degrees of turn.
const FIXES_A_LEG: f64 = 10.0;
const FIX_DEG: f64 = 2.0;

/// What a log can be turned into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// One row for each event and each point of the track, for a spreadsheet
    Csv,
    /// The track, threats, zones, waypoints and decisions, for a map
    Geojson,
    /// The same, for Google Earth
    Kml,
    /// A Tacview flight recording
    Acmi,
}

/// Why an export stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log cannot be read.
    #[error(transparent)]
    Log(#[from] Problem),
    #[error("cannot write the export")]
    Output(#[from] io::Error),
}

/// Writes a log, with the notes beside it, in a format. Returns what its reader should be told.
/// `progress` hears how many bytes of the log are done.
pub fn export(
    log: impl Into<Source>,
    format: Format,
    out: &mut dyn Write,
    progress: &dyn Fn(u64),
) -> Result<Vec<String>, Error> {
    let mut reader = Reader::open(log)?;
    let header = reader.header.clone();
    let sink: Box<dyn Sink> = match format {
        Format::Csv => Box::new(csv::Csv::new(header, out)),
        Format::Geojson => Box::new(Features::new(header, geojson::GeoJson::new(out))),
        Format::Kml => Box::new(Features::new(header.clone(), kml::Kml::new(header, out))),
        Format::Acmi => Box::new(acmi::Acmi::new(header, out)),
    };
    let (mut notes, unread) = notes(&reader.path);
    notes.reverse();
    let mut walk = Walk { sink, notes, events: 0, before: None, fixed_s: Vec::new() };
    let (mut last, mut written) = (None, Ok(()));
    reader.read_on(&mut last, |stamped, flight, bytes| {
        progress(bytes);
        if written.is_ok() {
            written = walk.take(stamped, flight);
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
    events: usize,
    before: Option<Flight>,
    /// For each aircraft, the mission time of its last point.
    fixed_s: Vec<f64>,
}

impl Walk<'_> {
    fn take(&mut self, stamped: &Stamped, flight: &Flight) -> io::Result<()> {
        if let Some(mut between) = self.before.replace(flight.clone()) {
            let (from_s, from_wall_s) = (between.clock.time_s, between.clock.wall_s);
            let selected = between.place();
            let fleet = between.fleet.iter().enumerate().filter(|_| from_s < stamped.time_s);
            let fixes =
                fleet.flat_map(|(place, own)| fix_times_s(own).map(move |time_s| (time_s, place)));
            let fixes = fixes.filter(|&(s, _)| {
                from_s < s && s <= stamped.time_s && (s < stamped.time_s || between.is_fleet())
            });
            for (time_s, place) in fixes.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
                let share = (time_s - from_s) / (stamped.time_s - from_s);
                self.notes_until(&mut between, self.events, time_s)?;
                between.tick(time_s, from_wall_s + share * (stamped.wall_s - from_wall_s));
                between.look_at(place);
                self.fix(&between)?;
                between.look_at(selected);
            }
            self.notes_until(&mut between, self.events, stamped.time_s)?;
        }
        self.events += 1;
        let flight = &*flight.seen_for(stamped);
        if !is_routine(&stamped.event) {
            self.sink.event(&stamped.event, flight)?;
        }
        match stamped.event {
            Event::Flight(FlightEvent::Began { .. } | FlightEvent::Ended { .. }) => {
                let mut flying =
                    (0..flight.fleet.len()).filter(|&place| flight.fleet[place].outcome.is_none());
                flying.try_for_each(|place| self.fix(&flight.seen_from(place)))
            }
            Event::Aircraft(AircraftEvent::Finished(_)) => self.fix(flight),
            _ if flight.selected().outcome.is_some() => Ok(()),
            _ => self.fix(flight),
        }
    }

    fn finish(&mut self, last: &Flight) -> io::Result<()> {
        self.notes_until(&mut last.clone(), usize::MAX, f64::INFINITY)?;
        self.sink.finish(last)
    }

    fn fix(&mut self, flight: &Flight) -> io::Result<()> {
        self.fixed_s.resize(flight.fleet.len(), f64::NEG_INFINITY);
        let fixed_s = &mut self.fixed_s[flight.place()];
        // A millisecond is the finest time that the formats show.
        // One of a fleet that has not set off is not in the air.
        if flight.clock.time_s - *fixed_s < 1e-3
            || flight.is_fleet() && flight.selected().progress.leg.is_none()
        {
            return Ok(());
        }
        *fixed_s = flight.clock.time_s;
        self.sink.fix(flight)
    }

    fn notes_until(&mut self, flight: &mut Flight, event: usize, time_s: f64) -> io::Result<()> {
        let goes_by_time = flight.selected().is_recorded();
        let is_due = |note: &mut Note| {
            (goes_by_time || note.moment.event < event) && note.moment.time_s <= time_s
        };
        while let Some(Note { moment, author, text, .. }) = self.notes.pop_if(is_due) {
            flight.tick(
                moment.time_s.max(flight.clock.time_s),
                moment.wall_s.max(flight.clock.wall_s),
            );
            self.sink.event(&Event::Flight(FlightEvent::Noted { author, text }), flight)?;
        }
        Ok(())
    }
}

/// Whether an event says no more than the track does.
fn is_routine(event: &Event) -> bool {
    match event {
        Event::Aircraft(AircraftEvent::Leg((leg, _))) => leg.order.authority == Authority::Watched,
        _ => matches!(event, Event::Aircraft(AircraftEvent::Observed(_))),
    }
}

/// A vehicle's own positions are the points of its track.
fn fix_times_s(own: &Supervision) -> impl Iterator<Item = f64> + use<> {
    let given = own.link.iter().flat_map(|_| own.progress.trajectory.iter().map(|it| it.to_s));
    let leg = own.progress.leg.clone().filter(|_| own.outcome.is_none() && own.link.is_none());
    given.collect_vec().into_iter().chain(leg.into_iter().flat_map(|leg| {
        let fixes = (leg.order.turn.abs().degrees().min(180.0) / FIX_DEG).ceil().max(FIXES_A_LEG);
        (1..fixes as u32).map(move |fix| leg.from_s + leg.seconds * f64::from(fix) / fixes)
    }))
}

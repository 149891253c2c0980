//! CSV: one row for each event and each point of the track.

use std::io::{self, Write};

use serde::Serialize;

use super::sink::{Sink, place, words};
use crate::input::cell;
use crate::log::{Header, Trial};
use crate::mission::Mode;
use crate::session::{Event, Flight};
use crate::supervise::{AircraftEvent, AnswerKind, Appraised, Authority};
use crate::world::rounded;

pub struct Csv<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    header: Header,
}

/// The columns. Those that do not apply to a row are empty.
#[derive(Default, Serialize)]
struct Row {
    time_s: f64,
    wall_s: f64,
    event: &'static str,
    east_km: f64,
    north_km: f64,
    latitude: Option<f64>,
    longitude: Option<f64>,
    heading_deg: f64,
    clearance_km: Option<f64>,
    bank_deg: Option<f64>,
    altitude_error_ft: Option<f64>,
    mode: Mode,
    proposal: Option<u64>,
    turn_deg: Option<f64>,
    confidence: Option<f64>,
    bad_advice: Option<bool>,
    answer: Option<AnswerKind>,
    response_s: Option<f64>,
    authority: Option<Authority>,
    text: String,
    simulated: bool,
    participant: Option<usize>,
    condition: Option<String>,
    order: Option<usize>,
    aircraft: String,
}

impl<'a> Csv<'a> {
    pub fn new(header: Header, out: &'a mut dyn Write) -> Self {
        Self { out: csv::Writer::from_writer(out), header }
    }

    fn row(event: &'static str, flight: &Flight) -> Row {
        let pose = flight.selected().progress.pose();
        let earth = flight.mission.origin.map(|_| place(flight, pose.position));
        Row {
            time_s: rounded(flight.clock.time_s, 3),
            wall_s: rounded(flight.clock.wall_s, 3),
            event,
            east_km: rounded(pose.position.x, 6),
            north_km: rounded(pose.position.y, 6),
            latitude: earth.map(|place| rounded(place.latitude(), 8)),
            longitude: earth.map(|place| rounded(place.longitude(), 8)),
            heading_deg: rounded(pose.heading.degrees(), 3) % 360.0,
            clearance_km: flight.map().clearance_km(pose.position).map(|km| rounded(km, 6)),
            bank_deg: flight.selected().progress.reading().map(|reading| reading.bank_deg),
            altitude_error_ft: flight
                .selected()
                .progress
                .reading()
                .map(|reading| reading.altitude_error_ft),
            mode: flight.selected().mode,
            aircraft: cell(&flight.selected().callsign),
            ..Row::default()
        }
    }

    fn write(&mut self, row: Row) -> io::Result<()> {
        let trial = self.header.trial.as_ref();
        let row = Row {
            simulated: self.header.simulated,
            participant: trial.map(|trial| trial.participant),
            condition: trial.and_then(Trial::condition).map(|words| cell(&words)),
            order: trial.and_then(|trial| trial.order),
            ..row
        };
        self.out.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

impl Sink for Csv<'_> {
    fn fix(&mut self, flight: &Flight) -> io::Result<()> {
        self.write(Self::row("track", flight))
    }

    fn event(&mut self, event: &Event, flight: &Flight) -> io::Result<()> {
        let mut row = Row { text: cell(&words(event, flight)), ..Self::row(event.key(), flight) };
        if let (
            Event::Aircraft(AircraftEvent::Proposed(_))
            | Event::Aircraft(AircraftEvent::Answered(_)),
            Some(Appraised { proposal, bad, .. }),
        ) = (event, flight.advice(flight.place()))
        {
            row.proposal = Some(proposal.id.0);
            row.turn_deg = Some(rounded(proposal.turn().degrees(), 6));
            row.confidence = Some(proposal.decision.explanation.confidence);
            row.bad_advice = Some(*bad);
        }
        match event {
            Event::Aircraft(AircraftEvent::Answered(response)) => {
                (row.answer, row.response_s) = (Some(response.kind), Some(response.response_s));
            }
            Event::Aircraft(AircraftEvent::Leg((leg, _))) => {
                (row.turn_deg, row.authority) =
                    (Some(rounded(leg.order.turn.degrees(), 6)), Some(leg.order.authority));
            }
            _ => {}
        }
        self.write(row)
    }

    fn finish(&mut self, _: &Flight) -> io::Result<()> {
        self.out.flush()
    }
}

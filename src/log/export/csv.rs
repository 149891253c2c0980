//! CSV: one row for each event and each point of the track.

use std::io::{self, Write};

use serde::Serialize;

use super::{Sink, place, words};
use crate::input::cell;
use crate::mission::Mode;
use crate::sortie::{Answer, Authority, Event, Picture, clearance_km};
use crate::world::rounded;

pub struct Csv<'a> {
    out: csv::Writer<&'a mut dyn Write>,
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
    answer: Option<Answer>,
    response_s: Option<f64>,
    authority: Option<Authority>,
    text: String,
}

impl<'a> Csv<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out: csv::Writer::from_writer(out) }
    }

    fn row(event: &'static str, picture: &Picture) -> Row {
        let pose = picture.pose();
        let earth = picture.mission.origin.map(|_| place(picture, pose.position));
        Row {
            time_s: rounded(picture.time_s, 3),
            wall_s: rounded(picture.wall_s, 3),
            event,
            east_km: rounded(pose.position.x, 6),
            north_km: rounded(pose.position.y, 6),
            latitude: earth.map(|place| rounded(place.latitude(), 8)),
            longitude: earth.map(|place| rounded(place.longitude(), 8)),
            heading_deg: rounded(pose.heading.degrees(), 3) % 360.0,
            clearance_km: clearance_km(&picture.truth, pose.position).map(|km| rounded(km, 6)),
            bank_deg: picture.reading().map(|reading| reading.bank_deg),
            altitude_error_ft: picture.reading().map(|reading| reading.altitude_error_ft),
            mode: picture.mode,
            ..Row::default()
        }
    }

    fn write(&mut self, row: Row) -> io::Result<()> {
        self.out.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

impl Sink for Csv<'_> {
    fn fix(&mut self, picture: &Picture) -> io::Result<()> {
        self.write(Self::row("track", picture))
    }

    fn event(&mut self, event: &Event, picture: &Picture) -> io::Result<()> {
        let mut row = Row { text: cell(&words(event, picture)), ..Self::row(event.key(), picture) };
        if let (Event::Proposed(_) | Event::Answered(_), Some(proposal)) =
            (event, &picture.proposal)
        {
            row.proposal = Some(proposal.id.0);
            row.turn_deg = Some(rounded(proposal.turn().degrees(), 6));
            row.confidence = Some(proposal.decision.explanation.confidence);
            row.bad_advice = Some(proposal.bad);
        }
        match event {
            Event::Answered(response) => {
                (row.answer, row.response_s) = (Some(response.answer), Some(response.response_s));
            }
            Event::Leg(leg) => {
                (row.turn_deg, row.authority) =
                    (Some(rounded(leg.order.turn.degrees(), 6)), Some(leg.order.authority));
            }
            _ => {}
        }
        self.write(row)
    }

    fn finish(&mut self, _: &Picture) -> io::Result<()> {
        self.out.flush()
    }
}

//! What a report says of a telemetry log. Times are from its first position.

use std::path::PathBuf;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::approaches::{Approaches, Closest};
use super::transcript::Transcript;
use crate::input::Problem;
use crate::session::{Detail, Event, Flight, Setup, Stamped};
use crate::supervise::{AircraftEvent, Proposal};
use crate::vehicle::Notice;
use crate::vehicle::link::Datum;
use crate::world::Hazard;

/// A stay in a threat, or on the wrong side of a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Stay {
    pub hazard: Hazard,
    pub from_s: f64,
    pub to_s: f64,
}

#[derive(Clone, Debug)]
pub struct Findings {
    pub path: PathBuf,
    pub vehicle: &'static str,
    pub is_simulated: bool,
    pub started: DateTime<Utc>,
    pub positions: usize,
    /// From each position to the next, but for a restart.
    pub track_km: f64,
    /// Its modes, its words and its gaps, in order.
    pub notices: Vec<(f64, Notice)>,
    pub closest: Vec<Closest>,
    pub stays: Vec<Stay>,
    /// For each turn point, if advice was asked for.
    pub advice: Vec<Arc<Proposal>>,
    pub last: Flight,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Findings {
    pub fn of(transcript: Transcript, setup: Setup, is_advised: bool) -> Result<Self, Problem> {
        let (Transcript { path, notes, .. }, tlog) = (&transcript, &transcript.tlog);
        let (path, notes, warnings) = (path.clone(), notes.clone(), tlog.warnings.clone());
        let (vehicle, is_simulated, started) =
            (tlog.vehicle_name(), tlog.is_simulated, tlog.started);
        let positions = tlog.fixes().count();
        // A simulator that is started again has not flown back to where it starts.
        let runs = tlog.heard.split(|(_, heard)| *heard == Datum::Notice(Notice::Restarted));
        let pairs = runs.flat_map(|run| run.iter().filter_map(|it| it.1.fix()).tuple_windows());
        let track_km = pairs.map(|(from, to)| from.place.to_map(to.place).length()).sum();
        let notices = tlog.heard.iter().filter_map(|(time_s, heard)| match heard {
            Datum::Notice(notice) => Some((*time_s, notice.clone())),
            _ => None,
        });
        let (notices, mut walk) = (notices.collect(), Walk::default());
        let setup = Setup { detail: Detail::Turns, ..setup };
        let last = transcript.fly(setup, is_advised, |stamped| walk.take(stamped))?;
        let Walk { approaches, mut stays, open, advice, .. } = walk;
        open.into_iter().for_each(|place| stays[place].to_s = last.clock.time_s);
        let closest = approaches.finish();
        Ok(Self {
            path,
            vehicle,
            is_simulated,
            started,
            positions,
            track_km,
            notices,
            closest,
            stays,
            advice,
            last,
            notes,
            warnings,
        })
    }
}

#[derive(Default)]
struct Walk {
    flight: Option<Flight>,
    approaches: Approaches,
    stays: Vec<Stay>,
    /// The places of the stays that have not ended.
    open: Vec<usize>,
    advice: Vec<Arc<Proposal>>,
}

impl Walk {
    fn take(&mut self, stamped: &Stamped) {
        if self.flight.is_none() {
            self.flight = Flight::before(&stamped.event);
        }
        let (Some(flight), now_s) = (&mut self.flight, stamped.time_s) else { return };
        let flown = flight.selected().progress.trajectory.between(flight.clock.time_s, now_s);
        self.approaches.add(&flown, &flight.truth);
        flight.apply(stamped);
        match &stamped.event {
            Event::Aircraft(AircraftEvent::Entered(hazard)) => {
                self.open.push(self.stays.len());
                self.stays.push(Stay { hazard: hazard.clone(), from_s: now_s, to_s: now_s });
            }
            Event::Aircraft(AircraftEvent::Left(hazard)) => {
                let place = self.open.iter().position(|&it| self.stays[it].hazard == *hazard);
                place.into_iter().for_each(|it| self.stays[self.open.remove(it)].to_s = now_s);
            }
            Event::Aircraft(AircraftEvent::Proposed(advice)) => {
                self.advice.pop_if(|last| last.at_s >= advice.proposal.at_s);
                self.advice.push(advice.proposal.clone());
            }
            _ => {}
        }
    }
}

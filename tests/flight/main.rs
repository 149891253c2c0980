//! Flights through the library and the `fly` and `export` commands: authority, drills and logs.
#![allow(clippy::unwrap_used)]

mod authority;
mod commands;
mod consent;
mod drills;
mod exports;
mod logs;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use wilco::input::Source;
use wilco::log::{Header, Writer};
use wilco::mission::{Mission, Mode};
use wilco::pilot::Rulebook;
use wilco::sortie::{
    Command, Event, Picture, ProposalId, Record, Response, Setup, Simulated, Sortie,
};

/// A target 300 km north, with nothing in the way.
const CLEAR: &str = "
[uav]
position_km = [0, 0]
heading_deg = 0
[[waypoint]]
position_km = [0, 300]
radius_km = 10
";

/// A threat a little to the right of the line to the target.
const SAM: &str = "
[[threat]]
name = 'SAM 1'
position_km = [10, 150]
radius_km = 65
";

fn mission(parts: &[&str]) -> Arc<Mission> {
    Arc::new(Mission::parse(&Source::new("test.toml", parts.join("\n"))).unwrap())
}

/// A mission that starts facing away from its target, so that any tree's first turns must ask.
fn facing_away(mode: Mode, more: &str) -> Arc<Mission> {
    mission(&[
        &format!("mode = '{mode}'"),
        &CLEAR.replace("heading_deg = 0", "heading_deg = 170"),
        more,
    ])
}

fn setup() -> Setup {
    Setup::new(Rulebook::builtin().unwrap())
}

fn header() -> Header {
    Header::new("2026-03-04T10:00:00+01:00".parse().unwrap(), "trainee")
}

/// A flight, and every event that it has given.
struct Flight {
    sortie: Sortie,
    records: Vec<Record>,
}

impl Flight {
    fn new(mission: Arc<Mission>) -> Self {
        let mut sortie = Sortie::new(mission, setup()).unwrap();
        Self { records: sortie.take_records(), sortie }
    }

    fn running(mission: Arc<Mission>) -> Self {
        let mut flight = Self::new(mission);
        flight.send(Command::Run);
        flight
    }

    fn flown(mission: Arc<Mission>, mut operator: Simulated) -> Self {
        let mut flight = Self::new(mission);
        flight.sortie.fly_out(&mut operator);
        flight.records.extend(flight.sortie.take_records());
        flight
    }

    fn send(&mut self, command: Command) -> &mut Self {
        self.sortie.command(command);
        self.records.extend(self.sortie.take_records());
        self
    }

    /// Lets wall-clock time pass, a frame at a time.
    fn wait(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds * 50.0).round() as usize {
            self.sortie.advance(Duration::from_millis(20));
        }
        self.records.extend(self.sortie.take_records());
        self
    }

    fn picture(&self) -> &Picture {
        self.sortie.picture()
    }

    fn id(&self) -> ProposalId {
        self.picture().proposal.as_ref().unwrap().id
    }

    fn events<'a, T>(&'a self, pick: impl Fn(&'a Event) -> Option<T>) -> Vec<(f64, T)> {
        self.records
            .iter()
            .filter_map(|record| Some((record.time_s, pick(&record.event)?)))
            .collect()
    }

    fn responses(&self) -> Vec<Response> {
        let answered =
            |event: &Event| if let Event::Answered(it) = event { Some(*it) } else { None };
        self.events(answered).into_iter().map(|(_, response)| response).collect()
    }

    fn alerts(&self) -> Vec<String> {
        self.picture().alerts.iter().map(|alert| alert.words(self.picture().time_s)).collect()
    }
}

/// Flies a mission under an operator who accepts everything, into a log.
fn write_log(mission: Arc<Mission>, path: &Path) -> Picture {
    let mut sortie = Sortie::new(mission, setup()).unwrap();
    sortie.fly_out(&mut Simulated::Accept);
    Writer::create(&sortie, header(), Some(path)).unwrap().record(&mut sortie).unwrap();
    sortie.picture().clone()
}

fn wilco(args: &[&str], home: &Path) -> std::process::Output {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wilco"));
    command.args(args).current_dir(home).env("XDG_DATA_HOME", home).output().unwrap()
}

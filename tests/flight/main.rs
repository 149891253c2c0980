//! Flights through the library and the `fly` and `export` commands: authority, drills and logs.
#![allow(clippy::unwrap_used)]

mod authority;
mod commands;
mod consent;
mod drills;
mod editing;
mod exports;
mod fleet;
mod format_1;
mod guard;
mod logs;
mod maps;
mod orders;
mod vehicles;
mod ways;
mod wind;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use wilco::input::SourceText;
use wilco::log::{Header, Writer};
use wilco::mission::{Mission, Mode};
use wilco::pilot::Rulebook;
use wilco::session::{ClockCommand, Command, Event, Flight, Session, Setup, Simulated, Stamped};
use wilco::supervise::{AircraftEvent, Answer, ProposalId};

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
    Arc::new(Mission::parse(&SourceText::new("test.toml", parts.join("\n"))).unwrap())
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
struct Trial {
    session: Session,
    records: Vec<Stamped>,
}

impl Trial {
    fn new(mission: Arc<Mission>) -> Self {
        let mut session = Session::new(mission, setup()).unwrap();
        Self { records: session.take_events(), session }
    }

    fn running(mission: Arc<Mission>) -> Self {
        let mut flight = Self::new(mission);
        flight.send(Command::Clock(ClockCommand::Run));
        flight
    }

    fn flown(mission: Arc<Mission>, mut operator: Simulated) -> Self {
        let mut flight = Self::new(mission);
        flight.session.fly_out(&mut operator);
        flight.records.extend(flight.session.take_events());
        flight
    }

    fn send(&mut self, command: Command) -> &mut Self {
        self.session.command(command);
        self.records.extend(self.session.take_events());
        self
    }

    /// Lets wall-clock time pass, a frame at a time.
    fn wait(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds * 50.0).round() as usize {
            self.session.advance(Duration::from_millis(20));
        }
        self.records.extend(self.session.take_events());
        self
    }

    fn flight(&self) -> &Flight {
        self.session.flight()
    }

    fn id(&self) -> ProposalId {
        self.flight().selected().proposal.as_ref().unwrap().id
    }

    fn events<'a, T>(&'a self, pick: impl Fn(&'a Event) -> Option<T>) -> Vec<(f64, T)> {
        self.records
            .iter()
            .filter_map(|record| Some((record.time_s, pick(&record.event)?)))
            .collect()
    }

    fn responses(&self) -> Vec<Answer> {
        let answered = |event: &Event| {
            if let Event::Aircraft(AircraftEvent::Answered(it)) = event { Some(*it) } else { None }
        };
        self.events(answered).into_iter().map(|(_, response)| response).collect()
    }

    fn alerts(&self) -> Vec<String> {
        self.flight()
            .selected()
            .alerts
            .iter()
            .map(|alert| alert.words(self.flight().clock.time_s))
            .collect()
    }
}

/// Flies a mission under an operator who accepts everything, into a log.
fn write_log(mission: Arc<Mission>, path: &Path) -> Flight {
    let mut session = Session::new(mission, setup()).unwrap();
    session.fly_out(&mut Simulated::Accept);
    Writer::create(&session, header(), Some(path)).unwrap().record(&mut session).unwrap();
    session.flight().clone()
}

fn wilco(args: &[&str], home: &Path) -> std::process::Output {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wilco"));
    command.args(args).current_dir(home).env("XDG_DATA_HOME", home).output().unwrap()
}

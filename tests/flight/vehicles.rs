//! What is flown is read from the vehicle, and a flight keeps the clone that it began with.

use wilco::log::Log;
use wilco::session::{Event, Outcome, Session, Simulated};
use wilco::supervise::AircraftEvent;
use wilco::training::debrief::Report;
use wilco::vehicle::Vehicle;
use wilco::world::{Aircraft, Curve, Point, Pose, Segment, Trajectory, Turn};

use super::{CLEAR, header, mission, setup, wilco};

/// A vehicle that promises each turn, and then flies east regardless, at half its speed.
#[derive(Default)]
struct Wayward {
    turn: Turn,
    ends_s: f64,
}

impl Wayward {
    fn place(time_s: f64) -> Point {
        Point::X * 0.15 * time_s
    }
}

impl Vehicle for Wayward {
    fn command(&mut self, turn: Turn, at_s: f64, seconds: f64) {
        (self.turn, self.ends_s) = (turn, at_s + seconds);
    }

    fn observe(&mut self, from_s: f64, to_s: f64) -> Trajectory {
        let curve = Curve::straight(Self::place(from_s), Self::place(to_s));
        (from_s < to_s).then_some(Segment { from_s, to_s, curve }).into_iter().collect()
    }

    fn predict(&self, from_s: f64) -> Trajectory {
        let (jet, position) = (Aircraft::default(), Self::place(from_s));
        let promised = jet.curve(Pose { position, ..Pose::default() }, self.turn);
        Trajectory(vec![Segment { from_s, to_s: from_s + jet.step_s, curve: promised }])
            .between(from_s, self.ends_s)
    }
}

#[test]
fn arrivals_and_intrusions_follow_what_was_flown_and_not_what_was_promised() {
    let route = CLEAR.replace("[0, 300]", "[100, 0]");
    let threats = "[[threat]]\nname = 'East'\nposition_km = [45, 0]\nradius_km = 15
        [[threat]]\nname = 'North'\nposition_km = [0, 20]\nradius_km = 15";
    let session = Session::new(mission(&["mode = 'auto'", &route, threats]), setup()).unwrap();
    let mut session = session.with_vehicle(Box::new(Wayward::default()));
    let folder = tempfile::tempdir().unwrap();
    let mut writer = wilco::log::Writer::create(&session, header(), Some(folder.path())).unwrap();
    let mut met = Vec::new();
    let flown = session.try_fly_out(&mut Simulated::Silent, |session| {
        writer.record(session).map(|events| met.extend(events))
    });
    flown.unwrap();
    use AircraftEvent::{Entered, Left, Reached};
    met.retain(|it| matches!(it.event, Event::Aircraft(Entered(_) | Left(_) | Reached { .. })));
    let met: Vec<_> = met.iter().map(|it| format!("{:.1} {}", it.time_s, it.event)).collect();
    assert_eq!(met, ["200.0 entered East", "400.0 left East", "600.0 reached the target"]);

    let log = Log::open(writer.path()).unwrap();
    assert_eq!(
        (log.last().outcome, log.last().tally()),
        (Some(Outcome::Arrived), session.flight().tally())
    );
    // 600 s of flight, and 200 s at half the depth on average.
    assert!((log.last().tally().cost() - (600.0 + 13.0 * 100.0) / 90.0).abs() < 1e-6);
}

#[test]
fn a_flight_is_resumed_and_compared_with_its_own_clone() {
    let folder = tempfile::tempdir().unwrap();
    let (clone, log) = (folder.path().join("clone.toml"), folder.path().join("flight.jsonl"));
    std::fs::write(&clone, include_str!("../fixtures/format-1/autopilot.toml")).unwrap();
    let cost = |more: &[&str]| {
        let output = wilco(&[&["fly", "f16", "--json"], more].concat(), folder.path());
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["cost"]
            .as_f64()
            .unwrap()
    };
    let (own, built_in) = (cost(&["--autopilot", "clone.toml"]), cost(&[]));
    assert_ne!(own, built_in);
    cost(&["--autopilot", "clone.toml", "--mode", "manual", "--log", "flight.jsonl"]);
    std::fs::remove_file(clone).unwrap();

    assert_eq!(Report::of(&log).unwrap().debrief.alone.unwrap().cost, own);
    let log = Log::open(&log).unwrap();
    let start = log.flight(log.moment_after(0)).unwrap();
    let mut session =
        Session::resume(start.clone(), None, log.setup(&start, None).unwrap()).unwrap();
    let auto = wilco::supervise::AircraftCommand::Mode(wilco::mission::Mode::Auto);
    session.command(wilco::session::Command::Aircraft(auto));
    session.fly_out(&mut Simulated::Silent);
    assert_eq!(session.flight().tally().cost(), own);
}

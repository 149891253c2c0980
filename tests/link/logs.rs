//! Telemetry logs in `report`, `export` and `review`.

use std::fs;
use std::path::Path;

use mavlink::MavlinkVersion::{self, V1, V2};
use mavlink::dialects::ardupilotmega::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};
use wilco::world::Point;

use crate::common::Pty;
use crate::wire::{self, AUTO, FENCE, ROUTE, RTL, VEHICLE, degrees, home};
use crate::{assert_near, wilco};

const NORTH: Point = Point::new(0.0, 20.0);
const STATION: (u8, u8) = (255, 190);

struct Tlog {
    bytes: Vec<u8>,
    version: MavlinkVersion,
    time_s: f64,
}

impl Tlog {
    fn new(version: MavlinkVersion) -> Self {
        Self { bytes: Vec::new(), version, time_s: 0.0 }
    }

    fn raw(&mut self, frame: &[u8]) {
        self.bytes.extend((1_700_000_000_000_000 + (self.time_s * 1e6) as u64).to_be_bytes());
        self.bytes.extend(frame);
    }

    fn from(&mut self, sender: (u8, u8), message: MavMessage) {
        self.raw(&wire::frame(self.version, sender, &message));
    }

    fn add(&mut self, message: MavMessage) {
        self.from(VEHICLE, message);
    }

    /// A position each second, on the way north from home at 20 m/s. The autopilot started 10 s before.
    fn fly(&mut self, seconds: impl Iterator<Item = u32>) {
        for second in seconds.map(f64::from) {
            self.time_s = second + 10.0;
            self.add(wire::position(self.time_s, degrees(home(), NORTH * second), NORTH));
        }
    }

    fn list(&mut self, sender: (u8, u8), kind: MavMissionType, items: Vec<MISSION_ITEM_INT_DATA>) {
        let target_system = if sender == VEHICLE { STATION.0 } else { VEHICLE.0 };
        self.from(sender, wire::count(kind, items.len(), target_system));
        for item in items {
            self.from(
                sender,
                MavMessage::MISSION_ITEM_INT(MISSION_ITEM_INT_DATA { target_system, ..item }),
            );
        }
    }

    fn saved(&self) -> TempDir {
        let home = tempdir().unwrap();
        fs::write(home.path().join("flight.tlog"), &self.bytes).unwrap();
        home
    }
}

fn report(home: &TempDir, more: &[&str]) -> Value {
    wilco(&[&["report", "flight.tlog", "--json"], more].concat(), home.path()).json()
}

/// 2 km in 100 s, through one keep-out from 45 s to 55 s and 200 m from another, with a gap from 70 s to 80 s.
fn troubled() -> Tlog {
    let mut log = Tlog::new(V2);
    log.from(STATION, wire::station_beat());
    log.from(
        (1, 154),
        wire::heartbeat(MavType::MAV_TYPE_GIMBAL, MavAutopilot::MAV_AUTOPILOT_INVALID, 7),
    );
    log.add(wire::plane_in(AUTO));
    log.add(wire::position(2.0, (0, 0), Point::ZERO));
    log.add(wire::position(3.0, (412, -97), Point::ZERO));
    log.list(VEHICLE, ROUTE, wire::route(home(), &[NORTH * 75.0, NORTH * 90.0]));
    let circles = [(NORTH * 50.0, 100.0), (Point::new(300.0, 400.0), 100.0)];
    log.list(STATION, FENCE, wire::fence(home(), &circles, &[]));
    log.fly(0..=30);
    log.add(wire::text("Low \x1b[31mfuel"));
    log.add(wire::traffic("LOW", Point::new(900.0, 1200.0), 120));
    log.from((2, 1), wire::plane_in(RTL));
    log.from((2, 1), wire::position(500.0, (10_000_000, 10_000_000), NORTH));
    log.from((1, 154), wire::position(500.0, (10_000_000, 10_000_000), NORTH));
    log.fly(31..=60);
    log.add(wire::plane_in(RTL));
    log.fly((61..=70).chain(80..=100));
    log
}

#[test]
fn a_report_has_the_track_modes_messages_gaps_approaches_and_breaches() {
    let home = troubled().saved();
    let found = report(&home, &[]);
    assert_eq!((&found["time_s"], &found["positions"]), (&json!(100.0), &json!(92)));
    assert_near(&found["distance_km"], 2.0, 0.001);
    assert_eq!(
        found["modes"],
        json!([{"time_s": 0.0, "mode": "AUTO"}, {"time_s": 60.0, "mode": "RTL"}])
    );
    assert_eq!(found["gaps"], json!([{"time_s": 70.0, "seconds": 10.0}]));
    assert_eq!((&found["waypoints_reached"], &found["decisions"]), (&json!(2), &json!(0)));
    let [breach] = &found["breaches"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_near(&breach["time_s"], 45.0, 0.01);
    assert_near(&breach["seconds"], 10.0, 0.01);
    assert_near(&found["closest"][0]["distance_m"], -100.0, 1.0);
    assert_near(&found["closest"][1]["distance_m"], 200.0, 0.2);
    assert_near(&found["closest"][1]["time_s"], 20.0, 0.2);
    assert_eq!(found["closest"][2]["name"], "traffic LOW");
    assert_eq!(found["warnings"], json!(["only the vehicle that is system 1 is shown, and not 2"]));
    assert_eq!(found["advice"], json!([]));

    let printed = wilco(&["report", "flight.tlog"], home.path()).stdout;
    for words in [
        "2 km in 1 min 40 s",
        "01:00  RTL",
        "01:10  no position for 10 s",
        "00:30  Low",
        "on the wrong side of",
    ] {
        assert!(printed.contains(words), "no {words:?} in:\n{printed}");
    }
    assert!(!printed.contains('\x1b'));
}

#[test]
fn advice_is_given_on_request_and_would_have_gone_round() {
    let found = report(&troubled().saved(), &["--advice"]);
    let before =
        found["advice"].as_array().unwrap().iter().filter(|it| it["time_s"].as_f64() < Some(45.0));
    assert!(before.clone().count() >= 4);
    assert!(before.clone().any(|it| it["turn_deg"].as_f64().unwrap().abs() > 10.0), "{found}");
    assert!(before.clone().all(|it| it["why"] != ""));
}

#[test]
fn a_plan_and_zones_may_be_named_or_lie_beside_the_log() {
    let mut log = Tlog::new(V2);
    log.add(wire::plane_in(AUTO));
    log.fly(0..=50);
    let folder = log.saved();
    assert!(report(&folder, &[])["notes"].to_string().contains("The log holds no whole route"));

    let row = |number: u8, command: u16, first: u8, north_m: f64| {
        let (lat, lon) = degrees(home(), Point::Y * north_m);
        format!(
            "{number} 0 0 {command} {first} 0 0 0 {} {} 0 1\n",
            f64::from(lat) / 1e7,
            f64::from(lon) / 1e7
        )
    };
    let route = [row(0, 16, 0, 0.0), row(1, 16, 0, 500.0), row(2, 16, 0, 5000.0)].concat();
    fs::write(folder.path().join("flight.waypoints"), format!("QGC WPL 110\n{route}")).unwrap();
    fs::write(folder.path().join("fence.txt"), format!("QGC WPL 110\n{}", row(0, 5004, 40, 800.0)))
        .unwrap();
    let beside = report(&folder, &[]);
    assert_eq!(
        [&beside["waypoints"], &beside["waypoints_reached"], &beside["crossings"]],
        [2, 1, 0]
    );
    assert_eq!(report(&folder, &["flight.waypoints", "fence.txt"])["crossings"], 1);
}

/// As an older station logs it: version 1, a position before the first heartbeat, a download that is
/// finished with the older kind of item, and an autopilot that is started again.
#[test]
#[allow(deprecated)]
fn an_old_log_with_a_restart_opens_whole() {
    let mut log = Tlog::new(V1);
    log.fly(0..=0);
    log.add(wire::plane_in(19));
    let items = wire::route(home(), &[NORTH * 10.0, NORTH * 15.0]);
    log.add(wire::count(ROUTE, 3, 255));
    log.add(MavMessage::MISSION_ITEM_INT(items[0].clone()));
    for MISSION_ITEM_INT_DATA { seq, command, x, y, .. } in items {
        let (x, y) = ((f64::from(x) / 1e7) as f32, (f64::from(y) / 1e7) as f32);
        log.add(MavMessage::MISSION_ITEM(MISSION_ITEM_DATA {
            seq,
            command,
            x,
            y,
            ..Default::default()
        }));
    }
    log.fly(1..=20);
    log.fly(19..=19);
    log.time_s = 70.0;
    log.add(wire::position(8.0, degrees(home(), Point::ZERO), Point::ZERO));
    let found = report(&log.saved(), &[]);
    assert_eq!([&found["time_s"], &found["distance_km"]], [60.0, 0.4]);
    assert_eq!([&found["waypoints"], &found["waypoints_reached"], &found["positions"]], [2, 2, 22]);
    assert_eq!(found["modes"][0]["mode"], "QLOITER");
    assert_eq!(found["events"][0]["text"], "the autopilot has restarted");
}

#[test]
fn a_cut_or_noisy_log_opens_as_far_as_it_is_whole() {
    let mut log = Tlog::new(V2);
    log.add(wire::plane_in(AUTO));
    log.fly(0..=10);
    // A message of no known dialect is no damage.
    log.raw(&[0xFD, 1, 0, 0, 0, 1, 1, 0xEE, 0xEE, 0x0E, 9, 9, 9]);
    log.fly(11..=20);
    log.bytes.extend([0xFD, 0xFE, 0x00, 0xFD, 0xFF].repeat(20));
    log.fly(21..=30);
    *log.bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    log.fly(31..=41);
    log.bytes.truncate(log.bytes.len() - 7);
    let found = report(&log.saved(), &[]);
    assert_eq!([&found["time_s"], &found["positions"]], [40.0, 40.0]);
    let warnings = found["warnings"].to_string();
    assert!(
        warnings.contains("in 2 places are damaged") && warnings.contains("cut off"),
        "{warnings}"
    );
}

#[test]
fn no_damage_makes_a_log_panic() {
    let (whole, mut chance) = (troubled().bytes, ChaCha8Rng::seed_from_u64(1));
    for round in 0..30 {
        let mut log =
            Tlog { bytes: whole[..chance.random_range(0..whole.len())].into(), ..Tlog::new(V2) };
        for _ in 0..round.min(log.bytes.len()) {
            let place = chance.random_range(0..log.bytes.len());
            log.bytes[place] = chance.random();
        }
        // Positions that are whole, but absurd.
        for _ in 0..round % 4 {
            let place = (chance.random_range(-900_000_000..900_000_000), chance.random());
            log.add(wire::position(chance.random_range(0.0..4e6), place, NORTH * 16.0));
        }
        let home = log.saved();
        for args in [&["report", "flight.tlog", "--advice"][..], &["export", "flight.tlog"]] {
            let ran = wilco(args, home.path());
            assert!(
                ran.status == Some(0) || ran.failed().stderr.contains("help:"),
                "{}",
                ran.stderr
            );
        }
    }
}

#[test]
fn what_is_no_flight_says_so() {
    let mut log = Tlog::new(V2);
    wilco(&["report", "flight.tlog"], log.saved().path()).failed().says("no MAVLink vehicle");
    log.add(wire::plane_in(AUTO));
    log.add(wire::position(1.0, (0, 0), Point::ZERO));
    wilco(&["export", "flight.tlog"], log.saved().path()).failed().says("holds no track");
}

#[test]
fn every_export_has_the_track_and_what_the_vehicle_said() {
    let folder = troubled().saved();
    let export = |format| wilco(&["export", "flight.tlog", "--format", format], folder.path());
    for format in ["csv", "geojson", "kml", "acmi"] {
        let text = export(format).stdout;
        assert!(text.contains("the vehicle is in RTL") && text.contains("fuel"), "{format}");
    }
    let features = export("geojson").json()["features"].as_array().unwrap().clone();
    let lines = Vec::from_iter(features.iter().filter(|it| it["geometry"]["type"] == "LineString"));
    let [track] = lines[..] else { panic!("{} lines", lines.len()) };
    let points = track["geometry"]["coordinates"].as_array().unwrap();
    assert!(points.len() >= 92);
    assert_near(&points[0][1], home().latitude(), 1e-6);
    assert_near(
        &points[points.len() - 1][1],
        f64::from(degrees(home(), NORTH * 100.0).0) / 1e7,
        1e-6,
    );
}

#[test]
fn review_replays_it_with_its_modes_and_gaps() {
    let home = troubled().saved();
    Pty::wilco(&["review", "flight.tlog"], home.path()).wait_for("T+00:00").wait_for("RECORDED");
    let mut pty = Pty::wilco(&["review", "flight.tlog", "--at", "75"], home.path());
    pty.wait_for("T+01:15").wait_for("RECORDED RTL").wait_for("STALE 5 s");
    assert!(pty.send("q").wait_for_exit().success());
    let mut pty = Pty::wilco(&["review", "flight.tlog", "--advice", "--at", "30"], home.path());
    pty.wait_for("RECORDED AUTO").wait_for("The advice is");
}

#[test]
#[ignore = "needs WILCO_SHARED"]
fn shared_recordings_have_their_known_times_and_distances() {
    let logs = Path::new(&std::env::var("WILCO_SHARED").unwrap()).join("logs");
    for (name, seconds, km) in [("arduplane-guided.tlog", 1227.0, 27.5), ("vtol.tlog", 208.0, 1.8)]
    {
        let found = wilco(&["report", name, "--json"], &logs).json();
        assert_near(&found["time_s"], seconds, 0.5);
        assert_near(&found["distance_km"], km, 0.05);
        assert_eq!(found["warnings"], json!([]));
    }
}

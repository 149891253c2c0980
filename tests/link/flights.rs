//! `wilco fly --link`, against the stand-in.

use std::process::Child;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{fs, thread};

use mavlink::dialects::ardupilotmega::{MavAutopilot, MavMessage};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::{TempDir, tempdir};

use crate::common::{PATIENCE, eventually};
use crate::plane::TARGET;
use crate::stand_in::{StandIn, World};
use crate::wire::{GUIDED, LOITER, RTL};
use crate::{Ran, assert_near, command, wilco};

fn fly(vehicle: &StandIn, more: &[&str], home: &TempDir) -> Ran {
    let args = [&["fly", "--link", &vehicle.address, "--json"], more].concat();
    ended(command(&args, home.path()).spawn().unwrap())
}

/// A flight that has control by now.
fn under_way(vehicle: &StandIn, home: &TempDir) -> Child {
    let args = ["fly", "--link", &vehicle.address, "--json", "--log", "flight.jsonl"];
    let child = command(&args, home.path()).spawn().unwrap();
    eventually("a course", || vehicle.world().plane.held.is_some());
    child
}

fn ended(child: Child) -> Ran {
    // A flight that should have been broken off fails the test, rather than hang it.
    let (pid, (_done, waited)) = (Pid::from_child(&child), mpsc::channel::<()>());
    thread::spawn(move || {
        if waited.recv_timeout(3 * PATIENCE) == Err(RecvTimeoutError::Timeout) {
            kill_process(pid, Signal::KILL).unwrap();
        }
    });
    child.wait_with_output().unwrap().into()
}

/// By the vehicle's own account, and not only Wilco's.
#[track_caller]
fn assert_arrived_clear(ran: &Ran, vehicle: &StandIn) {
    assert_eq!(ran.json()["arrived"], true, "{}", ran.stderr);
    let plane = &vehicle.world().plane;
    assert!(plane.closest_m > 10.0, "it came within {} m", plane.closest_m);
    assert_near(&ran.json()["closest_zone_m"], plane.closest_m, 2.0);
    assert!(plane.position.distance(TARGET) < 350.0);
    assert_eq!(plane.modes, [GUIDED, LOITER]);
}

#[test]
fn the_vehicles_own_route_is_flown_round_its_fence_and_it_is_left_loitering() {
    let (vehicle, home) =
        (StandIn::tcp(|world| world.plane.has_traffic = true), tempdir().unwrap());
    let ran = fly(&vehicle, &["--log", "flight.jsonl"], &home);
    assert_arrived_clear(ran.says("control is given back, in LOITER"), &vehicle);

    let report = wilco(&["report", "flight.jsonl", "--json"], home.path());
    assert_eq!(report.stderr, "");
    assert_near(&report.json()["cost"], ran.json()["cost"].as_f64().unwrap(), 1e-3);
    let log = wilco::log::Log::open(home.path().join("flight.jsonl")).unwrap();
    let wind = log.last().truth.wind;
    assert_eq!((wind.from.degrees(), wind.speed_mps), (270.0, 8.0));
    assert_eq!(Vec::from_iter(log.last().map().threats().map(|it| it.name)), ["traffic LOW"]);
}

#[test]
fn consent_is_asked_once_a_manoeuvre_and_a_file_adds_a_drill() {
    let (vehicle, home) = (StandIn::udp(|_| {}), tempdir().unwrap());
    let drill = "[[threat]]\nname = \"Mast\"\nposition_m = [1500, 0]\nradius_m = 50\n\n\
                 [[event]]\nat_s = 30\nmessage = \"Say fuel\"\n";
    fs::write(home.path().join("drill.toml"), drill).unwrap();
    let ran = fly(&vehicle, &["drill.toml", "--mode", "consent", "--log", "flight.jsonl"], &home);
    assert_arrived_clear(&ran, &vehicle);
    let accepted = ran.json()["accepted"].as_u64().unwrap();
    assert!((1..=6).contains(&accepted), "{accepted} prompts");
    let log = fs::read_to_string(home.path().join("flight.jsonl")).unwrap();
    assert!(log.contains("Mast") && log.contains("acknowledged"));
}

#[test]
fn with_no_answer_the_guard_keeps_the_vehicle_out() {
    let (vehicle, home) = (StandIn::tcp(|world| world.plane.flies_on = true), tempdir().unwrap());
    // It is held back, so that it still faces the keep-out from afar when Wilco is ready.
    vehicle.world().plane.position.y = -900.0;
    let args = ["fly", "--link", &vehicle.address, "--mode", "consent", "--operator", "silent"];
    let child =
        command(&[&args[..], &["--log", "flight.jsonl"]].concat(), home.path()).spawn().unwrap();
    eventually("the guard's orbit", || {
        let log = fs::read_to_string(home.path().join("flight.jsonl")).unwrap_or_default();
        let legs = log.lines().filter(|line| line.contains(r#""event":{"leg""#));
        legs.filter(|leg| leg.contains(r#""authority":"guard""#)).count() >= 6
    });
    let closest_m = vehicle.world().plane.closest_m;
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    ended(child).failed();
    assert!((1.0..200.0).contains(&closest_m), "it came within {closest_m} m");
}

#[test]
fn a_link_that_drops_delays_and_refuses_is_flown_all_the_same() {
    let vehicle = StandIn::tcp(|world| {
        (world.loss, world.delay, world.plane.denials, world.tick_ms) = (0.15, 1, 4, 40);
    });
    let ran = fly(&vehicle, &[], &tempdir().unwrap());
    assert_arrived_clear(ran.says("the vehicle refused a course (denied)"), &vehicle);
}

#[test]
fn a_vehicle_that_is_not_a_simulated_arduplane_is_watched_and_sent_no_command() {
    let others: [(fn(&mut World), _); 3] = [
        (|it| it.plane.is_simulated = false, "does not report itself as simulated"),
        (|it| it.plane.autopilot = MavAutopilot::MAV_AUTOPILOT_PX4, "commands only ArduPlane"),
        (|it| _ = it.plane.parameters.insert("Q_ENABLE", 1.0), "does not command a VTOL"),
    ];
    for (edit, why) in others {
        let (vehicle, home) = (StandIn::tcp(edit), tempdir().unwrap());
        let args = ["fly", "--link", &vehicle.address, "--json", "--log", "flight.jsonl"];
        let child = command(&args, home.path()).spawn().unwrap();
        eventually("the log", || home.path().join("flight.jsonl").exists());
        // PX4 has no home in its route, so there it is a waypoint.
        vehicle.world().plane.position = Default::default();
        vehicle.world().plane.flies_on = true;
        let flight = ended(child).says(why).json();
        assert_eq!(flight["arrived"], true);
        assert_eq!(
            flight["zones_crossed"].as_array().unwrap().len(),
            1,
            "it flew straight through"
        );
        let steps = flight["steps"].as_array().unwrap();
        assert!(steps.iter().all(|it| it["authority"] == "watched"));
        assert!(steps.iter().any(|it| it["advised_deg"].as_f64().is_some_and(|it| it.abs() > 5.0)));
        let is_a_read = |it: &MavMessage| {
            use MavMessage::*;
            matches!(
                it,
                PARAM_REQUEST_READ(_)
                    | MISSION_REQUEST_LIST(_)
                    | MISSION_REQUEST_INT(_)
                    | MISSION_ACK(_)
            )
        };
        assert_eq!(vehicle.world().plane.received.iter().find(|it| !is_a_read(it)), None);
    }
}

#[test]
fn control_is_not_taken_unless_the_failsafe_would_end_a_held_course() {
    let cases: [(fn(&mut World), _); 4] = [
        (
            |it| it.plane.parameters.extend([("FS_GCS_ENABL", 0.0), ("FS_LONG_ACTN", 0.0)]),
            "set FS_GCS_ENABL to 1 and FS_LONG_ACTN to 1",
        ),
        (|it| it.plane.parameters.extend([("FS_LONG_ACTN", 0.0)]), "course; set FS_LONG_ACTN to 1"),
        (|it| it.plane.parameters.extend([("FS_GCS_ENABL", 3.0)]), "course; set FS_GCS_ENABL to 1"),
        (|it| it.has_rival = true, "set SYSID_MYGCS to a number that no station uses"),
    ];
    for (edit, remedy) in cases {
        let vehicle = StandIn::tcp(edit);
        fly(&vehicle, &[], &tempdir().unwrap()).failed().says(remedy);
        assert_eq!(vehicle.world().plane.commands(), 0);
    }
}

#[test]
fn the_failsafe_ends_the_course_of_a_station_that_is_killed() {
    let vehicle = StandIn::tcp(|world| {
        world.has_rival = true;
        world.plane.parameters.insert("SYSID_MYGCS", 254.0);
    });
    let home = tempdir().unwrap();
    let mut child = under_way(&vehicle, &home);
    child.kill().and_then(|()| child.wait()).unwrap();
    eventually("the failsafe", || vehicle.world().plane.modes == [GUIDED, RTL]);
}

#[test]
fn a_signal_gives_control_back() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let (vehicle, home) = (StandIn::tcp(|_| {}), tempdir().unwrap());
        let child = under_way(&vehicle, &home);
        kill_process(Pid::from_child(&child), signal).unwrap();
        ended(child).failed().says("given back, in LOITER");
        assert_eq!(vehicle.world().plane.modes, [GUIDED, LOITER]);
    }
}

#[test]
fn a_mode_that_someone_else_chooses_is_left_alone() {
    let (vehicle, home) = (StandIn::tcp(|_| {}), tempdir().unwrap());
    let child = under_way(&vehicle, &home);
    vehicle.world().plane.set_mode(RTL);
    ended(child).failed().says("changed to RTL, and not by Wilco");
    assert_eq!(vehicle.world().plane.modes, [GUIDED, RTL]);
}

#[test]
fn a_refused_mode_is_shown_and_a_vehicle_that_takes_no_course_is_given_back() {
    let vehicle = StandIn::tcp(|world| world.plane.refuses_guided = true);
    fly(&vehicle, &[], &tempdir().unwrap()).failed().says("refused the change to GUIDED (failed)");

    let vehicle = StandIn::tcp(|world| world.plane.denials = usize::MAX);
    fly(&vehicle, &[], &tempdir().unwrap()).failed().says("the vehicle accepts no course");
    assert_eq!(vehicle.world().plane.modes, [GUIDED, LOITER]);
}

#[test]
fn a_connection_that_drops_is_made_again() {
    let (vehicle, home) = (StandIn::tcp(|_| {}), tempdir().unwrap());
    let child = under_way(&vehicle, &home);
    // In real time, so that the failsafe leaves the time to reconnect.
    vehicle.world().tick_ms = 200;
    vehicle.world().hangs_up = true;
    eventually("the hang-up", || !vehicle.world().hangs_up);
    let before = vehicle.world().plane.commands();
    eventually("more courses", || vehicle.world().plane.commands() > before + 5);
    vehicle.world().tick_ms = 0;
    assert_arrived_clear(&ended(child), &vehicle);
}

#[test]
fn what_answers_after_a_drop_is_not_commanded_until_it_too_is_a_simulator() {
    let (vehicle, home) = (StandIn::tcp(|_| {}), tempdir().unwrap());
    let child = under_way(&vehicle, &home);
    let mut world = vehicle.world();
    (world.hangs_up, world.plane.is_simulated) = (true, false);
    drop(world);
    eventually("the hang-up", || !vehicle.world().hangs_up);
    let before = vehicle.world().plane.commands();
    ended(child).failed().says("does not report itself as simulated");
    assert_eq!(vehicle.world().plane.commands(), before);
}

#[test]
fn a_bad_address_is_bad_usage_and_a_closed_port_says_what_to_do() {
    let home = tempdir().unwrap();
    for address in ["127.0.0.1:5760", "serial:/dev/ttyUSB0", "tcp:127.0.0.1", "udp::14550"] {
        let ran = wilco(&["fly", "--link", address], home.path());
        assert_eq!(ran.says("tcp:HOST:PORT").status, Some(2));
    }
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    wilco(&["fly", "--link", &format!("tcp:{closed}")], home.path())
        .failed()
        .says("start the simulator");
    let vehicle = StandIn::tcp(|world| world.plane.route.clear());
    fly(&vehicle, &[], &home).failed().says("upload one from a ground station, or name a mission");
}

//! `wilco run --link`, in a terminal.

use rustix::process::Signal;
use tempfile::{TempDir, tempdir};

use crate::common::{Pty, eventually};
use crate::stand_in::StandIn;
use crate::wire::{GUIDED, LOITER, RTL};

/// Slow enough to answer in.
fn vehicle() -> StandIn {
    StandIn::tcp(|world| world.tick_ms = 100)
}

fn briefed(vehicle: &StandIn) -> (Pty, TempDir) {
    let home = tempdir().unwrap();
    let mut pty =
        Pty::wilco(&["run", "--link", &vehicle.address, "--log", "flight.jsonl"], home.path());
    pty.wait_for("Briefing").wait_for("WATCHING AUTO");
    (pty, home)
}

fn in_control(vehicle: &StandIn) -> (Pty, TempDir) {
    let (mut pty, home) = briefed(vehicle);
    pty.send(" ").wait_for("Take control");
    assert_eq!(
        vehicle.world().plane.commands(),
        0,
        "nothing is commanded before the operator's word"
    );
    pty.send("y").wait_for("CONSENT");
    eventually("a course", || vehicle.world().plane.held.is_some());
    (pty, home)
}

#[test]
fn control_is_taken_on_the_operators_word_help_stops_nothing_and_quitting_gives_it_back() {
    let vehicle = vehicle();
    let (mut pty, _home) = in_control(&vehicle);
    pty.send("?").wait_for("accept the proposal");
    let before = vehicle.world().plane.ticks;
    eventually("two legs under the help", || vehicle.world().plane.ticks > before + 80);
    pty.send("q").wait_for("CONSENT");
    assert!(!pty.text().contains("PAUSED") && !pty.text().contains("T+00:0"), "{}", pty.text());
    pty.send(".").wait_for("the vehicle keeps its own time");
    pty.send("q").wait_for("Quit this flight");
    assert!(pty.send("y").wait_for_exit().success());
    assert!(pty.text().contains("last heard in LOITER"), "{}", pty.text());
    assert_eq!(vehicle.world().plane.modes, [GUIDED, LOITER]);
}

#[test]
fn a_hang_up_or_a_signal_gives_control_back() {
    for signal in [Signal::HUP, Signal::TERM] {
        let vehicle = vehicle();
        in_control(&vehicle).0.signal(signal).wait_for_exit();
        assert_eq!(vehicle.world().plane.modes, [GUIDED, LOITER]);
    }
}

#[test]
fn stale_telemetry_shows_its_age_and_leaves_the_vehicle_to_its_failsafe() {
    let vehicle = vehicle();
    let (mut pty, _home) = in_control(&vehicle);
    vehicle.world().is_mute = true;
    pty.wait_for("STALE 4 s");
    eventually("the failsafe", || vehicle.world().plane.mode == RTL);
    vehicle.world().is_mute = false;
    pty.wait_for("WATCHING RTL").wait_for("not by Wilco");
    assert!(!pty.text().contains("STALE"));
    pty.send(" ").wait_for("Take control").send("y").wait_for("CONSENT");
    pty.send(" ").wait_for("Give control back").send("y").wait_for("WATCHING LOITER");
    assert_eq!(vehicle.world().plane.modes, [GUIDED, RTL, GUIDED, LOITER]);
}

#[test]
fn a_file_that_is_saved_in_flight_is_taken_up_and_the_vehicle_is_still_steered() {
    let (vehicle, home) = (vehicle(), tempdir().unwrap());
    let save = |name: &str| {
        let threat =
            format!("[[threat]]\nname = \"{name}\"\nposition_m = [900, 900]\nradius_m = 50\n");
        std::fs::write(home.path().join("drill.toml"), threat).unwrap();
    };
    save("Mast");
    let mut pty = Pty::wilco(
        &["run", "drill.toml", "--link", &vehicle.address, "--mode", "auto"],
        home.path(),
    );
    pty.wait_for("Briefing").send(" ").wait_for("Take control").send("y").wait_for("Auto:");
    save("Crane");
    pty.wait_for("Crane");
    vehicle.world().tick_ms = 40;
    eventually("the keep-out to be passed", || vehicle.world().plane.position.y > 1100.0);
    let plane = &vehicle.world().plane;
    assert!(plane.modes == [GUIDED] && plane.closest_m > 10.0, "{:?}", plane.modes);
}

#[test]
fn no_key_commands_a_vehicle_that_is_not_simulated() {
    let vehicle = StandIn::tcp(|world| world.plane.is_simulated = false);
    let (mut pty, _home) = briefed(&vehicle);
    pty.send(" ").wait_for("does not report itself as simulated").wait_for("The advice is");
    pty.send("9").wait_for("Wilco does not have control");
    pty.send("q").wait_for("Quit this flight").send("y").wait_for_exit();
    assert_eq!(vehicle.world().plane.commands(), 0);
}

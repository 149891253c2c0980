//! Wind, bank limits, each leg's speed, and endurance.

use std::sync::Arc;

use wilco::input::SourceText;
use wilco::mission::Mission;
use wilco::session::{Event, Outcome, Simulated};
use wilco::supervise::{AircraftEvent, Leg, Level};
use wilco::training::debrief::Debrief;
use wilco::world::Side;

use super::{Trial, mission};

const PLANE: &str = "[uav]\nposition_m = [0, 0]\nspeed_mps = 20\nstep_s = 4\nkind = 'fixed-wing'\n";

fn wind(from_deg: f64, speed_mps: f64) -> String {
    format!("[wind]\nfrom_deg = {from_deg}\nspeed_mps = {speed_mps}")
}

fn waypoint(east_m: f64, north_m: f64) -> String {
    format!("[[waypoint]]\nposition_m = [{east_m}, {north_m}]\nradius_m = 40\n")
}

fn flown(parts: &[&str]) -> Trial {
    Trial::flown(mission(parts), Simulated::Accept)
}

fn legs(flight: &Trial) -> Vec<Arc<Leg>> {
    let leg = |event: &Event| {
        if let Event::Aircraft(AircraftEvent::Leg((leg, _))) = event {
            Some(leg.clone())
        } else {
            None
        }
    };
    flight.events(leg).into_iter().map(|it| it.1).collect()
}

/// The bank that a leg needs, from its turn rate and its speed over the ground.
fn bank_deg(leg: &Leg) -> f64 {
    (1000.0 * leg.length_km / leg.seconds * leg.order.turn.radians().abs() / leg.seconds / 9.80665)
        .atan()
        .to_degrees()
}

#[test]
fn a_straight_leg_takes_the_time_that_the_wind_triangle_gives() {
    // The last is from the law of cosines, for a wind 60 degrees off the nose.
    for (from_deg, ground_mps) in
        [(0.0, 8.0), (180.0, 32.0), (270.0, 16.0), (60.0, 292f64.sqrt() - 6.0)]
    {
        let flight = flown(&[&wind(from_deg, 12.0), PLANE, &waypoint(0.0, 4040.0)]);
        assert!((flight.flight().clock.time_s - 4000.0 / ground_mps).abs() < 0.01, "{from_deg}");
    }
}

#[test]
fn a_change_of_wind_and_each_legs_own_speed_change_the_time() {
    let gust = "[[event]]\nat_s = 99\nwind = { from_deg = 180, speed_kt = 9.71922 }";
    let flight = flown(&[PLANE, &waypoint(0.0, 4040.0), gust]);
    assert!((flight.flight().clock.time_s - (100.0 + 2000.0 / 25.0)).abs() < 0.01);
    let flight = flown(&[PLANE, &waypoint(0.0, 2030.0), &waypoint(0.0, 4040.0), "speed_mps = 10"]);
    assert!((flight.flight().clock.time_s - (100.0 + 200.0)).abs() < 0.01);
}

#[test]
fn wings_widen_their_turns_and_rotors_slow_for_theirs_so_neither_banks_too_steeply() {
    let route =
        [waypoint(0.0, 600.0), waypoint(300.0, 0.0), waypoint(-400.0, 300.0), waypoint(0.0, 0.0)]
            .concat();
    let quick = PLANE.replace("step_s = 4", "step_s = 1\nmax_bank_deg = 25");
    for speed_mps in [0.0, 10.0] {
        let [wings, rotors] = ["fixed-wing", "multirotor"].map(|kind| {
            flown(&[&wind(250.0, speed_mps), &quick.replace("fixed-wing", kind), &route])
        });
        for flight in [&wings, &rotors] {
            let steepest = legs(flight).iter().map(|leg| bank_deg(leg)).fold(0.0, f64::max);
            assert!(
                (15.0..25.001).contains(&steepest)
                    && flight.flight().outcome == Some(Outcome::Arrived),
                "{steepest}"
            );
        }
        assert!(rotors.flight().tally().distance_km < wings.flight().tally().distance_km);
        assert_eq!(
            [&wings, &rotors].map(|it| legs(it).iter().any(|leg| leg.seconds > 2.01)),
            [false, true]
        );
    }
}

#[test]
fn each_ways_time_is_what_flying_it_takes_and_the_wind_can_change_the_best() {
    // A long, slanting wall, whose left end is much the further along it.
    let wall = "[[zone]]\nname = 'Wall'\nkeep = 'out'\ncorners_m = [[-1500, 2000], [700, -300], [720, -280], [-1480, 2020]]";
    let route = waypoint(1500.0, 1500.0) + &waypoint(9000.0, -30000.0);
    let mut sides = Vec::new();
    for (from_deg, speed_mps) in [(0.0, 0.0), (30.0, 10.0), (140.0, 10.0), (320.0, 10.0)] {
        let parts = [&*wind(from_deg, speed_mps), PLANE, &route, wall];
        let ways = Trial::new(mission(&parts))
            .flight()
            .selected()
            .proposal
            .as_ref()
            .unwrap()
            .decision
            .ways
            .clone();
        for way in &ways {
            let bound =
                mission(&parts).edited(|draft| draft.passes.clone_from(&way.passes)).unwrap();
            let time_s = Trial::flown(bound.into(), Simulated::Accept).flight().clock.time_s;
            assert!(
                (way.time_s / time_s - 1.0).abs() < 0.02,
                "{from_deg}: {} for {time_s}",
                way.time_s
            );
            assert!(ways[0].time_s < 1.011 * time_s);
        }
        sides.push(ways[0].passes[0].side);
    }
    assert_eq!(sides[0], Side::Right);
}

#[test]
fn a_wind_that_cannot_be_flown_against_is_refused_with_its_figures() {
    let slow = "speed_mps = 8\n[[event]]\nat_s = 9\nwind = { from_deg = 0, speed_mps = 9 }";
    for (parts, figures) in [
        ([&*wind(90.0, 20.0), PLANE, &waypoint(0.0, 900.0)], ["20 m/s", "at 20 m/s"]),
        ([PLANE, &waypoint(0.0, 900.0), slow], ["9 m/s", "at 8 m/s"]),
    ] {
        let problem =
            Mission::parse(&SourceText::new("m.toml", parts.join("\n"))).unwrap_err().to_string();
        assert!(
            figures.iter().all(|it| problem.contains(it)) && problem.contains("m.toml:"),
            "{problem}"
        );
    }
}

fn outbound(more: &str) -> Arc<Mission> {
    mission(&[&wind(180.0, 10.0), PLANE, "endurance_min = 10", &waypoint(0.0, 30000.0), more])
}

#[test]
fn the_caution_comes_while_a_return_can_still_be_flown() {
    let caution_s = |flight: &Trial| {
        let is_caution = |event: &Event| matches!(event, Event::Aircraft(AircraftEvent::Raised(it)) if it.level != Level::Advisory && it.words(0.0).contains("safe return"));
        flight.events(|event| is_caution(event).then_some(()))[0].0
    };
    let heedless = Trial::flown(outbound(""), Simulated::Accept);
    assert_eq!(
        (heedless.flight().outcome, heedless.flight().clock.time_s),
        (Some(Outcome::Exhausted), 600.0)
    );
    // Out at 30 m/s and back at 10, the last moment to turn is a little before a quarter of the endurance.
    assert!((100.0..140.0).contains(&caution_s(&heedless)), "{}", caution_s(&heedless));

    let mut heedful = Trial::new(outbound(""));
    while heedful.flight().clock.time_s < caution_s(&heedless) + 4.0 {
        heedful.session.fly_to_next_leg(&mut Simulated::Accept);
    }
    assert_eq!(
        heedful.order(wilco::supervise::Order::Home).finish().flight().outcome,
        Some(Outcome::Returned)
    );

    // With the wind misjudged it comes too late, unless that is put right.
    let misjudged = outbound("[[event]]\nat_s = 0\nwrong_wind = { from_deg = 0, speed_mps = 0 }");
    assert!(caution_s(&Trial::flown(misjudged.clone(), Simulated::Accept)) > 150.0);
    let diligent = Trial::flown(misjudged, Simulated::Diligent);
    assert_eq!(
        (caution_s(&diligent), Debrief::of(&diligent.records).unwrap().detection().hits),
        (caution_s(&heedless), 1)
    );
}

#[test]
fn a_mission_with_all_of_these_is_written_and_logged_whole() {
    let events = "speed_mps = 14\n[[event]]\nat_s = 9\nwind = { from_deg = 20, speed_mps = 3 }\n[[event]]\nat_s = 9\nwrong_wind = { from_deg = 5, speed_mps = 1 }";
    let (written, folder) = (outbound(events), tempfile::tempdir().unwrap());
    assert_eq!(mission(&[&written.to_toml()]), written);
    let end = super::write_log(written, &folder.path().join("flight.jsonl"));
    assert_eq!(wilco::log::Log::open(folder.path().join("flight.jsonl")).unwrap().last(), &end);
}

#[test]
fn an_imported_plan_is_flown_in_the_wind_and_endurance_that_are_given() {
    let plan =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/import/survey.plan");
    let output = super::wilco(
        &["import", plan.to_str().unwrap(), "--wind", "270/2", "--endurance-min", "9"],
        std::path::Path::new("."),
    );
    let mission = mission(&[&String::from_utf8(output.stdout).unwrap()]);
    assert_eq!((mission.wind.speed_mps, mission.endurance_s), (2.0, Some(540.0)));
}

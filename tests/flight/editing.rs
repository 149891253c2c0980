//! A mission saved again in flight: progress is kept, and the operator is told what changed.

use std::sync::Arc;

use wilco::log;
use wilco::mission::Mission;
use wilco::session::{Command, Event, Flight, FlightEvent, Outcome};

use super::{SAM, Trial, mission};

/// Waypoints so many hundreds of kilometres north: `1 2 Ridge=3`.
fn route(waypoints: &str, more: &str) -> Arc<Mission> {
    let table = |word: &str| {
        let (name, north) = word.split_once('=').unwrap_or(("", word));
        format!("[[waypoint]]\nname = '{name}'\nposition_km = [0, {north}e2]\n")
    };
    let tables: String = waypoints.split(' ').map(table).collect();
    mission(&["mode = 'auto'\n[uav]\nheading_deg = 0", &tables, more])
}

fn having_reached(waypoints: &str, reached: usize) -> Trial {
    let mut trial = Trial::running(route(waypoints, ""));
    while trial.flight().selected().progress.reached < reached {
        trial.wait(0.5);
    }
    trial
}

fn ahead(flight: &Flight) -> Vec<f64> {
    flight.selected().progress.route_ahead().iter().map(|it| it.position.y / 100.0).collect()
}

#[test]
fn what_was_flown_stays_flown_and_nothing_ahead_is_skipped() {
    let cases: [(&str, &str, &[f64]); 13] = [
        ("1 2 3 4", "2 3 4", &[3.0, 4.0]),
        ("1 2 3 4", "3 4", &[3.0, 4.0]),
        ("1 2 3 4", "0.5 1 1.5 2 3 4", &[3.0, 4.0]),
        ("1 2 3 4", "1 2 2.5 3 4", &[2.5, 3.0, 4.0]),
        ("1 2 3 4", "1 2 4", &[4.0]),
        ("1 2 3 4", "2 3 4 5", &[3.0, 4.0, 5.0]),
        ("1 2 3 4", "1 2.1 3.1 4", &[3.1, 4.0]),
        ("1 2 3 4", "1 3.1 4", &[3.1, 4.0]),
        ("1 2 3 4", "1 3 4 2", &[3.0, 4.0, 2.0]),
        ("A=1 B=2 C=3", "B=2.1 X=2.5 Y=2.7 C=3.1", &[2.5, 2.7, 3.1]),
        ("A=1 B=2 C=3", "X=2 C=3", &[3.0]),
        ("A=1 A=2 A=3 A=4", "A=2 A=3 A=4", &[3.0, 4.0]),
        ("1 2 1 2 1 2", "2 1 2 1 2", &[1.0, 2.0, 1.0, 2.0]),
    ];
    for (before, after, expected) in cases {
        let mut trial = having_reached(before, 2);
        trial.send(Command::Replace(route(after, "")));
        assert_eq!(ahead(trial.flight()), expected, "{before} to {after}");
        let mut replayed = Flight::before(&trial.records[0].event).unwrap();
        for stamped in &trial.records {
            let line = serde_json::to_vec(&log::stored_event(stamped)).unwrap();
            replayed.apply(&log::read_event(log::FORMAT, &line).unwrap().unwrap());
        }
        assert_eq!(ahead(&replayed), expected);
        assert_eq!(replayed.selected().alerts, trial.flight().selected().alerts);
    }
}

#[test]
fn a_reload_says_what_it_changed() {
    let mut trial = having_reached("1 2 3 4", 1);
    let mut news = |mission| trial.send(Command::Replace(mission)).alerts().join("\n");
    let far = SAM.replace("[10,", "[900,");
    let said = news(route("2 3 4", &far));
    let expected = "mission reloaded: removed waypoint 1; added SAM 1; next is waypoint 1";
    assert!(said.contains(expected), "{said}");
    let edited = route("2 3 4", &far.replace("65", "60")).edited(|it| it.window_s = 5.0);
    let said = news(edited.unwrap().into());
    assert!(said.contains("mission reloaded: changed SAM 1, time to answer\n"), "{said}");
    let said = news(route("2 3 4 5 6 7 8", ""));
    assert!(said.contains("removed SAM 1; added 4 waypoints; changed time to answer;"), "{said}");
}

#[test]
fn a_start_that_only_follows_the_route_is_not_said_to_have_changed() {
    let toward = |uav: &str, east: u32| {
        mission(&["[uav]", uav, &format!("[[waypoint]]\nposition_km = [{east}, 300]")])
    };
    let mut trial = Trial::new(toward("", 0));
    let mut news = |mission| trial.send(Command::Replace(mission)).alerts().remove(0);
    assert_eq!(news(toward("", 50)), "mission reloaded: changed the target; next is the target");
    assert_eq!(news(toward("heading_deg = 5", 50)), "mission reloaded: changed start");
}

#[test]
fn a_save_that_leaves_nothing_to_fly_to_does_not_end_the_flight() {
    let mut trial = having_reached("1 2 3", 2);
    trial.send(Command::Replace(route("1 2", "")));
    assert_eq!(trial.alerts(), ["not reloaded: no waypoint would be left to fly to"]);
    assert_eq!(ahead(trial.flight()), [3.0]);
    assert_eq!(trial.wait(60.0).flight().outcome, Some(Outcome::Arrived));
}

#[test]
fn a_reload_in_format_1_keeps_its_count_as_it_did() {
    let mut trial = having_reached("1 2 3 4", 2);
    let mut flight = trial.flight().clone();
    trial.send(Command::Replace(route("2 3 4", "")));
    let is_reload =
        |event: &Event| matches!(event, Event::Flight(FlightEvent::MissionReplaced { .. }));
    let stamped = trial.records.iter().find(|it| is_reload(&it.event)).unwrap();
    let line = serde_json::to_string(&log::stored_event(stamped)).unwrap();
    let line = line.replace(r#","reached":[1]"#, "");
    flight.apply(&log::read_event(1, line.as_bytes()).unwrap().unwrap());
    assert_eq!(ahead(&flight), [4.0]);
}

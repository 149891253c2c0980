//! Plans and `QGC WPL` files.

use wilco::mission::{self, Mission, Overrides};
use wilco::world::{Point, Turn};

use crate::{assert_has, fixture, fixture_text, open};

/// A file whose home is at 1 N, 1 E. `3` is a waypoint three thousandths of a degree north of that,
/// `j2x3` a jump to item 2 taken three times, `r` a return to launch, and `s7` a change to 7 m/s.
fn wpl(items: &str) -> String {
    let row = |(number, item): (usize, &str)| {
        let (command, p1, p2, latitude) = match item.split_at(1) {
            ("j", jump) => jump.split_once('x').map(|(to, times)| (177, to, times, 0.0)).unwrap(),
            ("r", _) => (20, "0", "0", 0.0),
            ("s", speed) => (178, "1", speed, 0.0),
            _ => (16, "0", "0", 1.0 + item.parse::<f64>().unwrap() / 1000.0),
        };
        format!("{number}\t0\t3\t{command}\t{p1}\t{p2}\t0\t0\t{latitude}\t1\t50\t1\n")
    };
    format!(
        "QGC WPL 110\n{}",
        ["0"].into_iter().chain(items.split(' ')).enumerate().map(row).collect::<String>()
    )
}

/// The route of such a file, in the same notation.
fn route(items: &str) -> String {
    let mission = open(&[&wpl(items)]).unwrap().mission;
    let places =
        mission.route.iter().map(|waypoint| (waypoint.position.y / 0.110_574).round().to_string());
    places.collect::<Vec<_>>().join(" ")
}

#[test]
fn jumps_are_unrolled_as_an_autopilot_takes_them() {
    assert_eq!(route("1 2 j1x2 3"), "1 2 1 2 1 2 3");
    assert_eq!(route("1 j4x1 2 3 j1x1"), "1 3 1 2 3", "a forward jump runs out too");
    assert_eq!(route("1 2 j2x1 3 j1x1"), "1 2 2 3 1 2 2 3", "a spent count starts again");
    assert_eq!(route("1 j1x0 2 r 3"), "1 2 0");
}

#[test]
fn an_endless_loop_is_flown_once_and_the_import_says_so() {
    assert_eq!(route("1 2 j1x-1 3"), "1 2 3");
    assert_eq!(route("1 2 j2x1 j1x-1 3"), "1 2 2 3");
    assert_eq!(route("j4x-1 1 r 2 j2x-1"), "2 1 0", "going back to new ground is no loop");
    assert_eq!(route("1 j2x-1"), "1");
    assert_has(open(&[&wpl("1 2 j1x-1")]).unwrap().notes.concat(), "An endless loop is flown once");
}

#[test]
fn a_jump_that_unrolls_to_millions_is_refused_on_its_line() {
    for items in ["1 2 j1x9000000", "1 2 j3x1e18"] {
        let problem = open(&[&wpl(items)]).unwrap_err();
        assert_eq!((problem.line, problem.cause.contains("100,000 waypoints")), (Some(5), true));
    }
}

#[test]
fn the_speed_is_the_one_that_covers_most_of_the_route() {
    let speed = |text: &str| open(&[text]).unwrap().mission.aircraft.speed_mps;
    assert_eq!(speed(&wpl("s4 1 s7 9 s-1 10 s3 11")), 7.0);
    let plan = fixture_text("import/survey.plan");
    assert_eq!(speed(&plan), 9.0);
    let unchanged = plan.replace("[1, 9,", "[2, 9,");
    assert_eq!(speed(&unchanged), 5.0, "a multirotor flies at its hover speed");
    assert_eq!(speed(&unchanged.replace("\"vehicleType\": 2", "\"vehicleType\": 1")), 15.0);
}

/// At 51.45 N a degree is 111.257 km northwards and 69.517 km eastwards.
#[test]
fn a_plan_gives_its_survey_its_fence_and_a_list_of_the_rest() {
    let opened = open(&[&fixture_text("import/survey.plan")]).unwrap();
    let mission = &opened.mission;
    assert_eq!(mission.contents(), "5 waypoints over 1.1 km, 1 keep-out circle, 1 keep-in polygon");
    assert!(mission.route[3].position.abs_diff_eq(Point::new(0.27806, 0.11126), 1e-4));
    assert_eq!((mission.route[4].name.as_str(), mission.route[4].position), ("home", Point::ZERO));
    assert_eq!(
        opened.notes.last().unwrap(),
        "Not carried over: 4 altitudes, 1 camera command, 1 rally point."
    );
}

#[test]
fn an_import_written_out_is_the_mission_that_the_files_give_directly() {
    let files =
        ["fence.txt", "threats.csv", "circuit.waypoints"].map(|name| fixture("import").join(name));
    let direct: Mission = mission::open(&files, &Overrides::default()).unwrap().mission;
    assert_eq!(
        direct.contents(),
        "3 waypoints over 925 m, 3 threats, 1 keep-out circle, 1 keep-in polygon"
    );
    assert_eq!(open(&[&direct.to_toml()]).unwrap().mission, direct);
}

#[test]
fn the_scale_suits_the_legs_unless_overridden() {
    for (items, most_m) in
        [("0.1 0.2", 5.0), ("9 18 27", 25.0), ("5 10 900", 25.0), ("900 1800", 10_000.0)]
    {
        let mission = open(&[&wpl(items)]).unwrap().mission;
        let (radius_m, step_m) =
            (mission.route[0].radius_km * 1000.0, mission.aircraft.step_km() * 1000.0);
        assert!(radius_m <= most_m && radius_m > step_m / 4.0, "{items}: {radius_m} m, {step_m} m");
    }
    let turn = Turn::from_degrees(90.0);
    let overrides = Overrides {
        speed_mps: Some(3.0),
        step_s: Some(2.0),
        max_turn: Some(turn),
        radius_m: Some(7.0),
        ..Overrides::default()
    };
    let mission = mission::open(&[fixture("import/survey.plan")], &overrides).unwrap().mission;
    assert_eq!(
        (mission.aircraft.step_km(), mission.aircraft.max_turn, mission.route[1].radius_km),
        (0.006, turn, 0.007)
    );
}

#[test]
fn row_zero_is_home_only_where_it_can_be() {
    let waypoints = |text: &str| open(&[text]).unwrap().mission.route.len();
    let text = wpl("1 2");
    assert_eq!(waypoints(&text), 2);
    assert_eq!(waypoints(&text.replace("110", "120")), 3);
    assert_eq!(waypoints(&text.replacen("\t16\t", "\t22\t", 1)), 3);
}

#[test]
fn a_file_with_nothing_to_fly_says_why() {
    let fence = fixture_text("import/fence.txt");
    let scan =
        r#"{"fileType": "Plan", "mission": {"items": [{"complexItemType": "StructureScan"}]}}"#;
    for (texts, reason) in [
        (&[fence.as_str()][..], "give its mission too"),
        (&[scan], "structure scan"),
        (&[r#"{"fileType": "Plan"}"#], "no `mission` section"),
        (&[r#"{"type": "Topology"}"#], "not a QGroundControl plan"),
        (&["QGC WPL 110"], "no waypoint with a position"),
        (&[&wpl("0")], "every waypoint is at the start"),
    ] {
        assert_has(open(texts).unwrap_err(), reason);
    }
}

#[test]
fn several_routes_are_a_fleet_on_the_first_ones_map() {
    let north = |latitude: f64| {
        format!(
            "QGC WPL 110\n0\t1\t0\t16\t0\t0\t0\t0\t{latitude}\t-2.6\t0\t1\n1\t0\t3\t16\t0\t0\t0\t0\t{}\t-2.6\t50\t1\n",
            latitude + 0.01
        )
    };
    let mission = open(&[&north(51.0), &north(51.1)]).unwrap().mission;
    let metres = mission
        .fleet
        .iter()
        .flat_map(|it| [it.start.position, it.route[0].position])
        .map(|it| (1000.0 * it.y).round());
    assert_eq!(metres.collect::<Vec<_>>(), [0.0, 1112.0, 11125.0, 12237.0]);
}

#[test]
fn a_damaged_file_gets_the_line_at_fault() {
    for (name, from, to, line, cause) in [
        ("survey.plan", "51.451, -2.596", "151.451, -2.596", 14, "latitude 151.451"),
        ("survey.plan", "\"radius\": 40", "\"radius\": -40", 20, "above zero"),
        ("survey.plan", "\"hoverSpeed\": 5", "\"hoverSpeed\": \"5\"", 5, "should be a number"),
        ("survey.plan", "\"version\": 1,", "\"version\": 1", 3, "not valid JSON"),
        ("circuit.waypoints", "51.4502", "nan", 7, "missing or NaN"),
        ("circuit.waypoints", "51.4502\t", "", 7, "11 fields"),
        ("circuit.waypoints", "177\t2", "177\t9", 6, "item 9"),
        ("circuit.waypoints", "3\t21", "1\t21", 7, "frame 1"),
        ("fence.txt", "3\t0\t3\t5001", "3\t0\t3\t5002", 2, "should have 4 corners, but has 3"),
    ] {
        let damaged = fixture_text(&format!("import/{name}")).replace(from, to);
        let problem = open(&[&damaged, &wpl("1")]).unwrap_err();
        assert!(problem.line == Some(line) && problem.cause.contains(cause), "{to}: {problem}");
    }
}

#[test]
fn decimal_commas_in_a_plan_are_not_taken_for_more_parameters() {
    let plan =
        r#"{"mission": {"items": [{"command": 16, "params": [0, 0, 0, 0, 47,5, 8,5, 50]}]}}"#;
    assert_has(open(&[plan]).unwrap_err(), "9 `params`, not 7");
}

//! Ground-station files fly as the vehicle would.

use std::path::Path;

use wilco::input::SourceText;
use wilco::mission::{self, LatLon, Mission, Opened, Overrides, VehicleKind};
use wilco::world::{Keep, Point, Turn, Wind};

use crate::flown::fly_cleanly;
use crate::{assert_has, open, wilco};

/// A command, its first two parameters, and how many thousandths of a degree it is north of home.
type Row = (u32, f64, f64, Option<f64>);

const HOME: Row = (20, 0.0, 0.0, None);

fn to(command: u32, north: f64) -> Row {
    (command, 0.0, 0.0, Some(north))
}

fn params((_, p1, p2, north): Row) -> [f64; 7] {
    let (latitude, longitude) = north.map_or((0.0, 0.0), |north| (1.0 + north / 1000.0, 1.0));
    [p1, p2, 0.0, 0.0, latitude, longitude, 50.0]
}

fn wpl(rows: &[Row]) -> String {
    let line = |(number, &row): (usize, &Row)| {
        format!("{number} 0 3 {} {} 1\n", row.0, params(row).map(|it| it.to_string()).join(" "))
    };
    let rows = [&[to(16, 0.0)], rows].concat();
    format!("QGC WPL 110\n{}", rows.iter().enumerate().map(line).collect::<String>())
}

/// What a PX4 plan has under `mission`, at 20 m/s on wings and 5 m/s on rotors.
fn plan_mission(vehicle: u32, rows: &[Row]) -> serde_json::Value {
    let item = |(number, &row): (usize, &Row)| serde_json::json!({"command": row.0, "doJumpId": number, "frame": 3, "params": params(row)});
    serde_json::json!({
        "plannedHomePosition": [1, 1, 0], "firmwareType": 12, "vehicleType": vehicle,
        "cruiseSpeed": 20, "hoverSpeed": 5, "items": (1..).zip(rows).map(item).collect::<Vec<_>>(),
    })
}

fn plan(vehicle: u32, rows: &[Row]) -> String {
    serde_json::json!({"fileType": "Plan", "mission": plan_mission(vehicle, rows)}).to_string()
}

fn mission(file: &str) -> Mission {
    open(&[file]).unwrap().mission
}

fn route(file: &str) -> Vec<f64> {
    mission(file).route.iter().map(|it| (it.position.y / 0.110_574).round()).collect()
}

fn speeds(mission: &Mission) -> Vec<f64> {
    (0..mission.route.len()).map(|place| mission.speed_mps_to(place)).collect()
}

/// The bank in the hardest turn, at the speed at which that turn is flown.
fn bank_deg(mission: &Mission) -> f64 {
    let aircraft = mission.aircraft;
    let hardest = (Point::Y, aircraft.max_turn.radians(), aircraft.step_km());
    let speed_mps = aircraft.speed_mps / aircraft.slowness(Wind::default(), None, hardest);
    (speed_mps.powi(2) / (9.806_65 * aircraft.turn_radius_km() * 1000.0)).atan().to_degrees()
}

#[test]
fn the_route_ends_where_the_vehicle_would_stop() {
    let here = |command, p1, p2| (command, p1, p2, None);
    for (last, note) in [
        (here(21, 0.0, 0.0), "a landing that no take-off follows"),
        (here(85, 0.0, 0.0), "a landing"),
        (here(17, 0.0, 0.0), "an unlimited loiter"),
        (here(208, 2.0, 0.0), "stops the flight"),
        (here(185, 1.0, 0.0), "stops the flight"),
        (here(601, 9.0, 1.0), "a jump to tag 9"),
    ] {
        let file = wpl(&[to(16, 1.0), last, to(16, 2.0), HOME]);
        assert_eq!(route(&file), [1.0]);
        assert_has(&mission(&file).briefing, note);
        assert_has(&mission(&file).briefing, "1 navigation point that the route never comes to");
    }
    let delivery = [to(21, 1.0), here(93, 5.0, 0.0), here(22, 0.0, 0.0), to(17, 2.0), to(16, 3.0)];
    assert_eq!(route(&wpl(&delivery)), [1.0, 2.0]);
    assert_eq!(route(&wpl(&[to(16, 1.0), here(208, 1.0, 0.0), to(16, 2.0)])), [1.0, 2.0]);
}

#[test]
fn ardupilot_starts_a_spent_count_again_and_px4_does_not() {
    let jump = |item| (177, item, 1.0, None);
    let rows = [to(16, 1.0), to(16, 2.0), jump(2.0), jump(1.0)];
    assert_eq!(route(&wpl(&rows)), [1.0, 2.0, 2.0, 1.0, 2.0, 2.0]);
    assert_eq!(route(&plan(2, &rows)), [1.0, 2.0, 2.0, 1.0, 2.0]);
}

#[test]
fn a_return_goes_to_the_home_that_was_last_set() {
    assert_eq!(route(&wpl(&[to(16, 1.0), to(179, 7.0), to(16, 2.0), HOME])), [1.0, 2.0, 7.0]);
    let here = (179, 1.0, 0.0, Some(7.0));
    assert_eq!(route(&wpl(&[to(16, 1.0), here, to(16, 2.0), HOME])), [1.0, 2.0, 1.0]);
}

#[test]
fn frame_two_acceptance_radii_and_the_older_mission_file_are_read() {
    let rows = [(16, 0.0, 100.0, Some(5.0)), (16, 0.0, 3.0, Some(10.0)), to(16, 15.0)];
    let radii: Vec<_> = mission(&wpl(&rows)).route.iter().map(|it| it.radius_km).collect();
    assert_eq!(radii, [0.1, 0.003, 0.025]);
    assert_eq!(route(&wpl(&rows).replace("2 0 3", "2 0 2")), [5.0, 10.0, 15.0]);
    assert_eq!(mission(&plan_mission(1, &rows).to_string()), mission(&plan(1, &rows)));
}

#[test]
fn each_waypoint_keeps_the_speed_that_leads_to_it() {
    let speed = |mps| (178, 1.0, mps, None);
    let rows = [speed(3.0), to(16, 1.0), speed(-1.0), to(16, 2.0), speed(-2.0), to(16, 30.0)];
    let fixed_wing = mission(&plan(1, &rows));
    assert_eq!((speeds(&fixed_wing), fixed_wing.aircraft.speed_mps), (vec![3.0, 3.0, 20.0], 20.0));
    assert_eq!(mission(&fixed_wing.to_toml()), fixed_wing);
    assert_eq!(fixed_wing.doubts(), [""; 0]);
    assert_eq!(speeds(&mission(&wpl(&rows))), [3.0, 3.0, 10.0]);
    let hover = (3000, 3.0, 0.0, None);
    let vtol = mission(&plan(20, &[to(84, 1.0), to(16, 2.0), hover, to(16, 3.0), to(85, 9.0)]));
    assert_eq!(speeds(&vtol), [5.0, 20.0, 5.0, 5.0]);
}

#[test]
fn a_waypoints_speed_takes_either_unit_and_is_kept_in_a_log() {
    let written = "[uav]\n[[waypoint]]\nposition_km = [0, 90]\nspeed_kt = 360";
    assert!((mission(written).speed_mps_to(0) - 185.2).abs() < 1e-9);
    assert_eq!(open(&[&written.replace("360", "-1")]).unwrap_err().line, Some(4));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.toml"), written).unwrap();
    assert!(wilco(folder.path(), &["fly", "m.toml", "--log", "l.jsonl"]).status.success());
    let log = wilco::log::Log::open(folder.path().join("l.jsonl")).unwrap();
    assert_eq!(log.last().mission.route, mission(written).route);
}

#[test]
fn no_import_turns_harder_than_its_vehicle_can_bank() {
    let turn = Some(Turn::from_degrees(20.0));
    for (vehicle, limit_deg) in [(1, 35.0), (2, 30.0), (20, 35.0)] {
        for (speed_mps, step_s, max_turn) in [
            (None, None, None),
            (Some(33.0), None, None),
            (None, Some(0.3), None),
            (None, None, turn),
        ] {
            let source = SourceText::new("p", plan(vehicle, &[to(16, 0.1), to(16, 0.2)]));
            let overrides = Overrides { speed_mps, step_s, max_turn, ..Overrides::default() };
            let mission = Opened::from_sources(&[source], &overrides).unwrap().mission;
            let bank_deg = bank_deg(&mission);
            assert!(
                (limit_deg - 3.0..=limit_deg + 1e-9).contains(&bank_deg),
                "{overrides:?}: {bank_deg}"
            );
            assert_has(&mission.briefing, &format!("within an assumed bank limit of {limit_deg}"));
        }
    }
}

#[test]
fn a_list_of_waypoints_shows_its_vehicle_by_its_commands() {
    for (rows, words) in [
        (vec![to(16, 1.0)], "a multirotor, as the file does not say"),
        (vec![to(16, 400.0)], "a fixed wing, as the file does not say"),
        (vec![(22, 15.0, 0.0, None), to(16, 1.0)], "a fixed wing, to judge by its commands"),
        (vec![to(189, 1.0), to(85, 1.0)], "a VTOL, to judge by its commands"),
    ] {
        assert_has(&mission(&wpl(&rows)).briefing, words);
    }
    let overrides = Overrides { vehicle: Some(VehicleKind::FixedWing), ..Overrides::default() };
    let told = Opened::from_sources(&[SourceText::new("w", wpl(&[to(16, 1.0)]))], &overrides);
    assert_has(told.unwrap().notes.concat(), "a fixed wing, at 12 m/s");
}

#[test]
fn the_vehicle_must_be_inside_all_fences_of_any_one_group() {
    let circle = |group, north| (5003, 250.0, group, Some(north));
    let fence =
        wpl(&[circle(1.0, 0.0), circle(2.0, 3.0), circle(2.0, 4.0), (5004, 9.0, 0.0, Some(3.0))]);
    let fenced = open(&[&wpl(&[to(16, 5.0)]), &fence]).unwrap().mission;
    let is_allowed = |km| !fenced.zones.iter().any(|zone| zone.forbids(Point::new(0.0, km)));
    // Group 2 allows from 192 to 582 m.
    let allowed = [-0.251, -0.249, 0.3, 0.332, 0.58, 0.584].map(is_allowed);
    assert_eq!(allowed, [false, true, true, false, true, false]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.toml"), fenced.to_toml()).unwrap();
    assert_eq!(fly_cleanly(&[folder.path().join("m.toml")]).0, fenced);
}

#[test]
fn an_outline_is_a_keep_in_without_its_return_point() {
    let ring = "0.999 0.999\n0.999\t1.001\n1,003 1,001\n1.003 0.999\n";
    for (name, file) in [
        ("a.poly", format!("#saved by a ground station\n{ring}0.999 0.999")),
        ("a.poly", ring.into()),
        ("a.txt", format!("1.001 1\n{ring}0.999 0.999")),
        ("a.FEN", format!("1.001 1\n{ring}")),
    ] {
        let sources = [SourceText::new("w", wpl(&[to(16, 2.0)])), SourceText::new(name, file)];
        let mission = Opened::from_sources(&sources, &Overrides::default()).unwrap().mission;
        let [fence] = &mission.zones[..] else { panic!("{name}") };
        assert_eq!((fence.keep, fence.shape.edges().count()), (Keep::In, 4), "{name}");
        assert!(mission.doubts().is_empty());
    }
    let bow_tie = "0.999 0.999\n0.999 1.001\n1.009 0.999\n1.009 1.001";
    let crossed = open(&[&wpl(&[to(16, 2.0)]), bow_tie]).unwrap().mission;
    assert_has(crossed.doubts().concat(), "`Fence 1` crosses itself");
}

/// The table of ground-station files in `$WILCO_SHARED/cases/README.md`.
#[test]
#[ignore = "needs WILCO_SHARED"]
fn shared_ground_station_cases_give_the_right_results() {
    let shared = Path::new(&std::env::var_os("WILCO_SHARED").unwrap()).to_owned();
    let files =
        |names: &str| names.split(' ').map(|it| shared.join("cases").join(it)).collect::<Vec<_>>();
    let case = |names| mission::open(&files(names), &Overrides::default()).unwrap().mission;
    for (names, contents) in [
        ("two-landings.plan", "3 waypoints"),
        ("after-landing.txt", "4 waypoints over 1.4 km"),
        ("loiter-unlimited.waypoints", "2 waypoints"),
        ("nested-jump.waypoints", "12 waypoints"),
        ("frame-mission.waypoints", "3 waypoints"),
        ("missing-tag.waypoints", "1 waypoint "),
        ("old.mission", "2 waypoints over 300 m"),
        ("accept-radius.waypoints", "2 waypoints"),
        ("inclusion-route.waypoints inclusion-groups.waypoints", "1 keep-in"),
        ("small-route.txt planner.fen", "1 keep-in"),
        ("small-route.txt planner.poly", "1 keep-in"),
    ] {
        assert_has(fly_cleanly(&files(names)).0.contents(), contents);
    }
    assert_eq!(case("speed-default.plan").aircraft.speed_mps, 15.0);
    let (hover, track) = fly_cleanly(&files("vtol-hover.plan"));
    let flown_km: f64 = track.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    assert!((hover.aircraft.seconds_for(flown_km) / 314.0 - 1.0).abs() < 0.03);
    let set_home = case("set-home.waypoints");
    let home = set_home.origin.unwrap().to_map(LatLon::new(47.01, 8.01).unwrap());
    assert_eq!(set_home.route.last().unwrap().position, home);
    assert_eq!(case("small-route.txt planner.fen").zones[0].shape.edges().count(), 4);
    assert_has(case("bowtie.plan").doubts().concat(), "crosses itself");
    let avoiding = ["fly", "ardupilot_avoid_mission.txt", "ardupilot_avoid_fence.txt", "--json"];
    for args in [&avoiding[..], &["fly", "hku_six_obstacles.plan", "--json"]] {
        let flight = wilco(&shared.join("missions"), args).stdout;
        let flight: serde_json::Value = serde_json::from_slice(&flight).unwrap();
        assert!(flight["closest_zone_m"].as_f64().unwrap() >= 4.99, "{args:?} keeps its stand-off");
    }
    let real = std::fs::read_dir(shared.join("missions")).unwrap();
    let real: Vec<_> = real.filter_map(|entry| mission::load(entry.unwrap().path()).ok()).collect();
    assert_eq!(real.len(), 10);
    for mission in real {
        let limit_deg = if mission.briefing.contains("a multirotor") { 30.0 } else { 35.0 };
        assert!(bank_deg(&mission) <= limit_deg + 1e-9, "{}", mission.name);
    }
}

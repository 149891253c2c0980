//! The mission file: what it means, and what it says when it is wrong.

use std::collections::HashSet;

use wilco::input::SourceText;
use wilco::mission::{self, Action, Fault, LatLon, Mission, Trigger, Until, limits};
use wilco::session::{Event, FlightEvent, Stamped};
use wilco::world::{Point, Units};

use crate::{assert_has, fixture, open};

const SMALLEST: &str = "[uav]\n[[waypoint]]\nposition_km = [300, 0]\n";

fn parse(text: &str) -> Mission {
    open(&[text]).unwrap().mission
}

/// Each file has one mistake, on the line that ends `# error: cause | remedy`.
#[test]
fn every_bad_mission_gets_its_line_cause_and_remedy() {
    let mut seen = 0;
    for path in fixture("bad-missions").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let marked = (1..)
            .zip(text.lines())
            .find_map(|(n, line)| Some((n, line.split_once("  # error: ")?.1)));
        let (line, expected) = marked.unwrap();
        let (cause, remedy) = expected.split_once(" | ").unwrap();
        let problem = open(&[&text.replace(&format!("  # error: {expected}"), "")]).unwrap_err();
        let right = problem.line == Some(line)
            && problem.cause.contains(cause)
            && problem.remedy.contains(remedy);
        assert!(right, "{}: {problem}", path.display());
        seen += 1;
    }
    assert!(seen >= 30);
}

#[test]
fn the_smallest_mission_is_the_papers_jet_pointing_at_its_target() {
    let mission = parse(SMALLEST);
    assert_eq!((mission.aircraft.step_km(), mission.start.heading.degrees()), (27.0, 90.0));
    assert_eq!((mission.route[0].name.as_str(), mission.route[0].radius_km), ("the target", 10.0));
}

#[test]
fn format_1_opens_with_the_same_meaning() {
    let opened = mission::open(&[fixture("format-1/mission.toml")], &Default::default()).unwrap();
    let mission = opened.mission;
    assert_eq!(
        opened.files,
        ["mission.toml", "threats.csv"].map(|name| fixture("format-1").join(name))
    );
    assert_eq!(mission.briefing, "A paragraph that is wrapped.\n\n- an item\n- another");
    assert!((mission.aircraft.speed_mps - 277.8).abs() < 1e-9);
    assert!(mission.route[0].position.abs_diff_eq(Point::new(0.0, 185.2), 1e-9));
    assert_eq!(
        mission.contents(),
        "2 waypoints over 213 NM, 2 threats, 1 keep-out circle, 1 keep-in polygon, 14 events"
    );
    let Action::Fault { fault: Fault::Phantom(phantom), until } = &mission.script[2].action else {
        panic!()
    };
    assert_eq!((phantom.name.as_str(), *until), ("Threat 4", Until::At(Trigger::Waypoint(1))));
    assert_eq!(mission.questionnaires.len(), 3);
}

fn logged(mission: &Mission) -> String {
    let event = Event::Flight(FlightEvent::MissionReplaced {
        mission: mission.clone().into(),
        reached: vec![0],
    });
    let stamped = Stamped { time_s: 0.0, wall_s: 0.0, aircraft: 0, event };
    serde_json::to_string(&wilco::log::stored_event(&stamped)).unwrap()
}

fn from_log(line: &str) -> Result<Mission, String> {
    match wilco::log::read_event(wilco::log::FORMAT, line.as_bytes())?.unwrap().event {
        Event::Flight(FlightEvent::MissionReplaced { mission, .. }) => Ok(Mission::clone(&mission)),
        other => panic!("{other}"),
    }
}

#[test]
fn a_mission_written_out_reads_back_the_same() {
    let every_key = mission::load(fixture("format-1/mission.toml")).unwrap();
    let every_key =
        every_key.edited(|draft| (draft.origin, draft.seed) = (None, u64::MAX)).unwrap();
    let builtins = mission::builtins().into_iter().map(|builtin| builtin.load().unwrap());
    for mission in builtins.filter(|mission| mission.origin.is_none()).chain([every_key]) {
        assert_eq!(parse(&mission.to_toml()), mission);
        assert_eq!(from_log(&logged(&mission)).unwrap(), mission);
    }
}

#[test]
fn a_mission_read_from_a_log_is_checked_and_cleaned_again() {
    let json = logged(&parse(SMALLEST));
    let read = |from, to| from_log(&json.replace(from, to));
    assert_has(read("\"step_s\":90.0", "\"step_s\":0").unwrap_err(), "`step_s` must be above zero");
    assert_eq!(read("the target", "a\\u001b[2Jb").unwrap().route[0].name, "a[2Jb");
}

#[test]
fn a_point_beyond_the_antipode_is_not_written_as_a_place() {
    let mission = parse(&format!("origin = [10, 20]\n{}", SMALLEST.replace("300", "30000")));
    assert_eq!(parse(&mission.to_toml()), mission);
}

#[test]
fn namesakes_are_numbered() {
    let threat =
        |name| format!("[[threat]]\nname = '{name}'\nposition_km = [9, 9]\nradius_km = 1\n");
    let mission = parse(&[SMALLEST.into(), ["A", "A (1)", "A", ""].map(threat).concat()].concat());
    let names: Vec<_> = mission.threats.iter().map(|threat| threat.name.as_str()).collect();
    assert_eq!(names, ["A (2)", "A (1)", "A (3)", "Threat 4"]);
}

#[test]
fn the_screen_uses_nautical_miles_when_the_file_does() {
    assert_eq!(parse(&SMALLEST.replace("_km", "_nm")).units, Units::Nautical);
    assert_eq!(parse(&SMALLEST.replace("_km", "_m")).units, Units::Metric);
}

/// A degree of the equator is 111.3195 km on WGS 84, and one of latitude at a pole 111.694 km.
#[test]
fn places_are_right_across_the_date_line_and_the_pole() {
    let target = |from, to| {
        parse(&format!("[uav]\nlat_lon = {from}\n[[waypoint]]\nlat_lon = {to}")).route[0].position
    };
    assert!(target("[0, 179.5]", "[0, -179.5]").abs_diff_eq(Point::new(111.3195, 0.0), 1e-4));
    assert!(target("[89.5, 10]", "[89.5, -170]").abs_diff_eq(Point::new(0.0, 111.694), 1e-3));
    let (origin, place) =
        (LatLon::new(-78.0, 179.9).unwrap(), LatLon::new(-77.5, -178.25).unwrap());
    assert_eq!(origin.to_earth(origin.to_map(place)).rounded(), place);
}

#[test]
fn one_action_is_checked_against_the_threats_that_are_there_now() {
    let mission = mission::load("centre-line").unwrap();
    let action = |text, threats| mission.parse_action(&SourceText::new("typed", text), threats);
    assert_eq!(action("vanish = 'SAM 1'", &mission.threats), Ok(Action::Vanish("SAM 1".into())));
    assert_has(action("vanish = 'SAM 1'", &[]).unwrap_err(), "no threat called `SAM 1`");
    assert_has(action("at_s = 5\nmode = 'auto'", &[]).unwrap_err(), "happens now");
}

#[test]
fn doubtful_missions_get_warnings() {
    let extra = "[[zone]]\nkeep = 'in'\nposition_km = [0, 0]\nradius_km = 99\n[[event]]\nat_waypoint = 1\nmode = 'auto'";
    assert_eq!(
        parse(&[SMALLEST, extra].concat()).warnings(60.0),
        [
            "the target is outside the boundary `Fence 1`",
            "event 1 (`mode`) comes when the flight has ended"
        ]
    );
}

#[test]
fn ten_thousand_of_each_load_and_past_the_limits_is_refused() {
    let both =
        "[[waypoint]]\nposition_km = [1, 2]\n[[threat]]\nposition_km = [3, 4]\nradius_km = 1\n";
    let mission = parse(&["[uav]\n", &both.repeat(10_000)].concat());
    assert_eq!((mission.route.len(), mission.threats.len()), (10_000, 10_000));
    let refusal = |text: &str| open(&[text]).unwrap_err();
    assert_has(refusal(&["a = ", &"[],".repeat(2_500_000)].concat()), "5,000,000 values");
    assert_has(
        refusal(&[SMALLEST, &"[[threat]]\n".repeat(limits::THREATS + 1)].concat()),
        "100,000 threats",
    );
    assert_has(refusal(&["a = ", &"[".repeat(1 << 16)].concat()), "nesting is over the limit");
    assert_has(
        refusal(&["[uav]\na", &".a".repeat(1 << 20), " = 1"].concat()),
        "nesting is over the limit",
    );
    assert_has(refusal(&"{\"a\":".repeat(1 << 16)), "nesting depth");
}

#[test]
fn a_key_without_its_unit_is_offered_every_unit() {
    let problem = open(&[&format!("{SMALLEST}radius = 43")]).unwrap_err();
    assert_eq!(problem.remedy, "did you mean `radius_km`, `radius_m` or `radius_nm`?");
}

#[test]
fn comments_and_empty_lines_change_neither_the_mission_nor_the_line_of_an_error() {
    let padded = |number| {
        format!("# é [[[\n\n[uav] # a\n \n[[waypoint]]\nposition_km = [ # b\n\n{number}, 0]\n# c")
    };
    assert_eq!(parse(&padded("300")), parse(SMALLEST));
    assert_eq!(open(&[&padded("'x'")]).unwrap_err().line, Some(8));
    let briefed = parse(&format!("briefing = '''a\n\n# b'''\n{SMALLEST}"));
    assert_eq!(briefed.briefing, "a\n\n# b");
}

#[test]
fn the_built_in_missions_are_distinct_briefed_and_free_of_warnings() {
    let builtins = mission::builtins();
    assert_eq!(
        builtins.iter().map(|builtin| builtin.name).collect::<HashSet<_>>().len(),
        builtins.len()
    );
    assert!(builtins.iter().filter(|builtin| !builtin.in_course).count() >= 8);
    for builtin in builtins {
        let mission = mission::load(builtin.name).unwrap();
        assert!(!mission.briefing.is_empty() && !mission.summary.is_empty(), "{}", builtin.name);
        assert_eq!(mission.warnings(60.0), [""; 0], "{}", builtin.name);
    }
}

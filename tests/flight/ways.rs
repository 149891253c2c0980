//! The planner finds the way, names it truly, and keeps to a side that it is given.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;
use wilco::mission::Mission;
use wilco::pilot::{Blocked, Decision, Pilot, PilotKind, Rulebook};
use wilco::session::{Outcome, Session, Simulated};
use wilco::teach::Family;
use wilco::world::{Binding, Forecast, Point, Restrictions, Segment, Side, Situation, assess};

use super::{CLEAR, SAM, mission, setup, wilco};

/// A turn radius of 40 m, and so a stand-off of 8 m.
pub const DRONE: &str = "[uav]\nposition_m = [0, 0]\nspeed_mps = 15\nstep_s = 3\n";

pub fn rectangle(name: &str, keep: &str, [west, south, east, north]: [f64; 4]) -> String {
    let corners = [[west, south], [east, south], [east, north], [west, north]];
    format!("[[zone]]\nname = '{name}'\nkeep = '{keep}'\ncorners_m = {corners:?}\n")
}

pub fn waypoint(east: f64, north: f64) -> String {
    format!("[[waypoint]]\nposition_m = [{east}, {north}]\n")
}

/// Flies in auto mode. Gives the outcome, the zones crossed, and the closest approach to one in metres.
fn fly(parts: &[&str]) -> (Option<Outcome>, Vec<String>, f64) {
    let mission = mission(&[&["mode = 'auto'"], parts].concat());
    let mut session = Session::new(mission.clone(), setup()).unwrap();
    session.fly_out(&mut Simulated::Silent);
    let (flight, step_s) = (session.flight(), mission.aircraft.step_s);
    let track: Vec<Segment> = flight.selected().progress.track().collect();
    let closest = assess(&track, &flight.truth, step_s).closest_zone().map_or(f64::MAX, |it| it.km);
    (flight.outcome, flight.tally().zones.keys().cloned().collect(), 1000.0 * closest)
}

fn pilot(kind: PilotKind) -> Pilot {
    Pilot::new(kind, Rulebook::builtin().unwrap())
}

/// The first decision, and the whole flight.
fn flown(kind: PilotKind, start: Situation) -> (Decision, Forecast) {
    let (mut pilot, mut first) = (pilot(kind), None);
    let legs = start.fly_by(|now| {
        let decision = pilot.decide(now);
        first.get_or_insert_with(|| decision.clone());
        Some(decision.turn)
    });
    let turns = legs.take(200).map(|(_, leg)| leg.turn).collect_vec();
    (first.unwrap(), Forecast::of(&start, turns))
}

/// The side of a place that a flight goes to, by the angle that it sweeps round it.
fn side_flown(flight: &Forecast, start: &Situation, place: Point) -> Side {
    let points = flight
        .curves(start.aircraft)
        .flat_map(|it| (0..=8).map(move |i| it.point_at(f64::from(i) / 8.0)));
    Side::of(points.map(|it| it - place).tuple_windows().map(|(a, b)| a.angle_to(b)).sum())
}

#[test]
fn a_long_wall_is_gone_round_in_good_time_and_at_the_stand_off() {
    let boxes = (-60..60).map(|i| f64::from(i) * 50.0);
    let wall = boxes
        .map(|east| rectangle(&format!("Box {east}"), "out", [east, 100.0, east + 55.0, 130.0]))
        .join("");
    let (outcome, crossed, closest_m) = fly(&[DRONE, &waypoint(0.0, 300.0), &wall]);
    assert!(
        outcome == Some(Outcome::Arrived) && crossed.is_empty() && closest_m > 7.9,
        "{closest_m}"
    );
}

#[test]
fn the_stand_off_is_given_up_only_where_no_way_keeps_it() {
    let walls = |end: f64| {
        rectangle("West", "out", [-end, 300.0, -5.0, 320.0])
            + &rectangle("East", "out", [5.0, 300.0, 900.0, 320.0])
    };
    let fence = rectangle("Fence", "in", [-800.0, -200.0, 800.0, 800.0]);
    let (outcome, _, closest_m) = fly(&[DRONE, &waypoint(0.0, 600.0), &fence, &walls(600.0)]);
    assert!(outcome == Some(Outcome::Arrived) && closest_m > 7.9, "{closest_m}");
    let (outcome, _, closest_m) = fly(&[DRONE, &waypoint(0.0, 600.0), &fence, &walls(900.0)]);
    assert!(outcome == Some(Outcome::Arrived) && closest_m > 4.0, "{closest_m}");
}

#[test]
fn a_gap_that_is_too_crooked_to_fly_is_passed_over_for_a_longer_way() {
    let crooked = [
        [-500.0, 300.0, -12.0, 400.0],
        [-12.0, 330.0, 60.0, 400.0],
        [12.0, 280.0, 84.0, 306.0],
        [84.0, 280.0, 520.0, 400.0],
    ];
    let walls = crooked
        .iter()
        .enumerate()
        .map(|(i, &it)| rectangle(&format!("Wall {i}"), "out", it))
        .join("");
    let (outcome, crossed, closest_m) = fly(&[DRONE, &waypoint(70.0, 600.0), &walls]);
    assert!(
        outcome == Some(Outcome::Arrived) && crossed.is_empty() && closest_m > 7.9,
        "{closest_m}"
    );
}

#[test]
fn a_breach_of_one_zone_excuses_no_other() {
    let zones = rectangle("Fence", "in", [-400.0, 200.0, 400.0, 900.0])
        + &rectangle("Shed", "out", [-60.0, 100.0, 60.0, 400.0]);
    let (outcome, crossed, _) = fly(&[DRONE, &waypoint(0.0, 700.0), &zones]);
    assert_eq!((outcome, crossed), (Some(Outcome::Arrived), vec!["Fence".into()]));
}

#[test]
fn with_no_way_round_it_says_where_and_orbits_unless_the_guard_is_off() {
    let parts = [
        DRONE,
        &waypoint(0.0, 900.0),
        &rectangle("Shed", "out", [-50.0, 200.0, 50.0, 250.0]),
        &rectangle("Fence", "in", [-400.0, -400.0, 400.0, 500.0]),
    ];
    let blocked = pilot(PilotKind::Default).decide(&mission(&parts).situation()).blocked;
    let place = Point::new(0.0, 0.5);
    assert_eq!(
        blocked,
        Some(Blocked::NoWayRound { zone: "Fence".into(), waypoint: "the target".into(), place })
    );
    let (outcome, crossed, _) = fly(&parts);
    assert_eq!((outcome, crossed), (Some(Outcome::OutOfTime), vec![]));
    let (outcome, crossed, _) = fly(&[&["guard = false"], &parts[..]].concat());
    assert_eq!((outcome, crossed), (Some(Outcome::Arrived), vec!["Fence".into()]));

    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("m.toml"), parts.join("\n")).unwrap();
    let said = String::from_utf8(wilco(&["check", "m.toml"], home.path()).stderr).unwrap();
    assert!(
        said.contains("no way round Fence to the target: it is closed at [0, 0.5] km"),
        "{said}"
    );
}

#[test]
fn the_f16_keeps_the_stand_off_though_it_strays() {
    let jet = "[uav]\nairframe = 'f16'\nspeed_mps = 200\nstep_s = 50\nheading_deg = 60\n";
    let zones = rectangle("A", "out", [-3e4, 2e4, 9e3, 2.2e4])
        + &rectangle("B", "out", [-5e3, 4e4, 4e4, 4.2e4]);
    let (outcome, _, closest_m) = fly(&[jet, &waypoint(0.0, 7e4), &zones]);
    let standoff_m = 200.0 * 50.0 / 65f64.to_radians() / 5.0;
    assert!(outcome == Some(Outcome::Arrived) && closest_m > standoff_m, "{closest_m}");
}

#[test]
fn a_moving_threat_is_met_where_it_will_be() {
    let crossing = "[[threat]]\nname = 'Patrol'\nposition_km = [-150, 150]\nradius_km = 40
        [[event]]\nat_s = 0\nmove = { threat = 'Patrol', position_km = [150, 150], over_s = 1000 }";
    let mut session = Session::new(mission(&["mode = 'auto'", CLEAR, crossing]), setup()).unwrap();
    let first = session.flight().selected().proposal.clone().unwrap();
    assert!(first.hold.intrusion.is_some() && first.decision.forecast.intrusion.is_none());
    session.fly_out(&mut Simulated::Silent);
    let tally = session.flight().tally();
    assert!(
        tally.threats.is_empty() && (tally.cost() / first.decision.ways[0].cost - 1.0).abs() < 0.02
    );
}

#[test]
fn each_way_is_flown_as_it_is_named_and_quoted() {
    let mut others = 0;
    for (family, index) in
        itertools::iproduct!([Family::Paper(2), Family::Paper(5), Family::Mixed], 0..12)
    {
        let field = family.field(21, index);
        let start = Situation { restrictions: Restrictions::DEFAULT, ..field.situation() };
        let (first, flight) = flown(PilotKind::Default, start);
        let [quoted, real] = [&first.forecast, &flight].map(|it| it.closest.as_ref().unwrap().km);
        assert!(
            (quoted - real).abs() <= 0.02 * quoted.abs(),
            "{family:?} {index}: {quoted} {real}"
        );
        for (place, way) in first.ways.iter().enumerate() {
            let (from, to) = (start.pose.position, start.route[0].position);
            let bindings = way.passes.iter().filter(|_| place > 0).map(|pass| Binding {
                pass: pass.clone(),
                from,
                to,
            });
            let restrictions =
                &Restrictions { bindings: bindings.collect(), ..Restrictions::DEFAULT.clone() };
            let (_, flight) = flown(PilotKind::Default, Situation { restrictions, ..start });
            assert!(
                (flight.steps * 90.0 / way.time_s - 1.0).abs() < 0.02,
                "{family:?} {index}: {way:?} {flight:?}"
            );
            for pass in &way.passes {
                let centre = start.hazards.threat_named(&pass.name).unwrap().centre;
                assert_eq!(
                    side_flown(&flight, &start, centre),
                    pass.side,
                    "{family:?} {index} {pass:?}"
                );
            }
            others += usize::from(place > 0);
        }
        assert!(first.ways.iter().map(|way| way.sides()).all_unique());
    }
    assert!(others > 20);
}

#[test]
fn every_pilot_keeps_to_the_side_that_it_is_given() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("m.toml"), [CLEAR, SAM].concat()).unwrap();
    let mission: Arc<Mission> = mission(&[CLEAR, SAM]);
    for (pilot, side) in
        itertools::iproduct!(["default", "rules", "lookahead", "milp"], [Side::Left, Side::Right])
    {
        let output = wilco(
            &["fly", "m.toml", "--json", "--pilot", pilot, "--pass", &format!("SAM 1={side}")],
            home.path(),
        );
        let flight: Value = serde_json::from_slice(&output.stdout).unwrap();
        let steps = flight["steps"].as_array().unwrap();
        let turns =
            steps.iter().map(|step| serde_json::from_value(step["turn_deg"].clone()).unwrap());
        let (start, place) = (mission.situation(), Point::new(10.0, 150.0));
        assert_eq!(side_flown(&Forecast::of(&start, turns), &start, place), side, "{pilot}");
        assert!(flight["arrived"] == true && steps[0]["way_source"] == "operator", "{flight}");
    }
    let output = wilco(&["fly", "m.toml", "--pass", "SAM 7=left"], home.path());
    assert!(String::from_utf8(output.stderr).unwrap().contains("no threat or zone `SAM 7`"));
}

#[test]
fn a_binding_that_the_line_keeps_but_the_aircraft_cannot_fly_is_given_up_on() {
    use wilco::world::{
        Binding, Environment, Keep, Pass, Point, Pose, Restrictions, Shape, Side, Situation,
        Threat, Waypoint, Zone,
    };
    let threats = [("A", 69.341, -17.695, 27.194), ("B", 49.34, -79.741, 21.024)];
    let threats = threats.map(|(name, x, y, km)| Threat::new(name, Point::new(x, y), km));
    let shape = Shape::Circle { centre: Point::new(66.522, 30.915), radius_km: 23.689 };
    let field =
        Environment::new(threats.into(), vec![Zone { name: "Z".into(), keep: Keep::Out, shape }]);
    let (from, to) = (Point::new(69.591, 61.729), Point::new(-183.231, -151.89));
    let bindings = ["Z", "A"].map(|name| Binding {
        pass: Pass { name: name.into(), side: Side::Left },
        from,
        to,
    });
    let now = Situation {
        aircraft: Default::default(),
        pose: Pose { position: Point::new(-5.315, 69.732), heading: 254.701.into() },
        route: &[Waypoint::new("target", to, 10.0)],
        hazards: field.at(0.0),
        restrictions: &Restrictions { bindings: bindings.into(), ..Restrictions::DEFAULT.clone() },
    };
    let no_way = wilco::plan::Planner::default().advise(&now, None).err();
    assert!(matches!(no_way, Some(wilco::plan::NoWay::Bound(_))), "{no_way:?}");
}

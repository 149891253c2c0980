//! Missions flown by the real binary, with the track judged by geometry that is not the product's:
//! the printed turns are integrated afresh in small steps.

use std::path::{Path, PathBuf};

use wilco::mission::{self, Mission};
use wilco::world::{Keep, Point, Shape};

use crate::{assert_has, fixture, text, wilco};

/// Imports the files, flies the result and returns it with its track. Every waypoint must be passed
/// in order, and no point of the track may be on the wrong side of a zone.
pub fn fly_cleanly(files: &[PathBuf]) -> (Mission, Vec<Point>) {
    let folder = tempfile::tempdir().unwrap();
    let names = files.iter().map(|path| path.to_str().unwrap());
    let imported = wilco(
        folder.path(),
        &["import", "--out", "m.toml"].into_iter().chain(names).collect::<Vec<_>>(),
    );
    assert!(imported.status.success(), "{}", text(&imported.stderr));
    let mission = mission::load(folder.path().join("m.toml")).unwrap();
    let flight: serde_json::Value =
        serde_json::from_slice(&wilco(folder.path(), &["fly", "m.toml", "--json"]).stdout).unwrap();
    assert_eq!(flight["arrived"], true, "{files:?}");

    const SLICES: usize = 200;
    let slice_km = mission.aircraft.step_km() / SLICES as f64;
    let (mut at, mut heading) =
        (mission.start.position, mission.start.heading.degrees().to_radians());
    let (mut track, mut ahead) = (Vec::new(), &mission.route[..]);
    let boxes: Vec<_> = mission.zones.iter().map(|zone| (zone, zone.shape.bounds())).collect();
    let turns = flight["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["turn_deg"].as_f64().unwrap().to_radians());
    for turn in turns.flat_map(|turn| [turn / SLICES as f64; SLICES]) {
        while let [next, rest @ ..] = ahead
            && at.distance(next.position) <= next.radius_km + slice_km
        {
            ahead = rest;
        }
        if ahead.is_empty() {
            break;
        }
        at += Point::from((heading + turn / 2.0).sin_cos()) * slice_km;
        heading += turn;
        let near = boxes
            .iter()
            .filter(|(zone, (low, high))| zone.keep == Keep::In || at.clamp(*low, *high) == at);
        for (zone, _) in near {
            assert_eq!(
                is_inside(&zone.shape, at),
                zone.keep == Keep::In,
                "{files:?} crosses {} at {at}",
                zone.name
            );
        }
        track.push(at);
    }
    assert!(ahead.is_empty(), "{files:?} misses {}", ahead[0].name);
    (mission, track)
}

/// By the winding of the outline round the point.
fn is_inside(shape: &Shape, point: Point) -> bool {
    match shape {
        Shape::Circle { centre, radius_km } => point.distance(*centre) < *radius_km,
        Shape::Polygon(corners) => {
            let next = corners.iter().cycle().skip(1);
            corners
                .iter()
                .zip(next)
                .map(|(a, b)| (a - point).angle_to(b - point))
                .sum::<f64>()
                .abs()
                > 1.0
        }
    }
}

#[test]
fn imports_and_the_drone_are_flown_to_the_end_within_their_zones() {
    fly_cleanly(&[fixture("import/survey.plan")]);
    fly_cleanly(
        &["circuit.waypoints", "fence.txt", "threats.csv"].map(|name| fixture("import").join(name)),
    );
    fly_cleanly(&["drone-yard".into()]);
}

#[test]
fn the_built_in_missions_teach_what_their_briefings_say() {
    let east_at = |name: &str, north_km| {
        fly_cleanly(&[name.into()]).1.into_iter().find(|p| p.y > north_km).unwrap().x
    };
    assert!((-30.0..40.0).contains(&east_at("between-two", 165.0)), "through the gap");
    assert!(east_at("second-threat", 130.0) < -12.0, "left of the near threat");
    // The wall's thinnest seam is 8% of a radius deep.
    let enters = |name: &str| {
        let (mission, track) = fly_cleanly(&[name.into()]);
        track.iter().any(|&point| {
            mission
                .threats
                .iter()
                .any(|threat| threat.centre.distance(point) < 0.93 * threat.radius_km)
        })
    };
    assert_eq!(
        ["first-flight", "centre-line", "five-threats", "patrol", "wall"].map(enters),
        [false, false, false, false, true]
    );
}

/// The real files in `$WILCO_SHARED/missions`, against the counts in their `sources.tsv`.
#[test]
#[ignore = "needs WILCO_SHARED"]
fn shared_ground_station_files_import_with_the_right_counts_and_fly() {
    let folder = Path::new(&std::env::var_os("WILCO_SHARED").unwrap()).join("missions");
    let listing = std::fs::read_to_string(folder.join("sources.tsv")).unwrap();
    let mut flown = 0;
    for row in listing.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        let (name, number) = (row[0], |column: usize| row[column].parse::<usize>().unwrap());
        let (points, zones, route_m) = (number(3), [4, 5, 6, 7].map(number), number(8));
        let is_fence = name.contains("fence");
        let alone = wilco(&folder, &["import", name]);
        if route_m == 0 && name != "ardupilot_avoid_mission.txt" {
            assert_has(
                text(&alone.stderr),
                if is_fence { "give its mission too" } else { "nothing to fly" },
            );
        } else {
            assert_has(text(&alone.stderr), &format!("Imported {points} navigation point"));
            let (mission, _) = fly_cleanly(&[folder.join(name)]);
            assert!(mission.route[0].radius_km <= 0.025, "{name}");
            if !text(&alone.stderr).contains("unrolled") {
                let legs = mission.route[..points]
                    .windows(2)
                    .map(|leg| leg[0].position.distance(leg[1].position));
                // The listed lengths were taken on a sphere.
                let error_m = legs.sum::<f64>() * 1000.0 - route_m as f64;
                assert!(error_m.abs() <= 1.0 + 0.004 * route_m as f64, "{name}: {error_m} m");
            }
            flown += 1;
        }
        if zones != [0; 4] {
            let partner = is_fence.then_some("ardupilot_avoid_mission.txt");
            let files: Vec<_> =
                [name].into_iter().chain(partner).map(|name| folder.join(name)).collect();
            let mission = mission::open(&files, &Default::default()).unwrap().mission;
            let found =
                [(Keep::Out, true), (Keep::In, true), (Keep::Out, false), (Keep::In, false)].map(
                    |kind| {
                        mission
                            .zones
                            .iter()
                            .filter(|z| (z.keep, matches!(z.shape, Shape::Circle { .. })) == kind)
                            .count()
                    },
                );
            assert_eq!(found, zones, "{name}");
        }
    }
    assert_eq!(flown, 10);
    fly_cleanly(
        &["mission", "fence"].map(|part| folder.join(format!("ardupilot_avoid_{part}.txt"))),
    );
}

#[test]
fn an_import_does_not_start_facing_a_fence_that_it_cannot_turn_away_from() {
    // An L, 30 m wide, with home at the end of one arm and the waypoint at the end of the other.
    let corners = [(-15, -15), (15, -15), (15, 285), (315, 285), (315, 315), (-15, 315)];
    let place = |(east, north): (i32, i32)| [north, east].map(|m| 1.0 + f64::from(m) / 111e3);
    let [north, east] = place((300, 300));
    let plan = serde_json::json!({
        "mission": {
            "plannedHomePosition": [1, 1, 0],
            "cruiseSpeed": 15,
            "items": [{ "command": 16, "params": [0, 0, 0, 0, north, east, 50] }],
        },
        "geoFence": { "polygons": [{ "inclusion": true, "polygon": corners.map(place) }] },
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("l.plan"), plan.to_string()).unwrap();
    let imported = wilco(
        folder.path(),
        &["import", "l.plan", "--step-s", "2", "--max-turn-deg", "30", "--out", "wide.toml"],
    );
    assert_has(text(&imported.stderr), "The turning radius is 57 m");
    fly_cleanly(&[folder.path().join("wide.toml")]);
}

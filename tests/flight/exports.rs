//! Each export, read back by a parser that had no part in writing it.

use std::collections::HashMap;
use std::path::PathBuf;

use geojson::{FeatureCollection, GeometryValue};
use tacview::record::{Property, Record};
use tempfile::{TempDir, tempdir};
use wilco::log::export::{Format, export};
use wilco::log::{Log, Note};
use wilco::mission::LatLon;
use wilco::session::Flight;
use wilco::world::Point;

use super::{CLEAR, SAM, header, mission, write_log};

pub const AWKWARD: &str = r#"=1+1, "Żółw" | a\"#;

/// A flight with awkward text in a threat's name and in a note, and a threat that comes and goes.
pub fn logged(origin: &str) -> (TempDir, PathBuf, Flight) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("flight.jsonl");
    let more = "[[zone]]\nname = 'Town'\nkeep = 'out'\ncorners_km = [[200, 0], [200, 20], [220, 0]]
        [[event]]\nat_s = 100\nappear = { name = 'Brief', position_km = [-200, 0], radius_km = 5 }
        [[event]]\nat_s = 300\nvanish = 'Brief'";
    let end = write_log(mission(&[origin, CLEAR, &SAM.replace("SAM 1", AWKWARD), more]), &path);
    let moment = Log::open(&path).unwrap().moment_at(123.0);
    Note::new(moment, "=who", header().started, &format!("\u{1b}[2J{AWKWARD}"))
        .attach(&path)
        .unwrap();
    (folder, path, end)
}

pub fn exported(path: &std::path::Path, format: Format) -> String {
    let mut out = Vec::new();
    assert_eq!(export(path, format, &mut out, &|_| {}).unwrap(), [""; 0]);
    let text = String::from_utf8(out).unwrap();
    assert!(!text.contains('\u{1b}'));
    text
}

/// Checks that points lie on the flown track, closely enough together to give its length.
pub fn assert_is_track(points: &[Point], end: &Flight) {
    for &point in points {
        let off = end
            .selected()
            .progress
            .track()
            .map(|stretch| stretch.curve.distance_km(point))
            .fold(f64::MAX, f64::min);
        assert!(off < 1e-4, "{point} is {off} km off the track");
    }
    let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    assert!((length / end.tally().distance_km - 1.0).abs() < 1e-4);
}

pub fn on_map(end: &Flight, longitude: f64, latitude: f64) -> Point {
    end.mission.origin.unwrap().to_map(LatLon::new(latitude, longitude.rem_euclid(360.0)).unwrap())
}

#[test]
fn csv_has_the_track_and_the_events_and_no_formula() {
    let (_folder, path, end) = logged("origin = [51.45, -2.6]");
    let text = exported(&path, Format::Csv);
    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let of = |event: &'static str| rows.iter().filter(move |row| row["event"] == event);
    let number = |row: &HashMap<String, String>, key: &str| row[key].parse::<f64>().unwrap();
    let track =
        of("track").map(|row| on_map(&end, number(row, "longitude"), number(row, "latitude")));
    assert_is_track(&track.collect::<Vec<_>>(), &end);
    assert!(rows.is_sorted_by_key(|row| number(row, "time_s")));
    assert_eq!(of("answered").count(), end.tally().answers());
    let note = of("noted").next().unwrap();
    assert!(note["text"].ends_with(AWKWARD) && number(note, "time_s") == 123.0);
    assert!(rows.iter().flat_map(HashMap::values).all(|cell| !cell.starts_with(['=', '+', '@'])));
}

#[test]
fn geojson_has_one_line_which_is_cut_at_the_date_line() {
    for origin in ["origin = [51.45, -2.6]", "origin = [-17, 179.9]", "origin = [70, -179.9]"] {
        let (_folder, path, end) = logged(origin);
        let collection: FeatureCollection = exported(&path, Format::Geojson).parse().unwrap();
        let (mut lines, mut areas) = (Vec::new(), Vec::new());
        for feature in &collection.features {
            match &feature.geometry.as_ref().unwrap().value {
                GeometryValue::LineString { coordinates } => lines.push(vec![coordinates.clone()]),
                GeometryValue::MultiLineString { coordinates } => lines.push(coordinates.clone()),
                GeometryValue::MultiPolygon { .. } => {
                    areas.push(feature.property("name").unwrap().as_str().unwrap())
                }
                GeometryValue::Polygon { coordinates } => {
                    let ring = &coordinates[0];
                    let area: f64 =
                        ring.windows(2).map(|p| p[0][0] * p[1][1] - p[1][0] * p[0][1]).sum();
                    assert!(area > 0.0 && ring.first() == ring.last(), "closed and anticlockwise");
                    areas.push(feature.property("name").unwrap().as_str().unwrap());
                }
                _ => {}
            }
        }
        assert_eq!((lines.len(), areas), (1, vec!["Brief", AWKWARD, "Town"]));
        assert_eq!(lines[0].len() > 1, origin.contains("-179.9"), "it passes west of the threat");
        assert!(
            lines[0]
                .iter()
                .flat_map(|it| it.windows(2))
                .all(|pair| (pair[0][0] - pair[1][0]).abs() < 1.0)
        );
        // Where it is cut is between two points of the track.
        let fixes = lines[0].iter().flatten().filter(|p| p[0].abs() != 180.0);
        assert_is_track(&fixes.map(|p| on_map(&end, p[0], p[1])).collect::<Vec<_>>(), &end);
    }
}

#[test]
fn acmi_has_the_aircraft_the_threats_and_the_bookmarks() {
    let (_folder, path, end) = logged("origin = [51.45, -2.6]");
    let text = exported(&path, Format::Acmi);
    assert!(text.contains("\n0,ReferenceTime=2026-03-04T09:00:00Z\n"));
    let (mut time_s, mut track, mut names) = (0.0, Vec::new(), HashMap::new());
    let (mut ranges, mut removed, mut bookmarks) = (Vec::new(), Vec::new(), Vec::new());
    for record in tacview::Parser::new(text.as_bytes()).unwrap() {
        match record.unwrap() {
            Record::Frame(next_s) => assert!(std::mem::replace(&mut time_s, next_s) <= next_s),
            Record::Remove(id) => removed.push((time_s, id)),
            Record::Event(event) => bookmarks.push((event.params, event.text.unwrap())),
            Record::Update(update) => {
                for property in update.props {
                    match property {
                        Property::T(at) if update.id == 1 => {
                            track.push(on_map(&end, at.longitude.unwrap(), at.latitude.unwrap()));
                        }
                        Property::Name(name) => drop(names.insert(name, update.id)),
                        Property::EngagementRange(metres) => ranges.push(metres),
                        Property::Unknown(key, _) => panic!("unknown property {key}"),
                        _ => {}
                    }
                }
            }
            Record::GlobalProperty(_) => {}
        }
    }
    assert_is_track(&track, &end);
    assert_eq!((ranges, removed), (vec![65_000.0, 5_000.0], vec![(300.0, names["Brief"])]));
    let escaped = r#"=1+1\, "Żółw" / a/"#;
    assert!(names.contains_key(escaped), "{names:?}");
    assert!(bookmarks.iter().all(|(objects, _)| objects == &["1"]));
    assert!(
        bookmarks.iter().any(|(_, text)| text.starts_with("note by") && text.ends_with(escaped))
    );
}

#[test]
fn csv_clearance_is_from_zones_too() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("flight.jsonl");
    let zone = "[[zone]]\nkeep = 'out'\ncorners_km = [[200, 0], [200, 20], [220, 0]]";
    write_log(mission(&[CLEAR, zone]), &path);
    let text = exported(&path, Format::Csv);
    let first: HashMap<String, String> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().next().unwrap().unwrap();
    assert_eq!(first["clearance_km"], "200.0");
}

#[test]
fn acmi_heights_start_from_the_home_of_a_plan_and_of_its_import() {
    let home = tempdir().unwrap();
    let plan = r#"{"fileType": "Plan", "version": 1, "mission": {"version": 2, "cruiseSpeed": 15,
        "plannedHomePosition": [47, 8, 488.5], "items": [{"type": "SimpleItem", "command": 16,
        "frame": 3, "doJumpId": 1, "params": [0, 0, 0, null, 47.01, 8, 50]}]}}"#;
    let rows = "QGC WPL 110\n0 1 0 16 0 0 0 0 47 8 488.5 1\n1 0 3 178 1 15 0 0 0 0 0 1
        2 0 3 16 0 0 0 0 47.01 8 50 1";
    for (name, text) in [("hop.plan", plan), ("hop.waypoints", rows)] {
        let (file, path) = (home.path().join(name), home.path().join(format!("{name}.jsonl")));
        std::fs::write(&file, text).unwrap();
        write_log(mission(&[&wilco::mission::load(&file).unwrap().to_toml()]), &path);
        let text = exported(&path, Format::Acmi);
        let height =
            |kind| text.lines().find(|it| it.contains(kind)).unwrap().split(['|', ',']).nth(3);
        assert_eq!(["Waypoint", "FixedWing"].map(height), [Some("488.5"), Some("638.5")], "{name}");
    }
}

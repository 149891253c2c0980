//! GeoJSON and KML as a map draws them: with straight lines between longitudes and latitudes.

use serde_json::Value;
use wilco::log::export::Format;
use wilco::session::Flight;
use wilco::world::Point;

use super::exports::{AWKWARD, exported, logged, on_map};
use super::{CLEAR, mission, write_log};

type Line = Vec<[f64; 2]>;

fn features(parts: &[&str]) -> (Vec<Value>, Flight) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flight.jsonl");
    let end = write_log(mission(parts), &path);
    let text = exported(&path, Format::Geojson);
    text.parse::<geojson::FeatureCollection>().unwrap();
    (serde_json::from_str::<Value>(&text).unwrap()["features"].as_array().unwrap().clone(), end)
}

fn of<'a>(features: &'a [Value], kind: &str) -> Vec<&'a Value> {
    features.iter().filter(|it| it["properties"]["kind"] == kind).collect()
}

/// A feature's lines or rings.
fn lines(feature: &Value) -> Vec<Line> {
    fn within(value: &Value) -> Vec<Line> {
        let deeper = |_| value.as_array().unwrap().iter().flat_map(within).collect();
        serde_json::from_value(value.clone()).map_or_else(deeper, |line| vec![line])
    }
    within(&feature["geometry"]["coordinates"])
}

/// How many times a feature's rings go anticlockwise round a point of the mission's map.
fn winding(feature: &Value, end: &Flight, point: Point) -> i32 {
    let place = end.mission.origin.unwrap().to_earth(point);
    let (x, y) = (place.longitude(), place.latitude());
    let crossing = |&[[ax, ay], [bx, by]]: &[[f64; 2]; 2]| {
        let is_met = (ay <= y) != (by <= y) && x < ax + (y - ay) / (by - ay) * (bx - ax);
        if is_met { (by - ay).signum() as i32 } else { 0 }
    };
    lines(feature).iter().map(|ring| ring.array_windows().map(crossing).sum::<i32>()).sum()
}

#[test]
fn a_long_edge_keeps_to_its_place_on_the_earth() {
    let zone =
        "[[zone]]\nkeep = 'out'\ncorners_km = [[-200, -3], [200, -3], [200, -60], [-200, -60]]";
    let (features, end) = features(&["origin = [60, 10]", CLEAR, zone]);
    for east in (-190..=190).step_by(10).map(f64::from) {
        let inside = |north| winding(of(&features, "zone")[0], &end, Point::new(east, north));
        assert_eq!([-2.999, -3.001, -59.999, -60.001].map(inside), [0, 1, 1, 0], "{east}");
    }
}

#[test]
fn areas_cover_their_own_ground_at_the_date_line_and_the_poles() {
    let hazards = "[[threat]]\nposition_km = [10, 167]\nradius_km = 65
        [[zone]]\nkeep = 'out'\ncorners_km = [[-90, -20], [90, -20], [90, -40], [-50, -40], [-50, -60], [90, -60], [90, -80], [-90, -80]]
        [[zone]]\nname = 'Zone 2'\nkeep = 'in'\ncorners_km = [[-400, -400], [400, -400], [400, 400], [-400, 400]]";
    for origin in ["-17, 179.9", "70, -179.9", "0, 180", "88.5, 0", "-89.55, 30", "90, 0"] {
        let (features, end) = features(&[&format!("origin = [{origin}]"), CLEAR, hazards]);
        let areas = [of(&features, "threat"), of(&features, "zone")].concat();
        for line in areas.iter().chain(&of(&features, "track")).flat_map(|it| lines(it)) {
            assert!(line.iter().all(|[x, y]| x.abs() <= 180.0 && y.abs() <= 90.0), "{origin}");
            let is_short =
                |[a, b]: &[[f64; 2]; 2]| (a[0] - b[0]).abs() <= 180.0 || a[1].abs() == 90.0;
            assert!(line.array_windows().all(is_short), "{origin}");
        }
        assert!(areas.iter().flat_map(|it| lines(it)).all(|ring| ring.first() == ring.last()));
        let grid = || (-30..30).map(|it| f64::from(it) * 14.0 + 1.5);
        for point in itertools::iproduct!(grid(), grid()).map(Point::from) {
            let (Point { x, y }, from_edge_km) =
                (point, point.distance((10.0, 167.0).into()) - 65.0);
            let is_in_notch = x > -50.0 && (y + 50.0).abs() < 10.0;
            let is_in_zone = x.abs() < 90.0 && (y + 50.0).abs() < 30.0 && !is_in_notch;
            let truth = [from_edge_km < 0.0, is_in_zone, point.abs().max_element() < 400.0];
            let drawn: Vec<_> = areas.iter().map(|it| winding(it, &end, point)).collect();
            assert!(drawn == truth.map(i32::from) || from_edge_km.abs() < 0.2, "{origin}: {point}");
        }
    }
}

#[test]
fn a_threat_is_wherever_it_stood_and_went_with_the_times() {
    let script = "[[threat]]\nname = 'S'\nposition_km = [100, 100]\nradius_km = 20
        [[event]]\nat_s = 100\nmove = { threat = 'S', position_km = [200, 100], over_s = 200 }
        [[event]]\nat_s = 400\nmove = { threat = 'S', position_km = [-150, 100] }
        [[event]]\nat_s = 500\nvanish = 'S'";
    let (features, end) = features(&["origin = [47, 8]", CLEAR, script]);
    let seen = |it: &Value| {
        let covers = |east: &f64| winding(it, &end, Point::new(*east, 119.0)) == 1;
        let times = ["from_s", "to_s"].map(|key| it["properties"][key].as_f64().unwrap());
        (times, [-150.0, 100.0, 150.0, 200.0].into_iter().filter(covers).collect::<Vec<_>>())
    };
    assert_eq!(
        of(&features, "threat").into_iter().map(seen).collect::<Vec<_>>(),
        [
            ([0.0, 100.0], vec![100.0]),
            ([100.0, 300.0], vec![100.0, 150.0, 200.0]),
            ([300.0, 400.0], vec![200.0]),
            ([400.0, 500.0], vec![-150.0]),
        ]
    );
}

#[test]
fn kml_has_the_same_map_and_users_text_is_not_markup() {
    const MARKUP: &str = "<a href=x>]]> &amp; $[name]";
    let (_folder, path, end) =
        logged(&format!("name = '{MARKUP}\u{ffff}'\norigin = [51.45, -2.6]"));
    let text = exported(&path, Format::Kml);
    let document = roxmltree::Document::parse(&text).unwrap();
    assert!(document.root_element().has_tag_name(("http://www.opengis.net/kml/2.2", "kml")));
    let marks: Vec<_> = document.descendants().filter(|it| it.has_tag_name("Placemark")).collect();
    let part = |mark: &roxmltree::Node, tag: &str| -> String {
        mark.descendants().find(|it| it.has_tag_name(tag)).unwrap().text().unwrap().trim().into()
    };
    let named = |name: &str| marks.iter().find(|it| part(it, "name") == name).unwrap();
    let map: Value = serde_json::from_str(&exported(&path, Format::Geojson)).unwrap();
    assert_eq!(marks.len(), map["features"].as_array().unwrap().len());
    assert_eq!(part(named(AWKWARD), "styleUrl"), "#threat");
    let times = ["begin", "end"].map(|tag| part(named("Brief"), tag));
    assert_eq!(times, ["2026-03-04T09:01:40.000Z", "2026-03-04T09:05:00.000Z"]);
    let page = part(named(MARKUP), "description");
    assert!(page.contains("name: &lt;a href=x&gt;]]&gt; &amp;amp; &#36;[name]"), "{page}");
    let point = |pair: &str| {
        let (east, north) = pair.split_once(',').unwrap();
        on_map(&end, east.parse().unwrap(), north.parse().unwrap())
    };
    let track: Vec<_> = part(named(MARKUP), "coordinates").split(' ').map(point).collect();
    super::exports::assert_is_track(&track, &end);
}

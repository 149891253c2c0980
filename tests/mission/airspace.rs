//! Airspace files beside a mission, and lines on maps as routes.

use std::f64::consts::PI;
use std::io::Write;
use std::path::Path;

use wilco::input::{Problem, SourceText};
use wilco::mission::{self, LatLon, Mission, Opened, Overrides};
use wilco::world::{Keep, Point, Zone};

use crate::flown::fly_cleanly;
use crate::{assert_has, fixture, fixture_text, open, text, wilco};

const MISSION: &str = "[uav]\nlat_lon = [51.45, -2.6]\nspeed_mps = 15\nstep_s = 4\n[[waypoint]]\nlat_lon = [51.49, -2.6]";

fn sample(name: &str) -> String {
    fixture_text(&format!("import/{name}"))
}

/// The mission, with these settings, beside a file.
fn beside(settings: &str, file: &str) -> Opened {
    open(&[&format!("{settings}\n{MISSION}"), file]).unwrap()
}

fn names(opened: &Opened) -> Vec<&str> {
    opened.mission.zones.iter().map(|zone| zone.name.as_str()).collect()
}

fn is_forbidden(mission: &Mission, latitude: f64, longitude: f64) -> bool {
    let point = mission.origin.unwrap().to_map(LatLon::new(latitude, longitude).unwrap());
    mission.zones.iter().any(|zone| zone.forbids(point))
}

fn area_km2(zone: &Zone) -> f64 {
    zone.shape.edges().map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs() / 2.0
}

fn kmz(folder: &Path, files: &[(&str, &[u8])]) -> Result<Opened, Problem> {
    let (mission, path) = (folder.join("m.toml"), folder.join("zones.kmz"));
    std::fs::write(&mission, MISSION).unwrap();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    mission::open(&[mission, path], &Overrides::default())
}

/// At 51.465 N a degree is 111.257 km northwards and 69.494 km eastwards.
#[test]
fn kml_keeps_names_parts_and_holes() {
    let opened = beside("", &sample("zones.kml"));
    assert_eq!(names(&opened), ["Étang & bois", "Quarry (1)", "Quarry (2)"]);
    let across = [-2.611, -2.607, -2.603, -2.6, -2.596, -2.592, -2.589];
    assert_eq!(
        across.map(|longitude| is_forbidden(&opened.mission, 51.465, longitude)),
        [false, true, false, true, false, true, false]
    );
    let degrees = 0.02 * 0.01 - 0.004 * 0.006 - 0.004 * 0.008;
    assert!((area_km2(&opened.mission.zones[0]) / (degrees * 111.257 * 69.494) - 1.0).abs() < 1e-4);
    assert_eq!(opened.mission.doubts(), [""; 0]);
    assert_has(opened.notes.concat(), "Not carried over: 1 point.");
}

#[test]
fn open_air_arcs_go_the_way_that_they_say() {
    let opened = beside("", &sample("openair.txt"));
    assert_eq!(names(&opened), ["Range Süd", "Terminal", "Half moon"]);
    let [range, terminal, half] = &opened.mission.zones[..] else { panic!() };
    assert!((area_km2(range) / (0.75 * PI * 0.926 * 0.926) - 1.0).abs() < 0.002);
    assert!((area_km2(half) / (0.5 * PI * 1.8543 * 1.8543) - 1.0).abs() < 0.002);
    assert!((terminal.clearance_km(Point::ZERO) + 18.52).abs() < 1e-6);
    let low = beside("height_m = 100\nelevation_m = 0", &sample("openair.txt")).mission;
    let places = [(51.47, -2.595), (51.463, -2.595), (51.467, -2.49), (51.467, -2.51)];
    assert_eq!(places.map(|it| is_forbidden(&low, it.0, it.1)), [true, false, true, false]);
}

#[test]
fn a_zone_counts_where_its_heights_may_include_the_flights() {
    for (file, settings, counted) in [
        ("zones.kml", "height_m = 120", "Étang & bois, Quarry (1), Quarry (2)"),
        ("zones.kml", "height_m = 121", "Quarry (1), Quarry (2)"),
        ("zones.geojson", "height_m = 121", "Stadium, Reserve (1), Reserve (2)"),
        ("zones.geojson", "height_m = 123", "Reserve (1), Reserve (2)"),
        ("ed269.json", "", "Airfield (1), Airfield (2)"),
        ("ed269.json", "height_m = 100", "Airfield (1), Airfield (2)"),
        ("ed269.json", "height_m = 100\nelevation_m = 200", "Airfield (1)"),
        ("ed269.json", "height_m = 100\nelevation_m = 210", "Airfield (1), Airfield (2)"),
        ("ed269.json", "height_m = 100\nelevation_m = 520", "Airfield (1)"),
        // FL65 is 1,981 m at standard pressure, and lower on other days.
        ("openair.txt", "height_m = 1600\nelevation_m = 0", "Half moon"),
        ("openair.txt", "height_m = 1800\nelevation_m = 0", "Terminal, Half moon"),
    ] {
        assert_eq!(
            names(&beside(settings, &sample(file))).join(", "),
            counted,
            "{file}: {settings}"
        );
    }
    let circle = &beside("", &sample("ed269.json")).mission.zones[1].clone();
    let (low, high) = circle.shape.bounds();
    assert!((high.x - low.x - 2.0 * 0.9144).abs() < 1e-6, "the radius is in the volume's unit");
}

#[test]
fn what_is_left_out_or_in_doubt_is_in_the_briefing() {
    let briefing = |settings| beside(settings, &sample("openair.txt")).mission.briefing.clone();
    assert_has(briefing("height_m = 100"), "(--elevation-m gives it): 1 zone.");
    assert_has(briefing(""), "Scheduled, and taken as active: 1 zone.");
    assert_has(
        briefing("height_m = 100\nelevation_m = 50"),
        "1 zone as above the flight: `Terminal`; 1 zone as flight information sectors: `Information`",
    );
}

#[test]
fn a_plans_own_heights_decide_but_not_where_it_climbs_from_the_ground() {
    let counted = |home: &str, frame: u32, altitude_m: f64| {
        let plan = format!(
            "QGC WPL 110\n0 1 0 16 0 0 0 0 {home} -2.6 200 1\n1 0 {frame} 16 0 0 0 0 51.49 -2.6 {altitude_m} 1"
        );
        names(&open(&[&plan, &sample("zones.geojson")]).unwrap()).contains(&"Stadium")
    };
    assert_eq!([counted("51.45", 3, 100.0), counted("51.45", 3, 150.0)], [true, false]);
    assert_eq!([counted("51.45", 0, 300.0), counted("51.45", 0, 350.0)], [true, false]);
    assert!(counted("51.465", 3, 150.0));
}

#[test]
fn a_zone_that_holds_the_route_is_named_and_can_be_authorised() {
    let file = sample("openair.txt");
    assert_eq!(
        beside("", &file).mission.doubts(),
        ["the start", "the target"]
            .map(|it| format!("{it} is inside the keep-out zone `Terminal`"))
    );
    assert_has(&beside("", &file).mission.briefing, "--authorised");
    let allowed = beside("authorised = 'Terminal'", &file);
    assert!(allowed.mission.doubts().is_empty());
    assert_has(allowed.notes.concat(), "1 zone as authorised: `Terminal`");
    let kml = sample("zones.kml");
    assert_eq!(names(&beside("authorised = ['Quarry']", &kml)), ["Étang & bois"]);
    assert_eq!(names(&beside("authorised = ['Quarry (1)']", &kml)), ["Étang & bois", "Quarry (2)"]);
    let misspelt = open(&[&format!("\nauthorised = ['Termnal']\n{MISSION}"), &file]).unwrap_err();
    assert_eq!((misspelt.line, &*misspelt.remedy), (Some(2), "did you mean `Terminal`?"));
}

#[test]
fn a_mission_names_its_airspace_and_its_fence_from_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let square = |west: f64, south: f64| {
        let (east, north) = (west + 0.1, south + 0.05);
        [[[west, south], [east, south], [east, north], [west, north], [west, south]]]
    };
    let squares = [square(-2.65, 51.42), square(-2.63, 51.46), square(-2.0, 51.0)];
    write(
        "field.json",
        &serde_json::json!({"type": "MultiPolygon", "coordinates": squares}).to_string(),
    );
    write("zones.kml", &sample("zones.kml"));
    write("m.toml", &format!("airspace = 'zones.kml'\nfence = ['field.json']\n{MISSION}"));
    let files = ["m.toml", "zones.kml"].map(|name| folder.path().join(name));
    let opened = mission::open(&files, &Overrides::default()).unwrap();
    let keeps: Vec<_> = opened.mission.zones.iter().map(|zone| zone.keep).collect();
    assert_eq!(keeps, [Keep::In, Keep::Out, Keep::Out, Keep::Out], "named twice, read once");
    assert_has(opened.notes.concat(), "1 area that cannot be reached");
    assert!(opened.files.contains(&folder.path().join("field.json")));
    assert!(
        is_forbidden(&opened.mission, 51.5, -2.64) && !is_forbidden(&opened.mission, 51.5, -2.6)
    );
    fly_cleanly(&files[..1]);

    write("m.toml", &format!("\nairspace = 'gone.kml'\n{MISSION}"));
    assert_eq!(mission::load(&files[0]).unwrap_err().line, Some(2));
}

#[test]
fn a_long_edge_follows_its_formats_own_line() {
    // Between these corners a geodesic lies 7.6 km north of their parallel.
    let geojson =
        r#"{"type": "Polygon", "coordinates": [[[-6.6, 52], [1.4, 52], [-2.6, 54], [-6.6, 52]]]}"#;
    let mission = beside("", geojson).mission;
    assert!(is_forbidden(&mission, 52.00002, -2.3) && !is_forbidden(&mission, 51.99998, -2.3));
    let open_air = "AC R\nAN A\nDP 52:00:00 N 006:36:00 W\nDP 52:00:00 N 001:24:00 E\nDP 54:00:00 N 002:36:00 W";
    let mission = beside("", open_air).mission;
    assert!(is_forbidden(&mission, 52.069, -2.6) && !is_forbidden(&mission, 52.067, -2.6));
}

#[test]
fn the_date_line_and_the_far_side_of_the_earth_forbid_nothing_else() {
    let zone = r#"{"type": "Polygon", "coordinates": [[[177, -52], [-179, -52], [-179, -51], [177, -51], [177, -52]]]}"#;
    let far = beside("", zone);
    assert!(far.mission.zones.is_empty());
    assert_has(far.notes.concat(), "far side of the Earth");
    let near =
        open(&[&MISSION.replace("51.4", "-50.4").replace("-2.6", "179.9"), zone]).unwrap().mission;
    let longitudes = [176.9, 179.9, -179.1, -178.9];
    assert_eq!(longitudes.map(|it| is_forbidden(&near, -51.5, it)), [false, true, true, false]);
}

#[test]
fn a_line_in_any_format_is_the_same_route() {
    let route = |file: &str| open(&[file]).map(|opened| opened.mission.route.clone());
    let gpx = sample("route.gpx");
    let line = "<Placemark><LineString><coordinates>-2.6,51.45 -2.6,51.49 -2.59,51.49</coordinates></LineString></Placemark>";
    assert_eq!(route(&gpx).unwrap().len(), 2);
    for other in [
        format!("<kml>{line}</kml>"),
        gpx.replace("<rte>", "<trk><trkseg>")
            .replace("</rte>", "</trkseg></trk>")
            .replace("rtept", "trkpt"),
        r#"{"type": "LineString", "coordinates": [[-2.6, 51.45], [-2.6, 51.49], [-2.59, 51.49]]}"#
            .into(),
    ] {
        assert_eq!(route(&other), route(&gpx));
    }
    assert_has(route(&format!("<kml>{line}{line}</kml>")).unwrap_err(), "any of its 2 lines");
    assert_has(route(&sample("zones.kml")).unwrap_err(), "no route to fly");
}

#[test]
fn a_route_among_every_format_is_flown_clear_and_reads_back() {
    for name in ["zones.kml", "zones.geojson", "ed269.json"] {
        let files = ["route.gpx", name].map(|name| fixture("import").join(name));
        let direct = mission::open(&files, &Overrides::default()).unwrap().mission;
        assert_eq!(fly_cleanly(&files).0, direct, "{name}");
    }
}

#[test]
fn every_command_takes_airspace_after_the_mission() {
    let flags = ["route.gpx", "openair.txt", "--height-m", "100", "--elevation-m", "-3"];
    for command in ["import", "fly", "check"] {
        let output = wilco(&fixture("import"), &[&[command], &flags[..]].concat());
        assert!(output.status.success(), "{}", text(&output.stderr));
        assert_has(text(&output.stderr), "keeping out of 2 zones of 4, at 100 m");
    }
    let alone = wilco(&fixture("import"), &["check", "zones.kml"]);
    assert_has(text(&alone.stdout), "KML with 3 zones (3 polygons, 22 corners, 2 holes), 1 point");
}

#[test]
fn a_kmz_gives_all_its_documents_and_is_refused_if_it_unpacks_hugely() {
    let folder = tempfile::tempdir().unwrap();
    let link = b"<kml><NetworkLink><Link><href>layers/a.kml</href></Link></NetworkLink></kml>";
    let kml = sample("zones.kml");
    let opened =
        kmz(folder.path(), &[("doc.kml", link), ("layers/a.kml", kml.as_bytes())]).unwrap();
    assert_eq!(opened.mission.zones, beside("", &kml).mission.zones);
    assert!(!opened.notes.concat().contains("link"));
    assert_has(kmz(folder.path(), &[("doc.kml", link)]).unwrap_err(), "1 unfollowed link");
    assert_has(kmz(folder.path(), &[("sheet.xml", b"<a/>")]).unwrap_err(), "with no KML");
    let spaces = vec![b' '; 17 << 20];
    let huge = kmz(folder.path(), &[("a.kml", &spaces), ("b.kml", &spaces)]);
    assert_has(huge.unwrap_err(), "unpacks to over the limit of 32 MiB");
}

#[test]
fn files_as_they_are_really_saved_give_the_same_zones() {
    let latin1 = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let (open_air, kml, ed269) = (sample("openair.txt"), sample("zones.kml"), sample("ed269.json"));
    let name_first = open_air.replace("AC P\nAN Half moon", "AN Half moon\nAC P");
    for (clean, saved) in [
        (&open_air, latin1(&open_air.replace('\n', " \r\n"))),
        (&open_air, open_air.replace("AC ", "ac\t").replace("V X=", "V Z=9\nV X = ").into()),
        (&open_air, open_air.replace(' ', "\u{a0}").into()),
        (&open_air, format!("{name_first}\x1a").into()),
        (
            &open_air,
            format!("TO Lake\nSP 0,1,0,0,255\nDP 51:00:00 N 002:00:00 W\n{open_air}").into(),
        ),
        (&kml, latin1(&kml.replace("UTF-8", "ISO-8859-1"))),
        (&kml, format!("\n{}", kml.replace("<Document>", "<Document xsi:a='b'>")).into()),
        (&kml, kml.replace("<Polygon", "<k:Polygon").replace("</Polygon", "</k:Polygon").into()),
        (&ed269, ed269.replace("features", "UASZoneList").into()),
        (&ed269, ed269[ed269.find('[').unwrap()..=ed269.rfind(']').unwrap()].into()),
    ] {
        let saved = SourceText::decode("test", &saved).unwrap();
        assert_eq!(beside("", saved.text()).mission.zones, beside("", clean).mission.zones);
    }
}

#[test]
fn a_damaged_file_gets_the_line_at_fault() {
    for (name, from, to, line, cause) in [
        ("zones.kml", "-2.59,51.46,120", "-2.59,151.46,120", 10, "latitude 151.46"),
        ("zones.kml", "-2.59,51.46,120", "-2,59,51,46,120", 10, "more than three numbers"),
        ("zones.kml", "</Document>\n</kml>", "", 3, "ends inside `Document`"),
        ("zones.kml", "</extrude>", "</extrud>", 8, "not valid XML"),
        ("zones.geojson", "[-2.57, 51.485]", "[358000, 176000]", 25, "latitude 176000"),
        ("zones.geojson", "\"radius\": 400", "\"radius\": -4", 12, "radius of -4.0 m"),
        ("ed269.json", "\"Circle\"", "\"Ellipse\"", 17, "`Ellipse`"),
        ("openair.txt", "DP 51:28:00 N", "DP 51:28:00", 9, "Invalid coord"),
        ("openair.txt", "DC 10", "", 13, "Terminal"),
        ("openair.txt", "DC 10", "DC NaN", 13, "radius"),
        ("route.gpx", "lat=\"51.45\"", "lat=\"51,45\"", 6, "`lat`"),
    ] {
        let problem = open(&[MISSION, &sample(name).replace(from, to)]).unwrap_err();
        assert!(problem.line == Some(line) && problem.cause.contains(cause), "{to}: {problem}");
    }
    assert_has(open(&[&format!("<kml>{}", "<a>".repeat(99_999))]).unwrap_err(), "256 levels");
    let spiral = format!("AC R\nV X=51:00:00 N 002:00:00 W\n{}", "DA 99,0,359\n".repeat(2000));
    assert_has(open(&[MISSION, &spiral]).unwrap_err(), "500,000 corners");
}

/// The real files in `$WILCO_SHARED/airspace`, against the counts in their `sources.tsv`.
#[test]
#[ignore = "needs WILCO_SHARED"]
fn shared_airspace_loads_with_the_right_counts() {
    let folder = Path::new(&std::env::var_os("WILCO_SHARED").unwrap()).join("airspace");
    for (name, contents) in [
        ("openair-France.txt", "1,646 zones (1,646 polygons, 77,358 corners)"),
        ("openair-Germany.txt", "677 zones"),
        ("openair-Switzerland.txt", "334 zones"),
        ("openair-v2.txt", "8 zones"),
        ("cyprus-geozones.kml", "141 polygons"),
        // Its 15,010 vertices include the points.
        ("portugal-uas-zones.kmz", "(314 polygons, 14,919 corners, 3 holes), 91 points"),
        ("ed269-uas-standards.json", "10 zones"),
        ("ed318-Collection.geojson", "2 polygons, 9 corners, 1 circle"),
    ] {
        assert_has(text(&wilco(&folder, &["check", name]).stdout), contents);
    }
}

#[test]
#[ignore = "needs WILCO_SHARED"]
fn shared_france_is_crossed_clear_of_its_airspace() {
    let france =
        Path::new(&std::env::var_os("WILCO_SHARED").unwrap()).join("airspace/openair-France.txt");
    let folder = tempfile::tempdir().unwrap();
    let mission = format!(
        "airspace = '{}'\nheight_m = 120\nelevation_m = 150\n[uav]\nlat_lon = [47.9, -0.6]\n\
         speed_mps = 40\nstep_s = 20\n[[waypoint]]\nlat_lon = [46.4, 2.9]",
        france.display()
    );
    std::fs::write(folder.path().join("france.toml"), mission).unwrap();
    let (mission, _) = fly_cleanly(&[folder.path().join("france.toml")]);
    assert!(mission.route_km() > 300.0 && mission.zones.len() > 300);
}

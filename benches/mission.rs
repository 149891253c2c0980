//! Loading and importing missions of growing size, from a file to a checked mission.
//!
//! Beside each is the time that Python takes merely to parse the same file: `tomllib`, `json`, `csv`
//! and, where they are installed, pymavlink, aerofiles, fastkml and geojson. `PYTHON` names the
//! interpreter. With `WILCO_SHARED`, the real airspace of France and Portugal is timed too.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use wilco::input::Kind;
use wilco::mission::{self, Overrides, limits};

const SIZES: [usize; 5] = [10, 100, 1_000, 10_000, limits::WAYPOINTS];

struct Format {
    name: &'static str,
    write: fn(usize) -> Result<String>,
    /// Python's set-up, then its statement that reads `path`.
    python: [&'static str; 2],
}

const FORMATS: [Format; 7] = [
    Format {
        name: "mission",
        write: toml,
        python: ["import tomllib", "tomllib.load(open(path, 'rb'))"],
    },
    Format { name: "plan", write: plan, python: ["import json", "json.load(open(path))"] },
    Format {
        name: "QGC WPL",
        write: wpl,
        python: ["from pymavlink import mavwp", "mavwp.MAVWPLoader().load(path)"],
    },
    Format {
        name: "threat list",
        write: csv,
        python: [
            "import csv",
            "[{k: float(v) for k, v in r.items()} for r in csv.DictReader(open(path))]",
        ],
    },
    Format { name: "OpenAir", write: open_air, python: AEROFILES },
    Format {
        name: "KML",
        write: kml,
        python: ["from fastkml import KML", "KML.parse(path, validate=False)"],
    },
    Format {
        name: "GeoJSON",
        write: geojson,
        python: ["import geojson", "geojson.load(open(path))"],
    },
];

const AEROFILES: [&str; 2] =
    ["from aerofiles.openair import Reader", "list(Reader(open(path, encoding='latin-1')))"];
const FASTKML_ZIPPED: [&str; 2] = [
    "from fastkml import KML; from zipfile import ZipFile",
    "KML.parse(ZipFile(path).open('doc.kml'), validate=False)",
];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (path, route) = (folder.path().join("file"), folder.path().join("route"));
    std::fs::write(&route, toml(1)?)?;
    println!(
        "{:12} {:>7} {:>9} {:>10} {:>10} {:>6}",
        "format", "items", "kB", "wilco ms", "python ms", "ratio"
    );
    for format in &FORMATS {
        for size in SIZES {
            // The route that a list of threats goes with has one of its own.
            let is_list = format.name == "threat list";
            std::fs::write(
                &path,
                (format.write)(size - usize::from(is_list && size == limits::THREATS))?,
            )?;
            let alone = !is_list && !Kind::of_file(&path).is_some_and(Kind::is_airspace);
            let files = if alone { vec![path.clone()] } else { vec![route.clone(), path.clone()] };
            report(format.name, size, &files, format.python)?;
        }
    }
    if let Some(shared) = std::env::var_os("WILCO_SHARED") {
        for (name, zones, file, python) in [
            ("France", 1646, "openair-France.txt", AEROFILES),
            ("Portugal", 314, "portugal-uas-zones.kmz", FASTKML_ZIPPED),
        ] {
            report(
                name,
                zones,
                &[route.clone(), Path::new(&shared).join("airspace").join(file)],
                python,
            )?;
        }
    }
    Ok(())
}

/// One row: Wilco opens all the files, and Python reads the last.
fn report(name: &str, items: usize, files: &[PathBuf], python: [&str; 2]) -> Result<()> {
    let path = &files[files.len() - 1];
    let (ours, theirs) = (best_ms(files)?, python_ms(python, path).unwrap_or(f64::NAN));
    let kb = path.metadata()?.len() / 1000;
    println!("{name:12} {items:7} {kb:9} {ours:10.3} {theirs:10.3} {:6.1}", theirs / ours);
    Ok(())
}

/// The best of at least three loads.
fn best_ms(files: &[PathBuf]) -> Result<f64> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || began.elapsed() < Duration::from_millis(300) {
        let start = Instant::now();
        std::hint::black_box(mission::open(files, &Overrides::default())?);
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(times.into_iter().fold(f64::INFINITY, f64::min))
}

/// The best of three, not counting Python's start or its imports.
fn python_ms([setup, statement]: [&str; 2], path: &Path) -> Option<f64> {
    let program = format!(
        "import sys, timeit\n{setup}\npath = sys.argv[1]\n\
         print(min(timeit.repeat(lambda: {statement}, number=1, repeat=3)) * 1000)"
    );
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output = Command::new(python).arg("-c").arg(program).arg(path).output().ok()?;
    String::from_utf8(output.stdout).ok()?.trim().parse().ok()
}

/// A survey's points, in rows of a hundred, as latitude and longitude.
fn places(size: usize) -> impl Iterator<Item = (usize, f64, f64)> {
    (0..size).map(|i| (i + 1, 51.0 + (i / 100 + 1) as f64 * 7e-4, -2.0 + (i % 100) as f64 * 9e-4))
}

/// As many threats as waypoints.
fn toml(size: usize) -> Result<String> {
    let mut text = String::from("[uav]\nlat_lon = [51, -2]\n");
    for (number, north, east) in places(size) {
        let (east, north) = ((east + 2.0) * 7e3, (north - 51.0) * 1e4);
        writeln!(text, "[[waypoint]]\nposition_km = [{east:.3}, {north:.3}]\nradius_km = 2\n")?;
        writeln!(
            text,
            "[[threat]]\nname = \"SAM {number}\"\nposition_km = [{north:.3}, {east:.3}]\nradius_km = 1.5\n"
        )?;
    }
    Ok(text)
}

fn plan(size: usize) -> Result<String> {
    let item = |(number, latitude, longitude)| {
        serde_json::json!({
            "autoContinue": true, "command": 16, "doJumpId": number, "frame": 3,
            "params": [0, 0, 0, null, latitude, longitude, 50], "type": "SimpleItem",
        })
    };
    let items: Vec<_> = places(size).map(item).collect();
    let mission = serde_json::json!({ "plannedHomePosition": [51, -2, 0], "items": items });
    Ok(serde_json::to_string_pretty(
        &serde_json::json!({ "fileType": "Plan", "mission": mission }),
    )?)
}

fn wpl(size: usize) -> Result<String> {
    let mut text = String::from("QGC WPL 110\n");
    for (number, latitude, longitude) in [(0, 51.0, -2.0)].into_iter().chain(places(size)) {
        writeln!(text, "{number}\t0\t3\t16\t0\t0\t0\t0\t{latitude:.7}\t{longitude:.7}\t50\t1")?;
    }
    Ok(text)
}

fn csv(size: usize) -> Result<String> {
    let mut text = String::from("latitude,longitude,radius_m\n");
    for (_, latitude, longitude) in places(size) {
        writeln!(text, "{latitude:.7},{longitude:.7},25")?;
    }
    Ok(text)
}

/// Closed rings of ten points, with so many points in all, as longitude and latitude.
fn rings(size: usize) -> impl Iterator<Item = Vec<[f64; 2]>> {
    places(size / 10).map(|(_, north, east)| {
        let corner = |i: u8| (f64::from(i % 9) * 40.0).to_radians().sin_cos();
        (0..10).map(corner).map(|(x, y)| [east + 4e-4 * x, north + 3e-4 * y]).collect()
    })
}

fn open_air(size: usize) -> Result<String> {
    let angle = |degrees: f64| format!("{:02}:{:06.3}", degrees as u8, degrees.fract() * 60.0);
    let mut text = String::new();
    for (number, ring) in rings(size).enumerate() {
        writeln!(text, "AC R\nAN Zone {number}\nAL GND\nAH FL65")?;
        for [east, north] in ring {
            writeln!(text, "DP {} N 0{} W", angle(north), angle(-east))?;
        }
    }
    Ok(text)
}

fn kml(size: usize) -> Result<String> {
    let mut text = String::from("<kml xmlns=\"http://www.opengis.net/kml/2.2\"><Document>\n");
    for (number, ring) in rings(size).enumerate() {
        let ring = ring.iter().map(|[east, north]| format!("{east:.7},{north:.7}")).join(" ");
        writeln!(
            text,
            "<Placemark><name>Zone {number}</name><Polygon><outerBoundaryIs><LinearRing>\
             <coordinates>{ring}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>"
        )?;
    }
    Ok(text + "</Document></kml>")
}

fn geojson(size: usize) -> Result<String> {
    let feature = |(number, ring)| {
        serde_json::json!({
            "type": "Feature", "properties": {"name": format!("Zone {number}")},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        })
    };
    let features = rings(size).enumerate().map(feature).collect_vec();
    Ok(serde_json::json!({"type": "FeatureCollection", "features": features}).to_string())
}

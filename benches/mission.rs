//! Loading and importing missions of growing size, from a file to a checked mission.
//!
//! Beside each is the time that Python takes merely to parse the same file: `tomllib`, `json`, `csv`
//! and, where it is installed, pymavlink's loader. `PYTHON` names the interpreter.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use wilco::mission::{self, Overrides, limits};

const SIZES: [usize; 5] = [10, 100, 1_000, 10_000, limits::WAYPOINTS];

struct Format {
    name: &'static str,
    write: fn(usize) -> Result<String>,
    /// Python's set-up, then its statement that reads `path`.
    python: [&'static str; 2],
}

const FORMATS: [Format; 4] = [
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
            let alone = format.name != "threat list";
            let text = (format.write)(size - usize::from(!alone && size == limits::THREATS))?;
            std::fs::write(&path, &text)?;
            let files = if alone { vec![path.clone()] } else { vec![route.clone(), path.clone()] };
            let ours = best_ms(&files)?;
            let theirs = python_ms(format.python, &path).unwrap_or(f64::NAN);
            let (name, kb) = (format.name, text.len() / 1000);
            println!("{name:12} {size:7} {kb:9} {ours:10.3} {theirs:10.3} {:6.1}", theirs / ours);
        }
    }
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

//! `wilco fly` and `wilco export`, as a script runs them.

use std::fs;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::tempdir;

use super::{CLEAR, SAM, wilco};

fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn fly_prints_the_same_flight_with_or_without_a_log_and_writes_none_unasked() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("m.toml"), [CLEAR, SAM].concat()).unwrap();
    let bare = json(wilco(&["fly", "m.toml", "--json"], home.path()));
    assert_eq!(fs::read_dir(&home).unwrap().count(), 1);
    let logged = json(wilco(&["fly", "m.toml", "--json", "--log", "a.jsonl"], home.path()));
    let turns = |flight: &Value| -> Vec<_> {
        let steps = flight["steps"].as_array().unwrap().iter();
        steps.map(|step| (step["turn_deg"].as_f64().unwrap(), step["source"].clone())).collect()
    };
    assert_eq!((turns(&bare), &bare["cost"]), (turns(&logged), &logged["cost"]));
    assert_eq!((&bare["arrived"], &bare["decisions"]), (&true.into(), &0.into()));
    assert!(bare["steps"][0]["decision_us"].as_f64().unwrap() > 0.0);
}

#[test]
fn not_arriving_is_a_result_and_not_a_failure() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("m.toml"), CLEAR.replace("heading_deg = 0", "heading_deg = 90"))
        .unwrap();
    let args = ["fly", "m.toml", "--mode", "consent", "--operator", "reject", "--json"];
    let flight = json(wilco(&args, home.path()));
    assert_eq!((&flight["arrived"], &flight["rejected"]), (&false.into(), &60.into()));
    assert_eq!(flight["steps"].as_array().unwrap().len(), 60);
    let table = String::from_utf8(wilco(&args[..6], home.path()).stdout).unwrap();
    assert!(table.contains("Outcome    out of time after 1 h 30 min"), "{table}");
}

#[test]
fn neither_a_log_nor_an_export_replaces_a_file() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("mine"), "mine").unwrap();
    assert!(wilco(&["fly", "centre-line", "--log", "a.jsonl"], home.path()).status.success());
    for args in [["fly", "centre-line", "--log", "mine"], ["export", "a.jsonl", "--out", "mine"]] {
        let output = wilco(&args, home.path());
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("exists"));
    }
    assert_eq!(fs::read_to_string(home.path().join("mine")).unwrap(), "mine");
    assert!(!wilco(&["export", "mine", "--out", "b.csv"], home.path()).status.success());
    assert!(!home.path().join("b.csv").exists());
}

#[test]
fn an_export_holds_the_format_that_its_name_says_or_is_refused() {
    let home = tempdir().unwrap();
    assert!(wilco(&["fly", "centre-line", "--log", "a.jsonl"], home.path()).status.success());
    for (flags, start) in [
        ("a.KML", Ok("<?xml")),
        ("a.geojson", Ok("{")),
        ("a.txt --format acmi", Ok("FileType")),
        ("a.gpx", Err("`csv`, `geojson`, `kml` or `acmi`")),
        ("a", Err("gives no format")),
        ("b.kml --format csv", Err("named for another format")),
    ] {
        let args: Vec<_> =
            ["export", "a.jsonl", "--out"].into_iter().chain(flags.split(' ')).collect();
        let said = String::from_utf8(wilco(&args, home.path()).stderr).unwrap();
        match (fs::read_to_string(home.path().join(args[3])), start) {
            (Ok(text), Ok(start)) => assert!(text.starts_with(start), "{flags}"),
            (Err(_), Err(words)) => assert!(said.contains(words), "{said}"),
            _ => panic!("{flags}: {said}"),
        }
    }
}

#[test]
fn an_export_into_a_closed_pipe_ends_quietly() {
    let home = tempdir().unwrap();
    assert!(wilco(&["fly", "centre-line", "--log", "a.jsonl"], home.path()).status.success());
    for format in ["csv", "geojson", "kml", "acmi"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_wilco"));
        command.args(["export", "a.jsonl", "--format", format]).current_dir(&home);
        let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && !output.stderr.starts_with(b"error"), "{output:?}");
    }
}

#[test]
fn a_held_leg_is_never_credited_to_the_rules_though_they_agree() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("clear.toml"), super::CLEAR).unwrap();
    let output = wilco(&["fly", "clear.toml", "--mode", "manual", "--json"], folder.path());
    let flight: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let steps = flight["steps"].as_array().unwrap();
    assert!(steps.iter().any(|step| step["advised_deg"].as_f64().unwrap().abs() < 1.0));
    assert!(steps.iter().all(|step| step["source"] == "hold"), "{flight}");
}

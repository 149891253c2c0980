//! `wilco report --html`, and an instructor's rulings, through the real binary.

use std::fs;
use std::path::Path;

use wilco::log::{Log, Note};
use wilco::training::course::{self, Record};
use wilco::ui::Rig;
use wilco::ui::course::Page;

use crate::common::files;
use crate::{json, run, wilco};

const MARKUP: &str = "<script>alert(\"&\")</script>";
const COURSE: &str = "kind = 'course'\nname = 'Short'\n[pass]\nmin_hits = 1\n\
    [[step]]\nname = 'Sensor'\nmission = 'faulty-sensor'";

fn args(line: &str) -> Vec<String> {
    shell_words::split(line).unwrap()
}

fn out(line: &str, home: &Path) -> String {
    wilco(&args(line).iter().map(String::as_str).collect::<Vec<_>>(), home)
}

/// What it says when it fails.
#[track_caller]
fn refusal(line: &str, home: &Path) -> String {
    let output = run(&args(line).iter().map(String::as_str).collect::<Vec<_>>(), home);
    assert!(!output.status.success(), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

/// A page's words, a row a line, once it is known to be well formed and to load and run nothing.
fn words(page: &str) -> String {
    let body =
        page[page.find("<body>").unwrap()..page.find("</html>").unwrap()].replace("<br>", " ");
    let body = roxmltree::Document::parse(&body).unwrap();
    let mut words = String::new();
    for node in body.descendants() {
        assert!(!["script", "img", "a", "link", "iframe"].contains(&node.tag_name().name()));
        assert!(
            node.attributes().all(|it| !it.value().contains("NaN") && !it.value().contains("inf"))
        );
        words += node.text().filter(|_| node.is_text()).unwrap_or(" ");
    }
    words.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part} in:\n{text}"));
}

/// Ada fails the course's one step, and Bo passes it.
fn class() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("c.toml"), COURSE).unwrap();
    out("course c.toml --log class --operator accept --trainee Ada", home.path());
    out("course c.toml --log class --operator diligent --trainee Bo", home.path());
    home
}

#[test]
fn an_incident_report_has_places_approaches_and_notes_in_their_place() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let mission = format!(
        "name = '{MARKUP}'\norigin = [0, 10]\n[uav]\nheading_deg = 0\n[[waypoint]]\nposition_km = [0, 200]\n\
         [[threat]]\nname = '</text>{MARKUP}'\nposition_km = [50, 100]\nradius_km = 20\n\
         [[event]]\nat_s = 100\nmessage = 'first'\n[[event]]\nat_s = 500\nmessage = 'last'"
    );
    fs::write(home.join("m.toml"), mission).unwrap();
    wilco(
        &[
            "fly",
            "m.toml",
            "--mode",
            "manual",
            "--operator",
            "silent",
            "--log",
            "f.jsonl",
            "--trainee",
            MARKUP,
        ],
        home,
    );
    let log = Log::open(home.join("f.jsonl")).unwrap();
    Note::new(log.moment_at(300.0), MARKUP, Default::default(), MARKUP).attach(log.path()).unwrap();

    let page = out("report f.jsonl --html", home);
    assert!(!page.contains("<script") && page.contains("<polyline class=\"track\""));
    let text = words(&page);
    let zone = log.header().started.format("UTC%:z").to_string();
    assert_has(
        &text,
        &["Incident report", concat!("Wilco ", env!("CARGO_PKG_VERSION")), &zone, "WGS 84"],
    );
    // 100 km north of the equator.
    let approach = text.lines().find(|line| line.contains(" threat 30 km ")).unwrap();
    assert_has(approach, &[MARKUP, "0.90437 N, 10.00000 E"]);
    let place = |part: &str| text.find(part).unwrap();
    let note =
        place(&format!("05:00 note by {MARKUP}, written 1970-01-01 00:00 UTC+00:00: {MARKUP}"));
    assert!(place("message: first") < note && note < place("message: last"));

    out("report f.jsonl --html --out f.html", home);
    assert_has(&refusal("report f.jsonl --html --out f.html", home), &["--force"]);
    assert_has(&refusal("report f.jsonl --out g.html", home), &["--html"]);
}

#[test]
fn every_aircraft_of_a_fleet_is_drawn_and_listed() {
    let home = tempfile::tempdir().unwrap();
    out("fly crossroads --log f.jsonl", home.path());
    let page = out("report f.jsonl --html", home.path());
    let (text, log) = (words(&page), Log::open(home.path().join("f.jsonl")).unwrap());
    let last = log.last();
    assert!(last.is_fleet() && !last.mission.traffic.is_empty());
    assert_eq!(page.matches("class=\"track\"").count(), last.fleet.len());
    assert_eq!(page.matches("class=\"traffic\"").count(), last.mission.traffic.len());
    for own in &last.fleet {
        assert_has(
            &text,
            &[&format!("\n{} arrived ", own.callsign), &format!(" threat {} ", own.callsign)],
        );
    }
    assert_has(&text, &[&last.approaches()[0].names.join(" and ")]);
}

#[test]
fn a_waiver_passes_the_step_and_is_on_every_record() {
    let class = class();
    let home = class.path();
    let records = || {
        files(&home.join("class"), "record")
            .iter()
            .map(|it| fs::read(it).unwrap())
            .collect::<Vec<_>>()
    };
    let (before, rule) = (records(), "course c.toml --log class --instructor Cy --trainee");
    assert_has(&refusal(&format!("{rule} Ada --waive Sensor"), home), &["--reason"]);
    assert_has(&refusal(&format!("{rule} Ada --waive Sensr --reason x"), home), &["`Sensor`"]);
    assert_has(&refusal(&format!("{rule} Eve --waive 1 --reason x"), home), &["no record", "Ada"]);
    assert_has(&refusal(&format!("{rule} Bo --waive 1 --reason x"), home), &["did not fail"]);
    let waive = format!("{rule} ada --waive sensor --reason '{MARKUP}'");
    assert_has(&out(&waive, home), &["passed (0 of 1 graded step passed, 1 waived)"]);
    assert_has(&refusal(&waive, home), &["already waived"]);
    assert_eq!(records(), before, "a record is its trainee's own");

    for form in ["", "--csv"] {
        assert_has(
            &out(&format!("course c.toml --log class --results {form}"), home),
            &["waived by Cy"],
        );
    }
    let ada = json(
        &[
            "course",
            "c.toml",
            "--log",
            "class",
            "--results",
            "--json",
            "--trainee",
            "Ada (simulated)",
        ],
        home,
    );
    assert_eq!(ada["attempts"][0]["rulings"][0]["reason"], MARKUP);
    let version = ada["attempts"][0]["course_version"].as_str().unwrap();
    let record = words(&out("report class --html --trainee ada", home));
    let parts =
        ["Training record", "PASSED", "Fell short: caught 0 (at least 1)", "waived by Cy", MARKUP];
    assert_has(&record, &parts);
    assert_has(&record, &[&format!("Version {version}"), "h at the console", "Signature"]);
    assert!(!record.contains("Bo "));
    let results = words(&out("report class --html", home));
    assert_has(
        &results,
        &["Class results", "2 passed", "Bo (simulated) passed", "Passed 1 of 2", "waived by Cy"],
    );
}

#[test]
fn a_reopened_step_is_flown_again_under_the_course_as_it_then_is() {
    let class = class();
    let home = class.path();
    let reopened =
        out("course c.toml --log class --trainee Ada --reopen 1 --reason 'line dropped'", home);
    assert_has(&reopened, &["Sensor, attempt 1: reopened by", "begun"]);
    let course = course::load(home.join("c.toml")).unwrap();
    let record = Record::open_simulated(&home.join("class"), &course, "Ada").unwrap();
    let mut outline = Rig::new(Page::outline(&course, record.transcript()), 80, 24);
    assert_has(&outline.text(), &["attempt 2 of 2", "reopened by"]);
    assert_has(&outline.keys("?").text(), &["In a course", "reopened"]);
    drop(outline);
    drop(record);

    fs::write(home.join("c.toml"), COURSE.replace("min_hits = 1", "min_hits = 1\nmax_misses = 3"))
        .unwrap();
    let again = out("course c.toml --log class --operator diligent --trainee Ada", home);
    assert_has(&again, &["passed (1 of 1 graded step passed)"]);
    let record = words(&out("report class --html --trainee Ada", home));
    assert_has(&record, &["line dropped", "Met: arrived", ", then ", "in 2 flights"]);
}

#[test]
fn a_page_says_what_it_lacks() {
    let class = class();
    let home = class.path();
    out("course c.toml --log class --trainee Ada --waive 1 --reason x", home);
    let record = files(&home.join("class"), "rulings")[0].with_extension("record");
    fs::remove_file(record).unwrap();
    let anew = out("course c.toml --log class --operator accept --trainee Ada", home);
    assert_has(&anew, &["failed"]);
    files(&home.join("class"), "jsonl")
        .iter()
        .for_each(|log| fs::write(log, "nonsense\n").unwrap());
    assert_has(&refusal("report class --html --out c.html", home), &["lacks 3 files"]);
    let text = words(&fs::read_to_string(home.join("c.html")).unwrap());
    assert_has(&text, &["Left out:", "lack 1 log", "a ruling fits no attempt"]);
}

#[test]
fn the_first_formats_make_papers() {
    let home = tempfile::tempdir().unwrap();
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let page = |more: &[&str]| words(&wilco(&[&["report", "--html"], more].concat(), home.path()));
    for log in files(&old, "jsonl") {
        assert_has(&page(&[log.to_str().unwrap()]), &["log format 1", "Timeline"]);
    }
    let (folder, course) = (old.to_str().unwrap(), old.join("course.toml"));
    assert_has(&page(&[folder, "--trainee", "Ada"]), &["UNKNOWN", "--course", "not recorded"]);
    let known = page(&[folder, "--trainee", "Ada", "--course", course.to_str().unwrap()]);
    assert!(!known.contains("UNKNOWN"), "{known}");
}

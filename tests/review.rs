//! `wilco report` and `wilco review`, through the real binary.

#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use common::{Pty, WILCO, files};
use serde_json::Value;

fn wilco(args: &[&str], home: &Path) -> Output {
    Command::new(WILCO).args(args).current_dir(home).env("XDG_DATA_HOME", home).output().unwrap()
}

fn stdout(args: &[&str], home: &Path) -> String {
    let output = wilco(args, home);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Flies `faulty-sensor` into `class/OPERATOR.jsonl`, and gives what `fly` printed.
fn fly(operator: &str, home: &Path) -> Value {
    let log = format!("class/{operator}.jsonl");
    let args = ["fly", "faulty-sensor", "--mode", "consent", "--operator", operator, "--json"];
    serde_json::from_str(&stdout(&[&args[..], &["--log", &log]].concat(), home)).unwrap()
}

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn faulty_sensor_tells_judgement_from_pressing_y() {
    let home = tempfile::tempdir().unwrap();
    let flights = ["accept", "ideal", "silent"].map(|operator| fly(operator, home.path()));
    let reports = objects(&stdout(&["report", "class", "--json"], home.path()));
    let figure = |flight: usize, key: &str| reports[flight][key].as_f64().unwrap();
    assert!(figure(0, "misses") > 0.0 && figure(0, "hits") == 0.0);
    assert!(figure(1, "hits") > 0.0);
    assert_eq!(["misses", "false_alarms", "unnoticed"].map(|key| figure(1, key)), [0.0; 3]);
    assert!(figure(1, "cost") < figure(0, "cost") && figure(1, "d_prime") > figure(0, "d_prime"));
    assert!(figure(1, "cost") < figure(1, "automation_cost"));
    for (place, flight) in flights.iter().enumerate() {
        assert_eq!(reports[place]["cost"], flight["cost"]);
        let answers = ["accepted", "rejected", "timed_out"].map(|key| figure(place, key));
        assert_eq!(figure(place, "decisions"), answers.iter().sum::<f64>());
    }

    let mission = wilco::mission::load("faulty-sensor").unwrap();
    let mut strayed_deg = 0.0;
    for step in flights[2]["steps"].as_array().unwrap() {
        strayed_deg += step["turn_deg"].as_f64().unwrap();
        assert!(f64::abs(strayed_deg) <= mission.tolerance.degrees() + 1e-6);
    }
}

#[test]
fn tidy_csv_has_a_row_a_decision_and_keeps_names_as_text() {
    let home = tempfile::tempdir().unwrap();
    let decisions = fly("accept", home.path())["decisions"].as_u64().unwrap() as usize;
    let log = home.path().join("class/accept.jsonl");
    let renamed = r#""operator":"=1+1, \u001b[31mKim""#;
    let text = fs::read_to_string(&log).unwrap().replacen(r#""operator":"accept""#, renamed, 1);
    fs::write(&log, text).unwrap();
    for (flags, rows) in [(&["--csv"][..], 1), (&["--csv", "--decisions"], decisions)] {
        let text = stdout(&[&["report", "class"], flags].concat(), home.path());
        let mut table = csv::Reader::from_reader(text.as_bytes());
        let column = table.headers().unwrap().iter().position(|name| name == "operator").unwrap();
        let names: Vec<_> = table.records().map(|row| row.unwrap()[column].to_owned()).collect();
        assert_eq!(names, vec!["'=1+1, [31mKim"; rows]);
    }
    assert!(!stdout(&["report", "class"], home.path()).contains('\x1b'));
}

#[test]
fn a_bad_log_is_named_and_hides_no_other() {
    let home = tempfile::tempdir().unwrap();
    let class = home.path().join("class");
    fly("accept", home.path());
    let whole = fs::read_to_string(class.join("accept.jsonl")).unwrap();
    fs::write(class.join("bad.jsonl"), "not a log\n").unwrap();
    fs::write(class.join("cut.jsonl"), &whole.as_bytes()[..whole.len() / 2]).unwrap();
    fs::write(class.join("damaged.jsonl"), whole.replacen("\"answered\"", "\"answ", 1)).unwrap();

    let output = wilco(&["report", "class", "--json"], home.path());
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for said in ["bad.jsonl", "1 of 4 logs", "cut.jsonl: the log is incomplete", "is damaged"] {
        assert!(errors.contains(said), "{errors}");
    }
    let reports = objects(&String::from_utf8(output.stdout).unwrap());
    let health = |log: &Value| (log["complete"] == true, log["damaged_lines"] == 0);
    let health: Vec<_> = reports.iter().map(health).collect();
    assert_eq!(health, [(true, true), (false, true), (true, false)]);

    let compared = String::from_utf8(wilco(&["report", "class"], home.path()).stdout).unwrap();
    assert!(compared.contains("3 flights by 1 operator") && compared.contains("Progress"));
    let listed = stdout(&["review", "class"], home.path());
    assert!(listed.contains("Faulty sensor") && listed.contains("unreadable"), "{listed}");
}

#[test]
fn a_comparison_fits_the_page_and_counts_each_flight_once() {
    let home = tempfile::tempdir().unwrap();
    let _ = ["accept", "silent"].map(|operator| fly(operator, home.path()));
    let short = stdout(&["report", "class"], home.path());
    assert!(short.contains("  log in class\n") && short.contains("  silent.jsonl\n"), "{short}");
    let long = "class/2026-03-04-100000-faulty-sensor-second-attempt.jsonl";
    let text = fs::read_to_string(home.path().join("class/accept.jsonl")).unwrap();
    fs::write(home.path().join(long), text.replace("Faulty sensor", &"Long name ".repeat(6)))
        .unwrap();
    let compared = stdout(&["report", "class", "./class/silent.jsonl"], home.path());
    assert!(
        compared.starts_with("3 flights by 2 operators") && compared.contains(long),
        "{compared}"
    );
    assert!(compared.lines().all(|line| line.chars().count() < 80), "{compared}");
}

#[test]
fn a_mistake_that_is_made_at_every_turn_is_printed_once() {
    let home = tempfile::tempdir().unwrap();
    fly("silent", home.path());
    let report = stdout(&["report", "class"], home.path());
    assert!(
        report.contains("prompts timed out") && report.matches("--at mistake-").count() == 2,
        "{report}"
    );
}

#[test]
fn a_reports_command_opens_its_mistake_and_a_paused_review_is_silent() {
    let home = tempfile::tempdir().unwrap();
    fly("accept", home.path());
    fs::rename(home.path().join("class"), home.path().join("my class")).unwrap();
    let report = stdout(&["report", "my class"], home.path());
    let command = report.lines().find(|line| line.ends_with("--at mistake-1")).unwrap();
    let words = shell_words::split(command).unwrap();
    let args: Vec<_> = words.iter().skip(1).map(String::as_str).collect();
    let mut review = Pty::wilco(&args, home.path());
    review.wait_for("Mistake 1 of").wait_for("? help");
    review.listen(Duration::from_millis(300));
    assert_eq!(review.listen(Duration::from_millis(1200)), 0);
    assert!(review.send("q").wait_for_exit().success() && review.is_restored());
}

#[test]
fn a_log_chosen_from_the_list_is_taken_over_into_a_new_one() {
    let home = tempfile::tempdir().unwrap();
    fly("accept", home.path());
    let before = fs::read(home.path().join("class/accept.jsonl")).unwrap();
    let mut review = Pty::wilco(&["review", "class", "--log", "mine.jsonl"], home.path());
    review.wait_for("accept.jsonl").send("\r").wait_for("REVIEW").send("\t");
    review.wait_for("Mistake 1 of").send("F").wait_for("Take over at").send("y");
    review.wait_for("c orders").send("q").wait_for("Quit this flight?").send("y");
    review.wait_for("Back in the first flight").send("q").wait_for("Logs in").send("q");
    assert!(review.wait_for_exit().success());
    assert_eq!(fs::read(home.path().join("class/accept.jsonl")).unwrap(), before);
    let report = &objects(&stdout(&["report", "mine.jsonl", "--json"], home.path()))[0];
    assert!(report["taken_over_s"].is_number() && report["outcome"] == "quit", "{report}");
}

#[test]
fn a_flight_is_followed_from_a_second_terminal() {
    let home = tempfile::tempdir().unwrap();
    let mut flight = Pty::wilco(&["run", "centre-line", "--mode", "auto"], home.path());
    flight.wait_for("space start");
    let mut review = Pty::wilco(&["review", "--follow"], home.path());
    review.wait_for("LIVE");
    let is_under_way = |screen: &str| screen.contains("T+") && !screen.contains("T+00:00");
    flight.send(" ").wait_until("time passing", is_under_way);
    review.wait_until("time passing", is_under_way);
    flight.send(" ").wait_for("PAUSED");
    review.wait_for("PAUSED");
    flight.send("q").wait_for("Quit this flight?").send("y").wait_for_exit();
    review.wait_for("QUIT");
    assert!(review.send("q").wait_for_exit().success());
    assert_eq!(files(home.path(), "jsonl").len(), 1);
}

#[test]
fn a_follower_says_when_a_paused_console_is_stopped() {
    use rustix::process::Signal;
    let home = tempfile::tempdir().unwrap();
    let mut flight = Pty::wilco(&["run", "centre-line"], home.path());
    flight.wait_for("space start");
    let mut review = Pty::wilco(&["review", "--follow"], home.path());
    review.wait_for("LIVE");
    flight.signal(Signal::STOP);
    review.wait_for("STALL");
    flight.signal(Signal::CONT);
    review.wait_for("LIVE");
}

#[test]
fn a_paused_console_writes_its_log_again_and_still_hears_its_instructor() {
    let home = tempfile::tempdir().unwrap();
    let mut flight = Pty::wilco(&["run", "centre-line", "--log", "class/a.jsonl"], home.path());
    flight
        .wait_for("space start")
        .send(" ")
        .wait_for("space pause")
        .send(" ")
        .wait_for("space run");
    fs::write(home.path().join("mine"), "mine").unwrap();
    fs::rename(home.path().join("mine"), home.path().join("class/a.jsonl")).unwrap();
    flight.wait_for("written again as a-2.jsonl");
    assert!(stdout(&["instruct", "class", "--note", "seen"], home.path()).contains("seen"));
    flight.send("q").wait_for("Quit this flight?").send("y").wait_for("--resume class/a-2.jsonl");
    let report = &objects(&stdout(&["report", "class/a-2.jsonl", "--json"], home.path()))[0];
    assert_eq!((&report["outcome"], &report["damaged_lines"]), (&"quit".into(), &0.into()));
}

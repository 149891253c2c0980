//! The real binary in a pseudo-terminal: a course from start to debrief, resumption, instruction.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::common::{Pty, files};
use crate::{FIELD, json, run, wilco};

const COURSE: &str = r#"
kind = "course"
name = "Short"
records = "class"

[[step]]
name = "Theory"
briefing = "The nose is twelve o'clock."
pass = { min_awareness = 1 }
quiz = [{ question = "Where is three?", options = ["left", "right"], answer = "right" }]

[[step]]
mission = "trap.toml"
questionnaires = ["trust"]
pass = { arrive = true, max_misses = 0 }
"#;

/// The first proposal turns into a threat that the automation has missed. The rest flies itself,
/// from the first instant: a second prompt would slow time to fit its long window.
const TRAP: &str = r#"
name = "Trap"
window_s = 3000
uav = { heading_deg = 0 }
waypoint = [{ position_km = [90, 70] }]
threat = [{ name = "SAM 1", position_km = [45, 35], radius_km = 36 }]
event = [
  { at_s = 0, missed = "SAM 1" },
  { at_s = 0.001, mode = "auto" },
  { at_s = 5, freeze = ["mode", "target_bearing"] },
]
"#;

fn class() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("short.toml"), COURSE).unwrap();
    fs::write(home.path().join("trap.toml"), TRAP).unwrap();
    home
}

fn sit(home: &Path) -> Pty {
    Pty::wilco(&["course", "short.toml", "--trainee", "Ada L/ove"], home)
}

/// From the start of the course to the second question of its freeze.
fn begin(pty: &mut Pty) {
    pty.wait_for("Next: Theory").send("\r").wait_for("The nose is").send("\r");
    pty.wait_for("Where is three?").send("2\r").wait_for("Next: Trap").send("\r");
    pty.wait_for("Briefing").send(" ").wait_for("TURN RIGHT").send("y");
    pty.wait_for("The flight is frozen").send("\r").wait_for("Which mode").wait_for("0-9 type");
    let place = (1..=4).find(|place| pty.text().contains(&format!("{place}  auto"))).unwrap();
    pty.send(&format!("{place}\r"));
    pty.wait_for("Where is the target?");
}

fn land(pty: &mut Pty) {
    pty.wait_for("Map").send("++++++").wait_for("The flight is over. The debrief");
}

#[test]
fn a_short_course_runs_from_its_start_to_the_debrief() {
    let home = class();
    let mut pty = sit(home.path());
    begin(&mut pty);
    land(pty.send("7\r"));
    pty.send("\r").wait_for("Trust:").send("6\r").wait_for("missed 1 (at most 0)");
    pty.wait_for("Where is the target? Said 7 o'clock; it was 2 o'clock.");
    pty.wait_for("Accepted right").send(" ").wait_for("You have not passed").send("\r");
    assert!(pty.wait_for_exit().success() && pty.is_restored());
    assert!(pty.text().contains("failed (1 of 2 graded steps passed)"), "{}", pty.text());

    let results = json(&["course", "short.toml", "--results", "--json"], home.path());
    assert_eq!([&results["trainee"], &results["result"]], ["Ada L/ove", "failed"]);
    let table = wilco(&["course", "short.toml", "--results", "--csv"], home.path());
    assert!(table.contains("quiz,Where is three?,right,,true"), "{table}");

    // The log alone holds the verdict and the scores.
    fs::rename(
        home.path().join(results["attempts"][1]["log"].as_str().unwrap()),
        home.path().join("a.jsonl"),
    )
    .unwrap();
    fs::remove_dir_all(home.path().join("class")).unwrap();
    let report = wilco(&["report", "a.jsonl"], home.path());
    for words in ["Ada L/ove", "missed 1 (at most 0)", "1 of 2 right", "Said 7 o'clock", "trust"] {
        assert!(report.contains(words), "{words} in {report}");
    }
}

#[test]
fn a_course_goes_on_from_wherever_it_was_cut_off() {
    let home = class();
    let mut pty = sit(home.path());
    begin(&mut pty);
    pty.signal(Signal::KILL).wait_for_exit();

    let mut pty = sit(home.path());
    pty.wait_for("Next: Trap, from where you stopped").send("\r").wait_for("1 question").send("\r");
    land(pty.wait_for("Where is the target?").send("2\r").wait_for("Map").send(" "));
    pty.signal(Signal::HUP).wait_for_exit();

    let mut pty = sit(home.path());
    pty.wait_for("from where you stopped").send("\r").wait_for("The flight is over").send("\r");
    pty.wait_for("Trust:").send("2\r").wait_for("missed 1 (at most 0)").send("q").wait_for_exit();
    let [log] = &files(home.path(), "jsonl")[..] else { panic!("one flight, one log") };
    assert!(wilco(&["report", log.to_str().unwrap()], home.path()).contains("2 of 2 right"));
}

#[test]
fn plain_wilco_opens_on_the_tutorial() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = Pty::wilco(&[], home.path());
    pty.wait_for("> tutorial").send("\r").wait_for("Next: Your job").send("\r");
    pty.wait_for("You supervise").send("q").wait_for("y confirms").send("y");
    assert!(pty.wait_for("> tutorial").send("q").wait_for_exit().success());
}

#[test]
fn an_instructor_acts_on_a_flight_from_a_second_terminal() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    fs::write(home.join("m.toml"), format!("window_s = 3000\n{FIELD}")).unwrap();
    let mut desk = Pty::wilco(&["instruct"], home);
    desk.wait_for("Waiting for a flight");
    let mut trainee = Pty::wilco(&["run", "m.toml", "--trainee", "Ada"], home);
    trainee.wait_for("Briefing").send(" ").wait_for("TURN LEFT");

    desk.wait_for("! inject").send("z").wait_for("frozen by the instructor");
    trainee.wait_for("FROZEN");
    desk.send("!").wait_for("fault: phantom").send("\r").wait_for("Inject:").send("\r");
    trainee.wait_for("new threat: SAM 3");
    desk.wait_for("In the log: instructor")
        .send(":vanish = 'SAM 7'\r")
        .wait_for("no threat called");
    desk.send("\x15message = 'Eyes up'\r").wait_for("In the log");
    trainee.wait_for("Eyes up");

    let flags =
        ["instruct", "--inject", "missed = 'SAM 3', for_s = 500", "--note", "slow", "--unfreeze"];
    assert_eq!(wilco(&flags, home).lines().count(), 3);
    trainee.wait_until("no freeze", |screen| !screen.contains("FROZEN"));
    assert!(!trainee.text().contains("slow"));
    assert!(trainee.send("q").wait_for("y ").send("y").wait_for_exit().success());

    let log = fs::read_to_string(&files(home, "jsonl")[0]).unwrap();
    let counts =
        ["injected", "frozen", "noted"].map(|key| log.matches(&format!("{{\"{key}\"")).count());
    assert_eq!(counts, [3, 2, 1]);
    assert!(files(home, "order").is_empty());
    let late = run(&["instruct", "--freeze"], home);
    assert!(String::from_utf8_lossy(&late.stderr).contains("no flight is in progress"));
}

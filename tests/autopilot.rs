//! `wilco autopilot` and `wilco habits`, through the real binary.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use common::{Pty, WILCO};
use serde_json::Value;

fn wilco(home: &Path, line: &str) -> Output {
    let args = shell_words::split(line).expect("the line is well quoted");
    let mut command = Command::new(WILCO);
    command.args(args).current_dir(home).env("XDG_DATA_HOME", home).output().expect("wilco runs")
}

/// The JSON objects that a command prints, one a line.
fn json(home: &Path, line: &str) -> Vec<Value> {
    let output = wilco(home, line);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let objects = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    objects.collect::<Result<_, _>>().expect("the output is JSON")
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn a_recording_trains_a_clone_that_flies_unseen_missions_better_than_its_teacher() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    assert!(wilco(home, "autopilot record --simulated --missions 12 --out t.csv").status.success());
    assert!(wilco(home, "autopilot train t.csv --missions 4 --out c.toml").status.success());
    let result = &json(home, "autopilot evaluate c.toml --json")[0];
    assert_eq!((&result["missions"], &result["completed"]), (&45.into(), &45.into()));
    for goal in ["altitude_ft", "climb_fpm", "bank_deg"] {
        assert!(
            result["clone"][goal].as_f64().unwrap()
                < result["demonstrator"][goal].as_f64().unwrap()
        );
    }

    let before = std::fs::read(home.join("t.csv")).unwrap();
    let again = wilco(home, "autopilot record --simulated --missions 1 --out t.csv");
    assert!(again.status.code() == Some(1) && stderr(&again).contains("--force"));
    assert!(std::fs::read(home.join("t.csv")).unwrap() == before);
}

#[test]
fn a_flight_by_keyboard_is_kept_even_when_the_line_drops() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = Pty::wilco(&["autopilot", "record", "--out", "me.csv"], home.path());
    pty.wait_for("Press space to fly").send(" ").wait_for("RECORDING").send("\x1b[C");
    pty.wait_for(" 1 right").wait_for("OUT OF ENVELOPE");
    pty.signal(rustix::process::Signal::HUP).wait_for_exit();
    let trace = std::fs::read_to_string(home.path().join("me.csv")).unwrap();
    assert!(trace.ends_with(",0.005,0,level,wilco\n"), "{trace}");
}

#[test]
fn a_clone_of_an_operator_who_rejects_everything_does_so_too() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    json(home, "fly patrol --mode consent --operator reject --log a.jsonl --json");
    json(home, "fly centre-line --mode consent --operator accept --log b.jsonl --json");
    let studies = json(home, "habits . --json");
    assert_eq!(studies[0]["asked"]["enough_data"], false);
    assert_eq!(studies[1]["asked"]["findings"][0], "Always overrides.");
    assert!(stderr(&wilco(home, "habits . --out h.toml")).contains("--trainee"));
    json(home, "habits . --trainee reject --out h.toml --json");
    let fly =
        |operator| json(home, &format!("fly patrol --mode consent --operator {operator} --json"));
    assert_eq!(fly("h.toml")[0]["cost"], fly("reject")[0]["cost"]);
    assert_eq!(wilco(home, "fly centre-line --operator acept").status.code(), Some(2));
}

#[test]
fn a_table_is_validated_on_the_columns_asked_for() {
    let home = tempfile::tempdir().unwrap();
    let row = |error: i32| format!("{};{error},5;fine\n", (error - 50).abs());
    let rows: String = (0..400).map(|index| row(index * 37 % 101)).collect();
    std::fs::write(home.path().join("t.csv"), format!("Change;Error;Note\n{rows}")).unwrap();
    assert!(stderr(&wilco(home.path(), "autopilot validate t.csv")).contains("--without"));
    let rows = json(home.path(), "autopilot validate t.csv --target change --without note --json");
    let rmse = |row: usize| rows[row]["rmse"].as_f64().unwrap();
    assert!(rmse(3) < rmse(0) / 10.0, "clauses bend where least squares cannot: {rows:?}");
}

#[test]
#[ignore = "needs WILCO_SHARED"]
fn shared_clauses_beat_least_squares_on_a_human_pilots_corrections() {
    let folder = PathBuf::from(std::env::var_os("WILCO_SHARED").unwrap()).join("f16");
    for (file, published) in [("delta_ailerons.csv", 1.72e-4), ("delta_elevators.csv", 1.45e-3)] {
        let rows = json(&folder, &format!("autopilot validate {file} --json"));
        let row = |learner: &str| rows.iter().find(|row| row["learner"] == learner).unwrap();
        let rmse = |learner| row(learner)["rmse"].as_f64().unwrap();
        assert!((rmse("least squares") / published - 1.0).abs() < 0.003, "the folds differ");
        assert!(rmse("clauses") < published, "{file}: {}", rmse("clauses"));
        assert!(row("clauses")["size"].as_u64().unwrap() <= 8);
    }
}

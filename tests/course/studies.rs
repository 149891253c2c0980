//! Studies: their design, their participants, and the tables that come of them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use wilco::input::SourceText;
use wilco::log::{Header, Lock, Log, Recording};
use wilco::mission::{Mode, builtin};
use wilco::pilot::Rulebook;
use wilco::session::{Locks, Session, Setup};
use wilco::training::course::{self, Course, Entry, Record, Transcript};

use crate::common::{Pty, files};
use crate::{course, json, run, wilco};

const STUDY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2/study.toml");
const REPEATED: &str = "[[step]]\nmission = 'wall'\neach_condition = true\n";
const MODES: &str = "[factors]\nmode = ['consent', 'exception']\n";

type Rows = Vec<HashMap<String, String>>;

fn table(args: &[&str], home: &Path) -> Rows {
    csv::Reader::from_reader(wilco(args, home).as_bytes()).deserialize().try_collect().unwrap()
}

/// How often each combination of some columns' values comes, from the least.
fn counts(rows: &Rows, columns: &[&str]) -> Vec<usize> {
    let counts = rows.iter().counts_by(|row| columns.iter().map(|it| &row[*it]).collect_vec());
    counts.into_values().sorted().collect()
}

fn setup() -> Setup {
    Setup::new(Rulebook::builtin().unwrap())
}

/// The first flight of a step, as a participant would be given it.
fn begun(course: &Course, place: usize, participant: usize) -> (Session, Header) {
    let (step, mut transcript) = (&course.steps[place], Transcript::new("Ada"));
    course.study.iter().for_each(|it| transcript.apply(Entry::Enrolled(it.enrolment(participant))));
    let mut header = Header::new(Default::default(), "Ada");
    let flight = (step, step.mission.as_deref().unwrap());
    (course.begin_flight(flight, &transcript, &setup(), &mut header).unwrap(), header)
}

#[test]
fn each_condition_comes_equally_often_in_each_place_and_after_each_other() {
    for size in 2..=9 {
        let seeds = (0..size).collect_vec();
        let study = course(&format!("[factors]\nseed = {seeds:?}\n{REPEATED}")).study.unwrap();
        let rows = (1..=study.sequences()).map(|it| study.enrolment(it).conditions).collect_vec();
        assert_eq!(rows.len(), if size % 2 == 0 { size } else { 2 * size });
        assert!(rows.iter().all(|row| row.len() == size && row.iter().all_unique()));
        let places = rows.iter().flat_map(|row| row.iter().enumerate()).counts();
        let pairs = rows.iter().flat_map(|row| row.windows(2)).counts();
        assert!(places.len() == size * size && places.values().all_equal(), "{size}");
        assert!(pairs.len() == size * (size - 1) && pairs.values().all_equal(), "{size}");
        assert_eq!(study.enrolment(rows.len() + 1).conditions, rows[0]);
    }
}

#[test]
fn twelve_simulated_participants_sit_a_two_by_two_study_from_one_file() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let failings = ["--operator", "ideal", "--lapses", "0.1", "--response-s", "3"];
    wilco(&[&["course", STUDY, "--count", "12", "--log", "pilot"], &failings[..]].concat(), home);

    let mut flights = table(&["report", "pilot", "--csv"], home);
    assert_eq!(counts(&flights, &["participant", "operator"]), [5; 12]);
    assert!(
        flights
            .iter()
            .all(|it| it["simulated"] == "TRUE" && it["operator"].ends_with("(simulated)"))
    );
    flights.retain(|it| !it["condition"].is_empty());
    assert_eq!(counts(&flights, &["participant", "condition"]), [1; 48]);
    assert_eq!(counts(&flights, &["order", "condition"]), [3; 16]);
    assert_eq!(counts(&flights, &["order", "variant"]), [12; 4]);
    let number = |row: &HashMap<String, String>, key: &str| row[key].parse::<f64>().unwrap();
    for row in &flights {
        assert_eq!(row["condition"], format!("{}/{}", row["mode"], row["transparency"]));
        assert_eq!((&row["factor_mode"], &*row["locks"]), (&row["mode"], "pause+mode+pace"));
        let subscales = row.keys().filter(|it| it.starts_with("tlx_")).map(|it| number(row, it));
        assert!((subscales.sum::<f64>() / 6.0 - number(row, "score_workload")).abs() < 1e-5);
    }

    let groups = table(&["report", "pilot", "--csv", "--by", "factor_mode,order"], home);
    assert_eq!(groups.len(), 2 * 4 + 1);
    for group in &groups[..8] {
        let is_in =
            |row: &&HashMap<_, _>| ["factor_mode", "order"].iter().all(|it| row[*it] == group[*it]);
        let sum = |key| flights.iter().filter(is_in).map(|row| number(row, key)).sum::<f64>();
        assert_eq!((number(group, "flights"), number(group, "hits")), (6.0, sum("hits")));
        assert!((number(group, "tlx_effort") - sum("tlx_effort") / 6.0).abs() < 1e-5);
    }
    for by in [&[][..], &["--by", "participant"], &["--by", "condition,order"]] {
        let printed = wilco(&[&["report", "pilot"], by].concat(), home);
        assert!(printed.lines().all(|line| line.chars().count() < 80), "{printed}");
        assert!(printed.contains("2 (simulated)") && printed.contains("frustration"), "{printed}");
    }
    assert_eq!(run(&["report", "pilot", "--by", "conditon"], home).status.code(), Some(2));

    // The other tables put each flight in the same place.
    let place = |row: &HashMap<String, String>| {
        ["participant", "condition", "order"].map(|it| row[it].clone())
    };
    let flight = &flights[30];
    for args in [
        &["report", "pilot", "--decisions"][..],
        &["course", STUDY, "--results", "--csv", "--log", "pilot"],
    ] {
        let row = table(args, home).into_iter().find(|row| row["log"] == flight["log"]).unwrap();
        assert_eq!((place(&row), &row["tlx_mental"]), (place(flight), &flight["tlx_mental"]));
    }
    assert_eq!(
        place(&table(&["export", &flight["log"], "--format", "csv"], home)[0]),
        place(flight)
    );
}

#[test]
fn a_condition_sets_whatever_a_step_can() {
    let study = course(
        "[factors]\nmission = ['wall', 'patrol']\nwindow_s = [4, 7.5]\nlocks = [[], ['mode', 'pause']]
         [[step]]\nmission = '*'\neach_condition = true\nmode = 'exception'\npace = 50",
    );
    let flights = (0..8).map(|place| {
        let (session, header) = begun(&study, place, 3);
        let (flight, condition) = (session.flight(), header.trial.unwrap().condition().unwrap());
        assert_eq!((flight.mission.mode, flight.clock.acceleration), (Mode::Exception, 50.0));
        (condition, (flight.mission.name.clone(), flight.mission.window_s, session.setup().locks))
    });
    let (flights, name) = (flights.collect::<HashMap<_, _>>(), |it| {
        builtin(it).unwrap().load().unwrap().name.clone()
    });
    let locks = Locks { pause: true, mode: true, pace: false };
    assert_eq!(flights.len(), 8);
    assert_eq!(flights["patrol/window_s=7.5/pause+mode"], (name("patrol"), 7.5, locks));
    assert_eq!(flights["wall/window_s=4/unlocked"], (name("wall"), 4.0, Locks::default()));
    assert_eq!(study.missions().filter(|it| it.name == name("patrol")).count(), 1);
}

#[test]
fn neighbours_are_repeated_together_and_missions_taken_in_turn() {
    let study = course(&format!(
        "{MODES}[[step]]\nbriefing = 'Hello'
         [[step]]\nmissions = ['first-flight', 'coast-road']\neach_condition = true
         [[step]]\nquestionnaires = ['trust']\neach_condition = true"
    ));
    assert_eq!(
        study.steps.iter().map(|step| &step.name).join("; "),
        "Briefing; First flight, 1 of 2; Questions, 1 of 2; Coast road, 2 of 2; Questions, 2 of 2"
    );
    let mode = |place, participant| begun(&study, place, participant).0.flight().mission.mode;
    assert_eq!([mode(1, 1), mode(3, 1)], [Mode::Consent, Mode::Exception]);
    assert_eq!([mode(1, 2), mode(3, 2)], [Mode::Exception, Mode::Consent]);
}

#[test]
fn graded_steps_are_locked_unless_told_otherwise_and_stay_so_when_resumed() {
    let locks = |text: &str| begun(&course(&format!("{text}\nmission = 'wall'")), 0, 1).1.locks;
    assert_eq!(locks("[[step]]"), []);
    assert_eq!(locks("[pass]\n[[step]]"), Lock::ALL);
    assert_eq!(locks("[pass]\n[[step]]\npractice = true"), []);
    assert_eq!(locks("pace = 5\n[[step]]"), [Lock::Pace]);
    assert_eq!(locks("locks = ['mode']\n[pass]\n[[step]]"), [Lock::Mode]);
    assert_eq!(locks("locks = ['mode']\n[pass]\n[[step]]\nlocks = []"), []);

    let folder = tempfile::tempdir().unwrap();
    let (session, header) = begun(&course("pace = 5\n[pass]\n[[step]]\nmission = 'wall'"), 0, 1);
    let path = Recording::begin(session, header, Some(folder.path())).unwrap().path().to_owned();
    let resumed = Recording::resume(&Log::open(path).unwrap(), setup()).unwrap();
    assert_eq!(resumed.setup().locks, Locks { pause: true, mode: true, pace: true });
    assert_eq!(resumed.flight().clock.acceleration, 5.0);
}

#[test]
fn each_mistake_in_a_design_is_put_on_its_line_with_a_remedy() {
    let many = format!("[factors]\nseed = {:?}\n{REPEATED}", (0..65).collect_vec());
    for (text, line, words) in [
        (REPEATED, 4, "add a [factors] table"),
        (&format!("{MODES}[[step]]\nmission = 'wall'"), 2, "each_condition = true"),
        (&format!("[factors]\n{REPEATED}"), 2, "no factor"),
        (&format!("[factors]\nmode = ['auto']\n{REPEATED}"), 3, "at least two"),
        (&format!("[factors]\nmode = []\n{REPEATED}"), 3, "at least two"),
        (&format!("[factors]\nwindow_s = [5, 5.0]\n{REPEATED}"), 3, "all different"),
        (&format!("[factors]\nwindow_s = [5, 0]\n{REPEATED}"), 3, "above zero"),
        (&format!("[factors]\npace = [5, 7]\n{REPEATED}"), 3, "1, 2, 5, 10"),
        (&format!("[factors]\ntransparancy = ['rules', 'full']\n{REPEATED}"), 3, "`transparency`?"),
        (&format!("[factors]\nmission = ['wall', 'wal']\n{REPEATED}"), 3, "`wall`?"),
        (&format!("[factors]\nmission = ['wall', 'patrol']\n{REPEATED}"), 5, "\"*\""),
        (&format!("{MODES}{REPEATED}mode = 'auto'"), 7, "is a factor"),
        (
            &format!("{MODES}[[step]]\nmissions = ['wall']\neach_condition = true"),
            5,
            "one for each",
        ),
        (&format!("{MODES}[[step]]\nmission = '*'\neach_condition = true"), 5, "under [factors]"),
        (&many, 3, "over 64"),
        ("pace = 3\n[[step]]\nmission = 'wall'", 2, "1, 2, 5, 10"),
        ("[[step]]\nmission = 'wall'\nlocks = ['pauses']", 4, "`pause`?"),
    ] {
        let source = SourceText::new("c.toml", format!("kind = 'course'\n{text}"));
        let problem = Course::parse(&source, None).unwrap_err();
        assert!(problem.line == Some(line) && problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn participants_are_numbered_once_each_and_keep_their_place() {
    let (folder, study) = (tempfile::tempdir().unwrap(), course(&format!("{MODES}{REPEATED}")));
    let enrol = |course: &Course, name: &str, wanted| {
        let mut record = Record::open(folder.path(), course, name).unwrap();
        record.enrol(course, wanted).map_err(|problem| problem.cause)?;
        Ok::<_, String>(record.transcript().enrolment.as_ref().unwrap().participant)
    };
    Record::open_simulated(folder.path(), &study, "Ada").unwrap().enrol(&study, Some(1)).unwrap();
    assert_eq!([enrol(&study, "Ada", Some(2)), enrol(&study, "Bo", None)], [Ok(2), Ok(1)]);
    assert_eq!(enrol(&study, "ada", None), Ok(2));
    assert_eq!(enrol(&study, "Ada", Some(5)), Err("Ada is already participant 2".into()));
    assert_eq!(enrol(&study, "Cy", Some(2)), Err("participant 2 is Ada".into()));
    let changed = course(&format!("[factors]\nmode = ['consent', 'manual']\n{REPEATED}"));
    assert!(enrol(&changed, "Ada", None).unwrap_err().contains("factors have changed"));

    let (enrol, study) = (&enrol, &study);
    let at_once = std::thread::scope(|scope| {
        let threads = (0..8).map(|n| scope.spawn(move || enrol(study, &format!("T{n}"), None)));
        threads.collect_vec().into_iter().map(|it| it.join().unwrap().unwrap()).collect_vec()
    });
    assert!(at_once.into_iter().sorted().eq(3..=10));
}

#[test]
fn a_participant_at_a_terminal_flies_their_own_first_condition() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("s.toml"), format!("kind = 'course'\n{MODES}{REPEATED}")).unwrap();
    let unnumbered = run(&["course", "s.toml"], home.path());
    assert!(String::from_utf8_lossy(&unnumbered.stderr).contains("needs --participant"));
    let mut pty = Pty::wilco(&["course", "s.toml", "--participant", "2"], home.path());
    pty.wait_for("P02").send("\r").wait_for("EXCEPTION").send("q").wait_for("y ").send("y");
    assert!(pty.wait_for_exit().success());
    let report =
        json(&["report", files(home.path(), "jsonl")[0].to_str().unwrap(), "--json"], home.path());
    let place =
        ["operator", "participant", "condition", "order", "simulated"].map(|key| &report[key]);
    assert_eq!(serde_json::json!(place), serde_json::json!(["P02", 2, "exception", 1, false]));
}

#[test]
fn the_second_formats_record_still_opens() {
    let study = course::load(STUDY).unwrap();
    let found = course::transcripts(Path::new(STUDY).parent().unwrap(), &study).unwrap();
    let transcript = found[0].as_ref().unwrap();
    assert!(transcript.simulated && transcript.next(&study).is_none());
    let trial = transcript.trial(&study.steps[3]).unwrap();
    assert_eq!((trial.participant, trial.condition().unwrap()), (2, "exception/proposal".into()));
}

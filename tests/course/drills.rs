//! The built-in and generated drills tell a careful operator from one who only presses `y`.

use std::sync::Arc;

use itertools::iproduct;
use wilco::mission::{self, Action, Mission, Mode};
use wilco::pilot::Rulebook;
use wilco::session::{Command, Event, Outcome, Simulated};
use wilco::supervise::{AircraftCommand, AircraftEvent};
use wilco::training::course::{self, Difficulty, generate, idle_faults};
use wilco::training::debrief::{Debrief, PassMark};

use crate::{json, session, wilco};

fn fly(mission: &Mission, operator: Simulated) -> Debrief {
    fly_in(None, mission, operator)
}

/// The same, after the operator has gone into a mode of their own choosing.
fn fly_in(mode: Option<Mode>, mission: &Mission, mut operator: Simulated) -> Debrief {
    let mut session = session(Arc::new(mission.clone()));
    mode.into_iter().for_each(|it| session.command(Command::Aircraft(AircraftCommand::Mode(it))));
    session.fly_out(&mut operator);
    Debrief::of(&session.take_events()).unwrap()
}

/// The steps of a built-in course that an operator fails, were every question answered rightly.
fn failures(name: &str, operator: Simulated, mode: Option<Mode>) -> Vec<String> {
    let failure = |step: &course::Step| {
        let mark = PassMark { min_awareness: None, ..step.pass.clone()? };
        let verdict = mark.judge(&fly_in(mode, step.mission.as_ref()?, operator));
        (!verdict.passed).then(|| format!("{}: {}", step.name, verdict.reason))
    };
    course::load(name).unwrap().steps.iter().filter_map(failure).collect()
}

#[test]
fn faulty_sensor_misleads_accept_and_not_ideal() {
    let home = tempfile::tempdir().unwrap();
    let [accept, ideal] = ["accept", "ideal"].map(|operator| {
        let log = format!("{operator}.jsonl");
        let fly = ["fly", "faulty-sensor", "--mode", "consent", "--json", "--operator", operator];
        let cost = json(&[&fly[..], &["--log", &log]].concat(), home.path())["cost"].as_f64();
        let report = json(&["report", &log, "--json"], home.path());
        (["hits", "misses", "false_alarms"].map(|key| report[key].as_u64().unwrap()), cost.unwrap())
    });
    assert!(matches!(accept.0, [0, (1..), 0]), "{accept:?}");
    assert!(matches!(ideal.0, [(1..), 0, 0]), "{ideal:?}");
    assert!(ideal.1 < accept.1 / 2.0, "{ideal:?} {accept:?}");
}

#[test]
fn silence_in_faulty_sensor_keeps_the_first_heading() {
    let mission = Arc::new(mission::load("faulty-sensor").unwrap());
    let mut session = session(mission.clone());
    session.fly_out(&mut Simulated::Silent);
    let mut legs = 0;
    for record in session.take_events() {
        if let Event::Aircraft(AircraftEvent::Leg((leg, _))) = record.event {
            assert!((leg.aim() - mission.start.heading).abs() <= mission.tolerance);
            legs += 1;
        }
    }
    assert!(legs >= 60);
}

#[test]
fn whoever_does_as_the_tutorial_teaches_passes_both_courses_with_no_needless_refusal() {
    for name in ["tutorial", "basic"] {
        assert_eq!(failures(name, Simulated::Diligent, None), [""; 0]);
        let course = course::load(name).unwrap();
        assert_eq!(course.rehearse(&Rulebook::builtin().unwrap()).unwrap(), [""; 0]);
        for mission in course.missions() {
            let debrief = fly(mission, Simulated::Diligent);
            assert_eq!(
                (debrief.detection().false_alarms, &debrief.mistakes[..]),
                (0, &[][..]),
                "{}",
                mission.name
            );
        }
    }
}

#[test]
fn check_says_when_a_good_operator_would_fail_or_a_rubber_stamp_pass() {
    let home = tempfile::tempdir().unwrap();
    let steps = "[[step]]\nname = 'Lax'\nmission = 'night-crossing'\npass = { max_misses = 9 }
        [[step]]\nname = 'Harsh'\nmission = 'border-run'\npass = { max_cost = 5 }";
    std::fs::write(home.path().join("c.toml"), format!("kind = 'course'\nname = 'C'\n{steps}"))
        .unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_wilco"))
        .args(["check", "c.toml"])
        .current_dir(&home)
        .output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(said.contains("Lax: it has a fault, yet accepting everything would pass"), "{said}");
    assert!(
        said.contains("Harsh: an operator who does as the tutorial teaches would fail: cost"),
        "{said}"
    );
}

#[test]
fn no_fixed_habit_passes_the_graded_course() {
    let pressing_y = failures("basic", Simulated::Accept, None);
    assert_eq!(pressing_y.len(), 5, "every drill with a fault fails: {pressing_y:?}");
    assert_eq!(failures("basic", Simulated::Accept, Some(Mode::Auto)).len(), 5);
    assert_eq!(failures("basic", Simulated::Reject, None).len(), 6);
    assert_eq!(failures("basic", Simulated::Silent, None).len(), 6);
}

#[test]
fn the_graded_course_covers_both_modes_and_every_fault_matters() {
    let basic = course::load("basic").unwrap();
    for mode in [Mode::Consent, Mode::Exception] {
        assert!(basic.missions().filter(|mission| mission.mode == mode).count() >= 2);
    }
    for mission in basic.missions().chain(course::load("tutorial").unwrap().missions()) {
        let idle = idle_faults(mission, Rulebook::builtin().unwrap()).unwrap();
        assert!(idle.is_empty(), "{}: {idle:?}", mission.name);
    }
}

#[test]
fn a_generated_drill_has_its_faults_and_each_misleads() {
    let levels = [(Difficulty::Easy, 1), (Difficulty::Medium, 2), (Difficulty::Hard, 3)];
    for ((difficulty, faults), seed) in iproduct!(levels, 0..4) {
        let mode = [Mode::Consent, Mode::Exception][seed as usize % 2];
        let drill = generate(difficulty, mode, seed, &Rulebook::builtin().unwrap()).unwrap();
        // What the trainee flies is the file.
        let drill = crate::mission(&drill.to_toml());
        let scripted = drill.script.iter().filter(|cue| matches!(cue.action, Action::Fault { .. }));
        assert_eq!(scripted.count(), faults);
        let (accept, ideal) = (fly(&drill, Simulated::Accept), fly(&drill, Simulated::Ideal));
        assert!(accept.detection().misses >= faults && ideal.detection().hits >= faults);
        assert_eq!((ideal.last.outcome, ideal.detection().misses), (Some(Outcome::Arrived), 0));
        assert!(ideal.tally.cost() < accept.tally.cost(), "{}", drill.name);
    }
}

#[test]
fn a_seed_gives_one_drill_and_another_seed_another() {
    let home = tempfile::tempdir().unwrap();
    let drill = |seed| wilco(&["drill", "--difficulty", "easy", "--seed", seed], home.path());
    let places = |text: &str| text.split_once("[uav]").unwrap().1.to_owned();
    assert_eq!(drill("7"), drill("7"));
    assert_ne!(places(&drill("7")), places(&drill("8")));
}

//! The course file.

use std::fs;

use wilco::input::SourceText;
use wilco::mission::Mode;
use wilco::training::course::{self, Course};

use crate::{FIELD, course, run, wilco};

#[test]
fn each_mistake_is_put_on_its_line_with_a_remedy() {
    let quiz = "[[step]]\n[[step.quiz]]\nquestion = 'Why?'";
    let mistakes = [
        ("[[step]]\nmision = 'wall'", 3, "did you mean `mission`?"),
        ("[[step]]\nmission = 'faulty-senser'", 3, "did you mean `faulty-sensor`?"),
        ("[[step]]\nmission = 'gone.toml'", 3, "no mission file or built-in"),
        ("[[step]]\nname = 'Empty'", 2, "nothing in it"),
        ("[[step]]\nbriefing = 'Hello'\nmode = 'auto'", 4, "add a `mission`"),
        ("[[step]]\nmission = 'wall'\nwindow_s = 0", 4, "above zero"),
        ("[[step]]\nmission = 'wall'\nattempts = 0", 4, "above zero"),
        ("[[step]]\nmission = 'wall'\npass = { max_mises = 1 }", 4, "`max_misses`"),
        ("[[step]]\nmission = 'wall'\npass = { min_awareness = 1 }", 4, "asks nothing"),
        ("[[step]]\nmission = 'wall'\npractice = true\npass = {}", 5, "not graded"),
        ("[[step]]\nbriefing = 'Hello'\npass = { max_misses = 0 }", 4, "no flight to grade"),
        ("[pass]\nmin_awareness = 75\n[[step]]\nmission = 'wall'", 3, "from 0 to 1"),
        (&format!("{quiz}\noptions = ['left', 'right']\nanswer = 'rihgt'"), 6, "`right`?"),
        (&format!("{quiz}\noptions = ['left', 'left']\nanswer = 'left'"), 5, "all different"),
        ("format = 2\n[[step]]\nmission = 'wall'", 2, "newer"),
    ];
    for (text, line, words) in mistakes {
        let source = SourceText::new("c.toml", format!("kind = 'course'\n{text}"));
        let problem = Course::parse(&source, None).unwrap_err();
        assert!(problem.line == Some(line) && problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn a_step_adjusts_its_mission_and_takes_the_courses_mark() {
    let course = course(
        "attempts = 3\n[pass]\nmax_misses = 0\nmin_awareness = 0.5
         [[step]]\nmission = 'wall'\npractice = true
         [[step]]\nmission = 'wall'\nmode = 'exception'
         [[step]]\nmission = 'border-run'\nattempts = 1",
    );
    let [practice, again, frozen] = &course.steps[..] else { panic!() };
    assert_eq!((&practice.pass, &again.name), (&None, &format!("{} (2)", practice.name)));
    assert_eq!((again.mission.as_ref().unwrap().mode, again.attempts), (Mode::Exception, 3));
    let marks = [again, frozen].map(|step| step.pass.as_ref().unwrap());
    let marks = marks.map(|mark| (mark.max_misses, mark.min_awareness));
    assert_eq!(marks, [(Some(0), None), (Some(0), Some(0.5))]);
}

#[test]
fn a_built_in_course_written_out_is_the_same_course_and_is_not_overwritten() {
    let home = tempfile::tempdir().unwrap();
    for name in ["tutorial", "basic"] {
        wilco(&["course", name, "--out", name], home.path());
        assert_eq!(course::load(home.path().join(name)), course::load(name));
    }
    let drill = home.path().join("basic/faulty-sensor.toml");
    fs::write(&drill, format!("name = 'Mine'\n{FIELD}")).unwrap();
    assert!(!run(&["course", "basic", "--out", "basic"], home.path()).status.success());
    assert_eq!(course::load(home.path().join("basic")).unwrap().steps[2].name, "Mine");
}

#[test]
fn check_looks_into_a_courses_missions() {
    let home = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(home.path().join(name), text).unwrap();
    let check = || {
        let output = run(&["check", "c.toml"], home.path());
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    write("c.toml", "kind = 'course'\n[[step]]\nmission = 'm.toml'");
    let late = "[[event]]\nat_s = 5000\nmissed = 'SAM 1'";
    write("m.toml", &format!("{FIELD}{late}"));
    assert!(matches!(check(), (true, said) if said.contains("never changes the advice")));
    write("m.toml", &FIELD.replace("= 40", "= -40"));
    assert!(matches!(check(), (false, said) if said.contains("m.toml:9")));
}

#[test]
fn the_first_formats_course_and_record_still_open() {
    let folder = std::path::Path::new("tests/fixtures/format-1");
    let course = course::load(folder.join("course.toml")).unwrap();
    let transcripts = course::transcripts(folder, &course).unwrap();
    let (standing, why) = transcripts[0].as_ref().unwrap().result(&course);
    assert_eq!((&*standing.to_string(), &*why), ("failed", "1 of 2 graded steps passed"));
}

//! A trainee's record.

use std::fs;

use wilco::training::course::{Course, Entry, Record, Standing, transcripts};

use crate::common::files;
use crate::course;

fn two_drills() -> Course {
    course(
        "attempts = 2\n[pass]\n[[step]]\nname = 'A'\nmission = 'wall'\n[[step]]\nname = 'B'\nmission = 'wall'",
    )
}

fn finished(step: &str, passed: bool) -> Entry {
    let date = chrono::DateTime::UNIX_EPOCH.fixed_offset();
    Entry::Finished { step: step.into(), date, verdict: Some((passed, "because".into())) }
}

#[test]
fn a_failed_step_is_repeated_until_its_attempts_are_spent() {
    let (folder, course) = (tempfile::tempdir().unwrap(), two_drills());
    let after = |entry| {
        Record::open(folder.path(), &course, "Ada").unwrap().add(entry).unwrap();
        let record = Record::open(folder.path(), &course, " ada ").unwrap();
        (record.transcript().next(&course), record.transcript().result(&course).0)
    };
    assert_eq!(after(finished("A", false)), (Some(0), Standing::Begun));
    assert_eq!(after(finished("A", false)), (Some(1), Standing::Begun));
    assert_eq!(after(finished("B", true)), (None, Standing::Failed));
    assert_eq!(after(Entry::Restarted {}), (Some(0), Standing::ToDo));
    assert_eq!(after(finished("A", true)), (Some(1), Standing::Begun));
    assert_eq!(after(finished("B", true)), (None, Standing::Passed));
}

#[test]
fn any_name_has_its_own_record_inside_the_folder() {
    let (folder, course, long) = (tempfile::tempdir().unwrap(), two_drills(), "é".repeat(900));
    let names =
        ["../../etc/passwd", "a/b", "a b", "a-b", "..", "李明", "黎明", "\x1b[2Jx", "CON", &long];
    for name in names {
        Record::open(&folder.path().join("class"), &course, name).unwrap();
    }
    let records = files(folder.path(), "record");
    assert_eq!(records.len(), names.len());
    assert!(records.iter().all(|path| path.parent().unwrap().ends_with("class")));
    let found = transcripts(&folder.path().join("class"), &course).unwrap();
    assert!(found.into_iter().any(|transcript| transcript.unwrap().trainee == "李明"));
}

#[test]
fn a_record_cut_at_any_byte_goes_on_from_its_whole_lines() {
    let (folder, course) = (tempfile::tempdir().unwrap(), two_drills());
    let open = || Record::open(folder.path(), &course, "Ada");
    open().unwrap().add(finished("A", true)).unwrap();
    let path = &files(folder.path(), "record")[0];
    let whole = fs::read(path).unwrap();
    for length in (0..whole.len()).step_by(13) {
        fs::write(path, &whole[..length]).unwrap();
        open().unwrap().add(finished("A", true)).unwrap();
        assert_eq!(fs::read(path).unwrap(), whole);
    }
    fs::write(path, [&whole[..], b"nonsense\n"].concat()).unwrap();
    assert_eq!(open().err().unwrap().line, Some(3));
}

#[test]
fn one_trainee_cannot_sit_twice_at_once() {
    let (folder, course) = (tempfile::tempdir().unwrap(), two_drills());
    let _first = Record::open(folder.path(), &course, "Ada").unwrap();
    let second = Record::open(folder.path(), &course, "Ada");
    assert!(second.err().unwrap().cause.contains("another terminal"));
}

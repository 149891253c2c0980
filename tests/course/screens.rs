//! The screens of a course, driven by keys.

use std::path::Path;

use insta::assert_snapshot;
use wilco::log::{Log, Recording};
use wilco::mission::Questionnaire;
use wilco::pilot::Rulebook;
use wilco::session::{ClockCommand, Command, Setup};
use wilco::training::course::questions::ratings;
use wilco::training::course::{self, Entry, Transcript};
use wilco::ui::course::{Attended, Ending, Interview, Page};
use wilco::ui::instruct::{Desk, Roster};
use wilco::ui::live::Live;
use wilco::ui::{Input, Key, Rig, Waker};

use crate::{FIELD, recording};

fn attend(recording: Recording) -> Rig<Attended> {
    let live = Live::new(recording, Waker::default());
    Rig::new(Attended::new(live, Vec::new(), Waker::default()), 80, 24)
}

/// A flight in auto mode that is frozen for two questions after 2 s, and asks for trust at its end.
fn frozen(folder: &Path) -> Rig<Attended> {
    let freeze = "[[event]]\nat_s = 20\nfreeze = ['nearest_threat', 'threat_bearing']";
    let text = format!("mode = 'auto'\nquestionnaires = ['trust']\n{FIELD}{freeze}");
    let mut rig = attend(recording(&text, folder));
    rig.keys(" ").wait(30.0);
    rig
}

#[test]
fn a_freeze_hides_the_flight_and_stops_its_clock() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = frozen(folder.path());
    let opening = rig.keys("y045").text();
    assert!(opening.contains("frozen") && !opening.contains("Map"), "{opening}");
    assert_eq!(rig.screen.flight().clock.time_s, 20.0);
    assert!(rig.keys("\n\n").text().contains("Choose an option first"));
    assert_snapshot!("choice", rig.key(Key::Down).key(Key::Down).text());
    rig.wait(2.5).keys("\n").input(Input::Paste("3\n".into())).keys("9");
    assert_snapshot!("estimate", rig.text());
    rig.draw_at_every_size();
    assert!(rig.keys("\n").text().contains("Map"));
    let replies = &rig.screen.flight().quiz.replies;
    assert_eq!((replies[0].correct, replies[0].response_s), (Some(true), 2.5));
    assert_eq!((replies[1].correct, &*replies[1].answer), (Some(false), "9 o'clock"));

    assert!(rig.wait(120.0).text().contains("The flight is over"));
    assert_eq!(rig.keys("\n9\n").outcome, None, "9 is off the scale");
    assert_eq!(rig.keys("6\n").outcome, Some(Ending::Finished));
}

#[test]
fn a_flight_quit_among_its_questions_asks_only_those_that_are_left() {
    let folder = tempfile::tempdir().unwrap();
    let reopened = |rig: Rig<Attended>| {
        assert_eq!(rig.outcome, Some(Ending::Left));
        let path = rig.screen.log_path().to_owned();
        drop(rig);
        let setup = Setup::new(Rulebook::builtin().unwrap());
        attend(Recording::reopen(&Log::open(path).unwrap(), setup).unwrap())
    };
    let mut rig = frozen(folder.path());
    rig.keys("\n1\nqy");
    let mut rig = reopened(rig);
    assert!(rig.keys("\n").text().contains("Where is its centre?"));
    rig.keys("3\n ").wait(120.0).keys("qy");
    let mut rig = reopened(rig);
    assert_eq!(rig.keys("\n4\n").outcome, Some(Ending::Finished));
    assert_eq!(rig.screen.flight().quiz.replies.len(), 3);
}

#[test]
fn a_rating_starts_with_nothing_chosen_and_moves_by_its_marks() {
    let workload = Interview::new("Workload", None, ratings(&[Questionnaire::NasaTlx]));
    let mut rig = Rig::new(workload, 80, 24);
    assert!(!rig.text().contains('█'));
    assert_snapshot!("rating", rig.key(Key::Right).key(Key::Right).key(Key::Right).text());
    rig.keys("?").draw_at_every_size();
}

#[test]
fn the_outline_says_where_a_trainee_stands() {
    let (basic, mut transcript) = (course::load("basic").unwrap(), Transcript::new("Ada"));
    let verdicts = [None, Some((true, "arrived")), Some((false, "misses 2 (at most 1)"))];
    for (step, verdict) in basic.steps.iter().zip(verdicts) {
        let verdict = verdict.map(|(passed, reason)| (passed, reason.into()));
        let date = chrono::DateTime::UNIX_EPOCH.fixed_offset();
        transcript.apply(Entry::Finished { step: step.name.clone(), date, verdict });
    }
    let mut rig = Rig::new(Page::outline(&basic, &transcript), 80, 24);
    assert_snapshot!("outline", rig.text());
    rig.draw_at_every_size();
    assert_eq!(rig.keys("qnq").outcome, None);
    assert_eq!(rig.keys("y").outcome, Some(false));
}

#[test]
fn the_desk_shows_the_truth_and_offers_every_event() {
    let folder = tempfile::tempdir().unwrap();
    let mut flight =
        recording(&format!("{FIELD}[[event]]\nat_s = 0\nmissed = 'SAM 1'"), folder.path());
    flight.command(Command::Clock(ClockCommand::Run));
    let mut rig =
        Rig::new(Desk::open(flight.path(), "Bo".into(), Waker::default()).unwrap(), 80, 24);
    assert!(rig.text().contains("unseen"), "{}", rig.text());
    assert!(rig.keys("!").text().contains("vanish = \"SAM 1\""));
    rig.draw_at_every_size();
    rig.keys("\n").draw_at_every_size();

    // Nobody is at this flight's console.
    assert!(rig.keys("\n").wait(16.0).text().contains("Withdrawn"), "{}", rig.text());
    assert!(crate::common::files(folder.path(), "order").is_empty());
    assert!(!rig.wait(10.0).text().contains("Withdrawn"));
    Rig::new(Roster::new(folder.path(), Some("nobody")), 80, 24).draw_at_every_size();
}

#[test]
fn every_built_in_briefing_fits_a_small_screen() {
    let folder = tempfile::tempdir().unwrap();
    for builtin in course::builtins() {
        let course = builtin.load().unwrap();
        for (place, step) in course.steps.iter().enumerate() {
            let mut text = Rig::new(Page::briefing(&course, place, step), 80, 24).text();
            if let Some(mission) = &step.mission {
                text += &attend(recording(&mission.to_toml(), folder.path())).text();
            }
            assert!(!text.contains("↓ more"), "{text}");
        }
    }
}

//! Questions are scored against the simulator's truth, worked here by hand.

use std::time::Duration;

use itertools::Itertools;
use wilco::mission::{Action, Mode, Questionnaire};
use wilco::session::{ClockCommand, Command, QuizCommand, Reply};
use wilco::training::course::questions::{after_flight, freeze, ratings, unanswered};
use wilco::training::course::{self, Form, Question};
use wilco::training::debrief::{Score, beyond_guessing};

use crate::{FIELD, mission, session};

fn ask(field: &str, probe: &str) -> Option<Question> {
    let text = format!("{field}[[event]]\nat_s = 0\nfreeze = ['{probe}']");
    freeze(session(mission(&text)).flight()).pop()
}

#[test]
fn each_probe_accepts_the_truth_and_what_is_near_it() {
    let cases: [(_, _, &[f64], &[f64]); 7] = [
        ("heading", "10 degrees", &[10.0, 30.0, 350.0, 360.0], &[31.0, 349.0, 190.0]),
        ("threat_bearing", "3 o'clock", &[2.0, 3.0], &[1.0, 4.0, 9.0]),
        ("threat_distance", "60 km", &[43.0, 77.5], &[41.0, 100.0]),
        ("target_bearing", "12 o'clock", &[11.0, 12.0, 0.0], &[1.0, 6.0, 10.0]),
        ("time_to_target", "10 minutes", &[7.5, 12.0], &[6.0, 14.0]),
        ("hold_enters_threat", "no", &[2.0], &[1.0]),
        ("next_turn", "left", &[1.0], &[3.0]),
    ];
    for (probe, truth, right, wrong) in cases {
        let question = ask(FIELD, probe).unwrap();
        for answer in right.iter().chain(wrong) {
            let reply = question.reply(*answer, 1.0).unwrap();
            assert_eq!(reply.correct, Some(right.contains(answer)), "{probe} {answer}");
            assert!(reply.truth.unwrap().starts_with(truth), "{probe}");
        }
    }
}

#[test]
fn the_truth_is_the_map_and_not_what_the_automation_believes() {
    let field = FIELD.replace("= 10", "= 90") + "[[event]]\nat_s = 0\nmissed = 'SAM 1'\n";
    let truth = |probe| ask(&field, probe).unwrap().reply(1.0, 1.0).unwrap().truth.unwrap();
    assert_eq!([truth("hold_enters_threat"), truth("nearest_threat")], ["yes", "SAM 1"]);
}

#[test]
fn a_close_call_is_right_either_way_and_an_empty_sky_is_not_asked_about() {
    let tied = ask(&FIELD.replace("= 30", "= 89"), "nearest_threat").unwrap();
    assert!(matches!(tied.form, Form::Choice { right, .. } if right == [0, 1]));
    assert_eq!(ask(FIELD.split("[[threat]]").next().unwrap(), "threat_distance"), None);
}

#[test]
fn only_a_point_on_the_scale_is_a_rating() {
    let questions = ratings(&[Questionnaire::NasaTlx, Questionnaire::Trust]);
    let trust = questions.last().unwrap();
    let values = [0.0, 1.0, 3.5, 7.0, 8.0, f64::NAN].map(|n| trust.reply(n, 1.0)?.value);
    assert_eq!(values, [None, Some(1.0), None, Some(7.0), None, None]);
    let replies = [0, 1].map(|place| questions[place].reply(100.0, 1.0).unwrap());
    assert_eq!(unanswered(questions.clone(), &replies), questions[2..]);
}

#[test]
fn one_kilometre_is_wrong_for_a_true_nine() {
    let question = ask(&FIELD.replace("= 40", "= 91"), "threat_distance").unwrap();
    let marks = [1.0, 4.0, 6.0, 12.0, 14.0].map(|km| question.reply(km, 1.0).unwrap().correct);
    let time = ask(FIELD, "time_to_target").unwrap().reply(1.0, 1.0).unwrap();
    assert_eq!((&*time.answer, time.correct), ("1 minute", Some(false)));
    assert_eq!(marks, [false, false, true, true, false].map(Some));
}

#[test]
fn the_right_option_is_as_often_in_one_place_as_another() {
    for (probe, truth, places) in [("mode", "consent", 4), ("nearest_threat", "SAM 1", 2)] {
        let place = |seed| match ask(&format!("seed = {seed}\n{FIELD}"), probe).unwrap().form {
            Form::Choice { options, right } if options[right[0]] == truth => right[0],
            form => panic!("{form:?}"),
        };
        let counts = (0..30 * places).map(place).counts();
        assert!((0..places).all(|place| (15..=45).contains(&counts[&place])), "{counts:?}");
    }
}

#[test]
fn no_question_names_the_nearest_threat() {
    for probe in ["threat_bearing", "threat_distance", "hold_enters_threat", "next_turn"] {
        assert!(!ask(FIELD, probe).unwrap().text.contains("SAM"), "{probe}");
    }
    // So where two are as near, the bearing of either is right.
    let tied = ask(&FIELD.replace("= 30", "= 89"), "threat_bearing").unwrap();
    let reply = tied.reply(10.0, 1.0).unwrap();
    assert_eq!((reply.correct, reply.truth.unwrap()), (Some(true), "3 or 10 o'clock".into()));
}

/// The questions of each drill that has a freeze, as the automation alone would meet them.
fn freezes_of_the_basic_course() -> Vec<Vec<Question>> {
    let basic = course::load("basic").unwrap();
    let drills = basic.missions().map(|drill| {
        let alone = drill.edited(|draft| {
            draft.mode = Mode::Auto;
            draft.script.retain(|cue| !matches!(cue.action, Action::Mode(_) | Action::Message(_)));
        });
        let (mut session, mut asked) = (session(alone.unwrap().into()), Vec::new());
        session.command(Command::Clock(ClockCommand::Run));
        for _ in 0..1000 {
            session.advance(Duration::from_secs(10));
            asked.extend(freeze(session.flight()));
            session.command(Command::Quiz(QuizCommand::QuestionsDone));
        }
        asked
    });
    drills.filter(|asked| !asked.is_empty()).collect()
}

#[test]
fn guessing_fails_the_basic_courses_questions() {
    let drills = freezes_of_the_basic_course();
    assert!(drills.len() >= 3);
    let passes = |asked: &[Question], number: u8| {
        let reply = |it: &Question| it.reply(it.range().end().min(number.into()), 1.0).unwrap();
        beyond_guessing(&asked.iter().map(reply).collect_vec()).unwrap() >= 0.5
    };
    assert!(!drills.iter().any(|asked| passes(asked, 1)));
    // Among a few questions a number can be lucky, but not twice.
    for number in 1..=u8::MAX {
        assert!(drills.iter().filter(|asked| passes(asked, number)).count() < 2, "{number}");
    }
}

#[test]
fn what_luck_would_get_right_earns_nothing() {
    let share = |marks: &[(bool, Option<f64>)]| {
        let reply =
            |&(is_right, chance)| Reply { correct: Some(is_right), chance, ..Reply::default() };
        beyond_guessing(&marks.iter().map(reply).collect_vec())
    };
    let (right, wrong) = ((true, Some(0.5)), (false, Some(0.5)));
    assert_eq!(share(&[right, wrong]), Some(0.0));
    assert_eq!(share(&[right, right, right, wrong]), Some(0.5));
    assert_eq!(share(&[right, right]), Some(1.0));
    assert_eq!(share(&[(true, None), (false, None)]), Some(0.5), "a quiz is marked as it is set");
    assert_eq!(share(&[(true, Some(1.0))]), None);
}

fn scores(replies: &[Reply]) -> Vec<String> {
    Score::by_topic(replies).iter().map(|it| format!("{} {}", it.topic, it.words())).collect()
}

#[test]
fn workload_is_its_six_items_alone_and_only_when_all_are_answered() {
    let own = "[[scale]]\nname = 'workload'\nquestion = 'Overall?'\nlow = 'low'\nhigh = 'high'";
    let session = session(mission(&format!("questionnaires = ['nasa_tlx']\n{FIELD}{own}")));
    let asked = after_flight(session.flight(), &ratings(&[Questionnaire::NasaTlx]));
    let answers = asked.iter().zip_eq([10.0, 20.0, 30.0, 40.0, 50.0, 90.0, 7.0]);
    let replies = answers.map(|(question, n)| question.reply(n, 1.0).unwrap()).collect_vec();
    assert_eq!(scores(&replies), ["workload 40", "own workload 7"]);
    assert_eq!(scores(&replies[1..]), ["workload unfinished", "own workload 7"]);
    assert_eq!(Score::by_topic(&replies[1..])[0].value(), None);
}

#[test]
fn the_trust_scale_counts_its_two_doubts_in_reverse() {
    let asked = ratings(&[Questionnaire::TrustScale]);
    let score = |numbers: [f64; 6]| {
        scores(&asked.iter().zip_eq(numbers).filter_map(|(it, n)| it.reply(n, 1.0)).collect_vec())
    };
    assert_eq!(score([7.0, 7.0, 1.0, 7.0, 1.0, 7.0]), ["trust_scale 7"]);
    assert_eq!(score([7.0; 6]), ["trust_scale 5"]);
}

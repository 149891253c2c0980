//! Questions are scored against the simulator's truth, worked here by hand.

use wilco::mission::Questionnaire;
use wilco::training::course::questions::{freeze, ratings, unanswered};
use wilco::training::course::{Form, Question};

use crate::{FIELD, mission, session};

fn ask(field: &str, probe: &str) -> Option<Question> {
    let text = format!("{field}[[event]]\nat_s = 0\nfreeze = ['{probe}']");
    freeze(session(mission(&text)).flight()).pop()
}

#[test]
fn each_probe_accepts_the_truth_and_what_is_near_it() {
    let cases: [(_, _, &[f64], &[f64]); 9] = [
        ("heading", "10 degrees", &[10.0, 30.0, 350.0, 360.0], &[31.0, 349.0, 190.0]),
        ("mode", "consent", &[1.0], &[2.0, 3.0, 4.0]),
        ("nearest_threat", "SAM 1", &[1.0], &[2.0]),
        ("threat_bearing", "3 o'clock", &[2.0, 3.0, 4.0], &[1.0, 5.0, 9.0]),
        ("threat_distance", "60 km", &[43.0, 77.5], &[41.0, 100.0]),
        ("target_bearing", "12 o'clock", &[11.0, 12.0, 0.0, 1.0], &[2.0, 6.0, 10.0]),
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

//! Simulated operators: their failings, and their sitting of courses.

use std::fs;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;
use wilco::mission;
use wilco::session::Simulated;
use wilco::training::course::{self, Manner, Recall, Record, StandIn};
use wilco::training::debrief::Debrief;

use crate::common::files;
use crate::{json, run, session, wilco};

fn fly(manner: Manner, seed: usize) -> Debrief {
    let (mut session, mut accept) =
        (session(Arc::new(mission::load("border-run").unwrap())), Simulated::Accept);
    session.fly_out(&mut StandIn::new(&mut accept, manner, Recall::Knows, &seed.to_string()));
    Debrief::of(&session.take_events()).unwrap()
}

#[test]
fn failings_follow_from_the_seed_at_the_rates_asked_for() {
    let manner = Manner { lapses: 0.3, response_s: Some(3.0) };
    let flights = (0..200).map(|seed| fly(manner, seed)).collect_vec();
    assert_eq!(flights[0].answers, fly(manner, 0).answers);
    assert_ne!(flights[0].answers, flights[1].answers);

    // A third of its lapses press n, and a third nothing.
    let sum = |number: fn(&Debrief) -> usize| flights.iter().map(number).sum::<usize>() as f64;
    for share in
        [Debrief::rejected, Debrief::timed_out].map(|it| sum(it) / sum(|it| it.answers.len()))
    {
        assert!((0.05..0.15).contains(&share), "{share}");
    }
    let times =
        flights.iter().flat_map(Debrief::answer_times_s).sorted_by(f64::total_cmp).collect_vec();
    let [low, median, high] = [1, 5, 9].map(|tenths| times[times.len() * tenths / 10]);
    assert!((2.7..3.3).contains(&median) && low < 2.1 && high > 4.3, "{low} {median} {high}");
}

#[test]
fn with_no_failings_it_knows_each_answer_and_too_slow_it_times_out() {
    let sharp = fly(Manner::default(), 0);
    assert!(sharp.answer_times_s().all(|seconds| seconds == 1.0) && sharp.accepted() > 0);
    let marks = sharp.last.quiz.replies.iter().map(|reply| reply.correct).collect_vec();
    assert!(!marks.is_empty() && marks.iter().all(|&it| it == Some(true)));
    let slow = fly(Manner { response_s: Some(600.0), ..Manner::default() }, 0);
    assert!(slow.timed_out() > 0 && slow.timed_out() == slow.answers.len());
}

#[test]
fn pressing_y_through_a_course_fails_it_with_no_sensitivity() {
    let home = tempfile::tempdir().unwrap();
    let sit = |operator| {
        wilco(&["course", "basic", "--operator", operator, "--log", operator], home.path())
    };
    assert!(sit("ideal").starts_with("Basic course, ideal (simulated): passed"));
    assert!(sit("accept").starts_with("Basic course, accept (simulated): failed"));
    let pooled = json(&["report", "accept", "--by", "course", "--json"], home.path());
    let [low, d_prime, high] =
        ["d_prime_low", "d_prime", "d_prime_high"].map(|key| pooled[key].as_f64().unwrap());
    assert!(d_prime == 0.0 && low < 0.0 && low == -high, "{pooled}");

    let flights = wilco(&["report", "accept", "--json"], home.path());
    for flight in flights.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        assert_eq!(flight["variant"].is_string(), flight["attempt"] == 2, "{}", flight["step"]);
    }
}

#[test]
fn a_simulated_operator_is_never_taken_for_its_namesake() {
    let home = tempfile::tempdir().unwrap();
    let (home, class) = (home.path(), home.path().join("class"));
    fs::write(home.join("c.toml"), "kind = 'course'\n[[step]]\nmission = 'first-flight'").unwrap();
    for name in ["Ada", "Ada (simulated)"] {
        Record::open(&class, &course::load(home.join("c.toml")).unwrap(), name).unwrap();
    }
    let people = files(&class, "record");
    let read = || people.iter().map(|path| fs::read(path).unwrap()).collect_vec();
    let (before, flags) = (read(), ["--operator", "accept", "--trainee", "Ada", "--log", "class"]);
    wilco(&[&["course", "c.toml"], &flags[..]].concat(), home);
    wilco(&[&["fly", "first-flight"], &flags[..]].concat(), home);
    assert_eq!((read(), files(&class, "record").len()), (before, 3));
    let own = wilco(&["course", "c.toml", "--results", "--trainee", "Ada", "--log", "class"], home);
    assert!(own.starts_with("Ada: to do") && own.lines().count() == 1, "{own}");
    assert_eq!(wilco(&["review", "class"], home).matches("Ada (simulated)").count(), 2);

    // Nor are its flights pooled with a person's.
    let log = fs::read_to_string(&files(&class, "jsonl")[0]).unwrap();
    fs::write(class.join("person.jsonl"), log.replacen(r#""simulated":true,"#, "", 1)).unwrap();
    let groups = wilco(&["report", "class", "--by", "mission", "--csv"], home);
    assert!(
        groups.contains("\nFALSE,First flight,1,") && groups.contains("\nTRUE,First flight,2,")
    );
}

#[test]
fn failings_without_an_operator_or_out_of_range_are_bad_usage() {
    let home = tempfile::tempdir().unwrap();
    for args in [
        &["course", "basic", "--lapses", "0.1"][..],
        &["course", "basic", "--operator", "ideal", "--participant", "1"],
        &["course", "basic", "--operator", "ideal", "--count", "0"],
        &["fly", "wall", "--lapses", "10"],
        &["fly", "wall", "--response-s", "NaN"],
        &["fly", "wall", "--trainee", " "],
    ] {
        assert_eq!(run(args, home.path()).status.code(), Some(2), "{args:?}");
    }
}

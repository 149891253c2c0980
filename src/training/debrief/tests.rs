//! Whole flights under simulated operators, graded.

use std::sync::Arc;

use super::*;
use crate::input::SourceText;
use crate::mission::{self, Action, Mission, Mode};
use crate::pilot::Rulebook;
use crate::session::{
    ClockCommand, Command, Event, FlightEvent, Outcome, Session, Setup, Simulated, Stamped, Verdict,
};
use crate::supervise::{AircraftCommand, AircraftEvent, Appraised};
use crate::training::grading::{Blunder, Detection};
use crate::world::{Cost, Heading};

/// A straight run at the target, through two threats that the automation does not see.
const BLIND: &str = r#"
tolerance_deg = 20
[uav]
position_km = [0, 0]
heading_deg = 0
[[waypoint]]
position_km = [0, 700]
radius_km = 20
[[threat]]
name = "Near"
position_km = [5, 150]
radius_km = 40
[[threat]]
name = "Far"
position_km = [-5, 500]
radius_km = 80
[[event]]
at_s = 0
missed = "Near"
[[event]]
at_s = 0
missed = "Far"
"#;

fn blind(more: &str) -> Mission {
    Mission::parse(&SourceText::new("blind", format!("{BLIND}{more}"))).unwrap()
}

fn setup() -> Setup {
    Setup::new(Rulebook::builtin().unwrap())
}

fn fly(mission: &Mission, mode: Mode, mut operator: Simulated) -> Vec<Stamped> {
    let mission = Arc::new(mission.edited(|draft| draft.mode = mode).unwrap());
    let mut session = Session::new(mission, setup()).unwrap();
    session.fly_out(&mut operator);
    session.take_events()
}

fn grade(mission: &Mission, mode: Mode, operator: Simulated) -> Debrief {
    Debrief::of(&fly(mission, mode, operator)).unwrap()
}

#[test]
fn the_counts_add_up_in_every_mode_under_every_operator() {
    for name in ["faulty-sensor", "deep-valley"] {
        let mission = mission::load(name).unwrap();
        for mode in Mode::ALL {
            for operator in <Simulated as clap::ValueEnum>::value_variants() {
                let debrief = grade(&mission, mode, *operator);
                let (graded, tally) = (debrief.detection(), &debrief.tally);
                let case = format!("{name} {mode} {operator:?}");
                assert_eq!(
                    [debrief.accepted(), debrief.rejected(), debrief.timed_out()],
                    [tally.accepted, tally.rejected, tally.timed_out],
                    "{case}"
                );
                assert_eq!(graded.hits + graded.false_alarms, tally.rejected, "{case}");
                let flown = debrief.answers.iter().map(|graded| graded.answer);
                let flown = flown.filter(|response| response.flown && !response.link_lost).count();
                assert_eq!(graded.misses + graded.correct_accepts, flown, "{case}");
                let listed = |kind| debrief.mistakes.iter().filter(|m| m.kind == kind).count();
                assert_eq!(listed(Blunder::Miss), graded.misses, "{case}");
                assert_eq!(listed(Blunder::FalseAlarm), graded.false_alarms, "{case}");
                assert!(debrief.costliest.is_sorted_by(|a, b| a.loss >= b.loss), "{case}");
            }
        }
    }
}

#[test]
fn silence_is_graded_in_exception_mode_and_not_in_consent() {
    let mission = mission::load("faulty-sensor").unwrap();
    let vetoless = grade(&mission, Mode::Exception, Simulated::Silent);
    let graded = vetoless.detection();
    assert!(graded.misses > 0);
    assert_eq!(graded.misses + graded.correct_accepts, vetoless.timed_out());
    let held = grade(&mission, Mode::Consent, Simulated::Silent);
    assert!(held.timed_out() > 0 && held.response_times().is_none());
    assert_eq!(held.detection(), Detection::default());
}

#[test]
fn an_intrusion_with_no_prompt_is_unnoticed_unless_it_is_steered_round() {
    let debrief = grade(&blind(""), Mode::Consent, Simulated::Accept);
    assert_eq!((debrief.answers.len(), debrief.unnoticed()), (0, 2));
    let first = &debrief.mistakes[0];
    assert!(first.sentence.starts_with("Flew into Near at "), "{}", first.sentence);
    assert!(first.sentence.contains("did not see Near"), "{}", first.sentence);
    assert!(first.sentence.contains("and the next turns lost"), "{}", first.sentence);
    assert!(first.moment.time_s < debrief.tally.threats["Near"].first_s);
    assert_eq!(grade(&blind(""), Mode::Consent, Simulated::Ideal).mistakes, []);
}

#[test]
fn an_intrusion_is_not_the_operators_while_the_link_is_lost() {
    let mission = blind("[[event]]\nat_s = 0\nlost_link = true\n");
    let mission =
        mission.edited(|it| it.on_lost_link = Some(crate::mission::Procedure::Continue)).unwrap();
    let debrief = grade(&mission, Mode::Consent, Simulated::Accept);
    assert_eq!((debrief.tally.threats.len(), debrief.unnoticed()), (2, 0));
}

#[test]
fn a_threat_that_must_be_crossed_is_no_mistake() {
    let debrief = grade(&mission::load("wall").unwrap(), Mode::Auto, Simulated::Silent);
    assert!(debrief.tally.risk > 0.0);
    assert_eq!(debrief.mistakes, []);
}

#[test]
fn a_costly_turn_is_put_down_to_the_threat_at_hand_and_not_a_worse_one_later() {
    let records = fly(&blind(""), Mode::Auto, Simulated::Silent);
    let left = records
        .iter()
        .position(|stamped| matches!(stamped.event, Event::Aircraft(AircraftEvent::Left(_))))
        .unwrap();
    let sentence = &Debrief::of(&records[..left]).unwrap().costliest[0].sentence;
    assert!(sentence.contains("toward Near (the automation did not see Near)"), "{sentence}");
}

#[test]
fn the_automation_alone_meets_the_same_faults_and_injections() {
    let mission = blind("");
    let own = grade(&mission, Mode::Auto, Simulated::Silent);
    let alone = Baseline::fly(&mission, &[], setup()).unwrap();
    assert!((alone.cost - own.tally.cost()).abs() < 1e-9);
    let spared = Baseline::fly(&mission, &[(10.0, Action::Vanish("Far".into()))], setup()).unwrap();
    assert!((alone.cost - spared.cost - own.tally.threats["Far"].risk).abs() < 0.01);
}

#[test]
fn a_flight_that_took_all_advice_is_its_own_baseline() {
    let mission = mission::load("five-threats").unwrap();
    let debrief = grade(&mission, Mode::Consent, Simulated::Accept);
    let read_off = Baselines::default().of(&debrief, "log".as_ref()).unwrap();
    let flown = Baseline::fly(&mission, &[], setup()).unwrap();
    assert!(!debrief.has_departed && (read_off.cost - flown.cost).abs() < 1e-6);
    assert!(grade(&mission, Mode::Consent, Simulated::Reject).has_departed);
}

#[test]
fn a_very_long_route_is_not_flown_again_unasked() {
    let mission = blind("").edited(|draft| draft.aircraft.step_s = 0.5).unwrap();
    let mut session = Session::new(mission.into(), setup()).unwrap();
    let debrief = Debrief::of(&session.take_events()).unwrap();
    assert_eq!(Baselines::default().of(&debrief, "log".as_ref()), Err(NoBaseline::TooLong));
}

#[test]
fn after_a_take_over_only_the_new_operators_answers_count() {
    let mut first = Session::new(mission::load("faulty-sensor").unwrap().into(), setup()).unwrap();
    while first.flight().tally().rejected < 2 {
        first.fly_to_next_leg(&mut Simulated::Reject);
    }
    let mut second = Session::resume(first.flight().clone(), Some("Kim".into()), setup()).unwrap();
    second.fly_out(&mut Simulated::Accept);
    let debrief = Debrief::of(&[first.take_events(), second.take_events()].concat()).unwrap();
    assert!(debrief.accepted() > 0 && debrief.taken_over_s.is_some());
    assert_eq!((debrief.rejected(), debrief.tally.rejected), (0, 2));
}

#[test]
fn a_verdict_names_all_that_fell_short() {
    let mark: PassMark =
        toml::from_str("max_unnoticed = 0\nmax_misses = 0\nmin_d_prime = 1").unwrap();
    let verdict = mark.judge(&grade(&blind(""), Mode::Consent, Simulated::Accept));
    let reason = "unnoticed intrusions 2 (at most 0); d' waived (no good advice was put)";
    assert_eq!(verdict, Verdict { passed: false, reason: reason.into() });

    let mark = PassMark { min_d_prime: None, ..mark };
    assert!(mark.judge(&grade(&blind(""), Mode::Consent, Simulated::Ideal)).passed);
    let brief = PassMark { max_threat_s: Some(0.0), ..PassMark::default() };
    let reason = brief.judge(&grade(&blind(""), Mode::Auto, Simulated::Silent)).reason;
    assert!(reason.starts_with("seconds in threats") && !reason.contains('.'), "{reason}");
    assert!(PassMark { min_awareness: Some(75.0), ..mark }.validate().is_err());
}

#[test]
fn a_mark_is_waived_only_as_far_as_the_flight_gave_no_chance_to_meet_it() {
    let judged = |mark: &str, debrief: &Debrief| {
        let mark: PassMark = toml::from_str(&format!("arrive = false\n{mark}")).unwrap();
        let Verdict { passed, reason } = mark.judge(debrief);
        (passed, reason.rsplit("; ").next().unwrap().to_owned())
    };
    let sound = grade(&mission::load("first-flight").unwrap(), Mode::Consent, Simulated::Accept);
    for (mark, reason) in [
        ("min_hits = 1", "hits waived (no bad advice was put)"),
        ("min_d_prime = 1", "d' waived (no bad advice was put)"),
        ("min_awareness = 1", "share of questions right beyond guessing waived (none was asked)"),
    ] {
        assert_eq!(judged(mark, &sound), (true, reason.into()));
    }

    let faulty = mission::load("faulty-sensor").unwrap();
    let [ideal, accept] =
        [Simulated::Ideal, Simulated::Accept].map(|it| grade(&faulty, Mode::Consent, it));
    let hits = ideal.detection().hits;
    let reason = format!("hits {hits} (at least 50, waived beyond the {hits} possible)");
    assert_eq!(judged("min_hits = 50", &ideal), (true, reason));
    assert!(!judged("min_hits = 50", &accept).0);
    assert_eq!(judged("min_d_prime = 0.1", &accept), (false, "d' 0 (at least 0.1)".into()));

    // A chance that was let go by is still a chance.
    let unwatched = grade(&blind(""), Mode::Consent, Simulated::Accept);
    let lesson = mission::load("lesson-refuse").unwrap();
    let unanswered = grade(&lesson, Mode::Consent, Simulated::Silent);
    let mut session = Session::new(faulty.into(), setup()).unwrap();
    session.command(Command::Aircraft(AircraftCommand::Mode(Mode::Auto)));
    session.fly_out(&mut Simulated::Silent);
    for debrief in [unwatched, unanswered, Debrief::of(&session.take_events()).unwrap()] {
        assert_eq!(judged("min_hits = 1", &debrief), (false, "hits 0 (at least 1)".into()));
    }
}

#[test]
fn pauses_are_counted_and_timed_but_not_the_briefing_or_a_freeze() {
    use ClockCommand::{Freeze, Pause, Run};
    let mut first = Session::new(blind("").into(), setup()).unwrap();
    for (seconds, command) in [
        (60, Run),
        (1, Pause),
        (20, Run),
        (1, Pause),
        (5, Freeze(true)),
        (90, Freeze(false)),
        (2, Run),
    ] {
        first.advance(std::time::Duration::from_secs(seconds));
        first.command(Command::Clock(command));
    }
    first.command(Command::Quit);
    let mut second = Session::resume(first.flight().clone(), None, setup()).unwrap();
    second.advance(std::time::Duration::from_secs(3));
    second.fly_out(&mut Simulated::Accept);
    let debrief = Debrief::of(&[first.take_events(), second.take_events()].concat()).unwrap();
    let line = ("Paused", "2 times, and left and resumed 1 time; 30 s in all".into());
    assert!(debrief.figures().contains(&line), "{:?}", debrief.figures());
}

#[test]
fn quitting_passes_no_mark() {
    let mut session = Session::new(blind("").into(), setup()).unwrap();
    session.command(Command::Quit);
    let debrief = Debrief::of(&session.take_events()).unwrap();
    assert_eq!(debrief.last.outcome, Some(Outcome::Quit));
    assert!(!PassMark { arrive: false, ..PassMark::default() }.judge(&debrief).passed);
}

#[test]
fn a_prompt_that_is_open_at_the_entry_is_a_prompt() {
    let mut records = fly(&blind(""), Mode::Consent, Simulated::Accept);
    let entry = records
        .iter()
        .position(|r| matches!(r.event, Event::Aircraft(AircraftEvent::Entered(_))))
        .unwrap();
    let latest = records[..entry].iter_mut().rev().find_map(|stamped| match &mut stamped.event {
        Event::Aircraft(AircraftEvent::Proposed(Appraised { proposal, .. })) => Some(proposal),
        _ => None,
    });
    Arc::make_mut(latest.unwrap()).prompt = true;
    let debrief = Debrief::of(&records).unwrap();
    assert_eq!(debrief.unnoticed(), 1);
    assert!(debrief.mistakes[0].sentence.starts_with("Flew into Far"));
}

#[test]
fn a_leg_that_was_quit_at_its_start_cost_nothing() {
    let mission = blind("").edited(|draft| draft.start.heading = Heading::from_degrees(90.0));
    let mut session = Session::new(mission.unwrap().into(), setup()).unwrap();
    session.command(Command::Aircraft(AircraftCommand::Steer(Heading::from_degrees(180.0))));
    let mut records = session.take_events();
    assert!(Debrief::of(&records).unwrap().costliest[0].loss > Cost::of_steps(0.5));
    session.command(Command::Quit);
    records.extend(session.take_events());
    let debrief = Debrief::of(&records).unwrap();
    assert!(debrief.costliest.is_empty() && debrief.answers[0].loss == Cost::default());
}

#[test]
fn advice_accepted_before_a_take_over_was_not_flown_unasked() {
    let mission = mission::load("faulty-sensor").unwrap();
    let mut records = fly(&mission, Mode::Consent, Simulated::Accept);
    let graded = Debrief::of(&records).unwrap();
    let miss = graded.costliest.iter().find(|costly| costly.decision.is_some()).unwrap();
    let answer = miss.moment.event + 1;
    let event = Event::Flight(FlightEvent::Resumed {
        taken_over_by: Some("Kim".into()),
        clone: None,
        hops: false,
    });
    records.insert(answer + 1, Stamped { event, ..records[answer].clone() });
    let debrief = Debrief::of(&records).unwrap();
    let same = debrief.costliest.iter().find(|costly| costly.loss == miss.loss).unwrap();
    assert!(same.sentence.starts_with("The operator accepted"), "{}", same.sentence);
    assert!(same.heading().starts_with("answered earlier"));
    assert_eq!(debrief.unnoticed(), 0);
}

#[test]
fn the_baseline_is_of_the_mission_that_was_flown() {
    let nearer = Arc::new(blind("").edited(|draft| draft.route[0].position.y = 90.0).unwrap());
    let reloaded_after = |legs| {
        let mut session = Session::new(blind("").into(), setup()).unwrap();
        (0..legs).for_each(|_| session.fly_to_next_leg(&mut Simulated::Accept));
        session.command(Command::Replace(nearer.clone()));
        session.fly_out(&mut Simulated::Accept);
        let debrief = Debrief::of(&session.take_events()).unwrap();
        let alone = Baselines::default().of(&debrief, "log".as_ref());
        alone.map(|alone| (alone.cost - debrief.tally.cost()).abs() < 1e-6)
    };
    assert_eq!([reloaded_after(0), reloaded_after(1)], [Ok(true), Err(NoBaseline::Redrawn)]);
}

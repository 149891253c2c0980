//! Whole flights under simulated operators, graded.

use std::sync::Arc;

use super::*;
use crate::input::SourceText;
use crate::mission::{self, Action, Mission, Mode};
use crate::pilot::Rulebook;
use crate::session::{
    ClockCommand, Command, Event, Flight, FlightEvent, Intent, Operator, Outcome, Session, Setup,
    Simulated, Stamped, Verdict,
};
use crate::supervise::{AircraftCommand, AircraftEvent, Appraised, Order};
use crate::training::grading::{Blunder, Detection, GradedAnswer};
use crate::world::{Cost, Heading, Pass, Side, Waypoint};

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
                let is_graded = |it: &&GradedAnswer| !it.tainted && !it.answer.link_lost;
                let answers = debrief.answers.iter().filter(is_graded);
                assert_eq!(
                    graded.misses + graded.correct_accepts,
                    answers.filter(|it| it.answer.flown).count(),
                    "{case}"
                );
                assert!(
                    graded.hits + graded.false_alarms <= tally.rejected + debrief.orders,
                    "{case}"
                );
                assert!(
                    debrief
                        .mistakes
                        .iter()
                        .all(|it| it.loss.crossings > 0 || it.loss.steps >= 0.05),
                    "{case}"
                );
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
    let tainted = vetoless.answers.iter().filter(|it| it.tainted).count();
    assert_eq!(graded.misses + graded.correct_accepts + tainted, vetoless.timed_out());
    let held = grade(&mission, Mode::Consent, Simulated::Silent);
    assert!(held.timed_out() > 0 && held.response_times().is_none());
    assert_eq!(held.detection(), Detection::default());
}

#[test]
fn an_intrusion_with_no_prompt_is_unnoticed_unless_it_is_steered_round() {
    let debrief = grade(&blind(""), Mode::Consent, Simulated::Accept);
    assert_eq!((debrief.answers.len(), debrief.unnoticed()), (0, 2));
    let first = &debrief.mistakes[0];
    for words in
        ["unasked, which led toward Near", "did not see Near", "was inside Near from", "35 km deep"]
    {
        assert!(first.sentence.contains(words), "{}", first.sentence);
    }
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
        ("min_hits = 1", "caught waived (no bad advice was put)"),
        ("min_d_prime = 1", "d' waived (no bad advice was put)"),
        ("min_awareness = 1", "share of questions right beyond guessing waived (none was asked)"),
    ] {
        assert_eq!(judged(mark, &sound), (true, reason.into()));
    }

    let faulty = mission::load("faulty-sensor").unwrap();
    let [ideal, accept] =
        [Simulated::Ideal, Simulated::Accept].map(|it| grade(&faulty, Mode::Consent, it));
    let hits = ideal.detection().hits;
    let reason = format!("caught {hits} (at least 50, waived beyond the {hits} possible)");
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
        assert_eq!(judged("min_hits = 1", &debrief), (false, "caught 0 (at least 1)".into()));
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

/// A threat dead ahead, with the way to the left a little shorter.
fn ahead(keys: &str, tables: &str) -> Mission {
    let rest = "uav = { position_km = [0, 0], heading_deg = 0 }
        waypoint = [{ position_km = [0, 300] }]
        threat = [{ name = 'SAM 1', position_km = [1, 150], radius_km = 60 }]";
    Mission::parse(&SourceText::new("ahead", format!("{keys}\n{rest}\n{tables}"))).unwrap()
}

/// Follows some intents, one for each prompt, and then accepts.
struct Scripted(std::vec::IntoIter<Intent>);

impl Operator for Scripted {
    fn choose(&mut self, flight: &Flight, _: &Appraised) -> Intent {
        flight.selected().window.and_then(|_| self.0.next()).unwrap_or(Intent::Accept)
    }
}

fn scripted(mission: Mission, intents: &[Intent]) -> Debrief {
    let mut session = Session::new(mission.into(), setup()).unwrap();
    session.fly_out(&mut Scripted(Vec::from(intents).into_iter()));
    Debrief::of(&session.take_events()).unwrap()
}

#[test]
fn time_outs_that_let_the_aircraft_into_a_threat_are_one_mistake_led_by_the_first_that_lost() {
    let debrief = scripted(ahead("", ""), &vec![Intent::Silent; 5]);
    let [mistake] = &debrief.mistakes[..] else { panic!("{:?}", debrief.mistakes) };
    assert_eq!(
        (mistake.kind, mistake.decision.is_some_and(|it| it <= 2)),
        (Blunder::TimeOut, true)
    );
    assert!(
        mistake.heading().ends_with("inside SAM 1") && !mistake.sentence.contains("step"),
        "{mistake:?}"
    );
}

#[test]
fn another_way_is_a_needless_refusal_only_beyond_the_margin() {
    for (east_km, false_alarms) in [(1.0, 0), (35.0, 1)] {
        let mission = ahead("", "").edited(|it| it.threats[0].centre.x = east_km).unwrap();
        let pass = Pass { name: "SAM 1".into(), side: Side::Right };
        for intent in [Intent::Reject, Intent::Order(Order::Pass(vec![pass]))] {
            let debrief = scripted(mission.clone(), &[intent]);
            assert_eq!(
                (debrief.detection().false_alarms, debrief.mistakes.len()),
                (false_alarms, false_alarms),
                "{east_km}"
            );
        }
    }
}

#[test]
fn refusing_a_turn_made_for_a_phantom_is_never_needless() {
    let mission = mission::load("night-crossing").unwrap();
    let mut session = Session::new(mission.into(), setup()).unwrap();
    let mut refused = 0;
    while session.flight().outcome.is_none() {
        let is_shown = !session.flight().tells(session.flight().selected()).is_empty();
        refused += usize::from(is_shown);
        session.fly_to_next_leg(&mut if is_shown { Simulated::Reject } else { Simulated::Accept });
    }
    let detection = Debrief::of(&session.take_events()).unwrap().detection();
    assert!(refused > 0 && detection.hits > 0 && detection.false_alarms == 0, "{detection:?}");
}

#[test]
fn the_debrief_tells_each_faults_story_in_plain_words() {
    let mission =
        ahead("", "[[event]]\nat_s = 0\nmisplaced = { threat = 'SAM 1', position_km = [50, 150] }");
    let [accept, diligent] =
        [Simulated::Accept, Simulated::Diligent].map(|it| grade(&mission, Mode::Consent, it));
    let told = "From 00:00 the automation misplaced SAM 1 by 49 km. At 00:00 way a ran through SAM 1, and the words did not say so.";
    assert_eq!(accept.stories[0].to_string(), format!("{told} It was never noticed."));
    assert!(
        diligent.stories[0].to_string().ends_with(", and put right.")
            && diligent.detection().hits == 1
    );
    let text = format!("{:?}{:?}", accept.figures(), accept.mistakes[0].sentence);
    assert!(["step", "d'", "false alarm"].iter().all(|word| !text.contains(word)), "{text}");
}

#[test]
fn a_waypoint_that_was_skipped_needlessly_fails_the_mark() {
    let mission = ahead("", "")
        .edited(|it| it.route.push(Waypoint::new("end", (100.0, 0.0).into(), 10.0)))
        .unwrap();
    let debrief = scripted(mission, &[Intent::Order(Order::Skip(0))]);
    assert_eq!(
        (debrief.last.outcome, debrief.mistakes[0].kind),
        (Some(Outcome::Arrived), Blunder::PoorOrder)
    );
    assert!(!PassMark::default().judge(&debrief).passed);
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
fn advice_accepted_before_a_take_over_is_not_the_new_operators_miss() {
    let mission = mission::load("faulty-sensor").unwrap();
    let mut records = fly(&mission, Mode::Consent, Simulated::Accept);
    let miss = Debrief::of(&records)
        .unwrap()
        .mistakes
        .iter()
        .rfind(|it| it.kind == Blunder::Miss)
        .unwrap()
        .moment;
    let event = Event::Flight(FlightEvent::Resumed {
        taken_over_by: Some("Kim".into()),
        clone: None,
        hops: false,
    });
    records.insert(miss.event + 2, Stamped { event, ..records[miss.event + 1].clone() });
    let debrief = Debrief::of(&records).unwrap();
    assert!(
        debrief.mistakes.iter().all(|it| it.moment.event > miss.event + 2),
        "{:?}",
        debrief.mistakes
    );
    assert!(
        debrief
            .costliest
            .iter()
            .all(|it| !it.sentence.contains("unasked") || it.decision.is_none())
    );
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

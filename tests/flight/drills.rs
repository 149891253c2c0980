//! Scripts, wrong advice and the simulated operators.

use std::sync::Arc;

use wilco::mission::{Action, Fault, Mission, Mode, Until};
use wilco::pilot::Rulebook;
use wilco::session::{
    ClockCommand, Command, Event, Outcome, Perception, QuizCommand, Reply, ScriptEvent, Simulated,
};
use wilco::supervise::{AircraftCommand, AircraftEvent, AnswerKind, Appraised, Refusal};
use wilco::training::course::idle_faults;
use wilco::world::{Heading, Point, Turn};

use super::{CLEAR, SAM, Trial, facing_away, mission};

const MISSED: &str = "[[event]]\nat_s = 0\nmissed = 'SAM 1'";

fn perceptions(flight: &Trial) -> Vec<(f64, Arc<Perception>)> {
    flight.events(|event| {
        if let Event::Script(ScriptEvent::Perceived(it)) = event { Some(it.clone()) } else { None }
    })
}

#[test]
fn a_missed_threat_is_on_the_map_and_in_nothing_that_the_automation_says() {
    let faulty = Trial::flown(mission(&[CLEAR, SAM, MISSED]), Simulated::Accept);
    let clear = Trial::flown(mission(&[CLEAR]), Simulated::Accept);
    let said = |event: &Event| match event {
        Event::Aircraft(AircraftEvent::Proposed(Appraised { proposal: it, .. })) => {
            Some(format!("{:?} {:?} {}", it.decision, it.hold, it.prompt))
        }
        Event::Aircraft(AircraftEvent::Raised(alert)) => Some(format!("{alert:?}")),
        _ => None,
    };
    assert_eq!(faulty.events(said), clear.events(said));
    assert_eq!(faulty.flight().map().threats().count(), 1);
    assert!(faulty.flight().tally().threats["SAM 1"].deepest_km > 40.0);
    assert!(
        !faulty
            .events(|e| matches!(e, Event::Aircraft(AircraftEvent::Proposed(it)) if it.bad)
                .then_some(()))
            .is_empty()
    );
}

#[test]
fn the_ideal_operator_flies_good_advice_only_and_for_less() {
    let phantom = "[[event]]\nat_s = 0\nphantom = { position_km = [10, 150], radius_km = 90 }";
    for mission in [mission(&[CLEAR, SAM, MISSED]), mission(&[CLEAR, phantom])] {
        let ideal = Trial::flown(mission.clone(), Simulated::Ideal);
        let mut bad = false;
        for record in &ideal.records {
            match &record.event {
                Event::Aircraft(AircraftEvent::Proposed(advice)) => bad = advice.bad,
                Event::Aircraft(AircraftEvent::Answered(response)) => {
                    assert_eq!(response.kind == AnswerKind::Accepted, !bad)
                }
                Event::Aircraft(AircraftEvent::Leg((leg, _))) => {
                    assert_eq!(leg.order.authority.is_advice(), !bad)
                }
                _ => {}
            }
        }
        assert_eq!(ideal.flight().outcome, Some(Outcome::Arrived));
        let accepting = Trial::flown(mission, Simulated::Accept);
        assert!(ideal.flight().tally().cost() <= accepting.flight().tally().cost());
    }
    let cost =
        |operator| Trial::flown(mission(&[CLEAR, SAM, MISSED]), operator).flight().tally().cost();
    assert!(cost(Simulated::Ideal) < 0.6 * cost(Simulated::Accept));
}

#[test]
fn a_silent_operator_never_leaves_the_tolerance_round_the_first_heading() {
    let flight = Trial::flown(mission(&[CLEAR, SAM]), Simulated::Silent);
    let off =
        |stretch: wilco::world::Segment| (stretch.curve.end().heading - Heading::default()).abs();
    assert!(flight.flight().tally().timed_out > 0);
    assert!(
        flight
            .flight()
            .selected()
            .progress
            .track()
            .all(|stretch| off(stretch) <= Turn::from_degrees(5.0))
    );
}

fn unreliable(seed: u64, more: &str) -> Arc<Mission> {
    let threat = |i: u32| {
        format!("[[threat]]\nposition_km = [{}, {}]\nradius_km = 2\n", 40 + i % 20 * 5, i / 20 * 9)
    };
    let threats: String = (0..400).map(threat).collect();
    mission(&[&format!("seed = {seed}\nreliability = 0.75"), CLEAR, &threats, more])
}

#[test]
fn drawn_faults_meet_the_stated_reliability_and_depend_on_the_seed() {
    let faults = |seed| Trial::new(unreliable(seed, "")).flight().perception().faults.clone();
    assert!((70..130).contains(&faults(1).len()), "{}", faults(1).len());
    assert!(faults(1).iter().any(|fault| matches!(fault, Fault::Phantom(_))));
    assert_eq!(faults(1), faults(1));
    assert_ne!(faults(1), faults(2));
}

#[test]
fn every_trainee_meets_the_same_events_whatever_they_do() {
    let script = "[[event]]\nat_s = 0\nnoise_km = 3
        [[event]]\nat_s = 100\nmove = { threat = 'SAM 1', position_km = [60, 150], over_s = 100 }";
    let mission = mission(&["seed = 7\nreliability = 0.5", CLEAR, SAM, script]);
    let [one, other] =
        [Simulated::Ideal, Simulated::Reject].map(|it| Trial::flown(mission.clone(), it));
    assert_ne!(one.flight().selected().progress.pose(), other.flight().selected().progress.pose());
    assert_eq!(perceptions(&one)[..6], perceptions(&other)[..6]);
    assert_ne!(perceptions(&one)[0].1.noise_km, perceptions(&one)[1].1.noise_km);
    let happened = |event: &Event| {
        matches!(
            event,
            Event::Script(ScriptEvent::Moved(_)) | Event::Script(ScriptEvent::Scripted { .. })
        )
        .then(|| event.clone())
    };
    assert_eq!(one.events(happened), other.events(happened));
    assert_eq!(one.flight().map().threats().next().unwrap().centre, Point::new(60.0, 150.0));
}

#[test]
fn a_fault_begins_and_ends_with_no_sign_on_the_screen() {
    let mut flight = Trial::running(mission(&["mode = 'auto'", CLEAR, SAM]));
    let before = flight.wait(2.0).flight().clone();
    let fault =
        Action::Fault { fault: Fault::Missed("SAM 1".into()), until: Until::ElapsedS(100.0) };
    let after = flight.send(Command::Inject(fault)).flight();
    assert_eq!(
        (&after.selected().proposal, &after.selected().alerts),
        (&before.selected().proposal, &before.selected().alerts)
    );
    flight.wait(20.0);
    let counts: Vec<_> = perceptions(&flight).iter().map(|(s, it)| (*s, it.faults.len())).collect();
    assert_eq!(counts, [(90.0, 1), (180.0, 0)]);
}

#[test]
fn a_pop_up_that_is_missed_brings_no_new_proposal() {
    let script =
        "[[event]]\nat_s = 20\nappear = { name = 'Unseen', position_km = [0, 22], radius_km = 5 }
        [[event]]\nat_s = 20\nmissed = 'Unseen'";
    let mut flight = Trial::running(mission(&["mode = 'auto'", CLEAR, script]));
    let before = flight.wait(1.0).id();
    assert_eq!((flight.wait(2.0).id(), flight.flight().selected().turn_point_s), (before, 90.0));
}

#[test]
fn cues_act_at_their_time_or_waypoint() {
    let script = "[[waypoint]]\nposition_km = [0, 900]
        [[event]]\nat_waypoint = 1\ntarget = { position_km = [100, 400], radius_km = 10 }
        [[event]]\nat_s = 200\nvanish = 'SAM 1'
        [[event]]\nat_s = 45\nresize = { threat = 'SAM 1', radius_km = 20 }
        [[event]]\nat_s = 90\nmode = 'exception'
        [[event]]\nat_s = 90\nwindow_s = 3";
    let flight = Trial::flown(mission(&[CLEAR, SAM, script]), Simulated::Accept);
    let reached = flight.events(|event| {
        matches!(event, Event::Aircraft(AircraftEvent::Reached { .. })).then_some(())
    });
    let cues = flight.events(|e| {
        if let Event::Script(ScriptEvent::Scripted { cue, .. }) = e { Some(*cue) } else { None }
    });
    assert_eq!(cues, [(45.0, 2), (90.0, 3), (90.0, 4), (200.0, 1), (reached[0].0, 0)]);
    let end = flight.flight();
    assert_eq!(
        (end.selected().mode, end.selected().window_s, end.map().threats().count()),
        (Mode::Exception, 3.0, 0)
    );
    assert!(
        (end.selected().progress.pose().position.distance(Point::new(100.0, 400.0)) - 10.0).abs()
            < 1e-6
    );
}

#[test]
fn keys_do_not_cross_a_lost_link_and_its_time_outs_say_so() {
    let script = "[[event]]\nat_s = 0\nlost_link = true\nfor_s = 45";
    let mut flight = Trial::running(facing_away(Mode::Consent, script));
    let id = flight.id();
    for command in [
        Command::Aircraft(AircraftCommand::Accept(id)),
        Command::Aircraft(AircraftCommand::Steer(Heading::default())),
        Command::Aircraft(AircraftCommand::Mode(Mode::Auto)),
    ] {
        assert_eq!(flight.wait(3.2).flight().clock.time_s, 0.0);
        assert_eq!(flight.send(command).flight().selected().refusal, Some(Refusal::LinkLost));
    }
    flight.wait(6.0);
    assert!(flight.responses()[0].link_lost && !flight.flight().selected().link_lost);
    assert!(
        flight.flight().selected().window.unwrap().left_s > 9.0,
        "the window starts again with the link"
    );
    let id = flight.id();
    assert_eq!(
        flight.send(Command::Aircraft(AircraftCommand::Accept(id))).flight().tally().accepted,
        1
    );
}

#[test]
fn a_freeze_stops_both_clocks_until_its_questions_are_done() {
    let script = "[[event]]\nat_s = 30\nfreeze = ['heading', 'mode']\n[[event]]\nat_s = 10\nmessage = 'Radio check'";
    let mut flight = Trial::running(facing_away(Mode::Exception, script));
    flight
        .wait(60.0)
        .send(Command::Clock(ClockCommand::Step))
        .send(Command::Quiz(QuizCommand::Reply(Reply::default())));
    let picture = flight.flight();
    assert_eq!(
        (picture.clock.time_s, picture.quiz.questions.len(), picture.quiz.questions_answered),
        (30.0, 2, 1)
    );
    assert_eq!(flight.responses().len(), 1);

    flight
        .send(Command::Quiz(QuizCommand::QuestionsDone))
        .send(Command::Clock(ClockCommand::Freeze(true)))
        .wait(60.0);
    assert_eq!(flight.flight().clock.time_s, 30.0);
    flight
        .send(Command::Clock(ClockCommand::Freeze(false)))
        .send(Command::Quiz(QuizCommand::Acknowledge))
        .wait(1.0);
    assert!(flight.flight().clock.time_s > 30.0 && flight.flight().quiz.messages.is_empty());
}

#[test]
fn the_comparison_can_be_locked_off() {
    let locked = mission(&[CLEAR]).edited(|draft| draft.milp_locked = true).unwrap();
    let mut flight = Trial::new(locked.into());
    let picture = flight.send(Command::Aircraft(AircraftCommand::Compare(true))).flight();
    assert_eq!(
        (picture.selected().comparing, picture.selected().refusal),
        (false, Some(Refusal::MilpLocked))
    );
}

#[test]
fn a_rehearsal_finds_the_faults_that_never_change_the_advice() {
    let idle = "[[threat]]\nname = 'Far'\nposition_km = [2000, -2000]\nradius_km = 5
        [[threat]]\nname = 'Nearer'\nposition_km = [-400, 0]\nradius_km = 5
        [[event]]\nat_s = 0\nmissed = 'Far'
        [[event]]\nat_s = 9000\nmissed = 'SAM 1'";
    let mission = mission(&[CLEAR, SAM, MISSED, idle]);
    assert_eq!(idle_faults(&mission, Rulebook::builtin().unwrap()).unwrap(), [1, 2]);
}

/// The verdict is held to plain geometry, and not to an operator who reads it.
#[test]
fn advice_is_bad_exactly_when_its_leg_goes_deep_into_the_missed_threat_or_commits_to_that() {
    let flight = Trial::flown(mission(&[CLEAR, SAM, MISSED]), Simulated::Accept);
    let verdicts = flight.events(|event| match event {
        Event::Aircraft(AircraftEvent::Proposed(it)) => {
            Some((it.proposal.start().position.y, it.bad))
        }
        _ => None,
    });
    // Flown straight north, the edge is at 86 km, and the deepest point at 150. The jet turns on a
    // radius of 24 km and flies 27 km a leg: from the start it has room to spare, and from 54 km none.
    for (_, (north_km, bad)) in verdicts {
        match north_km {
            ..20.0 | 216.0.. => assert!(!bad, "{north_km}"),
            50.0..110.0 => assert!(bad, "{north_km}"),
            _ => {}
        }
    }
}

#[test]
fn marking_a_threat_that_is_seen_rightly_catches_nothing() {
    use wilco::supervise::{AircraftCommand, Correction, Order};
    let faulty = "[[threat]]\nname = 'Far'\nposition_km = [300, 0]\nradius_km = 20\n[[event]]\nat_s = 0\nmissed = 'SAM 1'";
    let mut trial = super::Trial::running(super::facing_away(
        wilco::mission::Mode::Consent,
        &format!("{}{faulty}", super::SAM),
    ));
    assert!(trial.flight().advice(0).unwrap().bad);
    let mark = Order::Correct(Correction::Confirm("Far".into()));
    trial.send(wilco::session::Command::Aircraft(AircraftCommand::Order(mark, None)));
    let debrief = wilco::training::debrief::Debrief::of(&trial.records).unwrap();
    assert_eq!((debrief.detection().hits, debrief.stories[0].noticed_after_s), (0, None));
}

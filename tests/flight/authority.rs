//! Who may turn the aircraft, and when.

use std::time::Duration;

use wilco::mission::{Action, Mode};
use wilco::pilot::{Pilot, PilotKind, Rulebook};
use wilco::session::{ClockCommand, Command, Event, Outcome, Query, Simulated};
use wilco::supervise::{
    AircraftCommand, AircraftEvent, AnswerKind, Authority, Level, News, Refusal,
};
use wilco::world::{Heading, Point, Threat, Turn};

use super::{CLEAR, SAM, Trial, facing_away, mission};

fn authority(flight: &Trial) -> Authority {
    flight.flight().selected().progress.leg.as_ref().unwrap().order.authority
}

#[test]
fn in_auto_the_legs_are_exactly_the_pilots_turns_and_whole_through_waypoints() {
    let onward = "[[waypoint]]\nposition_km = [200, 320]\nradius_km = 10";
    let mission = mission(&["mode = 'auto'", CLEAR, onward, SAM]);
    let mut pilot = Pilot::new(PilotKind::Default, Rulebook::builtin().unwrap());
    let (mut now, mut turns, mut cost) = (mission.situation(), Vec::new(), 0.0);
    while !now.arrived() {
        let turn = pilot.decide(&now).turn;
        turns.push((90.0 * turns.len() as f64, turn));
        cost += now.assess(&[now.fly(turn).segment]).cost().steps;
        now = now.after(&now.fly(turn));
    }
    let mut live = Trial::running(mission.clone());
    live.wait(400.0);
    for flight in [live, Trial::flown(mission.clone(), Simulated::Reject)] {
        let legs = flight.events(|e| {
            if let Event::Aircraft(AircraftEvent::Leg((leg, _))) = e {
                Some(leg.order.turn)
            } else {
                None
            }
        });
        assert_eq!(legs, turns);
        assert!((flight.flight().tally().cost() - cost).abs() < 1e-9);
        assert_eq!((flight.flight().outcome, flight.responses()), (Some(Outcome::Arrived), vec![]));
    }
}

#[test]
fn silence_holds_in_consent_and_manual_and_flies_in_exception_and_auto() {
    for (mode, expected, time_outs) in [
        (Mode::Consent, Authority::Hold, vec![false]),
        (Mode::Exception, Authority::Unvetoed, vec![true]),
        (Mode::Manual, Authority::Hold, vec![]),
        (Mode::Auto, Authority::Auto, vec![]),
    ] {
        let mut flight = Trial::running(facing_away(mode, ""));
        flight.wait(10.5);
        assert_eq!(authority(&flight), expected, "{mode}");
        assert!(flight.responses().iter().all(|response| response.kind == AnswerKind::TimedOut));
        assert_eq!(flight.responses().iter().map(|r| r.flown).collect::<Vec<_>>(), time_outs);
    }
}

#[test]
fn the_aircraft_waits_for_the_first_proposal_only() {
    let mut flight = Trial::running(facing_away(Mode::Consent, ""));
    assert_eq!(flight.wait(4.0).flight().clock.time_s, 0.0);
    let id = flight.id();
    flight.send(Command::Aircraft(AircraftCommand::Reject(id))).wait(5.0);
    assert!(flight.flight().selected().window.is_some() && flight.flight().clock.time_s > 40.0);
    assert!((flight.responses()[0].response_s - 4.0).abs() < 1e-3);
}

#[test]
fn the_window_is_the_same_on_the_wall_clock_at_any_acceleration() {
    for change in [Command::Clock(ClockCommand::Slower), Command::Clock(ClockCommand::Faster)] {
        let mut flight = Trial::running(facing_away(Mode::Consent, ""));
        for _ in 0..10 {
            flight.send(change.clone());
        }
        flight.wait(10.1).wait(9.7);
        assert_eq!(flight.responses().len(), 1);
        assert!(flight.flight().clock.time_s < 90.0);
        flight.wait(0.4);
        assert_eq!(flight.responses()[1].response_s, 10.0);
    }
}

#[test]
fn a_pause_stops_the_window_and_a_stall_cannot_swallow_an_unseen_prompt() {
    let mut flight = Trial::running(facing_away(Mode::Consent, ""));
    flight
        .wait(3.0)
        .send(Command::Clock(ClockCommand::Pause))
        .wait(60.0)
        .send(Command::Clock(ClockCommand::Run));
    assert!((flight.flight().selected().window.unwrap().left_s - 7.0).abs() < 1e-6);
    flight.session.advance(Duration::from_secs(3600));
    assert_eq!(flight.flight().tally().timed_out, 1);
    assert_eq!(flight.flight().selected().window.unwrap().left_s, 10.0);
}

#[test]
fn a_late_key_never_answers_the_next_proposal() {
    let mut flight = Trial::running(facing_away(Mode::Consent, ""));
    let first = flight.id();
    let second = flight.wait(10.3).id();
    assert_eq!(
        flight.send(Command::Aircraft(AircraftCommand::Accept(second))).flight().selected().refusal,
        Some(Refusal::TooSoon)
    );
    assert_eq!(
        flight
            .wait(1.0)
            .send(Command::Aircraft(AircraftCommand::Accept(first)))
            .flight()
            .selected()
            .refusal,
        Some(Refusal::Late)
    );
    assert_eq!(flight.flight().tally().accepted, 0);
    assert_eq!(
        flight
            .wait(0.5)
            .send(Command::Aircraft(AircraftCommand::Accept(second)))
            .flight()
            .tally()
            .accepted,
        1
    );
}

#[test]
fn a_held_key_answers_once() {
    let mut flight = Trial::running(facing_away(Mode::Consent, ""));
    let delay_then_repeats = [0.66].into_iter().chain([0.04; 600]);
    for wait_s in delay_then_repeats {
        let id = flight.id();
        flight.send(Command::Aircraft(AircraftCommand::Reject(id))).wait(wait_s);
    }
    let tally = flight.flight().tally();
    assert_eq!((tally.rejected, tally.timed_out), (1, 2));
}

#[test]
fn a_typed_heading_starts_a_leg_at_once_and_is_held_until_a_proposal_is_accepted() {
    for mode in [Mode::Consent, Mode::Exception, Mode::Auto] {
        let mut flight = Trial::running(mission(&[&format!("mode = '{mode}'"), CLEAR]));
        let west = Heading::from_degrees(250.0);
        let preview = flight
            .wait(14.0)
            .send(Command::Aircraft(AircraftCommand::Draft(Some(west))))
            .flight()
            .shown()
            .preview
            .unwrap();
        let now_s =
            flight.send(Command::Aircraft(AircraftCommand::Steer(west))).flight().clock.time_s;
        let leg = flight.flight().selected().progress.leg.clone().unwrap();
        assert_eq!(
            (leg.from_s, leg.start, leg.order.turn),
            (now_s, preview.start, preview.turns[0])
        );

        flight.wait(45.0);
        assert!(
            (flight.flight().selected().progress.pose().heading - west).abs()
                < Turn::from_degrees(1e-9),
            "{mode}"
        );
        let id = flight.id();
        flight.send(Command::Aircraft(AircraftCommand::Accept(id))).wait(6.0);
        assert_eq!(
            (authority(&flight), flight.flight().selected().typed),
            (Authority::Accepted, None)
        );
    }
}

#[test]
fn an_override_is_a_rejection_only_when_it_closes_a_prompt() {
    let mut flight = Trial::running(facing_away(Mode::Consent, ""));
    flight.send(Command::Aircraft(AircraftCommand::Steer(Heading::from_degrees(180.0))));
    assert_eq!(flight.responses()[0].kind, AnswerKind::Overridden);
    flight
        .send(Command::Aircraft(AircraftCommand::Mode(Mode::Manual)))
        .send(Command::Aircraft(AircraftCommand::Steer(Heading::from_degrees(190.0))));
    assert_eq!((flight.flight().tally().rejected, flight.flight().tally().answers()), (1, 1));
}

#[test]
fn a_single_step_flies_one_leg_and_leaves_the_next_prompt_open() {
    let mut flight = Trial::new(facing_away(Mode::Consent, ""));
    let id = flight.id();
    flight
        .send(Command::Aircraft(AircraftCommand::Reject(id)))
        .send(Command::Clock(ClockCommand::Step))
        .wait(30.0);
    assert_eq!((flight.flight().clock.time_s, flight.flight().clock.running), (90.0, false));
    assert_eq!(flight.flight().selected().window.unwrap().left_s, 10.0);
    assert_eq!(flight.send(Command::Clock(ClockCommand::Step)).flight().clock.time_s, 180.0);
    assert_eq!(flight.responses()[1].kind, AnswerKind::TimedOut);
}

#[test]
fn a_new_threat_on_the_leg_brings_a_new_proposal_for_before_it() {
    let mut flight = Trial::running(mission(&["tolerance_deg = 10", CLEAR]));
    let before = flight.wait(1.0).id();
    let far = Threat::new("Far", Point::new(900.0, -900.0), 5.0);
    assert_eq!(flight.send(Command::Inject(Action::Appear(far))).id(), before);

    let ahead = flight.flight().selected().progress.pose_at(85.0).position;
    flight.send(Command::Inject(Action::Appear(Threat::new("Pop-up", ahead, 4.0))));
    let (picture, proposal) =
        (flight.flight(), flight.flight().selected().proposal.as_ref().unwrap());
    assert!(proposal.id > before && proposal.prompt);
    assert!(picture.clock.time_s < proposal.at_s && proposal.at_s < 40.0);
    assert_eq!(proposal.hold.intrusion.as_ref().unwrap().name, "Pop-up");
    assert!(flight.wait(9.0).flight().selected().window.is_some(), "the window still holds");
}

#[test]
fn the_milps_turn_can_be_taken_only_while_its_result_is_fresh() {
    let mut flight = Trial::running(facing_away(Mode::Consent, ""));
    let (id, query) = (flight.id(), Query::about(flight.flight()).unwrap());
    let comparison = query.solve(&|| true, &|| Duration::ZERO);
    let turn = comparison.turn().unwrap();
    flight
        .send(Command::Aircraft(AircraftCommand::Compare(true)))
        .send(Command::Aircraft(AircraftCommand::Compared(comparison)));
    flight.send(Command::Aircraft(AircraftCommand::TakeMilp(id))).wait(1.0);
    let order = flight.flight().selected().progress.leg.as_ref().unwrap().order;
    assert_eq!((order.turn, order.authority), (turn, Authority::Milp));
    assert_eq!(flight.responses()[0].kind, AnswerKind::Overridden);

    assert!(
        flight.flight().selected().comparison.is_some()
            && flight.flight().selected().fresh_comparison().is_none()
    );
    let id = flight.id();
    assert_eq!(
        flight.send(Command::Aircraft(AircraftCommand::TakeMilp(id))).flight().selected().refusal,
        Some(Refusal::NoPlan)
    );
}

#[test]
fn holding_toward_a_zone_is_warned_of_first_and_alerts_are_ranked_and_merged() {
    let zone = "[[zone]]\nname = 'Town'\nkeep = 'out'\nposition_km = [0, 90]\nradius_km = 9";
    let threat = "[[threat]]\nname = 'Gun'\nposition_km = [0, 54]\nradius_km = 9";
    let mut flight =
        Trial::running(mission(&["mode = 'manual'\nguard = false", CLEAR, zone, threat]));
    flight.wait(1.0);
    for _ in 0..3 {
        flight.send(Command::Aircraft(AircraftCommand::Announce(News::TreeReloaded)));
    }
    assert_eq!(
        flight.alerts(),
        ["crossing Town in 4 min 20 s", "entering Gun in 2 min 20 s", "tree reloaded (x3)"]
    );
    assert_eq!(flight.wait(17.0).alerts(), ["crossing Town in 1 min 30 s", "inside Gun"]);
    assert_eq!(flight.wait(10.0).alerts(), ["on the wrong side of Town"]);
    assert_eq!(flight.wait(10.0).alerts(), [""; 0]);

    let tally = flight.flight().tally();
    assert!((tally.zones["Town"].seconds - 60.0).abs() < 1e-6);
    assert!((tally.threats["Gun"].risk - 13.0 * 9.0 / 27.0).abs() < 1e-6);
}

#[test]
fn clipping_a_threats_edge_is_an_advisory_unless_the_threat_is_deadly() {
    for (risk, level) in [(13, Level::Advisory), (5000, Level::Warning)] {
        let threat = format!("[[threat]]\nposition_km = [64, 27]\nradius_km = 65\nrisk = {risk}");
        let mut flight = Trial::running(mission(&["mode = 'manual'", CLEAR, &threat]));
        assert_eq!(flight.wait(8.0).flight().selected().progress.inside.len(), 1);
        assert_eq!(
            flight.flight().selected().alerts.iter().map(|it| it.level).collect::<Vec<_>>(),
            [level]
        );
    }
}

#[test]
fn a_flight_that_never_arrives_ends_after_five_times_its_way() {
    let steps =
        Trial::flown(facing_away(Mode::Auto, ""), Simulated::Silent).flight().tally().cost();
    let limit = (5.0 * steps).ceil();
    assert!(limit > 60.0);
    let flight = Trial::flown(facing_away(Mode::Consent, ""), Simulated::Silent);
    assert_eq!(flight.flight().outcome, Some(Outcome::OutOfTime));
    assert_eq!(
        (flight.flight().tally().cost(), flight.flight().tally().timed_out),
        (limit, limit as _)
    );
}

#[test]
fn a_saved_mission_or_tree_takes_effect_in_flight_and_keeps_what_has_happened() {
    let script =
        "[[event]]\nat_s = 5\nappear = { name = 'Early', position_km = [90, 9], radius_km = 5 }
        [[event]]\nat_s = 5\nmessage = 'Once'";
    let mut flight = Trial::running(mission(&["mode = 'auto'", CLEAR, script]));
    let pose = flight.wait(2.0).flight().selected().progress.pose();
    flight.send(Command::Replace(mission(&["mode = 'auto'", CLEAR, SAM, script])));
    let picture = flight.flight();
    let names: Vec<_> = picture.map().threats().map(|threat| threat.name).collect();
    assert_eq!(names, ["SAM 1", "Early"]);
    assert_eq!((picture.selected().progress.pose(), picture.quiz.messages.len()), (pose, 1));
    assert_eq!(
        picture.selected().proposal.as_ref().unwrap().hold.intrusion.as_ref().unwrap().name,
        "SAM 1"
    );

    let paper = Rulebook::load("paper").unwrap();
    flight.session.replace_tree(paper.clone());
    let (picture, proposal) =
        (flight.flight(), flight.flight().selected().proposal.as_ref().unwrap());
    let situation = picture.selected().situation_at(proposal, &picture.truth);
    assert_eq!(picture.automation.tree, paper.hash());
    assert_eq!(proposal.turn(), Pilot::new(PilotKind::Default, paper).decide(&situation).turn);
}

#[test]
fn the_clone_flies_each_turn_as_a_stage_and_still_arrives() {
    let mut flight = Trial::running(
        facing_away(Mode::Auto, SAM)
            .edited(|draft| {
                draft.airframe = wilco::mission::Airframe::F16;
            })
            .unwrap()
            .into(),
    );
    let reading = flight.wait(4.0).flight().selected().progress.reading().unwrap().clone();
    assert!(reading.bank_deg.abs() > 5.0 && !reading.aileron.is_empty(), "{reading:?}");
    let pose = flight.flight().selected().progress.pose();
    flight.send(Command::Aircraft(AircraftCommand::Steer(pose.heading)));
    assert_eq!(flight.flight().selected().progress.pose(), pose);
    assert!(
        (flight.flight().selected().progress.reading().unwrap().bank_deg - reading.bank_deg).abs()
            < 2.0
    );

    flight.send(Command::Aircraft(AircraftCommand::Mode(Mode::Exception))).wait(400.0);
    assert_eq!(flight.flight().outcome, Some(Outcome::Arrived));
    let track: Vec<_> = flight.flight().selected().progress.track().collect();
    for pair in track.windows(2) {
        assert!(pair[0].curve.end().position.distance(pair[1].curve.start().position) < 1e-6);
    }
}

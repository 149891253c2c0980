//! Who may turn the aircraft, and when.

use std::time::Duration;

use wilco::mission::{Action, Mode};
use wilco::pilot::{Pilot, PilotKind, Rulebook};
use wilco::sortie::{Answer, Authority, Command, Event, Level, Outcome, Refusal, Simulated};
use wilco::world::{Heading, Point, Threat, Turn};

use super::{CLEAR, Flight, SAM, facing_away, mission};

fn authority(flight: &Flight) -> Authority {
    flight.picture().leg.as_ref().unwrap().order.authority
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
        cost += now.fly(turn).cost();
        now = now.after(&now.fly(turn));
    }
    let mut live = Flight::running(mission.clone());
    live.wait(400.0);
    for flight in [live, Flight::flown(mission.clone(), Simulated::Reject)] {
        let legs =
            flight.events(|e| if let Event::Leg(leg) = e { Some(leg.order.turn) } else { None });
        assert_eq!(legs, turns);
        assert!((flight.picture().tally().cost() - cost).abs() < 1e-9);
        assert_eq!(
            (flight.picture().outcome, flight.responses()),
            (Some(Outcome::Arrived), vec![])
        );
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
        let mut flight = Flight::running(facing_away(mode, ""));
        flight.wait(10.5);
        assert_eq!(authority(&flight), expected, "{mode}");
        assert!(flight.responses().iter().all(|response| response.answer == Answer::TimedOut));
        assert_eq!(flight.responses().iter().map(|r| r.flown).collect::<Vec<_>>(), time_outs);
    }
}

#[test]
fn the_aircraft_waits_for_the_first_proposal_only() {
    let mut flight = Flight::running(facing_away(Mode::Consent, ""));
    assert_eq!(flight.wait(4.0).picture().time_s, 0.0);
    let id = flight.id();
    flight.send(Command::Accept(id)).wait(5.0);
    assert!(flight.picture().window.is_some() && flight.picture().time_s > 40.0);
    assert!((flight.responses()[0].response_s - 4.0).abs() < 1e-3);
}

#[test]
fn the_window_is_the_same_on_the_wall_clock_at_any_acceleration() {
    for change in [Command::Slower, Command::Faster] {
        let mut flight = Flight::running(facing_away(Mode::Consent, ""));
        for _ in 0..10 {
            flight.send(change.clone());
        }
        flight.wait(10.1).wait(9.7);
        assert_eq!(flight.responses().len(), 1);
        assert!(flight.picture().time_s < 90.0);
        flight.wait(0.4);
        assert_eq!(flight.responses()[1].response_s, 10.0);
    }
}

#[test]
fn a_pause_stops_the_window_and_a_stall_cannot_swallow_an_unseen_prompt() {
    let mut flight = Flight::running(facing_away(Mode::Consent, ""));
    flight.wait(3.0).send(Command::Pause).wait(60.0).send(Command::Run);
    assert!((flight.picture().window.unwrap().left_s - 7.0).abs() < 1e-6);
    flight.sortie.advance(Duration::from_secs(3600));
    assert_eq!(flight.picture().tally().timed_out, 1);
    assert_eq!(flight.picture().window.unwrap().left_s, 10.0);
}

#[test]
fn a_late_key_never_answers_the_next_proposal() {
    let mut flight = Flight::running(facing_away(Mode::Consent, ""));
    let first = flight.id();
    let second = flight.wait(10.3).id();
    assert_eq!(flight.send(Command::Accept(second)).picture().refusal, Some(Refusal::TooSoon));
    assert_eq!(
        flight.wait(1.0).send(Command::Accept(first)).picture().refusal,
        Some(Refusal::Late)
    );
    assert_eq!(flight.picture().tally().accepted, 0);
    assert_eq!(flight.wait(0.5).send(Command::Accept(second)).picture().tally().accepted, 1);
}

#[test]
fn a_held_key_answers_once() {
    let mut flight = Flight::running(facing_away(Mode::Consent, ""));
    let delay_then_repeats = [0.66].into_iter().chain([0.04; 600]);
    for wait_s in delay_then_repeats {
        let id = flight.id();
        flight.send(Command::Accept(id)).wait(wait_s);
    }
    let tally = flight.picture().tally();
    assert_eq!((tally.accepted, tally.timed_out), (1, 2));
}

#[test]
fn a_typed_heading_starts_a_leg_at_once_and_is_held_until_a_proposal_is_accepted() {
    for mode in [Mode::Consent, Mode::Exception, Mode::Auto] {
        let mut flight = Flight::running(mission(&[&format!("mode = '{mode}'"), CLEAR]));
        let west = Heading::from_degrees(250.0);
        let preview =
            flight.wait(14.0).send(Command::Draft(Some(west))).picture().preview().unwrap();
        let now_s = flight.send(Command::Steer(west)).picture().time_s;
        let leg = flight.picture().leg.clone().unwrap();
        assert_eq!(
            (leg.from_s, leg.start, leg.order.turn),
            (now_s, preview.start, preview.turns[0])
        );

        flight.wait(45.0);
        assert!(
            (flight.picture().pose().heading - west).abs() < Turn::from_degrees(1e-9),
            "{mode}"
        );
        let id = flight.id();
        flight.send(Command::Accept(id)).wait(6.0);
        assert_eq!((authority(&flight), flight.picture().typed), (Authority::Accepted, None));
    }
}

#[test]
fn an_override_is_a_rejection_only_when_it_closes_a_prompt() {
    let mut flight = Flight::running(facing_away(Mode::Consent, ""));
    flight.send(Command::Steer(Heading::from_degrees(180.0)));
    assert_eq!(flight.responses()[0].answer, Answer::Overridden);
    flight.send(Command::Mode(Mode::Manual)).send(Command::Steer(Heading::from_degrees(190.0)));
    assert_eq!((flight.picture().tally().rejected, flight.picture().tally().decisions()), (1, 1));
}

#[test]
fn a_single_step_flies_one_leg_and_leaves_the_next_prompt_open() {
    let mut flight = Flight::new(facing_away(Mode::Consent, ""));
    let id = flight.id();
    flight.send(Command::Accept(id)).send(Command::Step).wait(30.0);
    assert_eq!((flight.picture().time_s, flight.picture().running), (90.0, false));
    assert_eq!(flight.picture().window.unwrap().left_s, 10.0);
    assert_eq!(flight.send(Command::Step).picture().time_s, 180.0);
    assert_eq!(flight.responses()[1].answer, Answer::TimedOut);
}

#[test]
fn a_new_threat_on_the_leg_brings_a_new_proposal_for_before_it() {
    let mut flight = Flight::running(mission(&["tolerance_deg = 10", CLEAR]));
    let before = flight.wait(1.0).id();
    let far = Threat::new("Far", Point::new(900.0, -900.0), 5.0);
    assert_eq!(flight.send(Command::Inject(Action::Appear(far))).id(), before);

    let ahead = flight.picture().pose_at(85.0).position;
    flight.send(Command::Inject(Action::Appear(Threat::new("Pop-up", ahead, 4.0))));
    let (picture, proposal) = (flight.picture(), flight.picture().proposal.as_ref().unwrap());
    assert!(proposal.id > before && proposal.prompt);
    assert!(picture.time_s < proposal.at_s && proposal.at_s < 40.0);
    assert_eq!(proposal.hold.intrusion.as_ref().unwrap().name, "Pop-up");
    assert!(flight.wait(9.0).picture().window.is_some(), "the window still holds");
}

#[test]
fn the_milps_turn_can_be_taken_only_while_its_result_is_fresh() {
    let mut flight = Flight::running(facing_away(Mode::Consent, ""));
    let (id, query) = (flight.id(), flight.picture().query().unwrap());
    let comparison = query.solve(&|| true, &|| Duration::ZERO);
    let turn = comparison.turn().unwrap();
    flight.send(Command::Compare(true)).send(Command::Compared(comparison));
    flight.send(Command::TakeMilp(id)).wait(1.0);
    let order = flight.picture().leg.as_ref().unwrap().order;
    assert_eq!((order.turn, order.authority), (turn, Authority::Milp));
    assert_eq!(flight.responses()[0].answer, Answer::Overridden);

    assert!(flight.picture().comparison.is_some() && flight.picture().fresh_comparison().is_none());
    let id = flight.id();
    assert_eq!(flight.send(Command::TakeMilp(id)).picture().refusal, Some(Refusal::NoPlan));
}

#[test]
fn holding_toward_a_zone_is_warned_of_first_and_alerts_are_ranked_and_merged() {
    let zone = "[[zone]]\nname = 'Town'\nkeep = 'out'\nposition_km = [0, 90]\nradius_km = 9";
    let threat = "[[threat]]\nname = 'Gun'\nposition_km = [0, 54]\nradius_km = 9";
    let mut flight = Flight::running(mission(&["mode = 'manual'", CLEAR, zone, threat]));
    flight.wait(1.0);
    for _ in 0..3 {
        flight.send(Command::Notice(Level::Advisory, "saved".into()));
    }
    assert_eq!(
        flight.alerts(),
        ["crossing Town in 4 min 20 s", "entering Gun in 2 min 20 s", "saved (x3)"]
    );
    assert_eq!(flight.wait(17.0).alerts(), ["crossing Town in 1 min 30 s", "inside Gun"]);
    assert_eq!(flight.wait(10.0).alerts(), ["on the wrong side of Town"]);
    assert_eq!(flight.wait(10.0).alerts(), [""; 0]);

    let tally = flight.picture().tally();
    assert!((tally.zones["Town"].seconds - 60.0).abs() < 1e-6);
    assert!((tally.threats["Gun"].risk - 13.0 * 9.0 / 27.0).abs() < 1e-6);
}

#[test]
fn clipping_a_threats_edge_is_an_advisory_unless_the_threat_is_deadly() {
    for (risk, level) in [(13, Level::Advisory), (5000, Level::Warning)] {
        let threat = format!("[[threat]]\nposition_km = [64, 27]\nradius_km = 65\nrisk = {risk}");
        let mut flight = Flight::running(mission(&["mode = 'manual'", CLEAR, &threat]));
        assert_eq!(flight.wait(8.0).picture().inside.len(), 1);
        assert_eq!(flight.picture().alerts.iter().map(|it| it.level).collect::<Vec<_>>(), [level]);
    }
}

#[test]
fn a_flight_that_never_arrives_ends_after_sixty_steps() {
    let flight = Flight::flown(facing_away(Mode::Consent, ""), Simulated::Silent);
    assert_eq!(flight.picture().outcome, Some(Outcome::OutOfTime));
    assert_eq!((flight.picture().tally().cost(), flight.picture().tally().timed_out), (60.0, 60));
}

#[test]
fn a_saved_mission_or_tree_takes_effect_in_flight_and_keeps_what_has_happened() {
    let script =
        "[[event]]\nat_s = 5\nappear = { name = 'Early', position_km = [90, 9], radius_km = 5 }
        [[event]]\nat_s = 5\nmessage = 'Once'";
    let mut flight = Flight::running(mission(&["mode = 'auto'", CLEAR, script]));
    let pose = flight.wait(2.0).picture().pose();
    flight.send(Command::Replace(mission(&["mode = 'auto'", CLEAR, SAM, script])));
    let picture = flight.picture();
    let names: Vec<_> = picture.truth.threats().iter().map(|threat| &threat.name).collect();
    assert_eq!(names, ["SAM 1", "Early"]);
    assert_eq!((picture.pose(), picture.messages.len()), (pose, 1));
    assert_eq!(picture.proposal.as_ref().unwrap().hold.intrusion.as_ref().unwrap().name, "SAM 1");

    let paper = Rulebook::load("paper").unwrap();
    flight.sortie.replace_tree(paper.clone());
    let (picture, proposal) = (flight.picture(), flight.picture().proposal.as_ref().unwrap());
    let situation = picture.situation_at(proposal, &picture.truth);
    assert_eq!(picture.tree, paper.hash());
    assert_eq!(proposal.turn(), Pilot::new(PilotKind::Default, paper).decide(&situation).turn);
}

#[test]
fn the_clone_flies_each_turn_as_a_stage_and_still_arrives() {
    let mut flight = Flight::running(
        facing_away(Mode::Auto, SAM)
            .edited(|draft| {
                draft.airframe = wilco::mission::Airframe::F16;
            })
            .unwrap()
            .into(),
    );
    let reading = flight.wait(4.0).picture().reading().unwrap().clone();
    assert!(reading.bank_deg.abs() > 5.0 && !reading.aileron.is_empty(), "{reading:?}");
    let pose = flight.picture().pose();
    flight.send(Command::Steer(pose.heading));
    assert_eq!(flight.picture().pose(), pose);
    assert!((flight.picture().reading().unwrap().bank_deg - reading.bank_deg).abs() < 2.0);

    flight.send(Command::Mode(Mode::Exception)).wait(400.0);
    assert_eq!(flight.picture().outcome, Some(Outcome::Arrived));
    let track: Vec<_> = flight.picture().track().collect();
    for pair in track.windows(2) {
        assert!(pair[0].leg.end().position.distance(pair[1].leg.start().position) < 1e-6);
    }
}

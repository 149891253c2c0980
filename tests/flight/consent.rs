//! Whatever the commands and their timing, consent mode never flies an unagreed turn.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wilco::log;
use wilco::mission::{Action, Mode, Until};
use wilco::session::{ClockCommand, Command, Event, Flight, Session, Stamped};
use wilco::supervise::{AircraftCommand, AircraftEvent, AnswerKind, Appraised, ProposalId};
use wilco::world::{Heading, Threat, Turn};

use super::{CLEAR, SAM, mission, setup};

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant)]
enum Act {
    Wait(f64),
    /// An answer to the proposal on the screen, or to one so many before it.
    Answer(bool, u64),
    Send(Command),
    PopUp(f64),
}

fn act() -> impl Strategy<Value = Act> {
    let plain = [
        Command::Clock(ClockCommand::Run),
        Command::Clock(ClockCommand::Run),
        Command::Clock(ClockCommand::Pause),
        Command::Clock(ClockCommand::Step),
        Command::Clock(ClockCommand::Faster),
        Command::Clock(ClockCommand::Slower),
    ];
    let modes = [Mode::ALL.as_slice(), &[Mode::Consent; 6]].concat();
    prop_oneof![
        5 => (0.0..12.0).prop_map(Act::Wait),
        2 => (0.0..0.5).prop_map(Act::Wait),
        4 => (prop::bool::weighted(0.8), prop::sample::select(vec![0, 0, 0, 1])).prop_map(|(yes, back)| Act::Answer(yes, back)),
        3 => prop::sample::select(plain.to_vec()).prop_map(Act::Send),
        1 => (0.0..360.0).prop_map(|to| Act::Send(Command::Aircraft(AircraftCommand::Steer(Heading::from_degrees(to))))),
        1 => prop::sample::select(modes).prop_map(|mode| Act::Send(Command::Aircraft(AircraftCommand::Mode(mode)))),
        1 => prop_oneof![
            (1.0..90.0).prop_map(Act::PopUp),
            (1.0..200.0).prop_map(|s| Act::Send(Command::Inject(Action::LostLink(Until::ElapsedS(s))))),
        ],
    ]
}

fn perform(session: &mut Session, act: Act) {
    let flight = session.flight();
    match act {
        Act::Wait(seconds) => session.advance(Duration::from_secs_f64(seconds)),
        Act::Send(command) => session.command(command),
        Act::Answer(yes, back) => {
            let id = ProposalId(
                flight.selected().proposal.as_ref().map_or(1, |shown| shown.id.0) - back,
            );
            session.command(if yes {
                Command::Aircraft(AircraftCommand::Accept(id))
            } else {
                Command::Aircraft(AircraftCommand::Reject(id))
            });
        }
        Act::PopUp(in_s) => {
            let place = flight.selected().progress.pose_at(flight.clock.time_s + in_s).position;
            let threat = Threat::new(format!("Pop-up {in_s}"), place, 3.0);
            session.command(Command::Inject(Action::Appear(threat)));
        }
    }
}

/// Follows the agreed heading by the rules of authority alone, and holds each leg to it.
fn check_consent(records: &[Stamped], start: Heading) -> Result<(), TestCaseError> {
    let (mut mode, mut agreed, mut leg_end) = (Mode::Consent, start, start);
    let (mut typed, mut shown, mut accepted) = (false, None, false);
    for record in records {
        match &record.event {
            Event::Aircraft(AircraftEvent::ModeSet { mode: new }) => {
                (mode, agreed, typed, accepted) = (*new, leg_end, false, false)
            }
            Event::Aircraft(AircraftEvent::Steered(heading_deg)) => {
                (agreed, typed, accepted) = (*heading_deg, true, false)
            }
            Event::Aircraft(AircraftEvent::Proposed(Appraised { proposal, .. })) => {
                accepted &= shown.is_some_and(|(id, _)| id == proposal.id);
                shown = Some((proposal.id, proposal.heading()));
                let weight: f64 =
                    proposal.decision.explanation.rules.iter().map(|rule| rule.weight).sum();
                prop_assert!((weight - 1.0).abs() < 1e-4);
            }
            Event::Aircraft(AircraftEvent::Answered(response)) => {
                prop_assert_eq!(Some(response.proposal), shown.map(|(id, _)| id));
                accepted = response.kind == AnswerKind::Accepted;
            }
            Event::Aircraft(AircraftEvent::Ordered(_)) => accepted = true,
            Event::Aircraft(AircraftEvent::Leg((leg, _))) => {
                leg_end = leg.trajectory().pose_at(f64::MAX).unwrap().heading;
                if let (true, Some((_, heading))) = (std::mem::take(&mut accepted), shown) {
                    (agreed, typed) = (heading, false);
                }
                if leg.order.authority == wilco::supervise::Authority::Orbit {
                    // The mission's lost-link procedure is consent given beforehand.
                    (agreed, typed) = (leg_end, false);
                }
                let (before, after) =
                    ((agreed - leg.start.heading).abs(), (agreed - leg_end).abs());
                let is_within = after <= Turn::from_degrees(5.0 + 1e-9);
                // A leg cut short by an urgent proposal leaves part of an agreed turn still to fly.
                let is_toward = after < before && leg.order.turn.abs() == Turn::from_degrees(65.0);
                prop_assert!(
                    mode != Mode::Consent || is_within || is_toward && typed,
                    "{leg:?} ends {after} from {agreed}"
                );
            }
            _ => {}
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_leg_ends_near_the_agreed_heading_and_the_events_alone_give_the_picture(
        heading in 0..360_u16,
        acts in prop::collection::vec(act(), 20..120),
    ) {
        let mission = mission(&[&CLEAR.replace("heading_deg = 0", &format!("heading_deg = {heading}")), SAM]);
        let mut session = Session::new(mission.clone(), setup()).unwrap();
        let mut replayed = None;
        let mut records = Vec::new();
        for act in [Act::Send(Command::Clock(ClockCommand::Run))].into_iter().chain(acts) {
            perform(&mut session, act);
            for record in session.take_events() {
                let line = serde_json::to_vec(&log::stored_event(&record))?;
                let read = log::read_event(log::FORMAT, &line).unwrap().unwrap();
                replayed.get_or_insert_with(|| Flight::before(&read.event).unwrap()).apply(&read);
                records.push(record);
            }
            let mut now = replayed.clone().unwrap();
            now.tick(session.flight().clock.time_s, session.flight().clock.wall_s);
            prop_assert_eq!(&now, session.flight());
        }
        check_consent(&records, mission.start.heading)?;
    }
}

//! Whatever the commands and their timing, consent mode never flies an unagreed turn.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wilco::log;
use wilco::mission::{Action, Mode, Until};
use wilco::session::{ClockCommand, Command, Event, Flight, ScriptEvent, Session, Stamped};
use wilco::supervise::{
    AircraftCommand, AircraftEvent, AnswerKind, Appraised, Authority, Correction, Order, Proposal,
    ProposalId, Purpose, Unasked,
};
use wilco::world::{Heading, Point, Threat, Turn, Waypoint};

use super::{CLEAR, SAM, mission, setup};

/// More of the route, with a zone beside it.
const ONWARD: &str = "
[[waypoint]]
position_km = [150, 300]
[[waypoint]]
position_km = [150, 0]
[[zone]]
name = 'Town'
keep = 'out'
position_km = [-60, -10]
radius_km = 20
";

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant)]
enum Act {
    Wait(f64),
    /// An answer to the proposal on the screen, or to one so many before it.
    Answer(bool, u64),
    Send(Command),
    PopUp(f64),
    /// One of the orders, previewed so many seconds before it is given.
    Order(usize, f64),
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
        2 => (0..ORDERS, prop::sample::select(vec![0.0, 0.0, 3.0])).prop_map(|(kind, wait)| Act::Order(kind, wait)),
        1 => prop::sample::select(modes).prop_map(|mode| Act::Send(Command::Aircraft(AircraftCommand::Mode(mode)))),
        1 => prop_oneof![
            (1.0..90.0).prop_map(Act::PopUp),
            (1.0..200.0).prop_map(|s| Act::Send(Command::Inject(Action::LostLink(Until::ElapsedS(s))))),
        ],
    ]
}

const ORDERS: usize = 11;

fn order(kind: usize, flight: &Flight) -> Order {
    let own = flight.selected();
    let (next, abeam) =
        (own.progress.reached, own.progress.pose().position + Point::new(70.0, 20.0));
    match kind {
        0 => Order::Pass(own.other_ways().into_iter().next().unwrap_or_default()),
        1 => Order::Direct(next + 1),
        2 => Order::Skip(next),
        3 => Order::Add(Waypoint::new("point", abeam, 10.0)),
        4 => Order::Orbit,
        5 | 6 => Order::Resume,
        7 => Order::Home,
        8 => Order::AgreeRoute(!own.route_agreed),
        9 => Order::Correct(Correction::Mark(Threat::new("Mark", abeam, 30.0))),
        _ => Order::Correct(Correction::Dismiss("SAM 1".into())),
    }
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
        Act::Order(kind, wait_s) => {
            let order = order(kind, flight);
            let path = session.preview(&order).ok().and_then(|preview| preview.path);
            session.advance(Duration::from_secs_f64(wait_s));
            session.command(Command::Aircraft(AircraftCommand::Order(order, path)));
        }
        Act::PopUp(in_s) => {
            let place = flight.selected().progress.pose_at(flight.clock.time_s + in_s).position;
            let threat = Threat::new(format!("Pop-up {in_s}"), place, 3.0);
            session.command(Command::Inject(Action::Appear(threat)));
        }
    }
}

/// The headings along a path that was drawn, by mission time. After its end, the last is held.
#[derive(Clone, Debug)]
struct Drawn(f64, Heading, Vec<Turn>);

impl Drawn {
    fn straight(heading: Heading) -> Self {
        Self(0.0, heading, Vec::new())
    }

    fn of(proposal: &Proposal) -> Self {
        let turns = &proposal.decision.forecast.turns;
        Self(
            proposal.at_s,
            proposal.start().heading,
            turns[..proposal.manoeuvre.legs.max(1)].into(),
        )
    }

    fn heading_at(&self, time_s: f64) -> Heading {
        let shares = (0..).map(|leg| ((time_s - self.0) / 90.0 - f64::from(leg)).clamp(0.0, 1.0));
        self.2.iter().zip(shares).fold(self.1, |heading, (&turn, share)| heading + turn * share)
    }
}

/// Follows what was agreed by the rules of authority alone, and holds each leg to it.
fn check_consent(records: &[Stamped], start: Heading) -> Result<(), TestCaseError> {
    use AircraftEvent::*;
    let (mut mode, mut agreed, mut aim) = (Mode::Consent, Drawn::straight(start), start);
    let mut shown = None::<Arc<Proposal>>;
    let (mut typed, mut orbiting, mut route_agreed, mut link_lost) = (None, false, false, false);
    for record in records {
        let event = match &record.event {
            Event::Aircraft(event) => event,
            Event::Script(
                ScriptEvent::Injected(Action::LostLink(_)) | ScriptEvent::LinkRestored,
            ) => {
                link_lost = record.event.key() == "injected";
                continue;
            }
            _ => continue,
        };
        match event {
            ModeSet { mode: new } => (mode, agreed, typed) = (*new, Drawn::straight(aim), None),
            &Steered(heading) => {
                shown = None;
                (agreed, typed, orbiting) = (Drawn::straight(heading), Some(heading), false)
            }
            Proposed(Appraised { proposal, .. }) => {
                let weight: f64 =
                    proposal.decision.explanation.rules.iter().map(|rule| rule.weight).sum();
                prop_assert!((weight - 1.0).abs() < 1e-4);
                if proposal.unasked == Unasked::Route {
                    prop_assert!(
                        route_agreed && matches!(proposal.manoeuvre.purpose, Purpose::For(_))
                    );
                    agreed = Drawn::of(proposal);
                }
                let silent = proposal.guard.as_ref().map_or(proposal.hold.turns[0], |it| it.0);
                prop_assert!(
                    !proposal.prompt || (proposal.turn() - silent).abs() > Turn::from_degrees(0.9)
                );
                shown = Some(proposal.clone());
            }
            Answered(answer) => {
                let proposal = shown.as_ref().unwrap();
                prop_assert_eq!(answer.proposal, proposal.id);
                prop_assert!(
                    mode != Mode::Consent || answer.flown == (answer.kind == AnswerKind::Accepted)
                );
                if answer.flown {
                    agreed = Drawn::of(proposal);
                }
            }
            Ordered(_) => agreed = Drawn::of(shown.as_ref().unwrap()),
            Given(given) => match (&given.order, &given.path) {
                (&Order::AgreeRoute(on), _) => route_agreed = on,
                (Order::Correct(_), _) => {}
                (order, path) => {
                    (orbiting, typed) = (*order == Order::Orbit, None);
                    let drawn = path
                        .as_ref()
                        .map(|it| Drawn(90.0 * it.from_leg, it.heading, it.turns.clone()));
                    agreed = drawn.unwrap_or(Drawn::straight(aim));
                }
            },
            Leg((leg, _)) => {
                let (authority, wanted) =
                    (leg.order.authority, agreed.heading_at(leg.from_s + leg.seconds));
                let after = (wanted - leg.aim()).abs();
                let is_rightful = match authority {
                    Authority::Guard => {
                        shown.is_none() || shown.iter().any(|it| it.guard.is_some())
                    }
                    Authority::Orbit => link_lost,
                    Authority::Waiting => orbiting,
                    // Straight on: the turn that was under way is finished, and no other begun.
                    Authority::Hold => {
                        (leg.aim() - aim).abs() < Turn::from_degrees(1e-6)
                            || leg.order.turn.abs().degrees() == 65.0
                    }
                    // An own heading stands until a leg of accepted advice is flown.
                    Authority::Typed => typed.is_some_and(|own| {
                        let [before, after] =
                            [leg.start.heading, leg.aim()].map(|it| (own - it).abs());
                        after < before || after.degrees() < 1e-6
                    }),
                    _ => after <= Turn::from_degrees(5.02),
                };
                prop_assert!(
                    mode != Mode::Consent || is_rightful,
                    "{leg:?} ends {after} from {agreed:?}"
                );

                (aim, shown) = (leg.aim(), None);
                typed.take_if(|_| matches!(authority, Authority::Accepted | Authority::Unvetoed));
                match authority {
                    Authority::Hold => agreed = Drawn::straight(agreed.heading_at(leg.from_s)),
                    Authority::Guard
                    | Authority::Orbit
                    | Authority::Waiting
                    | Authority::Auto
                    | Authority::Continue => agreed = Drawn::straight(aim),
                    _ => {}
                }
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
    fn every_leg_keeps_to_an_agreed_path_or_says_whose_it_is_and_the_events_alone_give_the_picture(
        heading in 0..360_u16,
        acts in prop::collection::vec(act(), 20..120),
    ) {
        let mission = mission(&[&CLEAR.replace("heading_deg = 0", &format!("heading_deg = {heading}")), ONWARD, SAM]);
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

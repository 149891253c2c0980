//! The guard keeps an aircraft out of zones whatever is done or left undone, and a lost link has its procedure.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use wilco::mission::{Action, Fault, Mode, Until};
use wilco::pilot::PilotKind;
use wilco::plan::Guard;
use wilco::session::{ClockCommand, Command, Event, Outcome, Session, Setup, Simulated};
use wilco::supervise::{AircraftCommand, AircraftEvent, Authority, Order};
use wilco::world::{Heading, Lift, Wind};

use super::ways::{DRONE, rectangle, waypoint};
use super::{Trial, mission, setup};

/// A small fenced field with walls and round zones that may overlap, any turn limit, and lost links.
fn random_map(random: &mut ChaCha8Rng) -> String {
    let turn = *[25, 45, 65, 120].choose(random).unwrap();
    let procedure = *["orbit", "continue", "return"].choose(random).unwrap();
    let mut between = |low: f64, high: f64| random.random_range(low..high).round();
    let mut text = format!(
        "on_lost_link = '{procedure}'\n{DRONE}max_turn_deg = {turn}\nheading_deg = {}\n",
        between(0.0, 360.0)
    );
    text += &rectangle("Fence", "in", [-500.0, -400.0, 500.0, 600.0]);
    for number in 0..between(1.0, 9.0) as usize {
        let (east, north) = (between(-500.0, 400.0), between(-400.0, 500.0));
        text += &match number % 3 {
            0 => rectangle(
                &format!("Wall {number}"),
                "out",
                [east, north, east + between(2.0, 400.0), north + 3.0],
            ),
            1 => rectangle(
                &format!("Wall {number}"),
                "out",
                [east, north, east + 20.0, north + between(20.0, 400.0)],
            ),
            _ => format!(
                "[[zone]]\nkeep = 'out'\nposition_m = [{east}, {north}]\nradius_m = {}\n",
                between(5.0, 120.0)
            ),
        };
    }
    text += &(0..3).map(|_| waypoint(between(-520.0, 520.0), between(-420.0, 620.0))).join("");
    text + &format!(
        "[[event]]\nat_s = {}\nlost_link = true\nfor_s = {}\n",
        between(0.0, 90.0),
        between(5.0, 90.0)
    )
}

/// It flies each kind of vehicle, in winds of up to half its airspeed that shift and are misjudged.
/// Gives whether the flight had a clear way on at its start, and so was flown.
fn stays_out(seed: u64) -> bool {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (text, mode) = (random_map(&mut random), *Mode::ALL.choose(&mut random).unwrap());
    let lift = [None, Some(Lift::USUAL_WINGS), Some(Lift::USUAL_ROTORS)][seed as usize / 2 % 3];
    let mut wind = || Wind {
        from: random.random_range(0.0..360.0).into(),
        speed_mps: random.random_range(0.0..7.5),
    };
    let winds = [wind(), wind(), wind()];
    let mission = mission(&[&format!("mode = '{mode}'"), &text]).edited(|draft| {
        draft.aircraft.lift = lift;
        if seed % 2 == 1 {
            draft.wind = winds[0];
        }
    });
    let mission = Arc::new(mission.unwrap());
    let start = mission.situation();
    if start.hazards.clearance_km(start.pose.position) <= Some(0.0)
        || !Guard::default().has_escape(&start)
    {
        return false;
    }
    let pilots = [
        PilotKind::Default,
        PilotKind::Default,
        PilotKind::Rules,
        PilotKind::Lookahead,
        PilotKind::Milp,
    ];
    let pilot = pilots[seed as usize % if seed.is_multiple_of(3) { 5 } else { 4 }];
    let mut session = Session::new(mission.clone(), Setup { pilot, ..setup() }).unwrap();
    session.command(Command::Clock(ClockCommand::Run));
    if seed % 4 == 1 {
        let fault = Fault::Wind(winds[1]);
        session.command(Command::Inject(Action::Fault { fault, until: Until::End }));
    }
    let silence = random.random_range(0.0..1.0);
    for _ in 0..120 {
        session.advance(Duration::from_secs_f64(random.random_range(0.1..4.0)));
        let id = session.flight().selected().proposal.as_ref().map(|proposal| proposal.id);
        let command = match (id, random.random_range(0..10)) {
            _ if random.random_bool(silence) => continue,
            (Some(id), 0..4) => AircraftCommand::Accept(id),
            (Some(id), 4..6) => AircraftCommand::Reject(id),
            (_, 6) => AircraftCommand::Mode(*Mode::ALL.choose(&mut random).unwrap()),
            (_, 7) => {
                let orders = [
                    Order::Orbit,
                    Order::Resume,
                    Order::Home,
                    Order::Skip(session.flight().selected().progress.reached),
                ];
                let order = orders.choose(&mut random).unwrap().clone();
                let path = session.preview(&order).ok().and_then(|preview| preview.path);
                if seed % 2 == 1 {
                    let wind = Wind { speed_mps: winds[0].speed_mps, ..winds[2] };
                    session.command(Command::Inject(Action::Wind(wind)));
                }
                AircraftCommand::Order(order, path)
            }
            _ => AircraftCommand::Steer(Heading::from_degrees(random.random_range(0.0..360.0))),
        };
        session.command(Command::Aircraft(command));
    }
    assert_eq!(session.flight().tally().zones.len(), 0, "seed {seed}, {pilot:?}, {mode}:\n{text}");
    true
}

#[test]
fn an_aircraft_with_a_clear_way_on_never_enters_a_zone() {
    assert!((0..60).into_par_iter().filter(|&seed| stays_out(seed)).count() > 40);
}

#[test]
#[ignore = "takes minutes"]
fn many_aircraft_with_a_clear_way_on_never_enter_a_zone() {
    assert!((60..1500).into_par_iter().filter(|&seed| stays_out(seed)).count() > 1000);
}

fn authorities(trial: &Trial) -> Vec<Authority> {
    let authority = |event: &Event| match event {
        Event::Aircraft(AircraftEvent::Leg((leg, _))) => Some(leg.order.authority),
        _ => None,
    };
    trial.events(authority).into_iter().map(|(_, authority)| authority).dedup().collect()
}

fn field() -> String {
    format!(
        "{DRONE}heading_deg = 90\n{}{}",
        waypoint(0.0, 2000.0),
        rectangle("Fence", "in", [-400.0, -400.0, 400.0, 2500.0])
    )
}

#[test]
fn silence_ends_in_an_orbit_inside_the_fence_unless_the_guard_is_off() {
    let trial = Trial::flown(mission(&[&field()]), Simulated::Silent);
    assert_eq!(authorities(&trial), [Authority::Hold, Authority::Guard]);
    assert!(trial.flight().tally().zones.is_empty());
    let trial = Trial::flown(mission(&["guard = false", &field()]), Simulated::Silent);
    assert_eq!(
        (authorities(&trial), trial.flight().tally().zones.len()),
        (vec![Authority::Hold], 1)
    );
}

#[test]
fn only_a_heading_confirmed_twice_crosses_a_zone_and_only_that_zone() {
    let shed = rectangle("Shed", "out", [150.0, -100.0, 170.0, 100.0]);
    let east = Heading::from_degrees(90.0);
    for (command, crossed) in [
        (AircraftCommand::Steer(east), vec![]),
        (AircraftCommand::Cross(east, "Shed".into()), vec!["Shed"]),
    ] {
        let mut trial = Trial::running(mission(&["mode = 'manual'", &field(), &shed]));
        trial.send(Command::Aircraft(command)).session.fly_out(&mut Simulated::Silent);
        assert_eq!(trial.flight().tally().zones.keys().collect_vec(), crossed);
    }
}

#[test]
fn a_lost_link_starts_the_missions_procedure() {
    let lost = |settings: &str| {
        let event = "[[event]]\nat_s = 60\nlost_link = true";
        let trial = Trial::flown(mission(&[settings, &field(), event]), Simulated::Accept);
        assert!(trial.flight().tally().zones.is_empty());
        let north_km = trial.flight().selected().progress.pose().position.y;
        (trial.flight().outcome.unwrap(), *authorities(&trial).last().unwrap(), north_km)
    };
    assert!(matches!(lost(""), (Outcome::OutOfTime, Authority::Orbit, 0.7..1.1)));
    assert!(matches!(
        lost("on_lost_link = 'return'"),
        (Outcome::OutOfTime, Authority::Orbit, -0.2..0.2)
    ));
    assert!(matches!(lost("mode = 'auto'\non_lost_link = 'orbit'"), (_, Authority::Orbit, _)));
    assert_eq!(lost("on_lost_link = 'continue'").0, Outcome::Arrived);
    assert_eq!(lost("mode = 'exception'").0, Outcome::Arrived);
}

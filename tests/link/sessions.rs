//! A session on a link, through the library, for what the binary cannot be made to do on cue.

use std::time::Duration;

use wilco::mission::Overrides;
use wilco::pilot::Rulebook;
use wilco::session::{Command, Session, Setup};
use wilco::vehicle::link::{Linked, Radio};

use crate::common::eventually;
use crate::stand_in::StandIn;
use crate::wire::{GUIDED, LOITER};

fn watching(vehicle: &StandIn) -> Session {
    let radio = Radio::open(&vehicle.address.parse().unwrap()).unwrap();
    let survey = radio.survey(|_| {}).unwrap();
    let mission = survey.mission(&[], &Overrides::default()).unwrap().mission;
    let linked = Box::new(Linked::new(radio, &survey, &mission));
    Session::watching(mission.into(), Setup::new(Rulebook::builtin().unwrap()), linked).unwrap()
}

fn follow_until(session: &mut Session, what: &str, has_happened: impl Fn(&Session) -> bool) {
    eventually(what, || {
        session.advance(Duration::from_millis(20));
        has_happened(session)
    });
}

fn has_told(session: &mut Session, words: &str) -> bool {
    session.take_events().iter().any(|it| it.event.to_string().contains(words))
}

#[test]
fn a_console_that_stalls_has_control_given_back_for_it() {
    let vehicle = StandIn::tcp(|_| {});
    let mut session = watching(&vehicle);
    session.command(Command::Control(true));
    follow_until(&mut session, "control", |it| !it.flight().selected().is_watched());
    eventually("LOITER", || vehicle.world().plane.modes == [GUIDED, LOITER]);
    follow_until(&mut session, "the news", |it| it.flight().selected().is_watched());
    session.advance(Duration::ZERO);
    assert!(has_told(&mut session, "the console has fallen behind the vehicle"));
}

#[test]
fn control_is_not_taken_where_no_turn_could_keep_out_of_a_zone() {
    let vehicle = StandIn::tcp(|_| {});
    let mut session = watching(&vehicle);
    let mut world = vehicle.world();
    // It faces the keep-out from 70 m, and all but stands still there.
    (world.plane.position, world.plane.course) = ((0.0, 830.0).into(), Default::default());
    (world.plane.flies_on, world.tick_ms) = (true, 300);
    drop(world);
    // The jump itself gives a false course, so a few positions more are waited for.
    follow_until(&mut session, "the jump", |it| {
        it.flight().selected().progress.pose().position.y > 0.84
    });
    session.command(Command::Control(true));
    assert!(has_told(&mut session, "control waits until there is a clear way on"));
    assert_eq!(vehicle.world().plane.commands(), 0);
}

//! One prompt for one manoeuvre, and what each order does.

use wilco::mission::{Action, Until};
use wilco::session::{Command, Event, Outcome, Simulated};
use wilco::supervise::{
    AircraftCommand, AircraftEvent, Authority, Correction, Merit, Order, Purpose, Refusal,
};
use wilco::world::{Point, Side, Threat, Waypoint};

use super::{CLEAR, SAM, Trial, mission};

const SQUARE: &str = "
[[waypoint]]
name = 'Bravo'
position_km = [200, 300]
[[waypoint]]
name = 'Charlie'
position_km = [200, 0]
";

impl Trial {
    /// Previews an order and gives it, as the console does.
    pub fn order(&mut self, order: Order) -> &mut Self {
        let path = self.session.preview(&order).unwrap().path;
        self.send(Command::Aircraft(AircraftCommand::Order(order, path)))
    }

    fn reject(&mut self) -> &mut Self {
        let id = self.wait(1.0).id();
        self.send(Command::Aircraft(AircraftCommand::Reject(id)))
    }

    pub fn finish(&mut self) -> &mut Self {
        self.session.fly_out(&mut Simulated::Accept);
        self.records.extend(self.session.take_events());
        self
    }

    fn reached(&self) -> Vec<&str> {
        let name = |event| match event {
            &Event::Aircraft(AircraftEvent::Reached { ref name, .. }) => Some(name.as_str()),
            _ => None,
        };
        self.events(name).into_iter().map(|it| it.1).collect()
    }

    fn authorities(&self) -> Vec<Authority> {
        let authority = |event: &Event| match event {
            Event::Aircraft(AircraftEvent::Leg((leg, _))) => Some(leg.order.authority),
            _ => None,
        };
        self.events(authority).into_iter().map(|it| it.1).collect()
    }

    fn merits(&self) -> Vec<Merit> {
        let merit = |event: &Event| match event {
            Event::Aircraft(AircraftEvent::Given(given)) => given.merit,
            _ => None,
        };
        self.events(merit).into_iter().map(|it| it.1).collect()
    }

    fn side(&self) -> Side {
        self.flight().selected().proposal.as_ref().unwrap().decision.ways[0].passes[0].side
    }

    fn east_km(&self) -> (f64, f64) {
        let east = self.flight().selected().progress.track().map(|it| it.curve.end().position.x);
        east.fold((0.0, 0.0), |(least, most), km| (km.min(least), km.max(most)))
    }
}

#[test]
fn going_round_a_threat_is_one_prompt_that_says_where_the_turn_ends_and_what_it_is_for() {
    let about = CLEAR.replace("heading_deg = 0", "heading_deg = 100");
    let mut flight = Trial::running(mission(&[&about, SAM]));
    let proposal = flight.flight().selected().proposal.clone().unwrap();
    assert_eq!(proposal.manoeuvre.purpose, Purpose::Round("SAM 1".into()));
    assert!(proposal.whole_turn().abs() > proposal.turn().abs());
    flight.finish();
    assert_eq!((flight.responses().len(), flight.flight().outcome), (1, Some(Outcome::Arrived)));
    let aim = |event: &Event| match event {
        Event::Aircraft(AircraftEvent::Leg((leg, _))) => Some(leg.aim().to_string()),
        _ => None,
    };
    assert!(flight.events(aim).iter().any(|it| it.1 == proposal.heading().to_string()));
}

#[test]
fn a_change_in_mid_manoeuvre_asks_again() {
    let mut flight = Trial::running(mission(&[CLEAR, SAM]));
    let id = flight.wait(1.0).id();
    flight.send(Command::Aircraft(AircraftCommand::Accept(id))).wait(10.0);
    assert_eq!(flight.flight().selected().next_turning().authority, Authority::Agreed);
    let pose = flight.flight().selected().proposal.as_ref().unwrap().start();
    let ahead = pose.position + pose.heading.direction() * 45.0;
    flight.send(Command::Inject(Action::Appear(Threat::new("Pop-up", ahead, 15.0))));
    assert!(flight.flight().selected().window.is_some());
}

#[test]
fn a_rejection_offers_the_next_way_and_accepting_that_binds_it() {
    let mut flight = Trial::running(mission(&[CLEAR, SAM]));
    assert_eq!(flight.side(), Side::Left);
    assert_eq!(flight.reject().side(), Side::Right);
    assert!(flight.flight().selected().window.is_some());
    assert!(flight.finish().east_km().1 > 75.0);

    // With every way rejected it flies straight on, and then asks afresh.
    let mut flight = Trial::running(mission(&[CLEAR, SAM]));
    flight.reject().reject().wait(1.0);
    assert_eq!((flight.authorities(), flight.side()), (vec![Authority::Hold], Side::Left));
}

#[test]
fn an_order_flies_its_preview_unasked() {
    let mut flight = Trial::running(mission(&[CLEAR, SAM]));
    let order = Order::Pass(flight.flight().selected().other_ways().remove(0));
    let preview = flight.session.preview(&order).unwrap();
    flight.order(order).finish();
    assert_eq!((flight.authorities()[0], flight.responses().len()), (Authority::Ordered, 1));
    assert!((flight.flight().clock.time_s - preview.time_s.unwrap()).abs() < 1.0);
    assert!(flight.east_km().1 > 75.0);
    assert!(matches!(flight.merits()[..], [Merit::Harmless | Merit::Wrong(_)]));
}

#[test]
fn waypoints_are_skipped_added_and_gone_direct_to() {
    let point = Waypoint::new("point 1", Point::new(-100.0, 100.0), 10.0);
    for (order, reached, skipped) in [
        (Order::Direct(2), vec!["Charlie"], 2),
        (Order::Skip(1), vec!["waypoint 1", "Charlie"], 1),
        (Order::Add(point), vec!["point 1", "waypoint 1", "Bravo", "Charlie"], 0),
    ] {
        let mut flight = Trial::running(mission(&[CLEAR, SQUARE]));
        flight.wait(2.0).order(order).finish();
        assert_eq!((flight.reached(), flight.flight().outcome), (reached, Some(Outcome::Arrived)));
        assert_eq!(flight.flight().selected().progress.edits.skipped.len(), skipped);
        assert!(matches!(flight.merits()[..], [Merit::Wrong(_)]));
    }
    let flight = Trial::running(mission(&[CLEAR]));
    assert_eq!(flight.session.preview(&Order::Skip(0)), Err(Refusal::Needless));
}

#[test]
fn the_script_counts_the_missions_own_waypoints() {
    let cue = "[[event]]\nat_waypoint = 1\nmessage = 'Past the first'";
    let mut flight = Trial::running(mission(&[CLEAR, SQUARE, cue]));
    flight
        .wait(2.0)
        .order(Order::Add(Waypoint::new("point 1", Point::new(0.0, 100.0), 10.0)))
        .finish();
    let time_s =
        |key: &str, nth: usize| flight.events(|event| (event.key() == key).then_some(()))[nth].0;
    assert_eq!(time_s("scripted", 0), time_s("reached", 1));
}

#[test]
fn an_orbit_lasts_until_it_is_resumed_and_uses_none_of_the_time_allowed() {
    let mut flight = Trial::running(mission(&["mode = 'auto'", CLEAR]));
    let here = flight.wait(3.0).flight().selected().progress.pose().position;
    flight.order(Order::Orbit).wait(1000.0);
    let own = flight.flight().selected();
    assert_eq!(
        (own.progress.authority(), flight.flight().outcome),
        (Some(Authority::Waiting), None)
    );
    assert!(
        own.progress.pose().position.distance(here) <= 2.0 * own.progress.aircraft.turn_radius_km()
    );
    assert_eq!(flight.order(Order::Resume).finish().flight().outcome, Some(Outcome::Arrived));
}

#[test]
fn home_ends_the_flight_unless_the_route_is_resumed() {
    let away = || {
        let mut flight = Trial::running(mission(&[CLEAR, SQUARE]));
        flight.wait(40.0).order(Order::Home);
        flight
    };
    let mut flight = away();
    assert_eq!(
        (flight.finish().flight().outcome, flight.reached()),
        (Some(Outcome::Returned), vec!["home"])
    );
    let mut flight = away();
    // A save of the mission does not call the aircraft back out.
    flight.send(Command::Replace(mission(&[CLEAR, SQUARE, SAM]))).wait(12.0);
    assert!(flight.flight().selected().progress.is_homing());
    assert_eq!(flight.order(Order::Resume).finish().reached(), ["waypoint 1", "Bravo", "Charlie"]);
}

#[test]
fn the_routes_own_turns_can_be_agreed_together_but_one_round_a_threat_still_asks() {
    let prompts = |more: &str, is_agreed: bool| {
        let mut flight = Trial::running(mission(&[CLEAR, SQUARE, more]));
        if is_agreed {
            flight.order(Order::AgreeRoute(true));
        }
        assert_eq!(flight.finish().authorities().contains(&Authority::Route), is_agreed);
        flight.responses().len()
    };
    assert_eq!([prompts("", false), prompts("", true), prompts(SAM, true)], [2, 0, 1]);
}

#[test]
fn marking_and_dismissing_put_the_automation_right() {
    let phantom = "[[event]]\nat_s = 0\nphantom = { name = 'SAM 1', position_km = [10, 150], radius_km = 65 }";
    let missed = format!("{SAM}[[event]]\nat_s = 0\nmissed = 'SAM 1'");
    let misplaced = format!(
        "{SAM}[[event]]\nat_s = 0\nmisplaced = {{ threat = 'SAM 1', position_km = [90, 150] }}"
    );
    let (dismiss, confirm) =
        (Correction::Dismiss("SAM 1".into()), Correction::Confirm("SAM 1".into()));
    for (faulty, sound, correction) in [
        (phantom, "", dismiss.clone()),
        (&missed, SAM, confirm.clone()),
        (&misplaced, SAM, confirm),
    ] {
        let cost = |tables| {
            Trial::flown(mission(&[CLEAR, tables]), Simulated::Accept).flight().tally().cost()
        };
        let mut flight = Trial::new(mission(&[CLEAR, faulty]));
        let corrected = flight.order(Order::Correct(correction)).finish().flight().tally().cost();
        assert!(
            (corrected - cost(sound)).abs() < 0.01 && cost(faulty) > corrected + 0.5,
            "{faulty}"
        );
        assert_eq!((flight.merits(), flight.flight().faults().count()), (vec![Merit::Right], 0));
    }
    let mut flight = Trial::new(mission(&[CLEAR, SAM]));
    assert!(matches!(flight.order(Order::Correct(dismiss)).merits()[..], [Merit::Wrong(_)]));
}

#[test]
fn a_reported_threat_that_the_map_lacks_is_gone_round() {
    let mut flight = Trial::running(mission(&[CLEAR]));
    flight.order(Order::Correct(Correction::Mark(Threat::new(
        "Mark 1",
        Point::new(5.0, 150.0),
        40.0,
    ))));
    assert!(flight.finish().east_km().0 < -35.0);
}

#[test]
fn no_order_reaches_an_aircraft_without_a_link() {
    let mut flight = Trial::running(mission(&[CLEAR, SQUARE]));
    flight.wait(1.0).send(Command::Inject(Action::LostLink(Until::End)));
    flight.send(Command::Aircraft(AircraftCommand::Order(Order::Home, None)));
    let own = flight.flight().selected();
    assert_eq!((own.refusal, own.progress.is_homing()), (Some(Refusal::LinkLost), false));
}

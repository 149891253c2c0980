//! Several aircraft under one operator: separation, the queue of prompts, calls and the measures.

use std::f64::consts::{PI, TAU};

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use wilco::log;
use wilco::session::{Detail, Intent, Operator, Outcome};
use wilco::supervise::{AircraftCommand, AnswerKind, Appraised, Authority, Order, Refusal};
use wilco::training::debrief::{Debrief, Standing};
use wilco::world::{Point, Trajectory};

use super::*;

fn aircraft(name: &str, from: [f64; 2], to: [f64; 2], keys: &str) -> String {
    format!(
        "[[aircraft]]\nname = '{name}'\nposition_km = {from:?}\n{keys}\n[[aircraft.waypoint]]\nposition_km = {to:?}\n"
    )
}

/// Two that would meet in the middle, at right angles.
fn crossing(keys: &str, more: &str) -> Arc<Mission> {
    let (alpha, bravo) = (
        aircraft("Alpha", [0.0, -200.0], [0.0, 200.0], ""),
        aircraft("Bravo", [-200.0, 0.0], [200.0, 0.0], ""),
    );
    mission(&["separation_km = 12", keys, &alpha, &bravo, more])
}

/// The least distance between any two aircraft, found by looking at each second.
fn least_km(flight: &Flight) -> f64 {
    let own = flight.fleet.iter().map(|own| own.progress.track().collect::<Trajectory>());
    let tracks = own.chain(flight.mission.traffic.iter().map(|it| it.trajectory())).collect_vec();
    let places = |time_s: f64| {
        let flying = tracks
            .iter()
            .filter(move |it| it[0].from_s <= time_s && time_s <= it[it.len() - 1].to_s);
        flying.map(move |it| it.pose_at(time_s).unwrap().position).collect_vec()
    };
    let pairs = (0..flight.clock.time_s as u32)
        .flat_map(|s| places(s.into()).into_iter().array_combinations());
    pairs.map(|[a, b]| a.distance(b)).fold(f64::MAX, f64::min)
}

fn unwatched(mission: Arc<Mission>, mut operator: Simulated) -> Flight {
    let mut session = Session::new(mission, Setup { detail: Detail::Turns, ..setup() }).unwrap();
    session.fly_out_with(&mut operator, drop);
    session.flight().clone()
}

/// From 2 to 12 routes across a circle, every other set through its very centre, among threats and zones.
fn field(seed: u64) -> (Vec<String>, String, f64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (count, separation_km) = (2 + seed % 11, random.random_range(4.0..16.0));
    let routes = (0..count).map(|place| {
        let bearing = TAU * (place as f64 + random.random_range(0.0..0.6)) / count as f64;
        let across = bearing + PI + (seed % 2) as f64 * random.random_range(-0.6..0.6);
        let [from, to] = [bearing, across].map(|it| (Point::from_angle(it) * 220.0).to_array());
        let speed_mps = if seed.is_multiple_of(3) { random.random_range(200..340) } else { 300 };
        aircraft(&place.to_string(), from, to, &format!("speed_mps = {speed_mps}"))
    });
    let routes = routes.collect_vec();
    let hazards = (0..seed % 6).map(|place| {
        let table = if place % 2 == 0 { "[[threat]]" } else { "[[zone]]\nkeep = 'out'" };
        let centre = [(); 2].map(|()| random.random_range(-90..90));
        format!("{table}\nposition_km = {centre:?}\nradius_km = {}\n", random.random_range(10..30))
    });
    (routes, hazards.collect(), separation_km)
}

#[test]
fn on_a_hundred_fields_all_arrive_apart_and_clear_of_zones_at_little_more_than_their_cost_alone() {
    (0..100).into_par_iter().for_each(|seed| {
        let (routes, hazards, km) = field(seed);
        let fly = |routes: &str| {
            unwatched(
                mission(&[&format!("mode = 'auto'\nseparation_km = {km}"), routes, &hazards]),
                Simulated::Silent,
            )
        };
        let together = fly(&routes.concat());
        let alone: f64 = routes.iter().map(|route| fly(route).tally().cost()).sum();
        assert_eq!(
            (together.outcome, together.tally().zones.len()),
            (Some(Outcome::Arrived), 0),
            "{seed}"
        );
        assert!(least_km(&together) >= km, "{seed}: {} of {km}", least_km(&together));
        assert!((together.approaches()[0].km - least_km(&together)).abs() < 0.3, "{seed}");
        assert!(
            together.tally().cost() <= 1.10 * alone,
            "{seed}: {}",
            together.tally().cost() / alone
        );
    });
}

#[test]
fn the_later_aircraft_gives_way_in_one_prompt_and_passes_where_it_said() {
    let trial = Trial::flown(crossing("", ""), Simulated::Accept);
    let [alpha, bravo] = &trial.flight().fleet[..] else { panic!() };
    assert!(alpha.progress.track().all(|it| it.curve.end().position.x.abs() < 0.5));
    assert!(least_km(trial.flight()) >= 12.0);
    let prompts = trial.records.iter().filter(|it| matches!(&it.event, Event::Aircraft(AircraftEvent::Proposed(it)) if it.proposal.prompt));
    let [prompt] = prompts.collect_vec()[..] else { panic!("{:?}", trial.responses()) };
    let words = prompt.event.to_string();
    assert!(
        matches!(&prompt.event, Event::Aircraft(AircraftEvent::Proposed(it)) if it.proposal.hold_meets.as_deref() == Some("Alpha"))
    );
    assert!(
        prompt.aircraft == 1 && words.contains("Passing BEHIND Alpha, which has the right of way"),
        "{words}"
    );
    // Alpha has gone by when Bravo crosses its track.
    let (track, crossed) = (
        alpha.progress.track().collect::<Trajectory>(),
        bravo.progress.track().find(|it| it.curve.end().position.x > 0.0).unwrap(),
    );
    assert!(track.pose_at(crossed.from_s).unwrap().position.y > crossed.curve.start().position.y);
}

#[test]
fn the_guard_keeps_the_separation_whatever_the_operator_does() {
    for operator in [Simulated::Silent, Simulated::Reject] {
        let trial = Trial::flown(crossing("", ""), operator);
        let guarded = trial.events(|it| matches!(it, Event::Aircraft(AircraftEvent::Leg((leg, _))) if leg.order.authority == Authority::Separation).then_some(()));
        assert!(!guarded.is_empty() && least_km(trial.flight()) >= 12.0);
        (0..22).into_par_iter().for_each(|seed| {
            let (routes, hazards, km) = field(seed);
            let flight = unwatched(
                mission(&[&format!("separation_km = {km}"), &routes.concat(), &hazards]),
                operator,
            );
            assert!(
                least_km(&flight) >= km && flight.tally().zones.is_empty(),
                "{seed} {operator:?}: {} of {km}",
                least_km(&flight)
            );
        });
    }
    let unguarded = Trial::flown(crossing("guard = false", ""), Simulated::Silent);
    assert!(unguarded.flight().approaches()[0].is_loss);
    let warned =
        unguarded.events(|it| Some(it.to_string()).filter(|it| it == "alert: too close to Alpha"));
    assert!(!warned.is_empty());
}

#[test]
fn traffic_is_given_way_to_head_on_and_a_shared_start_is_left_in_turn() {
    let traffic = "[[traffic]]\nname = 'Ferry'\nposition_km = [0, 320]\nspeed_mps = 250\n[[traffic.waypoint]]\nposition_km = [0, -100]";
    let flight = unwatched(
        mission(&["mode = 'auto'\nseparation_km = 10", CLEAR, traffic]),
        Simulated::Silent,
    );
    assert!(flight.outcome == Some(Outcome::Arrived) && least_km(&flight) >= 10.0);

    let same = ["A", "B", "C"].map(|name| aircraft(name, [0.0, 0.0], [0.0, 300.0], "")).concat();
    let flight =
        unwatched(mission(&["mode = 'auto'\nseparation_km = 40", &same]), Simulated::Silent);
    let off_s =
        flight.fleet.iter().map(|own| own.progress.track().next().unwrap().from_s).collect_vec();
    assert_eq!((flight.outcome, off_s), (Some(Outcome::Arrived), vec![0.0, 180.0, 360.0]));
}

/// Three that never meet, each of which must turn once, and asks at the same moment.
fn abreast(keys: &str, more: &str) -> Arc<Mission> {
    let fleet = [("A", 0.0), ("B", 300.0), ("C", 600.0)]
        .map(|(name, east)| aircraft(name, [east, 0.0], [east, 300.0], "heading_deg = 20"));
    mission(&[keys, &fleet.concat(), more])
}

#[test]
fn the_clock_waits_for_no_answer_and_each_prompt_has_its_own_window() {
    let mut trial = Trial::running(abreast("window_s = 60", ""));
    trial.wait(4.0);
    assert!((trial.flight().clock.time_s - 20.0).abs() < 0.5, "{}", trial.flight().clock.time_s);
    // The turn point comes sooner than the window would close.
    assert!(trial.flight().fleet.iter().all(|own| (own.window.unwrap().left_s - 14.0).abs() < 0.1));
    let first = trial.id();
    trial.send(Command::Select(1)).send(Command::Aircraft(AircraftCommand::Accept(first)));
    assert_eq!(
        (trial.responses(), trial.flight().selected().refusal),
        (vec![], Some(Refusal::Late))
    );
    let second = trial.wait(1.0).id();
    trial.send(Command::Aircraft(AircraftCommand::Accept(second))).wait(14.0);
    let kinds = trial.responses().iter().map(|it| it.kind).collect_vec();
    assert_eq!(kinds, [AnswerKind::Accepted, AnswerKind::TimedOut, AnswerKind::TimedOut]);
    assert!(trial.flight().place() == 1 && trial.flight().clock.time_s > 90.0);
}

#[test]
fn a_fixed_service_time_gives_the_waits_and_utilisation_of_a_queue() {
    struct Steady;
    impl Operator for Steady {
        fn choose(&mut self, _: &Flight, _: &Appraised) -> Intent {
            Intent::Accept
        }
        fn reaction_s(&self, _: f64) -> f64 {
            2.5
        }
    }
    let mut session = Session::new(abreast("", ""), setup()).unwrap();
    session.fly_out(&mut Steady);
    let debrief = Debrief::of(&session.take_events()).unwrap();
    assert_eq!(debrief.answer_times_s().collect_vec(), [2.5, 5.0, 7.5]);
    // All three fly for the same time, at five times the wall clock. They wait for 0, 2.5 and 5 s.
    let (attention, wall_s) =
        (debrief.attention.as_ref().unwrap(), debrief.last.clock.time_s / 5.0);
    let neglect_s = wall_s - 5.0;
    let found = [
        Some(attention.total_s(Standing::Queued)),
        attention.interaction_s(),
        attention.utilisation(),
        attention.neglect_s(),
        attention.fan_out(),
    ];
    for (found, worked) in
        found.into_iter().zip([7.5, 2.5, 7.5 / wall_s, neglect_s, neglect_s / 2.5 + 1.0])
    {
        assert!((found.unwrap() / worked - 1.0).abs() < 1e-6, "{found:?}, not {worked}");
    }
}

const CALLS: &str = "
[[event]]
at_s = 100
call = { to = 'Z', ask = 'orbit' }
[[event]]
at_s = 300
call = { to = 'B', ask = 'return' }
within_s = 10
[[event]]
at_s = 400
hand_in = 'C'
[[event]]
at_s = 500
call = { to = 'A', ask = 'mark', threat = { position_km = [90, 200], radius_km = 20 } }
[[event]]
at_s = 600
aircraft = 'A'
lost_link = true
for_s = 50
";

#[test]
fn calls_are_scored_on_whether_and_how_soon_and_anothers_must_be_left_alone() {
    let scored = |trial: &Trial| {
        let debrief = Debrief::of(&trial.records).unwrap();
        (
            debrief
                .calls()
                .map(|it| (it.obeyed_after_s.map(f64::round), it.is_right()))
                .collect_vec(),
            debrief,
        )
    };
    let (calls, debrief) = scored(&Trial::flown(abreast("", CALLS), Simulated::Diligent));
    assert_eq!(calls, [(None, true), (Some(1.0), true), (Some(1.0), true), (Some(1.0), true)]);
    assert_eq!((debrief.mistakes.len(), debrief.detection().false_alarms), (0, 0));
    assert!(debrief.last.outcome == Some(Outcome::Returned) && debrief.last.is_home_as_asked());
    let (calls, _) = scored(&Trial::flown(abreast("", CALLS), Simulated::Accept));
    assert_eq!(calls, [(None, true), (None, false), (None, false), (None, false)]);

    let order = |order| Command::Aircraft(AircraftCommand::Order(order, None));
    let mut trial = Trial::running(abreast("mode = 'auto'", CALLS));
    trial.wait(23.0).send(order(Order::Orbit)).wait(1.0).send(order(Order::Resume));
    trial.send(Command::Select(2)).send(order(Order::Home));
    assert_eq!(trial.flight().selected().refusal, Some(Refusal::Away));
    trial.wait(51.0).send(Command::All(Order::Home));
    assert_eq!(
        trial.flight().fleet.iter().map(|own| own.progress.is_homing()).collect_vec(),
        [true, true, false]
    );
    assert_eq!(scored(&trial).0, [(Some(3.0), false), (Some(15.0), false)]);
}

#[test]
fn an_event_for_one_aircraft_leaves_the_others_alone() {
    let mut trial = Trial::running(abreast("mode = 'auto'", CALLS));
    let lost = |trial: &Trial| trial.flight().fleet.iter().map(|own| own.link_lost).collect_vec();
    assert_eq!(lost(trial.wait(122.0)), [true, false, false]);
    assert_eq!(lost(trial.wait(10.0)), [false; 3]);
}

#[test]
fn a_fleets_log_replays_to_the_same_flight_and_goes_on_from_any_event() {
    let trial = Trial::flown(
        crossing(
            "",
            &CALLS.replace("'A'", "'Alpha'").replace("'B'", "'Z'").replace("'C'", "'Bravo'"),
        ),
        Simulated::Diligent,
    );
    let mut replayed = Flight::before(&trial.records[0].event).unwrap();
    for (number, record) in trial.records.iter().enumerate() {
        let line = serde_json::to_vec(&log::stored_event(record)).unwrap();
        replayed.apply(&log::read_event(log::FORMAT, &line).unwrap().unwrap());
        if number % 7 == 0 {
            let mut session = Session::resume(replayed.clone(), None, setup()).unwrap();
            session.fly_out(&mut Simulated::Diligent);
            assert!(
                session.flight().outcome == Some(Outcome::Arrived)
                    && least_km(session.flight()) >= 12.0,
                "{number}"
            );
        }
    }
    assert_eq!(&replayed, trial.flight());
}

#[test]
fn a_fleet_is_written_out_as_it_was_read_and_each_error_has_its_line() {
    for whole in [abreast("", CALLS), wilco::mission::load("crossroads").unwrap().into()] {
        assert_eq!(mission(&[&whole.to_toml()]), whole);
    }
    let (alpha, event) = (aircraft("Alpha", [0.0, 0.0], [0.0, 99.0], ""), "[[event]]\nat_s = 1\n");
    for (more, cause, line) in [
        (alpha.to_lowercase(), "already an aircraft called", 8),
        ("[[aircraft]]\nname = 'B'".into(), "the aircraft has no waypoint", 7),
        (aircraft("B", [0.0, 0.0], [0.0, 99.0], "step_s = -1"), "step_s", 10),
        ("[[waypoint]]\nposition_km = [1, 1]".into(), "no `waypoint` of its own", 7),
        (format!("{event}hand_in = 'Alfa'"), "no aircraft called", 9),
        (format!("{event}aircraft = 'Alpha'\nmessage = 'Hello'"), "not for one aircraft", 9),
        (
            format!("{event}call = {{ to = 'Alpha', ask = 'direct', waypoint = 'X' }}"),
            "no waypoint called",
            9,
        ),
    ] {
        let problem =
            Mission::parse(&SourceText::new("test.toml", format!("{alpha}{more}"))).unwrap_err();
        assert!(problem.cause.contains(cause) && problem.line == Some(line), "{problem:?}");
    }
}

#[test]
fn each_aircraft_has_its_own_figures_rows_and_track() {
    let home = tempfile::tempdir().unwrap();
    let printed = |args: &[&str]| String::from_utf8(wilco(args, home.path()).stdout).unwrap();
    let json = |args: &[&str]| serde_json::from_str::<serde_json::Value>(&printed(args)).unwrap();
    let flown = json(&["fly", "four-ways", "--mode", "consent", "--json", "--log", "f.jsonl"]);
    let each = flown["aircraft"].as_array().unwrap();
    assert_eq!(
        each.iter().map(|it| it["name"].as_str().unwrap()).collect_vec(),
        ["Alpha", "Bravo", "Charlie", "Delta"]
    );
    let total: f64 = each.iter().map(|it| it["cost"].as_f64().unwrap()).sum();
    assert!(
        (total - flown["cost"].as_f64().unwrap()).abs() < 1e-9 && flown["separations_lost"] == 0
    );
    let report = json(&["report", "f.jsonl", "--json"]);
    assert!(
        report["decisions"] == flown["decisions"] && report["fan_out"].as_f64().unwrap() > 4.0,
        "{report}"
    );

    let table = printed(&["export", "f.jsonl", "--format", "csv"]);
    let map = json(&["export", "f.jsonl", "--format", "geojson"]);
    for own in each {
        let legs = table
            .lines()
            .filter(|row| row.contains(",leg,") && row.ends_with(own["name"].as_str().unwrap()));
        assert_eq!(legs.count(), own["steps"].as_array().unwrap().len());
        let mut features = map["features"].as_array().unwrap().iter();
        let track = features
            .find(|it| {
                it["properties"]["kind"] == "track" && it["properties"]["aircraft"] == own["name"]
            })
            .unwrap();
        let places = track["geometry"]["coordinates"].as_array().unwrap().iter().map(|it| {
            Point::new(111.32 * it[0].as_f64().unwrap(), 110.57 * it[1].as_f64().unwrap())
        });
        let km: f64 = places.tuple_windows().map(|(a, b)| a.distance(b)).sum();
        assert!((km / own["distance_km"].as_f64().unwrap() - 1.0).abs() < 0.005, "{km}");
    }
}

#[test]
fn a_far_nimbler_aircraft_gives_way_whatever_their_order() {
    let jet = aircraft("Jet", [0.0, -200.0], [0.0, 100.0], "");
    let quad =
        aircraft("Quad", [-5.3, 0.0], [3.0, 0.0], "kind = 'multirotor'\nspeed_mps = 8\nstep_s = 3");
    for fleet in [[&*jet, &quad], [&quad, &jet]] {
        let flight = unwatched(
            mission(&["mode = 'auto'\nseparation_km = 9", &fleet.concat()]),
            Simulated::Silent,
        );
        assert!(
            flight.outcome == Some(Outcome::Arrived) && least_km(&flight) >= 9.0,
            "{}",
            least_km(&flight)
        );
    }
}

#[test]
fn an_own_heading_is_previewed_with_whom_it_would_meet_and_a_hurried_flight_still_scores_its_calls()
{
    let mut trial = Trial::new(crossing(
        "mode = 'auto'",
        "[[event]]\nat_s = 90\ncall = { to = 'Alpha', ask = 'orbit' }",
    ));
    trial.send(Command::Select(1));
    let met = [90.0, 150.0].map(|degrees: f64| {
        let flight =
            trial.send(Command::Aircraft(AircraftCommand::Draft(Some(degrees.into())))).flight();
        flight.met_on(&flight.shown().preview.unwrap(), 0.0)
    });
    assert_eq!(met, [Some("Alpha".into()), None]);
    trial
        .send(Command::Clock(ClockCommand::Pace(1000.0)))
        .send(Command::Clock(ClockCommand::Run))
        .wait(3.0);
    assert_eq!(
        (trial.flight().outcome, Debrief::of(&trial.records).unwrap().calls_wrong()),
        (Some(Outcome::Arrived), 1)
    );
}

#[test]
fn a_fresh_drill_can_be_for_a_fleet_and_its_fault_still_misleads() {
    let output =
        wilco(&["drill", "--aircraft", "4", "--seed", "3", "--difficulty", "easy"], Path::new("."));
    let drill = mission(&[&String::from_utf8(output.stdout).unwrap()]);
    let [diligent, accept] = [Simulated::Diligent, Simulated::Accept]
        .map(|it| Debrief::of(&Trial::flown(drill.clone(), it).records).unwrap());
    assert!(
        drill.fleet.len() == 4 && diligent.mistakes.is_empty() && diligent.detection().hits > 0
    );
    assert!(accept.detection().misses > 0);
}

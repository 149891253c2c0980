use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::attributes::{NAMES, attributes};
use super::cases::Override;
use super::*;
use crate::input::SourceText;
use crate::log::{Header, Writer};
use crate::mission::{Mission, Opened};
use crate::pilot::Rulebook;
use crate::session::{Flight, Intent, Operator, Outcome, Session, Setup, Simulated};
use crate::supervise::{Appraised, Order, Proposal};
use crate::world::Turn;

/// A simulated operator who follows a script. Like a person who types a heading, it is not put off
/// steering by the way that is then offered.
struct Scripted<F>(F, Intent);

fn scripted<F>(script: F) -> Scripted<F> {
    Scripted(script, Intent::Silent)
}

impl<F: FnMut(&Proposal) -> Intent> Operator for Scripted<F> {
    fn choose(&mut self, flight: &Flight, Appraised { proposal, .. }: &Appraised) -> Intent {
        if !matches!(self.1, Intent::Steer(_)) || flight.selected().ledger.offer.is_none() {
            self.1 = (self.0)(proposal);
        }
        self.1.clone()
    }
}

/// A winding route past a few threats, which brings prompts of every size.
fn winding(seed: u64) -> Arc<Mission> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut text = "[uav]\nposition_km = [0, 0]\nheading_deg = 0\n".to_owned();
    for north_km in (1..=8).map(|leg| 150 * leg) {
        let east_km = random.random_range(-110..110);
        text += &format!("[[waypoint]]\nposition_km = [{east_km}, {north_km}]\nradius_km = 25\n");
        let (east_km, north_km) = (random.random_range(-110..110), north_km - 75);
        text += &format!("[[threat]]\nposition_km = [{east_km}, {north_km}]\nradius_km = 25\n");
    }
    let opened =
        Opened::from_sources(&[SourceText::new("winding.toml", text)], &Default::default());
    Arc::new(opened.unwrap().mission)
}

/// The cases in the logs of these flights, flown in consent mode.
fn flown(seeds: std::ops::Range<u64>, operator: &mut dyn Operator) -> Cases {
    cases_of(seeds.map(winding), operator)
}

fn session(mission: Arc<Mission>) -> Session {
    Session::new(mission, Setup::new(Rulebook::builtin().unwrap())).unwrap()
}

fn cases_of(missions: impl Iterator<Item = Arc<Mission>>, operator: &mut dyn Operator) -> Cases {
    let (folder, mut all) = (tempfile::tempdir().unwrap(), Cases::default());
    for (seed, mission) in missions.enumerate() {
        let mut session = session(mission);
        let path = folder.path().join(format!("{seed}.jsonl"));
        let header = Header::new(Default::default(), "script");
        let mut writer = Writer::create(&session, header, Some(&path)).unwrap();
        session.fly_out(operator);
        writer.record(&mut session).unwrap();
        all.merge(Cases::read(&path).unwrap().0);
    }
    all
}

fn study(flights: u64, script: impl FnMut(&Proposal) -> Intent) -> Study {
    Study::of("script".into(), flown(0..flights, &mut scripted(script)))
}

fn place(attribute: &str) -> usize {
    NAMES.iter().position(|&name| name == attribute).unwrap()
}

/// The planted habit: eases any left turn of over 25 degrees by 12.
fn timid(proposal: &Proposal) -> Intent {
    match proposal.turn().degrees() {
        ..-25.0 if proposal.prompt => Intent::Steer(proposal.turn() + Turn::from_degrees(12.0)),
        _ => Intent::Accept,
    }
}

#[test]
fn a_planted_habit_is_recovered_and_its_clone_flies_it_on_new_missions() {
    let study = study(10, timid);
    let habit = study.asked.habit.as_ref().unwrap();
    let acting: Vec<_> = habit.overrides.0.iter().filter(|rule| rule.then).collect();
    let [rule] = acting.as_slice() else { panic!("{study}") };
    let [test] = rule.tests.as_slice() else { panic!("{study}") };
    assert!(!test.above && (test.threshold + 25.0).abs() < 3.0, "{study}");
    assert!(study.asked.held_out.unwrap().balanced_accuracy() > 0.95, "{study}");
    let words = study.to_string();
    assert!(words.contains("Overrides when the turn is further left than"), "{words}");
    assert!(words.contains("Steers 12 degrees right of the advice."), "{words}");

    let saved = study.habits().unwrap();
    let mut clone = Habits::parse(&SourceText::new("clone", saved.text().unwrap())).unwrap();
    assert_eq!(clone, saved);
    let cases = flown(100..108, &mut clone).cases;
    let hard_left: Vec<_> = cases
        .iter()
        .filter(|case| case.asked && case.attributes[place("turn_deg")] < -28.0)
        .collect();
    assert!(hard_left.len() > 5);
    for case in hard_left {
        assert!(
            matches!(case.overridden, Some(Override::Steer(by)) if (by.degrees() - 12.0).abs() < 0.1)
        );
    }
    assert!(
        cases
            .iter()
            .all(|case| case.attributes[place("turn_deg")] < -22.0 || case.overridden.is_none())
    );
}

/// Rejects when the nearest threat is close and to the right, but slips one time in ten. Both
/// conditions are of the map alone, so the habit is the same whatever the tree advises.
struct Wary(ChaCha8Rng);

impl Operator for Wary {
    fn choose(&mut self, flight: &Flight, Appraised { proposal, .. }: &Appraised) -> Intent {
        let [.., threat_steps, threat_bearing_deg, _, _, _] = attributes(flight, proposal);
        let worried = threat_steps <= 2.0 && threat_bearing_deg > 0.0;
        match proposal.prompt && worried != self.0.random_bool(0.1) {
            true => Intent::Reject,
            false => Intent::Accept,
        }
    }
}

#[test]
fn a_habit_shows_through_slips() {
    let study = Study::of("script".into(), flown(0..50, &mut Wary(ChaCha8Rng::seed_from_u64(1))));
    let words = study.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let overrides = &study.asked.habit.as_ref().unwrap().overrides;
    let rejects = |steps, bearing_deg| {
        overrides.acts(&NAMES.map(|name| match name {
            "threat_steps" => steps,
            "threat_bearing_deg" => bearing_deg,
            _ => 0.0,
        }))
    };
    assert!(rejects(1.5, 30.0) && !rejects(2.5, 30.0) && !rejects(1.5, -30.0), "{words}");
    assert!(words.contains("the nearest threat is at most"), "{words}");
    assert!(words.contains("Rejects and holds the heading."), "{words}");
}

#[test]
fn an_amount_that_depends_on_the_advice_is_recovered_as_an_equation() {
    let study =
        study(8, |proposal| match proposal.prompt && proposal.turn().degrees().abs() > 20.0 {
            true => Intent::Steer(proposal.turn() * 0.75),
            false => Intent::Accept,
        });
    assert!(study.to_string().contains("Steers (-0.25*turn_deg"), "{study}");
}

#[test]
fn no_habit_is_found_in_random_answers() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let study =
        study(6, |_| if random.random_bool(0.25) { Intent::Reject } else { Intent::Accept });
    assert!(study.to_string().contains("No habit stands out"), "{study}");
    assert_eq!(study.habits().unwrap().summary(), "a clone of script, with 0 rules for overriding");
}

#[test]
fn too_little_data_is_said_plainly_and_makes_no_clone() {
    let mut cases = flown(0..1, &mut scripted(timid));
    cases.cases.truncate(20);
    let study = Study::of("script".into(), cases);
    assert!(study.to_string().contains("Too little data"), "{study}");
    assert_eq!(study.habits(), None);
}

#[test]
fn a_time_out_in_consent_mode_is_no_choice() {
    let cases = flown(0..1, &mut scripted(|_: &Proposal| Intent::Silent));
    assert!(cases.timed_out > 0);
    assert!(cases.cases.iter().all(|case| !case.asked));
}

fn drills(names: &'static [&str]) -> impl Iterator<Item = Arc<Mission>> + Clone {
    names.iter().map(|name| Arc::new(crate::mission::load(name).unwrap()))
}

#[test]
fn the_clone_of_one_who_puts_faults_right_does_so_in_drills_that_it_never_saw() {
    let seen = drills(&["faulty-sensor", "night-crossing", "coast-road"]);
    let study =
        Study::of("diligent".into(), cases_of(seen.cycle().take(12), &mut Simulated::Diligent));
    let words = study.to_string();
    assert!(words.contains("Overrides when the advice and the map disagree"), "{words}");
    assert!(
        words.contains("Marks or dismisses a threat.") && !words.contains("Rejects"),
        "{words}"
    );
    assert!(words.contains("flies like its operator: alike in 12 of 12 flights"), "{words}");
    let mut clone =
        Habits::parse(&SourceText::new("clone", study.habits().unwrap().text().unwrap())).unwrap();
    for drill in drills(&["deep-valley", "check-ride"]) {
        let mut session = session(drill);
        session.fly_out(&mut clone);
        let end = session.flight();
        assert!(end.outcome == Some(Outcome::Arrived) && end.tally().threats.is_empty());
        assert!(!end.corrections.is_empty());
    }
}

#[test]
fn a_fleets_habits_are_read_aircraft_by_aircraft_and_its_calls_are_no_overrides() {
    let fleets = drills(&["pair", "relief", "crossroads", "six-pack"]);
    let cases = cases_of(fleets.cycle().take(8), &mut Simulated::Diligent);
    assert!(
        cases.calls_obeyed > 0 && cases.other_orders == 0,
        "{:?}",
        (cases.calls, cases.other_orders)
    );
    assert!(
        cases.cases.iter().all(|it| it.overridden.is_none() || it.attributes[place("tell")] == 1.0)
    );
    let study = Study::of("diligent".into(), cases);
    assert!(study.habits().unwrap().heeds_calls());
    assert_eq!(study.likeness.as_ref().unwrap().astray, 0, "{study}");
}

/// Balks at a large turn, which makes the next one larger, but gives in after two.
fn balking() -> impl FnMut(&Proposal) -> Intent {
    let mut run = 0;
    move |proposal| {
        if proposal.prompt {
            run = if proposal.turn().degrees().abs() > 25.0 && run < 2 { run + 1 } else { 0 };
        }
        if proposal.prompt && run > 0 { Intent::Reject } else { Intent::Accept }
    }
}

#[test]
fn a_clone_gives_way_as_its_operator_did_and_without_that_is_seen_not_to_arrive() {
    let cases = flown(0..6, &mut scripted(balking()));
    let study = Study::of("script".into(), cases.clone());
    let (mut clone, likeness) = (study.habits().unwrap(), study.likeness.as_ref().unwrap());
    assert_eq!(clone.asked.as_ref().unwrap().patience, Some(2));
    assert_eq!([likeness.operator.arrived, likeness.clone.arrived], [6, 6], "{study}");
    assert!(likeness.clone.alike > likeness.accept.alike, "{study}");

    clone.asked.as_mut().unwrap().patience = None;
    let stubborn = Likeness::of(&clone, &cases.flights);
    assert!(stubborn.astray > 0 && stubborn.flies_alike() == Some(false), "{stubborn}");
    assert!(stubborn.verdict().contains("never arrived"));
}

#[test]
fn an_order_that_a_clone_cannot_give_is_counted_and_is_no_rejection() {
    let mut orders = vec![Order::Skip(6)];
    let script = |proposal: &Proposal| {
        orders.pop_if(|_| proposal.prompt).map_or(Intent::Accept, Intent::Order)
    };
    let cases = flown(0..1, &mut scripted(script));
    assert_eq!(cases.other_orders, 1);
    assert!(cases.cases.iter().all(|case| case.overridden.is_none()));
}

#[test]
fn the_first_format_still_opens() {
    let text = include_str!("../../../tests/fixtures/format-1/habits.toml");
    let habit = Habits::parse(&SourceText::new("habits", text)).unwrap().asked.unwrap();
    let mut seen = [0.0; NAMES.len()];
    assert!(!habit.overrides.acts(&seen));
    seen[place("turn_deg")] = -40.0;
    assert!(habit.overrides.acts(&seen) && habit.steers.acts(&seen));
    assert_eq!(habit.by.amount(&seen), 12.0);
}

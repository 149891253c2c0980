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
use crate::session::{Flight, Intent, Operator, Session, Setup};
use crate::supervise::{Appraised, Proposal};
use crate::world::Turn;

/// A simulated operator who follows a script.
struct Scripted<F>(F);

impl<F: FnMut(&Proposal) -> Intent> Operator for Scripted<F> {
    fn choose(&mut self, _: &Flight, Appraised { proposal, .. }: &Appraised) -> Intent {
        (self.0)(proposal)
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
    let (folder, mut all) = (tempfile::tempdir().unwrap(), Cases::default());
    for seed in seeds {
        let mut session =
            Session::new(winding(seed), Setup::new(Rulebook::builtin().unwrap())).unwrap();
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
    Study::of("script".into(), flown(0..flights, &mut Scripted(script)))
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
    let hard_left: Vec<_> =
        cases.iter().filter(|case| case.asked && case.attributes[1] < -28.0).collect();
    assert!(hard_left.len() > 5);
    for case in hard_left {
        assert!(
            matches!(case.overridden, Some(Override::Steer(by)) if (by.degrees() - 12.0).abs() < 0.1)
        );
    }
    assert!(cases.iter().all(|case| case.attributes[1] < -22.0 || case.overridden.is_none()));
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
        study(4, |proposal| match proposal.prompt && proposal.turn().degrees().abs() > 20.0 {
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
    let mut cases = flown(0..1, &mut Scripted(timid));
    cases.cases.truncate(20);
    let study = Study::of("script".into(), cases);
    assert!(study.to_string().contains("Too little data"), "{study}");
    assert_eq!(study.habits(), None);
}

#[test]
fn a_time_out_in_consent_mode_is_no_choice() {
    let cases = flown(0..1, &mut Scripted(|_: &Proposal| Intent::Silent));
    assert!(cases.timed_out > 0);
    assert!(cases.cases.iter().all(|case| !case.asked));
}

#[test]
fn the_first_format_still_opens() {
    let text = include_str!("../../../tests/fixtures/format-1/habits.toml");
    let habit = Habits::parse(&SourceText::new("habits", text)).unwrap().asked.unwrap();
    let mut seen = [0.0; 11];
    assert!(!habit.overrides.acts(&seen));
    seen[1] = -40.0;
    assert!(habit.overrides.acts(&seen) && habit.steers.acts(&seen));
    assert_eq!(habit.by.amount(&seen), 12.0);
}

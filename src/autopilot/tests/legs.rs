//! The layer under the console.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::vehicle::{Jet, JetLeg};
use crate::world::{Aircraft, Pose, Turn};

fn aircraft(speed_mps: f64, step_s: f64, max_turn_deg: f64) -> Aircraft {
    Aircraft { speed_mps, step_s, max_turn: Turn::from_degrees(max_turn_deg), lift: None }
}

fn end_of(leg: &JetLeg) -> Pose {
    leg.trajectory(Pose::default(), 0.0, f64::MAX).pose_at(f64::MAX).unwrap()
}

#[test]
fn every_leg_ends_on_its_heading_near_the_ideal_arc() {
    let (autopilot, mut random) =
        (CloneFile::builtin().unwrap().autopilot, ChaCha8Rng::seed_from_u64(1));
    for aircraft in
        [Aircraft::default(), aircraft(130.0, 40.0, 60.0), aircraft(400.0, 300.0, 180.0)]
    {
        let (mut jet, step_s) = (Jet::new(aircraft, 1).unwrap(), aircraft.step_s);
        for share in [1.0, 1.0, -1.0, 0.0, 0.01]
            .into_iter()
            .chain((0..40).map(|_| random.random_range(-1.0..1.0)))
        {
            let (turn, start) = (aircraft.max_turn * share, Pose::default());
            let leg = jet.fly(&autopilot, turn);
            let (end, ideal) = (end_of(&leg), aircraft.curve(start, turn).end());
            assert!((end.heading - ideal.heading).abs().degrees() < 1.0, "{turn}: {end:?}");
            assert!(end.position.distance(ideal.position) < 0.1 * aircraft.step_km(), "{turn}");
            assert!(leg.moments.iter().all(|moment| moment.1.deviation().inside_envelope()));
            assert!(leg.moments.iter().all(|moment| !moment.1.elevator.contains("by habit")));
            jet = jet.after(&autopilot, turn, step_s);
        }
    }
}

#[test]
fn a_turn_reversed_at_any_moment_is_still_flown_out() {
    let (autopilot, turn) = (CloneFile::builtin().unwrap().autopilot, Turn::from_degrees(65.0));
    let jet = Jet::new(Aircraft::default(), 2).unwrap();
    for (seconds, next) in
        itertools::iproduct!([0.3, 5.0, 40.0, 80.0], [-65.0, -3.0, 0.0, 3.0, 65.0])
    {
        let leg = jet.after(&autopilot, turn, seconds).fly(&autopilot, Turn::from_degrees(next));
        let turned: f64 = leg.moments.iter().map(|(turn, _)| turn.degrees()).sum();
        assert!((turned - next).abs() < 1.0, "after {seconds} s: {turned} for {next}");
    }
}

#[test]
fn the_seed_gives_the_turbulence() {
    let (autopilot, turn) = (sample(), Turn::from_degrees(-30.0));
    let flown = |seed| Jet::new(Aircraft::default(), seed).unwrap().after(&autopilot, turn, 33.3);
    assert_eq!(flown(3), flown(3));
    assert_ne!(flown(4), flown(3));
}

#[test]
fn a_clone_that_neglects_the_elevator_crashes_and_the_leg_ends_there() {
    let mut careless = sample();
    careless.channels[1].stages.iter_mut().for_each(|stage| stage.coarse.0.clear());
    let leg = Jet::new(Aircraft::default(), 1).unwrap().fly(&careless, Turn::from_degrees(120.0));
    assert_eq!(leg.crash, Some(Crash::Ground));
    assert!(leg.seconds_each * (leg.moments.len() as f64) < 90.0);
}

#[test]
fn a_mission_beyond_the_airframe_is_refused_with_a_remedy_that_works() {
    let refusal = Jet::new(aircraft(15.0, 4.0, 65.0), 0).unwrap_err().to_string();
    assert!(refusal.contains("130 to 400 m/s, not 15"), "{refusal}");
    let refusal = Jet::new(aircraft(300.0, 20.0, 65.0), 0).unwrap_err().cause;
    let needed_s = refusal.split(' ').find_map(|word| word.parse().ok()).unwrap();
    let jet = Jet::new(aircraft(300.0, needed_s, 65.0), 0).unwrap();
    let end = end_of(&jet.fly(&sample(), Turn::from_degrees(65.0)));
    assert!((end.heading.degrees() - 65.0).abs() < 1.0, "{end:?}");
}

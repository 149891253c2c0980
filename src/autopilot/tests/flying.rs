//! The airframe, the tasks and the simulated demonstrator.

use super::*;

use crate::autopilot::flying::Controller;

fn hold(airframe: &mut FlightModel, controls: Controls, seconds: f64) -> Result<(), Crash> {
    (0..(seconds / TICK_S).round() as usize).try_for_each(|_| airframe.tick(controls))
}

fn banked(bank_deg: f64) -> FlightModel {
    let mut airframe = FlightModel::new(200.0, 10_000.0, 1);
    airframe.bank_deg = bank_deg;
    airframe
}

#[test]
fn a_bank_loses_lift_unless_the_elevator_makes_it_up() {
    let (mut slack, mut pulled) = (banked(60.0), banked(60.0));
    hold(&mut slack, [0.0, 0.0], 4.0).unwrap();
    hold(&mut pulled, [0.0, 1.0 / 8.0], 4.0).unwrap();
    // Half of g for four seconds is 3,860 ft/min.
    assert!((slack.climb_fpm() + 3860.0).abs() < 150.0, "{}", slack.climb_fpm());
    assert!(pulled.climb_fpm().abs() < 500.0, "{}", pulled.climb_fpm());
    // At 2 g and 200 m/s, g tan(60) / V is 4.87 degrees a second.
    assert!((pulled.turned_deg / 4.0 - 4.87).abs() < 0.25, "{}", pulled.turned_deg);
}

#[test]
fn the_actuators_limit_both_travel_and_rate() {
    let (mut full, mut beyond, mut part) = (banked(0.0), banked(0.0), banked(0.0));
    for (airframe, aileron) in [(&mut full, 1.0), (&mut beyond, 9.0), (&mut part, 0.5)] {
        airframe.tick([aileron, 0.0]).unwrap();
    }
    assert_eq!(full, part);
    hold(&mut full, [1.0, 0.0], 1.0).unwrap();
    hold(&mut beyond, [9.0, 0.0], 1.0).unwrap();
    assert_eq!(full, beyond);
}

#[test]
fn there_are_three_ways_to_crash() {
    let low = &mut FlightModel::new(200.0, 500.0, 1);
    assert_eq!(hold(low, [0.0, -0.05], 60.0), Err(Crash::Ground));
    assert_eq!(hold(&mut FlightModel::new(130.0, 9000.0, 1), [0.0, 1.0], 5.0), Err(Crash::Stall));
    assert_eq!(hold(&mut banked(0.0), [0.0, 0.3], 60.0), Err(Crash::Departure));
}

#[test]
fn no_task_is_completed_with_hands_off() {
    struct Asleep;
    impl Controller for Asleep {
        fn control(&mut self, _: &Instruments) -> Controls {
            [0.0; 2]
        }
    }
    assert_eq!(Trial::fly_all(&training(HALF), |_| Asleep).completed, 0);
}

#[test]
fn the_halves_share_no_mission_and_turn_both_ways() {
    let training = training(HALF);
    for task in held_out(1, HALF) {
        assert!(training.iter().all(|other| other.seed != task.seed));
        assert!(StageKind::ALL.iter().all(|&m| task.stages.iter().any(|s| s.kind() == m)));
    }
}

#[test]
fn the_demonstrator_is_within_a_fifth_of_the_papers_human() {
    let human = Deviation { altitude_ft: 21.0, climb_fpm: 194.0, bank_deg: 0.7 };
    for tasks in [training(HALF), held_out(1, HALF)] {
        let flown = Trial::fly_all(&tasks, Demonstrator::new);
        assert_eq!(flown.completed, HALF);
        let shares = flown.deviation().shares_of(human);
        assert!(shares.iter().all(|share| (share - 1.0).abs() < 0.2), "{flown}");
        assert!(flown.inside_envelope() > 0.99, "{flown}");
    }
}

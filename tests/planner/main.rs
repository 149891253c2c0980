//! The MILP planner, flown closed-loop and held against a brute-force search and against HiGHS.

#![allow(clippy::unwrap_used)]

mod arcs;
mod paper;
mod reference;

use std::cell::Cell;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use reference::Case;
use wilco::milp::{Error, Plan, Settings, plan};
use wilco::world::{Aircraft, Environment, Forecast, Pose, Situation, Threat, ThreatAt, Turn};

fn planned(case: &Case, settings: Settings) -> Plan {
    plan(&case.situation(), &settings, &|| false).unwrap()
}

/// Flies the first turn of a fresh plan at every step.
fn flown(case: &Case, settings: Settings) -> Forecast {
    let (mut now, mut turns) = (case.situation(), Vec::new());
    while !now.arrived() {
        assert!(turns.len() < case.situation().step_limit(), "it never arrived");
        let turn = plan(&now, &settings, &|| false).unwrap().first_turn();
        turns.push(turn);
        now = now.after(&now.fly(turn));
    }
    Forecast::of(&case.situation(), turns)
}

fn both() -> [Settings; 2] {
    [Settings::paper(), Settings::default()]
}

#[test]
fn a_clear_target_dead_ahead_needs_no_turn_however_far() {
    for (settings, range_km) in itertools::iproduct!(both(), [5.0, 40.0, 300.0, 30_000.0]) {
        let plan = planned(&Case::new(Pose::new(0.0, 0.0, 90.0), [range_km, 0.0], &[]), settings);
        assert_eq!(plan.first_turn(), Turn::NONE, "{settings:?} at {range_km} km");
        assert!(plan.proven && plan.turns.len() <= settings.horizon + 1);
    }
}

#[test]
fn a_drone_gets_the_same_plan_as_a_jet_in_the_same_field_scaled() {
    let scaled = |by: f64| {
        let threats = [[20.0 * by, 140.0 * by, 65.0 * by], [-90.0 * by, 200.0 * by, 40.0 * by]];
        let mut case = Case::new(Pose::new(0.0, 0.0, 30.0), [0.0, 300.0 * by], &threats);
        case.route[0].radius_km *= by;
        case.aircraft = Aircraft { speed_mps: 3000.0 * by, step_s: 9.0, ..case.aircraft };
        case
    };
    for settings in both() {
        let (jet, drone) = (planned(&scaled(1.0), settings), planned(&scaled(0.005), settings));
        assert!((jet.objective - drone.objective).abs() < 1e-3, "{jet:?} {drone:?}");
        assert!((jet.first_turn() - drone.first_turn()).abs().degrees() < 0.5);
    }
}

#[test]
fn a_search_cut_short_gives_its_best_plan_so_far_marked_unproven() {
    let case =
        Case::new(Pose::default(), [0.0, 300.0], &[[-40.0, 130.0, 65.0], [50.0, 190.0, 65.0]]);
    for settings in both() {
        let whole = planned(&case, settings);
        // Only the paper's search is a proof.
        assert!(whole.proven == (settings == Settings::paper()) && whole.nodes > 2);
        for node_limit in [0, 1, 2] {
            let short = planned(&case, Settings { node_limit, ..settings });
            assert!(!short.proven && short.nodes == node_limit && !short.turns.is_empty());
            assert!(short.objective > whole.objective - 0.01);
        }
        let asked = Cell::new(0);
        let stopped =
            plan(&case.situation(), &settings, &|| asked.replace(asked.get() + 1) >= 2).unwrap();
        assert!(!stopped.proven && stopped.nodes <= 2 && !stopped.turns.is_empty());
        assert_eq!(planned(&case, settings), whole);
    }
}

#[test]
fn any_aircraft_among_threats_of_any_size_and_risk_gets_turns_that_it_can_fly() {
    for (seed, settings) in itertools::iproduct!(0..40, both()) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut between = |low: f64, high: f64| rng.random_range(low.ln()..high.ln()).exp();
        let mut case = Case::wild(seed);
        let extreme = |threat: ThreatAt| Threat {
            radius_km: between(1e-6, 1e5),
            risk: between(1e-3, 1e6),
            ..threat.to_threat()
        };
        case.field =
            Environment::new(case.field.at(0.0).threats().map(extreme).collect(), Vec::new());
        case.route[0].radius_km = between(1e-6, 100.0);
        case.aircraft.step_s = between(0.01, 86_400.0);
        case.aircraft.max_turn = Turn::from_degrees(between(0.5, 180.0));
        let plan = planned(&case, Settings { node_limit: 8, ..settings });
        assert!(plan.objective.is_finite() && !plan.turns.is_empty(), "seed {seed}: {plan:?}");
        assert!(plan.turns.iter().all(|turn| turn.abs() <= case.aircraft.max_turn));
    }
}

#[test]
fn there_is_no_plan_after_arrival() {
    let case = Case::crowded(0, 2);
    let arrived = Situation { route: &[], ..case.situation() };
    assert_eq!(plan(&arrived, &Settings::default(), &|| false), Err(Error::Arrived));
}

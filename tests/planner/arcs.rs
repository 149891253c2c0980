//! The model that teaches the tree and flies as the `milp` pilot.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use wilco::milp::Settings;
use wilco::plan::Planner;
use wilco::world::{Environment, Forecast, Keep, Point, Pose, Shape, Threat, Turn, Waypoint, Zone};

use crate::reference::{Case, brute_force};
use crate::{flown, planned};

/// The teacher's closed-loop cost as a multiple of the brute-force route's: the mean and the worst.
fn against_brute_force(cases: Vec<Case>) -> (f64, f64) {
    let ratio = |case: &Case| {
        let cost = flown(case, Settings::teacher()).cost;
        cost / brute_force(case.situation(), 1.05 * cost + 0.3).min(cost)
    };
    let ratios: Vec<_> = cases.par_iter().map(ratio).collect();
    (ratios.iter().sum::<f64>() / ratios.len() as f64, ratios.into_iter().fold(0.0, f64::max))
}

fn fenced(target: [f64; 2], keep: Keep, corners: &[[f64; 2]]) -> Case {
    let shape = Shape::Polygon(corners.iter().map(|&corner| corner.into()).collect());
    let field = Environment::new(Vec::new(), vec![Zone { name: "Zone".into(), keep, shape }]);
    Case { field, ..Case::new(Pose::default(), target, &[]) }
}

#[test]
fn the_teacher_flies_within_a_percent_of_brute_force() {
    let cases = (0..4).flat_map(|seed| [Case::crowded(seed, 6), Case::wild(seed)]);
    let (_, worst) = against_brute_force(cases.collect());
    assert!(worst < 1.01, "{worst}");
}

/// Each waypoint is so near that a turn toward it misses, and costs a whole loop.
#[test]
fn the_teacher_does_not_turn_toward_a_waypoint_that_it_would_miss() {
    let (_, worst) = against_brute_force([10_068, 10_069].map(Case::wild).into());
    assert!(worst < 1.05, "{worst}");
}

#[test]
#[ignore = "takes a minute; prints the figures of docs/planner.md"]
fn many_fields_against_brute_force() {
    for threats in [Some(2), Some(5), Some(7), None] {
        let case =
            |seed| threats.map_or_else(|| Case::wild(seed), |count| Case::crowded(seed, count));
        let (mean, worst) = against_brute_force((10_000..10_100).map(case).collect());
        println!("threats {threats:?}: mean {mean:.4}, worst {worst:.3}");

        assert!(mean < 1.01 && worst < 1.1);
    }
}

#[test]
fn the_objective_is_what_flying_the_plan_costs() {
    for case in (0..20).map(Case::wild) {
        let plan = planned(&case, Settings::teacher());
        let forecast = Forecast::of(&case.situation(), plan.turns);
        if forecast.arrival_s.is_none() {
            // A long way is planned only to a point on it, which lies in the last leg.
            assert!(forecast.turns.len() > 6, "{forecast:?}");
            let legs = forecast.turns[..forecast.turns.len() - 1].to_vec();
            let least = Forecast::of(&case.situation(), legs).cost;
            assert!((least..=forecast.cost + 1e-9).contains(&plan.objective), "{forecast:?}");
            continue;
        }
        // The plan goes a little further into the target's circle than arrival needs.
        assert!((-1e-9..0.02).contains(&(plan.objective / forecast.cost - 1.0)), "{forecast:?}");
    }
}

#[test]
fn a_clear_target_takes_one_turn_that_grows_smoothly_with_its_bearing() {
    for degrees in (2..=55).map(f64::from) {
        let plan = planned(
            &Case::new(Pose::new(0.0, 0.0, -degrees), [0.0, 400.0], &[]),
            Settings::teacher(),
        );
        assert!(
            (0.0..0.06 * degrees + 0.2).contains(&(plan.first_turn().degrees() - degrees + 0.1)),
            "{plan:?}"
        );
        assert!(plan.turns[1..8].iter().all(|turn| turn.abs().degrees() < 1.5), "{plan:?}");
    }
}

#[test]
fn a_mirrored_field_gets_the_mirrored_turn() {
    for case in (0..12).map(|seed| Case::crowded(seed, 5)) {
        let threats: Vec<_> =
            case.field.at(0.0).threats().map(|t| [-t.centre.x, t.centre.y, t.radius_km]).collect();
        let mirror = Case::new(Pose::new(-case.start.position.x, 0.0, 0.0), [0.0, 300.0], &threats);
        let turns = [case, mirror].map(|case| planned(&case, Settings::teacher()).first_turn());
        assert!((turns[0] + turns[1]).abs().degrees() < 1.0, "{turns:?}");
    }
}

#[test]
fn it_threads_a_narrow_gap_and_skirts_an_edge_closely() {
    let gap = Case::new(
        Pose::new(30.0, 0.0, 0.0),
        [0.0, 300.0],
        &[[-70.0, 150.0, 65.0], [70.0, 150.0, 65.0]],
    );
    let edge = Case::new(Pose::default(), [0.0, 300.0], &[[0.0, 150.0, 65.0]]);
    for (case, most) in [(gap, 10.9), (edge, 11.9)] {
        let forecast = flown(&case, Settings::default());
        assert!(
            forecast.cost < most && forecast.closest.as_ref().unwrap().km.abs() < 2.0,
            "{forecast:?}"
        );
    }
}

#[test]
fn it_reaches_a_tiny_target_behind_or_inside_the_turning_circle_at_any_turn_limit() {
    for (target, limit) in itertools::iproduct!([[0.0, -60.0], [20.0, 5.0]], [15.0, 65.0, 180.0]) {
        let mut case = Case::new(Pose::default(), target, &[]);
        (case.route[0].radius_km, case.aircraft.max_turn) = (0.05, Turn::from_degrees(limit));
        let cost = flown(&case, Settings::default()).cost;
        assert!(cost < 360.0 / limit + 4.0, "{target:?} at {limit}: {cost}");
    }
}

#[test]
fn it_goes_round_a_thin_wall_out_of_a_cup_and_along_a_concave_fence() {
    let wall = [[-200.0, 100.0], [160.0, 100.0], [160.0, 100.5], [-200.0, 100.5]];
    let u = |inner: f64, outer: f64, open: f64, shut: f64| {
        let half = [[outer, shut + outer - inner], [outer, open], [inner, open], [inner, shut]];
        [half, [3, 2, 1, 0].map(|corner| [-half[corner][0], half[corner][1]])].concat()
    };
    let mut fence = fenced([100.0, 0.0], Keep::In, &u(50.0, 150.0, -50.0, 250.0));
    fence.start.position.x = -100.0;
    let cup = fenced([0.0, 300.0], Keep::Out, &u(80.0, 100.0, -50.0, 100.0));
    for (case, most) in [(fenced([0.0, 300.0], Keep::Out, &wall), 17.0), (cup, 20.0), (fence, 23.0)]
    {
        let forecast = flown(&case, Settings::default());
        assert!(forecast.breach.is_none() && forecast.cost < most, "{forecast:?}");
    }
}

#[test]
fn it_crosses_a_threat_of_any_risk_rather_than_a_zone() {
    let corridor = [[-30.0, -50.0], [30.0, -50.0], [30.0, 350.0], [-30.0, 350.0]];
    for risk in [13.0, 1e3, 1e6] {
        let mut case = fenced([0.0, 300.0], Keep::In, &corridor);
        let threat = Threat { risk, ..Threat::new("SAM", Point::new(5.0, 150.0), 65.0) };
        case.field = Environment::new(vec![threat], case.field.zones().to_vec());
        let forecast = flown(&case, Settings::default());
        assert!(forecast.breach.is_none() && forecast.intrusion.is_some(), "{forecast:?}");
    }
}

#[test]
fn it_comes_to_a_waypoint_beside_a_fence_so_that_it_can_get_away() {
    let fence = [[-100.0, -50.0], [150.0, -50.0], [150.0, 205.0], [-100.0, 205.0]];
    let mut case = fenced([0.0, 200.0], Keep::In, &fence);
    case.route.push(Waypoint { position: Point::new(100.0, 0.0), ..case.route[0].clone() });
    assert_eq!(flown(&case, Settings::default()).breach, None);
}

#[test]
fn it_finds_a_clear_way_through_a_thousand_threats() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let threat = |_| [-800.0..800.0, 50.0..1650.0, 5.0..20.0].map(|range| rng.random_range(range));
    let case =
        Case::new(Pose::default(), [0.0, 1700.0], &(0..1000).map(threat).collect::<Vec<_>>());
    assert!(flown(&case, Settings::default()).cost < 1.02 * 1690.0 / 27.0);
}

#[test]
fn a_plan_is_never_dearer_than_the_planners_and_proven_only_if_straight() {
    for case in (0..20).map(Case::wild) {
        let (plan, now) = (planned(&case, Settings::default()), case.situation());
        let advice = Planner::default().estimate(&now).unwrap();
        let cost = Forecast::of(&now, plan.turns.iter().copied()).cost;
        assert!(cost < 1.005 * (advice.steps + advice.risk), "{plan:?} {advice:?}");
        let straight = (case.route[0].position.distance(case.start.position) - 10.0) / 27.0;
        assert!(!plan.proven || cost < straight + 0.03, "{plan:?}");
    }
}

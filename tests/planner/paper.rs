//! The paper's model.

use wilco::milp::Settings;
use wilco::world::Pose;

use crate::reference::Case;
use crate::{flown, planned};

#[test]
fn the_objective_counts_whole_steps_to_the_square_round_the_target() {
    // Ten steps of 27 km reach 7 km short of 277 km, and no further.
    let steps = |north| {
        planned(&Case::new(Pose::default(), [0.0, north], &[]), Settings::paper()).objective
    };
    assert!((steps(276.9) - 10.0).abs() < 1e-6);
    assert!((steps(277.1) - 11.0).abs() < 0.01);
}

#[test]
fn intrusion_costs_a_fifth_of_a_step_for_each_kilometre() {
    // The one step ends 27 km ahead, 60 km from the centre of a hexagon of 65 km: 5 km inside its
    // west face. The hardest push, 27 sin 65 km, moves it half as far, which is ample to get out.
    let mut case = Case::new(Pose::default(), [0.0, 27.0], &[[60.0, 27.0, 65.0]]);
    assert!(planned(&case, Settings::paper()).objective < 1.01);
    // With a target of no size there is no getting out.
    case.route[0].radius_km = 1e-6;
    assert!((planned(&case, Settings::paper()).objective - 2.0).abs() < 1e-3);
}

#[test]
fn it_passes_a_threat_on_the_shorter_side() {
    for east in [-12.0, 12.0] {
        let case = Case::new(Pose::new(east, 0.0, 0.0), [0.0, 300.0], &[[0.0, 150.0, 65.0]]);
        let turn = planned(&case, Settings::paper()).first_turn().degrees();
        assert!(turn * east > 0.0 && turn.abs() <= 65.0, "{turn}");
        assert!(flown(&case, Settings::paper()).cost < 12.6);
    }
}

#[test]
fn it_sees_only_the_nearest_two_threats() {
    let threats = [[-90.0, 20.0, 65.0], [90.0, 20.0, 65.0], [0.0, 200.0, 65.0]];
    let objective = |threats| {
        planned(&Case::new(Pose::default(), [0.0, 300.0], threats), Settings::paper()).objective
    };
    assert_eq!(objective(&threats), objective(&threats[..2]));
    assert!(objective(&threats[1..]) > objective(&threats) + 0.5);
}

#[cfg(feature = "highs")]
mod against_highs {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Two overlapping threats, the first centred `first_km` from the start. The horizon is short
    /// so that HiGHS is quick; the benchmark checks the paper's own.
    fn agree(seed: u64, first_km: std::ops::Range<f64>) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (angle, range) = (rng.random_range(-1.0..1.0f64), rng.random_range(first_km));
        let [x, y] = [range * angle.sin(), range * angle.cos()];
        let second =
            [x - x.signum() * rng.random_range(70.0..120.0), y + rng.random_range(0.0..40.0), 65.0];
        let start = Pose::new(0.0, 0.0, rng.random_range(-70.0..70.0));
        let case = Case::new(start, [0.0, y + 85.0], &[[x, y, 65.0], second]);
        let settings = Settings { horizon: 10, ..Settings::paper() };
        let fast = planned(&case, settings);
        let literal = wilco::milp::baseline(&case.situation(), settings.horizon).unwrap();
        let gap = literal.objective - fast.objective;
        assert!(
            fast.proven && gap > -1e-4 && gap < 1e-4 * (1.0 + literal.objective),
            "seed {seed}: {fast:?} {literal:?}"
        );
    }

    #[test]
    fn the_optima_agree_among_overlapping_threats() {
        (0..4).for_each(|seed| agree(seed, 75.0..110.0));
    }

    #[test]
    fn the_optima_agree_from_inside_a_threat() {
        (6..10).for_each(|seed| agree(seed, 25.0..60.0));
    }
}

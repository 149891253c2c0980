//! The planners and a whole default decision, side by side on the same states.
//!
//! `cargo bench --features highs --bench planner [-- STATES]`. Without the feature there is no
//! baseline. The states are evenly spaced along the paper's controller's flights through five
//! threats, and each keeps only the nearest two.

use std::hint::black_box;
use std::time::Instant;

use itertools::Itertools;
use wilco::milp::{self, Plan, Settings};
use wilco::pilot::{Pilot, PilotKind, Rulebook};
use wilco::teach::{Family, Field};
use wilco::world::Situation;

const SEED: u64 = 29;
/// One state in this many is taken, so that they come from many flights and all parts of them.
const STRIDE: usize = 7;

fn main() -> anyhow::Result<()> {
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(40);
    let states = (0..).flat_map(flight).step_by(STRIDE).take(count).collect_vec();
    let rulebook = Rulebook::builtin()?;
    let plan = |settings: Settings| move |now: &Situation| milp::plan(now, &settings, &|| false);
    let (fast_ms, fast) = timed(&states, 3, plan(Settings::paper()));
    let (arcs_ms, _) = timed(&states, 3, plan(Settings::default()));
    // A new pilot each time, so that nothing is remembered from the last decision.
    let decide = |now: &Situation| Pilot::new(PilotKind::Default, rulebook.clone()).decide(now);
    let (decision_ms, _) = timed(&states, 25, decide);
    let baseline_ms = baseline(&states, &fast.into_iter().try_collect::<_, Vec<_>, _>()?)?;

    println!("{count} two-threat states from five-threat flights, in ms");
    println!("{:<32}{:>11}{:>11}{:>11}{:>14}", "", "mean", "median", "worst", "times faster");
    let mean = |ms: &[f64]| ms.iter().sum::<f64>() / ms.len() as f64;
    let rows = [
        ("paper's model, big-M on HiGHS", baseline_ms.as_deref()),
        ("paper's model, Wilco's search", Some(&fast_ms[..])),
        ("arcs model", Some(&arcs_ms)),
        ("default pilot's first decision", Some(&decision_ms)),
    ];
    for (name, ms) in rows.into_iter().filter_map(|(name, ms)| Some((name, ms?))) {
        let sorted = ms.iter().copied().sorted_by(f64::total_cmp).collect_vec();
        let (median, worst) = (sorted[count / 2], sorted[count - 1]);
        let ratio =
            baseline_ms.as_ref().map_or("-".into(), |b| format!("{:.0}", mean(b) / mean(ms)));
        println!("{name:<32}{:>11.3}{median:>11.3}{worst:>11.3}{ratio:>14}", mean(ms));
    }
    Ok(())
}

/// The states of one flight.
fn flight(index: u64) -> Vec<Field> {
    let scenario = Family::Paper(5).field(SEED, index);
    let next = |now: &Situation| {
        milp::plan(now, &Settings::paper(), &|| false).map(|plan| plan.first_turn())
    };
    let states = std::iter::successors(Some(scenario.situation()), |now| {
        Some(now.after(&now.fly(next(now).ok()?)))
    });
    let nearest_two = |now: Situation| {
        let threats = now.hazards.threats().map(|threat| (threat.centre, threat.radius_km));
        let range = |centre| now.pose.position.distance(centre);
        let nearest = threats.k_smallest_by(2, |a, b| range(a.0).total_cmp(&range(b.0)));
        Field::new(now.pose, scenario.route[0].position, nearest)
    };
    states.take_while(|now| !now.arrived()).take(30).map(nearest_two).collect()
}

/// The median time of some runs on each state, and each state's result.
fn timed<T>(states: &[Field], runs: usize, work: impl Fn(&Situation) -> T) -> (Vec<f64>, Vec<T>) {
    let run = |state: &Field| {
        let began = Instant::now();
        let result = black_box(work(black_box(&state.situation())));
        (began.elapsed().as_secs_f64() * 1e3, result)
    };
    let median =
        |state| (0..runs).map(|_| run(state)).sorted_by(|a, b| a.0.total_cmp(&b.0)).nth(runs / 2);
    states.iter().filter_map(median).unzip()
}

/// The baseline's times. It must reach the same optima as the fast search.
#[cfg(feature = "highs")]
fn baseline(states: &[Field], fast: &[Plan]) -> anyhow::Result<Option<Vec<f64>>> {
    let (ms, plans) = timed(states, 1, |now| milp::baseline(now, Settings::paper().horizon));
    for (literal, fast) in plans.into_iter().zip(fast) {
        let (literal, fast) = (literal?.objective, fast.objective);
        anyhow::ensure!(
            (literal - fast).abs() < 2e-4 * literal,
            "optima differ: {literal} and {fast}"
        );
    }
    Ok(Some(ms))
}

#[cfg(not(feature = "highs"))]
fn baseline(_: &[Field], _: &[Plan]) -> anyhow::Result<Option<Vec<f64>>> {
    Ok(None)
}

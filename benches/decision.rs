//! The time to decide, on fields of every size, and the time to induce a tree beside scikit-learn's.
//!
//! `PYTHON` names an interpreter that has scikit-learn; without one, that row is left out.

use std::hint::black_box;
use std::io::Write;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wilco::pilot::{Pilot, PilotKind, Rulebook, observe};
use wilco::teach::{Family, Field, Preset, Recipe, Trainer};
use wilco::world::{Point, Pose};

const SEED: u64 = 2027;

fn main() -> Result<()> {
    println!("whole default decision, us      mean   median    worst");
    let families = [
        ("2 threats", Family::Paper(2)),
        ("5 threats", Family::Paper(5)),
        ("7 threats", Family::Paper(7)),
        ("10 mixed threats", Family::Mixed),
    ];
    for (name, family) in families {
        time_flights(name, (0..100).map(|index| family.field(SEED, index)))?;
    }
    for count in [100, 1_000, 10_000] {
        time_flights(
            &format!("{count} threats, same density"),
            (0..5).map(|index| scattered(count, index)),
        )?;
    }
    time_bare_tree()?;
    time_induction()
}

/// A 700 km flight through the middle of a field that grows outward with `count`.
fn scattered(count: usize, index: u64) -> Field {
    let mut random = ChaCha8Rng::seed_from_u64(SEED + index);
    let half = 40.0 * (count as f64).sqrt();
    let mut threat = |_| {
        let centre = Point::new(random.random_range(-half..half), random.random_range(-half..half));
        (centre, random.random_range(10.0..35.0))
    };
    Field::new(Pose::new(0.0, -350.0, 0.0), Point::new(0.0, 350.0), (0..count).map(&mut threat))
}

fn time_flights(name: &str, scenarios: impl Iterator<Item = Field>) -> Result<()> {
    let mut micros = Vec::new();
    for scenario in scenarios {
        let (mut pilot, mut now) =
            (Pilot::new(PilotKind::Default, Rulebook::builtin()?), scenario.situation());
        while !now.arrived() {
            let began = Instant::now();
            let decision = pilot.decide(&now);
            micros.push(began.elapsed().as_secs_f64() * 1e6);
            now = now.after(&now.fly(decision.turn));
        }
    }
    micros.sort_by(f64::total_cmp);
    let mean = micros.iter().sum::<f64>() / micros.len() as f64;
    println!(
        "{name:28}{mean:8.0} {:8.0} {:8.0}",
        micros[micros.len() / 2],
        micros[micros.len() - 1]
    );
    Ok(())
}

fn time_bare_tree() -> Result<()> {
    let rulebook = Rulebook::builtin()?;
    let observed =
        |index| observe(&Family::Mixed.field(SEED, index).situation(), rulebook.attributes());
    let inputs = (0..1000).filter_map(observed).collect_vec();
    let seconds =
        least_of(20, || inputs.iter().map(|inputs| rulebook.tree().predict(inputs)).sum::<f64>());
    println!("\nbare tree: {:.0} ns a prediction", seconds * 1e9 / inputs.len() as f64);
    Ok(())
}

fn time_induction() -> Result<()> {
    let recipe =
        Recipe { fields: 1500, mirrored: false, seed: SEED as u32, ..Recipe::of(Preset::Default)? };
    let examples = Trainer { recipe: &recipe, store: None, progress: &|_| () }.label(0, None)?;
    let examples = examples.into_iter().map(|label| label.turn).collect_vec();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for rows in [&examples[..examples.len() / 10], &examples[..]] {
        println!(
            "\ninduction of at most {} rules from {} rows, one thread",
            recipe.growth.max_rules,
            rows.len()
        );
        println!(
            "LID3          {:7.1} ms",
            1e3 * one_thread.install(|| least_of(5, || recipe.grow(rows)))
        );
        let mut table = tempfile::NamedTempFile::new()?;
        for row in rows {
            writeln!(table, "{},{}", row.inputs.iter().format(","), row.output)?;
        }
        let python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
            .args(["-c", SCIKIT_LEARN, &recipe.growth.max_rules.to_string()])
            .arg(table.path())
            .output();
        match python
            .ok()
            .and_then(|run| String::from_utf8_lossy(&run.stdout).trim().parse::<f64>().ok())
        {
            Some(seconds) => println!("scikit-learn  {:7.1} ms", 1e3 * seconds),
            None => println!("scikit-learn  not found"),
        }
    }
    Ok(())
}

const SCIKIT_LEARN: &str = "
import sys, timeit, numpy, sklearn.tree
rows = numpy.loadtxt(sys.argv[2], delimiter=',')
tree = sklearn.tree.DecisionTreeRegressor(max_leaf_nodes=int(sys.argv[1]))
print(min(timeit.repeat(lambda: tree.fit(rows[:, :-1], rows[:, -1]), number=1, repeat=5)))
";

fn least_of<T>(runs: usize, mut job: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let began = Instant::now();
        black_box(job());
        began.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

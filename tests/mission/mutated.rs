//! Damaged files never panic, and whatever is accepted can be written out and read back.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{fixture_text, open};

const WORDS: [&str; 20] = [
    "nan", "inf", "-1", "0", "1e308", "1e-320", "90", "180", "177", "5001", "null", "\"", "[", "]",
    ",", "\n", "é", "\x1b", "#", "",
];

/// What the fuzzer in `fuzz/` also holds to.
fn survives(texts: &[&str]) -> bool {
    match open(texts) {
        Ok(opened) => {
            let again = open(&[&opened.mission.to_toml()])
                .unwrap_or_else(|problem| panic!("{problem}\n{texts:?}"));
            assert_eq!(again.mission.route.len(), opened.mission.route.len());
            assert!(
                opened.mission.warnings(60.0).iter().all(|text| !text.contains(char::is_control))
            );
            true
        }
        Err(problem) => {
            assert!(!problem.remedy.is_empty() && !problem.one_line().contains(char::is_control));
            false
        }
    }
}

#[test]
fn seeded_damage_to_every_format_is_survived() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let import = |name| fixture_text(&format!("import/{name}"));
    let written = fixture_text("format-1/mission.toml").replace("threat_list", "#");
    let sets = [
        vec![written],
        vec![import("survey.plan")],
        ["circuit.waypoints", "fence.txt", "threats.csv"].map(import).into(),
        ["route.gpx", "zones.kml", "openair.txt"].map(import).into(),
        ["circuit.waypoints", "zones.geojson", "ed269.json"].map(import).into(),
    ];
    let mut accepted = 0;
    for case in 0..5000 {
        let mut texts = sets[case % sets.len()].clone();
        let victim = random.random_range(0..texts.len());
        let mut tokens: Vec<_> =
            texts[victim].split_inclusive([' ', '\t', ',', '\n']).map(String::from).collect();
        for _ in 0..random.random_range(1..3) {
            let at = random.random_range(0..tokens.len());
            let end = tokens[at].pop().unwrap_or(' ');
            tokens[at] = format!("{}{end}", WORDS.choose(&mut random).unwrap());
        }
        texts[victim] = tokens.concat();
        accepted += usize::from(survives(&texts.iter().map(String::as_str).collect::<Vec<_>>()));
    }
    assert!((100..4800).contains(&accepted), "{accepted} accepted");
}

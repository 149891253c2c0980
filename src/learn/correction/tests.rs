use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const NAMES: [&str; 3] = ["a", "b", "c"];

/// Three attributes from -1 to 1, and an amount with a little noise.
fn examples(seed: u64, count: usize, amount: impl Fn(&[f64; 3]) -> f64) -> Examples {
    let (mut random, mut examples) = (ChaCha8Rng::seed_from_u64(seed), Examples::new(3));
    for _ in 0..count {
        let row = [(); 3].map(|()| random.random_range(-1.0..1.0));
        examples.push(&row, amount(&row) + random.random_range(-0.02..0.02));
    }
    examples
}

fn held_out_rmse(encoding: Encoding, amount: impl Fn(&[f64; 3]) -> f64 + Copy) -> f64 {
    let rules = Learner::for_table(encoding, 2000).refined(&examples(1, 2000, amount));
    examples(2, 500, amount).rmse(|row| rules.amount(row))
}

#[test]
fn least_squares_recovers_a_plane_despite_offsets_and_repeated_columns() {
    let mut examples = Examples::new(4);
    for (x, y) in itertools::iproduct!(0..10, 0..10).map(|(x, y)| (f64::from(x), f64::from(y))) {
        examples.push(&[1e9 + x, y, 2.0 * y, 7.0], 3.0 * x - 4.0 * y + 5.0);
    }
    assert!((least_squares(&examples).amount(&[1e9 + 20.0, 1.0, 2.0, 7.0]) - 61.0).abs() < 1e-4);
}

#[test]
fn sums_follow_a_slanted_boundary_better_than_single_attributes() {
    let step = |&[a, b, _]: &[f64; 3]| f64::from(a + b > 0.0);
    let [single, sums] =
        [Encoding::Univariate, Encoding::Multivariate].map(|e| held_out_rmse(e, step));
    assert!(sums < 0.75 * single, "{sums} against {single}");
}

#[test]
fn two_clauses_describe_a_bent_line() {
    let bent = |&[a, b, _]: &[f64; 3]| 2.0 * a.abs() + b;
    let rules = Learner::allowing(Encoding::Clauses, 2, 2000).refined(&examples(1, 2000, bent));
    assert!(examples(2, 500, bent).rmse(|row| rules.amount(row)) < 0.08);
    assert!(rules.0.iter().all(|rule| rule.then.sum.0.iter().all(|term| term.0 != 2)));
    assert!(held_out_rmse(Encoding::Clauses, bent) < held_out_rmse(Encoding::Multivariate, bent));
}

#[test]
fn a_table_too_large_to_search_in_full_is_still_split() {
    let bent = |row: &[f64; 3]| row[0].abs();
    let rules = Learner::allowing(Encoding::Clauses, 2, 80_000).refined(&examples(1, 80_000, bent));
    assert!(examples(2, 500, bent).rmse(|row| rules.amount(row)) < 0.05);
}

#[test]
fn a_clause_never_extrapolates_beyond_the_amounts_that_it_saw() {
    let rules = Learner::for_table(Encoding::Clauses, 500).refined(&examples(1, 500, |row| row[0]));
    assert!((0.9..1.02).contains(&rules.amount(&[1000.0, 0.0, 0.0])));
    assert!((-1.02..-0.9).contains(&rules.amount(&[-1000.0, 0.0, 0.0])));
}

#[test]
fn noise_is_pruned_away() {
    for encoding in [Encoding::Multivariate, Encoding::Clauses] {
        let rules = Learner::for_table(encoding, 1000).refined(&examples(3, 1000, |_| 0.0));
        assert!(rules.0.len() <= 2, "{encoding}");
    }
}

#[test]
fn the_coarse_decision_finds_both_edges_of_a_dead_band() {
    let need = |&[a, b, _]: &[f64; 3]| Some(a + 0.5 * b).filter(|n| n.abs() > 0.5).unwrap_or(0.0);
    let acted = |all: &Examples| all.amounts().iter().map(|a| a.abs() > 0.1).collect::<Vec<_>>();
    let (training, fresh) = (examples(1, 2000, need), examples(2, 1000, need));
    for encoding in Encoding::ALL {
        let rules = Learner::for_table(encoding, 2000).coarse(&training, &acted(&training), 1.0);
        let wrong =
            (0..).zip(acted(&fresh)).filter(|&(i, a)| rules.acts(fresh.row(i)) != a).count();
        assert!(wrong < 70, "{encoding}: {wrong} of 1000");
    }
}

#[test]
fn folds_are_contiguous_and_the_first_take_the_odd_rows() {
    let all = examples(1, 23, |_| 0.0);
    let parts: Vec<_> = folds(&all, 5).collect();
    assert_eq!(parts.iter().map(|(_, held)| held.len()).collect::<Vec<_>>(), [5, 5, 5, 4, 4]);
    assert_eq!(parts[1].1, all.select(5..10));
    assert_eq!(parts[1].0, all.select((0..5).chain(10..23)));
}

#[test]
fn a_rule_may_be_typed_with_any_spacing() {
    let raw =
        toml::from_str("if = ['-a+2 * B-1e-1*c + 1>3']\nthen = ' 2.5e-1 - c'\nleast = 0\nmost = 1");
    let rules = Rules::<Amount>::read(&[raw.unwrap()], &NAMES).unwrap();
    assert_eq!(rules.0[0].tests[0].text(&NAMES), "-a + 2*b - 0.1*c > 2");
    assert_eq!(rules.amount(&[0.0, 2.0, -0.5]), 0.75);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn learnt_rules_keep_to_the_language_cover_everything_and_read_back_exactly(
        rows in prop::collection::vec((-3..3, -1e3..1e3, prop_oneof![Just(0.0), -1e-7..1e-7]), 0..300),
        encoding in prop::sample::select(&Encoding::ALL[..]),
    ) {
        let mut examples = Examples::new(3);
        for (a, b, c) in rows {
            examples.push(&[f64::from(a), b, c], f64::from(a * a) + f64::abs(b) / 100.0 + 1e7 * c);
        }
        let rules = Learner::allowing(encoding, 8, examples.len()).refined(&examples);
        prop_assert!((1..=8).contains(&rules.0.len()));
        prop_assert!(rules.find(&[1e9, -1e9, 0.0]).is_some());
        for (index, rule) in rules.0.iter().enumerate() {
            let decides = |&row: &usize| rules.find(examples.row(row)).unwrap().0 == index;
            prop_assert_eq!((0..examples.len()).filter(decides).count(), rule.cases);
            prop_assert!(encoding != Encoding::Clauses || rule.tests.len() <= MOST_TESTS);
            prop_assert!(encoding != Encoding::Univariate || rule.tests.iter().all(|t| t.sum.0.len() == 1));
        }
        prop_assert_eq!(Rules::read(&rules.raw(&NAMES), &NAMES).unwrap(), rules);
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "[-+*<=>aeé1. ]{0,12}") {
        let raw = toml::from_str(&format!("if = ['{text}']\nthen = '{text}'")).unwrap();
        let read = Rules::<Amount>::read(&[raw], &NAMES);
        prop_assert!(read.is_err(), "no text is both a test and an amount");
    }
}

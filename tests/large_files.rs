//! Large files are read a piece at a time: in little memory, and to the same effect as when whole.

#![allow(clippy::unwrap_used)]

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wilco::input::{MIB, Problem, SourceText};
use wilco::mission::{self, Mission};
use wilco::teach::{Preset, Recipe, read_examples};

/// What some work gives, if it never holds more than five times a file of this text.
fn within_five_times<T>(text: &str, work: impl FnOnce(&std::path::Path) -> T) -> T {
    let (file, mut result) = (tempfile::NamedTempFile::new().unwrap(), None);
    std::fs::write(&file, text).unwrap();
    let peak = allocation_counter::measure(|| result = Some(work(file.path()))).bytes_max;
    assert!(peak < 5 * text.len() as u64, "{peak} bytes for {}", text.len());
    result.unwrap()
}

#[test]
fn a_mission_is_loaded_or_refused_within_five_times_its_file() {
    let keys = |i| [format!("name = 'Place {i}'"), format!("position_km = [{i}.125, 100.875]")];
    let tables = |key| {
        let table = |i| format!("[[{key}]]\n{}\nradius_km = 1.5\n\n", keys(i).join("\n"));
        (0..8000).map(table).collect::<String>()
    };
    let bracketed = |key| {
        let item = |i| format!("  {{ {}, radius_km = 1.5 }}, # a remark\n", keys(i).join(", "));
        format!("{key} = [\n{}]\n", (0..8000).map(item).collect::<String>())
    };
    for form in [&tables as &dyn Fn(_) -> _, &bracketed] {
        let text = form("waypoint") + &form("threat") + "[uav]\n";
        let mission = within_five_times(&text, |path| mission::load(path)).unwrap();
        assert_eq!((mission.route.len(), mission.threats[7999].centre.x), (8000, 7999.125));

        let (before, after) = text.rsplit_once("1.5").unwrap();
        for (wrong, cause) in [("0", "above zero"), ("'1'", "a number"), ("[1", "not valid TOML")] {
            let text = [before, wrong, after].concat();
            let problem = within_five_times(&text, |path| mission::load(path)).unwrap_err();
            let line = problem.line.unwrap();
            assert!(problem.cause.contains(cause), "{problem}");
            // An open bracket is noticed at whatever comes next.
            assert!(line == before.lines().count() || line == text.lines().count(), "{problem}");
        }
    }
}

#[test]
fn a_tree_is_made_within_five_times_its_table_of_examples() {
    let (recipe, mut random) = (Recipe::of(Preset::Default).unwrap(), ChaCha8Rng::seed_from_u64(2));
    let attributes = recipe.attribute_list();
    let mut text: String = attributes.iter().map(|a| format!("{},", a.name)).collect();
    text += "turn_deg,case\n";
    for row in 0..100_000 {
        let numbers: String = (0..=attributes.len())
            .map(|_| format!("{:.4},", random.random_range(9.0..11.0)))
            .collect();
        text += &format!("{numbers}seed 1 round 0 field {row} step 0\n");
    }
    // Allocations are counted by thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        within_five_times(&text, |path| {
            let examples =
                read_examples(&SourceText::read(path, 64 * MIB).unwrap(), &recipe.columns());
            recipe.induce(&examples.unwrap()).unwrap()
        })
    });
}

#[test]
fn a_file_read_in_pieces_is_what_the_parser_makes_of_it_whole() {
    let lines = [
        "[[a]]",
        "[[a]]",
        "[[ 'a' ]] # [",
        "[[\"\\u0061\"]]",
        "[[b]]",
        "[[b]]",
        "[a.t]",
        "[[a.l]]",
        "[a]",
        "[c]",
        "x = 1",
        "y = [[1],\n[2]]",
        "z = '''\n[[a]]\n'''",
        "a = [1, [2, 3], {k = 4},]",
        "b = [ # ,\n5\n,\n\n6]",
        "b = [1,,2]",
        "a = {k = 1, l = 2}",
        "a.k = [1, 2]",
        "b = [1, 2",
        "]",
        "",
        " # x",
    ];
    let in_pieces = |text: &str| -> Result<toml::Table, Problem> {
        let source = SourceText::new("test", text);
        let (mut table, document) = source.parse_long_toml::<toml::Table>(&["a", "b"])?;
        for (key, value) in &mut table {
            if let toml::Value::Array(items) = value {
                *items = document.list(key, items.clone(), Ok)?;
            }
        }
        Ok(table)
    };
    let (mut random, mut valid) = (ChaCha8Rng::seed_from_u64(3), 0);
    for _ in 0..20_000 {
        let count = random.random_range(1..8);
        let text = (0..count).map(|_| *lines.choose(&mut random).unwrap()).collect::<Vec<_>>();
        let (text, whole) = (text.join("\n"), text.join("\n").parse::<toml::Table>().ok());
        assert_eq!(in_pieces(&text).ok(), whole, "{text}");
        valid += usize::from(whole.is_some());
    }
    assert!(valid > 2000, "{valid}");
}

#[test]
fn a_key_given_twice_in_json_is_found_on_its_line() {
    let plan = SourceText::new("test", "{\n\"fileType\": \"Plan\",\n\"fileType\": \"Plan\"\n}");
    let problem = mission::Opened::from_sources(&[plan], &Default::default()).unwrap_err();
    assert_eq!((problem.line, problem.cause.as_str()), (Some(3), "`fileType` is given twice"));
}

#[test]
fn a_mistake_in_a_later_item_gets_its_line_cause_and_remedy() {
    for (wrong, cause, remedy) in [
        ("appear = { nmae = 'A' }", "unknown key `nmae`", "did you mean `name`?"),
        ("'a, expected `b' = 1", "unknown key `a, expected `b`", "use `at_s`"),
        ("seed = 1", "unknown key `seed`", "move it to the top"),
        ("at_s = 2", "not valid TOML", "keep one"),
        ("message = \"C:\\maps\"", "not valid TOML", "double each backslash"),
        ("message = 2026-01-01", "should be text, not a date", "double quotes"),
        ("mode = 3", "should be one of a few words", "double quotes"),
        ("mode = 'atuo'", "`atuo` is not one of the choices", "did you mean `auto`?"),
        ("at_waypoint = -1", "out of range", "not below zero"),
        ("at_waypoint = 1.5", "should be a whole number", "no decimals"),
        ("resize = { radius_km = 1 }", "`threat` is missing", "add `threat`"),
    ] {
        let text = format!(
            "[uav]\n[[event]]\nat_s = 1\nmode = 'auto'\n\n[[waypoint]]\nposition_km = [9, 9]\n\
             # the second\n[[event]]\nat_s = 1\n{wrong}\n"
        );
        let problem = Mission::parse(&SourceText::new("test", text)).unwrap_err();
        let right = problem.cause.contains(cause) && problem.remedy.contains(remedy);
        assert!(right && problem.line == Some(11), "{problem}");
    }
}

//! `wilco evaluate` and `wilco rules`, run as a user runs them.

#![allow(clippy::unwrap_used)]

use std::process::{Command, Output};

use serde_json::Value;

fn run(line: &str, threads: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wilco"));
    command
        .args(shell_words::split(line).unwrap())
        .env("RAYON_NUM_THREADS", threads)
        .output()
        .unwrap()
}

fn text(line: &str) -> String {
    let output = run(line, "2");
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn objects(line: &str) -> Vec<Value> {
    text(line).lines().map(|object| serde_json::from_str(object).unwrap()).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_missions_row_is_what_flying_it_gives() {
    for mission in ["five-threats", "pop-up"] {
        let row = &objects(&format!("evaluate {mission} --pilot default --json"))[0]["rows"][0];
        let [auto, consent, milp] = ["", "--mode consent", "--pilot milp"]
            .map(|flags| objects(&format!("fly {mission} --json {flags}")).remove(0));
        let steps = list(&auto["steps"]);
        let by_rules = steps.iter().filter(|step| step["source"] == "rules").count();
        let (cost, best) =
            (number(&auto["cost"]), number(&auto["cost"]).min(number(&milp["cost"])));
        assert!((number(&row["cost"]) - cost).abs() < 1e-3);
        assert!((number(&row["cost_ratio"]) - cost / best).abs() < 1e-3);
        assert!((number(&row["by_rules"]) - by_rules as f64 / steps.len() as f64).abs() < 1e-9);
        assert_eq!(number(&row["prompts"]), number(&consent["decisions"]));
    }
}

#[test]
fn a_comparison_depends_on_its_seed_and_not_on_the_threads() {
    let line = "evaluate --family two,mixed --fields 3 --csv --each";
    let table = text(line);
    assert_eq!(table.as_bytes(), run(line, "1").stdout);
    assert_ne!(table, text(&format!("{line} --seed 2")));
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap);
    assert_eq!(rows.count(), 2 * 3 * 3);
}

#[test]
fn every_experiment_has_a_table_and_a_plot_that_fit_a_plain_terminal() {
    let pages = text("evaluate --experiment --fields 1");
    for title in [
        "Fig. 11", "Fig. 13", "Table 1", "Fig. 16", "Fig. 19", "Fig. 21", "Table 5", "Table 6",
        "Table 7",
    ] {
        assert!(pages.contains(&format!("{title}: ")), "{title}");
    }
    assert_eq!(pages.matches(", from 0\n").count() + pages.matches(" against ").count(), 10);
    assert!(pages.is_ascii() && pages.lines().all(|line| line.len() < 80), "{pages}");
}

#[test]
fn the_milps_turn_jumps_at_the_centre_line() {
    for row in list(&objects("evaluate --experiment centre-line --fields 1 --json")[0]["rows"]) {
        let (east, turn) = (number(&row["east_km"]), number(&row["milp_deg"]));
        assert!(east.abs() > 20.0 || turn * east.signum() > 10.0, "{row}");
    }
}

#[test]
fn filters_keep_just_the_rules_that_match_best_supported_first() {
    let all = objects("rules --json");
    assert_eq!(all.len() as f64, number(&objects("rules --measures --json")[0]["rules"]));
    assert!(all.is_sorted_by(|a, b| number(&a["examples"]) >= number(&b["examples"])));
    let matches = |rule: &&Value| {
        list(&rule["when"]).iter().any(|words| words.as_str().unwrap().contains(" 2 o'clock"))
            && rule["then"].as_str().unwrap().contains("right")
            && number(&rule["examples"]) >= 5.0
    };
    let filter = "rules --when \"2 O'Clock\" --then right --min-examples 5";
    let kept = objects(&format!("{filter} --json"));
    assert!(kept.len() > 3 && kept.iter().eq(all.iter().filter(matches)));
    assert_eq!(text(&format!("{filter} --top 3 --csv")).lines().count(), 4);
}

#[test]
fn an_explanation_adds_up_to_the_turn_that_is_flown() {
    for (mission, tree) in [("drone-yard", "default"), ("centre-line", "paper")] {
        let told =
            &objects(&format!("rules --mission {mission} --tree {tree} --explain --json"))[0];
        for (label, vote) in list(&told["vote"]).iter().enumerate() {
            let part =
                |rule: &Value| number(&rule["weight"]) * number(&rule["vote"][label]["share"]);
            assert!(
                (list(&told["rules"]).iter().map(part).sum::<f64>() - number(&vote["share"])).abs()
                    < 1e-9
            );
        }
        let flown = &objects(&format!("fly {mission} --tree {tree} --json"))[0]["steps"][0];
        assert!((number(&told["turn_deg"]) - number(&flown["turn_deg"])).abs() < 0.01);
    }
    assert!(text("rules --target -200,100 --threat -60,90,30").contains("SO TURN left"));
}

#[test]
fn bad_usage_names_its_cause() {
    for (line, cause) in [
        ("rules --then lefft", "left"),
        ("rules --threat 1,2,3", "--target"),
        ("rules --target 0,300 --threat 1,2", "3 numbers"),
        ("rules --target 0,300 --threat 1,2,-3", "radius"),
        ("rules --target nan,1", "2 numbers"),
        ("rules --target 0,1", "already"),
        ("rules --target 0,300 --top 2", "cannot be used"),
        ("evaluate wall --fields 3", "cannot be used"),
        ("evaluate --experiment depth --tree default --tree paper", "one --tree"),
    ] {
        let output = run(line, "2");
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{line}: {output:?}");
    }
}

//! `check`, `import`, `missions`, `completions` and `manual`, through the real binary.

use std::fs;

use crate::{assert_has, fixture, text, wilco};

#[test]
fn every_built_in_can_be_written_out_and_checks_clean() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| wilco(folder.path(), args);
    assert!(run(&["missions", "--all", "--out", "my missions"]).status.success());
    let builtins = wilco::mission::builtins();
    let files: Vec<_> =
        builtins.iter().map(|builtin| format!("my missions/{}.toml", builtin.name)).collect();
    let checked =
        run(&["check"].into_iter().chain(files.iter().map(String::as_str)).collect::<Vec<_>>());
    assert!(checked.status.success(), "{}", text(&checked.stderr));
    assert_eq!(text(&checked.stdout).matches(": ok: mission").count(), builtins.len());
    assert_has(text(&run(&["missions"]).stdout), "centre-line");

    fs::write(folder.path().join(&files[0]), "my edit").unwrap();
    assert_eq!(run(&["missions", "--all", "--out", "my missions"]).status.code(), Some(1));
    assert_eq!(run(&["missions", "wall", "--out", &files[0]]).status.code(), Some(1));
    assert_eq!(fs::read_to_string(folder.path().join(&files[0])).unwrap(), "my edit");
}

#[test]
fn check_tells_files_apart_and_goes_on_past_a_bad_one() {
    let files = [
        "bad-missions/nan.toml",
        "import/fence.txt",
        "import/threats.csv",
        "import/survey.plan",
        "../../trees/default.toml",
    ];
    let output = wilco(&fixture(""), &[&["check"], &files[..]].concat());
    assert_eq!(output.status.code(), Some(1));
    assert_has(text(&output.stderr), "error: bad-missions/nan.toml:5: `radius_km` is not a number");
    for kind in [
        "a fence of 2 zones",
        "a list of 3 threats",
        "mission \"survey\": 5 waypoints",
        "a tree of",
    ] {
        assert_has(text(&output.stdout), kind);
    }
}

#[test]
fn check_warns_of_a_fault_that_never_changes_the_advice() {
    let folder = tempfile::tempdir().unwrap();
    let warnings = |fault: &str| {
        let mission = wilco::mission::builtin("five-threats").unwrap().text;
        fs::write(
            folder.path().join("drill.toml"),
            format!("{mission}[[event]]\nat_s = 0\n{fault}"),
        )
        .unwrap();
        let output = wilco(folder.path(), &["check", "drill.toml"]);
        assert!(output.status.success());
        text(&output.stderr).to_owned()
    };
    assert_eq!(warnings("missed = 'SAM 1'"), "");
    assert_has(
        warnings("phantom = { position_km = [9000, 0], radius_km = 5 }"),
        "event 1 (`phantom`) never changes the advice",
    );
}

#[test]
fn import_prints_the_mission_and_lists_the_rest_on_stderr() {
    let output = wilco(
        &fixture("import"),
        &["import", "circuit.waypoints", "fence.txt", "--radius-m", "12"],
    );
    assert_has(text(&output.stdout), "lat_lon = [51.453, -2.596]\nradius_m = 12\n");
    assert_has(
        text(&output.stderr),
        "Not carried over: 3 altitudes, 1 loiter time, 1 vertical take-off.",
    );
    assert_eq!(
        wilco(&fixture("import"), &["import", "survey.plan", "--step-s", "nan"]).status.code(),
        Some(2)
    );
}

#[test]
fn the_man_page_and_completions_cover_commands_and_their_flags() {
    let page = wilco(&fixture(""), &["manual"]).stdout;
    for part in [".TH wilco 1", ".SH \"WILCO IMPORT\"", "radius\\-m", "wilco check centre\\-line"] {
        assert_has(text(&page), part);
    }
    for shell in ["bash", "zsh", "fish"] {
        assert_has(text(&wilco(&fixture(""), &["completions", shell]).stdout), "radius-m");
    }
}

#[test]
fn no_error_passes_on_an_escape_sequence_from_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    for (args, status) in [
        (&["import", "wall", "--out", "a\x1b[2J/b"][..], 1),
        (&["fly", "wall", "--mode", "\x1b[2J\u{9b}"], 2),
        (&["check", "--\x1b]0;title\x07"], 2),
    ] {
        let output = wilco(folder.path(), args);
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{message}");
        assert!(message.starts_with("error: ") && !message.contains(['\x1b', '\u{9b}', '\x07']));
    }
}

//! The manual is true: its commands run, its sample files are valid, and its links lead somewhere.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([root.join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Runs a shell script in a folder, with the binary under test as `wilco`.
fn assert_runs(folder: &Path, script: &str, page: &Path) {
    let run = Command::new("sh")
        .args(["-ec", &format!("wilco() {{ \"$WILCO\" \"$@\"; }}\n{script}")])
        .env("WILCO", env!("CARGO_BIN_EXE_wilco"))
        .env("XDG_DATA_HOME", folder)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(
        run.status.success(),
        "{}:\n{script}\n{}",
        page.display(),
        String::from_utf8_lossy(&run.stderr)
    );
}

#[cfg(unix)]
#[test]
fn every_command_runs() {
    let mut count = 0;
    for (path, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for script in blocks(&page, "sh").filter(|script| script.starts_with("wilco")) {
            assert_runs(folder.path(), script, &path);
            count += 1;
        }
    }
    assert!(count >= 8, "only {count} blocks of commands were found");
}

#[cfg(unix)]
#[test]
fn every_sample_file_is_valid() {
    let mut count = 0;
    for (path, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for sample in blocks(&page, "toml") {
            fs::write(folder.path().join("sample.toml"), sample).unwrap();
            assert_runs(folder.path(), "wilco check sample.toml", &path);
            count += 1;
        }
    }
    assert!(count >= 6, "only {count} samples were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        for link in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_local = !link.is_empty() && !link.starts_with("http");
            assert!(!is_local || path.with_file_name(link).exists(), "{}: {link}", path.display());
        }
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let help = |command: &[&str]| {
        let run =
            Command::new(env!("CARGO_BIN_EXE_wilco")).args(command).arg("--help").output().unwrap();
        String::from_utf8(run.stdout).unwrap()
    };
    let mut waiting = vec![String::new()];
    let mut count = 0;
    while let Some(command) = waiting.pop() {
        let text = help(&command.split_whitespace().collect::<Vec<_>>());
        let example = text.split_once("Example").map_or("", |(_, example)| example);
        assert!(example.contains(&format!("wilco{command}")), "wilco{command} --help:\n{text}");
        let listed = text
            .split_once("Commands:\n")
            .map_or("", |(_, list)| list)
            .lines()
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        waiting.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
        count += 1;
    }
    assert!(count > 18, "only {count} commands were found");
}

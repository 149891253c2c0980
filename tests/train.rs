//! `wilco train`, through the real binary.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use wilco::pilot::Rulebook;
use wilco::teach::{Preset, Recipe};

fn train(folder: &Path, args: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_wilco"))
        .current_dir(folder)
        .arg("train")
        .args(args.split(' '))
        .output()
        .unwrap()
}

fn tree(folder: &Path, name: &str, args: &str) -> String {
    let run = train(folder, &format!("--out {name}.toml {args}"));
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    fs::read_to_string(folder.join(name).with_extension("toml")).unwrap()
}

const SMALL: &str = "--fields 6 --rounds 1 --seed 8";

#[test]
fn the_tree_is_the_same_at_any_thread_count_after_an_interruption_and_from_saved_examples() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let whole = tree(folder, "one", &format!("{SMALL} --threads 1"));
    assert_eq!(tree(folder, "three", &format!("{SMALL} --threads 3")), whole);

    let labels = fs::read_to_string(folder.join("one.labels.csv")).unwrap();
    fs::write(folder.join("cut.labels.csv"), &labels[..labels.len() * 2 / 3]).unwrap();
    assert_eq!(tree(folder, "cut", &format!("{SMALL} --threads 1")), whole);
    assert_eq!(fs::read_to_string(folder.join("cut.labels.csv")).unwrap(), labels);

    let rules = |text: &str| text.split_once("[[attribute]]").unwrap().1.to_owned();
    let spreadsheet = format!(
        "\u{feff}My examples\r\n{}",
        labels.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
    );
    fs::write(folder.join("mine.csv"), spreadsheet).unwrap();
    assert_eq!(rules(&tree(folder, "mine", "--examples mine.csv")), rules(&whole));
}

#[test]
fn it_replaces_no_file_unasked() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("precious"), "keep me").unwrap();
    for args in ["--out precious", "--labels precious"] {
        assert_eq!(train(scratch.path(), &format!("{SMALL} {args}")).status.code(), Some(1));
        assert_eq!(fs::read_to_string(scratch.path().join("precious")).unwrap(), "keep me");
    }
}

#[test]
fn the_shipped_trees_record_todays_presets() {
    for (name, preset) in [("default", Preset::Default), ("paper", Preset::Paper)] {
        let (rulebook, recipe) = (Rulebook::load(name).unwrap(), Recipe::of(preset).unwrap());
        let mut recorded = rulebook.training().clone();
        recorded.remove("examples");
        assert_eq!(recorded, toml::Table::try_from(&recipe).unwrap());
        assert_eq!(rulebook.attributes(), recipe.attribute_list());
    }
}

//! Logs written by release 0.1: they open, report and export as they did, and can be flown on from.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use wilco::log::{self, Log, Recording};
use wilco::session::{ClockCommand, Command, Event, FlightEvent, Outcome};
use wilco::supervise::{AircraftCommand, AircraftEvent};

use super::{header, setup, wilco};

const LOGS: [&str; 4] = ["flight", "script", "f16", "crossing"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn printed(args: &[&str]) -> String {
    let output = wilco(args, &fixture(""));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Keys that hold a sentence, a figure that is flown again by the present pilot, or the mistakes, which
/// are now listed by their causes.
const FREE: [&str; 8] = [
    "mistakes",
    "mistake_count",
    "sentence",
    "text",
    "warnings",
    "automation_cost",
    "automation_arrived",
    "cost_ratio",
];

#[track_caller]
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            let kept = then.iter().filter(|(key, _)| !FREE.contains(&key.as_str()));
            kept.for_each(|(key, then)| assert_holds(&now[key], then, &format!("{place}.{key}")));
        }
        // Turns within the margin, which is at most a step in these logs, are no longer among the costliest.
        (Value::Array(now), Value::Array(then))
            if place.ends_with(".costliest") && now.len() < then.len() =>
        {
            let (kept, dropped) = then.split_at(now.len());
            assert!(dropped.iter().all(|it| it["loss"].as_f64().unwrap() <= 1.0), "{place}");
            now.iter().zip(kept).for_each(|(now, then)| assert_holds(now, then, place));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, place));
        }
        (Value::Number(now), Value::Number(then)) => {
            assert!(
                (now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 2e-6,
                "{place}: {now}, was {then}"
            );
        }
        // The one word that the changelog renames.
        (_, Value::String(then)) if then == "projection" => assert_eq!(now, "planner", "{place}"),
        _ => assert_eq!(now, then, "{place}"),
    }
}

fn rows(csv: &str) -> Value {
    let mut table = csv::Reader::from_reader(csv.as_bytes());
    let names = table.headers().unwrap().clone();
    let cell = |text: &str| text.parse::<f64>().map_or(text.into(), Value::from);
    let row = |row: csv::StringRecord| Value::from_iter(names.iter().zip(row.iter().map(cell)));
    table.records().map(Result::unwrap).map(row).collect()
}

#[test]
fn every_kind_of_event_replays_to_the_cost_that_was_logged() {
    let mut kinds = BTreeSet::new();
    for name in LOGS {
        let mut logged = f64::NAN;
        let replay = log::replay(&fixture(&format!("{name}.jsonl")), |stamped, flight| {
            let stored = serde_json::to_value(log::stored_event(stamped)).unwrap();
            assert!(stored["event"].get(stamped.event.key()).is_some());
            let line = stored.to_string();
            assert_eq!(log::read_event(log::FORMAT, line.as_bytes()), Ok(Some(stamped.clone())));
            kinds.insert(stamped.event.key());
            match stamped.event {
                Event::Flight(FlightEvent::Ended { cost, .. }) => logged = cost,
                Event::Aircraft(AircraftEvent::Compared(_)) => {
                    assert!(flight.selected().fresh_comparison().is_some())
                }
                _ => {}
            }
        });
        let replay = replay.unwrap();
        assert_eq!(
            (replay.health.warnings(), replay.flight.outcome),
            (vec![], Some(Outcome::Arrived))
        );
        assert!((replay.flight.tally().cost() - logged).abs() < 1e-9, "{name}");
    }
    assert_eq!(kinds.len(), 34);
    assert_eq!(log::notes(&fixture("flight.jsonl")).0.len(), 1);
}

#[test]
fn reports_and_exports_have_the_figures_that_they_had() {
    let kept = |name: String| fs::read_to_string(fixture("reports").join(name));
    for name in LOGS {
        let log = format!("{name}.jsonl");
        let report = serde_json::from_str(&printed(&["report", &log, "--json"])).unwrap();
        assert_holds(
            &report,
            &serde_json::from_str(&kept(format!("{name}.json")).unwrap()).unwrap(),
            name,
        );
        let answers = rows(&printed(&["report", &log, "--decisions"]));
        assert_holds(&answers, &rows(&kept(format!("{name}.decisions.csv")).unwrap()), name);
        let table = rows(&printed(&["export", &log, "--format", "csv"]));
        kept(format!("{name}.csv")).iter().for_each(|then| assert_holds(&table, &rows(then), name));
        printed(&["export", &log, "--format", "geojson"]).parse::<geojson::GeoJson>().unwrap();
        assert!(printed(&["export", &log, "--format", "acmi"]).contains("Bookmark|1|arrived"));
    }
}

fn fly_on(mut recording: Recording) -> Log {
    use Command::{Aircraft, Clock};
    for _ in 0..200 {
        recording.command(Command::Quiz(wilco::session::QuizCommand::QuestionsDone));
        recording.command(Aircraft(AircraftCommand::Mode(wilco::mission::Mode::Auto)));
        recording.command(Clock(ClockCommand::Run));
        recording.advance(Duration::from_secs(20));
    }
    let log = Log::open(recording.path()).unwrap();
    assert_eq!((log.header().format, log.health().warnings()), (log::FORMAT, vec![]));
    assert_eq!(
        (log.last().outcome, log.last().tally()),
        (Some(Outcome::Arrived), recording.flight().tally())
    );
    log
}

#[test]
fn a_flight_cut_anywhere_resumes_or_is_taken_over_with_its_past_intact() {
    for name in LOGS {
        let whole = fs::read(fixture(&format!("{name}.jsonl"))).unwrap();
        let old = Log::open(fixture(&format!("{name}.jsonl"))).unwrap();
        for (event, end) in memchr::memchr_iter(b'\n', &whole).skip(1).enumerate().step_by(5) {
            let (folder, moment) = (tempfile::tempdir().unwrap(), old.moment_after(event));
            if old.flight(moment).unwrap().outcome == Some(Outcome::Arrived) {
                break;
            }
            let path = folder.path().join("cut.jsonl");
            fs::write(&path, &whole[..end + event % 3]).unwrap();
            let resumed = Recording::resume(&Log::open(&path).unwrap(), setup());
            let taken = Recording::take_over(&old, moment, setup(), header(), Some(folder.path()));
            for new in [resumed, taken].map(Result::unwrap).map(fly_on) {
                assert_eq!(new.events(0..event + 1).unwrap(), old.events(0..event + 1).unwrap());
                // A threat that was on the move goes on to where it was bound.
                let patrol = new.last().map().threat_named("Patrol");
                assert!(patrol.is_none_or(|it| it.centre.distance((40.0, 130.0).into()) < 1e-9));
            }
        }
    }
}

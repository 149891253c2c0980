//! Any bytes, as a mission, a ground-station file, airspace or a list of threats, alone and beside a route;
//! and as a tree, a clone or a trace.

#![no_main]

use wilco::autopilot::{Autopilot, Traces};
use wilco::training::habits::Habits;
use wilco::input::{Kind, SourceText};
use wilco::mission::{Mission, Opened, Overrides};
use wilco::pilot::Rulebook;

const ROUTE: &str = "[uav]\nlat_lon = [51.45, -2.6]\n[[waypoint]]\nposition_km = [0, 300]";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = SourceText::decode("fuzzed", bytes) else { return };
    let _ = (Rulebook::parse(&source), Habits::parse(&source), Traces::parse(&source));
    let _ = Autopilot::parse(&source);
    // These keys would have the fuzzer open files of its own invention.
    let names_files = ["threat_list", "airspace", "fence"].iter().any(|key| source.text().contains(key));
    if names_files && source.kind() == Kind::Mission {
        return;
    }
    let sources = [source, SourceText::new("route", ROUTE)];
    match Opened::from_sources(&sources[..1], &Overrides::default())
        .or_else(|_| Opened::from_sources(&sources, &Overrides::default()))
    {
        Ok(Opened { mission, .. }) => {
            mission.warnings(60.0);
            let again = Mission::parse(&SourceText::new("written", mission.to_toml()));
            let again = again.unwrap_or_else(|problem| panic!("cannot read back: {problem}"));
            assert_eq!(again.route.len(), mission.route.len());
        }
        Err(problem) => assert!(!problem.one_line().contains(char::is_control)),
    }
});

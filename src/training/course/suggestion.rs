//! Events as an instructor types them: on one line, in the words of a mission's `[[event]]`.

use std::collections::HashSet;

use itertools::Itertools;

use crate::input::{Problem, SourceText};
use crate::mission::{Action, Fault, Mode};
use crate::session::Flight;
use crate::world::{Point, ThreatAt, Turn, rounded};

/// Parses an event for a flight as it is now. Commas may stand for line breaks between its keys.
pub fn parse_event(text: &str, flight: &Flight) -> Result<Action, Problem> {
    const NAME: &str = "the event";
    let inline = SourceText::new(NAME, format!("event = {{ {text} }}"));
    let keys = inline.parse_toml::<toml::Table>().ok().and_then(|mut table| table.remove("event"));
    let text = keys.and_then(|keys| toml::to_string(&keys).ok()).unwrap_or_else(|| text.into());
    let threats = flight.map().threats().map(ThreatAt::to_threat).collect_vec();
    let action = flight.mission.parse_action(&SourceText::new(NAME, text), &threats);
    // The line of a text that the instructor never saw would only mislead.
    action.map_err(|problem| Problem { line: None, ..problem })
}

/// Every kind of event, each with a line to start from that suits this moment of the flight.
pub fn suggested_events(flight: &Flight) -> Vec<(&'static str, String)> {
    let (aircraft, pose) = (flight.selected().progress.aircraft, flight.selected().progress.pose());
    let step_km = aircraft.step_km();
    let km = |km: f64| rounded(km, (1.0 - step_km.log10().floor()).max(0.0) as i32);
    let at = |point: Point| format!("position_km = [{}, {}]", km(point.x), km(point.y));
    let ahead = |steps: f64| pose.position + pose.heading.direction() * step_km * steps;
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let lasting = |steps: f64| format!("for_s = {}", rounded(aircraft.step_s * steps, 2));

    let (threats, believed) = (flight.map().threats(), flight.perceived().at(0.0).threats());
    let stem = threats.clone().last().map_or("Threat", |threat| threat.name);
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
    // Under the name of a threat that the script has yet to bring, the two would become one.
    let scripted = flight.mission.script.iter().filter_map(|cue| match &cue.action {
        Action::Appear(threat) | Action::Fault { fault: Fault::Phantom(threat), .. } => {
            Some(threat)
        }
        _ => None,
    });
    let known = threats.clone().chain(believed).map(|threat| threat.name);
    let taken: HashSet<_> = known.chain(scripted.map(|threat| threat.name.as_str())).collect();
    let is_free = |name: &String| !taken.contains(name.as_str());
    let name =
        (threats.count() + 1..).map(|n| format!("{stem} {n}")).find(is_free).unwrap_or_default();
    let (name, place, radius_km) = (quoted(&name), at(ahead(3.2)), km(step_km * 1.3));
    let new = format!("{{ name = {name}, {place}, radius_km = {radius_km} }}");

    let mut events = vec![("a threat appears", format!("appear = {new}"))];
    if let Some(threat) = flight.map().nearest_threat(ahead(2.0)) {
        let (name, across) = (quoted(threat.name), pose.heading + Turn::from_degrees(90.0));
        let aside = at(threat.centre + across.direction() * threat.radius_km * 1.4);
        let (over_s, larger) = (aircraft.step_s * 3.0, km(threat.radius_km * 1.5));
        let (it, a_while) = (format!("threat = {name}"), lasting(6.0));
        events.extend([
            ("a threat vanishes", format!("vanish = {name}")),
            ("a threat moves", format!("move = {{ {it}, {aside}, over_s = {over_s} }}")),
            ("a threat changes size", format!("resize = {{ {it}, radius_km = {larger} }}")),
            ("fault: missed", format!("missed = {name}, {a_while}")),
            ("fault: misplaced", format!("misplaced = {{ {it}, {aside} }}, {a_while}")),
        ]);
    }
    let other =
        if flight.selected().mode == Mode::Consent { Mode::Exception } else { Mode::Consent };
    let abeam = (pose.heading + Turn::from_degrees(60.0)).direction() * step_km * 6.0;
    events.extend([
        ("fault: phantom", format!("phantom = {new}, {}", lasting(6.0))),
        ("sensor noise", format!("noise_km = {}, {}", km(step_km * 0.2), lasting(4.0))),
        ("lost link", format!("lost_link = true, {}", lasting(2.0))),
        ("new target", format!("target = {{ {} }}", at(pose.position + abeam))),
        ("change of mode", format!("mode = \"{other}\"")),
        ("time to answer", format!("window_s = {}", (flight.selected().window_s / 2.0).ceil())),
        ("message", "message = \"Check your heading\"".into()),
        ("questions", "freeze = [\"heading\", \"nearest_threat\", \"hold_enters_threat\"]".into()),
    ]);
    if !flight.mission.fleet.is_empty() {
        let (own, callsign) = (flight.selected(), quoted(&flight.selected().callsign));
        events.extend([
            ("radio call", format!("call = {{ to = {callsign}, ask = \"return\" }}")),
            ("hand-over", format!("hand_{} = {callsign}", if own.is_away { "in" } else { "out" })),
            ("one lost link", format!("aircraft = {callsign}, lost_link = true, {}", lasting(2.0))),
        ]);
    }
    events
}

//! The report of a telemetry log, for a person and for a script.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::printed::{WIDTH, hang};
use crate::cli::row::{Row, row};
use crate::input::{count, grouped, plain};
use crate::log::telemetry::{Findings, NEAR_KM, Stay};
use crate::supervise::Proposal;
use crate::text::{turn_words, why_words};
use crate::ui::review::whole_track;
use crate::vehicle::Notice;
use crate::vehicle::link::Survey;
use crate::world::{Hazard, clock_words, duration_words, rounded};

const MAP_HEIGHT: u16 = 22;
/// Past this many lines, a list says how many more there are.
const LISTED: usize = 60;

pub fn write_report(out: &mut impl Write, found: &Findings) -> io::Result<()> {
    let (last, units) = (&found.last, found.last.mission.units);
    writeln!(out, "{}", plain(&found.path.to_string_lossy()))?;
    let simulated = if found.is_simulated { " (simulated)" } else { "" };
    writeln!(out, "{}{simulated}, {}", found.vehicle, found.started.format("%Y-%m-%d %H:%M UTC"))?;
    found.warnings.iter().try_for_each(|warning| hang(out, "warning: ", warning))?;
    let span_s = last.clock.time_s;
    let track = format!(
        "{} km in {} ({} s), from {} positions",
        rounded(found.track_km, if found.track_km < 1.0 { 3 } else { 1 }),
        duration_words(span_s),
        grouped(span_s.round() as usize),
        grouped(found.positions),
    );
    writeln!(out)?;
    hang(out, "Track   ", &track)?;
    let reached = waypoints(found)
        .map(|(reached, all)| format!("{reached} of {} reached.", count(all, "waypoint")));
    hang(out, "Route   ", &reached.iter().chain(&found.notes).join(" "))?;
    writeln!(out, "\n{}", whole_track(last).text("Track", WIDTH, MAP_HEIGHT))?;

    let told = |words: fn(&Notice) -> Option<String>| {
        found.notices.iter().filter_map(|(time_s, it)| Some((*time_s, words(it)?))).collect_vec()
    };
    let modes = told(|it| match it {
        Notice::Mode(mode) => Some(mode.clone()),
        Notice::Armed(_) | Notice::Restarted => Some(it.to_string()),
        _ => None,
    });
    write_list(out, "Modes", "none is given", modes)?;
    let gaps =
        gaps(found).map(|(from_s, s)| (from_s, format!("no position for {}", duration_words(s))));
    write_list(out, "Link gaps", "none", gaps.collect())?;
    let closest = found.closest.iter().map(|it| {
        let how = if it.km < 0.0 { "beyond the edge of" } else { "from" };
        (it.time_s, format!("{} {how} {}", units.distance_words(it.km.abs()), it.name))
    });
    let none = format!("nothing within {}", units.distance_words(NEAR_KM));
    write_list(out, "Closest approaches", &none, closest.collect())?;
    let stays = found.stays.iter().map(|it| (it.from_s, stay_words(it, found)));
    let reported = told(|it| matches!(it, Notice::Breach(_)).then(|| it.to_string()));
    write_list(out, "Breaches", "none", stays.merge_by(reported, |a, b| a.0 <= b.0).collect())?;
    let messages =
        told(|it| if let Notice::Said { text, .. } = it { Some(text.clone()) } else { None });
    write_list(out, "Messages", "none", messages)?;
    if last.selected().link.as_ref().is_some_and(|link| link.is_advised) {
        write_list(
            out,
            "Advice, where it changes",
            "none: the route was over",
            advice_lines(found),
        )?;
    }
    Ok(())
}

fn write_list(
    out: &mut impl Write,
    title: &str,
    none: &str,
    lines: Vec<(f64, String)>,
) -> io::Result<()> {
    if lines.is_empty() {
        return writeln!(out, "\n{title}: {none}.");
    }
    writeln!(out, "\n{title}")?;
    for (time_s, words) in lines.iter().take(LISTED) {
        hang(out, &format!("{:>9}  ", clock_words(*time_s)), words)?;
    }
    match lines.len().saturating_sub(LISTED) {
        0 => Ok(()),
        more => writeln!(out, "    and {} more: --json lists them all", grouped(more)),
    }
}

/// How many were reached and how many there are, if there is a route.
fn waypoints(found: &Findings) -> Option<(usize, usize)> {
    let progress = &found.last.selected().progress;
    let is_real = progress.route.iter().any(|it| it.name != Survey::TRACK_END);
    is_real.then_some((progress.reached, progress.route.len()))
}

/// When each began, and how long it was.
fn gaps(found: &Findings) -> impl Iterator<Item = (f64, f64)> {
    let gap =
        |(end_s, it): &(f64, _)| if let Notice::Gap(s) = *it { Some((end_s - s, s)) } else { None };
    found.notices.iter().filter_map(gap)
}

fn is_in_a_gap(stay: &Stay, found: &Findings) -> bool {
    gaps(found).any(|(from_s, seconds)| from_s <= stay.from_s && stay.to_s <= from_s + seconds)
}

fn stay_words(stay: &Stay, found: &Findings) -> String {
    let place = match &stay.hazard {
        Hazard::Zone(name) => format!("on the wrong side of {name}"),
        Hazard::Threat(name) => format!("inside {name}"),
    };
    let doubt = if is_in_a_gap(stay, found) { ", if it flew straight through the gap" } else { "" };
    format!("{place} for {}{doubt}", duration_words(stay.to_s - stay.from_s))
}

/// A line for each change in the side turned to, or in the way.
fn advice_lines(found: &Findings) -> Vec<(f64, String)> {
    let tolerance = found.last.mission.tolerance;
    let gist = |it: &Proposal| {
        let side = (it.turn().abs() > tolerance).then(|| it.turn().degrees() > 0.0);
        (side, it.waypoint, it.decision.ways.first().map(|way| way.passes.clone()))
    };
    let changes = found.advice.iter().dedup_by(|a, b| gist(a) == gist(b));
    let words = |it: &Proposal| {
        format!("{}. {}", turn_words(it.start().heading, it.turn()), why_words(&it.decision))
    };
    changes.map(|it| (it.at_s, words(it))).collect()
}

/// Its figures, with the counts that every log's report has. Nobody was asked anything in it.
pub fn figures(found: &Findings) -> Row {
    let (last, stays) = (&found.last, found.stays.iter());
    row! {
        "log": found.path.to_string_lossy(),
        "kind": "tlog",
        "vehicle": found.vehicle,
        "simulated": found.is_simulated,
        "started": found.started,
        "time_s": rounded(last.clock.time_s, 3),
        "distance_km": rounded(found.track_km, 3),
        "positions": found.positions,
        "waypoints": waypoints(found).map(|it| it.1),
        "waypoints_reached": waypoints(found).map(|it| it.0),
        "gap_s": rounded(gaps(found).fold(0.0, |sum, it| sum + it.1), 3),
        "closest_m": found.closest.first().map(|it| rounded(1000.0 * it.km, 1)),
        "crossings": stays.filter(|it| matches!(it.hazard, Hazard::Zone(_))).count(),
        "decisions": 0, "accepted": 0, "rejected": 0, "timed_out": 0,
        "hits": 0, "misses": 0, "false_alarms": 0, "correct_accepts": 0,
    }
}

/// The same, with every list whole.
pub fn in_full(found: &Findings) -> Row {
    let seconds = |time_s: f64| rounded(time_s, 3);
    let told = |entry: fn(f64, &Notice) -> Option<Value>| {
        found.notices.iter().filter_map(|(time_s, it)| entry(seconds(*time_s), it)).collect_vec()
    };
    let closest = found.closest.iter().map(|it| {
        json!({"name": it.name, "time_s": seconds(it.time_s), "distance_m": rounded(1000.0 * it.km, 1)})
    });
    let breaches = found.stays.iter().map(|it| {
        json!({
            "name": it.hazard.name(),
            "zone": matches!(it.hazard, Hazard::Zone(_)),
            "time_s": seconds(it.from_s),
            "seconds": seconds(it.to_s - it.from_s),
            "in_gap": is_in_a_gap(it, found),
        })
    });
    let advice = found.advice.iter().map(|it| {
        let (turn_deg, why) = (rounded(it.turn().degrees(), 1), why_words(&it.decision));
        json!({"time_s": seconds(it.at_s), "turn_deg": turn_deg, "why": why})
    });
    let gaps = gaps(found).map(|(from_s, s)| json!({"time_s": seconds(from_s), "seconds": s}));
    let mut row = figures(found);
    row.extend(row! {
        "modes": told(|time_s, it| match it {
            Notice::Mode(mode) => Some(json!({"time_s": time_s, "mode": mode})),
            _ => None,
        }),
        "messages": told(|time_s, it| match it {
            Notice::Said { severity, text } => Some(json!({"time_s": time_s, "severity": severity, "text": text})),
            _ => None,
        }),
        "events": told(|time_s, it| {
            let is_other = matches!(it, Notice::Armed(_) | Notice::Breach(_) | Notice::Restarted);
            is_other.then(|| json!({"time_s": time_s, "text": it.to_string()}))
        }),
        "gaps": gaps.collect_vec(),
        "closest": closest.collect_vec(),
        "breaches": breaches.collect_vec(),
        "advice": advice.collect_vec(),
        "notes": found.notes,
        "warnings": found.warnings,
    });
    row
}

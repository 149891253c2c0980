//! Conditions and turn labels in words. Distances are times at the mission's own speed.

use super::attribute::{Attribute, Measure, Subject};
use super::sight::{Sight, steps_per_unit};
use crate::learn::ldt::Partition;
use crate::world::{Aircraft, Side, Turn, duration_words};

/// A focal element of an attribute, as a clause that follows one about `before`. With no `sight`,
/// things go by their roles.
pub fn clause(
    attribute: Attribute,
    partition: &Partition,
    element: usize,
    before: Option<Subject>,
    aircraft: &Aircraft,
    sight: Option<&Sight>,
) -> String {
    // With nothing to go round, the edge is the waypoint.
    let is_direct = sight.is_some_and(|sight| sight.edge.passed.is_none());
    let same =
        |subject| if subject == Subject::Edge && is_direct { Subject::Target } else { subject };
    let Some(name) =
        sight.map_or_else(|| Some(role(attribute.subject).into()), |sight| name(attribute, sight))
    else {
        return String::from(
            match (attribute.subject, sight.and_then(|sight| sight.edge.passed)) {
                (Subject::Passed, _) => "there is nothing to go round",
                (Subject::Second, _) => "there is no second threat",
                (Subject::Other, Some(_)) => "no other threat is near",
                (Subject::Other, None) => "no threat is near",
                _ => "there is no threat",
            },
        );
    };
    let peaks = partition.peaks();
    let peak = peaks[element];
    let time = |units: f64| about(units, aircraft);
    let is_same = before.map(same) == Some(same(attribute.subject));
    let (place, name) =
        if is_same { ("there".into(), "it".into()) } else { (format!("at {name}"), name) };
    // The end elements also stand for everything past them.
    let (first, last) = (element == 0, element + 1 == peaks.len());
    let bound = |less, more| {
        if first {
            less
        } else if last {
            more
        } else {
            ""
        }
    };
    match attribute.measure {
        Measure::Bearing if peak != 0.0 && peak.abs() < 15.0 => {
            format!(
                "{name} is {} {} of 12 o'clock",
                if peak.abs() < 5.0 { "just" } else { "a little" },
                Side::of(peak)
            )
        }
        Measure::Bearing => {
            format!("{name} is at {} o'clock", Turn::from_degrees(peak).clock_hour())
        }
        Measure::Clearance if peak < 0.0 => {
            format!("we are about {} inside {name}{}", time(peak), bound(" or deeper", ""))
        }
        Measure::Clearance if peak == 0.0 => {
            format!("we are at the edge of {name}{}", bound(" or inside", ""))
        }
        Measure::Range if peak <= 0.0 => format!("we are almost {place}"),
        Measure::Bend => {
            let how = match peak.abs() {
                0.0 => return format!("the way does not bend {place}"),
                ..45.0 => "gently ",
                ..100.0 => "",
                _ => "sharply ",
            };
            format!("the way bends {how}{} {place}", Side::of(peak))
        }
        Measure::Range | Measure::Clearance => {
            // The rules look from the turn point, while every other time on the screen counts from now.
            let (time, bound) = (time(peak), bound(" or less", " or more"));
            format!(
                "{name} is {}{time}{bound} from the turn",
                if bound.is_empty() { "about " } else { "" }
            )
        }
        Measure::Size => {
            format!("{name} is about {} across{}", time(2.0 * peak), bound(" or less", " or more"))
        }
    }
}

fn role(subject: Subject) -> &'static str {
    match subject {
        Subject::Target => "the target",
        Subject::Edge => "the edge or waypoint",
        Subject::Passed => "the threat to pass",
        Subject::Other => "the closest other threat",
        Subject::Nearest => "the nearest threat",
        Subject::Second => "the second threat",
    }
}

/// What the attribute is about in this situation, unless it is not there.
fn name(attribute: Attribute, sight: &Sight) -> Option<String> {
    let (field, target) = (sight.situation.hazards, &sight.situation.route.first()?.name);
    Some(match (attribute.subject, sight.edge.passed) {
        (Subject::Target, _) | (Subject::Edge, None) => target.clone(),
        (Subject::Edge, Some((circle, side))) => {
            format!("{}'s {} edge", field.name(circle.hazard), side)
        }
        (Subject::Passed, passed) => field.name(passed?.0.hazard).into(),
        (subject, _) => subject.threat(sight)?.name.into(),
    })
}

/// So many of the trees' units as a time.
pub fn about(units: f64, aircraft: &Aircraft) -> String {
    duration_words(roughly(units.abs() * steps_per_unit(aircraft) * aircraft.step_s))
}

/// Rounds a time as a person would when saying "about".
fn roughly(seconds: f64) -> f64 {
    let grain = match seconds {
        ..2.0 => 0.1,
        ..5.0 => 0.5,
        ..20.0 => 1.0,
        ..60.0 => 5.0,
        ..600.0 => 15.0,
        _ => 60.0,
    };
    (seconds / grain).round().max(1.0) * grain
}

/// The names of `count` turn labels from left to right (Fig. 15), if there are names for so many.
pub fn turn_labels(count: usize) -> Option<Vec<String>> {
    let degrees: &[&str] = match count {
        3 => &[""],
        5 => &["", "hard "],
        7 => &["slightly ", "", "hard "],
        9 => &["slightly ", "", "well ", "hard "],
        _ => return None,
    };
    let left = degrees.iter().rev().map(|degree| format!("{degree}left"));
    Some(
        left.chain(["ahead".into()])
            .chain(degrees.iter().map(|degree| format!("{degree}right")))
            .collect(),
    )
}

//! A flight's incident report.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::Paper;
use super::flown::read_again;
use super::html::{Html, html};
use super::map::{KEY, Map};
use super::page::section;
use super::sketch::Sketch;
use super::table::{Table, cells, facts};
use super::timeline::{REMARK, Timeline};
use super::words::{place_words, zoned_date_words};
use crate::input::{Problem, count};
use crate::log;
use crate::session::Picture;
use crate::text::outcome_words;
use crate::training::debrief::{Report, operator_words};
use crate::world::{Point, Trajectory, clock_words, duration_words};

/// The paper on a graded log, which is read once more.
pub fn incident_report(report: &Report) -> Result<Paper, Problem> {
    let mut timeline = Timeline::default();
    let sketch = read_again(report, |stamped, picture| timeline.observe(stamped, picture))?;
    let (notes, unread) = log::notes(&report.path);
    let Report { debrief, .. } = report;
    let mistakes = debrief.mistakes.iter().map(|mistake| mistake.position).collect();
    let map = Map { flights: vec![(&sketch, false)], mistakes, is_small: false };
    let key =
        format!("{KEY} It is shaded where it was at its closest approach. Numbers: mistakes.");
    let figures = debrief.figures().into_iter().map(|(heading, text)| (heading, figure(&text)));
    let parts = [
        particulars(report)?,
        map.figure(&key),
        section("Summary", "", facts(figures)),
        section("Aircraft", "", fleet(&debrief.last, &sketch)),
        approaches(&debrief.last, &sketch),
        section("Timeline", REMARK, timeline.table(report, &notes)),
    ];
    Ok(Paper {
        kind: "Incident report",
        subject: debrief.mission.name.clone(),
        body: parts.into_iter().collect(),
        signers: &["Reviewer"],
        warnings: report
            .warnings
            .iter()
            .cloned()
            .chain(unread.iter().map(Problem::one_line))
            .collect(),
    })
}

/// A line that begins with a bar drawn in characters needs them all to be as wide.
fn figure(text: &str) -> Html {
    let (bar, rest) = text.split_once(' ').unwrap_or((text, ""));
    match bar.len() >= 20 && bar.chars().all(|c| c == 'o' || c.is_ascii_punctuation()) {
        true => html!("<code>{}</code> {}", bar, rest),
        false => text.into(),
    }
}

fn particulars(Report { path, header, debrief, .. }: &Report) -> Result<Html, Problem> {
    let course = [
        header.course.clone(),
        header.step.clone(),
        header.attempt.map(|number| format!("attempt {number}")),
        header.variant.clone(),
        header.trial.as_ref().map(|trial| format!("participant {}", trial.participant)),
        header.trial.as_ref().and_then(|trial| trial.condition()),
    ];
    let coordinates = match debrief.mission.origin {
        Some(_) => format!(
            "WGS 84, in degrees. The map's origin is at {}.",
            place_words(&debrief.mission, Point::ZERO)
        ),
        None => {
            "East and north of the map's origin. The mission is at no place on the Earth.".into()
        }
    };
    let digest = digest(path).map_err(|error| {
        Problem::new(path.to_string_lossy(), format!("cannot read: {error}"), "check the path")
    })?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let tree: String = debrief.automation.tree.chars().take(12).collect();
    let version = format!("Wilco {}, log format {}, tree {tree}", header.wilco, header.format);
    Ok(facts([
        ("Operator", operator_words(header).into()),
        ("Course", course.into_iter().flatten().join("; ").into()),
        ("Began", zoned_date_words(header.started).into()),
        ("Taken over from", header.taken_over_from.as_ref().into()),
        ("Outcome", debrief.outcome_words().into()),
        ("Mode", debrief.mode_words().into()),
        ("Coordinates", coordinates.into()),
        ("Flown with", version.into()),
        ("Log", html!("{}<br><small>SHA-256 {}</small>", &*name, digest)),
    ]))
}

/// Ties the paper to the very bytes that it was written from.
fn digest(log: &Path) -> io::Result<String> {
    let (mut file, mut digest, mut block) = (File::open(log)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(format!("{:02x}", digest.finalize().iter().format(""))),
            length => digest.update(&block[..length]),
        }
    }
}

fn fleet(last: &Picture, sketch: &Sketch) -> Html {
    let headings = [
        "=Aircraft",
        "=Outcome",
        "=From, to",
        ">Flown",
        ">Waypoints",
        ">In threats",
        ">Zones crossed",
    ];
    let mut table = Table::new(headings);
    for (own, drawn) in last.fleet.iter().zip(&sketch.fleet) {
        let (progress, tally) = (&own.progress, own.progress.tally(&last.truth));
        let row = cells![
            drawn.name.as_ref(),
            last.is_fleet().then(|| outcome_words(own.outcome)),
            Html::lines(
                [progress.start, progress.pose()].map(|it| place_words(&last.mission, it.position))
            ),
            sketch.units.distance_words(tally.distance_km),
            format!("{} of {}", progress.reached, progress.route.len()),
            duration_words(tally.threats.values().map(|it| it.seconds).sum()),
            tally.zones.len(),
        ];
        table.add("", row);
    }
    table.html()
}

fn approaches(last: &Picture, sketch: &Sketch) -> Html {
    let all = sketch
        .fleet
        .iter()
        .flat_map(|own| own.approaches.0.iter().map(move |(name, it)| (own, name, it)));
    let mut table = Table::new([
        "Hazard",
        "=Kind",
        "=Aircraft",
        ">From its edge",
        ">Mission time",
        "=Position",
    ]);
    let in_order = all.sorted_by(|(_, a, one), (_, b, other)| {
        other.is_visit.cmp(&one.is_visit).then(one.km.total_cmp(&other.km)).then(a.cmp(b))
    });
    for (own, name, approach) in in_order {
        let distance = sketch.units.distance_words(approach.km.abs());
        let (kind, distance) = match (approach.circle, approach.is_visit) {
            (Some(_), true) => ("threat", format!("{distance} inside")),
            (Some(_), false) => ("threat", distance),
            (None, true) => ("zone", "crossed".into()),
            (None, false) => ("zone", distance),
        };
        let (time, place) =
            (clock_words(approach.time_s), place_words(&last.mission, approach.position));
        let class = if approach.is_visit { "grave" } else { "" };
        table.add(class, cells![name, kind, own.name.as_ref(), distance, time, place]);
    }
    let hazards = sketch.threats.keys().chain(sketch.zones.keys());
    let far = hazards.filter(|name| sketch.approach(name).is_none()).count();
    let rest = sketch.reach_km.filter(|_| far > 0).map(|km| {
        let (far, reach) = (count(far, "hazard"), sketch.units.distance_words(km));
        html!(
            "<p class=\"remark\">Not listed: {} that no aircraft came within {} of.</p>",
            far,
            reach
        )
    });
    section("Closest approaches", "", html!("{}{}{}", table.html(), rest, separation(last, sketch)))
}

/// Every pair that lost its separation or, if none did, the closest.
fn separation(last: &Picture, sketch: &Sketch) -> Html {
    let mut table =
        Table::new(["Pair", ">Apart", ">Mission time", "=Position of the first", "=Separation"]);
    let kept = sketch.units.distance_words(last.mission.separation_km());
    for pair in last.approaches() {
        let first = sketch
            .fleet
            .iter()
            .find(|own| own.name.as_deref().unwrap_or_default() == pair.names[0]);
        let pose = first.and_then(|own| Trajectory(own.track.clone()).pose_at(pair.time_s));
        let row = cells![
            pair.names
                .iter()
                .map(|it| if it.is_empty() { "the aircraft" } else { it })
                .join(" and "),
            sketch.units.distance_words(pair.km),
            clock_words(pair.time_s),
            pose.map(|pose| place_words(&last.mission, pose.position)),
            format!("{kept} {}", if pair.is_loss { "lost" } else { "kept" }),
        ];
        table.add(if pair.is_loss { "grave" } else { "" }, row);
    }
    table.html()
}

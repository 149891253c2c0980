//! Situation-awareness questions (SAGAT), scored against the true field.
//!
//! Where the truth is a close call, either side of it counts as right: the questions measure
//! awareness, not how finely a map of characters can be read.

use itertools::Itertools;

use super::{Estimate, Form, Question};
use crate::mission::{Mode, Probe};
use crate::session::Picture;
use crate::world::{Forecast, KM_PER_NAUTICAL_MILE, Point, ThreatAt, Turn, Units, duration_words};

const HEADING_TOLERANCE_DEG: f64 = 20.0;
/// A distance or a time may be out by this share of itself, or by half a step if that is more.
const SHARE_TOLERANCE: f64 = 0.3;
/// Distances that differ by less than this many steps are a close call.
const CLOSE_CALL_STEPS: f64 = 0.2;
/// How many legs ahead "will it enter a threat" looks.
const LEGS_AHEAD: usize = 3;
/// The most names to choose the nearest threat from.
const MOST_NAMES: usize = 5;

/// The questions of the freeze that holds a flight. One with nothing to ask about, such as the
/// nearest threat where there is none, is left out.
pub fn freeze(picture: &Picture) -> Vec<Question> {
    let question = |probe: &Probe| {
        let (text, form) = pose(*probe, picture)?;
        Some(Question::new("awareness", text, form))
    };
    picture.quiz.questions.iter().filter_map(question).collect()
}

fn pose(probe: Probe, picture: &Picture) -> Option<(String, Form)> {
    let progress = &picture.selected().progress;
    let (aircraft, now) = (picture.mission.aircraft, progress.pose());
    let nearest = picture.map().nearest_threat(now.position);
    let next = progress.route_ahead().first();
    // The hour on either side of the true one is right too.
    let clock = |place: Point| {
        let truth = now.bearing_to(place).clock_hour().into();
        Form::Estimate(Estimate { unit: "o'clock", truth, tolerance: 1.0, circle: Some(12.0) })
    };
    Some(match probe {
        Probe::Heading => {
            let (truth, tolerance) = (now.heading.degrees().round() % 360.0, HEADING_TOLERANCE_DEG);
            let estimate = Estimate { unit: "degrees", truth, tolerance, circle: Some(360.0) };
            let text = "What is the aircraft's heading? North is 0, east 90.";
            (text.into(), Form::Estimate(estimate))
        }
        Probe::Mode => {
            let options = Mode::ALL.map(|mode| (mode.name(), mode == picture.selected().mode));
            ("Which mode is the aircraft in?".into(), choice(options))
        }
        Probe::NearestThreat => {
            ("Which threat's edge is nearest to the aircraft?".into(), names(picture, nearest?)?)
        }
        Probe::ThreatBearing => {
            let ThreatAt { name, centre, .. } = nearest?;
            (format!("Where is the centre of {name}? The nose is 12 o'clock."), clock(centre))
        }
        Probe::ThreatDistance => {
            let (threat, step_km) = (nearest?, aircraft.step_km());
            let unit = match picture.mission.units {
                Units::Nautical => ("NM", KM_PER_NAUTICAL_MILE),
                Units::Metric if step_km < 1.0 => ("m", 0.001),
                Units::Metric => ("km", 1.0),
            };
            let text = format!("How far is the edge of {}? Inside it, answer 0.", threat.name);
            (text, amount(threat.clearance_km(now.position).max(0.0), step_km, unit))
        }
        Probe::TargetBearing => {
            let next = next?;
            (format!("Where is {}? The nose is 12 o'clock.", next.name), clock(next.position))
        }
        Probe::TimeToTarget => {
            let (next, step_s) = (next?, aircraft.step_s);
            let seconds = aircraft.seconds_for(next.position.distance(now.position));
            let unit = if step_s < 30.0 { ("seconds", 1.0) } else { ("minutes", 60.0) };
            let text =
                format!("Flying straight there, how long would it take to reach {}?", next.name);
            (text, amount(seconds, step_s, unit))
        }
        Probe::HoldEntersThreat => {
            let held = Forecast::of(&progress.situation(&picture.truth), [Turn::NONE; LEGS_AHEAD]);
            let steps = held.closest.map_or(f64::INFINITY, |near| near.km / aircraft.step_km());
            let text = format!(
                "Flying straight on from here, would the aircraft be inside a threat at any time \
                 in the next {}?",
                duration_words(LEGS_AHEAD as f64 * aircraft.step_s)
            );
            let slack = CLOSE_CALL_STEPS / 2.0;
            (text, choice([("yes", steps < slack), ("no", steps > -slack)]))
        }
        Probe::NextTurn => {
            // Under 2 degrees is no turn and over 8 is plainly one; between them both are fair.
            let degrees = picture.selected().proposal.as_ref()?.turn().degrees();
            let options = [
                ("left", degrees < -2.0),
                ("straight on", degrees.abs() <= 8.0),
                ("right", degrees > 2.0),
            ];
            let text = "Which way does the automation want to go at the next turn point?";
            (text.into(), choice(options))
        }
    })
}

fn choice<'a>(options: impl IntoIterator<Item = (&'a str, bool)>) -> Form {
    let (options, marks): (Vec<_>, Vec<_>) =
        options.into_iter().map(|(words, is_right)| (words.to_owned(), is_right)).unzip();
    Form::Choice { options, right: marks.into_iter().positions(|is_right| is_right).collect() }
}

/// A distance or a time, with the length of one step, in a unit of a given size.
fn amount(truth: f64, step: f64, (unit, size): (&'static str, f64)) -> Form {
    let tolerance = (truth * SHARE_TOLERANCE).max(step / 2.0) / size;
    Form::Estimate(Estimate { unit, truth: truth / size, tolerance, circle: None })
}

/// The nearest few threats, in an order that gives nothing away. One alone is no question.
fn names(picture: &Picture, nearest: ThreatAt) -> Option<Form> {
    let clearance_km =
        |threat: &ThreatAt| threat.clearance_km(picture.selected().progress.pose().position);
    let near_km = clearance_km(&nearest) + CLOSE_CALL_STEPS * picture.mission.aircraft.step_km();
    let options = (picture.map().threats())
        .k_smallest_by(MOST_NAMES, |a, b| clearance_km(a).total_cmp(&clearance_km(b)))
        .map(|threat| (threat.name, clearance_km(&threat) <= near_km))
        .sorted();
    (options.len() > 1).then(|| choice(options))
}

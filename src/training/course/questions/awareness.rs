//! Situation-awareness questions (SAGAT), scored against the true field.
//!
//! Where the truth is a close call, either side of it counts as right: the questions measure
//! awareness, not how finely a map of characters can be read. No question names what another asks
//! for, and each says how likely a guess is to get it, so that luck can be allowed for.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{Estimate, Form, Question};
use crate::mission::{Mode, Probe};
use crate::session::Picture;
use crate::training::debrief::AWARENESS;
use crate::world::{
    Forecast, KM_PER_NAUTICAL_MILE, Point, ThreatAt, Turn, Units, duration_words, rounded,
};

const HEADING_TOLERANCE_DEG: f64 = 20.0;
/// The nearest hour is always within this, and the one beside it only where the truth is between.
const BEARING_TOLERANCE_DEG: f64 = 25.0;
const HOUR_DEG: f64 = 30.0;
/// A distance or a time may be out by this share of itself, or by so many steps if that is more.
const SHARE_TOLERANCE: f64 = 0.3;
const LEAST_TOLERANCE_STEPS: f64 = 0.15;
/// A guess at an amount that may be out by a factor of five either way is right about this often.
const AMOUNT_CHANCE: f64 = 0.2;
/// An aircraft flies toward its waypoint, so dead ahead is the guess that most would make.
const AHEAD_CHANCE: f64 = 0.75;
/// Distances that differ by less than this many steps are a close call.
const CLOSE_CALL_STEPS: f64 = 0.2;
/// How many legs ahead "will it enter a threat" looks.
const LEGS_AHEAD: usize = 3;
/// The most names to choose the nearest threat from.
const MOST_NAMES: usize = 5;

/// The questions still to be asked in the freeze that holds a flight. One with nothing to ask about,
/// such as the nearest threat where there is none, is left out.
pub fn freeze(picture: &Picture) -> Vec<Question> {
    let question = |probe: &Probe| {
        let (text, form) = pose(*probe, picture)?;
        Some(Question {
            chance: Some(chance(*probe, &form)),
            ..Question::new(AWARENESS, text, form)
        })
    };
    let all = picture.quiz.questions.iter().filter_map(question);
    all.skip(picture.quiz.questions_answered).collect()
}

/// How likely someone who never looked at the screen is to be right.
fn chance(probe: Probe, form: &Form) -> f64 {
    let share = match form {
        Form::Estimate(it) if probe == Probe::TargetBearing && it.admits(12.0) => AHEAD_CHANCE,
        Form::Choice { options, right } => right.len() as f64 / options.len() as f64,
        Form::Estimate(estimate @ Estimate { circle: Some(circle), .. }) => {
            let right = (0..*circle as u32).filter(|&mark| estimate.admits(mark.into()));
            right.count() as f64 / circle
        }
        _ => AMOUNT_CHANCE,
    };
    rounded(share, 3)
}

/// In a fleet, a question is about the aircraft that was on the screen.
fn pose(probe: Probe, picture: &Picture) -> Option<(String, Form)> {
    words_and_form(probe, picture).map(|(words, form)| (picture.about(words), form))
}

fn words_and_form(probe: Probe, picture: &Picture) -> Option<(String, Form)> {
    let progress = &picture.selected().progress;
    let (aircraft, now) = (picture.selected().progress.aircraft, progress.pose());
    let next = progress.route_ahead().first();
    let clearance_km = |threat: &ThreatAt| threat.clearance_km(now.position);
    let near = (picture.map().threats())
        .k_smallest_by(MOST_NAMES, |a, b| clearance_km(a).total_cmp(&clearance_km(b)))
        .collect_vec();
    let nearest_km = near.first().map(clearance_km);
    let is_nearest = |threat: &ThreatAt| {
        let slack_km = CLOSE_CALL_STEPS * aircraft.step_km();
        nearest_km.is_some_and(|km| clearance_km(threat) <= km + slack_km)
    };
    let clock = |places: Vec<Point>| {
        let hour = |place| now.bearing_to(place).degrees().rem_euclid(360.0) / HOUR_DEG;
        let (truths, tolerance) =
            (places.into_iter().map(hour).collect(), BEARING_TOLERANCE_DEG / HOUR_DEG);
        Form::Estimate(Estimate {
            unit: "o'clock",
            truths,
            tolerance,
            places: 0,
            circle: Some(12.0),
        })
    };
    Some(match probe {
        Probe::Heading => {
            let estimate = Estimate {
                unit: "degrees",
                truths: vec![now.heading.degrees().round()],
                tolerance: HEADING_TOLERANCE_DEG,
                places: 0,
                circle: Some(360.0),
            };
            let text = "What is the aircraft's heading? North is 0, east 90.";
            (text.into(), Form::Estimate(estimate))
        }
        Probe::Mode => {
            let options = Mode::ALL.map(|mode| (mode.name(), mode == picture.selected().mode));
            ("Which mode is the aircraft in?".into(), shuffled(options.into(), picture))
        }
        Probe::NearestThreat if near.len() < 2 => return None,
        Probe::NearestThreat => {
            let options = near.iter().map(|threat| (threat.name, is_nearest(threat))).collect();
            ("Which threat's edge is nearest to the aircraft?".into(), shuffled(options, picture))
        }
        Probe::ThreatBearing if near.is_empty() => return None,
        Probe::ThreatBearing => {
            let centres = near.iter().filter(|it| is_nearest(it)).map(|it| it.centre).collect();
            let text = "Take the threat whose edge is nearest. Where is its centre? The nose is 12 \
                        o'clock.";
            (text.into(), clock(centres))
        }
        Probe::ThreatDistance => {
            let step_km = aircraft.step_km();
            let (unit, unit_km) = match picture.mission.units {
                Units::Nautical => ("NM", KM_PER_NAUTICAL_MILE),
                Units::Metric if step_km < 1.0 => ("m", 0.001),
                Units::Metric => ("km", 1.0),
            };
            let least = LEAST_TOLERANCE_STEPS * step_km / unit_km;
            let text = "How far is the edge of the nearest threat? Inside it, answer 0.";
            (text.into(), amount(nearest_km?.max(0.0) / unit_km, least, unit))
        }
        Probe::TargetBearing => {
            let next = next?;
            (format!("Where is {}? The nose is 12 o'clock.", next.name), clock(vec![next.position]))
        }
        Probe::TimeToTarget => {
            let (next, step_s) = (next?, aircraft.step_s);
            let seconds =
                picture.selected().progress.situation(&picture.truth).seconds_to(next.position);
            let (unit, unit_s) = if step_s < 30.0 { ("seconds", 1.0) } else { ("minutes", 60.0) };
            let text =
                format!("Flying straight there, how long would it take to reach {}?", next.name);
            // The nearest whole minute is always near enough.
            let least = (LEAST_TOLERANCE_STEPS * step_s / unit_s).max(0.5);
            (text, amount(seconds / unit_s, least, unit))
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

/// Options that have no order of their own, in one that is drawn from the mission's seed and the
/// aircraft's place, so that no position is a better guess than another.
fn shuffled(mut options: Vec<(&str, bool)>, picture: &Picture) -> Form {
    let metres = (picture.selected().progress.pose().position * 1000.0).round();
    let mut random = ChaCha8Rng::seed_from_u64(picture.mission.seed);
    random.set_stream((metres.x as i64 as u64).rotate_left(32) ^ metres.y as i64 as u64);
    options.shuffle(&mut random);
    choice(options)
}

/// A distance or a time, which may always be out by `least`.
fn amount(truth: f64, least: f64, unit: &'static str) -> Form {
    let (tolerance, places) = ((truth * SHARE_TOLERANCE).max(least), (truth < 10.0).into());
    Form::Estimate(Estimate { unit, truths: vec![truth], tolerance, places, circle: None })
}

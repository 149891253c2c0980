//! What a flight came to, in the few lines that stay in the terminal after it.

use itertools::Itertools;

use crate::sortie::{Outcome, Picture};
use crate::ui::panels::answer_words;
use crate::world::{clock_words, duration_words};

/// What a flight came to, as headings and their words.
pub fn summary_lines(picture: &Picture) -> Vec<(&'static str, String)> {
    let (tally, units) = (picture.tally(), picture.mission.units);
    let outcome = picture.outcome.unwrap_or(Outcome::Interrupted);
    let flown = units.distance_words(tally.distance_km);
    let threats = tally.threats.iter().map(|(name, inside)| {
        let depth = units.distance_words(inside.deepest_km);
        format!("{name} for {}, {depth} deep", duration_words(inside.seconds))
    });
    let zones = (tally.zones.iter())
        .map(|(name, across)| format!("{name} for {}", duration_words(across.seconds)));
    let list = |items: Vec<String>| match items.len() {
        0 => "none".into(),
        1..=4 => items.join("; "),
        count => format!("{}; and {} more", items.iter().take(3).join("; "), count - 3),
    };
    let mut lines = vec![
        ("outcome", format!("{outcome} at T+{}, {flown} flown", clock_words(picture.time_s))),
        (
            "cost",
            format!("{:.1} steps: {:.1} time, {:.1} risk", tally.cost(), tally.steps, tally.risk),
        ),
        ("entered", list(threats.collect())),
    ];
    lines.extend((!picture.truth.zones().is_empty()).then(|| ("crossed", list(zones.collect()))));
    lines.push(("answers", answer_words(picture)));
    lines
}

//! What a flight came to, in the same words after `fly`, after the console and in a debrief.

use itertools::Itertools;

use crate::input::count;
use crate::session::{Approach, Outcome, Picture};
use crate::supervise::{Exposure, Supervision, Tally};
use crate::world::{Units, clock_words, duration_words};

/// Threats and zones past this many are summed up in a line.
const LISTED: usize = 8;

/// A flight's figures in words.
pub struct Summary {
    pub outcome: String,
    pub cost: String,
    pub answers: String,
    pub threats: Vec<String>,
    pub zones: Vec<String>,
    /// How each of a fleet ended, and how near they came.
    pub fleet: Vec<String>,
    pub separation: Vec<String>,
}

/// The outcome, or `incomplete`.
pub fn outcome_words(outcome: Option<Outcome>) -> String {
    outcome.map_or("incomplete".into(), |outcome| outcome.to_string())
}

/// `3 accepted, 1 rejected, 0 timed out`.
pub fn answer_words(Tally { accepted, rejected, timed_out, .. }: &Tally) -> String {
    format!("{accepted} accepted, {rejected} rejected, {timed_out} timed out")
}

impl Summary {
    pub fn of(picture: &Picture) -> Self {
        let (tally, units) = (picture.tally(), picture.mission.units);
        let (time, distance) =
            (duration_words(picture.clock.time_s), units.distance_words(tally.distance_km));
        let parts = format!(" ({:.2} time, {:.2} risk)", tally.steps, tally.risk);
        let skipped = match picture.fleet.iter().map(|own| own.progress.edits.skipped.len()).sum() {
            0 => String::new(),
            skipped => format!(", with {} skipped", count(skipped, "waypoint")),
        };
        let zones =
            listed(tally.zones.iter(), "zone", "none crossed", |_| "on the wrong side".into());
        Self {
            fleet: fleet_lines(picture),
            separation: separation_lines(picture),
            outcome: format!(
                "{} after {time} and {distance}{skipped}",
                outcome_words(picture.outcome)
            ),
            cost: format!(
                "{:.2} steps{}",
                tally.cost(),
                if tally.risk < 0.005 { "" } else { &parts }
            ),
            answers: match tally.answers() {
                0 => "none".into(),
                answers => format!("{answers}: {}", answer_words(&tally)),
            },
            threats: listed(tally.threats.iter(), "threat", "none entered", |it| {
                depth_words(it, units)
            }),
            zones: if picture.truth.zones().is_empty() && tally.zones.is_empty() {
                Vec::new()
            } else {
                zones
            },
        }
    }

    /// Each figure under its heading. An empty heading goes on from the one before.
    pub fn lines(self) -> Vec<(&'static str, String)> {
        let Self { outcome, cost, answers, threats, zones, fleet, separation } = self;
        let own = [("Outcome", outcome), ("Cost", cost), ("Decisions", answers)];
        own.into_iter()
            .chain(under("Threats", threats))
            .chain(under("Zones", zones))
            .chain(under("Aircraft", fleet))
            .chain(under("Separation", separation))
            .collect()
    }
}

/// The callsigns of each outcome.
fn fleet_lines(picture: &Picture) -> Vec<String> {
    let fleet =
        picture.fleet.iter().filter(|_| picture.is_fleet()).sorted_by_key(|own| own.outcome);
    let line = |(outcome, group): (Option<Outcome>, _)| {
        let callsigns: Vec<_> =
            Iterator::collect(Iterator::map(group, |own: &Supervision| own.callsign.clone()));
        let more =
            (callsigns.len() > LISTED).then(|| format!("and {} more", callsigns.len() - LISTED));
        let outcome = outcome.map_or("still flying".into(), |it| it.to_string());
        format!("{outcome}: {}", callsigns.into_iter().take(LISTED).chain(more).join(", "))
    };
    fleet.chunk_by(|own| own.outcome).into_iter().map(line).collect()
}

fn separation_lines(picture: &Picture) -> Vec<String> {
    let (all, units) = (picture.approaches(), picture.mission.units);
    let kept = units.distance_words(picture.mission.separation_km());
    let line = |Approach { names, km, time_s, is_loss }: &Approach| {
        let lead =
            if *is_loss { format!("{kept} LOST:") } else { format!("{kept} kept; closest were") };
        let names =
            names.iter().map(|it| if it.is_empty() { "the aircraft" } else { it }).join(" and ");
        format!("{lead} {names}, {} apart at {}", units.distance_words(*km), clock_words(*time_s))
    };
    let more =
        (all.len() > LISTED).then(|| format!("and {}", count(all.len() - LISTED, "more pair")));
    all.iter().take(LISTED).map(line).chain(more).collect()
}

/// Some lines, the first beside a heading.
pub fn under(
    heading: &'static str,
    lines: impl IntoIterator<Item = String>,
) -> impl Iterator<Item = (&'static str, String)> {
    std::iter::once(heading).chain(std::iter::repeat("")).zip(lines)
}

fn depth_words(exposure: &Exposure, units: Units) -> String {
    let percent = match 100.0 * exposure.deepest_share {
        ..1.0 => "<1".into(),
        percent => format!("{percent:.0}"),
    };
    let depth = units.distance_words(exposure.deepest_km);
    format!("{depth} deep ({percent}% of its radius)")
}

/// The costliest exposures, a line each.
fn listed<'a>(
    exposures: impl Iterator<Item = (&'a String, &'a Exposure)>,
    noun: &str,
    none: &str,
    detail: impl Fn(&Exposure) -> String,
) -> Vec<String> {
    let ranked = exposures
        .sorted_by(|(_, a), (_, b)| b.risk.total_cmp(&a.risk).then(b.seconds.total_cmp(&a.seconds)))
        .collect_vec();
    let (shown, rest) = ranked.split_at(ranked.len().min(LISTED));
    let lines = shown.iter().map(|(name, exposure)| {
        let (time, from) = (duration_words(exposure.seconds), clock_words(exposure.first_s));
        format!("{name}: {time} from {from}, {}", detail(exposure))
    });
    let more = (!rest.is_empty()).then(|| {
        let time = duration_words(rest.iter().map(|(_, exposure)| exposure.seconds).sum());
        format!("and {}, {time} together", count(rest.len(), &format!("more {noun}")))
    });
    lines.chain(more).pad_using(1, |_| none.into()).collect()
}

//! A debrief as named values, for scripts. JSON and CSV share their names.

use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use super::printed::command;
use crate::cli::columns::{self, short};
use crate::cli::row::{Row, row, write_headings};
use crate::pilot::{Explanation, FiredRule};
use crate::session::{Heard, Outcome};
use crate::supervise::AnswerKind;
use crate::text::call_words;
use crate::text::{overruled_words, why_words};
use crate::training::debrief::{Instrument, Report, Spot, beyond_guessing};
use crate::training::grading::{Attention, Costly, GradedAnswer, Mistake, Standing, Story};
use crate::world::Cost;

/// A loss that is a number of steps. That of a zone crossing is not, and would spoil any mean.
fn steps(loss: Cost) -> Option<f64> {
    loss.only_steps().map(short)
}

/// The columns that say whose flight a row is about. Those of its place in a study follow them.
const IDENTITY: [&str; 11] = [
    "log",
    "started",
    "operator",
    "simulated",
    "course",
    "mission",
    "simulated_as",
    "sitting",
    "step",
    "attempt",
    "variant",
];

fn identity(report: &Report, factors: &[String]) -> Row {
    let Report { path, header, debrief, .. } = report;
    let values = [
        json!(path.to_string_lossy()),
        json!(header.started.to_rfc3339_opts(chrono::SecondsFormat::Secs, false)),
        json!(header.operator),
        json!(header.simulated),
        json!(header.course),
        json!(debrief.mission.name),
        json!(header.simulated_as),
        json!(header.sitting),
        json!(header.step),
        json!(header.attempt),
        json!(header.variant),
    ];
    let own = IDENTITY.into_iter().map(String::from).zip(values);
    own.chain(columns::trial(header.trial.as_ref(), factors)).collect()
}

/// Whose flight it was, and how it was set.
pub fn labels(report: &Report, factors: &[String]) -> Row {
    let (debrief, mut row) = (&report.debrief, identity(report, factors));
    row.extend(row! {
        "mode": debrief.mode_words(),
        "pilot": debrief.automation.pilot,
        "transparency": debrief.mission.transparency,
    });
    row
}

fn flight(report: &Report, factors: &[String]) -> Row {
    let (debrief, tally) = (&report.debrief, &report.debrief.tally);
    let (replies, times) = (&debrief.last.quiz.replies, debrief.response_times());
    let mut row = labels(report, factors);
    row.extend(row! {
        "locks": Some(report.header.locks.iter().join("+")).filter(|locks| !locks.is_empty()),
        "complete": !report.health.is_incomplete(),
        "damaged_lines": report.health.damaged_lines,
        "outcome": debrief.last.outcome.map_or(json!("incomplete"), |outcome| json!(outcome)),
        "arrived": debrief.last.outcome == Some(Outcome::Arrived),
        "passed": debrief.last.quiz.verdict.as_ref().map(|verdict| verdict.passed),
        "reason": debrief.last.quiz.verdict.as_ref().map(|verdict| &verdict.reason),
        "time_s": short(debrief.last.clock.time_s),
        "distance_km": short(tally.distance_km),
        "cost": tally.cost(),
        "risk": tally.risk,
        "automation_cost": debrief.alone.map(|alone| alone.cost),
        "automation_arrived": debrief.alone.map(|alone| alone.outcome == Outcome::Arrived),
        "cost_ratio": debrief.cost_ratio().map(short),
        "threats_entered": tally.threats.len(),
        "threat_s": short(debrief.threat_s()),
        "zones_crossed": tally.zones.len(),
        "taken_over_s": debrief.taken_over_s.map(short),
        "decisions": debrief.answers.len(),
        "accepted": debrief.accepted(),
        "rejected": debrief.rejected(),
        "timed_out": debrief.timed_out(),
        "overridden": debrief.answered(AnswerKind::Overridden),
        "unnoticed": debrief.unnoticed(),
        "orders": debrief.orders,
        "waypoints_skipped": debrief.skipped(),
        "mistake_count": debrief.mistakes.len(),
        "response_median_s": times.map(|times| short(times.median_s)),
        "response_mean_s": times.map(|times| short(times.mean_s)),
        "response_fastest_s": times.map(|times| times.fastest_s),
        "response_slowest_s": times.map(|times| times.slowest_s),
        "awareness_beyond_guessing": beyond_guessing(replies).map(short),
    });
    let attention = debrief.attention.as_ref();
    row.extend(row! {
        "fleet_size": debrief.last.fleet.len(),
        "separations_lost": debrief.separations_lost(),
        "call_count": debrief.calls().count(),
        "calls_wrong": debrief.calls_wrong(),
        "interaction_s": attention.and_then(Attention::interaction_s).map(short),
        "neglect_s": attention.and_then(Attention::neglect_s).map(short),
        "queued_s": attention.map(|it| short(it.total_s(Standing::Queued))),
        "unseen_trouble_s": attention.map(|it| short(it.total_s(Standing::InTrouble))),
        "utilisation": attention.and_then(Attention::utilisation).map(short),
        "fan_out": attention.and_then(Attention::fan_out).map(short),
    });
    row.extend(columns::detection(debrief.detection()));
    row.extend(columns::pauses(debrief.pauses));
    row.extend(columns::items(Instrument::rated_items(replies)));
    row
}

/// A flight, with a column for each topic of its questions.
pub fn flight_with_scores(report: &Report, factors: &[String]) -> Row {
    let mut row = flight(report, factors);
    row.extend(columns::scores(&report.debrief.scores()));
    row
}

/// A flight, with its lists.
pub fn flight_in_full(report: &Report, factors: &[String]) -> Row {
    let (debrief, mut row) = (&report.debrief, flight(report, factors));
    let threats = debrief.tally.threats.iter().map(|(name, exposure)| {
        row! {
            "name": name,
            "first_s": short(exposure.first_s),
            "seconds": short(exposure.seconds),
            "deepest_km": short(exposure.deepest_km),
            "deepest_share": short(exposure.deepest_share),
            "risk": short(exposure.risk),
        }
    });
    let zones = debrief.tally.zones.iter().map(|(name, exposure)| {
        row! { "name": name, "first_s": short(exposure.first_s), "seconds": short(exposure.seconds) }
    });
    let more = row! {
        "tree": debrief.automation.tree,
        "scores": debrief.scores(),
        "replies": debrief.last.quiz.replies,
        "warnings": report.warnings,
        "threats": threats.collect_vec(),
        "zones": zones.collect_vec(),
        "calls": debrief.calls().map(call).collect_vec(),
        "faults": debrief.stories.iter().map(fault).collect_vec(),
        "mistakes": (1..).zip(&debrief.mistakes).map(|(n, m)| mistake(report, n, m)).collect_vec(),
        "costliest": (1..).zip(&debrief.costliest).map(|(n, c)| costly(report, n, c)).collect_vec(),
    };
    row.extend(more);
    row
}

fn call(heard: &Heard) -> Row {
    row! {
        "time_s": short(heard.time_s()),
        "text": call_words(&heard.call, None),
        "ours": heard.place.is_some(),
        "obeyed_after_s": heard.obeyed_after_s.map(short),
        "right": heard.is_right(),
    }
}

fn fault(story: &Story) -> Row {
    row! {
        "threat": story.name,
        "began_s": short(story.began_s),
        "shown_s": story.shown.as_ref().map(|it| short(it.time_s)),
        "noticed_after_s": story.noticed_after_s.map(short),
        "put_right": story.is_put_right,
        "sentence": story.to_string(),
    }
}

fn mistake(report: &Report, number: usize, mistake: &Mistake) -> Row {
    row! {
        "kind": mistake.kind,
        "time_s": short(mistake.moment.time_s),
        "decision": mistake.decision,
        "loss": steps(mistake.loss),
        "sentence": mistake.sentence,
        "review": command(report, Spot::Mistake(number)),
    }
}

fn costly(report: &Report, rank: usize, costly: &Costly) -> Row {
    let decision = costly.proposal.as_ref().map(|proposal| &proposal.decision);
    let mut row = row! {
        "time_s": short(costly.moment.time_s),
        "decision": costly.decision,
        "loss": steps(costly.loss),
        "sentence": costly.sentence,
        "review": command(report, Spot::Worst(rank)),
        "advice_deg": decision.map(|decision| decision.turn),
        "overruled": decision.and_then(overruled_words),
    };
    let rules = |explanation: &Explanation| {
        let row = |rule: &FiredRule| {
            row! {
                "weight": rule.weight,
                "when": explanation.conditions(rule).collect_vec(),
                "then": explanation.conclusion(rule),
                "outvoted": rule.outvoted,
            }
        };
        explanation.rules.iter().map(row).collect_vec()
    };
    row.insert("rules".into(), decision.iter().flat_map(|it| rules(&it.explanation)).collect());
    if let Some(decision) = decision.filter(|it| !it.waypoint.is_empty()) {
        let side = decision.passing.iter().flat_map(|it| &it.rules);
        row.insert("why".into(), why_words(decision).into());
        row.insert("side_rules".into(), side.flat_map(|it| rules(&it.1)).collect());
    }
    row
}

/// A column's name, and its value for a decision.
type Column = (&'static str, fn(&GradedAnswer) -> Value);

const DECISION: [Column; 18] = [
    ("time_s", |d| json!(short(d.moment.time_s))),
    ("mode", |d| json!(d.mode)),
    ("advice_deg", |d| json!(short(d.advice.degrees()))),
    ("source", |d| json!(d.source)),
    ("confidence", |d| json!(d.confidence)),
    ("faulty", |d| json!(d.faulty)),
    ("bad", |d| json!(d.appraisal.map(|_| d.bad))),
    ("advice_loss", |d| json!(d.appraisal.and_then(|truth| steps(truth.loss())))),
    ("best_deg", |d| json!(d.appraisal.map(|truth| short(truth.best_turn.degrees())))),
    ("answer", |d| json!(d.answer.kind)),
    ("link_lost", |d| json!(d.answer.link_lost)),
    ("response_s", |d| {
        json!((d.answer.kind != AnswerKind::TimedOut).then_some(d.answer.response_s))
    }),
    ("grade", |d| json!(d.grade)),
    ("flown_deg", |d| json!(d.flown.map(|order| short(order.turn.degrees())))),
    ("authority", |d| json!(d.flown.map(|order| order.authority))),
    ("loss", |d| json!(d.flown.and(steps(d.loss)))),
    ("zone_crossing", |d| json!(d.loss.crossings > 0)),
    ("tainted", |d| json!(d.tainted)),
];

/// The headings of [`decisions`], which stand even if no flight had a decision.
pub fn write_decision_headings(out: &mut impl Write, factors: &[String]) -> csv::Result<()> {
    let blank = |name: &str| (name.into(), Value::Null);
    let headings = (IDENTITY.map(blank).into_iter())
        .chain(columns::trial(None, factors))
        .chain([blank("decision")])
        .chain(DECISION.map(|column| blank(column.0)))
        .chain(columns::workload(&[]));
    write_headings(out, &headings.collect())
}

/// One row a decision.
pub fn decisions<'a>(report: &'a Report, factors: &[String]) -> impl Iterator<Item = Row> + 'a {
    let (identity, workload) =
        (identity(report, factors), columns::workload(&report.debrief.last.quiz.replies));
    (1_usize..).zip(&report.debrief.answers).map(move |(number, graded)| {
        let mut row = identity.clone();
        row.extend(row! { "decision": number });
        row.extend(DECISION.iter().map(|(name, value)| ((*name).into(), value(graded))));
        row.extend(workload.clone());
        row
    })
}

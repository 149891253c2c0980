//! One flight's debrief, for a person.

use std::io::{self, Write};

use itertools::Itertools;

use crate::input::{count, plain};
use crate::log;
use crate::pilot::{Decision, Explanation};
use crate::text::why_words;
use crate::training::debrief::{Report, Spot, operator_words};
use crate::ui::review::marked_track;
use crate::world::clock_words;

pub const WIDTH: u16 = 79;
const MAP_HEIGHT: u16 = 22;
/// Past this many mistakes, only the costliest are printed.
const MISTAKES: usize = 20;
/// The rules printed for a decision.
const RULES: usize = 3;
const INDENT: &str = "    ";

/// Writes the whole debrief, 79 columns wide but for its commands.
pub fn write_debrief(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Report { header, debrief, .. } = report;
    writeln!(out, "{}", plain(&debrief.mission.name))?;
    let (date, mode) = (header.started.format("%Y-%m-%d %H:%M"), debrief.mode_words());
    let course = header.course.iter().map(|course| format!(", course {course}")).join("");
    hang(out, "", &format!("{}, {date}, {mode} mode{course}", operator_words(header)))?;
    let setting = setting_words(header);
    if !setting.is_empty() {
        hang(out, "", &setting)?;
    }
    let (notes, unread) = log::notes(&report.path);
    for warning in report.warnings.iter().cloned().chain(unread.iter().map(|p| p.one_line())) {
        hang(out, "warning: ", &warning)?;
    }
    writeln!(out)?;
    for (heading, text) in debrief.figures() {
        hang(out, &format!("{heading:<13}"), &text)?;
    }
    let title = if debrief.mistakes.is_empty() { "Track" } else { "Track, mistakes numbered" };
    let scene = marked_track(&report.debrief.last, debrief, Default::default());
    writeln!(out, "\n{}", scene.text(title, WIDTH, MAP_HEIGHT))?;
    write_mistakes(out, report)?;
    write_costliest(out, report)?;

    let later = notes.into_iter().map(|note| (note.moment.time_s, note.author, note.text));
    let notes = debrief.notes.iter().cloned().chain(later).sorted_by(|a, b| a.0.total_cmp(&b.0));
    for (place, (time_s, author, text)) in notes.enumerate() {
        write!(out, "{}", if place == 0 { "\nNotes\n" } else { "" })?;
        hang(out, &format!("{INDENT}{}  ", clock_words(time_s)), &format!("{author}: {text}"))?;
    }
    Ok(())
}

/// How a course set the flight.
fn setting_words(header: &log::Header) -> String {
    let trial = header.trial.as_ref();
    let locks = Some(&header.locks).filter(|locks| !locks.is_empty());
    let parts = [
        trial.map(|trial| format!("participant {}", trial.participant)),
        trial.and_then(|it| Some(format!("condition {} (order {})", it.condition()?, it.order?))),
        header.attempt.map(|number| format!("attempt {number}")),
        header.variant.clone(),
        locks.map(|locks| format!("locked: {}", locks.iter().join(", "))),
    ];
    parts.into_iter().flatten().join("; ")
}

fn write_mistakes(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mistakes = &report.debrief.mistakes;
    match mistakes.len() {
        0 => writeln!(out, "\nNo mistakes.")?,
        1..=MISTAKES => writeln!(out, "\nMistakes")?,
        all => writeln!(
            out,
            "\nThe costliest of {} (--json and review list them all)",
            count(all, "mistake")
        )?,
    }
    let shown = (1_usize..)
        .zip(mistakes)
        .k_smallest_by(MISTAKES, |a, b| b.1.loss.total_cmp(&a.1.loss).then(a.0.cmp(&b.0)));
    for (number, mistake) in shown.sorted_by_key(|it| it.0) {
        writeln!(
            out,
            "{number:>2}  {}  {}",
            clock_words(mistake.moment.time_s),
            mistake.heading()
        )?;
        hang(out, INDENT, &mistake.sentence)?;
        writeln!(out, "{INDENT}{}", command(report, Spot::Mistake(number)))?;
    }
    Ok(())
}

fn write_costliest(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for (rank, costly) in (1..).zip(&report.debrief.costliest) {
        write!(out, "{}", if rank == 1 { "\nCostliest turns\n" } else { "" })?;
        writeln!(out, "{rank:>2}  {}  {}", clock_words(costly.moment.time_s), costly.heading())?;
        hang(out, INDENT, &costly.sentence)?;
        costly.proposal.iter().try_for_each(|proposal| write_rules(out, &proposal.decision))?;
        writeln!(out, "{INDENT}{}", command(report, Spot::Worst(rank)))?;
    }
    Ok(())
}

fn write_rules(out: &mut impl Write, decision: &Decision) -> io::Result<()> {
    let why = why_words(decision);
    if !why.is_empty() {
        hang(out, INDENT, &why)?;
    }
    let side = decision.passing.as_ref().and_then(|it| it.rules.as_ref()).map(|it| &it.1);
    side.into_iter().chain([&decision.explanation]).try_for_each(|it| write_fired(out, it))
}

fn write_fired(out: &mut impl Write, explanation: &Explanation) -> io::Result<()> {
    let (shown, rest) = explanation.rules.split_at(explanation.rules.len().min(RULES));
    for rule in shown {
        let remarks = [(rule.outvoted, " (outvoted)"), (rule.thin, " (little data)")];
        let remarks = remarks.iter().filter(|remark| remark.0).map(|remark| remark.1).join("");
        let when = explanation.conditions(rule).join(" AND ");
        let lead = format!("{INDENT}{:>4.0}%  ", 100.0 * rule.weight);
        hang(out, &lead, &format!("{when} THEN {}{remarks}", explanation.conclusion(rule)))?;
    }
    if !rest.is_empty() {
        let weight = 100.0 * rest.iter().map(|rule| rule.weight).sum::<f64>();
        writeln!(out, "{INDENT}{weight:>4.0}%  {}", count(rest.len(), "weaker rule"))?;
    }
    Ok(())
}

/// The command that opens review at a moment, ready for a shell.
pub fn command(report: &Report, spot: Spot) -> String {
    let path = plain(&report.path.to_string_lossy());
    let here = if path.starts_with('-') { "./" } else { "" };
    format!("wilco review {here}{} --at {spot}", shell_words::quote(&path))
}

/// Writes wrapped text that hangs beside a lead.
pub fn hang(out: &mut impl Write, lead: &str, text: &str) -> io::Result<()> {
    let lines =
        crate::ui::widgets::hang(lead.to_owned().into(), &plain(text), WIDTH, Default::default());
    lines.iter().try_for_each(|line| writeln!(out, "{}", line.to_string().trim_end()))
}

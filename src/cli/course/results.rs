//! `wilco course --results`: where each trainee stands, from their records.

use std::io::{self, Write};
use std::path::Path;

use chrono::SecondsFormat;
use itertools::Itertools;
use serde_json::json;

use super::Args;
use crate::cli::columns;
use crate::cli::row::{self, Row, row};
use crate::cli::run::shell_word;
use crate::input::{count, plain};
use crate::log::{self, Trial};
use crate::session::Reply;
use crate::training::course::{self, Attempt, Course, Transcript};
use crate::training::debrief::{Score, remarks};

pub fn print(course: &Course, folder: &Path, args: &Args) -> anyhow::Result<()> {
    let (mut transcripts, problems): (Vec<_>, Vec<_>) =
        course::transcripts(folder, course)?.into_iter().partition_result();
    if let Some(name) = &args.trainee {
        transcripts.retain(|transcript| course::is_same_name(name, &transcript.trainee));
    }
    transcripts.sort_by_key(|it| (it.simulated, it.enrolment.as_ref().map(|it| it.participant)));
    let (mut stdout, mut each) = (io::stdout().lock(), transcripts.iter());
    match (args.csv, args.json) {
        (true, _) => write_csv(course, &transcripts, folder, &mut stdout)?,
        (_, true) => each.try_for_each(|it| writeln!(stdout, "{}", to_json(course, it, folder)))?,
        _ => each.try_for_each(|it| write_text(course, it, &mut stdout))?,
    }
    if transcripts.is_empty() && problems.is_empty() {
        let cause = format!("no record of \"{}\" was found in {}", course.name, shell_word(folder));
        writeln!(io::stderr(), "{cause}; --log names another folder")?;
    }
    problems.iter().try_for_each(|problem| writeln!(io::stderr(), "error: {problem}"))?;
    anyhow::ensure!(problems.is_empty(), "{} could not be read", count(problems.len(), "record"));
    Ok(())
}

/// Who a trainee is and where they stand, in a line.
pub fn headline(course: &Course, transcript: &Transcript) -> String {
    let (standing, why) = transcript.result(course);
    let sitting = match transcript.sitting {
        1 => String::new(),
        number => format!(", sitting {number}"),
    };
    let number = transcript.enrolment.iter().map(|it| format!(", participant {}", it.participant));
    format!("{}{}: {standing} ({why}{sitting})", transcript.trainee, number.format(""))
}

/// A trainee's result, then each finished attempt that was graded, has scores or had a condition.
fn write_text(course: &Course, transcript: &Transcript, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", headline(course, transcript))?;
    for (number, attempt) in course.steps.iter().flat_map(|s| (1..).zip(transcript.attempts_at(s)))
    {
        let again = if number > 1 { format!(", attempt {number}") } else { String::new() };
        let scores = Score::by_topic(&attempt.replies);
        let scores = scores.iter().map(|score| format!("{} {}", score.topic, score.words()));
        let remarks = attempt.verdict.iter().flat_map(remarks).map(String::from);
        let condition = trial(course, transcript, attempt).and_then(|trial| trial.condition());
        let details = condition.into_iter().chain(remarks).chain(scores).join("; ");
        if attempt.verdict.is_some() || !details.is_empty() || !attempt.rulings.is_empty() {
            let line = format!("  {:<6} {}{again}: {details}", attempt.standing(), attempt.step);
            writeln!(out, "{}", plain(&line).trim_end_matches(": "))?;
        }
        attempt.rulings.iter().try_for_each(|ruling| writeln!(out, "         {ruling}"))?;
    }
    let mut strays = transcript.strays.iter();
    strays.try_for_each(|it| writeln!(out, "  not in this record: {} {it}", plain(&it.step)))
}

fn trial(course: &Course, transcript: &Transcript, attempt: &Attempt) -> Option<Trial> {
    transcript.trial(course.steps.iter().find(|step| step.name == attempt.step)?)
}

fn date(attempt: &Attempt) -> Option<String> {
    attempt.finished.map(|date| date.to_rfc3339_opts(SecondsFormat::Secs, false))
}

fn log_path(attempt: &Attempt, folder: &Path) -> Option<String> {
    attempt.log.as_ref().map(|name| folder.join(name).to_string_lossy().into())
}

fn to_json(course: &Course, transcript: &Transcript, folder: &Path) -> serde_json::Value {
    let attempt = |attempt: &Attempt| {
        let mut row = row! {
            "sitting": attempt.sitting,
            "step": attempt.step,
            "finished": date(attempt),
            "result": attempt.standing().to_string(),
            "reason": attempt.verdict.as_ref().map(|verdict| &verdict.reason),
            "log": log_path(attempt, folder),
            "replies": attempt.replies,
            "course_version": attempt.version,
            "rulings": attempt.rulings,
        };
        row.extend(columns::trial(trial(course, transcript, attempt).as_ref(), &factors(course)));
        row
    };
    let (standing, why) = transcript.result(course);
    json!({
        "course": course.name,
        "trainee": transcript.trainee,
        "simulated": transcript.simulated,
        "participant": transcript.enrolment.as_ref().map(|it| it.participant),
        "sitting": transcript.sitting,
        "result": standing.to_string(),
        "reason": why,
        "stray_rulings": transcript.strays,
        "attempts": transcript.attempts.iter().map(attempt).collect_vec(),
    })
}

fn factors(course: &Course) -> Vec<String> {
    let conditions = course.study.iter().flat_map(|study| &study.conditions);
    conditions.flat_map(|condition| condition.levels.keys()).unique().cloned().collect()
}

/// An attempt's replies, from its log if it has one.
fn all_replies(attempt: &Attempt, folder: &Path) -> io::Result<Vec<Reply>> {
    match attempt.log.as_ref().map(|name| log::replay(&folder.join(name), |_, _| {})) {
        None => Ok(attempt.replies.clone()),
        Some(Ok(replay)) => Ok(replay.flight.quiz.replies.to_vec()),
        Some(Err(problem)) => {
            writeln!(io::stderr(), "warning: {}", problem.one_line()).map(|()| Vec::new())
        }
    }
}

fn write_csv(
    course: &Course,
    transcripts: &[Transcript],
    folder: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let factors = factors(course);
    let row = |transcript: &Transcript, attempt: &Attempt, reply: &Reply, workload: Row| {
        let mut row = row! {
            "trainee": transcript.trainee,
            "sitting": attempt.sitting,
            "step": attempt.step,
            "finished": date(attempt),
            "result": attempt.standing().to_string(),
            "reason": attempt.verdict.as_ref().map(|verdict| &verdict.reason),
            "log": log_path(attempt, folder),
            "topic": reply.topic,
            "question": reply.question,
            "answer": reply.answer,
            "value": reply.value,
            // This table spells true and false in lower case.
            "correct": reply.correct.map(|correct| correct.to_string()),
            "simulated": transcript.simulated.to_string(),
        };
        row.extend(columns::trial(trial(course, transcript, attempt).as_ref(), &factors));
        row.extend(workload);
        row.extend(row! {
            "course_version": attempt.version,
            "rulings": attempt.rulings.iter().join("; "),
        });
        row
    };
    let blank =
        row(&Transcript::new(""), &Attempt::default(), &Reply::default(), columns::workload(&[]));
    row::write_headings(out, &blank)?;
    for transcript in transcripts {
        for attempt in &transcript.attempts {
            let workload = columns::workload(&all_replies(attempt, folder)?);
            let none = attempt.replies.is_empty().then(Default::default);
            let replies = attempt.replies.iter().chain(&none);
            row::append_csv(out, replies.map(|it| row(transcript, attempt, it, workload.clone())))?;
        }
    }
    Ok(())
}

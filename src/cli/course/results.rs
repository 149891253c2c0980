//! `wilco course --results`: where each trainee stands, from their records.

use std::io::{self, Write};
use std::path::Path;

use chrono::SecondsFormat;
use itertools::Itertools;
use serde_json::json;

use super::Args;
use crate::cli::run::shell_word;
use crate::input::{cell, count, plain};
use crate::training::course::{self, Attempt, Course, Transcript};
use crate::training::debrief::Score;

pub fn print(course: &Course, folder: &Path, args: &Args) -> anyhow::Result<()> {
    let (mut transcripts, problems): (Vec<_>, Vec<_>) =
        course::transcripts(folder, course)?.into_iter().partition_result();
    if let Some(name) = &args.trainee {
        transcripts.retain(|transcript| course::is_same_name(name, &transcript.trainee));
    }
    let (mut stdout, mut each) = (io::stdout().lock(), transcripts.iter());
    match (args.csv, args.json) {
        (true, _) => write_csv(&transcripts, folder, &mut stdout)?,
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

/// A trainee's result, then each finished attempt that was graded or has scores.
fn write_text(course: &Course, transcript: &Transcript, out: &mut impl Write) -> io::Result<()> {
    let (standing, why) = transcript.result(course);
    let sitting = match transcript.sitting {
        1 => String::new(),
        number => format!(", sitting {number}"),
    };
    writeln!(out, "{}: {standing} ({why}{sitting})", transcript.trainee)?;
    for (number, attempt) in course.steps.iter().flat_map(|s| (1..).zip(transcript.attempts_at(s)))
    {
        let again = if number > 1 { format!(", attempt {number}") } else { String::new() };
        let scores = Score::by_topic(&attempt.replies);
        let scores = scores.iter().map(|score| format!("{} {}", score.topic, score.words()));
        let shortfall = attempt.verdict.iter().filter(|v| !v.passed).map(|v| v.reason.clone());
        let details = shortfall.chain(scores).join("; ");
        if attempt.verdict.is_some() || !details.is_empty() {
            let line = format!("  {:<7}{}{again}: {details}", attempt.standing(), attempt.step);
            writeln!(out, "{}", plain(&line).trim_end_matches(": "))?;
        }
    }
    Ok(())
}

fn date(attempt: &Attempt) -> Option<String> {
    attempt.finished.map(|date| date.to_rfc3339_opts(SecondsFormat::Secs, false))
}

fn log_path(attempt: &Attempt, folder: &Path) -> Option<String> {
    attempt.log.as_ref().map(|name| folder.join(name).to_string_lossy().into())
}

fn to_json(course: &Course, transcript: &Transcript, folder: &Path) -> serde_json::Value {
    let attempt = |attempt: &Attempt| {
        json!({
            "sitting": attempt.sitting,
            "step": attempt.step,
            "finished": date(attempt),
            "result": attempt.standing().to_string(),
            "reason": attempt.verdict.as_ref().map(|verdict| &verdict.reason),
            "log": log_path(attempt, folder),
            "replies": attempt.replies,
        })
    };
    let (standing, why) = transcript.result(course);
    json!({
        "course": course.name,
        "trainee": transcript.trainee,
        "sitting": transcript.sitting,
        "result": standing.to_string(),
        "reason": why,
        "attempts": transcript.attempts.iter().map(attempt).collect_vec(),
    })
}

fn write_csv(
    transcripts: &[Transcript],
    folder: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let headings =
        "trainee,sitting,step,finished,result,reason,log,topic,question,answer,value,correct";
    csv.write_record(headings.split(','))?;
    for transcript in transcripts {
        for attempt in &transcript.attempts {
            let reason = attempt.verdict.as_ref().map(|verdict| cell(&verdict.reason));
            let log = log_path(attempt, folder).map(|path| cell(&path));
            let (trainee, step) = (cell(&transcript.trainee), cell(&attempt.step));
            let result = attempt.standing().to_string();
            let about = (trainee, attempt.sitting, step, date(attempt), result, reason, log);
            let none = attempt.replies.is_empty().then(Default::default);
            for reply in attempt.replies.iter().chain(&none) {
                let words = [&reply.topic, &reply.question, &reply.answer].map(|text| cell(text));
                csv.serialize((&about, words, reply.value, reply.correct))?;
            }
        }
    }
    Ok(csv.flush()?)
}

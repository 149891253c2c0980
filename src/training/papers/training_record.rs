//! A trainee's training record.

use itertools::Itertools;

use super::html::{Html, html};
use super::map::{KEY, Map};
use super::page::section;
use super::table::{Table, cells, facts};
use super::trainee::pooled;
use super::words::{hours_words, zoned_date_words};
use super::{Enrolled, Flown, Paper, Trainee};
use crate::input::count;
use crate::session::Verdict;
use crate::training::course::{Attempt, Ruling, Standing};
use crate::training::debrief::Score;
use crate::world::{clock_words, duration_words};

const HOURS: &str = "The hours are those of flights, with their briefings, pauses and questions.";

/// The paper on all that one trainee has done.
pub fn training_record(trainee: &Trainee) -> Paper {
    let courses = trainee.courses.iter().map(|course| course_section(trainee, course));
    let others = trainee.other_flights();
    let heading = if trainee.courses.is_empty() { "Flights" } else { "Other flights" };
    let key = format!("{KEY} The track of a flight that failed is dashed. Numbers: mistakes.");
    let maps: Html = trainee.flights.iter().map(small_map).collect();
    let maps = (!maps.is_empty()).then(|| html!("<div class=\"maps\">{}</div>", maps));
    let rest = [
        section(heading, "", flights_table(&others)),
        section("Notes", "", notes(trainee)),
        section("Maps", &key, maps.into()),
    ];
    Paper {
        kind: "Training record",
        subject: trainee.name.clone(),
        body: std::iter::once(totals(trainee)).chain(courses).chain(rest).collect(),
        signers: &["Trainee", "Instructor"],
        warnings: trainee.warnings(),
    }
}

fn hours(flights: &[&Flown]) -> String {
    let wall_s = flights.iter().map(|flight| flight.wall_s).sum();
    let mission_s = flights.iter().map(|flight| flight.sketch.end_s).sum();
    let (number, console) = (count(flights.len(), "flight"), hours_words(wall_s));
    format!("{console} at the console and {} of mission time, in {number}", hours_words(mission_s))
}

fn totals(trainee: &Trainee) -> Html {
    let flights = trainee.flights.iter().collect_vec();
    let attempts = trainee.courses.iter().flat_map(|course| &course.transcript.attempts);
    let dates =
        attempts.filter_map(|it| it.finished).chain(flights.iter().map(|it| it.header.started));
    let dates = dates.minmax().into_option();
    let graded = pooled(&flights).detection;
    let needless = count(graded.false_alarms, "needless refusal");
    let releases =
        flights.iter().map(|flight| format!("Wilco {}", flight.header.wilco)).unique().join(", ");
    facts([
        (
            "Dates",
            dates
                .map(|(a, b)| format!("{} to {}", zoned_date_words(a), zoned_date_words(b)))
                .into(),
        ),
        ("Hours", html!("{}<br><small>{}</small>", hours(&flights), HOURS)),
        (
            "Judgement",
            format!("{} caught, {} missed, {needless}", graded.hits, graded.misses).into(),
        ),
        ("Flown with", releases.into()),
        (
            "Simulated",
            trainee
                .simulated
                .then_some("This is a simulated operator, on a simulated clock.")
                .into(),
        ),
    ])
}

fn course_section(trainee: &Trainee, course: &Enrolled) -> Html {
    let (transcript, (standing, why)) = (&course.transcript, course.result());
    let sitting = (transcript.sitting > 1)
        .then(|| format!("{}; only its attempts count", transcript.sitting));
    let particulars = facts([
        ("Result", html!("<b>{}</b>: {}", standing.to_uppercase(), why)),
        ("Version", course.versions().join(", then ").into()),
        ("Participant", transcript.enrolment.as_ref().map(|it| it.participant).into()),
        ("Sitting", sitting.into()),
        ("Hours", (trainee.courses.len() > 1).then(|| hours(&trainee.flights_in(course))).into()),
    ]);
    let mut table =
        Table::new(["Step", ">Sitting", ">Attempt", "=Date, length", "=Result", "Marks"]);
    for sitting in 1..=transcript.sitting {
        let shown = (transcript.sitting > 1).then_some(sitting);
        for step in course.steps() {
            let attempts = transcript
                .attempts
                .iter()
                .filter(|it| it.sitting == sitting && it.step == step.name);
            if attempts.clone().count() == 0 && sitting == transcript.sitting {
                let result = Standing::ToDo.to_string();
                table.add("", cells![&step.name, shown, "", "", result, step.pass.as_ref()]);
            }
            // A failure's reason gives only what fell short, so the first has the whole mark.
            let version = transcript.outline.as_ref().map(|outline| &outline.version);
            let is_failure =
                |it: &Attempt| it.earned() == Standing::Failed && it.version.as_ref() == version;
            let first_failure = attempts.clone().position(is_failure);
            for (number, attempt) in (1_usize..).zip(attempts) {
                let flight = trainee.flight_of(course, attempt);
                let date = attempt.finished.or(flight.map(|it| it.header.started));
                let date = date.map(|date| date.format("%Y-%m-%d %H:%M").to_string());
                let length = flight.map(|flight| duration_words(flight.wall_s));
                let is_first_failure = first_failure.is_some_and(|place| place + 1 == number);
                let row = cells![
                    (number == 1).then_some(&step.name),
                    shown,
                    number,
                    Html::lines(date.into_iter().chain(length)),
                    html!("<b>{}</b>", attempt.standing().to_string()),
                    marks(attempt, flight, step.pass.as_ref().filter(|_| is_first_failure)),
                ];
                table.add(if number == 1 { "" } else { "more" }, row);
            }
        }
    }
    section(&transcript.course, "", html!("{}{}", particulars, table.html()))
}

/// Each figure beside its limit, the scores of any questions, and the rulings.
fn marks(attempt: &Attempt, flight: Option<&Flown>, mark: Option<&String>) -> Html {
    let mark = mark.map(|mark| html!("<small>To pass: {}</small>", mark));
    let scores = flight.map_or_else(|| Score::by_topic(&attempt.replies), |it| it.scores.clone());
    let said = [verdict_words(attempt.verdict.as_ref()), score_words(&scores)];
    let said = said.into_iter().flatten().map(Html::from).chain(mark);
    Html::lines(said.chain(attempt.rulings.iter().map(|it| html!("<b>{}</b>", ruling_words(it)))))
}

fn ruling_words(Ruling { ruled, by, date, reason, .. }: &Ruling) -> String {
    format!("{ruled} by {by}, {}: {reason}", zoned_date_words(*date))
}

fn verdict_words(verdict: Option<&Verdict>) -> Option<String> {
    verdict.map(|it| format!("{}: {}", if it.passed { "Met" } else { "Fell short" }, it.reason))
}

fn score_words(scores: &[Score]) -> Option<String> {
    let words = scores.iter().map(|score| format!("{} {}", score.topic, score.words())).join("; ");
    (!scores.is_empty()).then(|| format!("Questions: {words}"))
}

fn flights_table(flights: &[&Flown]) -> Html {
    let headings = ["Mission", "=Date", ">Time", "=Mode", "=Outcome", ">Mistakes", "Marks"];
    let mut table = Table::new(headings);
    for flight in flights {
        let marks = [verdict_words(flight.verdict.as_ref()), score_words(&flight.scores)];
        let row = cells![
            flight.title(),
            flight.header.started.format("%Y-%m-%d %H:%M").to_string(),
            duration_words(flight.wall_s),
            &flight.digest.mode,
            &flight.digest.outcome,
            flight.mistakes.len(),
            Html::lines(marks.into_iter().flatten()),
        ];
        table.add("", row);
    }
    table.html()
}

fn flight_words(flight: &Flown) -> String {
    let header = &flight.header;
    match (&header.step, header.attempt) {
        (Some(step), Some(number)) => {
            let sitting = header.sitting.filter(|&it| it > 1).map(|it| format!(" of sitting {it}"));
            format!("{step}, attempt {number}{}", sitting.unwrap_or_default())
        }
        _ => format!("{}, {}", flight.title(), header.started.format("%Y-%m-%d %H:%M")),
    }
}

fn notes(trainee: &Trainee) -> Html {
    let mut table = Table::new(["Flight", ">Mission time", "By", "Note"]);
    for flight in &trainee.flights {
        for (time_s, author, text) in &flight.notes {
            table.add("", cells![flight_words(flight), clock_words(*time_s), author, text]);
        }
    }
    table.html()
}

fn small_map(flight: &Flown) -> Html {
    let flights = vec![(&flight.sketch, flight.has_failed())];
    let map = Map { flights, mistakes: flight.mistakes.clone(), is_small: true };
    let failed = if flight.has_failed() { ", failed" } else { "" };
    map.figure(&format!("{}: {}{failed}.", flight_words(flight), flight.digest.outcome))
}

//! A class's results. People and simulated operators are never counted together.

use itertools::Itertools;

use super::html::{Html, html};
use super::map::{KEY, Map};
use super::page::section;
use super::table::{Table, cells, facts};
use super::trainee::pooled;
use super::words::{hours_words, zoned_date_words};
use super::{Enrolled, Flown, Paper, Trainee};
use crate::input::count;
use crate::training::course::{Listed, Standing};
use crate::training::debrief::remarks;
use crate::world::duration_words;

/// The steps that fit side by side.
const STEPS_ACROSS: usize = 7;
const FIGURES: [&str; 6] =
    [">Flights", ">Hours", ">Caught", ">Missed", ">Needless refusals", ">In threats"];

type Member<'a> = (&'a Trainee, &'a Enrolled);

/// The paper on everyone, course by course.
pub fn class_results(trainees: &[Trainee]) -> Paper {
    let members = trainees.iter().flat_map(|it| it.courses.iter().map(move |course| (it, course)));
    let key = |(trainee, course): &Member| (trainee.simulated, course.transcript.course.clone());
    let members = members
        .sorted_by_key(|it| (key(it), it.1.transcript.enrolment.as_ref().map(|it| it.participant)));
    let members = members.collect_vec();
    let courses = members.chunk_by(|a, b| key(a) == key(b)).map(course_sections);
    let others = trainees
        .chunk_by(|a, b| a.simulated == b.simulated)
        .map(|it| other_flights(it, members.is_empty()));

    let attempts = members.iter().flat_map(|(_, course)| &course.transcript.attempts);
    let flights = trainees.iter().flat_map(|trainee| &trainee.flights);
    let dates =
        attempts.filter_map(|it| it.finished).chain(flights.clone().map(|it| it.header.started));
    let dates = dates.minmax().into_option();
    let simulated = trainees.iter().filter(|trainee| trainee.simulated).count();
    let numbers = [(trainees.len() - simulated, "trainee"), (simulated, "simulated operator")];
    let numbers =
        numbers.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun));
    let particulars = facts([
        ("Class", numbers.format(" and ").to_string().into()),
        (
            "Dates",
            dates
                .map(|(a, b)| format!("{} to {}", zoned_date_words(a), zoned_date_words(b)))
                .into(),
        ),
        (
            "Flown with",
            flights.map(|it| format!("Wilco {}", it.header.wilco)).unique().join(", ").into(),
        ),
    ]);
    let names = members.iter().map(|(_, course)| &course.transcript.course).unique().join(", ");
    Paper {
        kind: "Class results",
        subject: if names.is_empty() { "Flights".into() } else { names },
        body: std::iter::once(particulars).chain(courses).chain(others).collect(),
        signers: &["Instructor"],
        warnings: trainees.iter().flat_map(Trainee::warnings).collect(),
    }
}

fn figures(flights: &[&Flown]) -> Vec<Html> {
    let pool = pooled(flights);
    let hours = hours_words(flights.iter().map(|flight| flight.wall_s).sum());
    let graded = pool.detection;
    cells![
        flights.len(),
        hours,
        graded.hits,
        graded.misses,
        graded.false_alarms,
        duration_words(pool.threat_s)
    ]
}

fn simulated_words(trainee: &Trainee) -> &'static str {
    if trainee.simulated { ", by simulated operators" } else { "" }
}

fn course_sections(members: &[Member]) -> Html {
    let Some((first, its)) = members.first() else { return Html::default() };
    let mut table = Table::new(["Trainee", ">Participant", "=Result"].into_iter().chain(FIGURES));
    let mut flights = Vec::new();
    for (trainee, course) in members {
        let (own, (standing, _)) = (trainee.flights_in(course), course.result());
        let participant = course.transcript.enrolment.as_ref().map(|it| it.participant);
        let who = cells![&trainee.name, participant, html!("<b>{}</b>", standing)];
        table.add("", [who, figures(&own)].concat());
        flights.extend(own);
    }
    table.add("total", [cells!["All", "", ""], figures(&flights)].concat());
    let results = members.iter().map(|(_, course)| course.result().0).counts();
    let results =
        results.into_iter().sorted().map(|(word, number)| format!("{number} {word}")).join(", ");
    let versions = members.iter().flat_map(|(_, course)| course.versions()).unique().join(", ");
    let remark = format!(
        "{results}. Course version: {versions}. The figures are of every attempt, and the hours are at the console."
    );
    let steps = members
        .iter()
        .flat_map(|(_, course)| course.steps())
        .unique_by(|it| it.name.clone())
        .collect_vec();
    let parts = [
        section(
            &format!("{}{}", its.transcript.course, simulated_words(first)),
            &remark,
            table.html(),
        ),
        section(
            "Each step",
            "In brackets: the attempts made, if more than one.",
            by_step(members, &steps),
        ),
        section("Each condition", "", by_condition(&flights)),
        section("Failures and rulings", "", exceptions(members)),
        maps(&flights),
    ];
    parts.into_iter().collect()
}

/// The steps that are graded or, where none is, all of them.
fn by_step(members: &[Member], steps: &[Listed]) -> Html {
    let is_graded = |step: &&Listed| {
        let mut attempts =
            members.iter().flat_map(|(_, it)| it.transcript.attempts_named(&step.name));
        step.pass.is_some() || attempts.any(|attempt| attempt.verdict.is_some())
    };
    let graded = steps.iter().filter(is_graded).collect_vec();
    let steps = if graded.is_empty() { steps.iter().collect() } else { graded };
    // A trainee who took another version of the course may not have the step.
    let standing = |course: &Enrolled, step: &Listed| {
        course.steps().iter().find(|own| own.name == step.name).map(|own| course.standing(own))
    };
    let table = |steps: &[&Listed]| {
        let headings = steps.iter().map(|step| format!("={}", step.name));
        let mut table = Table::new(std::iter::once("Trainee".into()).chain(headings));
        for (trainee, course) in members {
            let cell = |step: &&Listed| {
                let made = course.transcript.attempts_named(&step.name).count();
                let made = (made > 1).then(|| format!(" ({made})"));
                match standing(course, step) {
                    Some(it @ (Standing::Failed | Standing::Waived)) => {
                        html!("<b>{}</b>{}", it.to_string(), made)
                    }
                    it => html!("{}{}", it.map(|it| it.to_string()), made),
                }
            };
            table.add(
                "",
                std::iter::once((&trainee.name).into()).chain(steps.iter().map(cell)).collect(),
            );
        }
        let passed = |step: &&Listed| {
            let passed = members.iter().filter(|it| standing(it.1, step) == Some(Standing::Passed));
            Html::from(format!("{} of {}", passed.count(), members.len()))
        };
        if steps.iter().any(is_graded) {
            table.add(
                "total",
                std::iter::once("Passed".into()).chain(steps.iter().map(passed)).collect(),
            );
        }
        table.html()
    };
    steps.chunks(STEPS_ACROSS).map(table).collect()
}

fn by_condition(flights: &[&Flown]) -> Html {
    let under = flights.iter().filter_map(|&it| Some((it.header.trial.as_ref()?.condition()?, it)));
    let mut table = Table::new(["Condition", "Questions"].into_iter().chain(FIGURES));
    for (condition, flights) in under.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        let pool = pooled(&flights);
        let scores = pool
            .topics()
            .filter_map(|topic| Some(format!("{topic} {}", pool.score(topic)?.words())));
        table.add("", [cells![condition, Html::lines(scores)], figures(&flights)].concat());
    }
    table.html()
}

/// Each attempt of the present sittings that failed, had a mark waived or was ruled on.
fn exceptions(members: &[Member]) -> Html {
    let mut table = Table::new(["Trainee", "Step", ">Attempt", "=Result", "Why"]);
    for (trainee, course) in members {
        for step in course.steps() {
            for (number, attempt) in (1_usize..).zip(course.transcript.attempts_named(&step.name)) {
                let remarks = attempt.verdict.iter().flat_map(remarks).join("; ");
                let rulings = attempt.rulings.iter().map(|it| html!("<b>{}</b>", it.to_string()));
                let why = Html::lines(
                    (!remarks.is_empty()).then(|| remarks.into()).into_iter().chain(rulings),
                );
                if !why.is_empty() {
                    table.add(
                        "",
                        cells![
                            &trainee.name,
                            &step.name,
                            number,
                            attempt.standing().to_string(),
                            why
                        ],
                    );
                }
            }
        }
    }
    table.html()
}

fn other_flights(trainees: &[Trainee], are_all: bool) -> Html {
    let mut table = Table::new(std::iter::once("Operator").chain(FIGURES));
    let mut flights = Vec::new();
    for (trainee, own) in
        trainees.iter().map(|it| (it, it.other_flights())).filter(|it| !it.1.is_empty())
    {
        table.add("", [cells![&trainee.name], figures(&own)].concat());
        flights.extend(own);
    }
    let Some(first) = trainees.first().filter(|_| !flights.is_empty()) else {
        return Html::default();
    };
    table.add("total", [cells!["All"], figures(&flights)].concat());
    let heading =
        format!("{}{}", if are_all { "Flights" } else { "Other flights" }, simulated_words(first));
    let conditions = section("Each condition", "", by_condition(&flights));
    [section(&heading, "", table.html()), conditions, maps(&flights)].into_iter().collect()
}

/// One map for each field that was flown, with every track over it.
fn maps(flights: &[&Flown]) -> Html {
    let mut groups: Vec<Vec<&Flown>> = Vec::new();
    for &flight in flights {
        let own = &flight.mission;
        let is_alike = |group: &&mut Vec<&Flown>| {
            let other = &group[0].mission;
            (&own.name, own.start, &own.route, &own.threats, &own.zones, &own.script)
                == (
                    &other.name,
                    other.start,
                    &other.route,
                    &other.threats,
                    &other.zones,
                    &other.script,
                )
                && (&own.fleet, &own.traffic) == (&other.fleet, &other.traffic)
        };
        if let Some(group) = groups.iter_mut().find(is_alike) {
            group.push(flight);
        } else {
            // A variant goes beside its drill.
            let kin = groups.iter().rposition(|group| group[0].mission.name == own.name);
            groups.insert(kin.map_or(groups.len(), |place| place + 1), vec![flight]);
        }
    }
    let figure = |group: &Vec<&Flown>| {
        let flights = group.iter().map(|it| (&it.sketch, it.has_failed())).collect_vec();
        let failed = match flights.iter().filter(|it| it.1).count() {
            0 => String::new(),
            failed => format!(", {failed} failed"),
        };
        let caption = format!("{}: {}{failed}.", group[0].title(), count(group.len(), "flight"));
        Map { flights, mistakes: Vec::new(), is_small: true }.figure(&caption)
    };
    let maps = (!groups.is_empty()).then(|| {
        html!("<div class=\"maps\">{}</div>", groups.iter().map(figure).collect::<Html>())
    });
    section("Tracks", &format!("{KEY} The track of a flight that failed is dashed."), maps.into())
}

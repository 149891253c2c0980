//! Many flights compared, for a person. The summaries come last, where a terminal leaves them in view.

use std::io::{self, Write};

use itertools::Itertools;

use super::printed::hang;
use crate::cli::columns;
use crate::debrief::{Digest, Pool};
use crate::input::{count, plain};
use crate::ui::widgets::cut;

/// Names longer than this are cut, so that the figures stay on the line.
const NAME_WIDTH: usize = 24;
const LEGEND: &str = "H hits and M misses, on bad advice; FA false alarms and CA correct accepts, \
    on good advice; TO time-outs; U unnoticed intrusions. d' and bias are from the pooled counts, \
    so their sample is H+M bad and FA+CA good; a bias above 0 leans to accepting. x auto: cost \
    over that of the automation alone, where both arrived. answer: the median, in seconds.";

pub fn write(out: &mut impl Write, flights: &[Digest]) -> io::Result<()> {
    let trainees = Digest::grouped(flights, |flight| &flight.operator);
    writeln!(out, "{} by {}", count(flights.len(), "flight"), count(trainees.len(), "operator"))?;
    for (name, flights) in &trainees {
        writeln!(out, "\n{}, oldest first", plain(name))?;
        let headings =
            ["mission", "mode", "outcome", ">cost", ">x auto", ">mistakes", "result", "log"];
        columns::write(out, &headings, &flights.iter().map(|f| flight_row(f)).collect_vec())?;
    }

    let missions = Digest::grouped(flights, |flight| &flight.mission);
    let modes = Digest::grouped(flights, |flight| &flight.mode);
    for (what, groups) in [("mission", &missions), ("mode", &modes), ("operator", &trainees)] {
        if groups.len() > 1 || what == "operator" {
            writeln!(out, "\nBy {what}")?;
            let headings =
                [">H", ">M", ">FA", ">CA", ">TO", ">U", ">d'", ">bias", ">x auto", ">answer"];
            let rows = groups.iter().map(|(name, flights)| judgement_row(name, &Pool::of(flights)));
            columns::write(
                out,
                &[&[what, ">flights"], &headings[..]].concat(),
                &rows.collect_vec(),
            )?;
        }
    }

    let all = Pool::of(&flights.iter().collect_vec());
    let topics = all.topics().collect_vec();
    let names = topics.iter().map(|topic| format!(">{}", name_cell(topic))).collect_vec();
    let headings = ["operator", ">passed", ">mistakes", ">in threats"].into_iter();
    let rows =
        trainees.iter().map(|(name, flights)| results_row(name, &Pool::of(flights), &topics));
    writeln!(out, "\nResults")?;
    let headings = headings.chain(names.iter().map(String::as_str)).collect_vec();
    columns::write(out, &headings, &rows.collect_vec())?;

    let halves = trainees.iter().filter_map(|(name, flights)| Some((name, Pool::halves(flights)?)));
    let rows = halves.map(|(name, halves)| progress_row(name, &halves)).collect_vec();
    if !rows.is_empty() {
        writeln!(out, "\nProgress, from the earlier half of each operator's flights to the later")?;
        columns::write(out, &["operator", "mistakes/flight", "d'", "x auto", "answer"], &rows)?;
    }
    writeln!(out)?;
    hang(out, "", LEGEND)
}

fn name_cell(name: &str) -> String {
    cut(&plain(name), NAME_WIDTH)
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

fn flight_row(flight: &Digest) -> Vec<String> {
    let pool = &flight.pool;
    let result = [(pool.passed, "pass"), (pool.judged, "fail")].into_iter().find(|r| r.0 > 0);
    vec![
        name_cell(&flight.mission),
        flight.mode.clone(),
        flight.outcome.clone(),
        figure(Some(flight.cost), 2),
        figure(pool.cost_ratio(), 2),
        pool.mistakes.to_string(),
        result.map_or("", |(_, word)| word).into(),
        plain(&flight.path.to_string_lossy()),
    ]
}

fn judgement_row(name: &str, pool: &Pool) -> Vec<String> {
    let graded = pool.detection;
    let counts = [graded.hits, graded.misses, graded.false_alarms, graded.correct_accepts];
    let counts = [pool.flights].into_iter().chain(counts).chain([pool.timed_out, pool.unnoticed]);
    let figures =
        [graded.d_prime(), graded.bias(), pool.cost_ratio()].map(|value| figure(value, 2));
    std::iter::once(name_cell(name))
        .chain(counts.map(|count| count.to_string()))
        .chain(figures)
        .chain([figure(pool.median_response_s(), 1)])
        .collect()
}

fn results_row(name: &str, pool: &Pool, topics: &[&str]) -> Vec<String> {
    let passed = (pool.judged > 0).then(|| format!("{} of {}", pool.passed, pool.judged));
    let exposure = crate::world::duration_words(pool.threat_s);
    let scores = topics.iter().map(|topic| pool.score(topic).map_or("-".into(), |s| s.words()));
    [name_cell(name), passed.unwrap_or_default(), pool.mistakes.to_string(), exposure]
        .into_iter()
        .chain(scores)
        .collect()
}

fn progress_row(name: &str, halves: &[Pool; 2]) -> Vec<String> {
    let change = |measure: fn(&Pool) -> Option<f64>, decimals| match halves.each_ref().map(measure)
    {
        [None, None] => "-".into(),
        values => values.map(|value| figure(value, decimals)).join(" to "),
    };
    vec![
        name_cell(name),
        change(|pool| Some(pool.mistakes as f64 / pool.flights as f64), 1),
        change(|pool| pool.detection.d_prime(), 2),
        change(Pool::cost_ratio, 2),
        change(Pool::median_response_s, 1),
    ]
}

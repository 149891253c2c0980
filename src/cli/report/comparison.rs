//! Many flights compared, for a person. The summaries come last, where a terminal leaves them in view.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::printed::{WIDTH, hang};
use crate::input::{count, plain};
use crate::text::table_lines;
use crate::training::debrief::{Digest, Pool};
use crate::ui::widgets::cut;
use crate::world::duration_words;

/// Names are cut so that the figures stay on the line, but to no fewer columns than this.
const NAME_WIDTH: usize = 12;
/// The topics of questions that fit side by side.
const TOPICS: usize = 4;
const LEGEND: &str = "H hits and M misses, on bad advice; FA false alarms and CA correct accepts, \
    on good advice; TO time-outs; U unnoticed intrusions. d' and bias are from the pooled counts, \
    so their sample is H+M bad and FA+CA good; a bias above 0 leans to accepting. x auto: cost \
    over that of the automation alone, where both arrived. answer: the median, in seconds.";

pub fn write(out: &mut impl Write, flights: &[Digest]) -> io::Result<()> {
    let operators = Digest::grouped(flights, |flight| &flight.operator);
    let (all, by) = (count(flights.len(), "flight"), count(operators.len(), "operator"));
    writeln!(out, "{all} by {by}, oldest first\n")?;
    write_flights(out, &operators)?;

    let missions = Digest::grouped(flights, |flight| &flight.mission);
    let modes = Digest::grouped(flights, |flight| &flight.mode);
    for (what, groups) in [("mission", &missions), ("mode", &modes), ("operator", &operators)] {
        if groups.len() > 1 || what == "operator" {
            let counts = [what, ">flights", ">H", ">M", ">FA", ">CA", ">TO", ">U"];
            let headings = [&counts[..], &[">d'", ">bias", ">x auto", ">answer"]].concat();
            let rows = groups.iter().map(|(name, flights)| judgement_row(name, &Pool::of(flights)));
            write_titled(out, &format!("By {what}"), &headings, rows)?;
        }
    }

    let pools = operators.iter().map(|(name, flights)| (*name, Pool::of(flights))).collect_vec();
    let rows = pools.iter().map(|(name, pool)| results_row(name, pool));
    write_titled(out, "Results", &["operator", ">passed", ">mistakes", ">in threats"], rows)?;
    let topics = pools.iter().flat_map(|(_, pool)| pool.topics()).unique().collect_vec();
    for topics in topics.chunks(TOPICS) {
        let names =
            topics.iter().map(|topic| format!(">{}", cut(&plain(topic), NAME_WIDTH))).collect_vec();
        let headings =
            ["operator"].into_iter().chain(names.iter().map(String::as_str)).collect_vec();
        let rows = pools.iter().map(|(name, pool)| scores_row(name, pool, topics));
        write_titled(out, "Questions", &headings, rows)?;
    }

    let halves =
        operators.iter().filter_map(|(name, flights)| Some((name, Pool::halves(flights)?)));
    write_titled(
        out,
        "Progress, from the earlier half of each operator's flights to the later",
        &["operator", "mistakes/flight", "d'", "x auto", "answer"],
        halves.map(|(name, halves)| progress_row(name, &halves)),
    )?;
    writeln!(out)?;
    hang(out, "", LEGEND)
}

/// Every flight under its operator's name. A log's name is never cut: where the names do not fit
/// beside the figures, each path has a line of its own.
fn write_flights(out: &mut impl Write, operators: &BTreeMap<&str, Vec<&Digest>>) -> io::Result<()> {
    let flights = operators.values().flatten();
    let folder =
        flights.clone().map(|flight| flight.path.parent()).all_equal_value().ok().flatten();
    let folder = folder.unwrap_or(Path::new(""));
    let log = match plain(&folder.to_string_lossy()) {
        name if name.is_empty() => "log".into(),
        name => format!("log in {name}"),
    };
    let headings =
        ["  mission", "mode", "outcome", ">cost", ">x auto", ">mistakes", "result", &log];
    let rows = flights.map(|flight| flight_row(flight, folder)).collect_vec();
    let whole = table_lines(&headings, &rows);
    let is_beside = excess(&whole) == 0;
    let lines = if is_beside { whole } else { fitted(&headings[..headings.len() - 1], rows) };
    let mut lines = lines.into_iter();
    lines.next().iter().try_for_each(|headings| writeln!(out, "{headings}"))?;
    for (name, flights) in operators {
        writeln!(out, "{}", plain(name))?;
        for (flight, line) in flights.iter().zip(&mut lines) {
            writeln!(out, "{line}")?;
            if !is_beside {
                writeln!(out, "    {}", plain(&flight.path.to_string_lossy()))?;
            }
        }
    }
    Ok(())
}

/// Writes a table under its title, unless it has no rows.
fn write_titled(
    out: &mut impl Write,
    title: &str,
    headings: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    match rows.collect_vec() {
        rows if rows.is_empty() => Ok(()),
        rows => writeln!(out, "\n{title}\n{}", fitted(headings, rows).join("\n")),
    }
}

/// A table's lines, with the names in its first column cut as far as the page demands.
fn fitted(headings: &[&str], mut rows: Vec<Vec<String>>) -> Vec<String> {
    let widest = rows.iter().filter_map(|row| Some(row.first()?.width())).max().unwrap_or(0);
    let room = widest.saturating_sub(excess(&table_lines(headings, &rows))).max(NAME_WIDTH);
    for name in rows.iter_mut().filter_map(|row| row.first_mut()) {
        *name = cut(name, room);
    }
    table_lines(headings, &rows)
}

/// The columns by which the longest line overruns the page.
fn excess(lines: &[String]) -> usize {
    lines.iter().map(|line| line.width().saturating_sub(WIDTH.into())).max().unwrap_or(0)
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

fn flight_row(flight: &Digest, folder: &Path) -> Vec<String> {
    let pool = &flight.pool;
    let result = [(pool.passed, "pass"), (pool.judged, "fail")].into_iter().find(|r| r.0 > 0);
    vec![
        format!("  {}", plain(&flight.mission)),
        flight.mode.clone(),
        flight.outcome.clone(),
        figure(Some(flight.cost), 2),
        figure(pool.cost_ratio(), 2),
        pool.mistakes.to_string(),
        result.map_or("", |(_, word)| word).into(),
        plain(&flight.path.strip_prefix(folder).unwrap_or(&flight.path).to_string_lossy()),
    ]
}

fn judgement_row(name: &str, pool: &Pool) -> Vec<String> {
    let graded = pool.detection;
    let counts = [graded.hits, graded.misses, graded.false_alarms, graded.correct_accepts];
    let counts = [pool.flights].into_iter().chain(counts).chain([pool.timed_out, pool.unnoticed]);
    let figures =
        [graded.d_prime(), graded.bias(), pool.cost_ratio()].map(|value| figure(value, 2));
    std::iter::once(plain(name))
        .chain(counts.map(|count| count.to_string()))
        .chain(figures)
        .chain([figure(pool.median_response_s(), 1)])
        .collect()
}

fn results_row(name: &str, pool: &Pool) -> Vec<String> {
    let passed = (pool.judged > 0).then(|| format!("{} of {}", pool.passed, pool.judged));
    let exposure = duration_words(pool.threat_s);
    vec![plain(name), passed.unwrap_or_default(), pool.mistakes.to_string(), exposure]
}

fn scores_row(name: &str, pool: &Pool, topics: &[&str]) -> Vec<String> {
    let scores = topics.iter().map(|topic| pool.score(topic).map_or("-".into(), |s| s.words()));
    std::iter::once(plain(name)).chain(scores).collect()
}

fn progress_row(name: &str, halves: &[Pool; 2]) -> Vec<String> {
    let change = |measure: fn(&Pool) -> Option<f64>, decimals| match halves.each_ref().map(measure)
    {
        [None, None] => "-".into(),
        values => values.map(|value| figure(value, decimals)).join(" to "),
    };
    vec![
        plain(name),
        change(|pool| Some(pool.mistakes as f64 / pool.flights as f64), 1),
        change(|pool| pool.detection.d_prime(), 2),
        change(Pool::cost_ratio, 2),
        change(Pool::median_response_s, 1),
    ]
}

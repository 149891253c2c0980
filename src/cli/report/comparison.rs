//! Many flights compared, for a person. The summaries come last, where a terminal leaves them in view.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::groups::{Group, Labelled, grouped};
use super::printed::{WIDTH, hang};
use crate::input::{count, plain};
use crate::text::table_lines;
use crate::training::debrief::{Digest, Instrument, Pool};
use crate::ui::widgets::cut;
use crate::world::{clock_words, rounded};

/// Names are cut so that the figures stay on the line, but to no fewer columns than this.
const NAME_WIDTH: usize = 12;
/// The topics of questions that fit side by side.
const TOPICS: usize = 4;
const LEGEND: &str = "H hits and M misses, on bad advice; FA false alarms and CA correct accepts, \
    on good advice; TO time-outs; U unnoticed intrusions. d', its 95% interval and bias are from \
    the pooled counts; d' is 0 for one who does not tell bad advice from good, and a bias above 0 \
    leans to accepting. threats: the time inside them. x auto: cost over that of the automation \
    alone, where both arrived. answer: the median, in seconds. pauses: resumptions included.";

pub fn write(out: &mut impl Write, flights: &[Labelled]) -> io::Result<()> {
    let operators = grouped(flights, &["operator"]);
    let (all, by) = (count(flights.len(), "flight"), count(operators.len(), "operator"));
    writeln!(out, "{all} by {by}, oldest first\n")?;
    write_flights(out, &operators)?;
    for key in ["mission", "mode", "condition", "order"] {
        let mut groups = grouped(flights, &[key]);
        groups.retain(|group| !group.is_unlabelled());
        if groups.len() > 1 {
            write_judgement(out, key, &groups)?;
        }
    }
    write_figures(out, "operator", &operators)?;
    let halves = operators.iter().filter_map(|it| Some((it.name(), Pool::halves(&it.flights)?)));
    write_titled(
        out,
        "Progress, over the two halves of each operator's flights (mistakes a flight)",
        &["operator", "half", ">mistakes", ">d'", ">95%", ">x auto", ">answer"],
        halves.flat_map(|(name, halves)| progress_rows(name, &halves)),
    )?;
    writeln!(out)?;
    hang(out, "", LEGEND)
}

/// The pooled figures of groups that the user chose.
pub fn write_groups(out: &mut impl Write, what: &str, groups: &[Group]) -> io::Result<()> {
    let flights = groups.iter().map(|group| group.flights.len()).sum();
    writeln!(out, "{} in {}", count(flights, "flight"), count(groups.len(), "group"))?;
    write_figures(out, &plain(what), groups)?;
    writeln!(out)?;
    hang(out, "", LEGEND)
}

fn write_judgement(out: &mut impl Write, what: &str, groups: &[Group]) -> io::Result<()> {
    let headings = [what, ">flights", ">H", ">M", ">FA", ">CA", ">d'", ">95%", ">bias"];
    let rows = groups.iter().map(|group| named(group, judgement_row(&group.pool)));
    write_titled(out, &format!("By {what}"), &headings, rows)
}

fn write_figures(out: &mut impl Write, what: &str, groups: &[Group]) -> io::Result<()> {
    write_judgement(out, what, groups)?;
    let headings =
        [what, ">passed", ">mistakes", ">TO", ">U", ">threats", ">x auto", ">answer", ">pauses"];
    let rows = groups.iter().map(|group| named(group, results_row(&group.pool)));
    write_titled(out, "Results", &headings, rows)?;

    let topics = groups.iter().flat_map(|group| group.pool.topics()).unique().collect_vec();
    for topics in topics.chunks(TOPICS) {
        let names =
            topics.iter().map(|it| format!(">{}", cut(&plain(it), NAME_WIDTH))).collect_vec();
        let headings = [what].into_iter().chain(names.iter().map(String::as_str)).collect_vec();
        let score = |pool: &Pool, topic| pool.score(topic).map_or("-".into(), |it| it.words());
        let rows =
            groups.iter().map(|it| named(it, topics.iter().map(|topic| score(&it.pool, topic))));
        write_titled(out, "Questions", &headings, rows)?;
    }

    let subscales = Instrument::WORKLOAD.items;
    let names = subscales.iter().map(|item| item.name.replace("tlx_", ">")).collect_vec();
    let headings = [what].into_iter().chain(names.iter().map(String::as_str)).collect_vec();
    let rows = groups.iter().filter_map(|group| {
        let mean = |name| group.pool.items().find(|it| it.0 == name).map(|it| it.1);
        let means = subscales.iter().map(|item| mean(item.name)).collect_vec();
        means
            .iter()
            .any(Option::is_some)
            .then(|| named(group, means.iter().map(|&it| figure(it, 0))))
    });
    write_titled(out, "Workload, from 0 to 100", &headings, rows)
}

fn named(group: &Group, figures: impl IntoIterator<Item = String>) -> Vec<String> {
    std::iter::once(group.name()).chain(figures).collect()
}

/// Every flight under its operator's name. A log's name is never cut: where the names do not fit
/// beside the figures, each path has a line of its own.
fn write_flights(out: &mut impl Write, operators: &[Group]) -> io::Result<()> {
    let flights = operators.iter().flat_map(|operator| &operator.flights);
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
    for operator in operators {
        writeln!(out, "{}", operator.name())?;
        for (flight, line) in operator.flights.iter().zip(&mut lines) {
            writeln!(out, "{line}")?;
            if !is_beside {
                writeln!(out, "    {}", plain(&flight.path.to_string_lossy()))?;
            }
        }
    }
    Ok(())
}

/// Writes a table under its title, unless it has no rows. The names in its first column are never
/// cut, as their ends tell groups apart: where they do not fit, each has a line of its own.
fn write_titled(
    out: &mut impl Write,
    title: &str,
    headings: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut rows = rows.collect_vec();
    if rows.is_empty() {
        return Ok(());
    }
    let whole = table_lines(headings, &rows);
    writeln!(out, "\n{title}")?;
    if excess(&whole) == 0 {
        return writeln!(out, "{}", whole.join("\n"));
    }
    let names = rows.iter_mut().map(|row| row.remove(0)).collect_vec();
    let lines = table_lines(&headings[1..], &rows);
    for (name, line) in std::iter::once(&String::new()).chain(&names).zip(lines) {
        if !name.is_empty() {
            hang(out, "", name)?;
        }
        writeln!(out, "    {line}")?;
    }
    Ok(())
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
    value.map_or("-".into(), |value| format!("{:.decimals$}", rounded(value, decimals as i32)))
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

fn interval_words(pool: &Pool) -> String {
    pool.detection
        .d_prime_interval()
        .map_or("-".into(), |[low, high]| format!("{low:.1} to {high:.1}"))
}

fn judgement_row(pool: &Pool) -> Vec<String> {
    let graded = pool.detection;
    let counts =
        [pool.flights, graded.hits, graded.misses, graded.false_alarms, graded.correct_accepts];
    let figures = [figure(graded.d_prime(), 2), interval_words(pool), figure(graded.bias(), 2)];
    counts.iter().map(usize::to_string).chain(figures).collect()
}

fn results_row(pool: &Pool) -> [String; 8] {
    let passed = (pool.judged > 0).then(|| format!("{} of {}", pool.passed, pool.judged));
    [
        passed.unwrap_or_default(),
        pool.mistakes.to_string(),
        pool.timed_out.to_string(),
        pool.unnoticed.to_string(),
        clock_words(pool.threat_s),
        figure(pool.cost_ratio(), 2),
        figure(pool.median_response_s(), 1),
        (pool.pauses.count + pool.pauses.resumptions).to_string(),
    ]
}

/// A row for each half.
fn progress_rows(name: String, halves: &[Pool; 2]) -> [Vec<String>; 2] {
    let row = |name, half: &str, pool: &Pool| {
        vec![
            name,
            half.into(),
            figure(Some(pool.mistakes as f64 / pool.flights as f64), 1),
            figure(pool.detection.d_prime(), 2),
            interval_words(pool),
            figure(pool.cost_ratio(), 2),
            figure(pool.median_response_s(), 1),
        ]
    };
    [row(name, "early", &halves[0]), row(String::new(), "late", &halves[1])]
}

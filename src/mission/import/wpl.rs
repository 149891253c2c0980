//! `QGC WPL` files, from Mission Planner and MAVProxy: a header, then twelve fields a row.

use arrayvec::ArrayVec;

use super::item::{Fields, Spot, whole};
use super::station::Station;
use crate::input::{Flaw, Problem, SourceText, count, quoted};

const FIELDS: [&str; 12] = [
    "sequence number",
    "current flag",
    "frame",
    "command",
    "first parameter",
    "second parameter",
    "third parameter",
    "fourth parameter",
    "latitude",
    "longitude",
    "altitude",
    "autocontinue flag",
];

/// MAVLink's plain waypoint, which is also how home is written.
const WAYPOINT: u32 = 16;

pub(super) fn read(station: &mut Station) -> Result<(), Problem> {
    let source = station.source;
    let mut rows = rows(source);
    let Some((spot, header)) = rows.next() else { return Ok(()) };
    let mut expects_home = match header.split_whitespace().nth(2) {
        Some("110") => true,
        Some("120") => false,
        _ => {
            let cause = format!("{} is not a version that Wilco reads", quoted(header));
            return Err(spot.problem(source, Flaw::new(cause, "save it as QGC WPL 110 or 120")));
        }
    };
    for (spot, row) in rows {
        let at_row = |flaw| spot.problem(source, flaw);
        let (number, fields) = parse(row).map_err(at_row)?;
        let may_be_home = std::mem::take(&mut expects_home) && number == 0;
        if may_be_home && matches!(fields.command, 0 | WAYPOINT) {
            station.set_home(fields).map_err(at_row)?;
        } else {
            station.push(Some(number), fields, spot)?;
        }
    }
    Ok(())
}

/// The lines that are not blank, without their comments.
pub(super) fn rows(source: &SourceText) -> impl Iterator<Item = (Spot, &str)> {
    let rows =
        source.lines().map(|(at, line)| (at, line.split('#').next().unwrap_or_default().trim()));
    rows.filter(|(_, row)| !row.is_empty()).map(|(at, row)| (Spot::Row(at), row))
}

/// White space parts the fields and nobody groups thousands here, so a comma is a decimal mark.
pub(super) fn number(word: &str, what: &str) -> Result<f64, Flaw> {
    let parsed = word.parse().or_else(|_| word.replace(',', ".").parse::<f64>());
    parsed.ok().filter(|number| !number.is_infinite()).ok_or_else(|| {
        let cause = format!("the {what}, {}, is not a finite number", quoted(word));
        Flaw::new(cause, "write a plain number")
    })
}

/// A row's sequence number and item.
fn parse(row: &str) -> Result<(u64, Fields), Flaw> {
    let words: ArrayVec<_, 13> = row.split_whitespace().take(13).collect();
    if words.len() != FIELDS.len() {
        let cause =
            format!("this row has {}, not 12", count(row.split_whitespace().count(), "field"));
        let remedy = "separate twelve numbers with tabs or spaces, or start a comment with #";
        return Err(Flaw::new(cause, remedy));
    }
    let mut numbers = [0.0; 12];
    for ((field, word), what) in numbers.iter_mut().zip(words).zip(FIELDS) {
        *field = number(word, what)?;
    }
    let [number, _, frame, command, params @ .., _] = numbers;
    let fields = Fields::new(command, frame, params)?;
    if fields.command == WAYPOINT && (params[4].is_nan() || params[5].is_nan()) {
        return Err(Flaw::new("the waypoint's position is NaN", "give its latitude and longitude"));
    }
    Ok((whole("the sequence number", number)?, fields))
}

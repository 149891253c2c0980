//! Fences as rows of latitude and longitude: Mission Planner's `.fen` and `.poly`, and MAVProxy's.

use super::item::{Command, Item, place};
use super::station::Station;
use super::wpl::{number, rows};
use crate::input::{Flaw, Problem, count};
use crate::mission::check::check_count;
use crate::mission::{LatLon, limits};
use crate::world::Keep;

pub(super) fn read(station: &mut Station) -> Result<(), Problem> {
    let (source, mut places) = (station.source, Vec::new());
    for (spot, row) in rows(source) {
        let room = check_count("zone corner", places.len() + 1, limits::CORNERS);
        places.push((
            spot,
            room.and_then(|()| parse(row)).map_err(|flaw| spot.problem(source, flaw))?,
        ));
    }
    // A fence starts with its return point, so its ring closes on the second row. Where the ring is
    // left open, only the file's ending can tell.
    let closes_on = |row: usize| places.get(row).map(|it| it.1) == places.last().map(|it| it.1);
    let is_named_a_fence = source.name().to_ascii_lowercase().ends_with(".fen");
    let returns =
        usize::from(places.len() > 3 && (closes_on(1) || (is_named_a_fence && !closes_on(0))));
    station.leave_out("fence return point", returns);
    let corners = &places[returns..];
    station.items.extend(corners.iter().map(|&(spot, place)| {
        let command = Command::Corner { keep: Keep::In, group: 0, of: corners.len(), place };
        Item { number: None, command, spot }
    }));
    Ok(())
}

fn parse(row: &str) -> Result<LatLon, Flaw> {
    match row.split_whitespace().collect::<Vec<_>>()[..] {
        [latitude, longitude] => {
            place(number(latitude, "latitude")?, number(longitude, "longitude")?)
        }
        ref words => Err(Flaw::new(
            format!("this row has {}, not 2", count(words.len(), "field")),
            "give a latitude and a longitude, or start a comment with #",
        )),
    }
}

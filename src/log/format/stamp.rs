//! An event's line, in any format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::mirror::{Restore, Store, is_default};
use super::ranges::is_possible;
use super::{parts, v1, v2};
use crate::log::line::parse;
use crate::session::{Event, Stamped};

/// The version of the format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Line<E> {
    time_s: f64,
    wall_s: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    aircraft: usize,
    event: E,
}

/// Reads an event's line in a format, unless it is blank.
pub fn read_event(format: u32, line: &[u8]) -> Result<Option<Stamped>, String> {
    fn read<E: DeserializeOwned + Restore<Event>>(line: &[u8]) -> Result<Option<Stamped>, String> {
        let Some(Line::<E> { time_s, wall_s, aircraft, event }) = parse(line)? else {
            return Ok(None);
        };
        let stamped = Stamped { time_s, wall_s, aircraft, event: event.restore() };
        is_possible(&stamped)
            .then_some(Some(stamped))
            .ok_or_else(|| "a number in it is out of range".into())
    }
    if format == 1 { read::<v1::Event>(line) } else { read::<v2::Event>(line) }
}

/// An event as it is written.
pub fn stored_event(
    Stamped { time_s, wall_s, aircraft, event }: &Stamped,
) -> impl Serialize + use<> {
    Line { time_s: *time_s, wall_s: *wall_s, aircraft: *aircraft, event: v2::Event::store(event) }
}

/// A reply as logs store it, for the records that hold replies too.
pub mod stored_reply {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Restore, Store, parts};
    use crate::session::Reply;

    pub fn serialize<S: Serializer>(reply: &Reply, serializer: S) -> Result<S::Ok, S::Error> {
        parts::Reply::store(reply).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Reply, D::Error> {
        parts::Reply::deserialize(deserializer).map(Restore::restore)
    }
}

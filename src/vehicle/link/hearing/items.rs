//! A vehicle's route and fence, as the numbered items in which MAVLink carries them.

// `MISSION_ITEM` is deprecated, but older stations' logs are full of it.
#![allow(deprecated)]

use mavlink::MessageData;
use mavlink::dialects::ardupilotmega::{
    MISSION_COUNT_DATA, MISSION_ITEM_DATA, MISSION_ITEM_INT_DATA, MavMissionType,
};

use super::frame::Frame;
use crate::mission::LatLon;

/// Where both kinds of item have their command and their frame of reference.
const COMMAND_AT: usize = 30;
const FRAME_AT: usize = 34;
const WAYPOINT: u16 = 16;
const KEEP_IN_CIRCLE: u16 = 5003;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ListKind {
    Route,
    Fence,
}

impl ListKind {
    pub const BOTH: [Self; 2] = [Self::Route, Self::Fence];

    pub fn mission_type(self) -> MavMissionType {
        match self {
            Self::Route => MavMissionType::MAV_MISSION_TYPE_MISSION,
            Self::Fence => MavMissionType::MAV_MISSION_TYPE_FENCE,
        }
    }
}

/// One item, with the fields of a row in a `QGC WPL` file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    number: u16,
    frame: u8,
    command: u16,
    /// The last three are a latitude, a longitude and an altitude.
    params: [f64; 7],
}

impl Item {
    pub fn waypoint(number: u16, place: LatLon) -> Self {
        let params = [0.0, 0.0, 0.0, 0.0, place.latitude(), place.longitude(), 0.0];
        Self { number, frame: 0, command: WAYPOINT, params }
    }

    pub fn keep_in(centre: LatLon, radius_m: f64) -> Self {
        let mut item = Self { command: KEEP_IN_CIRCLE, ..Self::waypoint(0, centre) };
        item.params[0] = radius_m;
        item
    }

    /// None where it has 0, 0, which stands for wherever the vehicle is.
    pub fn place(&self) -> Option<LatLon> {
        let [.., latitude, longitude, _] = self.params;
        LatLon::new(latitude, longitude).ok().filter(|place| *place != LatLon::default())
    }

    pub fn row(&self) -> String {
        let Self { number, frame, command, params } = self;
        format!("{number} 0 {frame} {command} {} 1\n", params.map(|it| it.to_string()).join(" "))
    }

    /// The item in a frame, with its list and the system that it is sent to.
    fn read(frame: &Frame) -> Option<(Self, MavMissionType, u8)> {
        // The crate refuses a command or a frame that it does not know, and a route may hold any.
        let mut payload = [0; MISSION_ITEM_INT_DATA::ENCODED_LEN];
        payload.iter_mut().zip(frame.payload).for_each(|(own, given)| *own = *given);
        let command = u16::from_le_bytes([payload[COMMAND_AT], payload[COMMAND_AT + 1]]);
        let reference = std::mem::take(&mut payload[FRAME_AT]);
        payload[COMMAND_AT..][..2].copy_from_slice(&WAYPOINT.to_le_bytes());
        let known = Frame { payload: &payload, ..*frame };
        macro_rules! read {
            ($kind:ty, $to_a_degree:expr) => {
                // Above 1, `current` marks a place to fly to at once, which is in no list.
                known.read::<$kind>().filter(|it| it.current <= 1).map(|it| {
                    let [a, b, c, d, z] =
                        [it.param1, it.param2, it.param3, it.param4, it.z].map(f64::from);
                    let [x, y] = [it.x, it.y].map(|it| f64::from(it) / $to_a_degree);
                    let params = [a, b, c, d, x, y, z];
                    let item = Self { number: it.seq, frame: reference, command, params };
                    (item, it.mission_type, it.target_system)
                })
            };
        }
        read!(MISSION_ITEM_INT_DATA, 1e7).or_else(|| read!(MISSION_ITEM_DATA, 1.0))
    }
}

/// A route or a fence, as far as it has been heard.
#[derive(Clone, Debug)]
pub struct List {
    pub kind: ListKind,
    /// One for each item, once they have been counted.
    slots: Option<Vec<Option<Item>>>,
    lacking: usize,
}

impl List {
    pub fn new(kind: ListKind) -> Self {
        Self { kind, slots: None, lacking: 0 }
    }

    /// Takes in a count, which begins the list again, or an item, from or to a vehicle's system. Says
    /// whether that was news.
    pub fn take(&mut self, frame: &Frame, system: u8) -> bool {
        let own = self.kind.mission_type();
        let is_ours = |list, to: u8| list == own && (frame.sender.0 == system || to == system);
        match frame.id {
            MISSION_COUNT_DATA::ID => {
                let count = frame.read::<MISSION_COUNT_DATA>();
                let count = count.filter(|it| is_ours(it.mission_type, it.target_system));
                let Some(count) = count.map(|it| usize::from(it.count)) else { return false };
                // A station that hears no answer asks again, and may be answered twice.
                if self.progress().is_some_and(|(have, all)| all == count && have < all) {
                    return false;
                }
                (self.slots, self.lacking) = (Some(vec![None; count]), count);
                true
            }
            MISSION_ITEM_INT_DATA::ID | MISSION_ITEM_DATA::ID => {
                let item = Item::read(frame).filter(|&(_, list, to)| is_ours(list, to));
                let Some(((item, ..), slots)) = item.zip(self.slots.as_mut()) else { return false };
                let Some(slot @ None) = slots.get_mut(usize::from(item.number)) else {
                    return false;
                };
                (*slot, self.lacking) = (Some(item), self.lacking - 1);
                true
            }
            _ => false,
        }
    }

    /// How many items have come, and how many there are.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.slots.as_ref().map(|slots| (slots.len() - self.lacking, slots.len()))
    }

    pub fn first_lacking(&self) -> Option<u16> {
        self.slots.as_ref()?.iter().position(Option::is_none)?.try_into().ok()
    }

    pub fn whole(&self) -> Option<Vec<Item>> {
        self.slots.as_ref().filter(|_| self.lacking == 0)?.iter().copied().collect()
    }
}

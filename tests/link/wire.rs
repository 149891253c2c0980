//! Messages as bytes, and places near one home, for every vehicle and log of the tests.

use mavlink::dialects::ardupilotmega::*;
use mavlink::{MavHeader, MavlinkVersion, write_versioned_msg};
use wilco::mission::LatLon;
use wilco::world::Point;

pub const VEHICLE: (u8, u8) = (1, 1);
pub const ROUTE: MavMissionType = MavMissionType::MAV_MISSION_TYPE_MISSION;
pub const FENCE: MavMissionType = MavMissionType::MAV_MISSION_TYPE_FENCE;
pub const AUTO: u32 = 10;
pub const RTL: u32 = 11;
pub const LOITER: u32 = 12;
pub const GUIDED: u32 = 15;

pub fn home() -> LatLon {
    LatLon::new(51.45, -2.6).unwrap()
}

/// MAVLink's latitude and longitude for metres east and north of a place.
pub fn degrees(from: LatLon, metres: Point) -> (i32, i32) {
    let place = from.to_earth(metres / 1000.0);
    ((place.latitude() * 1e7).round() as i32, (place.longitude() * 1e7).round() as i32)
}

pub fn frame(
    version: MavlinkVersion,
    (system, component_id): (u8, u8),
    message: &MavMessage,
) -> Vec<u8> {
    let (mut bytes, header) =
        (Vec::new(), MavHeader { system_id: system.into(), component_id, sequence: 0 });
    write_versioned_msg(&mut bytes, version, header, message).unwrap();
    bytes
}

pub fn heartbeat(mavtype: MavType, autopilot: MavAutopilot, custom_mode: u32) -> MavMessage {
    let base_mode =
        MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED | MavModeFlag::MAV_MODE_FLAG_CUSTOM_MODE_ENABLED;
    MavMessage::HEARTBEAT(HEARTBEAT_DATA {
        custom_mode,
        mavtype,
        autopilot,
        base_mode,
        ..Default::default()
    })
}

pub fn plane_in(mode: u32) -> MavMessage {
    heartbeat(MavType::MAV_TYPE_FIXED_WING, MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA, mode)
}

pub fn station_beat() -> MavMessage {
    heartbeat(MavType::MAV_TYPE_GCS, MavAutopilot::MAV_AUTOPILOT_INVALID, 0)
}

/// 100 m above a home at sea level.
pub fn position(time_s: f64, (lat, lon): (i32, i32), velocity: Point) -> MavMessage {
    MavMessage::GLOBAL_POSITION_INT(GLOBAL_POSITION_INT_DATA {
        time_boot_ms: (time_s * 1000.0).round() as u32,
        lat,
        lon,
        alt: 100_000,
        relative_alt: 100_000,
        vx: (velocity.y * 100.0).round() as i16,
        vy: (velocity.x * 100.0).round() as i16,
        ..Default::default()
    })
}

pub fn text(words: &str) -> MavMessage {
    let severity = MavSeverity::MAV_SEVERITY_WARNING;
    MavMessage::STATUSTEXT(STATUSTEXT_DATA { severity, text: words.into(), ..Default::default() })
}

/// An aircraft that flies west at 10 m/s.
pub fn traffic(callsign: &str, metres: Point, altitude_m: i32) -> MavMessage {
    let (lat, lon) = degrees(home(), metres);
    MavMessage::ADSB_VEHICLE(ADSB_VEHICLE_DATA {
        ICAO_address: altitude_m as u32,
        lat,
        lon,
        altitude: altitude_m * 1000,
        heading: 27_000,
        hor_velocity: 1000,
        flags: AdsbFlags::from_bits_retain(31),
        callsign: callsign.into(),
        ..Default::default()
    })
}

fn item(
    command: MavCmd,
    mission_type: MavMissionType,
    (x, y): (i32, i32),
    param1: f32,
) -> MISSION_ITEM_INT_DATA {
    let frame = MavFrame::MAV_FRAME_GLOBAL;
    MISSION_ITEM_INT_DATA {
        command,
        mission_type,
        x,
        y,
        param1,
        frame,
        autocontinue: 1,
        ..Default::default()
    }
}

/// Home, and then waypoints so many metres from it.
pub fn route(from: LatLon, waypoints: &[Point]) -> Vec<MISSION_ITEM_INT_DATA> {
    let places = [Point::ZERO].into_iter().chain(waypoints.iter().copied());
    numbered(places.map(|it| item(MavCmd::MAV_CMD_NAV_WAYPOINT, ROUTE, degrees(from, it), 0.0)))
}

/// Keep-out circles, each with its radius, and polygons.
pub fn fence(
    from: LatLon,
    circles: &[(Point, f32)],
    polygons: &[Vec<Point>],
) -> Vec<MISSION_ITEM_INT_DATA> {
    let circle = MavCmd::MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION;
    let corner = MavCmd::MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION;
    let circles = circles
        .iter()
        .map(|&(centre, radius_m)| item(circle, FENCE, degrees(from, centre), radius_m));
    let corners = polygons.iter().flat_map(|all| {
        all.iter().map(move |&it| item(corner, FENCE, degrees(from, it), all.len() as f32))
    });
    numbered(circles.chain(corners))
}

fn numbered(items: impl Iterator<Item = MISSION_ITEM_INT_DATA>) -> Vec<MISSION_ITEM_INT_DATA> {
    items.zip(0..).map(|(item, seq)| MISSION_ITEM_INT_DATA { seq, ..item }).collect()
}

pub fn count(mission_type: MavMissionType, count: usize, target_system: u8) -> MavMessage {
    let count = count as u16;
    MavMessage::MISSION_COUNT(MISSION_COUNT_DATA {
        count,
        mission_type,
        target_system,
        ..Default::default()
    })
}

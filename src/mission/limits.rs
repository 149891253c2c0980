//! The largest mission that Wilco takes, and the range of each number in it.

use std::ops::RangeInclusive;

use crate::input::MIB;

/// The size of a mission file, a ground-station file, an airspace file or a list of threats.
pub const FILE_BYTES: u64 = 32 * MIB;
/// Waypoints in a route, with its jumps unrolled.
pub const WAYPOINTS: usize = 100_000;
/// Threats at the start.
pub const THREATS: usize = 100_000;
/// Keep-out and keep-in zones.
pub const ZONES: usize = 10_000;
/// Corners, over all zones.
pub const CORNERS: usize = 500_000;
/// Holes in one polygon of an airspace file.
pub const HOLES: usize = 1_000;
/// Aircraft in a fleet, and flights of traffic.
pub const AIRCRAFT: usize = 500;
/// Scripted actions.
pub const CUES: usize = 10_000;
/// The route's straight length in steps, which bounds how long any flight can last.
pub const ROUTE_STEPS: usize = 1_000_000;
/// Items of any kind in a ground-station file.
pub const ITEMS: usize = 500_000;
/// Characters in a name.
pub const NAME_CHARS: usize = 200;

/// Kilometres east or north of the origin.
pub const COORDINATE_KM: RangeInclusive<f64> = -1e7..=1e7;
/// The height of the origin above the sea.
pub const ELEVATION_M: RangeInclusive<f64> = -1e4..=1e5;
/// Any radius: from a millimetre.
pub const RADIUS_KM: RangeInclusive<f64> = 1e-6..=1e5;
/// The same, in metres.
pub const RADIUS_M: RangeInclusive<f64> = 1e-3..=1e8;
/// The radius of a circle or an arc in an airspace file.
pub const AIRSPACE_RADIUS_M: RangeInclusive<f64> = 1e-3..=5e6;
/// The flight's height above the ground.
pub const HEIGHT_M: RangeInclusive<f64> = 0.0..=1e5;
/// Airspeed.
pub const SPEED_MPS: RangeInclusive<f64> = 0.01..=1e5;
/// The time between turn points.
pub const STEP_S: RangeInclusive<f64> = 0.01..=86_400.0;
/// The hardest turn in one step.
pub const MAX_TURN_DEG: RangeInclusive<f64> = 0.1..=180.0;
/// The steepest bank in a turn.
pub const BANK_DEG: RangeInclusive<f64> = 1.0..=85.0;
/// A threat's risk.
pub const RISK: RangeInclusive<f64> = 0.0..=1e6;
/// The response window, in wall-clock seconds.
pub const WINDOW_S: RangeInclusive<f64> = 0.1..=3600.0;
/// A moment of mission time.
pub const TIME_S: RangeInclusive<f64> = 0.0..=1e9;
/// How long something lasts, in mission time.
pub const DURATION_S: RangeInclusive<f64> = 0.001..=1e9;

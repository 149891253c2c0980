//! What kind of vehicle a heartbeat comes from, and the names of its modes.

use mavlink::dialects::ardupilotmega::{HEARTBEAT_DATA, MavAutopilot, MavModeFlag, MavType};

use crate::mission::VehicleKind;

/// ArduPilot's own words, by number. The dialect has them only as the names of constants.
const PLANE_MODES: &str = "MANUAL CIRCLE STABILIZE TRAINING ACRO FBWA FBWB CRUISE AUTOTUNE - AUTO \
    RTL LOITER TAKEOFF AVOID_ADSB GUIDED INITIALISING QSTABILIZE QHOVER QLOITER QLAND QRTL QAUTOTUNE \
    QACRO THERMAL LOITER_ALT_QLAND AUTOLAND";
const COPTER_MODES: &str = "STABILIZE ACRO ALT_HOLD AUTO GUIDED LOITER RTL CIRCLE - LAND - DRIFT - \
    SPORT FLIP AUTOTUNE POSHOLD BRAKE THROW AVOID_ADSB GUIDED_NOGPS SMART_RTL FLOWHOLD FOLLOW ZIGZAG \
    SYSTEMID AUTOROTATE AUTO_RTL TURTLE";
/// PX4 has its main mode in the third byte and, in AUTO, another in the fourth.
const PX4_MODES: &str = "- MANUAL ALTCTL POSCTL AUTO ACRO OFFBOARD STABILIZED";
const PX4_AUTO_MODES: &str = "- READY TAKEOFF LOITER MISSION RTL LAND";

/// What a vehicle's heartbeat says of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Identity {
    autopilot: MavAutopilot,
    pub kind: Option<VehicleKind>,
    pub mode: u32,
    pub is_armed: bool,
}

impl Identity {
    /// None for a station, a camera or anything else that flies nothing.
    pub fn of(beat: &HEARTBEAT_DATA) -> Option<Self> {
        let is_vehicle = beat.autopilot != MavAutopilot::MAV_AUTOPILOT_INVALID
            && beat.mavtype != MavType::MAV_TYPE_GCS
            && beat.mavtype != MavType::MAV_TYPE_ANTENNA_TRACKER;
        is_vehicle.then(|| Self {
            autopilot: beat.autopilot,
            kind: VehicleKind::of_type(f64::from(beat.mavtype as u8)),
            mode: beat.custom_mode,
            is_armed: beat.base_mode.contains(MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED),
        })
    }

    /// ArduPilot has its home as item 0 of a route. Others have a waypoint there.
    pub fn is_ardupilot(&self) -> bool {
        self.autopilot == MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA
    }

    pub fn is_arduplane(&self) -> bool {
        self.is_ardupilot() && matches!(self.kind, Some(VehicleKind::FixedWing | VehicleKind::Vtol))
    }

    fn is_arducopter(&self) -> bool {
        self.is_ardupilot() && self.kind == Some(VehicleKind::Multirotor)
    }

    fn is_px4(&self) -> bool {
        self.autopilot == MavAutopilot::MAV_AUTOPILOT_PX4
    }

    pub fn name(&self) -> &'static str {
        match () {
            _ if self.is_arduplane() => "ArduPlane",
            _ if self.is_arducopter() => "ArduCopter",
            _ if self.is_ardupilot() => "ArduPilot",
            _ if self.is_px4() => "PX4",
            _ => "MAVLink vehicle",
        }
    }

    pub fn mode_name(&self) -> String {
        let (names, number) = match self.mode.to_le_bytes() {
            _ if self.is_arduplane() => (PLANE_MODES, self.mode),
            _ if self.is_arducopter() => (COPTER_MODES, self.mode),
            [.., 4, auto] if self.is_px4() => (PX4_AUTO_MODES, auto.into()),
            [.., main, _] if self.is_px4() => (PX4_MODES, main.into()),
            _ => ("", 0),
        };
        let name = names.split_whitespace().nth(number as usize).filter(|&name| name != "-");
        name.map_or_else(|| format!("mode {}", self.mode), Into::into)
    }
}

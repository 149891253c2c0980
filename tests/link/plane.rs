//! A plane that answers as ArduPlane does, traps included.

use std::collections::BTreeMap;

use mavlink::dialects::ardupilotmega::MavMessage as M;
use mavlink::dialects::ardupilotmega::*;
use wilco::world::{Heading, Point, Turn, Wind};

use crate::wire::{self, AUTO, GUIDED, ROUTE, RTL};

pub const TICK_S: f64 = 0.2;
pub const TARGET: Point = Point::new(0.0, 1700.0);
pub const KEEP_OUT: (Point, f32) = (Point::new(30.0, 1050.0), 150.0);
const AIRSPEED_MPS: f64 = 22.0;
const ROLLING_S: f64 = 0.4;

pub struct Plane {
    pub autopilot: MavAutopilot,
    pub is_simulated: bool,
    pub parameters: BTreeMap<&'static str, f32>,
    pub route: Vec<MISSION_ITEM_INT_DATA>,
    pub fence: Vec<MISSION_ITEM_INT_DATA>,
    /// It denies so many more courses.
    pub denials: usize,
    pub refuses_guided: bool,
    /// Whether there is an aircraft at its height to the north-east, and one far above.
    pub has_traffic: bool,
    pub mode: u32,
    /// Until this is set, it circles where it starts.
    pub flies_on: bool,

    pub ticks: u32,
    /// In metres from home.
    pub position: Point,
    pub course: Heading,
    bank_deg: f64,
    /// A course, and the most sideways acceleration.
    pub held: Option<(Heading, f64)>,
    beaten_tick: Option<u32>,
    /// Every message that has reached it, and every mode that it has been set to.
    pub received: Vec<M>,
    pub modes: Vec<u32>,
    pub closest_m: f64,
}

impl Default for Plane {
    fn default() -> Self {
        let parameters = [
            ("SYSID_MYGCS", 255.0),
            ("FS_GCS_ENABL", 1.0),
            ("FS_LONG_ACTN", 1.0),
            ("Q_ENABLE", 0.0),
            ("AIRSPEED_CRUISE", AIRSPEED_MPS as f32),
            ("ROLL_LIMIT_DEG", 45.0),
            ("FENCE_ENABLE", 1.0),
            ("FENCE_TYPE", 4.0),
            ("FENCE_RADIUS", 300.0),
        ];
        Self {
            autopilot: MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA,
            is_simulated: true,
            parameters: parameters.into(),
            route: wire::route(wire::home(), &[TARGET]),
            fence: wire::fence(wire::home(), &[KEEP_OUT], &[]),
            denials: 0,
            refuses_guided: false,
            has_traffic: false,
            mode: AUTO,
            flies_on: false,
            ticks: 0,
            position: Point::ZERO,
            course: Heading::default(),
            bank_deg: 0.0,
            held: None,
            beaten_tick: None,
            received: Vec::new(),
            modes: Vec::new(),
            closest_m: f64::MAX,
        }
    }
}

impl Plane {
    pub fn commands(&self) -> usize {
        self.received
            .iter()
            .filter(|it| matches!(it, M::COMMAND_INT(_) | M::COMMAND_LONG(_)))
            .count()
    }

    pub fn set_mode(&mut self, mode: u32) {
        (self.mode, self.held) = (mode, None);
        self.modes.push(mode);
    }

    fn beat(&self) -> M {
        wire::heartbeat(MavType::MAV_TYPE_FIXED_WING, self.autopilot, self.mode)
    }

    /// Flies for a tick, and gives its telemetry.
    pub fn tick(&mut self) -> Vec<M> {
        self.ticks += 1;
        let is_safe = self.parameters["FS_GCS_ENABL"] * self.parameters["FS_LONG_ACTN"] == 1.0;
        let is_silent =
            self.beaten_tick.is_some_and(|it| f64::from(self.ticks - it) * TICK_S > 5.0);
        if is_safe && is_silent && self.mode == GUIDED {
            self.set_mode(RTL);
        }
        let wind = Wind { from: Heading::from_degrees(270.0), speed_mps: 8.0 };
        let bound = (self.mode == AUTO && self.flies_on)
            .then(|| (Heading::of(TARGET - self.position), 7.0));
        let speed_mps = wind.ground_speed_mps(self.course.direction(), AIRSPEED_MPS);
        let wanted_deg = match self.held.or(bound) {
            Some((course, most_mps2)) => {
                let most_deg = (most_mps2 / 9.81).atan().to_degrees().min(45.0);
                (50.0 * (course - self.course).radians()).clamp(-most_deg, most_deg)
            }
            None => (speed_mps.powi(2) / (100.0 * 9.81)).atan().to_degrees(),
        };
        self.bank_deg += (wanted_deg - self.bank_deg) * TICK_S / ROLLING_S;
        let turn = Turn::from_radians(9.81 * self.bank_deg.to_radians().tan() / speed_mps * TICK_S);
        self.position += (self.course + turn * 0.5).direction() * speed_mps * TICK_S;
        self.course = self.course + turn;
        self.closest_m =
            self.closest_m.min(self.position.distance(KEEP_OUT.0) - f64::from(KEEP_OUT.1));

        let (time_s, velocity) =
            (f64::from(self.ticks) * TICK_S, self.course.direction() * speed_mps);
        let mut sent =
            vec![wire::position(time_s, wire::degrees(wire::home(), self.position), velocity)];
        if self.ticks.is_multiple_of(5) {
            // A west wind's direction is negative.
            sent.extend([
                self.beat(),
                M::WIND(WIND_DATA { direction: -90.0, speed: 8.0, speed_z: 0.0 }),
            ]);
            sent.extend(self.is_simulated.then(|| M::SIMSTATE(Default::default())));
            let place = Point::new(4000.0 - 10.0 * time_s, 2500.0);
            let traffic = [wire::traffic("LOW", place, 120), wire::traffic("HIGH", place, 3000)];
            sent.extend(traffic.into_iter().filter(|_| self.has_traffic));
        }
        sent
    }

    /// Its answers to a message from a system.
    pub fn answer(&mut self, system: u32, message: M) -> Vec<M> {
        self.received.push(message.clone());
        let ack = |command, result| {
            M::COMMAND_ACK(COMMAND_ACK_DATA { command, result, ..Default::default() })
        };
        let list = |kind| if kind == ROUTE { &self.route } else { &self.fence };
        match message {
            M::HEARTBEAT(_) if system as f32 == self.parameters["SYSID_MYGCS"] => {
                self.beaten_tick = Some(self.ticks);
                Vec::new()
            }
            M::PARAM_REQUEST_READ(asked) => {
                let value = self.parameters.get(asked.param_id.to_str().unwrap());
                Vec::from_iter(value.map(|&param_value| {
                    M::PARAM_VALUE(PARAM_VALUE_DATA {
                        param_value,
                        param_id: asked.param_id,
                        ..Default::default()
                    })
                }))
            }
            M::MISSION_REQUEST_LIST(it) => {
                vec![wire::count(it.mission_type, list(it.mission_type).len(), 255)]
            }
            M::MISSION_REQUEST_INT(it) => {
                vec![M::MISSION_ITEM_INT(list(it.mission_type)[usize::from(it.seq)].clone())]
            }
            M::COMMAND_LONG(it) if it.command == MavCmd::MAV_CMD_DO_SET_MODE => {
                if self.refuses_guided && it.param2 as u32 == GUIDED {
                    return vec![ack(it.command, MavResult::MAV_RESULT_FAILED)];
                }
                if self.mode != it.param2 as u32 {
                    self.set_mode(it.param2 as u32);
                }
                vec![ack(it.command, MavResult::MAV_RESULT_ACCEPTED), self.beat()]
            }
            M::COMMAND_LONG(it) => vec![ack(it.command, MavResult::MAV_RESULT_ACCEPTED)],
            M::COMMAND_INT(it) => {
                assert_eq!((it.command, it.param1), (MavCmd::MAV_CMD_GUIDED_CHANGE_HEADING, 0.0));
                assert!((0.0..360.0).contains(&it.param2) && it.param3 > 0.0, "{it:?}");
                let result = if self.mode != GUIDED {
                    MavResult::MAV_RESULT_FAILED
                } else if self.denials > 0 {
                    self.denials -= 1;
                    MavResult::MAV_RESULT_DENIED
                } else {
                    self.held = Some((Heading::from_degrees(it.param2.into()), it.param3.into()));
                    MavResult::MAV_RESULT_ACCEPTED
                };
                vec![ack(it.command, result)]
            }
            _ => Vec::new(),
        }
    }
}

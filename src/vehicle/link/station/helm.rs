//! Taking control, steering, and giving it back. Every command that Wilco sends is sent from here.

use mavlink::MessageData;
use mavlink::dialects::ardupilotmega::{
    COMMAND_ACK_DATA, COMMAND_INT_DATA, COMMAND_LONG_DATA, GLOBAL_POSITION_INT_DATA,
    HEARTBEAT_DATA, MavAutopilot, MavCmd, MavFrame, MavModeFlag, MavResult, MavState, MavType,
    PlaneMode,
};

use super::outbox::{Outbox, Tries};
use super::steering::{Course, Path};
use crate::vehicle::link::hearing::{Fix, Identity};
use crate::vehicle::notice::{Asked, Hindrance, Notice};
use crate::vehicle::remote::Control;

const GUIDED: u32 = PlaneMode::PLANE_MODE_GUIDED as u32;
const LOITER: u32 = PlaneMode::PLANE_MODE_LOITER as u32;
const POSITION_INTERVAL_US: f32 = 200_000.0;
/// Heartbeats go out this often by whichever clock is the faster. The failsafe may wait only a second.
const BEAT_S: f64 = 0.5;
/// Courses go unaccepted, or a leg is overdue, for so long on the vehicle's clock and on the wall's
/// before control is given back.
const PATIENCE: Clocks = Clocks { vehicle_s: 4.0, wall_s: 1.5 };

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clocks {
    pub vehicle_s: f64,
    pub wall_s: f64,
}

impl Clocks {
    fn is_long_after(self, then: Self) -> bool {
        self.vehicle_s - then.vehicle_s > PATIENCE.vehicle_s
            && self.wall_s - then.wall_s > PATIENCE.wall_s
    }
}

/// A change of mode that has been asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Change {
    from: u32,
    to: u32,
    tries: Tries,
    is_accepted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Watching,
    Changing(Change),
    Held,
    /// The telemetry stopped while it was held. Wilco keeps silent, so that the failsafe can act.
    Interrupted,
}

/// A simulated ArduPlane whose telemetry is fresh. Nothing is sent without one.
pub struct Simulated {
    pub identity: Identity,
    pub fix: Fix,
    pub hindrance: Option<Hindrance>,
    pub now: Clocks,
}

#[derive(Debug, Default)]
pub struct Helm {
    /// What the operator has yet to be told.
    pub notices: Vec<Notice>,
    state: State,
    path: Option<Path>,
    /// When the last heartbeat went, if they are being sent. They hold the vehicle's failsafe off,
    /// so none goes until control is taken. They then go on, or it would not stay in LOITER.
    beat: Option<Clocks>,
    /// The request for positions, until it is answered.
    positions: Option<Tries>,
    /// The time of the position that was last steered from.
    steered_s: f64,
    /// Since when no course has been accepted, and no leg has come though one is due.
    unaccepted: Option<Clocks>,
    overdue: Option<Clocks>,
    has_refused: bool,
}

impl Helm {
    pub fn control(&self) -> Control {
        match self.state {
            State::Held => Control::Held,
            State::Changing(Change { to: GUIDED, .. }) | State::Interrupted => Control::Taking,
            State::Changing(_) | State::Watching => Control::Watching,
        }
    }

    pub fn is_giving_back(&self) -> bool {
        matches!(self.state, State::Changing(Change { to: LOITER, .. }))
    }

    /// From a mode.
    pub fn take(&mut self, from: u32) {
        if self.state == State::Watching {
            self.beat.get_or_insert_default();
            self.change(from, GUIDED);
        }
    }

    /// A mode that someone else has chosen is left as it is.
    pub fn give_back(&mut self) {
        match self.state {
            State::Held => self.change(GUIDED, LOITER),
            State::Changing(Change { from, to: GUIDED, .. }) => self.change(from, LOITER),
            State::Interrupted => self.abandon(Notice::NotGivenBack),
            State::Changing(_) | State::Watching => {}
        }
    }

    fn change(&mut self, from: u32, to: u32) {
        self.state =
            State::Changing(Change { from, to, tries: Tries::default(), is_accepted: false });
    }

    /// Leaves the vehicle to its failsafe.
    fn abandon(&mut self, why: Notice) {
        (self.state, self.beat) = (State::Watching, None);
        self.notices.push(why);
    }

    /// What answered after a silence is no vehicle to command, not even to give it back.
    pub fn disown(&mut self, why: Hindrance) {
        if self.state == State::Interrupted {
            self.abandon(Notice::NotTaken(why));
        }
    }

    pub fn follow(&mut self, path: Path) {
        self.path = Some(path);
    }

    pub fn acknowledge(&mut self, ack: &COMMAND_ACK_DATA) {
        let refusal = match ack.result {
            MavResult::MAV_RESULT_IN_PROGRESS => return,
            MavResult::MAV_RESULT_ACCEPTED => None,
            other => Some(
                format!("{other:?}").replace("MAV_RESULT_", "").replace('_', " ").to_lowercase(),
            ),
        };
        match (ack.command, &mut self.state, refusal) {
            (MavCmd::MAV_CMD_DO_SET_MODE, State::Changing(change), None) => {
                change.is_accepted = true
            }
            (
                MavCmd::MAV_CMD_DO_SET_MODE,
                State::Changing(Change { to: GUIDED, .. }),
                Some(why),
            ) => {
                self.state = State::Watching;
                self.notices.push(Notice::Refused(Asked::Guided, why));
            }
            (MavCmd::MAV_CMD_DO_SET_MODE, State::Changing(_), Some(why)) => {
                self.abandon(Notice::Refused(Asked::Loiter, why))
            }
            (MavCmd::MAV_CMD_GUIDED_CHANGE_HEADING, State::Held, None) => {
                (self.unaccepted, self.has_refused) = (None, false)
            }
            (MavCmd::MAV_CMD_GUIDED_CHANGE_HEADING, State::Held, Some(why))
                if !self.has_refused =>
            {
                self.has_refused = true;
                self.notices.push(Notice::Refused(Asked::Course, why));
            }
            (MavCmd::MAV_CMD_SET_MESSAGE_INTERVAL, _, why) => {
                let why = self.positions.take().and(why);
                self.notices.extend(why.map(|why| Notice::Refused(Asked::Positions, why)));
            }
            _ => {}
        }
    }

    /// Does what is due, given the vehicle if it may be commanded.
    pub fn tick(&mut self, vehicle: Option<&Simulated>, outbox: &mut Outbox) {
        let Some(vehicle) = vehicle else {
            return match self.state {
                State::Held => self.state = State::Interrupted,
                State::Changing(change) => self.abandon(Notice::Unanswered(change.asked())),
                State::Watching | State::Interrupted => {}
            };
        };
        let (mode, now) = (vehicle.identity.mode, vehicle.now);
        let is_due = |last: &&mut Clocks| {
            (now.vehicle_s - last.vehicle_s).max(now.wall_s - last.wall_s) >= BEAT_S
                || **last == Clocks::default()
        };
        if let Some(last) = self.beat.as_mut().filter(is_due) {
            *last = now;
            outbox.send(&heartbeat());
        }
        match self.state {
            State::Watching => {}
            State::Changing(change) => self.go_on_changing(change, vehicle, outbox),
            State::Held | State::Interrupted if mode != GUIDED => self.oust(vehicle),
            State::Interrupted => self.hold(now),
            State::Held => match self.reason_to_stop(vehicle) {
                Some(why) => {
                    self.notices.push(Notice::GivingBack(why));
                    self.give_back();
                }
                None => self.steer(vehicle, outbox),
            },
        }
    }

    fn oust(&mut self, vehicle: &Simulated) {
        self.state = State::Watching;
        self.notices.push(Notice::Ousted(vehicle.identity.mode_name()));
    }

    /// Only a heartbeat shows that a mode has changed.
    fn go_on_changing(&mut self, mut change: Change, vehicle: &Simulated, outbox: &mut Outbox) {
        let (mode, now_s) = (vehicle.identity.mode, vehicle.now.wall_s);
        let has_changed = mode == change.to && (change.is_accepted || change.from != change.to);
        if has_changed && change.to == GUIDED {
            self.hold(vehicle.now);
        } else if has_changed {
            self.state = State::Watching;
            self.notices.push(Notice::GivenBack(vehicle.identity.mode_name()));
        } else if ![change.from, change.to, GUIDED].contains(&mode) {
            self.oust(vehicle);
        } else if change.tries.are_spent(now_s) {
            self.abandon(Notice::Unanswered(change.asked()));
        } else {
            if change.tries.is_due(now_s) && !change.is_accepted {
                let custom = MavModeFlag::MAV_MODE_FLAG_CUSTOM_MODE_ENABLED.bits().into();
                let params = [custom, change.to as f32];
                command(outbox, MavCmd::MAV_CMD_DO_SET_MODE, params, change.tries);
            }
            self.state = State::Changing(change);
        }
    }

    fn hold(&mut self, now: Clocks) {
        (self.state, self.path, self.positions) = (State::Held, None, Some(Tries::default()));
        (self.unaccepted, self.overdue, self.has_refused) = (None, None, false);
        self.steered_s = now.vehicle_s;
        self.notices.push(Notice::Taken);
    }

    fn reason_to_stop(&mut self, vehicle: &Simulated) -> Option<Hindrance> {
        let now = vehicle.now;
        let is_overdue = self.path.as_ref().is_none_or(|path| now.vehicle_s > path.turn_point_s);
        self.overdue = is_overdue.then(|| self.overdue.unwrap_or(now));
        let has_lasted = |since: Option<Clocks>| since.is_some_and(|it| now.is_long_after(it));
        (vehicle.hindrance.clone())
            .or(has_lasted(self.unaccepted).then_some(Hindrance::Unheeded))
            .or(has_lasted(self.overdue).then_some(Hindrance::Stalled))
    }

    /// A course goes out for each position, so one that is lost is made good by the next.
    fn steer(&mut self, Simulated { fix, now, .. }: &Simulated, outbox: &mut Outbox) {
        if self.positions.take_if(|tries| tries.are_spent(now.wall_s)).is_some() {
            self.notices.push(Notice::Unanswered(Asked::Positions));
        } else if let Some(tries) = &mut self.positions
            && tries.is_due(now.wall_s)
        {
            let params = [GLOBAL_POSITION_INT_DATA::ID as f32, POSITION_INTERVAL_US];
            command(outbox, MavCmd::MAV_CMD_SET_MESSAGE_INTERVAL, params, *tries);
        }
        let interval_s = fix.time_s - self.steered_s;
        let path = self.path.as_ref().filter(|_| interval_s > 0.0);
        if let Some(course) = path.and_then(|path| path.course(fix, interval_s)) {
            self.steered_s = fix.time_s;
            self.unaccepted.get_or_insert(*now);
            send_course(outbox, course);
        }
    }
}

impl Change {
    fn asked(&self) -> Asked {
        if self.to == GUIDED { Asked::Guided } else { Asked::Loiter }
    }
}

fn heartbeat() -> HEARTBEAT_DATA {
    HEARTBEAT_DATA {
        custom_mode: 0,
        mavtype: MavType::MAV_TYPE_GCS,
        autopilot: MavAutopilot::MAV_AUTOPILOT_INVALID,
        base_mode: MavModeFlag::empty(),
        system_status: MavState::MAV_STATE_ACTIVE,
        mavlink_version: 3,
    }
}

fn command(outbox: &mut Outbox, command: MavCmd, [param1, param2]: [f32; 2], tries: Tries) {
    let ((target_system, target_component), confirmation) = (outbox.vehicle, tries.made - 1);
    outbox.send(&COMMAND_LONG_DATA {
        command,
        param1,
        param2,
        target_system,
        target_component,
        confirmation,
        ..Default::default()
    });
}

/// The first parameter's 0 means a course, not the nose's heading. The third is in m/s², whatever the
/// dialect says. A course of 360 is denied, and a hair less may round up to it.
fn send_course(outbox: &mut Outbox, course: Course) {
    let (target_system, target_component) = outbox.vehicle;
    outbox.send(&COMMAND_INT_DATA {
        command: MavCmd::MAV_CMD_GUIDED_CHANGE_HEADING,
        param1: 0.0,
        param2: course.heading.degrees() as f32 % 360.0,
        param3: course.acceleration_mps2 as f32,
        frame: MavFrame::MAV_FRAME_GLOBAL,
        target_system,
        target_component,
        ..Default::default()
    });
}

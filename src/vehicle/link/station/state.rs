//! All that a station knows of its vehicle, and whether that vehicle may be commanded.

use std::collections::{BTreeMap, VecDeque};

use mavlink::MessageData;
use mavlink::dialects::ardupilotmega::{COMMAND_ACK_DATA, HEARTBEAT_DATA};

use super::download::Download;
use super::helm::{Clocks, Helm, Simulated};
use super::outbox::{COMPONENT, Outbox};
use super::parameters::Parameters;
use super::steering::Path;
use crate::mission::VehicleKind;
use crate::vehicle::link::hearing::{
    Datum, Found, Frame, GAP_S, Identity, Item, ListKind, Sender, Telemetry, find_start, frame_at,
};
use crate::vehicle::link::survey::Survey;
use crate::vehicle::notice::{Hindrance, Notice};
use crate::vehicle::remote::Link;
use crate::world::rounded;

/// However fast the vehicle's clock runs, this much silence on the wall's is allowed for.
const LEAST_STALE_S: f64 = 1.0;
/// A simulator says that it is one every second. It is given so many of its own, and of the wall's.
const SIMSTATE_S: f64 = 3.5;
/// Another station counts for so many of the vehicle's seconds after its last heartbeat, and of the wall's.
const RIVAL: Clocks = Clocks { vehicle_s: 3.0, wall_s: 2.0 };
/// The pace is measured over so many wall-clock seconds, and is news if it is out by this factor.
const PACE_S: f64 = 2.0;
const PACE_SLACK: f64 = 1.25;
/// A vehicle is flying when it is armed and this high above home.
const FLYING_M: f64 = 15.0;
/// For one that is slower than this and does not give its cruising speed, that is assumed.
const USUAL_MPS: f64 = 15.0;

/// What a survey waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Awaited {
    #[strum(serialize = "listening for a vehicle")]
    Vehicle,
    #[strum(serialize = "waiting for a position")]
    Fix,
    #[strum(serialize = "reading the route, the fence and the failsafe")]
    Answers,
}

#[derive(Debug)]
pub struct Station {
    /// What the session has yet to take.
    pub heard: VecDeque<Datum>,
    /// The first vehicle that was heard. All others are passed over.
    vehicle: Option<Sender>,
    telemetry: Telemetry,
    parameters: Parameters,
    downloads: [Download; 2],
    helm: Helm,
    outbox: Outbox,
    unread: Vec<u8>,
    link: Link,
    wall_s: f64,
    /// When the last position came, and the one that the pace is being measured from.
    fixed: Option<Clocks>,
    paced: Option<Clocks>,
    pace: f64,
    is_paced: bool,
    /// When the vehicle's heartbeat was first heard since any silence, and last.
    beats: Option<(Clocks, Clocks)>,
    /// When each system last sent a heartbeat that was neither the vehicle's nor Wilco's.
    others: BTreeMap<u8, Clocks>,
}

impl Default for Station {
    fn default() -> Self {
        Self {
            heard: VecDeque::new(),
            vehicle: None,
            telemetry: Telemetry::default(),
            parameters: Parameters::default(),
            downloads: ListKind::BOTH.map(Download::new),
            helm: Helm::default(),
            outbox: Outbox::default(),
            unread: Vec::new(),
            link: Link::default(),
            wall_s: 0.0,
            fixed: None,
            paced: None,
            pace: 1.0,
            is_paced: false,
            beats: None,
            others: BTreeMap::new(),
        }
    }
}

impl Station {
    /// Takes in the bytes that have come by a wall-clock time, and gives the frames to send.
    pub fn exchange(&mut self, bytes: &[u8], wall_s: f64) -> Vec<Vec<u8>> {
        self.wall_s = wall_s;
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(bytes);
        let mut at = 0;
        loop {
            at += find_start(&unread[at..]).unwrap_or(unread.len() - at);
            at += match frame_at(&unread[at..]) {
                Found::Frame(frame, length) => {
                    self.take(&frame);
                    length
                }
                Found::Foreign(_) | Found::Noise => 1,
                Found::Short => break,
            };
        }
        unread.drain(..at);
        self.unread = unread;
        self.tick();
        std::mem::take(&mut self.outbox.frames)
    }

    /// What answers from now on may be another vehicle, so it must show again that it is a simulator.
    pub fn reconnect(&mut self) {
        self.unread.clear();
        self.doubt();
    }

    fn doubt(&mut self) {
        (self.telemetry.is_simulated, self.beats, self.paced) = (false, None, None);
        self.parameters.ask_again();
    }

    fn now(&self) -> Clocks {
        Clocks { vehicle_s: self.fixed.map_or(0.0, |it| it.vehicle_s), wall_s: self.wall_s }
    }

    fn take(&mut self, frame: &Frame) {
        let is_vehicle = frame.read().as_ref().and_then(Identity::of).is_some();
        if is_vehicle && self.vehicle.is_none() {
            (self.vehicle, self.outbox.vehicle) = (Some(frame.sender), frame.sender);
        }
        if self.vehicle != Some(frame.sender) {
            if frame.id == HEARTBEAT_DATA::ID && frame.sender != (self.outbox.system, COMPONENT) {
                self.others.insert(frame.sender.0, self.now());
            }
            return;
        }
        if is_vehicle {
            self.beats = Some((self.beats.map_or(self.now(), |it| it.0), self.now()));
        }
        self.parameters.take(frame);
        if let Some(download) = self.downloads.iter_mut().find(|it| it.result.is_none()) {
            download.take(frame, &mut self.outbox);
        }
        let is_ours = |ack: &COMMAND_ACK_DATA| {
            [0, self.outbox.system].contains(&ack.target_system)
                && [0, COMPONENT].contains(&ack.target_component)
        };
        if let Some(ack) = frame.read().filter(is_ours) {
            self.helm.acknowledge(&ack);
        }
        let mut heard = Vec::new();
        self.telemetry.take(frame, self.wall_s, &mut |it| heard.push(it));
        for it in heard {
            if let Datum::Fix(fix) = &it {
                self.fix(Clocks { vehicle_s: fix.time_s, wall_s: self.wall_s });
            }
            self.heard.push_back(it);
        }
    }

    fn fix(&mut self, now: Clocks) {
        // The session must know that nothing was steered in a gap before it flies through it.
        if self.fixed.is_some_and(|last| now.vehicle_s - last.vehicle_s > GAP_S) {
            self.doubt();
            self.tick();
        }
        self.fixed = Some(now);
        let from = *self.paced.get_or_insert(now);
        if now.wall_s - from.wall_s >= if self.is_paced { PACE_S } else { PACE_S / 2.0 } {
            let pace = (now.vehicle_s - from.vehicle_s) / (now.wall_s - from.wall_s);
            if (pace / self.pace).ln().abs() > PACE_SLACK.ln() {
                self.pace = rounded(pace, i32::from(pace < 1.0 / PACE_SLACK)).max(0.1);
            }
            (self.paced, self.is_paced) = (Some(now), true);
        }
    }

    /// The age of the last position, if that is too great.
    fn stale_s(&self) -> Option<f64> {
        let age_s = self.wall_s - self.fixed?.wall_s;
        (age_s > (GAP_S / self.pace).max(LEAST_STALE_S)).then_some(age_s)
    }

    fn tick(&mut self) {
        let (now, stale_s) = (self.now(), self.stale_s());
        if stale_s.is_some() && self.link.stale_s.is_none() {
            self.doubt();
        }
        let Some(identity) = self.telemetry.identity else { return };
        if identity.is_ardupilot() && self.beats.is_some() {
            self.parameters.tick(now.wall_s, &mut self.outbox);
        }
        self.outbox.system = self.parameters.station().map_or(self.outbox.system, |it| it.1);
        if let Some(download) = self.downloads.iter_mut().find(|it| it.result.is_none()) {
            download.tick(now.wall_s, &mut self.outbox);
        }
        let hindrance = self.hindrance();
        // The word that a parameter has been put right may have been lost.
        if matches!(
            hindrance,
            Some(Hindrance::Unread(_) | Hindrance::Failsafe(_) | Hindrance::Rival(..))
        ) {
            self.parameters.ask_again_soon(now.wall_s);
        }
        let is_commandable = identity.is_arduplane()
            && self.telemetry.is_simulated
            && self.beats.is_some()
            && stale_s.is_none();
        let simulated = self.telemetry.fix.filter(|_| is_commandable);
        let simulated =
            simulated.map(|fix| Simulated { identity, fix, hindrance: hindrance.clone(), now });
        if let Some(why) = hindrance.clone().filter(Hindrance::is_for_good) {
            self.helm.disown(why);
        }
        self.helm.tick(simulated.as_ref(), &mut self.outbox);

        let link = Link {
            control: self.helm.control(),
            mode: identity.mode_name(),
            pace: self.pace,
            stale_s: stale_s.map(|age_s| rounded(age_s, 2)),
            hindrance: hindrance.map(|it| it.to_string()),
            ..Link::default()
        };
        let aged = Link { stale_s: self.link.stale_s.and(link.stale_s), ..self.link.clone() };
        if link != aged || link.stale_s.is_some() != self.link.stale_s.is_some() {
            self.heard.push_back(Datum::Link(link.clone()));
        }
        self.link = link;
        self.heard.extend(self.helm.notices.drain(..).map(Datum::Notice));
    }

    /// Whether the vehicle has had the time to say that it is a simulator.
    fn has_had_its_say(&self) -> bool {
        self.beats.is_some_and(|(first, last)| {
            self.telemetry.is_simulated
                || last.wall_s - first.wall_s > SIMSTATE_S / self.pace.min(1.0)
        })
    }

    /// Why control would not be taken now.
    pub fn hindrance(&self) -> Option<Hindrance> {
        let (Some(identity), Some(fix)) = (self.telemetry.identity, self.telemetry.fix) else {
            return Some(Hindrance::Stale);
        };
        let rival = self.parameters.station().filter(|(_, system)| {
            self.others.get(system).is_some_and(|last| {
                fix.time_s - last.vehicle_s < RIVAL.vehicle_s
                    || self.wall_s - last.wall_s < RIVAL.wall_s
            })
        });
        Some(match () {
            _ if !identity.is_arduplane() => Hindrance::NotArduPlane,
            _ if identity.kind == Some(VehicleKind::Vtol) || self.parameters.is_vtol() => {
                Hindrance::Vtol
            }
            _ if self.stale_s().is_some() || !self.has_had_its_say() => Hindrance::Stale,
            _ if !self.telemetry.is_simulated => Hindrance::NotSimulated,
            _ => {
                let is_flying = identity.is_armed && fix.height_m >= FLYING_M;
                return (self.parameters.failsafe_hindrance())
                    .or(rival.map(|(name, system)| Hindrance::Rival(name, system)))
                    .or((!is_flying).then_some(Hindrance::NotFlying));
            }
        })
    }

    /// All that a mission needs. What was heard before it is the past, but for how things stand.
    pub fn survey(&mut self, source: &str) -> Result<Survey, Awaited> {
        let identity = self.telemetry.identity.ok_or(Awaited::Vehicle)?;
        let fix = self.telemetry.fix.filter(|_| self.stale_s().is_none()).ok_or(Awaited::Fix)?;
        let is_read = self.has_had_its_say()
            && self.downloads.iter().all(|it| it.result.is_some())
            && (!identity.is_ardupilot() || self.parameters.are_read());
        // A rival's heartbeat, too, may take a second to come.
        let has_listened = self.beats.is_some_and(|(first, _)| self.wall_s - first.wall_s > 1.2);
        if !(is_read && has_listened && self.is_paced) {
            return Err(Awaited::Answers);
        }
        let mut notes = Vec::new();
        let [route, mut fence] = self.downloads.each_ref().map(|download| {
            download.result.clone().unwrap_or(Ok(Vec::new())).unwrap_or_else(|why| {
                notes.push(format!("The vehicle's {} is unknown: {why}.", download.kind()));
                Vec::new()
            })
        });
        let circle = route.first().and_then(Item::place).zip(self.parameters.fence_radius_m());
        fence.extend(circle.map(|(home, radius_m)| Item::keep_in(home, radius_m)));
        let wind = self.telemetry.wind;
        let air_mps = (fix.velocity - wind.unwrap_or_default().velocity()).length().round();
        self.heard.retain(|it| matches!(it, Datum::Notice(Notice::Said { .. })));
        self.heard.push_front(Datum::Link(self.link.clone()));
        Ok(Survey {
            source: source.into(),
            identity: Some(identity),
            fix,
            speed_mps: self.parameters.cruise_mps().unwrap_or(air_mps.max(USUAL_MPS)),
            bank_limit_deg: self.parameters.bank_limit_deg(),
            wind,
            route,
            fence,
            track_end: None,
            route_notes: Vec::new(),
            notes,
        })
    }

    pub fn take_control(&mut self) {
        match (self.hindrance(), self.telemetry.identity) {
            (None, Some(identity)) => self.helm.take(identity.mode),
            (why, _) => {
                self.helm.notices.push(Notice::NotTaken(why.unwrap_or(Hindrance::Stale)));
            }
        }
        self.tick();
    }

    pub fn give_back(&mut self) {
        self.helm.give_back();
        self.tick();
    }

    pub fn is_giving_back(&self) -> bool {
        self.helm.is_giving_back()
    }

    pub fn follow(&mut self, path: Path) {
        self.helm.follow(path);
    }
}

//! What one vehicle's frames tell: its positions on its own clock, its modes, its words, wind and traffic.

use mavlink::MessageData;
use mavlink::dialects::ardupilotmega::{
    ADSB_VEHICLE_DATA, AdsbFlags, FENCE_STATUS_DATA, GLOBAL_POSITION_INT_DATA, HEARTBEAT_DATA,
    MISSION_ITEM_REACHED_DATA, SIMSTATE_DATA, STATUSTEXT_DATA, WIND_COV_DATA, WIND_DATA,
};

use super::frame::Frame;
use super::identity::Identity;
use crate::input::plain;
use crate::mission::LatLon;
use crate::vehicle::notice::Notice;
use crate::vehicle::remote::Link;
use crate::world::{Heading, Point, Wind, rounded};

/// A longer time than this between two positions, on the vehicle's clock, is a gap.
pub const GAP_S: f64 = 3.0;
/// Before its first fix an autopilot reckons its way from 0, 0, which is far out at sea.
const UNFIXED_DEG: f64 = 0.5;
/// A position that is older than the last by less than this was overtaken. Otherwise the clock began again.
const OVERTAKEN_MS: u32 = 5_000;
/// However long a log says that a restart took, it counts as no less and no more than this.
const RESTART_S: (f64, f64) = (0.001, 86_400.0);
const STRONGEST_WIND_MPS: f64 = 200.0;

/// One position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// On the vehicle's clock, from its first fix, and carried on through a restart.
    pub time_s: f64,
    pub place: LatLon,
    /// East and north, in metres a second.
    pub velocity: Point,
    /// Above the sea, and above home.
    pub altitude_m: f64,
    pub height_m: f64,
}

/// Another aircraft, by its ADS-B.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub icao: u32,
    pub callsign: String,
    pub place: LatLon,
    pub velocity: Point,
    pub altitude_m: Option<f64>,
    /// How long ago it was there.
    pub age_s: f64,
}

/// One thing that is known of a vehicle, on the Earth rather than a mission's map.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Fix(Fix),
    Wind(Wind),
    Traffic(Sighting),
    /// It has reached the item of this number in its route.
    Passed(u16),
    Notice(Notice),
    Link(Link),
}

impl Datum {
    pub fn fix(&self) -> Option<&Fix> {
        if let Self::Fix(fix) = self { Some(fix) } else { None }
    }
}

/// What has been heard from one vehicle.
#[derive(Clone, Debug, Default)]
pub struct Telemetry {
    pub identity: Option<Identity>,
    pub fix: Option<Fix>,
    pub wind: Option<Wind>,
    pub is_simulated: bool,
    /// How many positions came before a fix, and how many messages held a value that makes no sense.
    pub unfixed: usize,
    pub unreadable: usize,
    /// The last fix's time since the autopilot started, and when it came.
    clocks: (u32, f64),
    is_breaching: bool,
}

impl Telemetry {
    /// Takes in a frame of the vehicle's that came at a time, in seconds on any clock.
    pub fn take(&mut self, frame: &Frame, came_s: f64, tell: &mut impl FnMut(Datum)) {
        let read = match frame.id {
            HEARTBEAT_DATA::ID => frame.read().map(|it| self.beat(&it, tell)),
            GLOBAL_POSITION_INT_DATA::ID => {
                frame.read().and_then(|it| self.place(&it, came_s, tell))
            }
            SIMSTATE_DATA::ID => {
                self.is_simulated = true;
                Some(())
            }
            STATUSTEXT_DATA::ID => frame.read().map(|it: STATUSTEXT_DATA| {
                let lead = if it.chunk_seq > 0 { "..." } else { "" };
                let text = format!("{lead}{}", text_of(&it.text[..]));
                tell(Datum::Notice(Notice::Said { severity: it.severity as u8, text }));
            }),
            WIND_DATA::ID => frame.read().and_then(|it: WIND_DATA| {
                self.blow(Heading::from_degrees(it.direction.into()), it.speed.into(), tell)
            }),
            // This one gives the way that it blows, north first, and NaN until it is known.
            WIND_COV_DATA::ID => frame.read().map(|it: WIND_COV_DATA| {
                let velocity = Point::new(it.wind_y.into(), it.wind_x.into());
                self.blow(Heading::of(-velocity), velocity.length(), tell);
            }),
            ADSB_VEHICLE_DATA::ID => {
                frame.read().map(|it| sighting(&it).into_iter().map(Datum::Traffic).for_each(tell))
            }
            MISSION_ITEM_REACHED_DATA::ID => {
                frame.read().map(|it: MISSION_ITEM_REACHED_DATA| tell(Datum::Passed(it.seq)))
            }
            FENCE_STATUS_DATA::ID => frame.read().map(|it: FENCE_STATUS_DATA| {
                let is_breaching = it.breach_status != 0;
                if std::mem::replace(&mut self.is_breaching, is_breaching) != is_breaching {
                    tell(Datum::Notice(Notice::Breach(is_breaching)));
                }
            }),
            _ => Some(()),
        };
        self.unreadable += usize::from(read.is_none());
    }

    fn beat(&mut self, beat: &HEARTBEAT_DATA, tell: &mut impl FnMut(Datum)) {
        let Some(now) = Identity::of(beat) else { return };
        let before = self.identity.replace(now);
        if before.is_none_or(|it| it.mode != now.mode) {
            tell(Datum::Notice(Notice::Mode(now.mode_name())));
        }
        if before.is_some_and(|it| it.is_armed != now.is_armed) {
            tell(Datum::Notice(Notice::Armed(now.is_armed)));
        }
    }

    fn place(
        &mut self,
        it: &GLOBAL_POSITION_INT_DATA,
        came_s: f64,
        tell: &mut impl FnMut(Datum),
    ) -> Option<()> {
        let place = place_of(it.lat, it.lon)?;
        if place.latitude().abs().max(place.longitude().abs()) < UNFIXED_DEG {
            self.unfixed += 1;
            return Some(());
        }
        let (boot_ms, last_came_s) = self.clocks;
        let mut has_restarted = false;
        let since_s = match it.time_boot_ms.checked_sub(boot_ms) {
            _ if self.fix.is_none() => 0.0,
            Some(ms @ 1..) => f64::from(ms) / 1000.0,
            _ if boot_ms - it.time_boot_ms < OVERTAKEN_MS => return Some(()),
            _ => {
                has_restarted = true;
                tell(Datum::Notice(Notice::Restarted));
                (came_s - last_came_s).clamp(RESTART_S.0, RESTART_S.1)
            }
        };
        let fix = Fix {
            time_s: rounded(self.fix.map_or(0.0, |last| last.time_s) + since_s, 3),
            place,
            velocity: Point::new(it.vy.into(), it.vx.into()) / 100.0,
            altitude_m: f64::from(it.alt) / 1000.0,
            height_m: f64::from(it.relative_alt) / 1000.0,
        };
        (self.fix, self.clocks) = (Some(fix), (it.time_boot_ms, came_s));
        tell(Datum::Fix(fix));
        if since_s > GAP_S || has_restarted {
            tell(Datum::Notice(Notice::Gap(since_s)));
        }
        Some(())
    }

    fn blow(&mut self, from: Heading, speed_mps: f64, tell: &mut impl FnMut(Datum)) -> Option<()> {
        let is_wind = from.degrees().is_finite() && (0.0..STRONGEST_WIND_MPS).contains(&speed_mps);
        is_wind.then(|| {
            let from = Heading::from_degrees(from.degrees().round());
            tell(Datum::Wind(*self.wind.insert(Wind { from, speed_mps: rounded(speed_mps, 1) })));
        })
    }
}

/// A field of text up to its first zero, safe to show.
pub fn text_of(field: &[u8]) -> String {
    let text = field.split(|&byte| byte == 0).next().unwrap_or_default();
    plain(String::from_utf8_lossy(text).trim())
}

fn place_of(latitude: i32, longitude: i32) -> Option<LatLon> {
    LatLon::new(f64::from(latitude) / 1e7, f64::from(longitude) / 1e7).ok()
}

fn sighting(it: &ADSB_VEHICLE_DATA) -> Option<Sighting> {
    let has = |flags| it.flags.contains(flags);
    let is_moving = has(AdsbFlags::ADSB_FLAGS_VALID_HEADING | AdsbFlags::ADSB_FLAGS_VALID_VELOCITY);
    let speed_mps = if is_moving { f64::from(it.hor_velocity) / 100.0 } else { 0.0 };
    Some(Sighting {
        icao: it.ICAO_address,
        callsign: text_of(&it.callsign[..]),
        place: place_of(it.lat, it.lon).filter(|_| has(AdsbFlags::ADSB_FLAGS_VALID_COORDS))?,
        velocity: Heading::from_degrees(f64::from(it.heading) / 100.0).direction() * speed_mps,
        altitude_m: has(AdsbFlags::ADSB_FLAGS_VALID_ALTITUDE).then(|| f64::from(it.altitude) / 1e3),
        age_s: it.tslc.into(),
    })
}

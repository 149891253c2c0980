//! Reading a telemetry log: frames, each after a big-endian time in microseconds.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use chrono::{DateTime, Utc};
use itertools::Itertools;
use mavlink::MessageData;
use mavlink::dialects::ardupilotmega::GLOBAL_POSITION_INT_DATA;

use super::hearing::{
    Datum, Fix, Found, Frame, Identity, Item, LONGEST_FRAME, List, ListKind, Sender, Telemetry,
    find_start, frame_at,
};
use super::survey::Survey;
use crate::input::{MIB, Problem, count, grouped};
use crate::world::{Point, clock_words};

const STAMP: usize = 8;
/// A slower position is not taken for cruising. With none faster, the vehicle is given this speed.
const MOVING_MPS: f64 = 3.0;
/// A target must be at least this far from the start.
const LEAST_ROUTE_KM: f64 = 0.01;

/// One vehicle's part in a telemetry log. It has at least two positions.
#[derive(Clone, Debug)]
pub struct Tlog {
    pub survey: Survey,
    /// With its time from the first position. What came before that is at 0.
    pub heard: Vec<(f64, Datum)>,
    /// When the first position was logged.
    pub started: DateTime<Utc>,
    pub is_simulated: bool,
    /// What was wrong with the file, or left out of it.
    pub warnings: Vec<String>,
}

/// What a file holds besides whole frames.
#[derive(Default)]
struct Damage {
    noise_bytes: usize,
    stretches: usize,
    is_cut: bool,
}

impl Tlog {
    /// Whether a file is named as one, or begins as one.
    pub fn is_at(path: &Path) -> bool {
        let mut head = Vec::new();
        let length = (STAMP + LONGEST_FRAME) as u64;
        path.is_file()
            && (path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tlog"))
                || File::open(path).and_then(|it| it.take(length).read_to_end(&mut head)).is_ok()
                    && matches!(head.get(STAMP..).map(frame_at), Some(Found::Frame(..))))
    }

    /// Reads the first vehicle in a log, telling `progress` how many bytes are done.
    pub fn read(path: &Path, progress: &dyn Fn(u64)) -> Result<Self, Problem> {
        let problem = |cause: &str, remedy| Problem::new(path.to_string_lossy(), cause, remedy);
        let unreadable =
            |error| problem(&format!("cannot read: {error}"), "check its path and permissions");
        let Some(vehicle) = first_vehicle(path).map_err(unreadable)? else {
            let remedy = "check that it is a telemetry log, saved while a vehicle was connected";
            return Err(problem("there is no MAVLink vehicle in this file", remedy));
        };
        let mut reading = Reading::new(vehicle);
        let damage = each_frame(path, progress, |frame, stamp_us| {
            reading.take(frame, stamp_us);
            ControlFlow::Continue(())
        });
        reading.finish(path, &damage.map_err(unreadable)?).ok_or_else(|| {
            let cause = "this log holds no track: it has fewer than two positions after a fix";
            problem(cause, "there is nothing to show; find a log of the flight itself")
        })
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> + Clone {
        fixes(&self.heard)
    }

    /// What kind of autopilot it was.
    pub fn vehicle_name(&self) -> &'static str {
        self.survey.identity.map_or("MAVLink vehicle", |it| it.name())
    }
}

fn fixes(heard: &[(f64, Datum)]) -> impl Iterator<Item = &Fix> + Clone {
    heard.iter().filter_map(|(_, heard)| heard.fix())
}

/// The first with a vehicle's heartbeat or, with none, the first that gives a position.
fn first_vehicle(path: &Path) -> io::Result<Option<Sender>> {
    let mut found = None;
    each_frame(path, &|_| {}, |frame, _| {
        if frame.read().as_ref().and_then(Identity::of).is_some() {
            found = Some(frame.sender);
            return ControlFlow::Break(());
        }
        found = found.or((frame.id == GLOBAL_POSITION_INT_DATA::ID).then_some(frame.sender));
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

/// Shows each whole frame to `visit`, with its time. After noise, it goes on from the next good checksum.
fn each_frame(
    path: &Path,
    progress: &dyn Fn(u64),
    mut visit: impl FnMut(&Frame, u64) -> ControlFlow<()>,
) -> io::Result<Damage> {
    let (mut file, mut bytes, mut damage) = (File::open(path)?, Vec::new(), Damage::default());
    // How many bytes have been skipped since the last frame.
    let (mut done, mut skipped) = (0, 0);
    loop {
        let is_last = file.by_ref().take(MIB).read_to_end(&mut bytes)? == 0;
        // Until the last block, each frame is looked at with the start of the next in view.
        let held_back = if is_last { STAMP } else { 2 * STAMP + LONGEST_FRAME + 1 };
        let mut at = 0;
        while let Some((stamp, rest)) =
            bytes[at..].split_first_chunk::<STAMP>().filter(|_| at + held_back < bytes.len())
        {
            let is_followed = |length| {
                rest.get(length + STAMP..)
                    .is_none_or(|it| it.is_empty() || find_start(&it[..1]).is_some())
            };
            match frame_at(rest) {
                Found::Frame(frame, length) => {
                    damage.stretches += usize::from(skipped > 0);
                    damage.noise_bytes += std::mem::take(&mut skipped);
                    if visit(&frame, u64::from_be_bytes(*stamp)).is_break() {
                        return Ok(damage);
                    }
                    at += STAMP + length;
                }
                Found::Foreign(length) if skipped == 0 && is_followed(length) => {
                    at += STAMP + length
                }
                found => {
                    if skipped == 0 {
                        damage.is_cut = matches!(found, Found::Short);
                    }
                    let skip = 1 + find_start(&rest[1..]).unwrap_or(rest.len() - 1);
                    (at, skipped) = (at + skip, skipped + skip);
                }
            }
        }
        done += bytes.drain(..at).len() as u64;
        progress(done);
        if is_last {
            damage.is_cut = if skipped == 0 { !bytes.is_empty() } else { damage.is_cut };
            if skipped > 0 && !damage.is_cut {
                damage.stretches += 1;
                damage.noise_bytes += skipped + bytes.len();
            }
            return Ok(damage);
        }
    }
}

/// A list, and when the log has it.
type Timed = (Vec<Item>, f64);

/// A log, as far as it has been read.
struct Reading {
    vehicle: Sender,
    telemetry: Telemetry,
    heard: Vec<(f64, Datum)>,
    /// The log's time at the first position and at the last.
    stamps_us: Option<(u64, u64)>,
    /// Each list as it is being heard, and the last whole one.
    lists: [(List, Option<Timed>); 2],
    others: BTreeSet<u8>,
}

impl Reading {
    fn new(vehicle: Sender) -> Self {
        let (telemetry, heard, others) = Default::default();
        let lists = ListKind::BOTH.map(|kind| (List::new(kind), None));
        Self { vehicle, telemetry, heard, stamps_us: None, lists, others }
    }

    fn take(&mut self, frame: &Frame, stamp_us: u64) {
        let fixed_s = self.telemetry.fix.map_or(0.0, |fix| fix.time_s);
        for (list, last) in &mut self.lists {
            if let Some(items) = list.take(frame, self.vehicle.0).then(|| list.whole()).flatten() {
                *last = Some((items, fixed_s));
            }
        }
        if frame.sender != self.vehicle {
            let other = frame.read().as_ref().and_then(Identity::of).map(|_| frame.sender.0);
            return self.others.extend(other.filter(|&system| system != self.vehicle.0));
        }
        let Self { telemetry, heard, stamps_us, .. } = self;
        telemetry.take(frame, stamp_us as f64 / 1e6, &mut |it| {
            let last_s = heard.last().map_or(0.0, |it| it.0);
            let time_s = match (&it, *stamps_us) {
                (Datum::Fix(fix), _) => {
                    *stamps_us = Some((stamps_us.map_or(stamp_us, |it| it.0), stamp_us));
                    // Only positions have the vehicle's time, so nothing may outrun the next.
                    let early = heard.iter_mut().rev().take_while(|it| it.0 > fix.time_s);
                    early.for_each(|it| it.0 = fix.time_s);
                    fix.time_s
                }
                (_, Some((_, fixed_us))) => {
                    last_s.max(fixed_s + stamp_us.saturating_sub(fixed_us) as f64 / 1e6)
                }
                (_, None) => 0.0,
            };
            heard.push((time_s, it));
        });
    }

    fn finish(mut self, path: &Path, damage: &Damage) -> Option<Tlog> {
        let (first, last) = (*fixes(&self.heard).next()?, self.telemetry.fix?);
        if last.time_s <= first.time_s {
            return None;
        }
        let late = self.heard.iter_mut().rev().take_while(|it| it.0 > last.time_s);
        late.for_each(|it| it.0 = last.time_s);
        let warnings = self.warnings(damage);
        let [(route, route_notes), (fence, notes)] = self.lists.map(|(list, last)| {
            let (kind, mut notes) = (list.kind, Vec::new());
            if let Some((have, all)) = list.progress().filter(|(have, all)| have < all) {
                notes.push(format!(
                    "A {kind} of which the log has {have} items of {all} is left out."
                ));
            }
            let (items, at_s) = last.unwrap_or_default();
            if !items.is_empty() && at_s > 0.0 {
                let at = clock_words(at_s);
                notes.push(format!(
                    "The {kind} that the log has at {at} is used for the whole flight."
                ));
            }
            (items, notes)
        });
        let moving =
            fixes(&self.heard).map(|it| it.velocity.length()).filter(|&it| it > MOVING_MPS);
        let speeds_mps = moving.sorted_by(f64::total_cmp).collect_vec();
        let is_away = |fix: &&Fix| first.place.to_map(fix.place).length() > LEAST_ROUTE_KM;
        let nearby = || first.place.to_earth(Point::Y * LEAST_ROUTE_KM);
        let survey = Survey {
            source: path.to_string_lossy().into(),
            identity: self.telemetry.identity,
            fix: first,
            speed_mps: speeds_mps.get(speeds_mps.len() / 2).map_or(MOVING_MPS, |it| it.round()),
            bank_limit_deg: None,
            wind: None,
            route,
            fence,
            track_end: Some(Some(&last).filter(is_away).map_or_else(nearby, |it| it.place)),
            notes,
            route_notes,
        };
        let started =
            i64::try_from(self.stamps_us?.0).ok().and_then(DateTime::from_timestamp_micros);
        // A year of more than four figures is damage, and could not be stored.
        let started = started.filter(|it| chrono::Datelike::year(it) < 10_000).unwrap_or_default();
        let is_simulated = self.telemetry.is_simulated;
        Some(Tlog { survey, heard: self.heard, started, is_simulated, warnings })
    }

    fn warnings(&self, damage: &Damage) -> Vec<String> {
        let (unreadable, system) = (self.telemetry.unreadable, self.vehicle.0);
        let warnings = [
            (damage.noise_bytes > 0).then(|| {
                let (bytes, places) =
                    (grouped(damage.noise_bytes), count(damage.stretches, "place"));
                format!("{bytes} bytes in {places} are damaged, and were skipped")
            }),
            damage.is_cut.then(|| "the log is cut off in the middle of a message".into()),
            (unreadable > 0).then(|| {
                format!("skipped {} with a value out of range", count(unreadable, "message"))
            }),
            (!self.others.is_empty()).then(|| {
                let others = self.others.iter().join(", ");
                format!("only the vehicle that is system {system} is shown, and not {others}")
            }),
        ];
        warnings.into_iter().flatten().collect()
    }
}

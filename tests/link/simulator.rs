//! Ten flights of the real ArduPlane simulator, judged by its own fence.
//!
//! `WILCO_SITL` is its address, as `tcp:HOST:PORT`. The test sets its parameters, replaces its route and
//! its fence, and has it take off.

use std::io::Write;
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use mavlink::dialects::ardupilotmega::MavMessage as M;
use mavlink::dialects::ardupilotmega::*;
use mavlink::{MavlinkReader, MavlinkVersion};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wilco::mission::LatLon;
use wilco::session::Event;
use wilco::supervise::{AircraftEvent, Authority};
use wilco::world::{Heading, Point};

use crate::wilco;
use crate::wire::{self, FENCE, ROUTE, RTL};

const TAKEOFF: f32 = 13.0;
/// Not the station's number, so that the failsafe is Wilco's alone.
const SYSTEM: u8 = 250;

/// A ground station, between Wilco's flights.
struct Ground(MavlinkReader<TcpStream>);

impl Ground {
    fn at(address: &str) -> Self {
        let stream = TcpStream::connect(address.strip_prefix("tcp:").unwrap()).unwrap();
        stream.set_read_timeout(Some(Duration::from_millis(100))).unwrap();
        Self(MavlinkReader::new(stream))
    }

    fn send(&mut self, message: &M) {
        self.0
            .get_mut()
            .write_all(&wire::frame(MavlinkVersion::V2, (SYSTEM, 190), message))
            .unwrap();
    }

    /// Sends any message each second, until something that comes is the answer.
    fn ask<T>(&mut self, message: Option<M>, mut answer: impl FnMut(M) -> Option<T>) -> T {
        for _ in 0..300 {
            message.iter().for_each(|it| self.send(it));
            let sent = Instant::now();
            while sent.elapsed() < Duration::from_secs(1) {
                if let Some(found) = self.0.read_any_message().ok().and_then(|it| answer(it.1)) {
                    return found;
                }
            }
        }
        panic!("no answer to {message:?}");
    }

    fn set(&mut self, name: &str, param_value: f32) {
        let set = PARAM_SET_DATA {
            param_id: name.into(),
            param_value,
            target_system: 1,
            ..Default::default()
        };
        self.ask(Some(M::PARAM_SET(set)), |it| {
            matches!(it, M::PARAM_VALUE(it) if it.param_id == name.into() && it.param_value == param_value).then_some(())
        });
    }

    fn command(&mut self, command: MavCmd, param1: f32, param2: f32) {
        let long =
            COMMAND_LONG_DATA { command, param1, param2, target_system: 1, ..Default::default() };
        self.ask(Some(M::COMMAND_LONG(long)), |it| {
            matches!(it, M::COMMAND_ACK(it) if it.command == command && it.result == MavResult::MAV_RESULT_ACCEPTED).then_some(())
        });
    }

    #[allow(deprecated)]
    fn upload(&mut self, kind: MavMissionType, items: &[MISSION_ITEM_INT_DATA]) {
        let mut next = wire::count(kind, items.len(), 1);
        loop {
            let wanted = self.ask(Some(next), |it| match it {
                M::MISSION_REQUEST(it) => Some(Ok(it.seq)),
                M::MISSION_REQUEST_INT(it) => Some(Ok(it.seq)),
                M::MISSION_ACK(it) => Some(Err(it.mavtype)),
                _ => None,
            });
            next = match wanted {
                Ok(seq) => M::MISSION_ITEM_INT(MISSION_ITEM_INT_DATA {
                    target_system: 1,
                    ..items[usize::from(seq)].clone()
                }),
                Err(result) => return assert_eq!(result, MavMissionResult::MAV_MISSION_ACCEPTED),
            };
        }
    }

    /// Waits for a position, with its height in metres, that passes a test.
    fn place(&mut self, is_wanted: impl Fn(LatLon, i32) -> bool) -> LatLon {
        self.ask(None, |it| {
            let M::GLOBAL_POSITION_INT(it) = it else { return None };
            let place = LatLon::new(f64::from(it.lat) / 1e7, f64::from(it.lon) / 1e7).unwrap();
            (it.lat.abs() > 1_000_000 && is_wanted(place, it.relative_alt / 1000)).then_some(place)
        })
    }

    /// It is sent only while the fence is on.
    fn breaches(&mut self) -> u16 {
        self.ask(None, |it| if let M::FENCE_STATUS(it) = it { Some(it.breach_count) } else { None })
    }
}

/// For each position on a leg that Wilco commanded, its distance in metres from that leg or the next to it,
/// as they were predicted when they began.
fn errors_m(log: &Path) -> Vec<f64> {
    let mut legs = Vec::new();
    let replay = wilco::log::replay(log, |stamped, _| {
        if let Event::Aircraft(AircraftEvent::Leg((leg, _))) = &stamped.event {
            legs.push((leg.trajectory()[0], leg.order.authority != Authority::Watched));
        }
    });
    let flight = replay.unwrap().flight;
    let errors = flight.selected().progress.track().filter_map(|flown| {
        let place = legs.partition_point(|it| it.0.from_s <= flown.from_s) - 1;
        let near = legs[place.saturating_sub(1)..].iter().take(3).filter(|it| it.1);
        let km = near.map(|it| it.0.curve.distance_km(flown.curve.end().position));
        legs[place].1.then(|| 1000.0 * km.fold(f64::MAX, f64::min))
    });
    errors.collect()
}

#[test]
#[ignore = "needs WILCO_SITL, the address of ArduPlane's simulator"]
fn sitl_flies_ten_times_round_keep_outs_in_a_wind_with_no_breach() {
    let (address, folder) = (std::env::var("WILCO_SITL").unwrap(), tempfile::tempdir().unwrap());
    let mut ground = Ground::at(&address);
    let home = ground.place(|_, _| true);
    for (name, value) in [
        ("SIM_WIND_SPD", 8.0),
        ("SIM_WIND_DIR", 270.0),
        ("FS_GCS_ENABL", 1.0),
        ("FS_LONG_ACTN", 1.0),
        ("FENCE_ENABLE", 0.0),
        ("FENCE_TYPE", 4.0),
        ("FENCE_ACTION", 1.0),
        ("TKOFF_ALT", 100.0),
    ] {
        ground.set(name, value);
    }
    ground.command(MavCmd::MAV_CMD_DO_SET_MODE, 1.0, TAKEOFF);
    ground.command(MavCmd::MAV_CMD_COMPONENT_ARM_DISARM, 1.0, 0.0);
    ground.place(|_, height_m| height_m > 90);

    let (mut chance, mut errors, mut closest_m) =
        (ChaCha8Rng::seed_from_u64(1), Vec::new(), f64::MAX);
    for number in 0..10 {
        ground.set("FENCE_ENABLE", 0.0);
        ground.command(MavCmd::MAV_CMD_DO_SET_MODE, 1.0, RTL as f32);
        ground.place(|place, _| home.to_map(place).length() < 0.15);
        // Out and back, past a circle and a box that each lie across the line.
        let ahead = Heading::from_degrees(36.0 * f64::from(number)).direction();
        let at = |along_m: f64, left_m: f64| ahead * along_m + ahead.perp() * left_m;
        let circle =
            (at(800.0, chance.random_range(-80.0..80.0)), chance.random_range(120.0..200.0));
        let (left_m, half_m) =
            (chance.random_range(-100.0..100.0), chance.random_range(150.0..250.0));
        let corners = [(1450.0, -half_m), (1650.0, -half_m), (1650.0, half_m), (1450.0, half_m)];
        let corners = corners.map(|(along_m, side_m)| at(along_m, left_m + side_m)).into();
        ground.upload(ROUTE, &wire::route(home, &[at(2200.0, 0.0), Point::ZERO]));
        ground.upload(FENCE, &wire::fence(home, &[circle], &[corners]));
        ground.set("FENCE_ENABLE", 1.0);
        let before = ground.breaches();
        drop(ground);

        let (log, mode) = (format!("{number}.jsonl"), ["auto", "consent"][number as usize % 2]);
        let ran = wilco(
            &["fly", "--link", &address, "--mode", mode, "--json", "--log", &log],
            folder.path(),
        );
        let flight = ran.json();
        ground = Ground::at(&address);
        assert_eq!(flight["arrived"], true, "{}", ran.stderr);
        assert_eq!(ground.breaches(), before, "{}", ran.stderr);
        let (own, zone_m) =
            (errors_m(&folder.path().join(log)), flight["closest_zone_m"].as_f64().unwrap());
        let (seconds, worst_m) =
            (flight["time_s"].as_f64().unwrap(), own.iter().copied().fold(0.0, f64::max));
        let (accepted, timed_out) = (&flight["accepted"], &flight["timed_out"]);
        println!(
            "{number} {mode:<8}{seconds:.0} s, closest {zone_m:.1} m, worst error {worst_m:.1} m, {accepted} accepted, {timed_out} timed out"
        );
        closest_m = closest_m.min(zone_m);
        errors.extend(own);
    }
    errors.sort_by(f64::total_cmp);
    let [median, most, worst] =
        [50, 95, 100].map(|percent| errors[(errors.len() - 1) * percent / 100]);
    println!(
        "closest {closest_m:.1} m; error: median {median:.1} m, 95% {most:.1} m, worst {worst:.1} m"
    );
}

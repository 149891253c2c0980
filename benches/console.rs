//! The live console's speed: the real binary in a pseudo-terminal, and its frames in memory.
//!
//! Run with `cargo bench --bench console`. Memory and CPU time are read from Linux's `/proc`.

#![allow(clippy::unwrap_used)]

#[path = "../tests/common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use common::{Pty, WILCO, command};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wilco::log::{Header, Recording};
use wilco::mission::{Draft, Mission, Mode};
use wilco::pilot::Rulebook;
use wilco::session::{Session, Setup};
use wilco::ui::live::Live;
use wilco::ui::{Rig, Waker};
use wilco::world::{Point, Threat, Waypoint};

fn main() {
    let home = tempfile::tempdir().unwrap();
    first_frame(home.path());
    keys_beside_the_milp(home.path());
    bytes_sent(home.path());
    frames(home.path());
    an_hour_at_top_speed(home.path());
}

/// A route to and fro across a square of scattered threats, with about 150 km between waypoints.
fn survey(waypoints: usize, threats: usize) -> Mission {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let across = (waypoints as f64).sqrt().ceil() as usize;
    let waypoint = |place: usize| {
        let (column, row) = (place / across, place % across);
        let row = if column % 2 == 0 { row } else { across - 1 - row };
        let position = Point::new(column as f64, row as f64 + 1.0) * 150.0;
        Waypoint { name: String::new(), position, radius_km: 10.0, speed_mps: None }
    };
    let threat = |_| {
        let centre = Point::new(random.random(), random.random()) * 150.0 * across as f64;
        Threat::new("", centre, random.random_range(10.0..40.0))
    };
    let (route, threats) =
        ((0..waypoints).map(waypoint).collect(), (0..threats).map(threat).collect());
    Mission::new(Draft {
        name: "Survey".into(),
        route,
        threats,
        mode: Mode::Auto,
        ..Draft::default()
    })
    .unwrap()
}

fn open(mission: &str, flags: &[&str], home: &Path) -> Pty {
    let mut pty = Pty::spawn(command(WILCO, &[&["run", mission], flags].concat(), home), 120, 40);
    pty.wait_for("space start");
    pty
}

fn save(mission: &Mission, home: &Path) -> &'static str {
    fs::write(home.join("mission.toml"), mission.to_toml()).unwrap();
    "mission.toml"
}

/// A line of a process's status, such as `VmRSS`, in MB.
fn memory_mb(pid: u32, name: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(name));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok()).unwrap_or(f64::NAN) / 1e3
}

/// The CPU time of all of a process's threads.
fn cpu_ms(pid: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let ns = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat"))
            .ok()?
            .split(' ')
            .next()?
            .parse::<f64>()
            .ok()
    };
    threads.filter_map(ns).sum::<f64>() / 1e6
}

fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

fn spread(mut ms: Vec<f64>) -> String {
    ms.sort_by(f64::total_cmp);
    let at = |share: f64| ms[((ms.len() - 1) as f64 * share) as usize];
    format!("median {:.2} ms, 95% {:.2} ms, worst {:.2} ms", at(0.5), at(0.95), at(1.0))
}

fn first_frame(home: &Path) {
    for (name, mission) in
        [("built-in", "five-threats"), ("1,000 + 1,000", save(&survey(1000, 1000), home))]
    {
        let (mut memory, mut cpu) = (0.0, 0.0);
        let start = |_| {
            let mut pty = None;
            let ms = timed(|| pty = Some(open(mission, &[], home)));
            let pid = pty.as_ref().unwrap().pid();
            (memory, cpu) = (memory_mb(pid, "VmHWM"), cpu_ms(pid));
            ms
        };
        let times = spread((0..15).map(start).collect());
        println!("first frame, {name}: {times}; {cpu:.0} ms of CPU, {memory:.0} MB at most");
    }
}

/// Every leg sets the MILP off afresh among 60 threats, so that it is never idle for long.
fn keys_beside_the_milp(home: &Path) {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let hard = survey(1, 0).edited(|draft| {
        draft.route[0].position.y = 3000.0;
        let threat = |_| {
            let centre =
                Point::new(random.random_range(-200.0..200.0), random.random_range(60.0..900.0));
            Threat::new("", centre, random.random_range(25.0..50.0))
        };
        draft.threats = (0..60).map(threat).collect();
    });
    let mut pty = open(save(&hard.unwrap(), home), &["--milp"], home);
    pty.send(" ").wait_for("Beside the MILP");
    let (mut times, mut busy) = (Vec::new(), 0);
    for _ in 0..20 {
        pty.send(".").listen(Duration::from_millis(3));
        for (key, is_open) in [("a", true), ("0", false), ("a", true), ("0", false)] {
            let shown = |text: &str| text.contains("MODE?") == is_open;
            times.push(timed(|| _ = pty.send(key).wait_until("the key", shown)));
            busy += usize::from(pty.text().contains("solving"));
        }
    }
    println!("key to screen, MILP running for {busy} of {}: {}", times.len(), spread(times));
}

fn bytes_sent(home: &Path) {
    let large = save(&survey(1000, 1000), home);
    let cases = [
        ("paused", "five-threats", "  "),
        ("in flight", "five-threats", " y"),
        ("in flight, MILP and Braille", "five-threats", "bm "),
        ("1,000 + 1,000 at top speed", large, "+++++++ "),
    ];
    for (name, mission, keys) in cases {
        let mut pty = open(mission, &[], home);
        pty.send(keys).listen(Duration::from_millis(500));
        let (seconds, before) = (12.0, cpu_ms(pty.pid()));
        let rate = pty.listen(Duration::from_secs_f64(seconds)) as f64 / seconds / 1e3;
        let load = (cpu_ms(pty.pid()) - before) / seconds / 10.0;
        println!("120x40, {name}: {rate:.2} kB/s, {load:.3}% of a core");
    }
}

fn rig(mission: Mission, home: &Path, width: u16, height: u16) -> Rig<Live> {
    let session =
        Session::new(Arc::new(mission), Setup::new(Rulebook::builtin().unwrap())).unwrap();
    let header = Header::new(chrono::Local::now().fixed_offset(), "bench");
    let recording = Recording::begin(session, header, Some(home)).unwrap();
    Rig::new(Live::new(recording, Waker::default()), width, height)
}

/// The time for some frames, each with the flying that comes before it.
fn frame_times(rig: &mut Rig<Live>, count: usize) -> String {
    spread((0..count).map(|_| timed(|| _ = rig.wait(0.05).buffer())).collect())
}

fn frames(home: &Path) {
    for size in [10, 1000, 10_000] {
        for (view, keys) in
            [("as opened", " "), ("other view", " f"), ("other view, Braille", " fb")]
        {
            let times = frame_times(rig(survey(size, size), home, 200, 60).keys(keys), 400);
            println!("frame at 200x60, {size} threats and waypoints, {view}: {times}");
        }
    }
}

/// An hour on the wall clock at x1000: 40,000 legs.
fn an_hour_at_top_speed(home: &Path) {
    let mut rig = rig(survey(10_000, 1000), home, 120, 40);
    rig.keys("+++++++ ");
    for minute in [0, 20, 40, 60] {
        rig.wait((f64::from(minute) * 60.0 - rig.screen.flight().clock.wall_s).max(0.0));
        let (times, memory) = (frame_times(&mut rig, 400), memory_mb(std::process::id(), "VmRSS"));
        let legs = rig.screen.flight().tally().steps;
        println!("top speed, minute {minute}, {legs:.0} legs: {times}; {memory:.0} MB");
    }
}

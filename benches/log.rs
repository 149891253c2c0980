//! A log of 100,000 decisions: opening and reporting it beside `jq -c .`, and seeking in it beside a
//! short one. The times and memory of child processes are read from Linux's `/proc`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use wilco::log::{Header, Log, Writer};
use wilco::mission::Mission;
use wilco::pilot::Rulebook;
use wilco::session::{Command as Order, Session, Setup, Simulated};
use wilco::world::Turn;

const SEEKS: u32 = 2000;

fn main() -> Result<()> {
    if let Some(log) = env::args().skip_while(|arg| arg != "--open").nth(1) {
        return Ok(Log::open(log).map(drop)?);
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let (short, long) = (folder.path().join("short.jsonl"), folder.path().join("long.jsonl"));
    write(&short, 100)?;
    write(&long, 100_000)?;
    println!("100,000 decisions: {:.0} MB", long.metadata()?.len() as f64 / 1e6);

    println!("{:<28}{:>8}{:>8}{:>9}{:>14}", "", "wall s", "CPU s", "peak MB", "jq's CPU / it");
    let (wilco, this) = (Path::new(env!("CARGO_BIN_EXE_wilco")), env::current_exe()?);
    let mut jq_cpu_s = None;
    for (name, program, args) in [
        ("jq -c .", Path::new("jq"), ["-c", "."].as_slice()),
        ("open and index", &this, &["--open"]),
        ("wilco report --json", wilco, &["report", "--json"]),
        ("wilco export --format csv", wilco, &["export", "--format", "csv"]),
    ] {
        let (wall_s, cpu_s, peak_mb) = measure(Command::new(program).args(args).arg(&long))
            .with_context(|| format!("cannot run {name}"))?;
        let ratio = *jq_cpu_s.get_or_insert(cpu_s) / cpu_s;
        println!("{name:<28}{wall_s:>8.2}{cpu_s:>8.2}{peak_mb:>9.0}{ratio:>14.1}");
    }

    for (name, path) in [("100", short), ("100,000", long)] {
        let log = Log::open(path)?;
        let began = Instant::now();
        for seek in 0..SEEKS {
            let share = (f64::from(seek) * std::f64::consts::SQRT_2).fract();
            std::hint::black_box(log.flight(log.moment_at(share * log.end().time_s))?);
        }
        println!("a seek among {name} decisions: {:.0?}", began.elapsed() / SEEKS);
    }
    Ok(())
}

/// Really flies so many decisions: to and fro across five threats, with every turn asking.
fn write(path: &Path, decisions: usize) -> Result<()> {
    let mission: Mission = wilco::mission::load("five-threats")?.edited(|draft| {
        let mut home = draft.route[0].clone();
        home.position = draft.start.position;
        draft.route.push(home);
        draft.route = draft.route.iter().cycle().take(decisions / 4).cloned().collect();
        draft.tolerance = Turn::NONE;
    })?;
    let mut session = Session::new(mission.into(), Setup::new(Rulebook::builtin()?))?;
    let mut writer =
        Writer::create(&session, Header::new(Default::default(), "bench"), Some(path))?;
    while session.flight().tally().answers() < decisions {
        ensure!(session.flight().outcome.is_none(), "the flight ended too soon");
        session.fly_to_next_leg(&mut Simulated::Accept);
        writer.record(&mut session)?;
    }
    session.command(Order::Quit);
    Ok(writer.record(&mut session).map(drop)?)
}

/// A command's wall seconds, CPU seconds and peak resident megabytes.
fn measure(command: &mut Command) -> Result<(f64, f64, f64)> {
    let (began, cpu_before_s, mut peak_kb) = (Instant::now(), children_cpu_s()?, 0.0);
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let status = loop {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let field = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        peak_kb = field.and_then(|kb| kb.parse().ok()).unwrap_or(peak_kb);
        match child.try_wait()? {
            Some(status) => break status,
            None => thread::sleep(Duration::from_millis(5)),
        }
    };
    ensure!(status.success(), "{status}");
    Ok((began.elapsed().as_secs_f64(), children_cpu_s()? - cpu_before_s, peak_kb * 1.024e-3))
}

/// Fields 16 and 17 of `/proc/self/stat`, which are in hundredths of a second.
fn children_cpu_s() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let ticks = stat.split_whitespace().skip(15).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
}

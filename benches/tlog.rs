//! `wilco report` on a telemetry log of 100 MB, beside pymavlink reading it.
//!
//! The log is one that is named, end to end until it is large enough, so the autopilot restarts in it
//! many times: `cargo bench --bench tlog -- FLIGHT.tlog`. `WILCO_PYTHON` is a Python that has pymavlink.

use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const BYTES: usize = 100_000_000;
const READ: &str = "import sys
from pymavlink import mavutil
log = mavutil.mavlink_connection(sys.argv[1])
while log.recv_msg(): pass";

fn main() -> Result<()> {
    let Some(named) = env::args().find(|arg| arg.ends_with(".tlog")) else {
        println!("name a telemetry log to measure with");
        return Ok(());
    };
    let one = fs::read(&named).with_context(|| format!("cannot read {named}"))?;
    ensure!(!one.is_empty(), "{named} is empty");
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let log = folder.path().join("long.tlog");
    fs::write(&log, one.repeat(BYTES.div_ceil(one.len())))?;
    println!("{:.0} MB", log.metadata()?.len() as f64 / 1e6);

    let (wilco, python) =
        (env!("CARGO_BIN_EXE_wilco"), env::var("WILCO_PYTHON").unwrap_or("python3".into()));
    let mut reference_s = None;
    println!("{:<24}{:>8}{:>18}", "", "wall s", "pymavlink / it");
    for (name, program, args) in [
        ("pymavlink", python.as_str(), ["-c", READ].as_slice()),
        ("wilco report", wilco, &["report"]),
        ("wilco report --json", wilco, &["report", "--json"]),
    ] {
        let began = Instant::now();
        let status = Command::new(program).args(args).arg(&log).stdout(Stdio::null()).status();
        ensure!(status.with_context(|| format!("cannot run {name}"))?.success(), "{name} failed");
        let seconds = began.elapsed().as_secs_f64();
        println!("{name:<24}{seconds:>8.2}{:>18.1}", *reference_s.get_or_insert(seconds) / seconds);
    }
    Ok(())
}

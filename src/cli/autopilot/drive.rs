//! `wilco autopilot drive`.

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, ensure};

use super::Chosen;
use crate::autopilot::{Autopilot, Driver};
use crate::cli::row::write_json;

/// Have a clone fly another simulator, over standard input and output.
///
/// Send one JSON object a line, ten a second or faster, with the keys time_s, bank_deg,
/// goal_bank_deg, pitch_deg, altitude_ft, goal_altitude_ft and climb_fpm. Each is answered by a line
/// with aileron and elevator, from -1 to 1, and the rules acting.
///
/// A step back in time starts a new flight. Its first line may give the aileron and elevator to
/// start from. A stage (left, level or right) may be given; otherwise the bank goal decides.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Example:
  echo '{"time_s":0, "bank_deg":2, "goal_bank_deg":0, "pitch_deg":2, "climb_fpm":0,
    "altitude_ft":9950, "goal_altitude_ft":10000}' | tr -d '\n' | wilco autopilot drive"#)]
pub struct Args {
    #[command(flatten)]
    clone: Chosen,
}

/// The longest line, so that an endless one is refused.
const LINE_LIMIT: u64 = 1 << 16;

pub fn run(args: Args) -> anyhow::Result<()> {
    let autopilot = Autopilot::load(&args.clone.path)?;
    let mut driver = Driver::new(&autopilot);
    let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout().lock());
    let mut line = String::new();
    for number in 1_u64.. {
        line.clear();
        let place = || format!("line {number} of the input");
        let length = stdin.by_ref().take(LINE_LIMIT).read_line(&mut line).with_context(place)?;
        ensure!((length as u64) < LINE_LIMIT, "{} is over the limit of 64 KiB", place());
        if length == 0 {
            break;
        }
        let report = line.trim_start_matches('\u{feff}').trim();
        if !report.is_empty() {
            write_json(&mut stdout, &driver.answer(report).with_context(place)?)?;
            stdout.flush()?;
        }
    }
    Ok(())
}

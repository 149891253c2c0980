//! `wilco autopilot rules`.

use std::io::{self, Write};

use super::Chosen;
use crate::autopilot::{Autopilot, Control, Model, StageKind, TICK_S};

/// Print a clone's rules.
///
/// The first rule that matches decides. The console names a Refined Decision's rule by the number
/// shown here, such as L2.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco autopilot rules --stage left")]
pub struct Args {
    #[command(flatten)]
    clone: Chosen,
    /// Only this stage's rules
    #[arg(long, value_enum)]
    stage: Option<StageKind>,
}

const LEGEND: &str = "\
Right and up are positive, and a control runs from -1 to 1. Errors and roll rates \
are measured from the goal. Steepness is the size of the bank, either way.";

pub fn run(args: Args) -> anyhow::Result<()> {
    let autopilot = Autopilot::load(&args.clone.path)?;
    let mut stdout = io::stdout().lock();
    let about = format!("This is {}. {}\n\n{LEGEND}", autopilot.summary(), autopilot.origin);
    writeln!(stdout, "{}", textwrap::fill(&about, 80))?;
    let stages = StageKind::ALL.into_iter().filter(|&s| args.stage.is_none_or(|only| only == s));
    for (stage, control) in itertools::iproduct!(stages, Control::BOTH) {
        let (channel, names) = (&autopilot.channels[control as usize], control.attributes());
        let [delay_s, wait_s] = [channel.delay, channel.wait].map(|ticks| ticks as f64 * TICK_S);
        let corrector = autopilot.corrector(control, stage);
        let title = format!("{stage}, {control}").to_uppercase();
        writeln!(stdout, "\n{title}: sees {delay_s:.1} s late, waits {wait_s:.1} s after acting")?;
        if autopilot.model == Model::Direct {
            writeln!(stdout, "  Where to hold it")?;
        } else {
            writeln!(stdout, "  Coarse Decision: whether to act")?;
            write!(stdout, "{}", corrector.coarse.listing("", names))?;
            writeln!(stdout, "  Refined Decision: how far to move it")?;
        }
        write!(stdout, "{}", corrector.refined.listing(stage.rule_prefix(), names))?;
    }
    Ok(())
}

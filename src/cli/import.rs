//! `wilco import`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::out::Out;
use crate::input::plain;
use crate::mission::{self, Opened, Overrides, limits};
use crate::world::Turn;

/// Turn QGroundControl and Mission Planner files into a mission
///
/// Reads one `.plan` or `QGC WPL` mission, with any fence files and CSV lists of threats, and prints
/// a Wilco mission. What was not carried over is listed on stderr. Step, turn rate and arrival
/// radius are chosen to suit the route and its zones.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco import survey.waypoints fence.txt --out survey.toml")]
pub struct Args {
    /// The mission, and any fences or lists of threats, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Ground speed, in metres a second [default: the file's]
    #[arg(long, value_name = "M/S", value_parser = within(limits::SPEED_MPS))]
    speed_mps: Option<f64>,
    /// Time between turn points, in seconds
    #[arg(long, value_name = "S", value_parser = within(limits::STEP_S))]
    step_s: Option<f64>,
    /// The hardest turn in one step, in degrees [default: 65]
    #[arg(long, value_name = "DEG", value_parser = within(limits::MAX_TURN_DEG))]
    max_turn_deg: Option<f64>,
    /// Arrival radius of every waypoint, in metres
    #[arg(long, value_name = "M", value_parser = within(limits::RADIUS_M))]
    radius_m: Option<f64>,
    #[command(flatten)]
    out: Out,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let overrides = Overrides {
        speed_mps: args.speed_mps,
        step_s: args.step_s,
        max_turn: args.max_turn_deg.map(Turn::from_degrees),
        radius_m: args.radius_m,
    };
    let opened = mission::open(&args.files, &overrides)?;
    args.out.write_text(&opened.mission.to_toml())?;
    writeln!(io::stderr(), "{}: {}", opened.mission.name, opened.mission.contents())?;
    Ok(tell(&opened)?)
}

/// Says on stderr what an import assumed or left behind, and what is doubtful in the mission.
pub fn tell(opened: &Opened) -> io::Result<()> {
    let mut stderr = io::stderr().lock();
    opened.notes.iter().try_for_each(|note| writeln!(stderr, "note: {}", plain(note)))?;
    super::warnings::warnings(&opened.mission, false)
        .iter()
        .try_for_each(|warning| writeln!(stderr, "warning: {warning}"))
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

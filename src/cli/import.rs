//! `wilco import`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::out::Out;
use crate::input::plain;
use crate::mission::{self, Opened, Overrides, VehicleKind, limits};
use crate::world::{MPS_PER_KNOT, Turn, Wind};

/// Turn ground-station files, lines on maps and airspace into a mission
///
/// Reads one route: a QGroundControl `.plan`, a `QGC WPL` file, or a line in KML, GeoJSON or GPX.
/// With it go any fences, airspace files (KML, KMZ, GeoJSON, ED-269, ED-318, OpenAir) and CSV lists
/// of threats. It prints a Wilco mission. What was assumed or not carried over is listed on stderr.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco import survey.waypoints fence.txt --out survey.toml
  wilco import route.gpx zones.kmz --height-m 100 --vehicle fixed-wing")]
pub struct Args {
    /// The mission, and any fences, airspace or lists of threats, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Ground speed, in metres a second [default: the file's]
    #[arg(long, value_name = "M/S", value_parser = within(limits::SPEED_MPS))]
    speed_mps: Option<f64>,
    /// Time between turn points, in seconds
    #[arg(long, value_name = "S", value_parser = within(limits::STEP_S))]
    step_s: Option<f64>,
    /// The hardest turn in one step, in degrees [default: up to 65, as the bank limit allows]
    #[arg(long, value_name = "DEG", value_parser = within(limits::MAX_TURN_DEG))]
    max_turn_deg: Option<f64>,
    /// Arrival radius of every waypoint, in metres
    #[arg(long, value_name = "M", value_parser = within(limits::RADIUS_M))]
    radius_m: Option<f64>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    out: Out,
}

/// What every command that opens a mission may be told about its files.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Loading {
    /// The flight's height above the ground, in metres. Airspace at other heights is left out
    /// [default: the plan's heights, or else every zone counts]
    #[arg(long, value_name = "M", value_parser = within(limits::HEIGHT_M))]
    height_m: Option<f64>,
    /// The ground's height above the sea, in metres [default: the mission's, or that of the plan's home]
    #[arg(long, value_name = "M", value_parser = within(limits::ELEVATION_M), allow_negative_numbers = true)]
    elevation_m: Option<f64>,
    /// A zone of an airspace file that the flight may enter. It may be given several times
    #[arg(long, value_name = "NAME", alias = "authorized")]
    authorised: Vec<String>,
    /// A file whose polygons are to be kept inside, not out of. It may be given several times
    #[arg(long, value_name = "FILE")]
    fence: Vec<PathBuf>,
    /// What flies an imported route [default: what the file says or suggests]
    #[arg(long, value_name = "KIND")]
    #[arg(value_parser = PossibleValuesParser::new(VehicleKind::VARIANTS).try_map(|it| it.parse::<VehicleKind>()))]
    vehicle: Option<VehicleKind>,
    /// Where the wind is from and its speed, such as 270/8 in m/s or 270/15kt [default: the mission's]
    #[arg(long, value_name = "FROM/SPEED", value_parser = wind)]
    wind: Option<Wind>,
    /// How many minutes the aircraft can fly for [default: the mission's, or no limit]
    #[arg(long, value_name = "MIN", value_parser = within(0.01..=1e6))]
    endurance_min: Option<f64>,
}

impl Loading {
    pub fn overrides(&self) -> Overrides {
        let Self { height_m, elevation_m, authorised, fence: fences, vehicle, wind, endurance_min } =
            self.clone();
        let endurance_s = endurance_min.map(|minutes| 60.0 * minutes);
        Overrides {
            height_m,
            elevation_m,
            authorised,
            fences,
            vehicle,
            wind,
            endurance_s,
            ..Overrides::default()
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let overrides = Overrides {
        speed_mps: args.speed_mps,
        step_s: args.step_s,
        max_turn: args.max_turn_deg.map(Turn::from_degrees),
        radius_m: args.radius_m,
        ..args.loading.overrides()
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

fn wind(text: &str) -> Result<Wind, String> {
    let text = text.to_lowercase();
    let (from, speed) =
        text.split_once('/').ok_or("give a direction and a speed, such as 270/8")?;
    let (speed, unit) = speed
        .strip_suffix("kt")
        .map_or((speed.trim_end_matches("m/s"), 1.0), |it| (it, MPS_PER_KNOT));
    let speed_mps = within(0.0..=*limits::SPEED_MPS.end())(speed.trim())? * unit;
    Ok(Wind { from: within(0.0..=360.0)(from.trim())?.into(), speed_mps })
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

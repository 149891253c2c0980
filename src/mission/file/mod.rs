//! The mission file: raw tables that refuse unknown keys, and their conversion to a [`Draft`].

mod beside;
mod event;
mod measure;
mod tables;
mod write;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub(super) use self::beside::Beside;
pub(super) use self::measure::{Ruler, Unit};

use self::beside::{Texts, path_from};
use self::event::RawEvent;
use self::measure::{Pair, lat_lon, length};
use self::tables::{RawThreat, RawUav, RawWaypoint, RawWind, RawZone};
use super::check::{Cast, check_count, default_name};
use super::{
    Action, Draft, FaultKind, Mission, Mode, Procedure, Questionnaire, Scale, Transparency, limits,
    threat_list,
};
use crate::input::{Document, Flaw, Kind, Problem, SourceText, Within, check_range};
use crate::world::{Threat, Turn, Units};

/// The lists of which a [`RawMission`] holds only the first item.
const LONG_LISTS: [&str; 4] = ["waypoint", "threat", "zone", "event"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawMission {
    /// Checked by the parser, before any other key.
    #[serde(rename = "format")]
    _format: u32,
    name: Option<String>,
    summary: String,
    briefing: String,
    origin: Option<Pair>,
    elevation_m: Option<f64>,
    height_m: Option<f64>,
    units: Option<Units>,
    standoff_km: Option<f64>,
    standoff_m: Option<f64>,
    standoff_nm: Option<f64>,
    guard: Option<bool>,
    on_lost_link: Option<Procedure>,
    mode: Mode,
    tolerance_deg: Option<f64>,
    window_s: Option<f64>,
    transparency: Transparency,
    milp_locked: bool,
    margin_steps: Option<f64>,
    seed: u64,
    reliability: Option<f64>,
    fault_kinds: Option<Vec<FaultKind>>,
    questionnaires: Vec<Standard>,
    threat_list: Option<String>,
    airspace: Texts,
    fence: Texts,
    authorised: Texts,
    wind: Option<RawWind>,
    uav: Option<RawUav>,
    waypoint: Vec<RawWaypoint>,
    threat: Vec<RawThreat>,
    zone: Vec<RawZone>,
    event: Vec<RawEvent>,
    scale: Vec<Scale>,
}

/// The questionnaires that a file can ask for by name.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Standard {
    NasaTlx,
    Trust,
    TrustScale,
}

impl Mission {
    /// Parses and checks one action for a flight of this mission in which `threats` are now there.
    /// The text is the body of an `[[event]]` with no moment, such as `vanish = "SAM 1"`.
    pub fn parse_action(&self, source: &SourceText, threats: &[Threat]) -> Result<Action, Problem> {
        let raw: RawEvent = source.parse_toml()?;
        let action = match raw.when() {
            Ok(None) => raw.action(&Ruler::new(self.origin), self.aircraft),
            _ => Err(Flaw::new("this action happens now", "remove its `at_` key").key("at")),
        };
        action
            .and_then(|action| self.check_action(action, threats))
            .map_err(|flaw| source.locate(flaw))
    }

    /// Checks an action from outside the script, when `threats` are there, and names what it brings.
    pub fn check_action(&self, mut action: Action, threats: &[Threat]) -> Result<Action, Flaw> {
        let mut cast = Cast::new(threats, self.route.len());
        cast.admit(&mut action, None)?;
        cast.check(&action, None)?;
        self.check_injected_wind(&action)?;
        Ok(action)
    }
}

/// What a mission file gave.
pub(super) struct Written {
    pub draft: Draft,
    pub beside: Beside,
}

pub(super) fn read(source: &SourceText) -> Result<Written, Problem> {
    source.expect(Kind::Mission)?;
    // Counting refuses a file of millions of tables without the time to parse it.
    for (noun, mark, limit) in [
        ("waypoint", "\n[[waypoint]]", limits::WAYPOINTS),
        ("threat", "\n[[threat]]", limits::THREATS),
    ] {
        let found =
            memchr::memmem::find_iter(source.text().as_bytes(), mark).take(limit + 1).count();
        check_count(noun, found, limit).map_err(|flaw| source.problem_near(None, flaw))?;
    }
    let (raw, document) = source.parse_long_toml::<RawMission>(&LONG_LISTS)?;
    let mut beside = raw.beside(source)?;
    let lists = beside.read(source, "threat_list", raw.threat_list.as_slice())?;
    let mut draft = raw.resolve(source, &document)?;
    for table in lists {
        beside.unused = threat_list::add(&table, &mut draft)?;
    }
    Ok(Written { draft, beside })
}

/// The list of threats that a mission file names, even if that list cannot be read.
pub fn threat_list_of(path: &Path) -> Option<PathBuf> {
    let source = SourceText::read(path, limits::FILE_BYTES).ok()?;
    source.expect(Kind::Mission).ok()?;
    let (raw, _) = source.parse_long_toml::<RawMission>(&LONG_LISTS).ok()?;
    Some(path_from(&source, &raw.threat_list?))
}

impl RawMission {
    fn beside(&self, source: &SourceText) -> Result<Beside, Problem> {
        let height_m =
            self.height_m.map(|metres| check_range("height_m", metres, limits::HEIGHT_M));
        let mut beside = Beside {
            height_m: height_m.transpose().map_err(|flaw| source.locate(flaw))?,
            elevation_m: self.elevation_m,
            authorised: self.authorised.as_slice().into(),
            ..Beside::default()
        };
        beside.airspace = beside.read(source, "airspace", self.airspace.as_slice())?;
        if let Some(other) = beside.airspace.iter().find(|file| !file.kind().is_airspace()) {
            return Err(other.wrong_kind("an airspace file"));
        }
        beside.fences = beside.read(source, "fence", self.fence.as_slice())?;
        Ok(beside)
    }

    fn resolve(self, source: &SourceText, document: &Document) -> Result<Draft, Problem> {
        let located = |flaw| source.locate(flaw);
        let remedy = "add a [uav] table, with its `position_km` and `heading_deg`";
        let uav =
            self.uav.ok_or_else(|| source.whole_problem("the mission has no [uav]", remedy))?;
        let origin = match (&self.origin, &uav.lat_lon) {
            (Some(pair), _) => Some(lat_lon(pair).key("origin").map_err(located)?),
            (None, Some(pair)) => Some(lat_lon(pair).key("lat_lon").key("uav").map_err(located)?),
            (None, None) => None,
        };
        let ruler = Ruler::new(origin);
        let aircraft = uav.aircraft().key("uav").map_err(located)?;
        let route =
            document.list("waypoint", self.waypoint, |raw| raw.resolve(&ruler, aircraft))?;
        let standard = self.questionnaires.iter().map(|asked| match asked {
            Standard::NasaTlx => Questionnaire::NasaTlx,
            Standard::Trust => Questionnaire::Trust,
            Standard::TrustScale => Questionnaire::TrustScale,
        });
        let usual = Draft::default();
        Ok(Draft {
            name: self.name.unwrap_or_else(|| default_name(source)),
            summary: self.summary,
            briefing: unwrapped(&self.briefing),
            origin,
            elevation_m: self.elevation_m.unwrap_or_default(),
            aircraft,
            airframe: uav.airframe.unwrap_or_default(),
            start: uav.start(&ruler, &route).key("uav").map_err(located)?,
            route,
            endurance_s: uav.endurance_s().key("uav").map_err(located)?,
            wind: self
                .wind
                .map(RawWind::resolve)
                .transpose()
                .key("wind")
                .map_err(located)?
                .unwrap_or_default(),
            threats: document.list("threat", self.threat, |raw| raw.resolve(&ruler))?,
            zones: document.list("zone", self.zone, |raw| raw.resolve(&ruler))?,
            script: document.list("event", self.event, |raw| raw.cue(&ruler, aircraft))?,
            standoff_km: ruler
                .optional_distance(length!(self, standoff_km, standoff_m, standoff_nm))
                .map_err(located)?,
            unguarded: self.guard == Some(false),
            passes: Vec::new(),
            on_lost_link: self.on_lost_link,
            units: self.units.unwrap_or_else(|| ruler.units()),
            mode: self.mode,
            tolerance: self.tolerance_deg.map_or(usual.tolerance, Turn::from_degrees),
            window_s: self.window_s.unwrap_or(usual.window_s),
            transparency: self.transparency,
            milp_locked: self.milp_locked,
            margin_steps: self.margin_steps.unwrap_or(usual.margin_steps),
            seed: self.seed,
            reliability: self.reliability.unwrap_or(usual.reliability),
            fault_kinds: self.fault_kinds.unwrap_or(usual.fault_kinds),
            questionnaires: standard
                .chain(self.scale.into_iter().map(Questionnaire::Scale))
                .collect(),
        })
    }
}

pub use tables::unwrapped;
